//! Four far columns as one of the next level.
//!
//! It is filled wherever two of the four are, so a wall or a bridge stays at every level, however thin. What
//! only one has is dropped and tints the ground, unless it is tall: that may swell to twice its width, once.

use smallvec::SmallVec;

use super::{
    looks::{ColorSum, rgb},
    sheet::{Run, Sheet},
    stretches::{Stretch, join},
};
use crate::lod::lamps::Lamps;

type Quarters<'a> = [&'a [Run]; 4];

impl Sheet {
    /// Adds its cells to a sheet of the next level.
    pub(super) fn halve_into(&self, half: &mut Self) {
        let side = self.column_side();
        let mut merger =
            Merger { spacing: 1 << half.level(), ends: Vec::new(), stretches: Vec::new() };
        for row in (0..self.rows()).step_by(2) {
            for x in (0..side).step_by(2) {
                let (north, south) = (row * side + x, (row + 1) * side + x);
                merger.merge(
                    [
                        self.runs(north),
                        self.runs(north + 1),
                        self.runs(south),
                        self.runs(south + 1),
                    ],
                    half,
                );
                let cells =
                    [north, north + 1, south, south + 1].into_iter().filter(|_| self.has_lamps());
                half.end_cell(
                    cells.map(|cell| self.lamps(cell)).fold(Lamps::default(), Lamps::and),
                );
            }
        }
    }
}

/// Where a run of one of the quarters starts or ends.
#[derive(Clone, Copy)]
struct End {
    y: i32,
    /// How the numbers of solid and of liquid quarters change there.
    solids: i8,
    liquids: i8,
}

struct Merger {
    /// The width of the new columns.
    spacing: i32,
    ends: Vec<End>,
    stretches: Vec<Stretch>,
}

impl Merger {
    #[inline]
    fn merge(&mut self, quarters: Quarters, into: &mut Sheet) {
        self.stretches.clear();
        let mut swollen = SmallVec::<[i32; 2]>::new();
        if !self.merge_gentle_ground(quarters) {
            self.merge_by_count(quarters, &mut swollen);
        }
        for (index, stretch) in self.stretches.iter().enumerate() {
            let same_kind =
                self.stretches[index + 1..].iter().find(|it| it.is_liquid == stretch.is_liquid);
            let run =
                push_colored(stretch, same_kind.map_or(i32::MAX, |it| it.bottom), quarters, into);
            run.is_swollen |= u8::from(swollen.contains(&stretch.top));
        }
    }

    /// The usual case: one solid each, with tops that differ little, and all dry or all under one sea. It gets
    /// their mean height.
    #[inline]
    fn merge_gentle_ground(&mut self, quarters: Quarters) -> bool {
        let [[a, ..], [b, ..], [c, ..], [d, ..]] = quarters else { return false };
        let grounds = [a, b, c, d];
        let sea = quarters[0].get(1).map(|sea| sea.top);
        let is_like_the_first = |runs: &&[Run]| match runs {
            [_] => sea.is_none(),
            [ground, water] => {
                water.is_liquid() && water.bottom == ground.top && Some(water.top) == sea
            }
            _ => false,
        };
        let is_level = |run: &&Run| {
            !run.is_liquid()
                & (run.bottom == a.bottom)
                & (run.top.abs_diff(a.top) <= self.spacing as u32)
        };
        if !quarters.iter().all(is_like_the_first) || !grounds.iter().all(is_level) {
            return false;
        }
        let top = (grounds.iter().map(|run| run.top).sum::<i32>() + 2).div_euclid(4);
        self.stretches.push(Stretch { bottom: a.bottom, top, is_liquid: false });
        self.stretches.extend(sea.map(|level| Stretch {
            bottom: top,
            top: level,
            is_liquid: true,
        }));
        true
    }

    /// `swollen` gets the tops of what only one quarter had.
    fn merge_by_count(&mut self, quarters: Quarters, swollen: &mut SmallVec<[i32; 2]>) {
        let runs = || quarters.into_iter().flatten();
        let mut ends = std::mem::take(&mut self.ends);
        ends.clear();
        for run in runs() {
            let [solids, liquids] = [!run.is_liquid(), run.is_liquid()].map(i8::from);
            ends.push(End { y: run.bottom, solids, liquids });
            ends.push(End { y: run.top, solids: -solids, liquids: -liquids });
        }
        ends.sort_unstable_by_key(|end| end.y);

        let (mut solids, mut liquids) = (0, 0);
        // Where the heights start at which only one quarter is solid, and whether they rest on more.
        let mut alone: Option<(i32, bool)> = None;
        for [end, next] in ends.array_windows() {
            solids += end.solids;
            liquids += end.liquids;
            if end.y == next.y {
                continue;
            }
            let rests = || self.stretches.last().is_some_and(|it| !it.is_liquid && it.top == end.y);
            let ended = if solids == 1 { None } else { alone.take() };
            if solids == 1 && alone.is_none() {
                alone = Some((end.y, rests()));
            }
            if let Some((bottom, rests)) = ended {
                self.end_alone(bottom..end.y, rests, solids > 1, quarters, swollen);
            }
            if solids + liquids > 1 {
                self.add(Stretch { bottom: end.y, top: next.y, is_liquid: solids < 2 });
            }
        }
        if let (Some((bottom, rests)), Some(last)) = (alone, ends.last()) {
            self.end_alone(bottom..last.y, rests, false, quarters, swollen);
        }
        self.ends = ends;
        self.cover_holes(quarters);
        let count = join(&mut self.stretches, self.spacing as u32 / 2, i32::MAX);
        self.stretches.truncate(count);
    }

    /// Decides about heights at which only one quarter is solid.
    fn end_alone(
        &mut self,
        heights: std::ops::Range<i32>,
        rests: bool,
        carries: bool,
        quarters: Quarters,
        swollen: &mut SmallVec<[i32; 2]>,
    ) {
        let std::ops::Range { start: bottom, end: top } = heights;
        let is_a_spire = |run: &Run| run.top == top && !run.is_liquid() && run.is_swollen == 0;
        if carries && !rests {
            // A thin shell on a slope must reach down to the next column, or it would have holes.
            self.add(Stretch { bottom: bottom.max(top - 2 * self.spacing), top, is_liquid: false });
        } else if !carries
            && top.saturating_sub(bottom) >= 4 * self.spacing
            && quarters.into_iter().flatten().any(is_a_spire)
        {
            self.add(Stretch { bottom, top, is_liquid: false });
            swollen.push(top);
        }
    }

    /// Puts a stretch on top. It takes the place of any liquid that is in its way.
    fn add(&mut self, new: Stretch) {
        while self.stretches.pop_if(|last| last.bottom >= new.bottom).is_some() {}
        match self.stretches.last_mut() {
            Some(last) if last.top >= new.bottom && last.is_liquid == new.is_liquid => {
                last.top = new.top
            }
            Some(last) if last.top > new.bottom => {
                last.top = new.bottom;
                self.stretches.push(new);
            }
            _ => self.stretches.push(new),
        }
    }

    /// Ground that is so thin and steep that no two quarters share a height is still ground.
    fn cover_holes(&mut self, quarters: Quarters) {
        let grounds =
            quarters.into_iter().filter_map(|runs| runs.iter().find(|run| !run.is_liquid()));
        if self.stretches.iter().all(|it| it.is_liquid) && grounds.clone().count() > 2 {
            let bottom = grounds.clone().map(|run| run.bottom).min().unwrap_or(0);
            let top = grounds.map(|run| run.top).max().unwrap_or(0);
            self.stretches.retain_mut(|liquid| {
                liquid.bottom = liquid.bottom.max(top);
                liquid.bottom < liquid.top
            });
            self.stretches.insert(0, Stretch { bottom, top, is_liquid: false });
        }
    }
}

/// Adds a stretch in the colours that its quarters show from above, of all that they have under a `ceiling`.
#[inline]
fn push_colored<'a>(
    stretch: &Stretch,
    ceiling: i32,
    quarters: Quarters,
    sheet: &'a mut Sheet,
) -> &'a mut Run {
    let [mut top, mut lip, mut wall] = [ColorSum::default(); 3];
    let (mut alpha, mut wall_height, mut is_swollen) = (0, 0, 0);
    for runs in quarters {
        let mut alike = runs.iter().filter(|run| run.is_liquid() == stretch.is_liquid);
        let Some(run) = alike.rfind(|run| run.bottom < ceiling) else { continue };
        if run.top > stretch.bottom {
            top += ColorSum::new(rgb(run.color), 1);
            lip += ColorSum::new(run.lip, 1);
            alpha = run.color[3];
            // A wall that has been dropped does not colour what is left.
            if run.wall_height > 0
                && run.top.saturating_sub(stretch.top) < run.wall_height.div_ceil(2).into()
            {
                wall += ColorSum::new(run.wall, run.wall_height.min(63));
                wall_height = run.wall_height.max(wall_height);
            }
            is_swollen |= run.is_swollen & u8::from(run.top == stretch.top);
        }
    }
    let run = sheet.push(Run::new(stretch, top.mean_of_few(), alpha, lip.mean_of_few()));
    (run.wall_height, run.is_swollen) = (wall_height, is_swollen);
    if !wall.is_empty() {
        run.wall = wall.mean();
    }
    run
}
