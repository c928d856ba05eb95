//! Transactions, which every write passes through, and undoing them.

use std::panic::{self, AssertUnwindSafe};

use crate::{
    BlockBox, ChunkPos, EditError, World,
    edit::{
        feed::Writing,
        history::{Contents, Direction, Step},
    },
};

/// The transactions that are under way.
pub(super) struct Transactions {
    /// What would take them back, in the order in which it was done.
    steps: Vec<(Step, Writing)>,
    depth: usize,
    /// That of the innermost.
    pub(super) writing: Writing,
}

impl Transactions {
    pub(super) fn new() -> Self {
        Self { steps: Vec::new(), depth: 0, writing: Writing::Recorded }
    }

    pub(super) fn is_open(&self) -> bool {
        self.depth > 0
    }

    pub(super) fn push(&mut self, undoing: Step) {
        self.steps.push((undoing, self.writing));
    }
}

impl World {
    /// The memory that the undo history may hold, unless it is given [another
    /// limit](World::set_history_limit). Past it, the oldest edits can no longer be undone.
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
        self.run_transaction(self.transactions.writing, edits)
    }

    /// The same for a simulation or a network: every edit within it is [direct](World::set_direct), and
    /// so is saved but never undone.
    ///
    /// # Errors
    /// That of `edits`.
    pub fn direct_transaction<T, E>(
        &mut self,
        edits: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.run_transaction(Writing::Direct, edits)
    }

    fn run_transaction<T, E>(
        &mut self,
        writing: Writing,
        edits: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        if !self.transactions.is_open() {
            self.drop_surplus_columns();
        }
        let start = self.transactions.steps.len();
        let outer_writing = std::mem::replace(&mut self.transactions.writing, writing);
        self.transactions.depth += 1;
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| edits(self)));
        self.transactions.depth -= 1;
        if !matches!(outcome, Ok(Ok(_))) {
            let made = self.transactions.steps.drain(start..).map(|(step, _)| step).collect();
            self.take_back(made);
        }
        self.transactions.writing = outer_writing;
        if !self.transactions.is_open() {
            self.commit();
        }
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }

    fn commit(&mut self) {
        let steps = self.transactions.steps.drain(..);
        let recorded = steps.filter(|(_, writing)| *writing == Writing::Recorded);
        let recorded: Vec<Step> = recorded.map(|(step, _)| step).collect();
        if !recorded.is_empty() {
            self.history.record(recorded);
        }
    }

    /// Loads a chunk's column if need be, and checks that the chunk may be written.
    #[inline]
    pub(super) fn prepare_to_write(&mut self, chunk: ChunkPos) -> Result<(), EditError> {
        if self.column(chunk.column()).is_none() {
            // So a huge edit needs little memory.
            self.drop_surplus_columns();
            self.load_temporarily(chunk.column())?;
        }
        self.damage_at(chunk).map_or(Ok(()), |damage| Err(EditError::Damaged(damage.clone())))
    }

    /// Changes a chunk of a loaded column, within a transaction. The blocks that it replaces lose their
    /// data.
    pub(super) fn write(&mut self, region: BlockBox, contents: Contents) -> Result<(), EditError> {
        if self.block_data.is_in_use {
            for pos in self.data_lost_to(region, &contents)? {
                let undoing = self.drop_data(pos)?;
                self.transactions.push(undoing);
            }
        }
        let undoing = self.make_step(Step::Blocks { region, contents });
        self.transactions.push(undoing);
        Ok(())
    }

    /// All that a write does: it tells the feed, and changes the chunk. Returns what takes it back.
    pub(super) fn make_step(&mut self, step: Step) -> Step {
        match step {
            Step::Note { name, value } => Step::Note { value: self.write_note(&name, value), name },
            Step::Data(change) => Step::Data(self.write_data(change)),
            Step::Blocks { region, contents } => {
                let pos = region.min().chunk();
                let column = self.columns.get_or_add(pos.column());
                let chunk = column.blocks.chunk_mut(pos.y);
                self.revision += 1;
                self.feed.will_write(chunk, region, self.transactions.writing);
                let contents = contents.apply(chunk, column.generated.chunk(pos.y), &self.registry);
                Step::Blocks { region, contents }
            }
        }
    }

    /// Makes steps from the last to the first, and leaves in `opposite` those that take them back. At a
    /// chunk that cannot be written it stops, and `steps` keeps the rest.
    fn rewind(&mut self, steps: &mut Vec<Step>, opposite: &mut Vec<Step>) -> Result<(), EditError> {
        while let Some(step) = steps.pop() {
            if let Step::Blocks { region, .. } = &step
                && let Err(error) = self.prepare_to_write(region.min().chunk())
            {
                steps.push(step);
                return Err(error);
            }
            opposite.push(self.make_step(step));
        }
        Ok(())
    }

    /// The same for steps from the history, whose blocks may have been written directly since. So
    /// blocks may now have data to lose, and data may no longer have its block.
    fn replay(&mut self, steps: &mut Vec<Step>, opposite: &mut Vec<Step>) -> Result<(), EditError> {
        while let Some(step) = steps.last() {
            match step {
                Step::Data(change) => {
                    opposite.extend(self.replay_data(change)?);
                    steps.pop();
                    continue;
                }
                Step::Blocks { region, contents } => {
                    self.prepare_to_write(region.min().chunk())?;
                    for pos in self.data_lost_to(*region, contents)? {
                        opposite.push(self.drop_data(pos)?);
                    }
                }
                Step::Note { .. } => {}
            }
            opposite.extend(steps.pop().map(|step| self.make_step(step)));
        }
        Ok(())
    }

    /// Takes back steps that have only just been made, and returns those that make them again.
    fn take_back(&mut self, mut steps: Vec<Step>) -> Vec<Step> {
        let mut opposite = Vec::new();
        // A column with unsaved edits is loaded without the store, so only a host that has replaced
        // the registry can make this fail.
        if let Err(error) = self.rewind(&mut steps, &mut opposite) {
            tracing::error!(%error, "an edit is not taken back");
        }
        opposite
    }

    fn travel(&mut self, direction: Direction) -> Result<bool, EditError> {
        if self.transactions.is_open() {
            return Ok(false);
        }
        let Some(mut steps) = self.history.pop(direction) else { return Ok(false) };
        let mut opposite = Vec::new();
        if let Err(error) = self.replay(&mut steps, &mut opposite) {
            steps.extend(self.take_back(opposite));
            self.history.push(direction, steps);
            return Err(error);
        }
        self.history.push(direction.opposite(), opposite);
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

    /// Takes back the last edit that changed something: the blocks that it wrote get their old values,
    /// whatever direct writes have put there since, and no others change. Returns whether there was one.
    ///
    /// # Errors
    /// If its chunks or their data cannot be read, or are damaged. The blocks and the history are then
    /// as they were.
    pub fn try_undo(&mut self) -> Result<bool, EditError> {
        self.travel(Direction::Undo)
    }

    /// Makes the last undone edit again. Returns whether there was one.
    ///
    /// # Errors
    /// As [`World::try_undo`].
    pub fn try_redo(&mut self) -> Result<bool, EditError> {
        self.travel(Direction::Redo)
    }

    /// Makes the last two steps of the undo history one, as for the strokes of a dragged brush.
    pub fn join_last_edits(&mut self) {
        self.history.join_last();
    }

    /// The memory that the undo history holds.
    pub fn undo_bytes(&self) -> usize {
        self.history.bytes()
    }

    /// Forgets all that could be undone or redone.
    pub fn clear_history(&mut self) {
        self.history.clear();
    }

    /// Sets the memory that the undo history may hold. With 0, nothing can be undone.
    pub fn set_history_limit(&mut self, bytes: usize) {
        self.history.set_limit(bytes);
    }
}
