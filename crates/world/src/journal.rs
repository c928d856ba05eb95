//! The transactions that every edit passes through, which are also the undo history.

use std::collections::VecDeque;

use crate::{BlockBox, ColumnPos, World, chunk::Stroke, notes, patch::Patch};

/// Applying a change gives the one that undoes it.
#[derive(Debug)]
pub(crate) enum Change {
    /// New contents for one chunk, and a box within it that holds every block that differs.
    Blocks(BlockBox, Contents),
    Note(String, notes::Value),
}

#[derive(Debug)]
pub(crate) enum Contents {
    Strokes(Vec<Stroke>),
    /// The whole chunk, against the generated one.
    Patch(Patch),
}

impl Change {
    fn apply(self, world: &mut World) -> Self {
        /// Up to this many strokes, it is quicker to remember them than to pack the chunk.
        const FEW: usize = 256;

        let (touched, contents) = match self {
            Self::Blocks(touched, contents) => (touched, contents),
            Self::Note(name, value) => {
                let old = world.write_note(&name, value);
                return Self::Note(name, old);
            }
        };
        let (chunk, edited, registry) = world.begin_edit(touched);
        let original = edited.original.clone().unwrap_or_default();
        let before = match (&contents, edited.patch.take()) {
            (Contents::Strokes(strokes), _) if strokes.len() <= FEW => {
                Contents::Strokes(chunk.read(strokes))
            }
            (_, Some(patch)) => Contents::Patch(patch),
            (_, None) => Contents::Patch(Patch::between(&original, chunk, registry)),
        };
        match contents {
            Contents::Strokes(strokes) => chunk.write(&strokes),
            Contents::Patch(patch) => {
                // It was made or read with this registry, which only grows.
                *chunk = patch.over(&original, registry).unwrap_or(original);
                edited.patch = Some(patch);
            }
        }
        Self::Blocks(touched, before)
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Blocks(_, Contents::Strokes(list)) => list.capacity() * size_of::<Stroke>(),
                Self::Blocks(_, Contents::Patch(patch)) => patch.bytes(),
                Self::Note(name, value) => name.len() + value.as_ref().map_or(0, |v| v.len()),
            }
    }
}

/// Changes that are applied together, from the last to the first.
#[derive(Debug)]
struct Transaction {
    changes: Box<[Change]>,
    bytes: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Journal {
    undo: VecDeque<Transaction>,
    redo: VecDeque<Transaction>,
    bytes: usize,
    /// What would undo the transactions that are under way, and how deeply those are nested.
    open: Vec<Change>,
    depth: usize,
}

impl Journal {
    pub(crate) fn is_open(&self) -> bool {
        self.depth > 0
    }

    pub(crate) fn record(&mut self, undoing: Change) {
        self.open.push(undoing);
    }

    fn remember(&mut self, changes: Vec<Change>, is_undone: bool) {
        let bytes = size_of::<Transaction>() + changes.iter().map(Change::bytes).sum::<usize>();
        let stack = if is_undone { &mut self.redo } else { &mut self.undo };
        stack.push_back(Transaction { changes: changes.into(), bytes });
        self.bytes += bytes;
        while self.bytes > World::UNDO_BYTES
            && let Some(furthest) = self.undo.pop_front().or_else(|| self.redo.pop_front())
        {
            self.bytes -= furthest.bytes;
        }
    }
}

/// Loads the columns that an edit visits in turn. Once there are many, it drops each again as it
/// moves on, so a huge edit needs little memory.
#[derive(Default)]
pub(crate) struct Tour {
    loaded: usize,
    borrowed: Option<ColumnPos>,
}

impl Tour {
    pub(crate) fn visit(&mut self, world: &mut World, column: ColumnPos) {
        const KEPT: usize = 16;
        if world.column(column).is_none() {
            if let Some(last) = self.borrowed.take() {
                world.unload(last);
            }
            world.load(column);
            self.loaded += 1;
            self.borrowed = (self.loaded > KEPT).then_some(column);
        }
    }
}

impl World {
    /// The memory that the undo history may hold. Past it, the oldest edits can no longer be undone.
    pub const UNDO_BYTES: usize = 64 << 20;

    /// Makes several edits as one: they are undone together and saved together, and if `edits`
    /// fails, they are taken back. Transactions may be nested.
    ///
    /// # Errors
    /// That of `edits`.
    pub fn transaction<T, E>(
        &mut self,
        edits: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let start = self.journal.open.len();
        self.journal.depth += 1;
        let result = edits(self);
        self.journal.depth -= 1;
        if result.is_err() {
            let made = self.journal.open.split_off(start);
            self.rewind(made);
        }
        if !self.journal.is_open() && !self.journal.open.is_empty() {
            let journal = &mut self.journal;
            journal.bytes -= journal.redo.drain(..).map(|undone| undone.bytes).sum::<usize>();
            let made = std::mem::take(&mut journal.open);
            journal.remember(made, false);
            self.summarize_all();
        }
        result
    }

    /// Changes a chunk of a loaded column, within a transaction.
    pub(crate) fn change(&mut self, touched: BlockBox, contents: Contents) {
        let undoing = Change::Blocks(touched, contents).apply(self);
        self.journal.record(undoing);
    }

    fn rewind(&mut self, changes: Vec<Change>) -> Vec<Change> {
        let mut tour = Tour::default();
        let apply = |change: Change| {
            if let Change::Blocks(touched, _) = &change {
                tour.visit(self, touched.min().chunk().column());
            }
            change.apply(self)
        };
        let opposite = changes.into_iter().rev().map(apply).collect();
        self.summarize_all();
        opposite
    }

    fn step(&mut self, back: bool) -> bool {
        let journal = &mut self.journal;
        let stack = if back { &mut journal.undo } else { &mut journal.redo };
        let Some(next) = stack.pop_back_if(|_| journal.depth == 0) else { return false };
        journal.bytes -= next.bytes;
        let opposite = self.rewind(next.changes.into());
        self.journal.remember(opposite, back);
        true
    }

    /// Takes back the last edit that changed something. Returns whether there was one. Within a
    /// transaction there is none.
    pub fn undo(&mut self) -> bool {
        self.step(true)
    }

    /// Makes the last undone edit again. Returns whether there was one.
    pub fn redo(&mut self) -> bool {
        self.step(false)
    }

    /// Makes the last two steps of the undo history one, as for the strokes of a dragged brush.
    pub fn join_last_edits(&mut self) {
        let undo = &mut self.journal.undo;
        if let Some(newer) = (undo.len() > 1).then(|| undo.pop_back()).flatten()
            && let Some(older) = undo.back_mut()
        {
            older.changes =
                std::mem::take(&mut older.changes).into_iter().chain(newer.changes).collect();
            older.bytes += newer.bytes;
        }
    }

    /// The memory that the undo history holds.
    pub fn undo_bytes(&self) -> usize {
        self.journal.bytes
    }
}
