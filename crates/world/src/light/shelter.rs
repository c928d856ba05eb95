//! The soft shade over one column of chunks. Its gaps are stacks of bricks that hold only air, so it
//! comes in only by openings of 8×16 blocks, and rooms and tunnels are lit by the flood fill alone.

use std::{
    hash::{Hash, Hasher},
    ops::Range,
    sync::OnceLock,
};

use glam::IVec2;
use rustc_hash::FxHasher;

use super::gaps::{Area, Gap, Gaps, SIDES, SKY, TALL};
use crate::{BlockId, Column, ColumnPos};

/// The bricks of a column, and of the margin that its octants are flooded with.
const BRICKS: Area = Area { min: IVec2::splat(-2), size: IVec2::splat(12) };
/// How far under a chunk a shelter may end and still light it, in blocks.
const MARGIN: i32 = 24;

/// The air in and round a column, frozen at one moment.
#[derive(Debug)]
pub struct Shelter {
    pos: ColumnPos,
    /// Row by row. `None` is not loaded.
    columns: Vec<Option<ColumnAir>>,
    /// The layers of bricks of them all.
    layers: Vec<u64>,
    shade: OnceLock<Shade>,
}

#[derive(Debug)]
struct ColumnAir {
    /// The y of its first layer, and whether all under that is air.
    bottom: i32,
    is_air_below: bool,
    layers: Range<usize>,
}

/// The shelters over each of the [`BRICKS`].
#[derive(Debug)]
pub(super) struct Shade {
    shelters: Vec<Vec<ShadedGap>>,
    /// The columns that it would have gone on into, had they been loaded.
    pub(super) missing: Vec<ColumnPos>,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct ShadedGap {
    pub(super) bottom: i32,
    pub(super) top: i32,
    /// In eighths of a level.
    level: u8,
    /// Whether it lights the blocks round it. Under a narrow roof with no wall, the flood fill is enough.
    pub(super) shines: bool,
}

impl Shelter {
    /// How many columns away a block may change a column's shade.
    pub const RADIUS: i32 = 4;
    const COLUMNS: Area =
        Area { min: IVec2::splat(-Self::RADIUS), size: IVec2::splat(2 * Self::RADIUS + 1) };

    pub(crate) fn new<'a>(
        pos: ColumnPos,
        loaded: impl Fn(ColumnPos) -> Option<&'a Column>,
    ) -> Self {
        let mut layers = Vec::new();
        let mut copy = |column: &Column| {
            let start = layers.len();
            column.stored().for_each(|y| layers.extend(column.chunk(y).air_bricks()));
            ColumnAir {
                bottom: 64 * column.stored().start,
                is_air_below: column.below() == BlockId::AIR,
                layers: start..layers.len(),
            }
        };
        let around = Self::COLUMNS.places().map(|step| loaded(offset(pos, step)).map(&mut copy));
        Self { pos, columns: around.collect(), layers, shade: OnceLock::new() }
    }

    /// Whether a column has a tall gap under a roof, that may light chunks at a height.
    pub(crate) fn is_in(column: &Column, height: i32) -> bool {
        let lowest = height.saturating_mul(8).saturating_sub((MARGIN + TALL) / 8);
        let stored = column.stored();
        // The bricks that have a roof, and those of them in the layer above that are air.
        let mut covered = 0;
        let mut above = 0;
        for y in ((lowest >> 3).max(stored.start - 1)..stored.end).rev() {
            let layers = (0..8).zip(column.chunk(y).air_bricks()).rev();
            for (_, air) in layers.take_while(|(layer, _)| 8 * y + layer >= lowest) {
                if above & air != 0 {
                    return true;
                }
                above = covered & air;
                covered |= !air;
            }
        }
        false
    }

    pub(super) fn shade(&self) -> &Shade {
        self.shade.get_or_init(|| self.find_shade())
    }

    fn find_shade(&self) -> Shade {
        let window = Area { min: Self::COLUMNS.min * 8, size: Self::COLUMNS.size * 8 };
        let mut gaps = Gaps::new(window, 8);
        let mut missing = Vec::new();
        let mut load = |gaps: &mut Gaps, place: IVec2| {
            let step = place.div_euclid(IVec2::splat(8));
            let air = Self::COLUMNS.index(step).and_then(|index| self.columns[index].as_ref());
            if air.is_none() {
                missing.push(offset(self.pos, step));
            }
            let mut found = Vec::new();
            for (bit, place) in Area::square_at(place, 8).places().enumerate() {
                air.inspect(|air| self.tall_gaps(air, bit, &mut found));
                gaps.add(place, found.drain(..));
            }
        };
        let nine = Area { min: IVec2::NEG_ONE, size: IVec2::splat(3) };
        nine.places().for_each(|step| load(&mut gaps, 8 * step));

        let near = BRICKS.grown(1).places().flat_map(|place| gaps.at(place));
        let shelters = near.filter(|&index| gaps.all[index].is_shelter()).collect();
        gaps.spread_shade(shelters, &mut load);
        let shelters_at = |place| {
            let shelters = gaps.all[gaps.at(place)].iter().filter(|gap| gap.is_shelter());
            shelters.map(|gap| ShadedGap::new(gap, &gaps)).collect()
        };
        Shade { shelters: BRICKS.places().map(shelters_at).collect(), missing }
    }

    fn tall_gaps(&self, air: &ColumnAir, bit: usize, found: &mut Vec<Range<i32>>) {
        let mut start = air.is_air_below.then_some(i32::MIN);
        let mut y = air.bottom;
        for layer in &self.layers[air.layers.clone()] {
            if layer >> bit & 1 == 1 {
                start.get_or_insert(y);
            } else if let Some(bottom) = start.take().filter(|&bottom| bottom <= y - TALL) {
                found.push(bottom..y);
            }
            y += 8;
        }
        found.push(start.unwrap_or(y)..SKY);
    }
}

fn offset(pos: ColumnPos, step: IVec2) -> ColumnPos {
    ColumnPos::new(pos.x.wrapping_add(step.x), pos.z.wrapping_add(step.y))
}

impl ShadedGap {
    fn new(gap: &Gap, gaps: &Gaps) -> Self {
        let level = (8.0 * gap.shade()) as u8;
        let around = Area { min: gap.place, size: IVec2::ONE }.grown(1).places();
        let is_under_wide_roof = around
            .flat_map(|place| &gaps.all[gaps.at(place)])
            .any(|near| near.is_shelter() && !near.is_at_edge && near.overlap(gap) >= TALL);
        let is_open_on =
            |side| gaps.all[gaps.at(gap.place + side)].iter().any(|it| it.overlap(gap) >= TALL);
        let shines = level > 0 && (is_under_wide_roof || !SIDES.into_iter().all(is_open_on));
        Self { bottom: gap.bottom, top: gap.top, level, shines }
    }
}

impl Shade {
    /// The shelters over a brick, which is counted from the column's corner.
    pub(super) fn at(&self, brick: IVec2) -> &[ShadedGap] {
        BRICKS.index(brick).map_or(&[], |index| &self.shelters[index])
    }

    /// The sky light in the middle of tall air, in eighths of a level.
    pub(super) fn in_air(&self, brick: IVec2, y: i32) -> u8 {
        let shelter = self.at(brick).iter().find(|gap| (gap.bottom..gap.top).contains(&y));
        shelter.map_or(8 * 15, |gap| gap.level)
    }

    /// The level at a corner of bricks, in eighths: a mean of the shelters that may shine on it, in which
    /// the nearest count by far the most.
    pub(super) fn at_corner(&self, corner: IVec2, y: i32) -> f32 {
        let mut sum = 0.0;
        let mut total = f32::MIN_POSITIVE;
        for step in (Area { min: IVec2::splat(-2), size: IVec2::splat(4) }).places() {
            let aside = step.max(-1 - step).element_sum();
            let lit = self.at(corner + step).iter().filter(|gap| gap.level > 0);
            for gap in lit.filter(|gap| y <= gap.top + MARGIN) {
                let apart = gap.bottom.saturating_sub(y).max(y - gap.top).max(0) / 8;
                let weight = ((1 + aside + apart) as f32).powi(-4);
                sum += weight * f32::from(gap.level);
                total += weight;
            }
        }
        sum / total
    }

    /// A number that changes with all that the chunk at a height takes from this. It is 0 if that is nothing.
    pub(super) fn fingerprint(&self, height: i32) -> u64 {
        let mut hasher = FxHasher::default();
        for (index, shelters) in self.shelters.iter().enumerate() {
            for gap in shelters.iter().filter(|gap| gap.top + MARGIN >= 64 * height) {
                (index, gap).hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}
