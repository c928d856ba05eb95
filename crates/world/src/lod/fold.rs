//! A generator's far columns, with the edits laid over them.
//!
//! A far column is all or nothing, so showing a thin thing makes it as wide as the column. What would
//! swell too much is not shown, and tints the ground by the share of it that it covers.

use std::{fmt, ops::Range, sync::Arc};

use super::{
    NewSummaries, Summaries,
    cell::{Cell, Run},
    codec::{self, Record, Summary},
    stored,
};
use crate::{
    Face, FarGenerator, Generator, Light, Loader, Registry, Samples, Span, Spans, StoreError,
    TilePos, light::FarLighting, srgb,
};

/// One tile of a world as it looks from afar, frozen at one moment, with the edits that had been
/// summarised by then. It can be read on any thread.
#[derive(Debug)]
pub struct FarView {
    loader: Loader,
    tile: TilePos,
    /// The unsaved summaries of the tile and the eight round it, x running fastest, unless no edit is
    /// near. The store has the others.
    unsaved: Option<[Option<Record>; 9]>,
}

/// A far tile with its edits laid over it and its light worked out, to be surveyed at the tile's own spacing.
pub struct FarTile {
    generator: Option<Arc<dyn Generator>>,
    registry: Registry,
    tile: TilePos,
    /// For the tile and the eight round it, x running fastest, unless all are empty.
    summaries: Option<[Summary; 9]>,
}

fn around(tile: TilePos, index: usize) -> TilePos {
    let [x, z] = tile.index();
    let index = index as i32;
    TilePos::new(tile.level(), x.wrapping_add(index % 3 - 1), z.wrapping_add(index / 3 - 1))
}

impl FarView {
    /// `summaries` is `None` if no edit is near.
    pub(crate) fn new(loader: Loader, tile: TilePos, summaries: Option<&Summaries>) -> Self {
        let unsaved = |it: &Summaries| std::array::from_fn(|index| it.unsaved(around(tile, index)));
        Self { loader, tile, unsaved: summaries.map(unsaved) }
    }

    /// The same view with summaries that the world has not taken in.
    #[must_use]
    pub fn with(mut self, newer: &NewSummaries) -> Self {
        for (index, record) in self.unsaved.iter_mut().flatten().enumerate() {
            if let Some(newer) = newer.tiles.get(&around(self.tile, index)) {
                *record = Some(newer.clone());
            }
        }
        self
    }

    /// Reads the summaries. One that is damaged is made again from the blocks.
    ///
    /// # Errors
    /// If the store fails for now.
    pub fn read(self) -> Result<FarTile, StoreError> {
        let Self { loader, tile, unsaved } = self;
        let mut summaries: [Summary; 9] = Default::default();
        for (index, record) in unsaved.iter().flatten().enumerate() {
            summaries[index] = match record {
                Some(record) => codec::unpack(record, &loader.registry)?,
                None => stored::read(&loader, around(tile, index))?,
            };
        }
        let has_edits = summaries.iter().any(|summary| !summary.is_empty());
        let Loader { generator, registry, .. } = loader;
        Ok(FarTile { generator, registry, tile, summaries: has_edits.then_some(summaries) })
    }
}

impl FarTile {
    fn cell<'a>(&self, summaries: &'a [Summary; 9], place: [i64; 2]) -> Option<&'a Cell> {
        let [x, z] = [0, 1].map(|axis| {
            let cells = place[axis].wrapping_sub(self.tile.origin()[axis]) >> self.tile.level();
            (-64..128).contains(&cells).then(|| (cells + 64) as usize)
        });
        let x = x?;
        let z = z?;
        summaries[3 * (z / 64) + x / 64].get(&((64 * (z % 64) + x % 64) as u16))
    }
}

impl FarGenerator for FarTile {
    fn survey(&self, samples: Samples, spans: &mut Spans) {
        let Some(far) = self.far() else { return };
        let unlit = |samples, spans: &mut Spans| {
            self.fold(samples, spans, |spans| far.survey(samples, spans))
        };
        if self.summaries.is_none() && !far.needs_lighting() {
            return unlit(samples, spans);
        }
        // Further out, the edits are not known.
        let has_edits = self.summaries.is_some();
        let margin = if has_edits { 62 } else { i32::MAX };
        FarLighting { margin, has_coarse_margin: !has_edits, fills_the_dark: false }
            .survey(samples, &unlit, spans);
    }

    fn survey_smooth(&self, samples: Samples, spans: &mut Spans) {
        let Some(far) = self.far() else { return };
        self.fold(samples, spans, |spans| far.survey_smooth(samples, spans));
    }
}

impl FarTile {
    fn far(&self) -> Option<&dyn FarGenerator> {
        self.generator.as_ref()?.far()
    }

    fn fold(&self, samples: Samples, spans: &mut Spans, survey: impl Fn(&mut Spans)) {
        let Some(summaries) =
            self.summaries.as_ref().filter(|_| samples.spacing == self.tile.spacing())
        else {
            return survey(spans);
        };
        let mut generated = Spans::default();
        survey(&mut generated);
        let mut column = Folding {
            spans: Vec::new(),
            spacing: samples.spacing.into(),
            registry: &self.registry,
        };
        for index in 0..samples.count() {
            let place = samples.place(index % samples.size[0], index / samples.size[0]);
            column.spans.clear();
            column.spans.extend(generated.column(index));
            let cell = self.cell(summaries, place);
            cell.inspect(|cell| column.lay(cell));
            let lamps =
                cell.and_then(|it| it.lamps.shine(&column.spans, samples.spacing, it.ground));
            for (number, &span) in column.spans.iter().enumerate() {
                let mut given = generated.column(index).iter().zip(generated.lights(index));
                let light = given.find(|(old, _)| old.top == span.top).map(|(_, light)| light);
                let mut light = light.unwrap_or(Light::OPEN_SKY);
                if let Some((_, lamps)) = lamps.filter(|&(lit, _)| lit == number) {
                    light.block = light.brightest(lamps).block;
                }
                spans.push_lit(span, light);
            }
            spans.end_column();
        }
    }
}

impl fmt::Debug for FarTile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FarTile").field("tile", &self.tile).finish_non_exhaustive()
    }
}

/// One far column.
struct Folding<'a> {
    spans: Vec<Span>,
    spacing: f64,
    registry: &'a Registry,
}

impl Folding<'_> {
    /// The share of the column that a run takes up.
    fn share(&self, area: u32) -> f64 {
        f64::from(area) / (self.spacing * self.spacing)
    }

    fn lay(&mut self, cell: &Cell) {
        // The far ground is one sample of the real one, so edits at the surface are moved to meet it.
        let ground = self.spans.first().map(|ground| ground.top);
        let is_open = self.dig(cell, ground);
        if self.build(cell, ground) && !is_open || cell.cover == 0 {
            return;
        }
        let share = if is_open { 1.0 } else { self.share(cell.cover).min(1.0) as f32 };
        let color = srgb::decode(self.registry.mean_color(cell.top, Face::PosY));
        if let Some(surface) = self.spans.iter_mut().rfind(|span| span.is_solid()) {
            surface.color =
                srgb::encode(srgb::decode(surface.color).lerp(color, share).with_w(1.0));
        }
    }

    /// A pit shows from an eighth of the column, and a hollow from half. Returns whether one opens.
    fn dig(&mut self, cell: &Cell, ground: Option<f32>) -> bool {
        let mut lip = None;
        for run in cell.dug.0.iter().rev() {
            let at_surface = f64::from(cell.ground - run.top) <= self.spacing / 8.0;
            let is_open = at_surface && run.bottom < cell.ground || lip == Some(run.top);
            if self.share(run.area) >= if is_open { 1.0 / 8.0 } else { 1.0 / 2.0 } {
                let top = ground.filter(|_| is_open).unwrap_or(f32::MIN).max(run.top as f32);
                self.carve(run.bottom as f32..top, |_| true);
                lip = if is_open { Some(run.bottom) } else { lip };
            }
        }
        lip.is_some()
    }

    /// Returns whether anything that was built shows.
    fn build(&mut self, cell: &Cell, ground: Option<f32>) -> bool {
        let mut runs = cell.built.0.as_slice();
        let mut shown = false;
        // The widest run of what stands on the one at hand, and where that ends.
        let mut load = 0;
        let mut load_bottom = i32::MAX;
        while let Some(highest) = runs.last() {
            // One piece, from its top down. A pillar under something far wider is left out, or the air
            // under a bridge would close up.
            let mut widest = 0;
            let mut bottom = highest.top;
            let belongs = |run: &&Run| {
                load = if run.top == load_bottom { run.area.max(load) } else { run.area };
                let is_pillar = load / 4 >= run.area && self.share(run.area) < 1.0 / 9.0;
                let belongs =
                    run.top == bottom && self.share(run.area) >= 1.0 / 256.0 && !is_pillar;
                if belongs {
                    widest = run.area.max(widest);
                    bottom = run.bottom;
                    load_bottom = bottom;
                }
                belongs
            };
            let count = runs.iter().rev().take_while(belongs).count();
            let piece;
            (runs, piece) = runs.split_at(runs.len() - count.max(1));
            load_bottom = piece[0].bottom;

            let height = f64::from(highest.top.abs_diff(bottom).min(cell.tallest));
            let outline = f64::from(widest).max(f64::from(widest).sqrt() * height);
            let stands = f64::from(bottom - cell.ground) <= self.spacing / 16.0;
            let is_faint = outline < (self.spacing * self.spacing / 32.0).max(2.0)
                || stands && height < self.spacing / 8.0;
            // However tall it is, a pole is shown at most 4 blocks wide, and a post of 2×2 at most 16.
            let is_thin = self.spacing > 4.0 * f64::from(widest);
            if self.spacing > 1.0 && (is_faint || is_thin) {
                continue;
            }
            for (index, run) in piece.iter().enumerate() {
                let mut span = Span::from_block(self.registry, run.block, run.bottom, run.top);
                if index == 0 && stands && span.is_solid() {
                    span.bottom = span.bottom.min(ground.unwrap_or(f32::MAX));
                }
                self.fill(span);
            }
            shown = true;
        }
        shown
    }

    /// Takes some heights out of the spans that pass a test.
    fn carve(&mut self, heights: Range<f32>, gives_way: impl Fn(&Span) -> bool) {
        let pieces = |span: Span| match gives_way(&span) {
            true => [
                Span { top: span.top.min(heights.start), ..span },
                Span { bottom: span.bottom.max(heights.end), ..span },
            ],
            false => [span, Span { top: span.bottom, ..span }],
        };
        self.spans = self.spans.drain(..).flat_map(pieces).filter(|s| s.bottom < s.top).collect();
    }

    /// Puts a span wherever there is room. A solid one pushes liquids aside.
    fn fill(&mut self, mut new: Span) {
        self.carve(new.bottom..new.top, |old| new.is_solid() && !old.is_solid());
        for old in std::mem::take(&mut self.spans) {
            let under = Span { top: new.top.min(old.bottom), ..new };
            self.spans.extend([under, old].into_iter().filter(|span| span.bottom < span.top));
            new.bottom = new.bottom.max(old.top);
        }
        self.spans.extend((new.bottom < new.top).then_some(new));
    }
}
