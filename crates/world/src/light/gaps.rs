//! Soft shade: the light of the open sky, spreading sideways under islands and wide overhangs.
//!
//! The air is taken as *gaps*, the stretches of it in each column of a grid. Light goes from a gap that
//! is open to the sky into the tall gaps beside it, and on from those. The higher a roof is, the more
//! of the sky is seen past its edge, so the less light a step under it costs. It never crosses a wall,
//! so what is sealed stays dark. Chunks and far tiles both use this, and so agree.

use std::{collections::VecDeque, ops::Range};

use glam::IVec2;

/// The least height of a gap that soft shade goes through, in blocks.
pub(crate) const TALL: i32 = 16;
/// The furthest that it goes, in blocks.
pub(crate) const SHADE_REACH: i32 = 224;
/// Under a lower roof, it goes this many times the roof's height.
const REACH_PER_HEIGHT: f32 = 2.5;
/// The level of the lightest shade.
const LIGHTEST: f32 = 14.0;
/// The least width of the opening that it comes in by, in blocks.
const OPENING: i32 = 8;
/// A wider column counts as this wide, since what fills it is mostly narrower.
const LONGEST_STEP: i32 = 32;
/// The top of a gap that is open to the sky.
pub(crate) const SKY: i32 = i32::MAX;

pub(crate) const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

/// A rectangle of columns. A place's `y` is the world's z.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub(crate) min: IVec2,
    pub(crate) size: IVec2,
}

impl Area {
    /// The square of a side that holds a place, on a lattice through the origin.
    pub(crate) fn square_at(place: IVec2, side: i32) -> Self {
        let size = IVec2::splat(side);
        Self { min: place.div_euclid(size) * size, size }
    }

    pub(crate) fn grown(self, margin: i32) -> Self {
        Self { min: self.min - margin, size: self.size + 2 * margin }
    }

    /// Row by row.
    pub(crate) fn places(self) -> impl Iterator<Item = IVec2> {
        let Self { min, size } = self;
        (0..size.y).flat_map(move |z| (0..size.x).map(move |x| min + IVec2::new(x, z)))
    }

    /// Where a place is among its places.
    #[inline]
    pub(crate) fn index(self, place: IVec2) -> Option<usize> {
        let IVec2 { x, y: z } = place - self.min;
        let is_inside = (0..self.size.x).contains(&x) && (0..self.size.y).contains(&z);
        is_inside.then(|| (z * self.size.x + x) as usize)
    }
}

/// A stretch of one column that light passes through.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    pub(crate) place: IVec2,
    pub(crate) bottom: i32,
    pub(crate) top: i32,
    /// The share of its reach that soft shade has used up on the way here. It is infinite if no way leads
    /// to the sky or out of the window.
    pub(crate) cost: f32,
    /// Whether it is covered, and beside the open sky.
    pub(crate) is_at_edge: bool,
    is_found: bool,
}

impl Gap {
    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        self.top == SKY
    }

    /// How much of their heights the two share. It is negative if they are apart.
    #[inline]
    pub(crate) fn overlap(&self, other: &Self) -> i32 {
        self.top.min(other.top).saturating_sub(self.bottom.max(other.bottom))
    }

    /// Whether it is tall, and has a roof.
    pub(crate) fn is_shelter(&self) -> bool {
        !self.is_open() && self.overlap(self) >= TALL
    }

    /// Its level of sky light from soft shade alone, from 0 to 15.
    #[inline]
    pub(crate) fn shade(&self) -> f32 {
        if self.is_open() { 15.0 } else { LIGHTEST * (1.0 - self.cost * self.cost).max(0.0) }
    }
}

/// The gaps of those columns in a window that have been needed so far.
pub(crate) struct Gaps {
    window: Area,
    /// The width of a column, in blocks.
    spacing: i32,
    /// For each place: one more than where its gaps start, and than where they end. Zeros are unknown.
    columns: Vec<[u32; 2]>,
    pub(crate) all: Vec<Gap>,
}

impl Gaps {
    /// How many columns away soft shade may come from.
    pub(crate) fn reach(spacing: i32) -> i32 {
        SHADE_REACH / spacing.min(LONGEST_STEP)
    }

    pub(crate) fn new(window: Area, spacing: i32) -> Self {
        let columns = vec![[0; 2]; window.size.element_product() as usize];
        Self { window, spacing, columns, all: Vec::new() }
    }

    /// Gives a column its gaps, from the bottom up, unless it has them or is outside the window.
    #[inline]
    pub(crate) fn add(&mut self, place: IVec2, gaps: impl IntoIterator<Item = Range<i32>>) {
        let Some(index) = self.window.index(place).filter(|&it| self.columns[it] == [0; 2]) else {
            return;
        };
        let start = self.all.len() as u32;
        for Range { start: bottom, end: top } in gaps {
            let cost = f32::INFINITY;
            self.all.push(Gap { place, bottom, top, cost, is_at_edge: false, is_found: false });
        }
        self.columns[index] = [start + 1, self.all.len() as u32 + 1];
    }

    /// Where in `all` a column's gaps are. One that is unknown has none.
    #[inline]
    pub(crate) fn at(&self, place: IVec2) -> Range<usize> {
        let [start, end] = self.window.index(place).map_or([0; 2], |index| self.columns[index]);
        start.saturating_sub(1) as usize..end.saturating_sub(1) as usize
    }

    /// The same, after loading the column if it is unknown. `None` is outside the window.
    #[inline]
    pub(crate) fn fetch(&mut self, place: IVec2, load: &mut Load) -> Option<Range<usize>> {
        if self.columns[self.window.index(place)?] == [0; 2] {
            load(self, place);
        }
        Some(self.at(place))
    }

    /// Works out the `cost` of these shelters, and of those that lead to them.
    pub(crate) fn spread_shade(&mut self, shelters: Vec<usize>, load: &mut Load) {
        let mut queue = self.find_edges(shelters, load);
        while let Some(index) = queue.pop_front() {
            let gap = self.all[index];
            for side in SIDES {
                for next in self.at(gap.place + side) {
                    let other = &self.all[next];
                    let overlap = gap.overlap(other);
                    if overlap < TALL || !other.is_found || other.cost <= gap.cost {
                        continue;
                    }
                    // Past the reach all costs are alike, so that no gap is visited again for them.
                    let cost = (gap.cost + self.step_cost(overlap)).min(1.0);
                    if cost < other.cost {
                        self.all[next].cost = cost;
                        queue.push_back(next);
                    }
                }
            }
        }
    }

    /// Follows shelters outwards, and returns those that are beside the sky or the window's edge.
    fn find_edges(&mut self, mut found: Vec<usize>, load: &mut Load) -> VecDeque<usize> {
        found.iter().for_each(|&index| self.all[index].is_found = true);
        let mut edges = VecDeque::new();
        while let Some(index) = found.pop() {
            let mut gap = self.all[index];
            // What is known comes first. Beside the sky it can get no lighter, so nothing more is loaded.
            let is_known = SIDES.map(|side| !self.at(gap.place + side).is_empty());
            for turn in 0..8 {
                let side = SIDES[turn % 4];
                if is_known[turn % 4] != (turn < 4) || turn >= 4 && gap.is_at_edge {
                    continue;
                }
                let Some(beside) = self.fetch(gap.place + side, load) else {
                    gap.cost = gap.cost.min(1.0);
                    continue;
                };
                for next in beside {
                    let other = self.all[next];
                    let overlap = gap.overlap(&other);
                    if overlap < TALL || other.is_found {
                        continue;
                    } else if !other.is_open() {
                        self.all[next].is_found = true;
                        found.push(next);
                    } else if self.is_wide_opening(&gap, side, load) {
                        gap.is_at_edge = true;
                        gap.cost = gap.cost.min(self.step_cost(overlap) / 2.0);
                    }
                }
            }
            self.all[index] = gap;
            if gap.cost.is_finite() {
                edges.push_back(index);
            }
        }
        edges
    }

    /// Whether the open air beside a shelter goes on for some way, so that it is not a mere shaft.
    fn is_wide_opening(&mut self, shelter: &Gap, side: IVec2, load: &mut Load) -> bool {
        let further = shelter.place + side * (OPENING / self.spacing).max(1);
        let gaps = self.fetch(further, load);
        gaps.is_some_and(|gaps| self.all[gaps].iter().any(|gap| gap.overlap(shelter) >= TALL))
    }

    #[inline]
    fn step_cost(&self, height: i32) -> f32 {
        let reach = (REACH_PER_HEIGHT * height as f32).min(SHADE_REACH as f32);
        self.spacing.min(LONGEST_STEP) as f32 / reach
    }
}

/// [Adds](Gaps::add) the column at a place, and any others that come with it.
pub(crate) type Load<'a> = dyn FnMut(&mut Gaps, IVec2) + 'a;
