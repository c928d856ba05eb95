//! The far columns of level 1, each of 2×2 blocks, in the colours of the blocks that can be seen.

use std::ops::Range;

use super::{
    looks::{ColorSum, Look, Looks, rgb},
    sheet::{CLIFF, Run, Sheet},
    stretches::{Stretch, Stretches},
};
use crate::{
    Block, ChunkTints, Column, PlaceTint, Registry,
    blocks::shape::FromAfar,
    lod::lamps::Lamps,
    space::bits::bits,
    storage::selection::Selection,
    storage::{
        chunk::planes_of,
        planes::{Plane, Planes},
    },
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
/// Which of a cell's blocks, `x | z << 1`, are on its −x, +x, −z and +z sides.
const ON_SIDE: [[usize; 2]; 4] = [[0, 2], [1, 3], [0, 1], [2, 3]];
/// What floats and is thinner than this, such as the crown of a tree, has the side of its top all over.
const THIN: i32 = 12;
/// How far down a wall is taken to go that faces out of the column, where its foot cannot be seen.
const GUESSED_WALL: i32 = 16;

/// A palette entry, ready to be added up with no branch.
#[derive(Clone, Copy)]
struct Entry {
    /// Its top and its side, for a solid and then for a liquid. Those of the other kind are empty.
    sums: [[ColorSum; 2]; 2],
    look: Look,
}

impl Entry {
    fn new(look: Look) -> Self {
        let sums = [FromAfar::Solid, FromAfar::SeeThrough].map(|kind| {
            [rgb(look.top), look.side].map(|color| ColorSum::new(color, (look.kind == kind).into()))
        });
        Self { sums, look }
    }
}

pub(super) struct ColumnScan<'a> {
    column: &'a Column,
    registry: &'a Registry,
    tints: Option<ChunkTints>,
    /// The chunk that stands for all under the stored ones, and then those.
    chunks: Vec<(Planes<'a>, Vec<Entry>)>,
}

impl<'a> ColumnScan<'a> {
    pub(super) fn new(
        column: &'a Column,
        registry: &'a Registry,
        tints: Option<ChunkTints>,
        looks: &mut Looks,
    ) -> Self {
        let read = |y| {
            let planes = planes_of(column.chunk(y));
            let entries = planes
                .palette
                .iter()
                .map(|&block| Entry::new(looks.get(registry, block)))
                .collect();
            (planes, entries)
        };
        let chunks = (column.stored().start - 1..column.stored().end).map(read).collect();
        Self { column, registry, tints, chunks }
    }

    /// Adds the column's cells to a sheet.
    pub(super) fn add_to(&self, sheet: &mut Sheet) {
        let mut stretches = Stretches::new::<2>(self.column, self.registry, &EVERY_CELL);
        let lamps = self.lamps_over(stretches.simplify());
        // The bottom and the top of each cell's lowest solid.
        let grounds: [[i32; 2]; SIDE * SIDE] = std::array::from_fn(|cell| {
            let ground = stretches.of(cell).first().filter(|it| !it.is_liquid);
            ground.map_or([i32::MAX, i32::MIN], |it| [it.bottom, it.top])
        });
        for cell in 0..SIDE * SIDE {
            let (beside, is_at_side) = neighbors(cell);
            let shared = |a: [i32; 2], b: [i32; 2]| [a[0].max(b[0]), a[1].min(b[1])];
            let [hidden_from, hidden_to] =
                beside.map(|cell| grounds[cell]).into_iter().fold([i32::MIN, i32::MAX], shared);
            for (index, stretch) in stretches.of(cell).iter().enumerate() {
                let run = self.push_run(cell, stretch, sheet);
                let may_be_a_cliff =
                    run.top.saturating_sub(hidden_to) >= CLIFF.into() || hidden_from > run.bottom;
                let is_thick = index == 0 || run.top.saturating_sub(run.bottom) >= THIN;
                if (may_be_a_cliff || is_at_side) && is_thick && !stretch.is_liquid {
                    self.color_wall(run, cell, &stretches);
                }
            }
            sheet.end_cell(lamps.get(cell).copied().unwrap_or_default());
        }
    }

    /// A cell's four blocks at a height, which is under the top of the stored chunks.
    #[inline]
    fn blocks(&self, cell: usize, y: i32) -> [&Entry; 4] {
        let (planes, entries) =
            &self.chunks[((y >> 6) - self.column.stored().start + 1).max(0) as usize];
        let (x, row) =
            (2 * (cell % SIDE), Plane::ROWS + 64 * (y as usize & 63) + 2 * (cell / SIDE % SIDE));
        // Each index gets 16 bits of one word.
        let indices = planes.planes.iter().rfold(0, |indices: u64, plane| {
            let pairs = (plane.0[row] >> x & 3) | (plane.0[row + 1] >> x & 3) << 32;
            indices << 1 | (pairs | pairs << 15) & 0x0001_0001_0001_0001
        });
        let entry = |block: u32| &entries[usize::from((indices >> (16 * block)) as u16)];
        [entry(0), entry(1), entry(2), entry(3)]
    }

    /// Adds a stretch in the colours of the blocks at its top.
    #[inline]
    fn push_run<'s>(&self, cell: usize, stretch: &Stretch, sheet: &'s mut Sheet) -> &'s mut Run {
        let blocks = self.blocks(cell, stretch.top - 1);
        let kind = usize::from(stretch.is_liquid);
        let [mut top, mut lip] = [ColorSum::default(); 2];
        for block in blocks {
            top += block.sums[kind][0];
            lip += block.sums[kind][1];
        }
        let run = sheet.push(Run::new(stretch, top.mean_of_few(), 255, lip.mean_of_few()));
        if stretch.is_liquid || self.tints.is_some() {
            let look = blocks
                .into_iter()
                .find(|it| !it.sums[kind][0].is_empty())
                .unwrap_or(blocks[0])
                .look;
            let [top, lip] = [(rgb(run.color), 0), (run.lip, 1)]
                .map(|(color, face)| self.tinted(color, look.tints[face], cell));
            *run = Run::new(stretch, top, look.top[3], lip);
        }
        run
    }

    fn tinted(&self, color: [u8; 3], tint: Option<PlaceTint>, cell: usize) -> [u8; 3] {
        let Some((tint, tints)) = tint.zip(self.tints.as_ref()) else { return color };
        let local = tints.at(tint, (2 * (cell % SIDE)) as f32, (2 * (cell / SIDE)) as f32);
        let [color, local, usual] = [color, local, tint.usual()].map(|color| color.map(u16::from));
        [0, 1, 2].map(|channel| (color[channel] * local[channel] / usual[channel]).min(255) as u8)
    }

    fn color_wall(&self, run: &mut Run, cell: usize, stretches: &Stretches) {
        let (beside, _) = neighbors(cell);
        let wall_on = |side: usize| {
            let solids = stretches.of(beside[side]).iter().filter(|it| !it.is_liquid);
            run.wall_beside(solids.map(|it| it.bottom..it.top))
        };
        let walls = [wall_on(0), wall_on(1), wall_on(2), wall_on(3)];
        let side = (0..4).max_by_key(|&side| walls[side].len()).unwrap_or(0);
        let wall = walls[side].clone();
        // An underside never has the colour of the top, but a trunk or a post is not that of the whole.
        let is_a_post =
            walls.iter().filter(|wall| !wall.is_empty() && wall.end < run.top).count() > 2;
        let is_an_underside = !wall.is_empty() && wall.end < run.top && !is_a_post;
        let (heights, side, wall_height) =
            if is_an_underside || wall.end == run.top && wall.len() >= CLIFF.into() {
                (wall.clone(), side, wall.len().clamp(CLIFF.into(), 255) as u8)
            } else if let Some(side) = beside.iter().position(|&other| other == cell) {
                (run.bottom.max(run.top - GUESSED_WALL)..run.top, side, 1)
            } else {
                return;
            };
        // There is none where a gap has been filled.
        if let Some(color) = self.mean_side(cell, side, heights) {
            (run.wall, run.wall_height) = (color, wall_height);
        }
    }

    /// The colour of a cell's solid blocks from one side, at a few heights.
    fn mean_side(&self, cell: usize, side: usize, heights: Range<i32>) -> Option<[u8; 3]> {
        let length = heights.end.saturating_sub(heights.start).min(512);
        let [mut in_front, mut all] = [ColorSum::default(); 2];
        for sixths in [1, 3, 5] {
            let blocks =
                self.blocks(cell, heights.end - 1 - length * sixths / 6).map(|it| it.sums[0][1]);
            blocks.into_iter().for_each(|block| all += block);
            ON_SIDE[side].into_iter().for_each(|block| in_front += blocks[block]);
        }
        [in_front, all].into_iter().find(|sum| !sum.is_empty()).map(ColorSum::mean)
    }

    /// The lamps of each cell from a height up, or nothing if there is none.
    fn lamps_over(&self, lowest: i32) -> Vec<Lamps> {
        let mut lamps = Vec::new();
        for height in self.column.stored() {
            let glows = |block| self.registry.get(block).is_some_and(Block::glows);
            let glowing = Selection::new(self.column.chunk(height), glows);
            let layers = (0..64).zip(64 * height..).filter(|&(_, y)| y >= lowest);
            for (layer, y) in layers.filter(|&(layer, _)| glowing.fills_layer(layer) != Some(false))
            {
                lamps.resize(SIDE * SIDE, Lamps::default());
                for (z, row) in glowing.layer(layer).into_iter().enumerate() {
                    for (x, cell) in bits(row).map(|x| (x, SIDE * (z / 2) + x / 2)) {
                        let levels = self.blocks(cell, y)[x % 2 + 2 * (z % 2)].look.light;
                        lamps[cell] = lamps[cell].and(Lamps::new(y, 1, levels));
                    }
                }
            }
        }
        lamps
    }
}

/// The cells on a cell's −x, +x, −z and +z sides, with itself for any that is outside, and whether any is.
#[inline]
fn neighbors(cell: usize) -> ([usize; 4], bool) {
    let (x, z) = (cell % SIDE, cell / SIDE);
    let [west, east, north, south] = [x > 0, x < SIDE - 1, z > 0, z < SIDE - 1].map(usize::from);
    (
        [cell - west, cell + east, cell - SIDE * north, cell + SIDE * south],
        west + east + north + south < 4,
    )
}
