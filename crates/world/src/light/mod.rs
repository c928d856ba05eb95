//! Sky light and coloured block light.
//!
//! Light falls by one of its 15 levels with each step, so in any box it depends only on the blocks
//! within 15 of it, and on what is overhead. It is therefore never stored with the world or passed
//! from chunk to chunk, but worked out afresh, an eighth of a chunk at a time: 32 blocks and a margin
//! of 16 on each side are exactly one 64-bit row. The order of loading cannot matter.
//!
//! ```text
//! masks    the blocks round an eighth, as rows of bits
//! flood    each level as one step of growth of a mask, 64 cells an instruction
//! bricks   levels at the corners of cells, kept only where they vary
//! depths   how deep the water is under its surface
//! ```

mod bricks;
mod depths;
mod flood;
mod masks;

use std::sync::Arc;

use self::{bricks::Eighth, flood::Levels, masks::Neighborhood};
use crate::{BlockBox, BlockKind, BlockPos, Chunk, ChunkPos, Registry, Snapshot, World};

/// The light in one block, in levels from 0 to 15.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Light {
    /// 15 under the open sky, whatever the time of day.
    pub sky: u8,
    /// Red, green and blue from blocks that glow.
    pub block: [u8; 3],
}

/// The light on one chunk's faces. Clones share their memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChunkLight {
    /// By `x | y << 1 | z << 2`. `None` is open sky with no lamp, or has no face to light.
    eighths: [Option<Arc<Eighth>>; 8],
    /// Row by row, if there is a surface of water; empty if all of it is deep.
    depths: Option<Arc<[u8]>>,
}

/// All that the light of one chunk depends on, frozen at one moment.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct LightSnapshot {
    near: Snapshot,
    /// What may shade those: the chunks higher up that are not air, each with its x and z from them.
    overhead: Vec<([i32; 2], Chunk)>,
}

/// Light passes through all but whole or partial solid blocks.
fn is_clear(registry: &Registry, block: crate::BlockId) -> bool {
    !matches!(registry.kind(block), BlockKind::Opaque | BlockKind::Partial(_))
}

impl World {
    /// How far light spreads, in blocks.
    pub const LIGHT_REACH: u16 = 15;

    /// What to light a chunk from, or `None` unless it and its neighbours are loaded.
    #[doc(hidden)]
    pub fn light_snapshot(&self, pos: ChunkPos) -> Option<LightSnapshot> {
        let mut overhead = Vec::new();
        for (i, at) in (0..).zip(pos.column().with_neighbors()) {
            let column = self.column(at)?;
            let first = pos.y.saturating_add(2).max(column.stored().start - 1);
            for chunk in (first..column.stored().end).map(|y| column.chunk(y)) {
                match chunk.as_uniform().map(|block| is_clear(self.registry(), block)) {
                    Some(true) => continue,
                    _ => overhead.push(([i % 3 - 1, i / 3 - 1], chunk.clone())),
                }
                if chunk.as_uniform().is_some() {
                    break;
                }
            }
        }
        Some(LightSnapshot { near: self.snapshot(pos)?, overhead })
    }

    /// The light in a block, or `None` unless its column and those round it are loaded. A solid
    /// block has only the light that it gives. It is worked out for the call, in about 0.1 ms.
    pub fn light(&self, pos: impl Into<BlockPos>) -> Option<Light> {
        let pos = pos.into();
        let (snapshot, local) =
            (self.light_snapshot(pos.chunk())?, pos.local().to_array().map(usize::from));
        let around = Neighborhood::new(&snapshot, local.map(|c| c / 32));
        let [sky, block @ ..] =
            Levels::new(&around, &around.clear()).at(local.map(|c| c % 32 + 16));
        Some(Light { sky, block })
    }

    /// The box in which light may have changed after an edit within `touched`, which lies in one
    /// loaded chunk. It reaches down as far as the sky could shine through that.
    #[doc(hidden)]
    pub fn light_reach(&self, touched: BlockBox) -> BlockBox {
        let (low, high) = (touched.min(), touched.max());
        let Some(column) = self.column(low.chunk().column()) else { return touched };
        let ([x, _, z], [across, _, down]) = (low.local().to_array(), touched.size());
        let mut shaft =
            vec![u64::MAX >> (64 - across.min(64)) << x; down.min(64 - u64::from(z)) as usize];
        let mut y = low.y;
        while y > 64 * column.stored().start && shaft.iter().any(|&row| row != 0) {
            let chunk = column.chunk((y - 1) >> 6);
            y = if chunk.as_uniform().is_some_and(|block| is_clear(self.registry(), block)) {
                (y - 1) & !63
            } else {
                y - 1
            };
            let clear = masks::Choice::new(chunk, |block| is_clear(self.registry(), block))
                .layer((y & 63) as usize);
            shaft.iter_mut().zip(&clear[z.into()..]).for_each(|(open, clear)| *open &= clear);
        }
        // A corner's light is the mean of the blocks on both sides of it.
        BlockBox::new(BlockPos { y, ..low }, high).grown(Self::LIGHT_REACH + 1)
    }
}

impl LightSnapshot {
    /// The chunk and its neighbours, for meshing it.
    pub fn blocks(&self) -> &Snapshot {
        &self.near
    }

    /// Works out the light of the eighths in `fresh`, and takes the others from `old`. Only those in
    /// `wanted` get any. Bit `x | y << 1 | z << 2` of a mask is that eighth.
    pub fn light(&self, wanted: u8, fresh: u8, old: &ChunkLight) -> ChunkLight {
        let eighth = |i: usize| match (wanted >> i & 1, fresh >> i & 1) {
            (0, _) => None,
            (_, 0) => old.eighths[i].clone(),
            _ => Eighth::new(&Neighborhood::new(self, [i & 1, i >> 1 & 1, i >> 2])).map(Arc::new),
        };
        let depths = (wanted != 0).then(|| depths::of(&self.near)).flatten();
        ChunkLight { eighths: std::array::from_fn(eighth), depths }
    }
}

impl ChunkLight {
    /// Its size on a GPU: 0 for a chunk under the open sky, with no lamp and no water.
    pub fn bytes(&self) -> usize {
        let corners: usize = self.eighths.iter().flatten().map(|eighth| eighth.corners.len()).sum();
        if *self == Self::default() {
            0
        } else {
            4 * (513 + corners) + self.depths.as_ref().map_or(0, |d| d.len())
        }
    }

    /// The light at a corner of one of a block's visible faces, each step of `corner` being 0 or 1.
    /// It is the mean of the clear blocks that meet there, in eighths of a level: sky, red, green, blue.
    pub fn corner(&self, block: crate::LocalPos, corner: [u8; 3]) -> [u8; 4] {
        let [x, y, z] = block.to_array().map(usize::from);
        let eighth = self.eighths[x >> 5 | y >> 5 << 1 | z >> 5 << 2].as_ref();
        let word = eighth.map_or(bricks::OPEN, |eighth| {
            eighth.corner([x % 32, y % 32, z % 32], corner.map(|step| step.min(1)))
        });
        (word & !bricks::KNOWN).to_le_bytes()
    }

    // For Cuesta's own renderer, whose `light.wgsl` has the layout. It may change in any release.
    #[doc(hidden)]
    pub fn write_words(&self, words: &mut Vec<u32>) {
        words.clear();
        words.resize(512, bricks::OPEN);
        words.push(self.depths.as_ref().map_or(0, |depths| if depths.is_empty() { 1 } else { 2 }));
        words.extend(
            self.depths
                .iter()
                .flat_map(|depths| depths.as_chunks().0)
                .map(|&four| u32::from_le_bytes(four)),
        );
        for (i, eighth) in
            self.eighths.iter().enumerate().filter_map(|(i, eighth)| Some((i, eighth.as_ref()?)))
        {
            let start = words.len() as u32;
            for (brick, &entry) in eighth.table.iter().enumerate() {
                let [x, y, z] =
                    [0, 1, 2].map(|axis| 4 * (i >> axis & 1) + (brick >> (2 * axis) & 3));
                words[x | y << 3 | z << 6] =
                    if entry & bricks::KNOWN == 0 { start + entry } else { entry };
            }
            words.extend(&eighth.corners);
        }
    }
}
