//! The edits that are in memory: those of loaded columns, and those that are not saved yet.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::patch::Patch;
use crate::{ChunkPos, ColumnPos, Registry, storage::resident::Resident};

#[derive(Debug)]
pub(crate) struct EditedChunk {
    pub(crate) y: i32,
    /// The world's when it was last edited, or 0 if it is as the store has it.
    revision: u64,
    /// `None` if the chunk has changed since this was made. Its column is then loaded.
    pub(crate) patch: Option<Patch>,
}

/// A column is here with all its edits, saved or not, or with none. While it is here, it is never read
/// from the store, so taking an edit back cannot fail.
#[derive(Debug, Default)]
pub(crate) struct Patches {
    columns: FxHashMap<ColumnPos, SmallVec<[EditedChunk; 1]>>,
    /// Edits up to this revision are safely in the store, and need not be kept.
    forgotten: u64,
}

impl Patches {
    pub(crate) fn of(&self, pos: ColumnPos) -> Option<&[EditedChunk]> {
        self.columns.get(&pos).map(SmallVec::as_slice)
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = ColumnPos> {
        self.columns.keys().copied()
    }

    /// The chunks that have been edited since a revision, each with its patch if that is up to date.
    pub(crate) fn since(&self, revision: u64) -> impl Iterator<Item = (ChunkPos, Option<&Patch>)> {
        self.columns.iter().flat_map(move |(pos, chunks)| {
            let newer = chunks.iter().filter(move |chunk| chunk.revision > revision);
            newer.map(|chunk| (pos.chunk(chunk.y), chunk.patch.as_ref()))
        })
    }

    /// Takes the patches that were read for a column, unless it has its own.
    pub(crate) fn loaded(&mut self, pos: ColumnPos, patches: Vec<(i32, Patch)>) {
        if !patches.is_empty() {
            let chunk = |(y, patch)| EditedChunk { y, revision: 0, patch: Some(patch) };
            self.columns.entry(pos).or_insert_with(|| patches.into_iter().map(chunk).collect());
        }
    }

    pub(crate) fn edited(&mut self, pos: ChunkPos, revision: u64) {
        let chunks = self.columns.entry(pos.column()).or_default();
        let edited = EditedChunk { y: pos.y, revision, patch: None };
        match chunks.iter_mut().find(|chunk| chunk.y == pos.y) {
            Some(chunk) => *chunk = edited,
            None => chunks.push(edited),
        }
    }

    /// Packs the edits of a column that is being dropped, or forgets them if they are all saved.
    pub(crate) fn unloaded(&mut self, pos: ColumnPos, column: &Resident, registry: &Registry) {
        let Some(chunks) = self.columns.get_mut(&pos) else { return };
        if chunks.iter().all(|chunk| chunk.revision <= self.forgotten) {
            self.columns.remove(&pos);
            return;
        }
        for EditedChunk { y, patch, .. } in chunks {
            patch.get_or_insert_with(|| {
                Patch::between(column.generated.chunk(*y), column.blocks.chunk(*y), registry)
            });
        }
    }

    /// Forgets the columns that are not loaded and have no edit after a revision.
    pub(crate) fn forget_through(&mut self, revision: u64, is_loaded: impl Fn(ColumnPos) -> bool) {
        if revision > self.forgotten {
            self.forgotten = revision;
            self.columns.retain(|&pos, chunks| {
                is_loaded(pos) || chunks.iter().any(|chunk| chunk.revision > revision)
            });
            self.columns.shrink_to_fit();
        }
    }
}
