//! The world from afar: views of tiles, and keeping their summaries up to date.

use std::collections::BTreeSet;

use crate::{
    BlockBox, ColumnPos, FarGenerator, FarView, NewSummaries, StoreError, SummaryJob, TilePos,
    World, lod::Rebuild, persist::store,
};

impl World {
    pub(super) fn far(&self) -> Option<&dyn FarGenerator> {
        self.generator()?.far()
    }

    /// What to mesh a far tile from, or `None` if the world has no [`FarGenerator`]. It shows the edits
    /// that a [job](World::summary_job) or a save has summarised so far.
    pub fn far_view(&self, tile: TilePos) -> Option<FarView> {
        self.far()?;
        let has_edits_near = self.feed.edited_box.is_some_and(|edited| tile.may_show(edited));
        Some(FarView::new(self.loader(), tile, has_edits_near.then_some(&self.summaries)))
    }

    /// The work that would bring the far summaries up to date with every edit, if there is any. Run it on
    /// any thread, and [hand in](World::insert_summaries) the result. Streaming does this, and a save
    /// does what is left.
    pub fn summary_job(&self) -> Option<SummaryJob> {
        self.has_stale_summaries().then(|| self.all_summary_work())
    }

    /// Whether there are edits that no far summary shows yet.
    pub fn has_stale_summaries(&self) -> bool {
        self.far().is_some()
            && (self.summaries.is_stale() || !self.feed.peek(&self.readers.summaries).is_empty())
    }

    pub(super) fn all_summary_work(&self) -> SummaryJob {
        let unread = self.far().map_or_else(Vec::new, |_| self.feed.peek(&self.readers.summaries));
        self.summaries.job(self.loader(), self.revision, &unread, |pos| self.columns.get(pos))
    }

    /// Takes in what a job of this world has made, unless newer summaries have come first. Readers of the
    /// feed are then told of the [tiles](crate::ChangeSet::far_tiles).
    pub fn insert_summaries(&mut self, new: NewSummaries) {
        self.catch_up();
        let summarized = self.summaries.insert(new);
        self.feed.summarized(&summarized);
    }

    /// Makes every far summary again from the blocks, for a world that has lost some. The next save
    /// writes them. It loads each edited column in turn, and returns how many summaries there now are.
    ///
    /// # Errors
    /// If the store fails. The summaries are then as they were.
    pub fn repair(&mut self) -> Result<u64, StoreError> {
        let generator = self.generator.clone();
        let Some(far) = generator.as_ref().and_then(|generator| generator.far()) else {
            return Ok(0);
        };
        self.catch_up();
        let mut edited: BTreeSet<ColumnPos> = self.patches.columns().collect();
        let mut old_tiles: Vec<TilePos> = self.summaries.unsaved_tiles().collect();
        if let Some(store) = &self.store {
            let chunks = store.keys(store::CHUNKS)?;
            edited.extend(chunks.iter().filter_map(|key| Some(store::chunk_of(key)?.column())));
            old_tiles
                .extend(store.keys(store::SUMMARIES)?.iter().filter_map(|key| store::tile_of(key)));
        }

        let mut rebuild = Rebuild::default();
        for pos in edited.into_iter().filter(|&pos| BlockBox::WORLD.reaches(pos)) {
            let was_loaded = self.column(pos).is_some();
            self.load_temporarily(pos)?;
            if let Some(column) = self.columns.get(pos) {
                rebuild.add(pos, column, far, &self.registry);
            }
            if !was_loaded {
                self.unload(pos);
            }
        }
        self.revision += 1;
        let (new, count) = rebuild.finish(self.loader(), self.revision, old_tiles)?;
        self.summaries.insert(new);
        self.feed.far_reset();
        Ok(count)
    }
}
