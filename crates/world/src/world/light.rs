//! Asking a world for light.

use crate::{
    BlockBox, BlockPos, ChunkPos, ColumnPos, Light, World,
    light::{self, LightSnapshot, Shelter},
};

impl World {
    /// How far light spreads, in blocks.
    pub const LIGHT_REACH: u16 = light::REACH;

    /// The light in a block, or `None` unless its column and those round it are loaded. A solid
    /// block has only the light that it gives. It is worked out for the call, in about 0.1 ms.
    /// The soft shade that is drawn under islands is no part of it.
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

    /// Whether a chunk may have soft shade, since there is tall air under a roof near it.
    pub fn is_sheltered(world: &World, pos: ChunkPos) -> bool {
        let around = world.columns_around(pos.column());
        around.into_iter().flatten().any(|column| Shelter::is_in(column, pos.y))
    }

    /// The box in which light may have changed after a write within `written`, which lies in one
    /// chunk. It reaches down as far as the sky could shine through that.
    pub fn reach(world: &World, written: BlockBox) -> BlockBox {
        let column = world.column(written.min().chunk().column());
        column.map_or(written, |column| light::reach(column, world.registry(), written))
    }
}

impl Shelter {
    /// What to find the soft shade of a column's chunks from.
    pub fn take(world: &World, pos: ColumnPos) -> Self {
        Self::new(pos, |pos| world.column(pos))
    }
}
