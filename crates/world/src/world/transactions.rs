//! The transactions that every edit passes through, which are also the undo history.

use std::{
    collections::VecDeque,
    panic::{self, AssertUnwindSafe},
};

use crate::{
    BlockBox, ChunkPos, ColumnPos, EditError, World, persist::patch::Patch, storage::chunk::Stroke,
    world::notes,
};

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
    /// Loads a chunk's column, and checks that the chunk may be edited.
    pub(crate) fn visit(&mut self, world: &mut World, chunk: ChunkPos) -> Result<(), EditError> {
        const KEPT: usize = 16;
        if world.column(chunk.column()).is_none() {
            if let Some(last) = self.borrowed.take() {
                world.unload(last);
            }
            world.try_load(chunk.column())?;
            self.loaded += 1;
            self.borrowed = (self.loaded > KEPT).then_some(chunk.column());
        }
        world.damage_at(chunk).map_or(Ok(()), |damage| Err(EditError::Damaged(damage.clone())))
    }
}

impl World {
    /// The memory that the undo history may hold. Past it, the oldest edits can no longer be undone.
    pub const UNDO_BYTES: usize = 64 << 20;

    /// Makes several edits as one: they are undone together and saved together, and if `edits`
    /// fails or panics, they are taken back. Transactions may be nested.
    ///
    /// # Errors
    /// That of `edits`.
    pub fn transaction<T, E>(
        &mut self,
        edits: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let start = self.journal.open.len();
        self.journal.depth += 1;
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| edits(self)));
        self.journal.depth -= 1;
        if !matches!(outcome, Ok(Ok(_))) {
            let made = self.journal.open.split_off(start);
            self.take_back(made);
        }
        if !self.journal.is_open() && !self.journal.open.is_empty() {
            let journal = &mut self.journal;
            journal.bytes -= journal.redo.drain(..).map(|undone| undone.bytes).sum::<usize>();
            let made = std::mem::take(&mut journal.open);
            journal.remember(made, false);
        }
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }

    /// Changes a chunk of a loaded column, within a transaction.
    pub(crate) fn change(&mut self, touched: BlockBox, contents: Contents) {
        let undoing = Change::Blocks(touched, contents).apply(self);
        self.journal.record(undoing);
    }

    /// Applies changes from the last to the first, and leaves in `opposite` those that undo them.
    /// At a chunk that cannot be edited it stops, and `changes` keeps the rest.
    fn rewind(
        &mut self,
        changes: &mut Vec<Change>,
        opposite: &mut Vec<Change>,
    ) -> Result<(), EditError> {
        let mut tour = Tour::default();
        while let Some(next) = changes.last() {
            if let Change::Blocks(touched, _) = next {
                tour.visit(self, touched.min().chunk())?;
            }
            opposite.extend(changes.pop().map(|change| change.apply(self)));
        }
        Ok(())
    }

    /// Undoes changes that have only just been made, and returns those that make them again.
    fn take_back(&mut self, mut changes: Vec<Change>) -> Vec<Change> {
        let mut opposite = Vec::new();
        // A column with unsaved edits is loaded without the store, so only a host that has replaced
        // the registry can make this fail.
        if let Err(error) = self.rewind(&mut changes, &mut opposite) {
            tracing::error!(%error, "an edit is not taken back");
        }
        opposite
    }

    fn step(&mut self, back: bool) -> Result<bool, EditError> {
        let journal = &mut self.journal;
        let stack = if back { &mut journal.undo } else { &mut journal.redo };
        let Some(next) = stack.pop_back_if(|_| journal.depth == 0) else { return Ok(false) };
        journal.bytes -= next.bytes;
        let mut changes = next.changes.into_vec();
        let mut opposite = Vec::new();
        match self.rewind(&mut changes, &mut opposite) {
            Ok(()) => self.journal.remember(opposite, back),
            Err(error) => {
                changes.extend(self.take_back(opposite));
                self.journal.remember(changes, !back);
                return Err(error);
            }
        }
        Ok(true)
    }

    /// Takes back the last edit that changed something. Returns whether it did: within a transaction
    /// there is none, and [`World::try_undo`] says when one could not be taken back.
    pub fn undo(&mut self) -> bool {
        self.try_undo().inspect_err(|error| tracing::warn!(%error, "nothing is undone")) == Ok(true)
    }

    /// Makes the last undone edit again. Returns whether it did; see [`World::try_redo`].
    pub fn redo(&mut self) -> bool {
        self.try_redo().inspect_err(|error| tracing::warn!(%error, "nothing is redone")) == Ok(true)
    }

    /// Takes back the last edit that changed something. Returns whether there was one.
    ///
    /// # Errors
    /// If its chunks cannot be read, or are damaged. The blocks and the history are then as they were.
    pub fn try_undo(&mut self) -> Result<bool, EditError> {
        self.step(true)
    }

    /// Makes the last undone edit again. Returns whether there was one.
    ///
    /// # Errors
    /// As [`World::try_undo`].
    pub fn try_redo(&mut self) -> Result<bool, EditError> {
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
