//! The one index buffer. It has the indices of many quads, and then those of one strip of a height
//! grid. Every draw uses the start of one or the other.

use ash::vk;
use cuesta_layout::{draw::STRIP_INDICES, meshlet};
use cuesta_mesher::HeightGrid;

use crate::{
    error::Result,
    gpu::{Buffer, UploadContext},
};

/// The most quads in a draw of a model, so that its indices fit 16 bits and stop short of 0xFFFF,
/// which Metal reserves.
pub(crate) const MAX_QUADS: u32 = STRIP_INDICES / 6 - 1;

pub(crate) fn index_buffer(upload: &mut UploadContext) -> Result<Buffer> {
    let quads = (0..=MAX_QUADS).flat_map(|quad| [0, 1, 2, 2, 3, 0].map(|corner| 4 * quad + corner));
    let strip = HeightGrid::new([meshlet::QUADS, 1], 1.0).expect("a strip is a valid grid");
    let indices: Vec<u16> = quads.chain(strip.indices()).map(|index| index as u16).collect();
    upload.new_buffer("cuesta indices", &indices, vk::BufferUsageFlags::INDEX_BUFFER)
}
