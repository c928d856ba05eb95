//! The far columns of level 1, each of 2×2 blocks, in the colours of the blocks that can be seen.

use std::ops::Range;

use super::{
    looks::{Look, Looks, MeanColor, rgb},
    sheet::{CLIFF, Run, Sheet},
    stretches::{Stretch, Stretches},
};
use crate::{
    Block, BlockPos, ChunkTints, Column, Registry, blocks::shape::FromAfar, light::Selection,
    lod::lamps::Lamps, space::bits::bits,
};

/// The cells along a column of chunks.
const SIDE: usize = 32;
/// A bit at the first block of each.
const EVERY_CELL: [u64; 64] = {
    let mut rows = [0; 64];
    let mut z = 0;
    while z < 64 {
        rows[z] = 0x5555_5555_5555_5555;
        z += 2;
    }
    rows
};
/// A cell's blocks, as x and z, and for −x, +x, −z and +z, which of them to look at first.
const BLOCKS: [[usize; 2]; 4] = [[0, 0], [1, 0], [0, 1], [1, 1]];
const FIRST_BLOCK: [usize; 4] = [0, 1, 0, 2];
/// How far down a wall is taken to go that faces out of the column, where its foot cannot be seen.
const GUESSED_WALL: i32 = 16;

pub(super) struct ColumnScan<'a> {
    pub(super) column: &'a Column,
    pub(super) registry: &'a Registry,
    pub(super) tints: Option<ChunkTints>,
    pub(super) looks: &'a mut Looks,
}

impl ColumnScan<'_> {
    /// Adds the column's cells to a sheet.
    pub(super) fn add_to(mut self, sheet: &mut Sheet) {
        let stretches = Stretches::new::<2>(self.column, self.registry, &EVERY_CELL);
        let lamps = self.lamps();
        for cell in 0..SIDE * SIDE {
            for stretch in stretches.of(cell) {
                let mut run = self.run(cell, stretch);
                if !stretch.is_liquid {
                    self.color_wall(&mut run, cell, &stretches);
                }
                sheet.push(run);
            }
            sheet.end_cell(lamps.get(cell).copied().unwrap_or_default());
        }
    }

    /// The look of one of a cell's blocks, with its tints.
    #[inline]
    fn look(&mut self, cell: usize, block: usize, y: i32) -> Look {
        let x = 2 * (cell % SIDE) + BLOCKS[block][0];
        let z = 2 * (cell / SIDE) + BLOCKS[block][1];
        let pos = BlockPos::new(x as i32, y, z as i32);
        let mut look = self.looks.get(self.registry, self.column.chunk(y >> 6).get(pos.local()));
        let Some(tints) = &self.tints else { return look };
        for (tint, color) in look.tints.into_iter().zip([&mut look.top[..3], &mut look.side]) {
            let Some(tint) = tint else { continue };
            let local = tints.at(tint, x as f32, z as f32);
            for ((channel, local), usual) in color.iter_mut().zip(local).zip(tint.usual()) {
                *channel =
                    (u16::from(*channel) * u16::from(local) / u16::from(usual)).min(255) as u8;
            }
        }
        look
    }

    /// A stretch in the colours of the blocks at its top.
    #[inline]
    fn run(&mut self, cell: usize, stretch: &Stretch) -> Run {
        let kind = if stretch.is_liquid { FromAfar::SeeThrough } else { FromAfar::Solid };
        let [mut top, mut lip] = [MeanColor::default(); 2];
        let mut alpha = 0;
        for block in 0..4 {
            let look = self.look(cell, block, stretch.top - 1);
            if look.kind == kind {
                top.add(rgb(look.top), 1.0);
                lip.add(look.side, 1.0);
                alpha = look.top[3];
            }
        }
        Run::new(stretch, top.get().unwrap_or_default(), alpha, lip.get().unwrap_or_default())
    }

    fn color_wall(&mut self, run: &mut Run, cell: usize, stretches: &Stretches) {
        let (x, z) = (cell % SIDE, cell / SIDE);
        let is_inside = [x > 0, x < SIDE - 1, z > 0, z < SIDE - 1];
        let beside = [cell.wrapping_sub(1), cell + 1, cell.wrapping_sub(SIDE), cell + SIDE];
        let feet = (0..4).filter(|&side| is_inside[side]).map(|side| {
            let solids = stretches.of(beside[side]).iter().filter(|it| !it.is_liquid);
            (run.foot_beside(solids.map(|it| it.bottom..it.top)), side)
        });
        let Some((foot, side)) = feet.min() else { return };
        if run.top.saturating_sub(foot) >= CLIFF.into() {
            run.wall = self.mean_side(cell, side, foot..run.top).unwrap_or(run.lip);
            run.wall_height = run.top.saturating_sub(foot).min(255) as u8;
        } else if let Some(side) = is_inside.iter().position(|inside| !inside) {
            let heights = run.bottom.max(run.top - GUESSED_WALL)..run.top;
            run.wall = self.mean_side(cell, side, heights).unwrap_or(run.lip);
            run.wall_height = 1;
        }
    }

    /// The colour of a cell's solid blocks from one side, at a few heights.
    fn mean_side(&mut self, cell: usize, side: usize, heights: Range<i32>) -> Option<[u8; 3]> {
        let length = heights.end.saturating_sub(heights.start).min(512);
        let mut mean = MeanColor::default();
        for eighths in [1, 3, 5, 7] {
            let y = heights.end - 1 - length * eighths / 8;
            let mut looks = (0..4).map(|turn| self.look(cell, (FIRST_BLOCK[side] + turn) % 4, y));
            if let Some(look) = looks.find(|look| look.kind == FromAfar::Solid) {
                mean.add(look.side, 1.0);
            }
        }
        mean.get()
    }

    /// The lamps of each cell, or nothing if there is none.
    fn lamps(&mut self) -> Vec<Lamps> {
        let mut lamps = Vec::new();
        for height in self.column.stored() {
            let chunk = self.column.chunk(height);
            let glowing =
                Selection::new(chunk, |it| self.registry.get(it).is_some_and(Block::glows));
            for y in (0..64).filter(|&y| glowing.fills_layer(y) != Some(false)) {
                lamps.resize(SIDE * SIDE, Lamps::default());
                for (z, row) in glowing.layer(y).into_iter().enumerate() {
                    for x in bits(row) {
                        let pos = BlockPos::new(x as i32, 64 * height + y as i32, z as i32);
                        let levels = self.looks.get(self.registry, chunk.get(pos.local())).light;
                        let cell = &mut lamps[SIDE * (z / 2) + x / 2];
                        *cell = cell.and(Lamps::new(pos.y, 1, levels));
                    }
                }
            }
        }
        lamps
    }
}
