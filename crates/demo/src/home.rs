//! A world's file, which can be changed for another while the world is open.

use std::{
    path::PathBuf,
    sync::{Arc, PoisonError, RwLock, RwLockReadGuard},
};

use cuesta_formats::WorldFile;
use cuesta_world::{Store, StoreError};

pub(crate) struct Home(RwLock<WorldFile>);

impl Home {
    pub(crate) fn new(file: WorldFile) -> Arc<Self> {
        Arc::new(Self(RwLock::new(file)))
    }

    fn file(&self) -> RwLockReadGuard<'_, WorldFile> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.file().path().to_owned()
    }

    /// Copies every record to `new`, and uses that from now on. An unreadable one that `new` lacks
    /// is copied as empty, and so is still reported as damaged.
    pub(crate) fn move_to(&self, new: WorldFile) -> Result<(), StoreError> {
        let mut file = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let copy = |key: String| {
            let record = file
                .read(&key)
                .unwrap_or_else(|_| new.read(&key).ok().flatten().or(Some(Vec::new())));
            (key, record)
        };
        new.write(&file.keys("")?.into_iter().map(copy).collect::<Vec<_>>())?;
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
}
