//! Worlds as binary glTF, for any viewer.
//!
//! ```text
//! blocks      the meshes of the loaded chunks
//! smooth      the smooth surface of the land
//! material    materials, as JSON
//! container   the file: its JSON and its one buffer
//! ```

mod blocks;
mod container;
mod material;
mod smooth;

use cuesta_world::BlockPos;
use glam::IVec3;

pub use self::{blocks::export_glb, smooth::export_smooth_glb};
use crate::ExportError;

/// About 1.5 GiB of file.
const MAX_QUADS: u64 = 1 << 23;
const TOO_LARGE: ExportError = ExportError::TooLarge { what: "quads", limit: MAX_QUADS };

/// What positions are measured from. A 32-bit float is too coarse far from the world's origin.
fn origin_for(corner: BlockPos) -> IVec3 {
    let corner = IVec3::from(corner);
    if corner.abs().max_element() > 1 << 20 { corner } else { IVec3::ZERO }
}
