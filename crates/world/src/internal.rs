//! What Cuesta's other crates share with this one. It is no part of the public API, and may change in
//! any release.

pub use cuesta_kernel::internal::{Plane, Planes, entry_bit, only_entry};

pub use crate::{
    light::{LightParts, LightSnapshot, OctantLight},
    space::octants::Octants,
    storage::{builder::ChunkBuilder, chunk::planes_of, slices::pack},
};
