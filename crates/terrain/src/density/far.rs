//! A volume's far columns.

use cuesta_world::{BlockId, BlockPos, Samples, Span, Spans};

use super::{
    Density, Spot, Volume,
    solids::{Solid, Solids},
};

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
        let solids = Solids::new(&self.density, self.heights.clone(), samples.grown());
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
