//! The evenly spaced lines of a grid, found from the coordinates of points on them.

use rustc_hash::FxHashSet;

use crate::Heightmap;

/// Coordinates are rounded when they are printed, so a point may be this share of a step off its line.
const TOLERANCE: f64 = 0.06;
/// The same for a step under a hundredth, which is one of degrees and often has few digits.
const FINE_TOLERANCE: f64 = 0.3;
/// More different coordinates than this are no grid within the limit, even with noise in their last
/// digits.
const MAX_DISTINCT: usize = 4 * Heightmap::MAX_SIDE as usize;

pub(super) struct Axis {
    first: f64,
    pub(super) step: f64,
    /// At least 2.
    pub(super) lines: u64,
}

impl Axis {
    /// `None` if the coordinates are not evenly spaced. A few lines may have no point.
    pub(super) fn through(coordinates: impl Iterator<Item = f64>) -> Option<Self> {
        let distinct = sorted_distinct(coordinates)?;
        let (&first, &last) = (distinct.first()?, distinct.last()?);
        let noise = 1e-7 * (last - first);
        let gaps = distinct.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > noise);
        let mut gaps: Vec<f64> = gaps.collect();
        gaps.sort_by(f64::total_cmp);
        let usual_gap = gaps.get(gaps.len().checked_sub(1)? / 2)?;
        let steps: f64 = gaps.iter().map(|gap| (gap / usual_gap).round()).sum();

        let axis = Self { first, step: (last - first) / steps, lines: (steps + 1.0) as u64 };
        let is_on_a_line = |&coordinate: &f64| {
            let place = (coordinate - first) / axis.step;
            (place - place.round()).abs()
                <= if axis.step < 0.01 { FINE_TOLERANCE } else { TOLERANCE }
        };
        distinct.iter().all(is_on_a_line).then_some(axis)
    }

    /// The line that a coordinate is on, counted from the lowest.
    pub(super) fn line(&self, coordinate: f64) -> usize {
        ((coordinate - self.first) / self.step).round() as usize
    }

    pub(super) fn middle(&self) -> f64 {
        self.first + self.step * (self.lines - 1) as f64 / 2.0
    }
}

fn sorted_distinct(coordinates: impl Iterator<Item = f64>) -> Option<Vec<f64>> {
    let mut seen = FxHashSet::default();
    for coordinate in coordinates {
        seen.insert(coordinate.to_bits());
        if seen.len() > MAX_DISTINCT {
            return None;
        }
    }
    let mut distinct: Vec<f64> = seen.into_iter().map(f64::from_bits).collect();
    distinct.sort_by(f64::total_cmp);
    Some(distinct)
}
