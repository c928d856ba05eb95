//! A world's file, which can be changed for another while the world is open.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard},
    time::Duration,
};

use cuesta_formats::WorldFile;
use cuesta_world::{Records, Store, StoreError};

pub(crate) struct Home {
    file: RwLock<WorldFile>,
    /// The next file gets it too.
    timeout: Mutex<Duration>,
}

impl Home {
    pub(crate) fn new(file: WorldFile) -> Arc<Self> {
        Arc::new(Self { file: RwLock::new(file), timeout: Mutex::new(WorldFile::TIMEOUT) })
    }

    pub(crate) fn set_timeout(&self, timeout: Duration) {
        *self.timeout.lock().unwrap_or_else(PoisonError::into_inner) = timeout;
        self.file().set_timeout(timeout);
    }

    pub(crate) fn file(&self) -> RwLockReadGuard<'_, WorldFile> {
        self.file.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.file().path().to_owned()
    }

    /// Copies every record to `new`, and uses that from now on.
    pub(crate) fn move_to(&self, new: WorldFile) -> Result<(), StoreError> {
        let mut file = self.file.write().unwrap_or_else(PoisonError::into_inner);
        new.copy_from(&file)?;
        new.set_timeout(*self.timeout.lock().unwrap_or_else(PoisonError::into_inner));
        *file = new;
        Ok(())
    }
}

impl Store for Home {
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.file().read(key)
    }

    fn keys(&self, prefix: &str) -> Result<Vec<String>, StoreError> {
        self.file().keys(prefix)
    }

    fn write(&self, records: &[(String, Option<Vec<u8>>)]) -> Result<(), StoreError> {
        self.file().write(records)
    }

    fn write_records(&self, records: &Records) -> Result<(), StoreError> {
        self.file().write_records(records)
    }
}
