//! What has changed since the last save, and the snapshots that write it.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    fmt,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use rustc_hash::FxHashMap;

use crate::{
    Chunk, ColumnPos, Registry, Store, StoreError, SummaryJob, World, persist::patch::Patch,
    persist::store::Key,
};

#[derive(Default)]
pub(crate) struct Saving {
    pub(crate) store: Option<Arc<dyn Store>>,
    /// Edited columns that no generator makes. They are never loaded, so opening must read them.
    pub(crate) ungenerated: BTreeSet<ColumnPos>,
    /// Goes up with every change.
    pub(crate) revision: u64,
    /// Edits up to this revision need not be kept in memory.
    pub(crate) forgotten: u64,
    /// When each record last changed. Those that have been written since are dropped lazily.
    changed: FxHashMap<Key, u64>,
    pub(crate) written: Arc<Written>,
}

impl Saving {
    pub(crate) fn touch(&mut self, key: Key) {
        self.revision += 1;
        self.changed.insert(key, self.revision);
    }
}

/// How far the store has got. The world shares this with its saves and loaders.
#[derive(Debug, Default)]
pub(crate) struct Written {
    revision: AtomicU64,
    /// Held through a write, so that an older save cannot overtake a newer one.
    turn: Mutex<()>,
    /// How many loads are in flight that began with the store at each revision.
    readers: Mutex<BTreeMap<u64, usize>>,
}

impl Written {
    fn revision(&self) -> u64 {
        self.revision.load(Ordering::Acquire)
    }

    fn readers(&self) -> MutexGuard<'_, BTreeMap<u64, usize>> {
        self.readers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Call this before reading a column's edits, and keep the result for as long as those.
    pub(crate) fn begin_read(self: &Arc<Self>) -> Reading {
        let mut readers = self.readers();
        let revision = self.revision();
        *readers.entry(revision).or_default() += 1;
        Reading { written: self.clone(), revision }
    }

    /// The newest revision that the store had before any load now in flight began.
    fn seen_by_every_reader(&self) -> u64 {
        let readers = self.readers();
        readers.keys().next().copied().unwrap_or_else(|| self.revision())
    }
}

/// A load in flight. It may have read the store before a save, so while it lives, the world keeps
/// that save's edits in memory, where they win over what was read.
#[derive(Debug)]
pub(crate) struct Reading {
    written: Arc<Written>,
    revision: u64,
}

impl Reading {
    pub(crate) fn is_of(&self, written: &Arc<Written>) -> bool {
        Arc::ptr_eq(&self.written, written)
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        if let Entry::Occupied(mut count) = self.written.readers().entry(self.revision) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}

/// A record that the saving thread has yet to pack.
enum Pending {
    Bytes(Option<Arc<[u8]>>),
    Patch(Patch),
    Chunk { original: Chunk, edited: Chunk },
}

/// All that was unsaved in a world at one moment. Taking one copies no blocks, and it can be
/// written on any thread.
pub struct Save {
    store: Arc<dyn Store>,
    registry: Registry,
    records: Vec<(Key, Pending)>,
    summaries: SummaryJob,
    revision: u64,
    written: Arc<Written>,
}

impl Save {
    /// Brings the far summaries up to date, and writes it all as one transaction. If a later save of
    /// the world was written first, there is nothing left to do.
    ///
    /// # Errors
    /// If the store fails. Nothing is lost: the next save has all that this one had.
    pub fn write(self) -> Result<(), StoreError> {
        let _turn = self.written.turn.lock().unwrap_or_else(PoisonError::into_inner);
        if self.written.revision() >= self.revision {
            return Ok(());
        }
        let mut records = self.records();
        self.summaries.add_records(&mut records)?;
        // In order, neighbouring records share the store's pages.
        records.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.store.write(&records)?;
        self.written.revision.store(self.revision, Ordering::Release);
        Ok(())
    }

    /// Its blocks and notes, as [`Store::write`] takes them, for keeping elsewhere when the store is
    /// lost. [`World::recover`] puts them back. This reads nothing, so it has no far summaries.
    pub fn records(&self) -> Vec<(String, Option<Vec<u8>>)> {
        let registry = &self.registry;
        let pack = |(key, pending): &(Key, Pending)| {
            let record = match pending {
                Pending::Bytes(bytes) => bytes.as_ref().map(|bytes| bytes.to_vec()),
                Pending::Patch(patch) => patch.to_record(registry),
                Pending::Chunk { original, edited } => {
                    Patch::between(original, edited, registry).to_record(registry)
                }
            };
            (key.to_string(), record)
        };
        self.records.iter().map(pack).collect()
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Save").field("records", &self.records.len()).finish_non_exhaustive()
    }
}

impl World {
    /// Whether there is anything for a save to write.
    pub fn has_unsaved(&self) -> bool {
        self.saving.revision > self.saving.written.revision()
    }

    /// A snapshot of all that is unsaved, or `None` if the world has no store or is in the middle of
    /// a [transaction](World::transaction). It costs what has changed, not what exists.
    pub fn save(&mut self) -> Option<Save> {
        let store = self.saving.store.clone().filter(|_| !self.journal.is_open())?;
        self.forget_saved();
        let written = self.saving.written.revision();
        self.saving.changed.retain(|_, revision| *revision > written);
        self.saving.changed.insert(Key::Header, self.saving.revision);
        if self.generator_record().is_some() {
            self.saving.changed.insert(Key::Generator, self.saving.revision);
        }
        let keys = self.saving.changed.keys();
        Some(Save {
            store,
            registry: self.registry.clone(),
            records: keys.filter_map(|key| Some((key.clone(), self.pending(key)?))).collect(),
            summaries: self.all_summary_work(),
            revision: self.saving.revision,
            written: self.saving.written.clone(),
        })
    }

    fn pending(&self, key: &Key) -> Option<Pending> {
        Some(match key {
            Key::Header => Pending::Bytes(Some(self.header().into())),
            Key::Generator => Pending::Bytes(self.generator_record().map(Arc::from)),
            Key::Note(name) => Pending::Bytes(self.notes.in_memory(name).flatten()),
            // Those are made as the save is written.
            Key::Summary(_) => return None,
            Key::Chunk(pos) => {
                let edited = &self.edited[&pos.column()].chunks[&pos.y];
                edited.patch.clone().map(Pending::Patch).unwrap_or_else(|| Pending::Chunk {
                    original: edited.original.clone().unwrap_or_default(),
                    edited: self.chunk(*pos).cloned().unwrap_or_default(),
                })
            }
        })
    }

    /// Drops from memory what the store now has, unless it is in a loaded column.
    pub(crate) fn forget_saved(&mut self) {
        let written = self.saving.written.revision();
        self.summaries.forget_through(written);
        let safe = self.saving.written.seen_by_every_reader();
        if safe > self.saving.forgotten {
            self.saving.forgotten = safe;
            self.saving.changed.retain(|_, revision| *revision > safe);
            self.edited
                .retain(|pos, edits| edits.revision > safe || self.columns.contains_key(pos));
            self.saving.changed.shrink_to_fit();
            self.edited.shrink_to_fit();
        }
    }
}
