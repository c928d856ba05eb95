//! A world's file, which can be changed for another while the world is open.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard},
    time::Duration,
};

use cuesta_formats::WorldFile;
use cuesta_world::{Records, Store, StoreError};

/// The file of a [`Document`](crate::Document), for any thread. After a
/// [save-as](crate::Document::save_as), it is the new file.
#[derive(Debug)]
pub struct DocumentFile {
    file: RwLock<WorldFile>,
    /// The next file gets it too.
    timeout: Mutex<Duration>,
}

impl DocumentFile {
    pub(super) fn new(file: WorldFile) -> Arc<Self> {
        Arc::new(Self { file: RwLock::new(file), timeout: Mutex::new(WorldFile::TIMEOUT) })
    }

    /// The path that it was opened by.
    pub fn path(&self) -> PathBuf {
        self.current().path().to_owned()
    }

    /// The version of the format that the file is in.
    pub fn format(&self) -> u32 {
        self.current().format()
    }

    /// Sets how long a call waits while another program has the file locked. It is
    /// [`WorldFile::TIMEOUT`] at first; a program that draws frames wants a few milliseconds.
    pub fn set_timeout(&self, timeout: Duration) {
        *self.timeout.lock().unwrap_or_else(PoisonError::into_inner) = timeout;
        self.current().set_timeout(timeout);
    }

    pub(super) fn current(&self) -> RwLockReadGuard<'_, WorldFile> {
        self.file.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Copies every record to `new`, and uses that from now on.
    pub(super) fn move_to(&self, new: WorldFile) -> Result<(), StoreError> {
        let mut file = self.file.write().unwrap_or_else(PoisonError::into_inner);
        new.copy_from(&file)?;
        new.set_timeout(*self.timeout.lock().unwrap_or_else(PoisonError::into_inner));
        *file = new;
        Ok(())
    }
}

impl Store for DocumentFile {
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.current().read(key)
    }

    fn keys(&self, prefix: &str) -> Result<Vec<String>, StoreError> {
        self.current().keys(prefix)
    }

    fn write(&self, records: &[(String, Option<Vec<u8>>)]) -> Result<(), StoreError> {
        self.current().write(records)
    }

    fn write_records(&self, records: &Records) -> Result<(), StoreError> {
        self.current().write_records(records)
    }
}
