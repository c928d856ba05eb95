//! The cells of single columns of blocks, from how their chunks differ from the generated ones.
//!
//! It goes up layer by layer, and works on a block only where a run of changes starts or ends. So a
//! solid fill costs its surface and not its volume.

use std::{collections::BTreeMap, ops::Range};

use super::cell::{Cell, Run};
use crate::{
    BlockBox, BlockId, BlockKind, BlockPos, Column, FarGenerator, Registry, Samples, Span, Spans,
    persist::loader::Edited,
    storage::chunk::{Stroke, bits},
};

struct Sweep<'a> {
    registry: &'a Registry,
    column: &'a Column,
    xs: Range<usize>,
    zs: Range<usize>,
    /// For each z, the changes in the layer below.
    below: Vec<Vec<(u64, BlockId)>>,
    /// For each place, row by row: its cell, where its current run started, and where the piece of
    /// built runs that it is a part of started and has got to.
    places: Vec<(Cell, i32, Range<i32>)>,
}

/// The cells under `region`, which lies in one loaded column, as `64 * z + x` and the cell if it has
/// anything to show.
pub(super) fn cells(
    region: BlockBox,
    column: &Column,
    edited: &BTreeMap<i32, Edited>,
    far: &dyn FarGenerator,
    registry: &Registry,
) -> Vec<(u16, Option<Cell>)> {
    let ([x, _, z], [across, _, down]) =
        (region.min().local().to_array().map(usize::from), region.size().map(|side| side as usize));
    let (origin, mut spans) = ([region.min().x, region.min().z].map(i64::from), Spans::default());
    far.survey(Samples { origin, spacing: 1, size: [across, down] }, &mut spans);
    let place = |index| {
        let world = BlockBox::WORLD;
        let top = spans.column(index).first().map_or(i32::MIN, |ground| Span::round(ground.top));
        let ground = top.clamp(world.min().y, world.max().y);
        (Cell { columns: 1, ground, ..Cell::default() }, 0, i32::MIN..i32::MIN)
    };
    let mut sweep = Sweep {
        registry,
        column,
        xs: x..x + across,
        zs: z..z + down,
        below: vec![Vec::new(); down],
        places: (0..across * down).map(place).collect(),
    };

    for (&height, Edited { original, .. }) in edited {
        let Some(original) = original else { continue };
        let chunk = column.chunk(height);
        let is_plain = chunk.as_uniform().is_some() && original.as_uniform().is_some();
        let layers = 0..if is_plain { 1 } else { 64 };
        let strokes = chunk.differences(original, layers.clone(), sweep.zs.clone());
        let mut rest = strokes.as_slice();
        for y in layers {
            let layer;
            (layer, rest) = rest.split_at(rest.partition_point(|s| usize::from(s.row >> 6) == y));
            sweep.layer(64 * height + y as i32, layer);
        }
        if !edited.contains_key(&(height + 1)) {
            sweep.layer(64 * (height + 1), &[]);
        }
    }

    let finish = |(index, (cell, ..)): (usize, (Cell, _, _))| {
        let shows = cell.cover > 0 || !cell.built.0.is_empty() || !cell.dug.0.is_empty();
        ((64 * (z + index / across) + x + index % across) as u16, shows.then_some(cell))
    };
    sweep.places.into_iter().enumerate().map(finish).collect()
}

impl Sweep<'_> {
    fn layer(&mut self, y: i32, mut strokes: &[Stroke]) {
        let wanted = u64::MAX >> (64 - self.xs.len()) << self.xs.start;
        for (row, z) in self.zs.clone().enumerate() {
            let here;
            (here, strokes) = strokes
                .split_at(strokes.iter().take_while(|s| usize::from(s.row & 63) == z).count());
            let here =
                here.iter().map(|s| (s.mask & wanted, s.block)).filter(|(mask, _)| *mask != 0);
            if here.clone().eq(self.below[row].iter().copied()) {
                continue;
            }
            let mut below = std::mem::take(&mut self.below[row]);
            let mut going_on = 0;
            for &(mask, block) in &below {
                let same = here.clone().find(|now| now.1 == block).map_or(0, |now| now.0 & mask);
                bits(mask & !same).for_each(|x| self.end_run(x, z, y, block));
                going_on |= same;
            }
            for x in bits(here.clone().fold(0, |all, (mask, _)| all | mask) & !going_on) {
                self.places[row * self.xs.len() + x - self.xs.start].1 = y;
            }
            below.clear();
            below.extend(here);
            self.below[row] = below;
        }
    }

    fn end_run(&mut self, x: usize, z: usize, top: i32, block: BlockId) {
        let index = (z - self.zs.start) * self.xs.len() + x - self.xs.start;
        let (cell, bottom, piece) = &mut self.places[index];
        let (mut run, kind) =
            (Run { bottom: *bottom, top, area: 1, block }, self.registry.kind(block));
        let is_clear = matches!(
            kind,
            BlockKind::Air | BlockKind::Cross | BlockKind::Liquid | BlockKind::Translucent
        );
        if is_clear {
            cell.dug.push(Run { block: BlockId::AIR, ..run });
        } else {
            run.bottom = run.bottom.max(cell.ground);
        }
        if !matches!(kind, BlockKind::Air | BlockKind::Cross) && run.bottom < run.top {
            cell.built.push(run);
            *piece = if piece.end == run.bottom { piece.start } else { run.bottom }..top;
            cell.tallest = cell.tallest.max(piece.len() as u32);
        }

        if top >= cell.ground && !is_clear {
            (cell.cover, cell.top) = (1, block);
        } else if top >= cell.ground && run.bottom < cell.ground {
            // The floor of a pit.
            let floor = BlockPos::new(x as i32, run.bottom - 1, z as i32);
            cell.top = self.column.chunk(floor.chunk().y).get(floor.local());
            cell.cover = (cell.top != BlockId::AIR).into();
        }
    }
}
