//! The world as it looks from far away: a grid of columns, each a short list of spans.

use std::ops::Range;

use crate::{BlockId, BlockKind, Face, Light, Registry};

/// A regular grid of places to sample. Results go row by row, with x running fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Samples {
    /// The x and z of the first sample, in blocks.
    pub origin: [i64; 2],
    /// The distance between samples, in blocks.
    pub spacing: u32,
    /// The number of samples along x and along z.
    pub size: [usize; 2],
}

impl Samples {
    /// The number of samples.
    pub fn count(self) -> usize {
        self.size[0].saturating_mul(self.size[1])
    }

    /// The x and z of the sample in a column and row.
    #[inline]
    pub fn place(self, column: usize, row: usize) -> [i64; 2] {
        let along = |origin: i64, steps: usize| {
            origin.wrapping_add((steps as i64).wrapping_mul(self.spacing.into()))
        };
        [along(self.origin[0], column), along(self.origin[1], row)]
    }

    /// Each row of the results, with its number.
    pub fn rows<T>(self, results: &mut [T]) -> impl Iterator<Item = (usize, &mut [T])> {
        results.chunks_mut(self.size[0].max(1)).take(self.size[1]).enumerate()
    }

    /// The same grid with one more sample on every side.
    #[must_use]
    pub fn grown(self) -> Self {
        let origin = self.origin.map(|c| c.wrapping_sub(self.spacing.into()));
        Self { origin, size: self.size.map(|side| side.saturating_add(2)), ..self }
    }
}

/// A stretch of one far column that is filled. Heights keep their full resolution at every level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// Where it starts. Ground that goes down for ever starts at `f32::NEG_INFINITY`.
    pub bottom: f32,
    /// Where it ends. Blocky tiles round both ends to whole blocks.
    pub top: f32,
    /// The colour from above: sRGB bytes, then alpha. An alpha under 255 makes it a liquid.
    pub color: [u8; 4],
    /// The colour from the side.
    pub side_color: [u8; 3],
}

impl Span {
    /// Some heights that are filled with one kind of block, in its mean colours.
    pub fn from_block(registry: &Registry, block: BlockId, bottom: i32, top: i32) -> Self {
        let [r, g, b, alpha] = registry.mean_color(block, Face::PosY);
        let [side_color @ .., _] = registry.mean_color(block, Face::PosX);
        let is_clear = matches!(registry.kind(block), BlockKind::Translucent | BlockKind::Liquid);
        let color = [r, g, b, if is_clear { alpha.min(254) } else { 255 }];
        Self { bottom: bottom as f32, top: top as f32, color, side_color }
    }

    #[inline]
    pub(crate) fn is_solid(&self) -> bool {
        self.color[3] == 255
    }

    /// The whole block height that a far or near height rounds to. Halves go away from zero.
    #[inline]
    pub fn round(height: f32) -> i32 {
        // `f32::round` is a library call on baseline x86-64, and this is in every inner loop.
        // Just under a half, since a whole one would carry 0.49999997 up.
        (height + 0.5f32.next_down().copysign(height)) as i32
    }
}

/// The spans of each sample of a grid.
#[derive(Clone, Debug, Default)]
pub struct Spans {
    spans: Vec<Span>,
    ends: Vec<u32>,
    /// For each span, up to the last that is not under the open sky.
    lights: Vec<Light>,
}

impl Spans {
    /// Adds a span to the current column, above those that it has. The first is its ground.
    #[inline]
    pub fn push(&mut self, span: Span) {
        self.spans.push(span);
    }

    /// The same with the light of the air over it, in place of that of the open sky. That lights its top,
    /// and the walls and the roof round that air. A span that glows has its own light, as level 15.
    #[inline]
    pub fn push_lit(&mut self, span: Span, light: Light) {
        if light != Light::OPEN_SKY {
            self.lights.resize(self.spans.len(), Light::OPEN_SKY);
            self.lights.push(Light::new(light.sky.min(15), light.block.map(|level| level.min(15))));
        }
        self.spans.push(span);
    }

    /// Ends the current column, which may be empty, and starts the next.
    #[inline]
    pub fn end_column(&mut self) {
        self.ends.push(self.spans.len() as u32);
    }

    /// A column's spans, from the bottom up. One that was never added is empty.
    #[inline]
    pub fn column(&self, index: usize) -> &[Span] {
        &self.spans[self.range(index)]
    }

    #[inline]
    fn range(&self, index: usize) -> Range<usize> {
        let start =
            index.checked_sub(1).and_then(|before| self.ends.get(before)).map_or(0, |&start| start);
        self.ends.get(index).map_or(0..0, |&end| start as usize..end as usize)
    }

    /// The light over each of a column's spans.
    #[inline]
    pub fn lights(&self, index: usize) -> impl Iterator<Item = Light> {
        self.range(index).map(|span| self.lights.get(span).copied().unwrap_or(Light::OPEN_SKY))
    }

    /// Whether any span has other light than that of the open sky.
    pub fn has_light(&self) -> bool {
        !self.lights.is_empty()
    }

    /// Adds all the columns of another.
    pub(crate) fn append(&mut self, other: Self) {
        if self.spans.is_empty() && self.ends.is_empty() {
            *self = other;
            return;
        }
        for (index, column) in other.columns().enumerate() {
            column.iter().zip(other.lights(index)).for_each(|(&span, it)| self.push_lit(span, it));
            self.end_column();
        }
    }

    /// Every column's spans, in order.
    #[inline]
    pub fn columns(&self) -> impl Iterator<Item = &[Span]> {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&end| &self.spans[std::mem::replace(&mut start, end) as usize..end as usize])
    }

    /// Removes every column, and keeps the memory.
    pub fn clear(&mut self) {
        self.spans.clear();
        self.ends.clear();
        self.lights.clear();
    }
}

/// A source of far columns, at their own resolution. It is called on worker threads.
pub trait FarGenerator: Send + Sync {
    /// Adds one column for each sample, standing for the square of `samples.spacing` blocks round
    /// it. A place must give the same column in every grid of that spacing, and at spacing 1 the
    /// ground must be as high as the chunks' ground.
    fn survey(&self, samples: Samples, spans: &mut Spans);

    /// The same for a smooth surface, which has no use for single trees and the like.
    fn survey_smooth(&self, samples: Samples, spans: &mut Spans) {
        self.survey(samples, spans);
    }

    /// Whether its columns have caves or islands whose light is to be worked out. A
    /// [`FarTile`](crate::FarTile) then spreads the sky's light into them, which may survey up to 224 blocks
    /// past its sides, and spreads that of lamps from the spans that were [given it](Spans::push_lit).
    fn needs_lighting(&self) -> bool {
        false
    }
}
