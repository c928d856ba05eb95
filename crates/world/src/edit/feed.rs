//! The change feed: what has happened to a world, for any number of readers, each at its own pace.
//!
//! ```text
//! write ─► pending, one entry a chunk ─► (when anyone reads) ─► each reader's inbox ─► ChangeSet
//! ```
//!
//! A write touches only `pending`, so it costs the same however many readers there are. An inbox has one
//! entry for each chunk and column, however often that has changed, so it stays small and misses nothing.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;

use super::changes::{ChangeSet, ChunkChange, ColumnChange, Diff, PackedDiff};
use crate::{BlockBox, Chunk, ChunkPos, ColumnPos, LocalPos, Registry};

/// How much a [`FeedReader`] is told of a changed chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FeedDetail {
    /// The box round what was written.
    #[default]
    Regions,
    /// Also each [block](ChunkChange::blocks), old and new. The first write to a chunk after each read
    /// then copies the chunk.
    Blocks,
}

/// One reader's place in a world's change feed. Get one from [`World::subscribe`](crate::World::subscribe),
/// and drop it to stop.
#[derive(Debug)]
pub struct FeedReader(Arc<Mutex<Inbox>>);

/// Whether a write goes into the undo history.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Writing {
    Recorded,
    Direct,
}

/// A box within a chunk, in six bytes.
#[derive(Clone, Copy, Debug)]
struct LocalBox {
    low: LocalPos,
    high: LocalPos,
}

impl LocalBox {
    fn in_chunk(self, pos: ChunkPos) -> BlockBox {
        BlockBox::new(pos.block(self.low), pos.block(self.high))
    }

    fn union(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        let Some((a, b)) = a.zip(b) else { return a.or(b) };
        let both = a.in_chunk(ChunkPos::default()).union(b.in_chunk(ChunkPos::default()));
        Some(both.into())
    }
}

impl From<BlockBox> for LocalBox {
    fn from(region: BlockBox) -> Self {
        Self { low: region.min().local(), high: region.max().local() }
    }
}

/// What has been written to one chunk.
#[derive(Debug, Default)]
struct Written {
    recorded: Option<LocalBox>,
    direct: Option<LocalBox>,
    /// For a reader of blocks.
    before: Option<Box<Before>>,
}

/// A chunk as a reader last saw it.
#[derive(Debug)]
enum Before {
    /// A copy-on-write clone.
    Chunk(Chunk),
    /// Its column has been dropped, so only the blocks that changed are kept.
    Packed(PackedDiff),
}

impl Written {
    /// Adds later writes.
    fn merge(&mut self, later: &Self, detail: FeedDetail) {
        self.recorded = LocalBox::union(self.recorded, later.recorded);
        self.direct = LocalBox::union(self.direct, later.direct);
        let (FeedDetail::Blocks, Some(Before::Chunk(between))) = (detail, later.before.as_deref())
        else {
            return;
        };
        let before = match self.before.as_deref() {
            None => between.clone(),
            Some(Before::Packed(diff)) => diff.undone_in(between),
            Some(Before::Chunk(_)) => return,
        };
        self.before = Some(Box::new(Before::Chunk(before)));
    }

    fn region(&self, pos: ChunkPos) -> Option<BlockBox> {
        LocalBox::union(self.recorded, self.direct).map(|region| region.in_chunk(pos))
    }
}

/// All that one reader has yet to read.
#[derive(Debug, Default)]
struct Inbox {
    detail: FeedDetail,
    /// The world's own readers have no use for the far summaries and the pins.
    is_built_in: bool,
    chunks: FxHashMap<ChunkPos, Written>,
    columns: FxHashMap<ColumnPos, ColumnChange>,
    pins: FxHashMap<ColumnPos, bool>,
    summarized: FxHashMap<ColumnPos, BlockBox>,
    is_far_reset: bool,
}

fn locked(inbox: &Mutex<Inbox>) -> MutexGuard<'_, Inbox> {
    inbox.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Debug, Default)]
pub(crate) struct Feed {
    pending: FxHashMap<ChunkPos, Written>,
    inboxes: Vec<Weak<Mutex<Inbox>>>,
    /// Whether any reader wants old blocks.
    keeps_blocks: bool,
    /// The box round every write that there has been.
    pub(crate) edited_box: Option<BlockBox>,
}

impl Feed {
    fn add_reader(&mut self, inbox: Inbox) -> FeedReader {
        self.deliver();
        self.keeps_blocks |= inbox.detail == FeedDetail::Blocks;
        let reader = FeedReader(Arc::new(Mutex::new(inbox)));
        self.inboxes.push(Arc::downgrade(&reader.0));
        reader
    }

    pub(crate) fn subscribe_built_in(&mut self) -> FeedReader {
        self.add_reader(Inbox { is_built_in: true, ..Inbox::default() })
    }

    /// A reader who is first told of the columns that are loaded and pinned now.
    pub(crate) fn subscribe(
        &mut self,
        detail: FeedDetail,
        loaded: impl Iterator<Item = ColumnPos>,
        pinned: impl Iterator<Item = ColumnPos>,
    ) -> FeedReader {
        let columns = loaded.map(|pos| (pos, ColumnChange::Loaded)).collect();
        let pins = pinned.map(|pos| (pos, true)).collect();
        self.add_reader(Inbox { detail, columns, pins, ..Inbox::default() })
    }

    pub(crate) fn has(&self, reader: &FeedReader) -> bool {
        self.inboxes.iter().any(|inbox| inbox.as_ptr() == Arc::as_ptr(&reader.0))
    }

    /// Visits every inbox, and forgets the readers that have been dropped.
    fn each_inbox(&mut self, mut visit: impl FnMut(&mut Inbox)) {
        let mut keeps_blocks = false;
        self.inboxes.retain(|inbox| {
            let Some(inbox) = inbox.upgrade() else { return false };
            let mut inbox = locked(&inbox);
            keeps_blocks |= inbox.detail == FeedDetail::Blocks;
            visit(&mut inbox);
            true
        });
        self.keeps_blocks = keeps_blocks;
    }

    /// Takes note that a chunk is about to be written within a region.
    #[inline]
    pub(crate) fn will_write(&mut self, chunk: &Chunk, region: BlockBox, writing: Writing) {
        self.edited_box = Some(self.edited_box.map_or(region, |so_far| so_far.union(region)));
        let written = self.pending.entry(region.min().chunk()).or_insert_with(|| Written {
            before: self.keeps_blocks.then(|| Box::new(Before::Chunk(chunk.clone()))),
            ..Written::default()
        });
        let so_far = match writing {
            Writing::Recorded => &mut written.recorded,
            Writing::Direct => &mut written.direct,
        };
        *so_far = LocalBox::union(*so_far, Some(region.into()));
    }

    /// Moves the pending writes into every inbox.
    fn deliver(&mut self) {
        if self.pending.is_empty() {
            return;
        }
        let pending = std::mem::take(&mut self.pending);
        self.each_inbox(|inbox| {
            for (&pos, written) in &pending {
                inbox.chunks.entry(pos).or_default().merge(written, inbox.detail);
            }
        });
    }

    pub(crate) fn column_changed(&mut self, pos: ColumnPos, change: ColumnChange) {
        self.each_inbox(|inbox| {
            let unread = inbox.columns.remove(&pos);
            if let Some(both) = unread.map_or(Some(change), |unread| unread.then(change)) {
                inbox.columns.insert(pos, both);
            }
        });
    }

    /// Packs the old blocks that readers hold of a chunk whose column is about to be dropped.
    pub(crate) fn will_drop(&mut self, pos: ChunkPos, now: &Chunk, registry: &Registry) {
        if !self.keeps_blocks {
            return;
        }
        self.deliver();
        self.each_inbox(|inbox| {
            if let Some(before) = inbox.chunks.get_mut(&pos).and_then(|it| it.before.as_deref_mut())
                && let Before::Chunk(old) = before
            {
                *before = Before::Packed(PackedDiff::new(old, now, registry));
            }
        });
    }

    pub(crate) fn pin_changed(&mut self, pos: ColumnPos, is_pinned: bool) {
        self.each_inbox(|inbox| {
            // Pinning and unpinning take turns, so two changes are none.
            if !inbox.is_built_in && inbox.pins.remove(&pos).is_none() {
                inbox.pins.insert(pos, is_pinned);
            }
        });
    }

    /// Takes note that the far summaries now show the edits in some regions, each within a column.
    pub(crate) fn summarized(&mut self, regions: &[BlockBox]) {
        self.each_inbox(|inbox| {
            for &region in regions.iter().filter(|_| !inbox.is_built_in) {
                let so_far =
                    inbox.summarized.entry(region.min().chunk().column()).or_insert(region);
                *so_far = so_far.union(region);
            }
        });
    }

    /// Takes note that any far summary may have changed.
    pub(crate) fn far_reset(&mut self) {
        self.each_inbox(|inbox| inbox.is_far_reset = true);
    }

    /// The regions that a reader would be told of, without telling it.
    pub(crate) fn peek(&self, reader: &FeedReader) -> Vec<BlockBox> {
        let inbox = locked(&reader.0);
        let unread = inbox.chunks.iter().chain(&self.pending);
        unread.filter_map(|(&pos, written)| written.region(pos)).collect()
    }

    /// Empties a reader's inbox. `chunk_at` gives a loaded chunk as it is now.
    pub(crate) fn read<'a>(
        &mut self,
        reader: &FeedReader,
        chunk_at: impl Fn(ChunkPos) -> Option<&'a Chunk>,
    ) -> ChangeSet {
        self.deliver();
        let mut inbox = locked(&reader.0);
        let empty =
            Inbox { detail: inbox.detail, is_built_in: inbox.is_built_in, ..Inbox::default() };
        let inbox = std::mem::replace(&mut *inbox, empty);

        let change = |(pos, written): (ChunkPos, Written)| {
            let region = written.region(pos)?;
            let diff = written.before.and_then(|before| match *before {
                Before::Chunk(old) => Some(Diff::Chunks { old, new: chunk_at(pos)?.clone() }),
                Before::Packed(diff) => Some(Diff::Packed(diff)),
            });
            Some(ChunkChange {
                pos,
                region,
                recorded: written.recorded.map(|region| region.in_chunk(pos)),
                direct: written.direct.map(|region| region.in_chunk(pos)),
                diff,
            })
        };
        let mut changes = ChangeSet {
            columns: inbox.columns.into_iter().collect(),
            chunks: inbox.chunks.into_iter().filter_map(change).collect(),
            pins: inbox.pins.into_iter().collect(),
            is_far_reset: inbox.is_far_reset,
            summarized: inbox.summarized.into_values().collect(),
        };
        changes.columns.sort_unstable_by_key(|(pos, _)| *pos);
        changes.chunks.sort_unstable_by_key(|change| (change.pos.column(), change.pos.y));
        changes.pins.sort_unstable();
        changes
    }
}
