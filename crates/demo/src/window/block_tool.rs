//! Digging and building with the mouse.

use cuesta_world::{BlockId, BlockKind, BlockPos, RayError, RayHit, World};

use super::fly::Fly;

/// The blocks of the keys 1 to 9.
pub(super) const BLOCKS: [&str; 9] =
    ["rock", "soil", "grass", "wood", "planks", "glass", "masonry", "lamp", "lava"];
/// How far away a block can be aimed at.
const REACH: f64 = 160.0;

#[derive(Default)]
pub(super) struct BlockTool {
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
        self.chosen = index % BLOCKS.len();
    }

    pub(super) fn block_name(&self) -> &'static str {
        BLOCKS[self.chosen]
    }

    pub(super) fn dig(&mut self, world: &mut World, fly: &Fly) -> anyhow::Result<()> {
        self.set(world, aim(world, fly)?.map(|hit| hit.pos), Some(BlockId::AIR))
    }

    pub(super) fn build(&mut self, world: &mut World, fly: &Fly) -> anyhow::Result<()> {
        let before = aim(world, fly)?.and_then(|hit| Some(hit.pos.offset(hit.face?.normal())));
        let pos = before.filter(|&pos| !fly.is_in(pos));
        self.set(world, pos, world.registry().find(self.block_name()))
    }

    /// A click at the sky does nothing.
    fn set(
        &mut self,
        world: &mut World,
        pos: Option<BlockPos>,
        block: Option<BlockId>,
    ) -> anyhow::Result<()> {
        self.changed += pos.zip(block).map_or(Ok(0), |(pos, block)| world.set(pos, block))?;
        Ok(())
    }
}
