//! What each kind of block is to someone who walks from block to block.

use crate::{BlockId, BlockKind, Registry, blocks::states};

/// What is no taller than this, such as a carpet or a shut trapdoor, is walked on within its own block.
const THIN: f64 = 3.0 / 16.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Passage {
    Open,
    Water,
    /// A floor at the bottom of its block.
    Thin,
    /// It can be stood on.
    Solid,
    /// It can be neither entered nor stood on: a fence, lava, or the end of the world.
    Barred,
}

impl Passage {
    pub(super) fn of(registry: &Registry, id: BlockId, opens_doors: bool) -> Self {
        let Some(block) = registry.get(id) else { return Self::Solid };
        let (stem, _) = states::split(block.name());
        if stem.rsplit(':').next() == Some("lava") {
            return Self::Barred;
        }
        let is_door =
            stem.ends_with("gate") || stem.ends_with("door") && !stem.ends_with("trapdoor");
        let is_passed = match registry.state(id, "open") {
            Some("true") => is_door || stem.ends_with("trapdoor"),
            Some(_) => is_door && opens_doors,
            None => false,
        };
        let shape = block.shape();
        let tops = shape.colliders.iter().map(|collider| collider.ends[1].y);
        let top = if shape.is_solid_cube { Some(1.0) } else { tops.reduce(f64::max) };
        match top.filter(|_| !is_passed) {
            None if block.kind() == BlockKind::Liquid || block.liquid().is_some() => Self::Water,
            None => Self::Open,
            Some(..=THIN) => Self::Thin,
            Some(..=1.0) => Self::Solid,
            Some(_) => Self::Barred,
        }
    }

    /// Whether a body can pass through all of it.
    pub(super) fn is_clear(self) -> bool {
        matches!(self, Self::Open | Self::Water)
    }
}
