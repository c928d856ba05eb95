//! Carries stale columns up through every level of summaries, on any thread.
//!
//! A job is a function of one snapshot, and its cells replace the old ones outright. So it does not
//! matter whether another job or a save has done some of the same work first.

use std::{fmt, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    codec::{self, CellChanges, PackedChanges, Record, Summary},
    columns, stored,
};
use crate::{
    BlockBox, ColumnPos, FarGenerator, Loader, Records, Registry, StoreError, TilePos,
    persist::store::Key, storage::resident::Resident,
};

/// A summary that has been made since the last save.
#[derive(Clone, Debug)]
pub(super) struct Unsaved {
    pub(super) record: Record,
    pub(super) revision: u64,
}

/// A column whose cells are out of date.
pub(super) struct StaleColumn {
    pub(super) pos: ColumnPos,
    /// The cells that were worked out when it was last unloaded.
    pub(super) packed: Option<PackedChanges>,
    /// What has been edited since.
    pub(super) loaded: Option<Box<LoadedEdits>>,
}

pub(super) struct LoadedEdits {
    pub(super) region: BlockBox,
    pub(super) column: Resident,
}

impl StaleColumn {
    /// Lets go of its chunks too, so that the world need not copy them to write to them.
    fn take_cells(&mut self, loader: &Loader) -> CellChanges {
        let registry = &loader.registry;
        let mut cells = self.packed.take().map(|it| it.unpack(registry)).unwrap_or_default();
        let far = loader.generator.as_ref().and_then(|generator| generator.far());
        if let (Some(edits), Some(far)) = (self.loaded.take(), far) {
            cells.extend(columns::cells(edits.region, &edits.column, far, registry));
        }
        cells
    }

    /// The tile of a level that holds it.
    fn tile(&self, level: u8) -> TilePos {
        TilePos::new(level, self.pos.x >> level, self.pos.z >> level)
    }
}

/// The far summaries that a world's edits had left to be made at one moment. See
/// [`World::summary_job`](crate::World::summary_job).
pub struct SummaryJob {
    pub(super) loader: Loader,
    pub(super) columns: Vec<StaleColumn>,
    /// The summaries to start from, before the store's. `None` starts from nothing.
    pub(super) unsaved: Option<Arc<FxHashMap<TilePos, Unsaved>>>,
    pub(super) revision: u64,
}

/// What a [`SummaryJob`] has made, for [`World::insert_summaries`](crate::World::insert_summaries).
#[derive(Debug)]
pub struct NewSummaries {
    pub(super) tiles: FxHashMap<TilePos, Record>,
    pub(super) revision: u64,
}

impl SummaryJob {
    /// Makes the summaries.
    ///
    /// # Errors
    /// If the store fails for now. Nothing is lost: the next job has all that this one had.
    pub fn run(self) -> Result<NewSummaries, StoreError> {
        self.run_with_breaks(|| ())
    }

    /// The same, and calls `take_a_break` after each tile, which takes a millisecond or two at most. A
    /// worker can do more urgent work there.
    ///
    /// # Errors
    /// As [`SummaryJob::run`].
    pub fn run_with_breaks(
        self,
        mut take_a_break: impl FnMut(),
    ) -> Result<NewSummaries, StoreError> {
        let mut made = NewSummaries { tiles: FxHashMap::default(), revision: self.revision };
        self.for_each_tile(&mut |tile, record| {
            made.tiles.insert(tile, record);
            take_a_break();
        })?;
        Ok(made)
    }

    /// Runs it for a save, which also gets the summaries that earlier jobs have made.
    pub(crate) fn add_records(self, records: &mut Records) -> Result<(), StoreError> {
        let earlier = self.unsaved.clone().unwrap_or_default();
        let mut replaced = FxHashSet::default();
        self.for_each_tile(&mut |tile, record| {
            records.push(Key::Summary(tile), record.as_deref());
            if earlier.contains_key(&tile) {
                replaced.insert(tile);
            }
        })?;
        for (&tile, unsaved) in earlier.iter().filter(|(tile, _)| !replaced.contains(tile)) {
            records.push(Key::Summary(tile), unsaved.record.as_deref());
        }
        Ok(())
    }

    fn for_each_tile(mut self, take: &mut dyn FnMut(TilePos, Record)) -> Result<(), StoreError> {
        let mut columns = std::mem::take(&mut self.columns);
        self.update_level(TilePos::MAX_LEVEL, &mut columns, take).map(drop)
    }

    /// Updates the tiles of one level that hold some columns, and all below them, depth first so that
    /// few are unpacked at once. Returns the cells that change in the level above.
    fn update_level(
        &self,
        level: u8,
        columns: &mut [StaleColumn],
        take: &mut dyn FnMut(TilePos, Record),
    ) -> Result<CellChanges, StoreError> {
        let mut above = CellChanges::new();
        columns.sort_unstable_by_key(|column| column.tile(level));
        for within in columns.chunk_by_mut(|a, b| a.tile(level) == b.tile(level)) {
            let tile = within[0].tile(level);
            let changes = match level {
                0 => within[0].take_cells(&self.loader),
                _ => self.update_level(level - 1, within, take)?,
            };
            let places = changes.iter().map(|(place, _)| *place).collect();
            let mut summary = self.old_summary(tile)?;
            codec::apply(&mut summary, changes);
            take(tile, codec::pack(&summary, &self.loader.registry));
            if level < TilePos::MAX_LEVEL {
                above.extend(codec::halve(tile, &summary, places));
            }
        }
        Ok(above)
    }

    fn old_summary(&self, tile: TilePos) -> Result<Summary, StoreError> {
        let Some(unsaved) = &self.unsaved else { return Ok(Summary::new()) };
        match unsaved.get(&tile) {
            Some(unsaved) => codec::unpack(&unsaved.record, &self.loader.registry),
            None => stored::read(&self.loader, tile),
        }
    }
}

impl fmt::Debug for SummaryJob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SummaryJob").field("columns", &self.columns.len()).finish_non_exhaustive()
    }
}

/// Makes every summary from nothing, out of every edited column.
#[derive(Default)]
pub(crate) struct Rebuild(Vec<StaleColumn>);

impl Rebuild {
    pub(crate) fn add(
        &mut self,
        pos: ColumnPos,
        column: &Resident,
        far: &dyn FarGenerator,
        registry: &Registry,
    ) {
        let cells = columns::cells(pos.blocks(), column, far, registry);
        self.0.push(StaleColumn {
            pos,
            packed: Some(PackedChanges::new(cells, registry)),
            loaded: None,
        });
    }

    /// The new summaries, in which each old tile that has no edits is empty, and how many are not empty.
    pub(crate) fn finish(
        self,
        loader: Loader,
        revision: u64,
        old_tiles: Vec<TilePos>,
    ) -> Result<(NewSummaries, u64), StoreError> {
        let mut new = SummaryJob { loader, columns: self.0, unsaved: None, revision }.run()?;
        let count = new.tiles.values().flatten().count() as u64;
        for tile in old_tiles {
            new.tiles.entry(tile).or_default();
        }
        Ok((new, count))
    }
}
