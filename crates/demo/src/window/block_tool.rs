//! Digging and building with the mouse.

use cuesta_engine::Document;
use cuesta_world::{BlockKind, RayError, RayHit, World};

use super::fly::Fly;

/// The blocks of the keys 1 to 9, in each row of the hotbar.
const ROWS: [[&str; 9]; 2] = [
    ["rock", "soil", "grass", "wood", "planks", "glass", "masonry", "lamp", "lava"],
    ["fence", "door", "trapdoor", "ladder", "torch", "pane", "stairs", "slab", "gravel"],
];
/// How far away a block can be aimed at.
const REACH: f64 = 160.0;

#[derive(Default)]
pub(super) struct BlockTool {
    row: usize,
    pub(super) chosen: usize,
    /// The blocks dug and built so far.
    pub(super) changed: u64,
}

/// The block in the middle of the view. Water is looked through.
pub(super) fn aim(world: &World, fly: &Fly) -> Result<Option<RayHit>, RayError> {
    let is_solid = |block| world.registry().kind(block) != BlockKind::Liquid;
    match world.ray(fly.eye, fly.direction(), REACH, is_solid) {
        Err(damaged @ RayError::Damaged(_)) => Err(damaged),
        other => Ok(other.ok().flatten()),
    }
}

impl BlockTool {
    pub(super) fn choose(&mut self, index: usize) {
        self.chosen = index % self.row().len();
    }

    pub(super) fn next_row(&mut self) {
        self.row = (self.row + 1) % ROWS.len();
    }

    pub(super) fn row(&self) -> [&'static str; 9] {
        ROWS[self.row]
    }

    pub(super) fn block_name(&self) -> &'static str {
        self.row()[self.chosen]
    }

    /// A click at the sky does nothing.
    pub(super) fn dig(&mut self, document: &mut Document, fly: &Fly) -> anyhow::Result<()> {
        if let Some(hit) = aim(&document.world, fly)? {
            self.changed += document.dig(hit.pos)?;
        }
        Ok(())
    }

    /// Opens or shuts a door, and builds against anything else.
    pub(super) fn build(&mut self, document: &mut Document, fly: &Fly) -> anyhow::Result<()> {
        let Some(hit) = aim(&document.world, fly)? else { return Ok(()) };
        let swung = document.open_or_shut(hit.pos)?;
        self.changed += swung;
        if swung == 0 && hit.face.is_some_and(|face| !fly.is_in(hit.pos.offset(face.normal()))) {
            let block = document.world.registry_mut().resolve(self.block_name())?;
            self.changed += document.build_against(hit, fly.eye, fly.direction(), block)?;
        }
        Ok(())
    }
}
