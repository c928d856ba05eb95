//! Columns come and go; the edits over them stay.

use std::collections::BTreeMap;

use crate::{
    BlockBox, Chunk, Column, ColumnPos, Damage, LoadedColumn, Loader, Registry, StoreError, World,
    persist::loader::{Edited, Stored, StoredChunk, StoredEdits},
    persist::patch::Patch,
    persist::store::Key,
};

/// Every edit of one column, saved or not. While a world has this, it does not read the column from
/// the store, so taking an edit back cannot fail.
#[derive(Debug, Default)]
pub(crate) struct ColumnEdits {
    pub(crate) chunks: BTreeMap<i32, Edited>,
    /// The world's, at the column's last edit. It is 0 if they were all read from the store.
    pub(crate) revision: u64,
}

impl World {
    /// A handle for making this world's columns on other threads.
    pub fn loader(&self) -> Loader {
        Loader {
            generator: self.generator().cloned(),
            store: self.saving.store.clone(),
            registry: self.registry.clone(),
            written: self.saving.written.clone(),
        }
    }

    /// Generates a column on this thread, unless it is loaded. If the store fails for now, the column
    /// stays unloaded; [`World::try_load`] says why.
    pub fn load(&mut self, pos: ColumnPos) {
        if let Err(error) = self.try_load(pos) {
            tracing::warn!(?pos, %error, "a column is not loaded");
        }
    }

    /// Generates a column on this thread and reads its stored edits, unless it is loaded. Damage is
    /// no error here: see [`World::damage`].
    ///
    /// # Errors
    /// If the store fails for now. The column then stays unloaded.
    pub fn try_load(&mut self, pos: ColumnPos) -> Result<(), StoreError> {
        if self.column(pos).is_some() {
            return Ok(());
        }
        let generated = self.loader().generate(pos);
        self.try_insert(LoadedColumn { pos, generated, stored: Stored::NotRead })
    }

    /// Takes a column that was made elsewhere. If it is loaded already, or its stored edits could not
    /// be read, nothing happens; [`World::try_insert`] tells the two apart.
    pub fn insert(&mut self, loaded: LoadedColumn) {
        let pos = loaded.pos;
        if let Err(error) = self.try_insert(loaded) {
            tracing::warn!(?pos, %error, "a column is not loaded");
        }
    }

    /// Takes a column that was made elsewhere. If it is loaded already, nothing happens. One whose
    /// loader is older than the world's store gets its stored edits here.
    ///
    /// # Errors
    /// If the store failed for now. The column then stays unloaded.
    pub fn try_insert(&mut self, loaded: LoadedColumn) -> Result<(), StoreError> {
        let LoadedColumn { pos, generated, stored } = loaded;
        if self.column(pos).is_some() {
            return Ok(());
        }
        let edits = match stored {
            Stored::Lost(cause) => {
                self.damage.entry(pos).or_default().push(Damage { region: pos.blocks(), cause });
                self.columns.insert(pos, generated);
                self.changes.columns.insert(pos);
                return Ok(());
            }
            // What is in memory is never older than what is in the store.
            _ if self.edited.contains_key(&pos) => self.edits_in_memory(pos),
            Stored::Read(edits, reading) if reading.is_of(&self.saving.written) => edits,
            Stored::Failed(error) => return Err(error),
            _ => self.loader().read_edits(pos, &generated)?,
        };
        self.adopt(pos, generated, edits);
        self.forget_saved();
        Ok(())
    }

    fn edits_in_memory(&self, pos: ColumnPos) -> StoredEdits {
        let chunk = |(&y, edited): (&i32, &Edited)| {
            Some(StoredChunk { y, patch: edited.patch.clone()?, chunk: None })
        };
        let damage = self.damage.get(&pos).into_iter().flatten();
        StoredEdits {
            chunks: self.edited[&pos].chunks.iter().filter_map(chunk).collect(),
            damage: damage.filter(|damage| damage.region != pos.blocks()).cloned().collect(),
        }
    }

    /// Makes a generated column, with its edits, a part of the world.
    pub(crate) fn adopt(&mut self, pos: ColumnPos, mut column: Column, edits: StoredEdits) {
        let (chunks, damage) = edits.lay_over(pos, &mut column, &mut self.registry);
        if !chunks.is_empty() {
            self.edited.entry(pos).or_default().chunks = chunks;
        }
        self.damage.remove(&pos);
        if !damage.is_empty() {
            self.damage.insert(pos, damage);
        }
        self.columns.insert(pos, column);
        self.changes.columns.insert(pos);
    }

    /// Drops a column's generated blocks and packs its unsaved edits. A column that no generator could
    /// make again stays. Returns whether it went.
    pub fn unload(&mut self, pos: ColumnPos) -> bool {
        if !self.is_generated(pos) || !self.columns.contains_key(&pos) {
            return false;
        }
        self.forget_saved();
        self.pack_cells(pos);
        let column = self.columns.remove(&pos).unwrap_or_default();
        let is_unsaved = |edits: &ColumnEdits| edits.revision > self.saving.forgotten;
        if let Some(mut edits) = self.edited.remove(&pos).filter(is_unsaved) {
            for (&y, edited) in &mut edits.chunks {
                if let (Some(original), None) = (edited.original.take(), &edited.patch) {
                    edited.patch = Some(Patch::between(&original, column.chunk(y), &self.registry));
                }
            }
            self.edited.insert(pos, edits);
        }
        self.changes.columns.insert(pos);
        true
    }

    /// Unloads every column that can be.
    pub fn unload_all(&mut self) {
        self.forget_saved();
        for pos in self.columns().collect::<Vec<_>>() {
            self.unload(pos);
        }
    }

    /// A chunk of a loaded column that is about to change within `touched`, and its bookkeeping.
    pub(crate) fn begin_edit(&mut self, touched: BlockBox) -> (&mut Chunk, &mut Edited, &Registry) {
        let pos = touched.min().chunk();
        self.saving.touch(Key::Chunk(pos));
        if self.far().is_some() {
            self.summaries.touch(touched, self.saving.revision);
        }
        self.edited_box = Some(self.edited_box.map_or(touched, |so_far| so_far.union(touched)));
        if !self.is_generated(pos.column()) {
            self.saving.ungenerated.insert(pos.column());
        }
        // A block hides faces and casts occlusion one step away, diagonals included.
        self.changes.chunks.extend(touched.grown(1).chunks());
        self.changes
            .edits
            .entry(pos)
            .and_modify(|so_far| *so_far = so_far.union(touched))
            .or_insert(touched);

        let chunk = self.columns.entry(pos.column()).or_default().chunk_mut(pos.y);
        let edits = self.edited.entry(pos.column()).or_default();
        edits.revision = self.saving.revision;
        let edited = edits.chunks.entry(pos.y).or_insert_with(|| Edited {
            original: Some(chunk.clone()),
            patch: Some(Patch::Untouched),
        });
        (chunk, edited, &self.registry)
    }
}
