//! Reading the change feed: for hosts, and for the world's own saving and far summaries.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    BlockBox, ChangeSet, ChunkPos, ColumnPos, FeedDetail, FeedReader, TilePos, World,
    edit::feed::Feed,
};

/// What has happened to a world since [`World::take_changes`] was last called.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// Columns that were loaded, replaced or dropped.
    pub columns: BTreeSet<ColumnPos>,
    /// Chunks whose faces or ambient occlusion an edit may have changed.
    pub chunks: BTreeSet<ChunkPos>,
    /// The box round the edits in each chunk.
    pub edits: BTreeMap<ChunkPos, BlockBox>,
}

/// The readers that every world has.
pub(super) struct BuiltInReaders {
    saving: FeedReader,
    pub(super) summaries: FeedReader,
    take_changes: FeedReader,
    take_changed_tiles: FeedReader,
}

impl BuiltInReaders {
    pub(super) fn new(feed: &mut Feed) -> Self {
        Self {
            saving: feed.subscribe_built_in(),
            summaries: feed.subscribe_built_in(),
            take_changes: feed.subscribe_built_in(),
            take_changed_tiles: feed.subscribe_built_in(),
        }
    }
}

impl World {
    /// A new reader of the change feed. Its first read has the columns that are loaded and pinned now.
    ///
    /// There may be any number, and none takes anything from another. Changes are merged by chunk, so
    /// one that reads seldom misses nothing, and holds only an entry for each chunk that has changed.
    ///
    /// ```
    /// use cuesta_world::{BlockId, FeedDetail, Registry, World};
    ///
    /// let mut world = World::new(Registry::standard());
    /// let reader = world.subscribe(FeedDetail::Blocks);
    /// world.set([1, 2, 3], BlockId(1))?;
    /// world.set_direct([1, 2, 3], BlockId(2))?;
    ///
    /// let changes = world.read_changes(&reader).expect("it is a reader of this world");
    /// let block = changes.chunks[0].blocks().expect("it asked for blocks").next().unwrap();
    /// assert_eq!((block.old, block.new), (BlockId::AIR, BlockId(2)));
    /// # Ok::<(), cuesta_world::EditError>(())
    /// ```
    pub fn subscribe(&mut self, detail: FeedDetail) -> FeedReader {
        self.catch_up();
        self.feed.subscribe(detail, self.columns.positions(), self.columns.pinned())
    }

    /// What has happened since a reader last read, or `None` if it is another world's.
    pub fn read_changes(&mut self, reader: &FeedReader) -> Option<ChangeSet> {
        self.catch_up();
        self.feed.has(reader).then(|| self.feed.read(reader, |pos| self.columns.chunk(pos)))
    }

    /// What has changed since the last call. It is one reader of the change feed that the world comes
    /// with; for more, see [`World::subscribe`].
    pub fn take_changes(&mut self) -> Changes {
        let read = self.feed.read(&self.readers.take_changes, |_| None);
        // A block hides faces and casts occlusion one step away, diagonals included.
        let reached = read.chunks.iter().flat_map(|change| change.region.grown(1).chunks());
        Changes {
            columns: read.columns.iter().map(|(pos, _)| *pos).collect(),
            chunks: reached.collect(),
            edits: read.chunks.iter().map(|change| (change.pos, change.region)).collect(),
        }
    }

    /// The tiles that may look different from afar since the last call, once their edits have been
    /// summarised. [`ChangeSet::far_tiles`] says when that has happened.
    pub fn take_changed_tiles(&mut self) -> BTreeSet<TilePos> {
        let read = self.feed.read(&self.readers.take_changed_tiles, |_| None);
        let changes = read.chunks.iter().filter(|_| self.far().is_some());
        changes.flat_map(|change| TilePos::showing(change.region)).collect()
    }

    /// Lets saving and the far summaries read the feed, and forgets what a save has since written.
    pub(super) fn catch_up(&mut self) {
        for change in self.feed.read(&self.readers.saving, |_| None).chunks {
            self.patches.edited(change.pos, self.revision);
            // A finite world of plain chunks may be opened the next time with all of them at hand.
            if !self.is_generated(change.pos.column())
                || self.bounds.is_some() && self.far().is_none()
            {
                self.ungenerated.insert(change.pos.column());
            }
        }
        let unsummarized = self.feed.read(&self.readers.summaries, |_| None).chunks;
        if self.far().is_some() {
            for change in unsummarized {
                self.summaries.edited(change.region, self.revision);
            }
        }

        let summarized = self.summaries.forget_through(self.progress.saved());
        if !summarized.is_empty() {
            self.feed.summarized(&summarized);
        }
        self.block_data.forget_through(self.progress.saved());
        let is_loaded = |pos| self.columns.get(pos).is_some();
        self.patches.forget_through(self.progress.seen_by_every_reader(), is_loaded);
    }
}
