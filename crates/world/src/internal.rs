//! What Cuesta's other crates share with this one. It is no part of the public API, and may change in
//! any release.

pub use cuesta_kernel::internal::{Plane, Planes, entry_bit, only_entry, tint_samples};

use std::sync::Arc;

use crate::{BlockId, Registry};
pub use crate::{
    blocks::{
        model::Condition,
        shape::{Area, Contact, FaceRule, Shape, liquid_face},
    },
    light::{LightParts, LightSnapshot, OctantLight},
    space::octants::Octants,
    storage::{builder::ChunkBuilder, chunk::planes_of, slices::pack},
};

/// A block's shape. One that is not registered counts as an opaque cube.
#[inline]
pub fn shape_of(registry: &Registry, block: BlockId) -> &Shape {
    registry.shape(block)
}

/// The same for keeping, unless the block is a plain cube.
pub fn shared_shape(registry: &Registry, block: BlockId) -> Option<&Arc<Shape>> {
    registry.get(block)?.own_shape()
}
