//! What a reader of the change feed is given.

use std::collections::BTreeSet;

use crate::{
    BlockBox, BlockId, BlockPos, Chunk, ChunkPos, ColumnPos, Registry, TilePos,
    persist::patch::Patch, storage::chunk::Stroke,
};

/// All that has happened to a world since a [`FeedReader`](crate::FeedReader) last read.
///
/// To keep a copy of the loaded world, copy each column that is loaded or replaced from the world as it
/// is now, forget those that are dropped, and write the changed chunks' blocks into the rest.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ChangeSet {
    /// The columns that have come or gone, each once. One that has come and gone again is not listed.
    pub columns: Vec<(ColumnPos, ColumnChange)>,
    /// The chunks that have been written, each once, whether or not they are still loaded.
    pub chunks: Vec<ChunkChange>,
    /// The columns that have been [pinned](crate::World::pin), with `true`, or have lost their last pin.
    pub pins: Vec<(ColumnPos, bool)>,
    /// Whether any far tile may look different, as after a store has been attached.
    pub is_far_reset: bool,
    pub(super) summarized: Vec<BlockBox>,
}

impl ChangeSet {
    /// The far tiles whose [views](crate::World::far_view) show new edits. That comes later than the
    /// edits themselves, once they have been summarised.
    pub fn far_tiles(&self) -> BTreeSet<TilePos> {
        self.summarized.iter().flat_map(|&region| TilePos::showing(region)).collect()
    }
}

/// What has become of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnChange {
    /// It was not loaded, and is now.
    Loaded,
    /// It was loaded and still is, but any of its blocks may differ.
    Replaced,
    /// It was loaded, and is no longer.
    Dropped,
}

impl ColumnChange {
    /// This change and a later one, as one. `None` if they cancel.
    pub(super) fn then(self, later: Self) -> Option<Self> {
        match (self, later) {
            (Self::Loaded, Self::Dropped) => None,
            (Self::Loaded, _) => Some(Self::Loaded),
            (_, Self::Dropped) => Some(Self::Dropped),
            _ => Some(Self::Replaced),
        }
    }
}

/// All the writes to one chunk since the last read.
#[derive(Debug)]
#[non_exhaustive]
pub struct ChunkChange {
    /// The chunk.
    pub pos: ChunkPos,
    /// The box round all that was written.
    pub region: BlockBox,
    /// The box round the edits that go into the undo history, and round their undoing: a player's.
    pub recorded: Option<BlockBox>,
    /// The box round the [direct](crate::World::set_direct) writes.
    pub direct: Option<BlockBox>,
    pub(super) diff: Option<Diff>,
}

/// One block that is not what it was at the last read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockChange {
    /// Where it is.
    pub pos: BlockPos,
    /// What it was.
    pub old: BlockId,
    /// What it is.
    pub new: BlockId,
}

impl ChunkChange {
    /// Each block that differs from what it was at the last read, layer by layer. It is `None` unless the
    /// reader asked for [blocks](crate::FeedDetail::Blocks).
    pub fn blocks(&self) -> Option<impl Iterator<Item = BlockChange> + use<>> {
        let chunk = self.pos;
        let [old, new] = self.diff.as_ref()?.old_and_new();
        let places = self.strokes_between(&old, &new).into_iter().flat_map(Stroke::blocks);
        Some(places.map(move |(at, new)| BlockChange {
            pos: chunk.block(at),
            old: old.get(at),
            new,
        }))
    }

    /// The block that now fills the chunk, if it is known that one does.
    pub(crate) fn filled_with(&self) -> Option<BlockId> {
        match self.diff.as_ref()? {
            Diff::Chunks { new, .. } => new.as_uniform(),
            Diff::Packed(PackedDiff { forward: Patch::Filled(block), .. }) => Some(*block),
            Diff::Packed(_) => None,
        }
    }

    /// The strokes that make the old chunk into the new one.
    pub(crate) fn strokes(&self) -> Option<Vec<Stroke>> {
        let [old, new] = self.diff.as_ref()?.old_and_new();
        Some(self.strokes_between(&old, &new))
    }

    fn strokes_between(&self, old: &Chunk, new: &Chunk) -> Vec<Stroke> {
        let [_, bottom, north] = self.region.min().local().to_array().map(usize::from);
        let [_, top, south] = self.region.max().local().to_array().map(usize::from);
        new.differences(old, bottom..top + 1, north..south + 1)
    }
}

/// A chunk before and after.
#[derive(Debug)]
pub(super) enum Diff {
    Chunks { old: Chunk, new: Chunk },
    Packed(PackedDiff),
}

impl Diff {
    /// Two chunks that are right wherever they differ.
    fn old_and_new(&self) -> [Chunk; 2] {
        match self {
            Self::Chunks { old, new } => [old.clone(), new.clone()],
            Self::Packed(diff) => {
                let new = diff.over(&diff.forward, &diff.undone_in(&Chunk::EMPTY));
                [diff.undone_in(&new), new]
            }
        }
    }
}

/// Only the blocks that differ, compressed.
#[derive(Debug)]
pub(super) struct PackedDiff {
    forward: Patch,
    backward: Patch,
    registry: Registry,
}

impl PackedDiff {
    pub(super) fn new(old: &Chunk, new: &Chunk, registry: &Registry) -> Self {
        Self {
            forward: Patch::between(old, new, registry),
            backward: Patch::between(new, old, registry),
            registry: registry.clone(),
        }
    }

    /// A chunk with the old blocks put back.
    pub(super) fn undone_in(&self, chunk: &Chunk) -> Chunk {
        self.over(&self.backward, chunk)
    }

    fn over(&self, patch: &Patch, chunk: &Chunk) -> Chunk {
        patch.over(chunk, &self.registry).expect("it was packed with this very registry")
    }
}
