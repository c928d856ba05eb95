//! Saving, and saving under another name.

use std::{
    fs,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use cuesta_formats::{Recipe, Source, WorldFile};
use cuesta_world::{Edges, Save};

use super::{Document, DocumentError, DocumentFile};
use crate::paths::{WORLD_EXTENSION, has_extension};

/// All that was unsaved at one moment. Any thread can write it.
pub(crate) struct SaveJob {
    file: Arc<DocumentFile>,
    edits: Save,
    /// The recipe, if the file lacks its pack.
    with_new_pack: Option<Recipe>,
    has_new_pack: Arc<AtomicBool>,
}

impl SaveJob {
    pub(crate) fn write(self) -> Result<(), DocumentError> {
        let failed = |cause| DocumentError::Save { path: self.file.path(), cause };
        // The pack goes first, so that no saved block is without its look.
        if let Some(recipe) = &self.with_new_pack {
            recipe.write_pack(&*self.file).map_err(failed)?;
            self.has_new_pack.store(false, Ordering::Relaxed);
        }
        self.edits.write().map_err(failed)
    }
}

impl Document {
    /// Writes all that is unsaved, on this thread.
    ///
    /// # Errors
    /// If there is no file, or it cannot be written. The edits then stay unsaved.
    pub fn save(&mut self) -> Result<(), DocumentError> {
        self.save_job()?.write()
    }

    /// Saves to a new `.cuesta` file, which is the document's from now on. An old file stays as it was
    /// last saved.
    ///
    /// # Errors
    /// Those of [`Document::create_file`] and [`Document::save`].
    pub fn save_as(&mut self, path: impl AsRef<Path>) -> Result<(), DocumentError> {
        self.create_file(path)?;
        self.save()
    }

    /// The first half of [`Document::save_as`]: gives the world a new file, with a copy of its old one if
    /// it has one. The next save, which may be [in the background](crate::Engine::save_soon), writes the
    /// unsaved edits there.
    ///
    /// # Errors
    /// If the name is taken or does not end in `.cuesta`, or a file fails. Nothing has then changed.
    pub fn create_file(&mut self, path: impl AsRef<Path>) -> Result<(), DocumentError> {
        let path = path.as_ref();
        if !has_extension(path, WORLD_EXTENSION) {
            return Err(DocumentError::WrongExtension(path.to_owned()));
        }
        match &self.recipe {
            Some(recipe) if self.file.is_none() && is_closed_board(recipe) => {
                return Err(DocumentError::ClosedBoard(path.to_owned()));
            }
            Some(recipe) => WorldFile::create(path, recipe)?,
            None => WorldFile::create_empty(path)?,
        }
        let file = WorldFile::open(path)?;
        self.adopt_file(file).inspect_err(|_| drop(fs::remove_file(path)))?;
        self.is_read_only = false;
        Ok(())
    }

    fn adopt_file(&mut self, new: WorldFile) -> Result<(), DocumentError> {
        if let Some(file) = &self.file {
            let to = new.path().to_owned();
            let failed = |cause| DocumentError::Copy { from: file.path(), to, cause };
            return file.move_to(new).map_err(failed);
        }
        let file = DocumentFile::new(new);
        let runs_ticks = self.runs_ticks()?;
        self.world.attach(file.clone())?;
        self.set_runs_ticks(runs_ticks);
        self.file = Some(file);
        self.has_new_pack = Arc::default();
        Ok(())
    }

    pub(crate) fn save_job(&mut self) -> Result<SaveJob, DocumentError> {
        let file = self.file.clone().ok_or(DocumentError::NoFile)?;
        // A tick that cannot be finished is no reason to leave the rest unsaved. Its next update says why.
        if let Err(error) = self.ticks.store(&mut self.world) {
            tracing::warn!(%error, "a part of a tick is saved");
        }
        let edits = self.world.save().ok_or(DocumentError::NoFile)?;
        let has_new_pack = self.has_new_pack.clone();
        let with_new_pack =
            if has_new_pack.load(Ordering::Relaxed) { self.recipe.clone() } else { None };
        Ok(SaveJob { file, edits, with_new_pack, has_new_pack })
    }
}

fn is_closed_board(recipe: &Recipe) -> bool {
    matches!(recipe.source, Source::Board(_)) && recipe.edges == Edges::Closed
}
