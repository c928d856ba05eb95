//! What Cuesta's other crates share with this one. It is no part of the public API, and may change in
//! any release.

pub use cuesta_kernel::internal::{Plane, Planes, entry_bit, only_entry, tint_samples};

use std::sync::Arc;

use crate::{BlockBox, BlockId, Registry, World};
pub use crate::{
    blocks::{
        model::Condition,
        shape::{Area, Contact, FaceRule, Shape, liquid_face},
    },
    light::{LightParts, LightSnapshot, OctantLight, Shelter},
    lod::from_chunks::{ChunkView, Region, Sheet, SheetCache, SheetView, SurveyJob, Surveyed},
    space::octants::Octants,
    storage::{air::AirBricks, builder::ChunkBuilder, chunk::planes_of, slices::pack},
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

/// The box round every edit that a world has had, in this run or in its store.
pub fn edited_box(world: &World) -> Option<BlockBox> {
    world.edited_box()
}
