//! The light in far columns: soft shade first, and then a plain flood of the sky and of lamps from one
//! gap to the next.

use std::{collections::VecDeque, ops::Range};

use glam::IVec2;

use super::gaps::{Area, Gaps, SIDES, SKY, TALL};
use crate::{Light, Samples, Span, Spans};

/// Columns beyond the grid are surveyed in squares of this side, and only where a shelter leads.
const PATCH: i32 = 14;
/// The spacing of a coarse margin.
const COARSE: u32 = 8;
/// The most that the sky loses in a step, so that the air under a bridge is lit however wide its columns.
const MOST_SKY_LOST: u32 = 5;

/// How to light a survey.
#[derive(Clone, Copy)]
pub(crate) struct FarLighting {
    /// How many columns past its sides can be surveyed.
    pub(crate) margin: i32,
    /// Whether those can be surveyed at a wider spacing, which is far quicker, but may miss a thin wall.
    pub(crate) has_coarse_margin: bool,
    /// Whether air that no light can reach is made solid.
    pub(crate) fills_the_dark: bool,
}

impl FarLighting {
    /// Adds a grid's columns to `spans`, with their light. `survey` gives them with only that of their lamps,
    /// and any limit on their sky light.
    pub(crate) fn survey(
        self,
        samples: Samples,
        survey: &dyn Fn(Samples, &mut Spans),
        spans: &mut Spans,
    ) {
        let mut unlit = Spans::default();
        survey(samples, &mut unlit);
        // Real chunks are lit by themselves, and a tile has far fewer columns than this.
        let can_be_lit = (2..=1 << 20).contains(&samples.spacing) && samples.count() <= 1 << 20;
        let has_roofs = || unlit.columns().any(|it| gaps_of(it).any(|gap| gap.end != SKY));
        if !can_be_lit || !(unlit.has_light() || has_roofs()) {
            return spans.append(unlit);
        }
        let grid = Area { min: IVec2::ZERO, size: samples.size.map(|side| side as i32).into() };
        let gaps = self.shaded_gaps(samples, grid, &unlit, survey);
        let lights = spread(&gaps, grid, &unlit, samples.spacing);
        for (index, place) in grid.places().enumerate() {
            let column = LitColumn { gaps: &gaps, own: gaps.at(place), lights: &lights };
            column.push(unlit.column(index), unlit.lights(index), self.fills_the_dark, spans);
        }
    }

    /// The grid's own gaps come first.
    fn shaded_gaps(
        self,
        samples: Samples,
        grid: Area,
        unlit: &Spans,
        survey: &dyn Fn(Samples, &mut Spans),
    ) -> Gaps {
        let spacing = samples.spacing as i32;
        let is_coarse = self.has_coarse_margin && samples.spacing < COARSE;
        let margin = if is_coarse { 0 } else { self.margin.min(Gaps::reach(spacing)) };
        let mut gaps = Gaps::new(grid.grown(margin), spacing);
        add_columns(&mut gaps, grid, unlit);
        let shelters: Vec<_> =
            (0..gaps.all.len()).filter(|&index| gaps.all[index].is_shelter()).collect();
        if is_coarse {
            light_from_coarse_margin(&mut gaps, &shelters, samples, grid, survey);
        }
        gaps.spread_shade(shelters, &mut |gaps, place| {
            load(gaps, patch_at(place, grid), samples, survey)
        });
        gaps
    }
}

fn add_columns(gaps: &mut Gaps, area: Area, spans: &Spans) {
    for (index, place) in area.places().enumerate() {
        gaps.add(place, gaps_of(spans.column(index)));
    }
}

/// Surveys some columns, which are counted from the first of `samples`.
fn load(gaps: &mut Gaps, patch: Area, samples: Samples, survey: &dyn Fn(Samples, &mut Spans)) {
    let step = patch.min.as_i64vec2() * i64::from(samples.spacing);
    let origin = [0, 1].map(|axis| samples.origin[axis].wrapping_add(step[axis]));
    let size = patch.size.to_array().map(|side| side as usize);
    let mut spans = Spans::default();
    survey(Samples { origin, size, ..samples }, &mut spans);
    add_columns(gaps, patch, &spans);
}

/// Gives the shelters on a grid's edge the shade that a coarse survey finds there.
fn light_from_coarse_margin(
    fine: &mut Gaps,
    shelters: &[usize],
    samples: Samples,
    grid: Area,
    survey: &dyn Fn(Samples, &mut Spans),
) {
    // Every tile has the same lattice, so that neighbours agree.
    let corner = samples.origin.map(|blocks| blocks & -i64::from(COARSE));
    let lattice =
        Samples { origin: corner.map(|it| it + i64::from(COARSE / 2)), spacing: COARSE, ..samples };
    let first = IVec2::from([0, 1].map(|axis| (samples.origin[axis] - corner[axis]) as i32));
    let coarse_place = |place: IVec2| (first + place * samples.spacing as i32) / COARSE as i32;
    let window = Area { min: IVec2::ZERO, size: coarse_place(grid.size) + 1 };
    let mut coarse = Gaps::new(window.grown(Gaps::reach(COARSE as i32)), COARSE as i32);
    let mut load =
        |gaps: &mut Gaps, place| load(gaps, Area::square_at(place, PATCH), lattice, survey);

    let mut pairs = Vec::new();
    for &index in shelters.iter().filter(|&&it| grid.grown(-1).index(fine.all[it].place).is_none())
    {
        let gap = fine.all[index];
        let there = coarse.fetch(coarse_place(gap.place), &mut load).into_iter().flatten();
        pairs
            .extend(there.filter(|&it| coarse.all[it].overlap(&gap) >= TALL).map(|it| (index, it)));
    }
    let mut covered: Vec<usize> =
        pairs.iter().map(|&(_, it)| it).filter(|&it| !coarse.all[it].is_open()).collect();
    covered.sort_unstable();
    covered.dedup();
    coarse.spread_shade(covered, &mut load);
    for (index, there) in pairs {
        fine.all[index].cost = fine.all[index].cost.min(coarse.all[there].cost);
    }
}

/// The patch that holds a place outside the grid. None overlaps the grid.
fn patch_at(place: IVec2, grid: Area) -> Area {
    let along = |place: i32, side: i32| {
        let from = if place < side { 0 } else { side };
        let start = from + (place - from).div_euclid(PATCH) * PATCH;
        start..if place < side { side.min(start + PATCH) } else { start + PATCH }
    };
    let (xs, zs) = (along(place.x, grid.size.x), along(place.y, grid.size.y));
    let min = IVec2::new(xs.start, zs.start);
    Area { min, size: IVec2::new(xs.end, zs.end) - min }
}

/// The stretches of a column over each of its solid spans. Liquids let light through. Air under the
/// lowest is left out, and so counts as open: only the underside of the world is seen from there.
#[inline]
fn gaps_of(column: &[Span]) -> impl Iterator<Item = Range<i32>> {
    let mut solids = column.iter().filter(|span| span.is_solid());
    let mut floor = Some(solids.next().map_or(i32::MIN, |ground| Span::round(ground.top)));
    let gaps = std::iter::from_fn(move || {
        let bottom = floor?;
        let roof = solids.next();
        floor = roof.map(|roof| Span::round(roof.top));
        Some(bottom..roof.map_or(SKY, |roof| Span::round(roof.bottom)))
    });
    gaps.filter(|gap| !gap.is_empty())
}

/// The gap that a span's top lies in or under.
#[inline]
fn gap_over(gaps: &Gaps, mut own: Range<usize>, span: &Span) -> Option<usize> {
    let top = Span::round(span.top);
    own.find(|&index| gaps.all[index].top >= top)
}

/// The light in each of the grid's gaps.
fn spread(gaps: &Gaps, grid: Area, unlit: &Spans, spacing: u32) -> Vec<Light> {
    let own = gaps.all.iter().take_while(|gap| grid.index(gap.place).is_some());
    let mut lights: Vec<Light> =
        own.map(|gap| Light::new(gap.shade().round() as u8, [0; 3])).collect();
    let mut queue = VecDeque::new();
    for (index, place) in grid.places().enumerate().filter(|_| unlit.has_light()) {
        for (span, given) in unlit.column(index).iter().zip(unlit.lights(index)) {
            if let Some(gap) = gap_over(gaps, gaps.at(place), span).filter(|_| given.has_lamp()) {
                // Only a lamp itself has level 15.
                lights[gap] =
                    lights[gap].brightest(Light::new(0, given.block.map(|it| it.min(14))));
                queue.push_back(gap);
            }
        }
    }

    let dimmed = |light: Light| Light {
        sky: light.sky.saturating_sub(spacing.min(MOST_SKY_LOST) as u8),
        block: light.block.map(|level| level.saturating_sub(spacing.min(15) as u8)),
    };
    let count = lights.len();
    let beside = |index: usize| {
        let gap = gaps.all[index];
        let near = SIDES.into_iter().flat_map(move |side| gaps.at(gap.place + side));
        near.filter(move |&next| next < count && gaps.all[next].overlap(&gap) > 0)
    };
    // Low gaps take their first light from those beside them, so that the rest need not be visited.
    for index in (0..count).filter(|&it| !gaps.all[it].is_open() && gaps.all[it].cost >= 1.0) {
        let brightest = beside(index).map(|next| dimmed(lights[next]).sky).max().unwrap_or(0);
        if brightest > 0 {
            lights[index].sky = brightest;
            queue.push_back(index);
        }
    }
    while let Some(index) = queue.pop_front() {
        let given = dimmed(lights[index]);
        for next in beside(index) {
            let raised = lights[next].brightest(given);
            if std::mem::replace(&mut lights[next], raised) != raised {
                queue.push_back(next);
            }
        }
    }
    lights
}

struct LitColumn<'a> {
    gaps: &'a Gaps,
    own: Range<usize>,
    lights: &'a [Light],
}

impl LitColumn<'_> {
    fn push(
        &self,
        column: &[Span],
        given: impl Iterator<Item = Light>,
        fills_the_dark: bool,
        spans: &mut Spans,
    ) {
        // Where the solid starts that is being carried up through the dark.
        let mut filled_from = None;
        for (span, given) in column.iter().zip(given) {
            let gap = gap_over(self.gaps, self.own.clone(), span);
            let light = gap.map_or(Light::OPEN_SKY, |gap| self.lights[gap]);
            let is_sealed = gap.is_some_and(|gap| self.gaps.all[gap].cost.is_infinite());
            let is_in_the_dark = fills_the_dark && is_sealed && light == Light::default();
            let is_a_roof = span.is_solid() && filled_from.is_some();
            if is_in_the_dark {
                filled_from.get_or_insert(span.bottom);
                continue;
            }
            let bottom = filled_from.take_if(|_| is_a_roof).unwrap_or(span.bottom);
            let light = Light { sky: light.sky.min(given.sky), ..light.brightest(given) };
            spans.push_lit(Span { bottom, ..*span }, light);
        }
        spans.end_column();
    }
}
