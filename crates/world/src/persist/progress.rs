//! How far the store has got. A world shares this with its saves and loaders on other threads.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use crate::StoreError;

#[derive(Debug, Default)]
pub(crate) struct Progress {
    /// The world's revision at the last save that was written.
    saved: AtomicU64,
    /// Held through a write, so that an older save cannot overtake a newer one.
    turn: Mutex<()>,
    /// How many loads are in flight that began with the store at each revision.
    readers: Mutex<BTreeMap<u64, usize>>,
}

impl Progress {
    pub(crate) fn saved(&self) -> u64 {
        self.saved.load(Ordering::Acquire)
    }

    /// Writes the save of a revision, unless the store has that one or a later.
    pub(crate) fn advance_to(
        &self,
        revision: u64,
        write: impl FnOnce() -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        if self.saved() < revision {
            write()?;
            self.saved.store(revision, Ordering::Release);
        }
        Ok(())
    }

    fn readers(&self) -> MutexGuard<'_, BTreeMap<u64, usize>> {
        self.readers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Call this before reading a column's edits, and keep the result for as long as those.
    pub(crate) fn begin_read(self: &Arc<Self>) -> Reading {
        let mut readers = self.readers();
        let revision = self.saved();
        *readers.entry(revision).or_default() += 1;
        Reading { progress: self.clone(), revision }
    }

    /// The newest revision that the store had before any load now in flight began.
    pub(crate) fn seen_by_every_reader(&self) -> u64 {
        let readers = self.readers();
        readers.keys().next().copied().unwrap_or_else(|| self.saved())
    }
}

/// A load in flight. It may have read the store before a save, so while it lives, the world keeps
/// that save's edits in memory, where they win over what was read.
#[derive(Debug)]
pub(crate) struct Reading {
    progress: Arc<Progress>,
    revision: u64,
}

impl Reading {
    pub(crate) fn is_of(&self, progress: &Arc<Progress>) -> bool {
        Arc::ptr_eq(&self.progress, progress)
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        if let Entry::Occupied(mut count) = self.progress.readers().entry(self.revision) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}
