//! Named bytes that are undone and saved together with the blocks.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use crate::{
    StoreError, World,
    edit::history::Step,
    persist::store::{Key, NOTES},
};

pub(super) type Value = Option<Arc<[u8]>>;

/// The notes that have been written since the world was opened. The store has the others.
#[derive(Debug, Default)]
pub(super) struct Notes {
    values: BTreeMap<String, (u64, Value)>,
    by_revision: BTreeMap<u64, String>,
}

impl Notes {
    pub(super) fn in_memory(&self, name: &str) -> Option<Value> {
        self.values.get(name).map(|(_, value)| value.clone())
    }
}

impl World {
    /// A note: bytes under a name, in which a game keeps what must agree with the blocks, such as
    /// its buildings.
    ///
    /// # Errors
    /// If the store fails.
    pub fn note(&self, name: &str) -> Result<Option<Arc<[u8]>>, StoreError> {
        match (self.notes.in_memory(name), &self.store) {
            (None, Some(store)) => {
                Ok(store.read(&Key::Note(name.to_owned()).to_string())?.map(Arc::from))
            }
            (value, _) => Ok(value.flatten()),
        }
    }

    /// The names of the notes that start with `prefix`.
    ///
    /// # Errors
    /// If the store fails.
    pub fn note_names(&self, prefix: &str) -> Result<BTreeSet<String>, StoreError> {
        let mut names = BTreeSet::new();
        if let Some(store) = &self.store {
            let keys = store.keys(&format!("{NOTES}{prefix}"))?;
            names.extend(keys.iter().filter_map(|key| key.strip_prefix(NOTES)).map(String::from));
        }
        let newer = self.notes.values.range(prefix.to_owned()..);
        for (name, (_, value)) in newer.take_while(|(name, _)| name.starts_with(prefix)) {
            if value.is_some() {
                names.insert(name.clone());
            } else {
                names.remove(name);
            }
        }
        Ok(names)
    }

    /// Writes a note, or with `None` deletes it. Like an edit, this can be undone.
    ///
    /// # Errors
    /// If the store fails to give the note as it was.
    pub fn set_note(&mut self, name: &str, value: Option<&[u8]>) -> Result<(), StoreError> {
        let old = self.note(name)?;
        self.transaction(|world| {
            if old.as_deref() != value {
                world.write_note(name, value.map(Arc::from));
                world.transactions.push(Step::Note { name: name.into(), value: old });
            }
            Ok(())
        })
    }

    /// Writes or deletes a note for good, outside the undo history: a camera, or a setting.
    pub fn pin_note(&mut self, name: &str, value: Option<&[u8]>) {
        if !self.note(name).is_ok_and(|old| old.as_deref() == value) {
            self.write_note(name, value.map(Arc::from));
        }
    }

    /// Returns the value that it replaces, if that is in memory.
    pub(super) fn write_note(&mut self, name: &str, value: Value) -> Value {
        self.revision += 1;
        self.notes.by_revision.insert(self.revision, name.to_owned());
        let (before, old) = self.notes.values.insert(name.to_owned(), (self.revision, value))?;
        self.notes.by_revision.remove(&before);
        old
    }

    /// A number that goes up with every change to blocks, their data or notes, undoing included.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The names of the notes that have been written or deleted since a [revision](World::revision).
    pub fn notes_since(&self, revision: u64) -> impl Iterator<Item = &str> {
        self.notes.by_revision.range(revision.saturating_add(1)..).map(|(_, name)| name.as_str())
    }
}
