//! Making a new file, under a temporary name until it is complete.

use std::{io, path::Path};

use cuesta_world::StoreError;

use super::{WorldFile, database, fault::Fault};
use crate::{FileError, Recipe, files};

impl WorldFile {
    /// Makes a world with no edits. The file appears whole or not at all, and never replaces one.
    ///
    /// # Errors
    /// If the name is taken, or the file cannot be written.
    pub fn create(path: impl AsRef<Path>, recipe: &Recipe) -> Result<(), FileError> {
        Self::create_with(path.as_ref(), |file| recipe.write(file))
    }

    /// The same with no recipe, for a world whose generator is the host's own. Let that
    /// [name itself](cuesta_world::Generator::identity), and the file opens over no other.
    ///
    /// # Errors
    /// If the name is taken, or the file cannot be written.
    pub fn create_empty(path: impl AsRef<Path>) -> Result<(), FileError> {
        Self::create_with(path.as_ref(), |_| Ok(()))
    }

    /// Makes a file whose first records are written by `fill`.
    pub(super) fn create_with(
        path: &Path,
        fill: impl FnOnce(&Self) -> Result<(), StoreError>,
    ) -> Result<(), FileError> {
        if path.symlink_metadata().is_ok() {
            return Err(FileError::Exists { path: path.to_owned() });
        }
        let temporary = files::temporary_beside(path)?.into_temp_path();
        let make = || -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
            create_table(&temporary)?;
            Ok(fill(&Self::open(&temporary)?)?)
        };
        make().map_err(|cause| FileError::unwritable(path, io::Error::other(cause)))?;
        // SQLite would play the journal of a deleted world of this name back into the new one.
        let mut journal = path.as_os_str().to_owned();
        journal.push("-journal");
        let _ = std::fs::remove_file(journal);
        temporary
            .persist_noclobber(path)
            .map_err(|error| FileError::unwritable(path, error.error))?;
        files::sync_folder(path);
        Ok(())
    }
}

fn create_table(path: &Path) -> Result<(), Fault> {
    let connection = database::connect(path)?;
    database::configure(&connection)?;
    database::create_schema(&connection, WorldFile::FORMAT)
}
