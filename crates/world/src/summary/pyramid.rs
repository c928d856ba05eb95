//! A summary for each tile of each level, brought up to date at the end of every edit.
//!
//! A changed cell changes one cell of each level above it, so a block costs seventeen small steps.

use std::{collections::BTreeSet, sync::Arc};

use rustc_hash::FxHashMap;

use super::{Kept, Summary, cell::Cell, columns};
use crate::{BlockBox, ColumnPos, Registry, TilePos, World, store::Key};

/// Past this many cells in open summaries, about 8 MiB, half of them are packed.
const OPEN_CELLS: usize = 1 << 16;

/// The summaries that have been touched since the world was opened. The store has the others.
#[derive(Debug, Default)]
pub(crate) struct Pyramid {
    tiles: FxHashMap<TilePos, Kept>,
    open: BTreeSet<TilePos>,
    open_cells: usize,
    /// What has been edited in each column since it was last summarised.
    stale: FxHashMap<ColumnPos, BlockBox>,
    changed: BTreeSet<TilePos>,
}

impl Pyramid {
    pub(crate) fn touch(&mut self, touched: BlockBox) {
        let stale = self.stale.entry(touched.min().chunk().column()).or_insert(touched);
        *stale = stale.union(touched);
    }

    pub(crate) fn kept(&self, tile: TilePos) -> Option<Kept> {
        self.tiles.get(&tile).cloned()
    }

    /// The finest go first, since a coarse one is needed again by edits anywhere in it.
    fn pack(&mut self, registry: &Registry) {
        while self.open_cells > OPEN_CELLS / 2
            && let Some(tile) = self.open.pop_first()
        {
            if let Kept::Open(cells) = &self.tiles[&tile] {
                self.open_cells -= cells.len();
            }
            if let Some(record) = self.tiles[&tile].to_record(registry) {
                self.tiles.insert(tile, Kept::Packed(record.into()));
            }
        }
    }

    /// A cell shows in its own tile, and if it is on the border, in the walls of the next.
    fn announce(&mut self, tile: TilePos, places: &[u16]) {
        let reach = |coordinate: fn(&u16) -> u16| {
            let touches = |edge| i32::from(places.iter().any(|place| coordinate(place) == edge));
            // A smooth tile samples two cells past its far sides.
            -(touches(0) | touches(1))..=touches(63)
        };
        let ([x, z], xs) = (tile.index(), reach(|place| place & 63));
        for dz in reach(|place| place >> 6) {
            self.changed.extend(xs.clone().map(|dx| TilePos::new(tile.level(), x + dx, z + dz)));
        }
    }
}

impl World {
    /// The tiles that look different from afar since the last call. Streaming calls this, so a world
    /// can feed only one terrain.
    pub fn take_changed_tiles(&mut self) -> BTreeSet<TilePos> {
        std::mem::take(&mut self.pyramid.changed)
    }

    pub(crate) fn summarize_all(&mut self) {
        let stale: Vec<ColumnPos> = self.pyramid.stale.keys().copied().collect();
        stale.into_iter().for_each(|pos| self.summarize(pos));
    }

    /// Carries the edits of a loaded column up through every level.
    pub(crate) fn summarize(&mut self, pos: ColumnPos) {
        let stale = self.pyramid.stale.remove(&pos);
        let far = self.generator().and_then(|generator| generator.far());
        let (Some(stale), Some(far), Some(column), Some(edited)) =
            (stale, far, self.columns.get(&pos), self.edited.get(&pos))
        else {
            return;
        };
        let mut cells = columns::cells(stale, column, edited, far, &self.registry);
        for tile in std::iter::once(pos.into()).chain(TilePos::from(pos).ancestors()) {
            cells = self.update_summary(tile, cells);
            if cells.is_empty() {
                break;
            }
        }
        if self.pyramid.open_cells > OPEN_CELLS {
            self.pyramid.pack(&self.registry);
        }
    }

    /// Writes cells into a tile, and returns those of its parent that change with them.
    fn update_summary(
        &mut self,
        tile: TilePos,
        cells: Vec<(u16, Option<Cell>)>,
    ) -> Vec<(u16, Option<Cell>)> {
        let pyramid = &mut self.pyramid;
        let kept = pyramid.tiles.remove(&tile);
        let mut shared = super::open(tile, kept, self.saving.store.as_deref(), &self.registry);
        let counted = if pyramid.open.insert(tile) { 0 } else { shared.len() };
        let (summary, mut changed) = (Arc::make_mut(&mut shared), Vec::new());
        for (place, cell) in cells {
            if summary.get(&place) != cell.as_ref() {
                changed.push(place);
                match cell {
                    Some(cell) => summary.insert(place, cell),
                    None => summary.remove(&place),
                };
            }
        }
        if !changed.is_empty() {
            pyramid.announce(tile, &changed);
            self.saving.touch(Key::Summary(tile));
        }
        let above = halve(tile, summary, changed);
        pyramid.open_cells = pyramid.open_cells + summary.len() - counted;
        pyramid.tiles.insert(tile, Kept::Open(shared));
        above
    }
}

/// The cells of a tile's parent that cover some of its places.
fn halve(tile: TilePos, summary: &Summary, mut places: Vec<u16>) -> Vec<(u16, Option<Cell>)> {
    places.iter_mut().for_each(|place| *place &= !0b1_000001);
    places.sort_unstable();
    places.dedup();
    let [x, z] = tile.index().map(|index| 32 * (index & 1) as u16);
    let parent = |first: u16| {
        let quarters = [0, 1, 64, 65].map(|step| summary.get(&(first + step)));
        (64 * (z + first / 128) + x + first % 64 / 2, Cell::merge(quarters.into_iter().flatten()))
    };
    places.into_iter().map(parent).collect()
}
