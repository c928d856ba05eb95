//! Columns come and go; the edits over them stay.

use crate::{
    Column, ColumnChange, ColumnPos, Damage, LoadedColumn, Loader, StoreError, World,
    persist::loader::{Stored, StoredChunk, StoredEdits},
    storage::resident::Resident,
};

impl World {
    /// A handle for making this world's columns on other threads.
    pub fn loader(&self) -> Loader {
        Loader {
            generator: self.generator.clone(),
            store: self.store.clone(),
            registry: self.registry.clone(),
            progress: self.progress.clone(),
        }
    }

    /// Generates a column on this thread, unless it is loaded. If the store fails for now, the column
    /// stays unloaded; [`World::try_load`] says why.
    pub fn load(&mut self, pos: ColumnPos) {
        if let Err(error) = self.try_load(pos) {
            tracing::warn!(?pos, %error, "a column is not loaded");
        }
    }

    /// Generates a column on this thread and reads its stored edits, unless it is loaded. It stays until
    /// it is [unloaded](World::unload), which streaming does to a column that is far from every viewer
    /// and not [pinned](World::pin). Damage is no error here: see [`World::damage`].
    ///
    /// # Errors
    /// If the source or the store fails for now. The column then stays unloaded.
    pub fn try_load(&mut self, pos: ColumnPos) -> Result<(), StoreError> {
        if self.column(pos).is_some() {
            self.columns.claim(pos);
            return Ok(());
        }
        self.try_insert(self.loader().generate(pos))
    }

    /// Loads a column for a query, as an edit does for itself. The world drops such columns again, oldest
    /// first, once they hold over 48 MiB. It does so only as a transaction begins or an edit moves on to
    /// another column, so all that is loaded within a [transaction](World::transaction) stays until its
    /// first write.
    ///
    /// # Errors
    /// If the source or the store fails for now. The column then stays unloaded.
    pub fn load_temporarily(&mut self, pos: ColumnPos) -> Result<(), StoreError> {
        if self.column(pos).is_none() {
            self.try_load(pos)?;
            self.columns.make_temporary(pos);
        }
        Ok(())
    }

    pub(crate) fn drop_surplus_columns(&mut self) {
        while let Some(pos) = self.columns.pop_surplus() {
            self.unload(pos);
        }
    }

    /// Takes a column that was made elsewhere. If it is loaded already, or its stored edits could not
    /// be read, nothing happens; [`World::try_insert`] tells the two apart.
    pub fn insert(&mut self, loaded: LoadedColumn) {
        let pos = loaded.pos;
        if let Err(error) = self.try_insert(loaded) {
            tracing::warn!(?pos, %error, "a column is not loaded");
        }
    }

    /// Takes a column that was made elsewhere. If it is loaded already, that one stays. One whose loader
    /// is older than the world's store gets its stored edits here.
    ///
    /// # Errors
    /// If the source or the store failed for now. The column then stays unloaded.
    pub fn try_insert(&mut self, loaded: LoadedColumn) -> Result<(), StoreError> {
        let LoadedColumn { pos, mut generated, names, mut stored } = loaded;
        if self.column(pos).is_some() {
            self.columns.claim(pos);
            return Ok(());
        }
        if let Some(Err(error)) = names.map(|names| self.registry.take_in(&mut generated, &names)) {
            (generated, stored) = (Column::EMPTY, Stored::Lost(error));
        }
        let edits = match (stored, self.edits_in_memory(pos)) {
            (Stored::Withheld(error), _) => return Err(error),
            (Stored::Lost(cause), in_memory) => {
                let mut damage = in_memory.unwrap_or_default().damage;
                damage.push(Damage { region: pos.blocks(), cause });
                StoredEdits { chunks: Vec::new(), damage }
            }
            // What is in memory is never older than what is in the store.
            (_, Some(in_memory)) => in_memory,
            (Stored::Read(edits, reading), None) if reading.is_of(&self.progress) => edits,
            (Stored::Failed(error), None) => return Err(error),
            _ => self.loader().read_edits(pos, &generated)?,
        };
        self.adopt(pos, generated, edits);
        Ok(())
    }

    pub(super) fn edits_in_memory(&self, pos: ColumnPos) -> Option<StoredEdits> {
        let chunks = self.patches.of(pos)?.iter().filter_map(|edited| {
            Some(StoredChunk { y: edited.y, patch: edited.patch.clone()?, chunk: None })
        });
        let damage = self.damage.get(&pos).into_iter().flatten();
        let of_chunks = damage.filter(|damage| damage.region != pos.blocks());
        Some(StoredEdits { chunks: chunks.collect(), damage: of_chunks.cloned().collect() })
    }

    /// Makes a generated column, with its edits, a part of the world.
    pub(super) fn adopt(&mut self, pos: ColumnPos, generated: Column, edits: StoredEdits) {
        let change =
            if self.column(pos).is_some() { ColumnChange::Replaced } else { ColumnChange::Loaded };
        let mut column = Resident::new(generated);
        let (patches, damage) = edits.lay_over(pos, &mut column.blocks, &mut self.registry);
        self.patches.loaded(pos, patches);
        self.damage.remove(&pos);
        if !damage.is_empty() {
            self.damage.insert(pos, damage);
        }
        self.columns.insert(pos, column);
        self.feed.column_changed(pos, change);
    }

    /// Drops a column's generated blocks and packs its unsaved edits. A column that is
    /// [pinned](World::pin), or that no generator could make again, stays. Returns whether it went.
    pub fn unload(&mut self, pos: ColumnPos) -> bool {
        if !self.is_generated(pos) || self.columns.is_pinned(pos) || self.columns.get(pos).is_none()
        {
            return false;
        }
        self.catch_up();
        let Some(column) = self.columns.remove(pos) else { return false };
        for edited in self.patches.of(pos).unwrap_or_default() {
            self.feed.will_drop(pos.chunk(edited.y), column.blocks.chunk(edited.y), &self.registry);
        }
        if let Some(far) = self.generator.as_ref().and_then(|generator| generator.far()) {
            self.summaries.unloaded(pos, &column, far, &self.registry);
        }
        self.block_data.unloaded(pos);
        self.patches.unloaded(pos, &column, &self.registry);
        self.feed.column_changed(pos, ColumnChange::Dropped);
        true
    }

    /// Unloads every column that can be.
    pub fn unload_all(&mut self) {
        self.catch_up();
        for pos in self.columns().collect::<Vec<_>>() {
            self.unload(pos);
        }
    }

    /// Keeps a column from being unloaded, however far it is from any viewer, until it has been
    /// [unpinned](World::unpin) as often as pinned. If it is not loaded, streaming loads it on a worker;
    /// [`World::try_load`] does so at once.
    pub fn pin(&mut self, pos: ColumnPos) {
        if self.columns.pin(pos) {
            self.feed.pin_changed(pos, true);
        }
    }

    /// Takes away one of a column's pins, if it has any.
    pub fn unpin(&mut self, pos: ColumnPos) {
        if self.columns.unpin(pos) {
            self.feed.pin_changed(pos, false);
        }
    }

    /// Whether a column has a pin.
    pub fn is_pinned(&self, pos: ColumnPos) -> bool {
        self.columns.is_pinned(pos)
    }
}
