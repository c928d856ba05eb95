//! The stretches of ground in each column of a grid. The density is sampled some blocks apart, and a surface
//! is put where the line between two samples passes zero, so heights keep their full resolution.

use std::ops::Range;

use cuesta_world::Samples;

use super::{Density, Samples3};

/// Samples are never further apart in y than this, or a 64th of the volume's height if that is more.
pub(super) const MAX_STEP: u32 = 16;
/// About this many columns are sampled at once, so that their densities stay in the cache.
const COLUMNS_AT_ONCE: usize = 512;
/// So many columns are compared with the layer below at once.
const GROUP: usize = 16;

/// A stretch of ground in one column.
#[derive(Clone, Copy, Default)]
pub(super) struct Solid {
    /// Its lowest block, and the one over its highest.
    pub(super) bottom: i32,
    pub(super) top: i32,
    /// The top before it was rounded to a block.
    pub(super) exact_top: f32,
}

/// How a solid stands among the four columns beside it, in blocks.
pub(super) struct Relief {
    /// The most that it is higher than one of them, and lower than one.
    pub(super) drop: u32,
    pub(super) rise: u32,
    /// The most that it hangs down past one.
    pub(super) overhang: u32,
}

pub(super) struct Solids {
    /// The columns in a row.
    width: usize,
    all: Vec<Solid>,
    /// Where each column's start, and then where the last one's end.
    starts: Vec<u32>,
}

/// Goes up through the layers of some columns.
struct Sweep {
    heights: Range<i32>,
    step: i32,
    /// For each column, the bottom of the last solid that has begun.
    bottoms: Vec<i32>,
    /// With their columns.
    ended: Vec<(usize, Solid)>,
}

impl Solids {
    /// Samples are as far apart in y as along the ground, within limits, and at least `least_step`.
    pub(super) fn new(
        density: &impl Density,
        heights: Range<i32>,
        least_step: u32,
        samples: Samples,
    ) -> Self {
        let [width, rows] = samples.size;
        let height = heights.len() as u32;
        let step = samples.spacing.clamp(least_step, MAX_STEP.max(height / 64));
        let layers = (height - 1).div_ceil(step) as usize + 1;
        let rows_at_once = (COLUMNS_AT_ONCE / width.max(1)).max(1);
        let bottom = heights.start;
        let mut sweep = Sweep {
            heights,
            step: step as i32,
            bottoms: vec![0; samples.count()],
            ended: Vec::new(),
        };
        let mut values = Vec::new();
        for first in (0..rows).step_by(rows_at_once).filter(|_| width > 0) {
            let size = [width, rows_at_once.min(rows - first)];
            let ground = Samples { origin: samples.place(0, first), size, ..samples };
            let grid = Samples3 { ground, bottom, step, layers };
            values.resize(grid.count(), 0.0);
            let mut is_skipped = vec![false; layers];
            density.fill_sparse(grid, &mut values, &mut is_skipped);
            sweep.go_up(first * width, &values, &is_skipped);
        }
        Self::sorted(&sweep.ended, samples)
    }

    fn sorted(ended: &[(usize, Solid)], samples: Samples) -> Self {
        // Counted two places on, so that filling in moves each start to its own place.
        let mut starts = vec![0; samples.count() + 2];
        ended.iter().for_each(|(column, _)| starts[column + 2] += 1);
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut all = vec![Solid::default(); ended.len()];
        for &(column, solid) in ended {
            all[starts[column + 1] as usize] = solid;
            starts[column + 1] += 1;
        }
        Self { width: samples.size[0], all, starts }
    }

    /// The index of a column in a grid that was [grown](Samples::grown) for this.
    #[inline]
    pub(super) fn inner(&self, column: usize, row: usize) -> usize {
        (row + 1) * self.width + column + 1
    }

    /// For a solid of a column that is not on the grid's edge.
    #[inline]
    pub(super) fn relief(&self, index: usize, solid: &Solid) -> Relief {
        let (mut lowest, mut highest, mut highest_bottom) = (solid.top, solid.top, solid.bottom);
        for beside in [index - 1, index + 1, index - self.width, index + self.width] {
            // The highest that starts under its top, or else nothing at its own bottom.
            let other = self.column(beside).iter().rfind(|other| other.bottom < solid.top);
            let top = other.map_or(solid.bottom, |other| other.top.max(solid.bottom));
            (lowest, highest) = (lowest.min(top), highest.max(top));
            highest_bottom = highest_bottom.max(other.map_or(solid.bottom, |other| other.bottom));
        }
        Relief {
            drop: solid.top.abs_diff(lowest),
            rise: solid.top.abs_diff(highest),
            overhang: solid.bottom.abs_diff(highest_bottom),
        }
    }

    /// From the bottom up.
    #[inline]
    pub(super) fn column(&self, index: usize) -> &[Solid] {
        &self.all[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}

impl Sweep {
    /// `values` are the layers of some columns, from the column `first` on.
    fn go_up(&mut self, first: usize, values: &[f32], is_skipped: &[bool]) {
        let count = values.len() / is_skipped.len();
        let nothing = vec![0.0; count];
        let mut below = nothing.as_slice();
        let layers =
            (self.heights.start..).step_by(self.step as usize).zip(values.chunks_exact(count));
        for ((y, layer), _) in layers.zip(is_skipped).filter(|(_, is_skipped)| !**is_skipped) {
            let (groups, rest) = layer.as_chunks::<GROUP>();
            for (group, (values, under)) in
                groups.iter().zip(below.as_chunks::<GROUP>().0).enumerate()
            {
                // With no branch, this is a few vector instructions.
                let crosses: [u8; GROUP] =
                    std::array::from_fn(|i| ((values[i] > 0.0) != (under[i] > 0.0)).into());
                let mut crosses = u128::from_le_bytes(crosses);
                while crosses != 0 {
                    let i = crosses.trailing_zeros() as usize / 8;
                    self.cross(first + GROUP * group + i, y, under[i], values[i]);
                    crosses &= crosses - 1;
                }
            }
            for i in (count - rest.len()..count).filter(|&i| (layer[i] > 0.0) != (below[i] > 0.0)) {
                self.cross(first + i, y, below[i], layer[i]);
            }
            below = layer;
        }
        for column in (0..count).filter(|&i| below[i] > 0.0) {
            self.end(first + column, self.heights.end, self.heights.end as f32);
        }
    }

    /// Takes in a surface between a column's density at a height, and that of the sample under it.
    #[inline]
    fn cross(&mut self, column: usize, y: i32, below: f32, value: f32) {
        // Where the line passes zero. If it is not a line, as with NaN, that is half way.
        let share = below / (below - value);
        let rise = self.step as f32 * if share.is_nan() { 0.5 } else { share };
        let (from, whole) = (y - self.step, rise as i32);
        if value > 0.0 {
            self.bottoms[column] = (from + (whole + 1).min(self.step)).max(self.heights.start);
        } else {
            let rounded_up = whole + i32::from((whole as f32) < rise);
            self.end(column, from + rounded_up.max(1), from as f32 + rise + 0.5);
        }
    }

    #[inline]
    fn end(&mut self, column: usize, top: i32, exact_top: f32) {
        let (bottom, end) = (self.bottoms[column], self.heights.end);
        if bottom < end {
            self.ended.push((
                column,
                Solid { bottom, top: top.min(end), exact_top: exact_top.min(end as f32) },
            ));
        }
    }
}
