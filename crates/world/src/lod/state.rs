//! What a world remembers of its summaries: the columns that are stale, and the tiles that are unsaved.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    NewSummaries, SummaryJob,
    codec::{PackedChanges, Record},
    columns,
    job::{LoadedEdits, StaleColumn, Unsaved},
};
use crate::{
    BlockBox, ColumnPos, FarGenerator, Loader, Registry, TilePos, storage::resident::Resident,
};

#[derive(Debug, Default)]
pub(crate) struct Summaries {
    stale: FxHashMap<ColumnPos, Stale>,
    /// The summaries that jobs have made since the last save. The store has the others.
    unsaved: Arc<FxHashMap<TilePos, Unsaved>>,
    /// Edits up to this revision of the world are in those, or in the store's.
    summarized: u64,
    /// The revision that the store was last known to have.
    saved: u64,
}

/// A column with edits that no summary shows yet.
#[derive(Debug)]
struct Stale {
    /// The box round them.
    region: BlockBox,
    /// The box round those that were made since the column was loaded.
    loaded: Option<BlockBox>,
    /// The cells of the earlier ones.
    packed: Option<PackedChanges>,
    revision: u64,
}

impl Summaries {
    pub(crate) fn is_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    pub(super) fn unsaved(&self, tile: TilePos) -> Option<Record> {
        self.unsaved.get(&tile).map(|unsaved| unsaved.record.clone())
    }

    pub(crate) fn unsaved_tiles(&self) -> impl Iterator<Item = TilePos> {
        self.unsaved.keys().copied()
    }

    /// Takes note of an edit within one loaded column.
    pub(crate) fn edited(&mut self, region: BlockBox, revision: u64) {
        let new = Stale { region, loaded: None, packed: None, revision };
        let stale = self.stale.entry(region.min().chunk().column()).or_insert(new);
        stale.region = stale.region.union(region);
        stale.loaded = Some(stale.loaded.map_or(region, |loaded| loaded.union(region)));
        stale.revision = revision;
    }

    /// Works out the cells of a stale column that is being dropped, while its chunks are at hand.
    pub(crate) fn unloaded(
        &mut self,
        pos: ColumnPos,
        column: &Resident,
        far: &dyn FarGenerator,
        registry: &Registry,
    ) {
        let Some(stale) = self.stale.get_mut(&pos) else { return };
        let Some(region) = stale.loaded.take() else { return };
        let cells = columns::cells(region, column, far, registry);
        stale.packed.get_or_insert_default().push(cells, registry);
    }

    /// A job for every stale column, and for some regions that have not been noted yet.
    pub(crate) fn job<'a>(
        &self,
        loader: Loader,
        revision: u64,
        more: &[BlockBox],
        column_at: impl Fn(ColumnPos) -> Option<&'a Resident>,
    ) -> SummaryJob {
        let mut newer = FxHashMap::<ColumnPos, BlockBox>::default();
        for &region in more {
            let so_far = newer.entry(region.min().chunk().column()).or_insert(region);
            *so_far = so_far.union(region);
        }
        let snapshot = |pos, region: Option<BlockBox>| {
            Some(Box::new(LoadedEdits { region: region?, column: column_at(pos)?.clone() }))
        };
        let mut columns = Vec::with_capacity(self.stale.len());
        for (&pos, stale) in &self.stale {
            let region = stale.loaded.into_iter().chain(newer.remove(&pos)).reduce(BlockBox::union);
            columns.push(StaleColumn {
                pos,
                packed: stale.packed.clone(),
                loaded: snapshot(pos, region),
            });
        }
        for (pos, region) in newer {
            columns.push(StaleColumn { pos, packed: None, loaded: snapshot(pos, Some(region)) });
        }
        SummaryJob { loader, columns, unsaved: Some(self.unsaved.clone()), revision }
    }

    /// Takes in a job's tiles, unless it is out of date. Returns the regions that now look different.
    pub(crate) fn insert(&mut self, new: NewSummaries) -> Vec<BlockBox> {
        let revision = new.revision;
        if revision <= self.summarized {
            return Vec::new();
        }
        // This includes a column that has been edited again, and stays stale.
        let in_the_job =
            self.stale.iter().filter(|(pos, _)| new.tiles.contains_key(&(**pos).into()));
        let regions = in_the_job.map(|(_, stale)| stale.region).collect();
        let tiles =
            new.tiles.into_iter().map(|(tile, record)| (tile, Unsaved { record, revision }));
        Arc::make_mut(&mut self.unsaved).extend(tiles);
        self.mark_summarized(revision);
        regions
    }

    /// Takes note that the store has every edit up to a revision, with its summaries. Returns the regions
    /// that may now look different.
    pub(crate) fn forget_through(&mut self, saved: u64) -> Vec<BlockBox> {
        if saved <= self.saved {
            return Vec::new();
        }
        self.saved = saved;
        let regions = self.stale.values().map(|stale| stale.region).collect();
        let newer = self.unsaved.iter().filter(|(_, unsaved)| unsaved.revision > saved);
        self.unsaved = Arc::new(newer.map(|(&tile, unsaved)| (tile, unsaved.clone())).collect());
        self.mark_summarized(saved);
        regions
    }

    fn mark_summarized(&mut self, revision: u64) {
        self.summarized = self.summarized.max(revision);
        self.stale.retain(|_, stale| stale.revision > revision);
        self.stale.shrink_to_fit();
    }
}
