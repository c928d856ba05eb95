//! Keeping unsaved edits somewhere else, when the last save of a run has failed.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, anyhow};
use cuesta_formats::WorldFile;

use crate::{document::Document, output::free_name};

/// How long a program that has been asked to end waits for a file that is locked.
pub(crate) const LAST_WAIT: Duration = Duration::from_secs(2);

impl Document {
    /// Writes the unsaved edits to a new file, and adds to the error where they are. A whole copy of the
    /// world is tried first, and then the edits alone.
    pub(crate) fn rescue(&mut self, error: anyhow::Error) -> anyhow::Error {
        if !self.world.has_unsaved() {
            return error;
        }
        self.file.iter().for_each(|file| file.set_timeout(Duration::ZERO));
        let own = self.file.as_ref().map_or("world.cuesta".into(), |file| file.path());
        let places = rescue_paths(&own);
        if let Some(path) = places.iter().find(|path| self.rescue_whole(path).is_ok()) {
            return anyhow!("{error:#}; the whole world is saved as {}", path.display());
        }
        if let Some(path) = places.iter().find(|path| self.rescue_edits(path).is_ok()) {
            return anyhow!(
                "{error:#}; the unsaved edits are in {0}, and the edit command `recover \"{0}\"` puts \
                 them back",
                path.display()
            );
        }
        anyhow!("{error:#}; no rescue file could be written either, so the unsaved edits are lost")
    }

    fn rescue_whole(&mut self, path: &Path) -> anyhow::Result<()> {
        self.create_file(path)?;
        self.save()?().inspect_err(|_| drop(std::fs::remove_file(path)))
    }

    fn rescue_edits(&mut self, path: &Path) -> anyhow::Result<()> {
        let save = self.world.save().context("it has no file")?;
        Ok(WorldFile::create_rescue(path, &save, Some(&self.recipe))?)
    }
}

/// A free name beside the world, in the working folder, and in the folder for temporary files.
fn rescue_paths(world: &Path) -> Vec<PathBuf> {
    let stem = format!("{}-rescue", world.file_stem().unwrap_or_default().display());
    let beside = world.parent().unwrap_or(Path::new(""));
    let mut folders = vec![beside.to_owned(), PathBuf::new(), std::env::temp_dir()];
    folders.dedup();
    folders.iter().map(|folder| free_name(folder, &stem, "cuesta")).collect()
}
