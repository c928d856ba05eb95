//! A volume's chunks. They are made from the top down, since a block depends on what is above it.

use cuesta_world::{AxisOrder, BlockId, BlockPos, Chunk, Column, ColumnPos, Samples};

use super::{Density, Samples3, Spot, Volume};

const LAYER: usize = 64 * 64;

/// What one column of blocks has above the layer at hand.
#[derive(Clone, Copy)]
struct Above {
    /// The y of the lowest ground so far, or `NO_GROUND`.
    lowest: i32,
    /// The y of the top block of that ground, and the gap over it.
    surface: i32,
    headroom: Option<u32>,
}

const NO_GROUND: i32 = i32::MAX;

impl Above {
    /// Takes in a block of ground.
    #[inline]
    fn descend_to(&mut self, pos: BlockPos) -> Spot {
        if self.lowest != pos.y + 1 {
            self.surface = pos.y;
            self.headroom = (self.lowest != NO_GROUND).then(|| self.lowest.abs_diff(pos.y + 1));
        }
        self.lowest = pos.y;
        Spot { pos, depth: self.surface.abs_diff(pos.y), headroom: self.headroom }
    }
}

impl<D: Density, R: Fn(Spot) -> BlockId> Volume<D, R> {
    pub(super) fn chunks(&self, column: ColumnPos) -> Column {
        let corner = column.blocks().min();
        let origin = [corner.x.into(), corner.z.into()];
        let ground = Samples { origin, spacing: 1, size: [64; 2] };
        let mut above = vec![Above { lowest: NO_GROUND, surface: 0, headroom: None }; LAYER];
        let mut values = vec![0.0; 64 * LAYER];
        let mut blocks = vec![BlockId::AIR; 64 * LAYER];

        let lowest = self.heights.start >> 6;
        let mut chunks = Vec::new();
        for base in (lowest..=(self.heights.end - 1) >> 6).rev().map(|chunk| 64 * chunk) {
            let inside = self.heights.start.max(base)..self.heights.end.min(base + 64);
            let samples = Samples3 { ground, bottom: inside.start, step: 1, layers: inside.len() };
            self.density.fill(samples, &mut values[..samples.count()]);
            for (y, blocks) in (base..base + 64).zip(blocks.chunks_exact_mut(LAYER)).rev() {
                if inside.contains(&y) {
                    let values = &values[LAYER * (y - inside.start) as usize..][..LAYER];
                    self.layer(BlockPos::new(corner.x, y, corner.z), values, &mut above, blocks);
                } else {
                    blocks.fill(if y < inside.start { self.bedrock } else { BlockId::AIR });
                }
            }
            let chunk = Chunk::from_slice(&blocks, AxisOrder::Xzy);
            chunks.push(chunk.expect("there is a block for each place"));
        }
        chunks.reverse();
        Column::from_chunks(self.bedrock, lowest, chunks)
    }

    fn layer(&self, corner: BlockPos, values: &[f32], above: &mut [Above], blocks: &mut [BlockId]) {
        blocks.fill(if corner.y < self.sea.level { self.sea.liquid } else { BlockId::AIR });
        for (z, values) in values.as_chunks::<64>().0.iter().enumerate() {
            // With no early exit, this is a few vector instructions for a row of open air.
            if !values.iter().fold(false, |any, &value| any | (value > 0.0)) {
                continue;
            }
            for (x, _) in values.iter().enumerate().filter(|&(_, &value)| value > 0.0) {
                let pos = BlockPos::new(corner.x + x as i32, corner.y, corner.z + z as i32);
                blocks[64 * z + x] = (self.rule)(above[64 * z + x].descend_to(pos));
            }
        }
    }
}
