//! A file of only the unsaved edits, for when a world's own file can be neither written nor copied.

use std::path::Path;

use cuesta_world::{Save, Store, StoreError};

use super::WorldFile;
use crate::{FileError, Recipe};

/// JSON: the key of every unsaved record. One that the file lacks had been deleted.
const RESCUED: &str = "rescued";

impl WorldFile {
    /// Writes a save to a new file in place of its own store, which is not even read. That is the
    /// smallest file that keeps the edits. It gets the recipe too if there is room, and then opens as a
    /// world that has no other edits.
    ///
    /// # Errors
    /// If the name is taken, or the file cannot be written.
    pub fn create_rescue(
        path: impl AsRef<Path>,
        save: &Save,
        recipe: Option<&Recipe>,
    ) -> Result<(), FileError> {
        let mut records = save.records();
        let keys: Vec<&str> = records.iter().map(|(key, _)| key.as_str()).collect();
        let keys = serde_json::Value::from(keys).to_string();
        records.push((RESCUED.to_owned(), Some(keys.into_bytes())));
        records.sort_unstable_by(|(key, _), (other, _)| key.cmp(other));
        Self::create_with(path.as_ref(), |file| {
            file.write(&records)?;
            if let Some(recipe) = recipe
                && let Err(error) = recipe.write(file)
            {
                tracing::warn!(%error, "a rescue file has no room for the world's source");
            }
            Ok(())
        })
    }

    /// What [`WorldFile::create_rescue`] wrote, for [`World::recover`](cuesta_world::World::recover).
    ///
    /// # Errors
    /// If this is not such a file, or it cannot be read.
    #[expect(clippy::type_complexity, reason = "the records of `Store::write`")]
    pub fn rescued(&self) -> Result<Vec<(String, Option<Vec<u8>>)>, StoreError> {
        let not_a_rescue =
            || StoreError::new("it is a whole world, which needs no recovering; open it");
        let keys = self.read(RESCUED)?.ok_or_else(not_a_rescue)?;
        let keys: Vec<String> = serde_json::from_slice(&keys).map_err(StoreError::new)?;
        keys.into_iter().map(|key| self.read(&key).map(|record| (key, record))).collect()
    }
}
