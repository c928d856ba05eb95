//! Carries stale columns up through every level of summaries, on any thread.
//!
//! A job is a function of one snapshot, and its cells replace the old ones outright. So it does not
//! matter whether another job or a save has done some of the same work first.

use std::{collections::BTreeMap, fmt, sync::Arc};

use rustc_hash::FxHashMap;

use super::{
    codec::{self, CellChanges, PackedChanges, Record, Summary},
    columns,
    state::Unsaved,
    stored,
};
use crate::{
    BlockBox, Column, ColumnPos, Loader, StoreError, TilePos, persist::loader::Edited,
    persist::store::Key,
};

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
    pub(super) column: Column,
    pub(super) edited: BTreeMap<i32, Edited>,
}

impl StaleColumn {
    pub(super) fn cells(&self, loader: &Loader) -> CellChanges {
        let registry = &loader.registry;
        let mut cells = self.packed.as_ref().map(|it| it.unpack(registry)).unwrap_or_default();
        let far = loader.generator.as_ref().and_then(|generator| generator.far());
        if let (Some(it), Some(far)) = (&self.loaded, far) {
            cells.extend(columns::cells(it.region, &it.column, &it.edited, far, registry));
        }
        cells
    }

    /// The tile of a level that holds it.
    fn tile(&self, level: u8) -> TilePos {
        TilePos::new(level, self.pos.x >> level, self.pos.z >> level)
    }
}

/// The summaries that a world's edits had left to be made at one moment.
#[doc(hidden)]
pub struct SummaryJob {
    pub(super) loader: Loader,
    pub(super) columns: Vec<StaleColumn>,
    /// The summaries to start from. `None` starts from nothing, whatever is stored.
    pub(super) unsaved: Option<Arc<FxHashMap<TilePos, Unsaved>>>,
    pub(super) revision: u64,
}

/// What a [`SummaryJob`] has made.
#[doc(hidden)]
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
    pub fn run(mut self) -> Result<NewSummaries, StoreError> {
        let mut made = NewSummaries { tiles: FxHashMap::default(), revision: self.revision };
        let mut columns = std::mem::take(&mut self.columns);
        self.update_level(TilePos::MAX_LEVEL, &mut columns, &mut made)?;
        Ok(made)
    }

    /// Updates the tiles of one level that hold some columns, and all below them, depth first so that
    /// few are unpacked at once. Returns the cells that change in the level above.
    fn update_level(
        &self,
        level: u8,
        columns: &mut [StaleColumn],
        made: &mut NewSummaries,
    ) -> Result<CellChanges, StoreError> {
        let mut above = CellChanges::new();
        columns.sort_unstable_by_key(|column| column.tile(level));
        for within in columns.chunk_by_mut(|a, b| a.tile(level) == b.tile(level)) {
            let tile = within[0].tile(level);
            let changes = match level {
                0 => within[0].cells(&self.loader),
                _ => self.update_level(level - 1, within, made)?,
            };
            let places = changes.iter().map(|(place, _)| *place).collect();
            let mut summary = self.old_summary(tile)?;
            codec::apply(&mut summary, changes);
            made.tiles.insert(tile, codec::pack(&summary, &self.loader.registry));
            above.extend(codec::halve(tile, &summary, places));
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

    /// Runs it for a save, which also gets the summaries that earlier jobs have made.
    pub(crate) fn add_records(
        self,
        records: &mut Vec<(String, Option<Vec<u8>>)>,
    ) -> Result<(), StoreError> {
        let earlier = self.unsaved.clone().unwrap_or_default();
        let mut tiles = self.run()?.tiles;
        for (&tile, unsaved) in earlier.iter() {
            tiles.entry(tile).or_insert_with(|| unsaved.record.clone());
        }
        for (tile, record) in tiles {
            records.push((Key::Summary(tile).to_string(), record.map(|bytes| bytes.to_vec())));
        }
        Ok(())
    }
}

impl fmt::Debug for SummaryJob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SummaryJob").field("columns", &self.columns.len()).finish_non_exhaustive()
    }
}
