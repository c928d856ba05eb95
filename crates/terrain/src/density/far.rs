//! A volume's far columns. The density is sampled some blocks apart, and a surface is put where the
//! line between two samples passes zero, so heights keep their full resolution.

use std::ops::Range;

use cuesta_world::{BlockId, BlockPos, Samples, Span, Spans};

use super::{Density, Samples3, Spot, Volume};

/// Samples are never further apart in y than this, or a 64th of the volume's height if that is more.
const MAX_STEP: u32 = 8;
/// About this many columns are sampled at once, so that going up each stays in the cache.
const COLUMNS_AT_ONCE: usize = 256;

/// A stretch of ground in one column.
#[derive(Clone, Copy)]
struct Solid {
    /// Its lowest block, and the one over its highest.
    bottom: i32,
    top: i32,
    /// The top before it was rounded to a block.
    exact_top: f32,
}

/// The stretches of ground in each column of a grid.
#[derive(Default)]
struct Solids {
    all: Vec<Solid>,
    columns: Vec<Range<usize>>,
}

impl Solids {
    fn column(&self, index: usize) -> &[Solid] {
        &self.all[self.columns[index].clone()]
    }
}

/// A far column, with the ground of the four beside it.
struct Site<'a> {
    place: [i64; 2],
    spacing: u32,
    solids: &'a [Solid],
    beside: [&'a [Solid]; 4],
}

impl Site<'_> {
    /// How far under its surface the sides of a stretch would be in the mean, if they were blocks. A slope
    /// shows only its top layer, however wide the columns are. A cliff shows what is under that, and so
    /// does the underside of an island.
    fn depth_of_sides(&self, solid: &Solid) -> u32 {
        let thickness = solid.top.abs_diff(solid.bottom);
        // The most that sticks out over a neighbour, and under one.
        let (mut over, mut under) = (0, 0);
        for beside in self.beside {
            let mut touching =
                beside.iter().filter(|it| it.bottom < solid.top && it.top > solid.bottom);
            let Some(lowest) = touching.next() else { return thickness / 2 };
            over = over.max(solid.top - touching.next_back().unwrap_or(lowest).top);
            under = under.max(lowest.bottom - solid.bottom);
        }
        if under > over { thickness - 1 - under as u32 / 2 } else { over as u32 / self.spacing / 2 }
    }
}

impl<D: Density, R: Fn(Spot) -> BlockId> Volume<D, R> {
    pub(super) fn far_columns(&self, samples: Samples, is_smooth: bool, spans: &mut Spans) {
        let solids = self.solids(samples.grown());
        let [width, rows] = samples.size;
        let row_length = width + 2;
        for (row, column) in (0..rows).flat_map(|row| (0..width).map(move |it| (row, it))) {
            let index = (row + 1) * row_length + column + 1;
            let beside = [index - 1, index + 1, index - row_length, index + row_length];
            let site = Site {
                place: samples.place(column, row),
                spacing: samples.spacing.max(1),
                solids: solids.column(index),
                beside: beside.map(|index| solids.column(index)),
            };
            self.push_column(&site, is_smooth, spans);
        }
    }

    fn solids(&self, samples: Samples) -> Solids {
        let [width, rows] = samples.size;
        let height = self.heights.len() as u32;
        let step = samples.spacing.clamp(1, MAX_STEP.max(height / 64));
        let layers = (height - 1).div_ceil(step) as usize + 1;
        let rows_at_once = (COLUMNS_AT_ONCE / width).max(1);
        let (mut values, mut found, mut solids) = (Vec::new(), Vec::new(), Solids::default());
        for first in (0..rows).step_by(rows_at_once) {
            let size = [width, rows_at_once.min(rows - first)];
            let ground = Samples { origin: samples.place(0, first), size, ..samples };
            let grid = Samples3 { ground, bottom: self.heights.start, step, layers };
            values.resize(grid.count(), 0.0);
            self.density.fill(grid, &mut values);
            for index in 0..ground.count() {
                let column = values[index..].iter().copied().step_by(ground.count());
                self.find_solids(column, step as i32, &mut found);
                solids.columns.push(solids.all.len()..solids.all.len() + found.len());
                solids.all.extend(&found);
            }
        }
        solids
    }

    /// From the densities of one column, lowest first.
    fn find_solids(&self, column: impl Iterator<Item = f32>, step: i32, solids: &mut Vec<Solid>) {
        let end = self.heights.end;
        solids.clear();
        let mut below = 0.0;
        for (layer, value) in (0..).zip(column) {
            let y = self.heights.start + layer * step;
            if (value > 0.0) != (below > 0.0) {
                // Where the line passes zero. If it is not a line, as with NaN, that is half way.
                let share = below / (below - value);
                let rise = step as f32 * if share.is_nan() { 0.5 } else { share };
                if value > 0.0 {
                    let first = y - step + (rise as i32 + 1).min(step);
                    let bottom = first.max(self.heights.start);
                    solids.push(Solid { bottom, top: end, exact_top: end as f32 });
                } else if let Some(solid) = solids.last_mut() {
                    solid.top = (y - step + (rise.ceil() as i32).max(1)).min(end);
                    solid.exact_top = ((y - step) as f32 + rise + 0.5).min(end as f32);
                }
            }
            below = value;
        }
        solids.pop_if(|solid| solid.bottom >= end);
    }

    fn push_column(&self, site: &Site, is_smooth: bool, spans: &mut Spans) {
        let (solids, start) = (site.solids, self.heights.start);
        let has_bedrock = self.bedrock != BlockId::AIR;
        if has_bedrock && solids.first().is_none_or(|solid| solid.bottom > start) {
            let bedrock = self.span_of(self.bedrock, start, start);
            spans.push(Span { bottom: f32::NEG_INFINITY, ..bedrock });
        }
        let mut gap_bottom = start as f32;
        for (index, solid) in solids.iter().enumerate() {
            self.push_sea(gap_bottom, solid.bottom, spans);
            let headroom = solids.get(index + 1).map(|next| next.bottom.abs_diff(solid.top));
            let mut span = self.span(site, solid, headroom);
            if has_bedrock && solid.bottom == start {
                span.bottom = f32::NEG_INFINITY;
            }
            if is_smooth {
                span.top = solid.exact_top;
            }
            gap_bottom = span.top;
            spans.push(span);
        }
        self.push_sea(gap_bottom, self.heights.end, spans);
        spans.end_column();
    }

    fn span(&self, site: &Site, solid: &Solid, headroom: Option<u32>) -> Span {
        let [x, z] = site.place;
        let at_depth = |depth: u32| {
            let pos = BlockPos::new(x as i32, solid.top - 1 - depth as i32, z as i32);
            let block = (self.rule)(Spot { pos, depth, headroom });
            self.span_of(block, solid.bottom, solid.top)
        };
        Span { side_color: at_depth(site.depth_of_sides(solid)).side_color, ..at_depth(0) }
    }

    fn span_of(&self, block: BlockId, bottom: i32, top: i32) -> Span {
        let look = self.looks[usize::from(block.0).min(self.looks.len() - 1)];
        Span { bottom: bottom as f32, top: top as f32, ..look }
    }

    fn push_sea(&self, bottom: f32, top: i32, spans: &mut Spans) {
        let top = top.min(self.sea.level);
        if bottom < top as f32 && self.sea.liquid != BlockId::AIR {
            spans.push(Span { bottom, ..self.span_of(self.sea.liquid, 0, top) });
        }
    }
}
