//! The transactions that every edit passes through, which are also the undo history.

use std::collections::VecDeque;

use crate::{BlockBox, Chunk, ChunkPos, World, chunk::Stroke};

/// New contents for part of one chunk. Applying a change turns it into the one that undoes it.
#[derive(Debug)]
pub(crate) struct Change {
    pub(crate) pos: ChunkPos,
    /// Holds every block that differs.
    pub(crate) touched: BlockBox,
    pub(crate) contents: Contents,
}

#[derive(Debug)]
pub(crate) enum Contents {
    Strokes(Vec<Stroke>),
    Whole(Chunk),
}

impl Change {
    fn apply(&mut self, world: &mut World) {
        let chunk = world.chunk_mut(self.pos);
        match &mut self.contents {
            Contents::Whole(other) => std::mem::swap(chunk, other),
            Contents::Strokes(strokes) => {
                // Remember whichever is smaller: the rows as they were, or the chunk as it was.
                let before = if size_of_val(strokes.as_slice()) > chunk.bytes().max(1024) {
                    Contents::Whole(chunk.clone())
                } else {
                    Contents::Strokes(chunk.read(strokes))
                };
                chunk.write(strokes);
                self.contents = before;
            }
        }
        // A block hides faces and casts occlusion one step away, diagonals included.
        world.changes.chunks.extend(self.touched.grown(1).chunks());
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match &self.contents {
                Contents::Strokes(strokes) => strokes.capacity() * size_of::<Stroke>(),
                Contents::Whole(chunk) => chunk.bytes(),
            }
    }
}

/// Changes to distinct chunks that are done and undone together.
#[derive(Debug)]
struct Transaction {
    changes: Vec<Change>,
    bytes: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Journal {
    undo: VecDeque<Transaction>,
    undo_bytes: usize,
    redo: Vec<Transaction>,
}

impl Journal {
    fn remember(&mut self, transaction: Transaction) {
        self.undo_bytes += transaction.bytes;
        self.undo.push_back(transaction);
        while self.undo_bytes > World::UNDO_BYTES && self.undo.len() > 1 {
            self.undo_bytes -= self.undo.pop_front().map_or(0, |oldest| oldest.bytes);
        }
    }
}

impl World {
    /// The memory that the undo history may hold. Past it the oldest edits can no longer be
    /// undone; the newest always can.
    pub const UNDO_BYTES: usize = 64 << 20;

    fn apply(&mut self, mut changes: Vec<Change>) -> Transaction {
        changes.iter_mut().for_each(|change| change.apply(self));
        changes.shrink_to_fit();
        Transaction { bytes: changes.iter().map(Change::bytes).sum(), changes }
    }

    pub(crate) fn commit(&mut self, changes: Vec<Change>) {
        if !changes.is_empty() {
            let done = self.apply(changes);
            self.journal.redo.clear();
            self.journal.remember(done);
        }
    }

    /// Takes back the last edit that changed something. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(last) = self.journal.undo.pop_back() else { return false };
        self.journal.undo_bytes -= last.bytes;
        let undone = self.apply(last.changes);
        self.journal.redo.push(undone);
        true
    }

    /// Makes the last undone edit again. Returns whether there was one.
    pub fn redo(&mut self) -> bool {
        let Some(next) = self.journal.redo.pop() else { return false };
        let done = self.apply(next.changes);
        self.journal.remember(done);
        true
    }
}
