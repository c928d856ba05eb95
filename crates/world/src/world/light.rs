//! Asking a world for light.

use crate::{
    BlockBox, BlockPos, ChunkPos, Light, World,
    light::{self, LightSnapshot},
};

impl World {
    /// How far light spreads, in blocks.
    pub const LIGHT_REACH: u16 = light::REACH;

    /// The light in a block, or `None` unless its column and those round it are loaded. A solid
    /// block has only the light that it gives. It is worked out for the call, in about 0.1 ms.
    pub fn light(&self, pos: impl Into<BlockPos>) -> Option<Light> {
        let pos = pos.into();
        Some(LightSnapshot::take(self, pos.chunk())?.light_at(pos.local()))
    }
}

impl LightSnapshot {
    /// What to light a chunk from, or `None` unless it and its neighbours are loaded.
    pub fn take(world: &World, pos: ChunkPos) -> Option<Self> {
        Some(Self::new(world.snapshot(pos)?, world.columns_around(pos.column())?, pos.y))
    }

    /// The box in which light may have changed after a write within `written`, which lies in one
    /// chunk. It reaches down as far as the sky could shine through that.
    pub fn reach(world: &World, written: BlockBox) -> BlockBox {
        let column = world.column(written.min().chunk().column());
        column.map_or(written, |column| light::reach(column, world.registry(), written))
    }
}
