//! Edited chunks are meshed in waves: all are snapshotted at one moment, and become one batch.
//!
//! So no frame shows half an edit. A chunk that is edited in every frame is in every wave, and keeps
//! updating however slow the workers are.

use cuesta_world::{ChunkPos, ColumnPos};
use rustc_hash::{FxHashMap, FxHashSet};

use super::chunk_job::{ChunkJob, Made, Stale};

/// The wave that is under way for one kind of edit, and what has been edited since it began.
#[derive(Debug, Default)]
pub(super) struct Waves {
    /// However often a chunk is edited, it is meshed once, in the next wave.
    pub(super) next: FxHashMap<ChunkPos, Stale>,
    pub(super) unsent: Vec<(ChunkPos, ChunkJob)>,
    pub(super) running: FxHashSet<ChunkPos>,
    pub(super) done: Vec<(ChunkPos, Made)>,
}

impl Waves {
    /// Whether no job of the current wave is left.
    pub(super) fn is_complete(&self) -> bool {
        self.unsent.is_empty() && self.running.is_empty()
    }

    /// The chunks that have no job on the pool yet.
    pub(super) fn waiting(&self) -> usize {
        self.next.len() + self.unsent.len()
    }

    pub(super) fn forget(&mut self, column: ColumnPos) {
        self.next.retain(|pos, _| pos.column() != column);
        self.unsent.retain(|(pos, _)| pos.column() != column);
        self.running.retain(|pos| pos.column() != column);
        self.done.retain(|(pos, _)| pos.column() != column);
    }
}
