//! What a world remembers of its summaries: stale columns, unsaved tiles, and what to draw again.

use std::{collections::BTreeSet, sync::Arc};

use rustc_hash::FxHashMap;

use super::{
    NewSummaries, SummaryJob,
    codec::{PackedChanges, Record},
    job::{LoadedEdits, StaleColumn},
};
use crate::{
    BlockBox, ColumnPos, FarGenerator, StoreError, TilePos, World,
    persist::store::{self, Key},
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
    redraw: Redraw,
    /// For [`World::take_changed_tiles`].
    edited: Redraw,
}

#[derive(Debug)]
struct Stale {
    /// The box round all that has been edited since the column was last summarised.
    region: BlockBox,
    /// The part of that which has been edited since the column was loaded, and the cells of the rest.
    loaded: Option<BlockBox>,
    packed: Option<PackedChanges>,
    revision: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Unsaved {
    pub(super) record: Record,
    revision: u64,
}

/// The far tiles that may look different.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Redraw {
    /// Whether any tile may, as after a store has been attached.
    pub is_total: bool,
    regions: FxHashMap<ColumnPos, BlockBox>,
}

impl Redraw {
    fn add(&mut self, region: BlockBox) {
        let so_far = self.regions.entry(region.min().chunk().column()).or_insert(region);
        *so_far = so_far.union(region);
    }

    /// The tiles of every level that show an edited place.
    pub fn tiles(&self) -> BTreeSet<TilePos> {
        let mut tiles = BTreeSet::new();
        for (region, level) in self
            .regions
            .values()
            .flat_map(|region| (0..=TilePos::MAX_LEVEL).map(move |level| (region, level)))
        {
            // A cell also shows in the walls of the next, and a smooth tile samples two cells past
            // its far sides.
            let reach =
                |low: i32, high: i32| ((low >> level) - 2) >> 6..=((high >> level) + 1) >> 6;
            for z in reach(region.min().z, region.max().z) {
                let xs = reach(region.min().x, region.max().x);
                tiles.extend(xs.map(|x| TilePos::new(level, x, z)));
            }
        }
        tiles
    }
}

impl Summaries {
    pub(crate) fn touch(&mut self, touched: BlockBox, revision: u64) {
        let new = Stale { region: touched, loaded: None, packed: None, revision };
        let stale = self.stale.entry(touched.min().chunk().column()).or_insert(new);
        stale.region = stale.region.union(touched);
        stale.loaded = Some(stale.loaded.map_or(touched, |loaded| loaded.union(touched)));
        stale.revision = revision;
        self.edited.add(touched);
    }

    pub(crate) fn redraw_all(&mut self) {
        self.redraw.is_total = true;
    }

    pub(super) fn unsaved(&self, tile: TilePos) -> Option<Record> {
        self.unsaved.get(&tile).map(|unsaved| unsaved.record.clone())
    }

    fn mark_summarized(&mut self, revision: u64) {
        self.summarized = self.summarized.max(revision);
        for (_, stale) in self.stale.extract_if(|_, stale| stale.revision <= revision) {
            self.redraw.add(stale.region);
        }
    }

    /// Takes note that the store has every edit up to a revision, with its summaries.
    pub(crate) fn forget_through(&mut self, saved: u64) {
        if saved <= self.saved {
            return;
        }
        self.saved = saved;
        // A column that has been edited again stays stale, but its earlier edits show from now on.
        self.stale.values().for_each(|stale| self.redraw.add(stale.region));
        self.mark_summarized(saved);
        self.stale.shrink_to_fit();
        let newer = self.unsaved.iter().filter(|(_, unsaved)| unsaved.revision > saved);
        self.unsaved = Arc::new(newer.map(|(&tile, unsaved)| (tile, unsaved.clone())).collect());
    }

    fn insert(&mut self, new: NewSummaries) {
        let revision = new.revision;
        if revision <= self.summarized {
            return;
        }
        // A column that is edited in every frame never stops being stale, and must still be drawn.
        for (pos, stale) in &self.stale {
            if new.tiles.contains_key(&TilePos::from(*pos)) {
                self.redraw.add(stale.region);
            }
        }
        let tiles =
            new.tiles.into_iter().map(|(tile, record)| (tile, Unsaved { record, revision }));
        Arc::make_mut(&mut self.unsaved).extend(tiles);
        self.mark_summarized(revision);
    }
}

impl World {
    pub(crate) fn far(&self) -> Option<&dyn FarGenerator> {
        self.generator()?.far()
    }

    /// The tiles that may look different from afar since the last call.
    pub fn take_changed_tiles(&mut self) -> BTreeSet<TilePos> {
        std::mem::take(&mut self.summaries.edited).tiles()
    }

    /// The tiles whose [views](World::far_view) have changed since the last call.
    #[doc(hidden)]
    pub fn take_redraw(&mut self) -> Redraw {
        self.forget_saved();
        std::mem::take(&mut self.summaries.redraw)
    }

    /// Whether there are edits that no far summary shows yet.
    #[doc(hidden)]
    pub fn has_stale_summaries(&self) -> bool {
        !self.summaries.stale.is_empty()
    }

    /// The work that would bring the far summaries up to date, if there is any.
    #[doc(hidden)]
    pub fn summary_job(&self) -> Option<SummaryJob> {
        self.has_stale_summaries().then(|| self.all_summary_work())
    }

    /// Takes in a job's summaries, unless newer ones have come first.
    #[doc(hidden)]
    pub fn insert_summaries(&mut self, new: NewSummaries) {
        self.summaries.insert(new);
    }

    pub(crate) fn all_summary_work(&self) -> SummaryJob {
        let column = |(&pos, stale): (&ColumnPos, &Stale)| {
            self.stale_column(pos, stale.loaded, stale.packed.clone())
        };
        SummaryJob {
            loader: self.loader(),
            columns: self.summaries.stale.iter().map(column).collect(),
            unsaved: Some(self.summaries.unsaved.clone()),
            revision: self.saving.revision,
        }
    }

    fn stale_column(
        &self,
        pos: ColumnPos,
        loaded: Option<BlockBox>,
        packed: Option<PackedChanges>,
    ) -> StaleColumn {
        let snapshot = |region| {
            let column = self.columns.get(&pos)?.clone();
            Some(Box::new(LoadedEdits {
                region,
                column,
                edited: self.edited.get(&pos)?.chunks.clone(),
            }))
        };
        StaleColumn { pos, packed, loaded: loaded.and_then(snapshot) }
    }

    fn packed_cells(&self, column: &StaleColumn) -> PackedChanges {
        PackedChanges::new(column.cells(&self.loader()), &self.registry)
    }

    /// Works out the cells of a stale column that is about to be unloaded, while its chunks are at hand.
    pub(crate) fn pack_cells(&mut self, pos: ColumnPos) {
        let Some(stale) = self.summaries.stale.get(&pos).filter(|it| it.loaded.is_some()) else {
            return;
        };
        let packed = self.packed_cells(&self.stale_column(pos, stale.loaded, stale.packed.clone()));
        self.summaries.stale.entry(pos).and_modify(|stale| {
            stale.loaded = None;
            stale.packed = Some(packed);
        });
    }

    /// Makes every far summary again from the blocks, for a world that has lost some. The next save
    /// writes them. It loads each edited column in turn, and returns how many summaries there now are.
    ///
    /// # Errors
    /// If the store fails. The summaries are then as they were.
    pub fn repair(&mut self) -> Result<u64, StoreError> {
        if self.far().is_none() {
            return Ok(0);
        }
        let mut edited: BTreeSet<ColumnPos> = self.edited.keys().copied().collect();
        let mut old_tiles: Vec<TilePos> = self.summaries.unsaved.keys().copied().collect();
        if let Some(store) = &self.saving.store {
            let chunks = store.keys(store::CHUNKS)?;
            edited.extend(chunks.iter().filter_map(|key| Some(store::chunk_of(key)?.column())));
            old_tiles
                .extend(store.keys(store::SUMMARIES)?.iter().filter_map(|it| store::tile_of(it)));
        }
        let mut columns = Vec::new();
        for pos in edited.into_iter().filter(|&pos| BlockBox::WORLD.reaches(pos)) {
            let was_loaded = self.column(pos).is_some();
            self.try_load(pos)?;
            let packed = self.packed_cells(&self.stale_column(pos, Some(pos.blocks()), None));
            columns.push(StaleColumn { pos, packed: Some(packed), loaded: None });
            if !was_loaded {
                self.unload(pos);
            }
        }

        self.saving.touch(Key::Header);
        let revision = self.saving.revision;
        let mut new =
            SummaryJob { loader: self.loader(), columns, unsaved: None, revision }.run()?;
        let count = new.tiles.values().flatten().count() as u64;
        for tile in old_tiles {
            new.tiles.entry(tile).or_default();
        }
        self.summaries.insert(new);
        self.summaries.redraw_all();
        Ok(count)
    }
}
