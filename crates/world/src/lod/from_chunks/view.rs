//! Sheets, or loaded chunks, as the [`FarGenerator`] that a tile is meshed from.

use std::sync::Arc;

use super::{
    looks::Look,
    sheet::{CLIFF, Region, Run, Sheet},
    stretches::Stretches,
};
use crate::{
    BlockBox, BlockPos, Column, ColumnPos, FarGenerator, Light, Registry, Samples, Span, Spans,
    TilePos, light::FarLighting,
};

/// How far past a tile its light may come from, in blocks.
const MARGIN: i64 = 192;

/// The sheets of one far tile and of its margin.
#[derive(Debug)]
pub struct SheetView {
    level: u8,
    first: Region,
    across: i32,
    /// Row by row. `None` holds nothing.
    sheets: Vec<Option<Arc<Sheet>>>,
}

impl SheetView {
    /// All that a tile of level 1 or more is made from.
    pub fn blocks(tile: TilePos) -> BlockBox {
        let [min, max] = [-MARGIN, tile.width() + MARGIN - 1].map(|step| {
            let [x, z] =
                tile.origin().map(|at| (at + step).clamp(i32::MIN.into(), i32::MAX.into()) as i32);
            BlockPos::new(x, 0, z)
        });
        BlockBox::new(min, max)
    }

    /// The tiles that are made from some of a box.
    pub fn tiles_showing(blocks: BlockBox) -> impl Iterator<Item = TilePos> {
        let (min, max) = (blocks.grown(MARGIN as u16).min(), blocks.grown(MARGIN as u16).max());
        (1..=Sheet::MAX_LEVEL).flat_map(move |level| {
            let along = move |low: i32, high: i32| low >> (6 + level)..=high >> (6 + level);
            along(min.z, max.z)
                .flat_map(move |z| along(min.x, max.x).map(move |x| TilePos::new(level, x, z)))
        })
    }

    /// `sheet` gives that of the tile's level for each region under its [blocks](Self::blocks).
    pub fn new(tile: TilePos, sheet: impl FnMut(Region) -> Option<Arc<Sheet>>) -> Self {
        let blocks = Self::blocks(tile);
        let first = Region { x: blocks.min().x >> 8, z: blocks.min().z >> 8 };
        let across = (blocks.max().x >> 8) - first.x + 1;
        Self {
            level: tile.level(),
            first,
            across,
            sheets: Region::under(blocks).map(sheet).collect(),
        }
    }

    #[inline]
    fn cell(&self, place: [i64; 2]) -> Option<(&Sheet, usize)> {
        let x = (place[0] >> 8) - i64::from(self.first.x);
        let z = (place[1] >> 8) - i64::from(self.first.z);
        let is_inside = (0..self.across.into()).contains(&x) && z >= 0;
        let sheet =
            self.sheets.get((z * i64::from(self.across) + x) as usize).filter(|_| is_inside)?;
        sheet.as_deref().map(|sheet| (sheet, sheet.cell_at(place)))
    }

    /// How far the ground beside a run falls away from its top.
    fn drop_beside(&self, run: &Run, [x, z]: [i64; 2]) -> i64 {
        let step = 1 << self.level;
        let drop_to = |place| {
            let runs = self.cell(place).map_or(&[][..], |(sheet, cell)| sheet.runs(cell));
            let other = runs.iter().rfind(|it| !it.is_liquid() && it.bottom < run.top);
            i64::from(run.top) - i64::from(other.map_or(run.bottom, |it| it.top.max(run.bottom)))
        };
        [[x - step, z], [x + step, z], [x, z - step], [x, z + step]]
            .map(drop_to)
            .into_iter()
            .fold(0, i64::max)
    }

    /// Adds a run to a column. Its sides are its wall where it stands out, and its lip where it is a step.
    #[inline]
    fn add_run(&self, run: &Run, place: [i64; 2], column: &mut Vec<Span>) {
        let span = Span {
            bottom: run.bottom as f32,
            top: run.top as f32,
            color: run.color,
            side_color: run.lip,
        };
        if run.wall == run.lip {
            return column.push(span);
        }
        let (drop, spacing) = (self.drop_beside(run, place), 1 << self.level);
        let is_a_guess = run.wall_height < CLIFF;
        let lip_from = span.top - drop.max(1) as f32;
        if drop >= i64::from(CLIFF) + if is_a_guess { spacing } else { spacing / 4 } {
            column.push(Span { side_color: run.wall, ..span });
        } else if is_a_guess || lip_from <= span.bottom || run.bottom == i32::MIN {
            column.push(span);
        } else {
            // Its wall is lower down, as under an island.
            column.extend([
                Span { top: lip_from, side_color: run.wall, ..span },
                Span { bottom: lip_from, ..span },
            ]);
        }
    }

    fn survey_unlit(&self, samples: Samples, spans: &mut Spans) {
        let [width, rows] = samples.size;
        let mut column = Vec::new();
        for place in (0..rows).flat_map(|z| (0..width).map(move |x| samples.place(x, z))) {
            if let Some((sheet, cell)) = self.cell(place) {
                sheet.runs(cell).iter().for_each(|run| self.add_run(run, place, &mut column));
                let shine = sheet.lamps(cell).shine(&column, samples.spacing, i32::MIN);
                for (index, span) in column.drain(..).enumerate() {
                    let light = shine.filter(|&(lit, _)| lit == index);
                    spans.push_lit(span, light.map_or(Light::OPEN_SKY, |(_, light)| light));
                }
            }
            spans.end_column();
        }
    }
}

impl FarGenerator for SheetView {
    fn survey(&self, samples: Samples, spans: &mut Spans) {
        // The grid itself has one column of the margin.
        let margin = (MARGIN >> self.level) as i32 - 1;
        let unlit = |samples, spans: &mut Spans| self.survey_unlit(samples, spans);
        FarLighting { margin, has_coarse_margin: false, fills_the_dark: true }
            .survey(samples, &unlit, spans);
    }
}

/// A loaded column and the eight round it, to be surveyed at spacing 1 for its rim.
#[derive(Debug)]
pub struct ChunkView {
    pub(crate) columns: [(ColumnPos, Column); 9],
    pub(crate) registry: Registry,
}

impl FarGenerator for ChunkView {
    fn survey(&self, samples: Samples, spans: &mut Spans) {
        let [width, rows] = samples.size;
        let places = (0..rows).flat_map(|z| (0..width).map(move |x| samples.place(x, z)));
        let places: Vec<_> = places.map(|[x, z]| BlockPos::new(x as i32, 0, z as i32)).collect();
        let scans = self.columns.each_ref().map(|(pos, column)| {
            let mut wanted = [0; 64];
            for place in places.iter().filter(|place| place.chunk().column() == *pos) {
                wanted[place.z as usize & 63] |= 1 << (place.x & 63);
            }
            (wanted != [0; 64]).then(|| Stretches::new::<1>(column, &self.registry, &wanted))
        });
        for place in places {
            let index = self.columns.iter().position(|(pos, _)| *pos == place.chunk().column());
            if let Some((index, Some(scan))) = index.map(|index| (index, &scans[index])) {
                for stretch in scan.of(64 * (place.z as usize & 63) + (place.x as usize & 63)) {
                    let top = BlockPos { y: stretch.top - 1, ..place };
                    let block = self.columns[index].1.chunk(top.chunk().y).get(top.local());
                    let Look { top: color, side: side_color, .. } = Look::of(&self.registry, block);
                    spans.push(Span {
                        bottom: stretch.bottom as f32,
                        top: stretch.top as f32,
                        color,
                        side_color,
                    });
                }
            }
            spans.end_column();
        }
    }
}
