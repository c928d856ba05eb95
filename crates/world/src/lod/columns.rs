//! The cells of single columns of blocks, from how their chunks differ from the generated ones.
//!
//! It goes up layer by layer, and works on a block only where a run of changes starts or ends. So a
//! solid fill costs its surface and not its volume.

use std::ops::Range;

use super::{
    cell::{Cell, Run},
    lamps::Lamps,
};
use crate::{
    Block, BlockBox, BlockId, BlockPos, Chunk, Column, FarGenerator, Registry, Samples, Span,
    Spans,
    blocks::shape::FromAfar,
    space::bits::bits,
    storage::{chunk::Stroke, resident::Resident},
};

/// One column of blocks, as the scan goes up it.
struct Place {
    cell: Cell,
    /// The y at which its current run of changed blocks started.
    run_start: i32,
    /// The heights of the unbroken piece of building that the last run was a part of.
    piece: Range<i32>,
}

struct Scan<'a> {
    registry: &'a Registry,
    column: &'a Column,
    xs: Range<usize>,
    zs: Range<usize>,
    /// For each z, the changes in the layer below.
    below: Vec<Vec<(u64, BlockId)>>,
    /// Row by row.
    places: Vec<Place>,
}

/// The cells under `region`, which lies in one loaded column, as `64 * z + x` and the cell if it has
/// anything to show.
pub(super) fn cells(
    region: BlockBox,
    column: &Resident,
    far: &dyn FarGenerator,
    registry: &Registry,
) -> Vec<(u16, Option<Cell>)> {
    let [x, _, z] = region.min().local().to_array().map(usize::from);
    let [across, _, down] = region.size().map(|side| side as usize);
    let mut scan = Scan {
        registry,
        column: &column.blocks,
        xs: x..x + across,
        zs: z..z + down,
        below: vec![Vec::new(); down],
        places: bare_places(region, far),
    };
    let mut heights = column.edited_heights().peekable();
    while let Some(height) = heights.next() {
        scan.chunk(height, column.generated.chunk(height));
        if heights.peek() != Some(&(height + 1)) {
            // An unedited chunk ends every run.
            scan.layer(64 * (height + 1), &[]);
        }
    }

    let finish = |(index, Place { cell, .. }): (usize, Place)| {
        let shows = cell.cover > 0
            || cell.lamps.count > 0
            || !cell.built.0.is_empty()
            || !cell.dug.0.is_empty();
        ((64 * (z + index / across) + x + index % across) as u16, shows.then_some(cell))
    };
    scan.places.into_iter().enumerate().map(finish).collect()
}

/// The places under a region, with the height of their generated ground and no edits.
fn bare_places(region: BlockBox, far: &dyn FarGenerator) -> Vec<Place> {
    let [across, _, down] = region.size().map(|side| side as usize);
    let origin = [region.min().x, region.min().z].map(i64::from);
    let mut spans = Spans::default();
    far.survey(Samples { origin, spacing: 1, size: [across, down] }, &mut spans);
    let place = |index| {
        let top = spans.column(index).first().map_or(i32::MIN, |ground| Span::round(ground.top));
        let ground = top.clamp(BlockBox::WORLD.min().y, BlockBox::WORLD.max().y);
        let cell = Cell { columns: 1, ground, ..Cell::default() };
        Place { cell, run_start: 0, piece: i32::MIN..i32::MIN }
    };
    (0..across * down).map(place).collect()
}

impl Scan<'_> {
    fn chunk(&mut self, height: i32, generated: &Chunk) {
        let chunk = self.column.chunk(height);
        // If both are of one kind, every layer has the changes of the first.
        let is_plain = chunk.as_uniform().is_some() && generated.as_uniform().is_some();
        let layers = 0..if is_plain { 1 } else { 64 };
        let strokes = chunk.differences(generated, layers.clone(), self.zs.clone());
        let mut rest = strokes.as_slice();
        for y in layers {
            let (layer, higher) =
                rest.split_at(rest.partition_point(|it| usize::from(it.row >> 6) == y));
            self.layer(64 * height + y as i32, layer);
            rest = higher;
        }
    }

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
                self.places[row * self.xs.len() + x - self.xs.start].run_start = y;
            }
            below.clear();
            below.extend(here);
            self.below[row] = below;
        }
    }

    fn end_run(&mut self, x: usize, z: usize, top: i32, block: BlockId) {
        let index = (z - self.zs.start) * self.xs.len() + x - self.xs.start;
        let Place { cell, run_start: bottom, piece } = &mut self.places[index];
        let mut run = Run { bottom: *bottom, top, area: 1, block };
        let levels = self.registry.get(block).map_or([0; 3], Block::light);
        if levels != [0; 3] {
            cell.lamps = cell.lamps.and(Lamps::new(top - 1, 1, levels));
        }
        let from_afar = self.registry.shape(block).from_afar;
        let is_clear = from_afar != FromAfar::Solid;
        if is_clear {
            cell.dug.push(Run { block: BlockId::AIR, ..run });
        } else {
            run.bottom = run.bottom.max(cell.ground);
        }
        if from_afar != FromAfar::Nothing && run.bottom < run.top {
            cell.built.push(run);
            *piece = if piece.end == run.bottom { piece.start } else { run.bottom }..top;
            cell.tallest = cell.tallest.max(piece.len() as u32);
        }

        if top >= cell.ground && !is_clear {
            cell.cover = 1;
            cell.top = block;
        } else if top >= cell.ground && run.bottom < cell.ground {
            // The floor of a pit.
            let floor = BlockPos::new(x as i32, run.bottom - 1, z as i32);
            cell.top = self.column.chunk(floor.chunk().y).get(floor.local());
            cell.cover = (cell.top != BlockId::AIR).into();
        }
    }
}
