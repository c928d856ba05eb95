//! A volume's far columns.

use std::ops::Range;

use cuesta_world::{BlockId, BlockPos, Samples, Span, Spans};

use super::{
    Density, Spot, Volume,
    solids::{Relief, Solid, Solids},
};

/// A far column among those round it.
struct Site<'a> {
    place: [i64; 2],
    spacing: u32,
    all: &'a Solids,
    index: usize,
}

impl<D: Density, R: Fn(Spot) -> BlockId> Volume<D, R> {
    pub(super) fn far_columns(&self, samples: Samples, is_smooth: bool, spans: &mut Spans) {
        let solids = Solids::new(&self.density, self.heights.clone(), self.step, samples.grown());
        let [width, rows] = samples.size;
        for (row, column) in (0..rows).flat_map(|row| (0..width).map(move |it| (row, it))) {
            let (place, spacing) = (samples.place(column, row), samples.spacing.max(1));
            let site = Site { place, spacing, all: &solids, index: solids.inner(column, row) };
            self.push_column(&site, is_smooth, spans);
        }
    }

    fn push_column(&self, site: &Site, is_smooth: bool, spans: &mut Spans) {
        let (solids, start) = (site.all.column(site.index), self.heights.start);
        let has_bedrock = self.bedrock != BlockId::AIR;
        if has_bedrock && solids.first().is_none_or(|solid| solid.bottom > start) {
            let bedrock = self.span_of(self.bedrock, start, start);
            spans.push(Span { bottom: f32::NEG_INFINITY, ..bedrock });
        }
        let mut gap_bottom = start as f32;
        for (index, solid) in solids.iter().enumerate() {
            self.push_sea(gap_bottom, solid.bottom, spans);
            let headroom = solids.get(index + 1).map(|next| next.bottom.abs_diff(solid.top));
            let (mut span, underside) = self.span(site, solid, headroom);
            if has_bedrock && solid.bottom == start {
                span.bottom = f32::NEG_INFINITY;
            } else if let Some(underside) = underside {
                spans.push(underside);
                span.bottom = underside.top;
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

    /// A slope shows only its top layer from the side, however wide the columns are. A cliff shows what is
    /// under that, and so does the underside of an island, which is a span of its own.
    fn span(&self, site: &Site, solid: &Solid, headroom: Option<u32>) -> (Span, Option<Span>) {
        let [x, z] = site.place;
        let Relief { drop, rise, overhang } = site.all.relief(site.index, solid);
        let slope = drop.min(rise) / site.spacing;
        let at_depth = |depth: u32| {
            let pos = BlockPos::new(x as i32, solid.top - 1 - depth as i32, z as i32);
            self.span_of((self.rule)(Spot { pos, depth, headroom, slope }), solid.bottom, solid.top)
        };
        let thickness = solid.top.abs_diff(solid.bottom);
        let mean_side = |depths: Range<u32>| {
            let sides = [1, 3, 5, 7].map(|eighths| {
                at_depth(depths.start + depths.len() as u32 * eighths / 8).side_color
            });
            [0, 1, 2].map(|channel| {
                (sides.iter().map(|side| u16::from(side[channel])).sum::<u16>() / 4) as u8
            })
        };
        let span = at_depth(0);
        if drop > 2 + site.spacing.min(32) {
            (Span { side_color: mean_side(1..drop), ..span }, None)
        } else if overhang > 0 && thickness > drop.max(1) && site.spacing > 1 {
            let side_color @ [red, green, blue] =
                mean_side((thickness - overhang).max(1)..thickness);
            let top = span.top - drop.max(1) as f32;
            (span, Some(Span { top, color: [red, green, blue, span.color[3]], side_color, ..span }))
        } else {
            (span, None)
        }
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
