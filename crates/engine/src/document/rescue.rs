//! Keeping unsaved edits somewhere else, when the last save of a run has failed.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    time::Duration,
};

use cuesta_formats::WorldFile;

use super::{Document, DocumentError};
use crate::paths::WORLD_EXTENSION;

/// Where unsaved edits are after a [rescue](Document::rescue).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rescue {
    /// In a copy of the whole world, which is now the document's file.
    World(PathBuf),
    /// In a file of only the unsaved edits, for the command `recover`.
    Edits(PathBuf),
    /// Nowhere: no file could be written.
    Failed,
}

impl fmt::Display for Rescue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::World(path) => write!(f, "the whole world is saved as {}", path.display()),
            Self::Edits(path) => write!(
                f,
                "the unsaved edits are in {0}, and the edit command `recover \"{0}\"` puts them back",
                path.display()
            ),
            Self::Failed => {
                f.write_str("no rescue file could be written either, so the unsaved edits are lost")
            }
        }
    }
}

impl Document {
    /// Call this with the error of a last save, before the document is dropped. It writes the unsaved
    /// edits to `NAME-rescue.cuesta`: beside the world, in the working folder, or in the folder for
    /// temporary files. A whole copy of the world is tried first, and then the edits alone.
    ///
    /// It returns [`DocumentError::Unsaved`], which says where they are, or `cause` if nothing was unsaved.
    pub fn rescue(&mut self, cause: DocumentError) -> DocumentError {
        if !self.world.has_unsaved() {
            return cause;
        }
        let mut own_path = PathBuf::from("world.cuesta");
        if let Some(file) = &self.file {
            file.set_timeout(Duration::ZERO);
            own_path = file.path();
        }
        let places = rescue_paths(&own_path);
        let rescue = if let Some(path) = places.iter().find(|path| self.rescue_world(path).is_ok())
        {
            Rescue::World(path.clone())
        } else if let Some(path) = places.iter().find(|path| self.rescue_edits(path).is_ok()) {
            Rescue::Edits(path.clone())
        } else {
            Rescue::Failed
        };
        DocumentError::Unsaved { cause: Box::new(cause), rescue }
    }

    fn rescue_world(&mut self, path: &Path) -> Result<(), DocumentError> {
        self.create_file(path)?;
        self.save().inspect_err(|_| drop(fs::remove_file(path)))
    }

    fn rescue_edits(&mut self, path: &Path) -> Result<(), DocumentError> {
        let save = self.world.save().ok_or(DocumentError::NoFile)?;
        Ok(WorldFile::create_rescue(path, &save, self.recipe.as_ref())?)
    }
}

/// A free name beside the world, in the working folder, and in the folder for temporary files.
fn rescue_paths(world: &Path) -> Vec<PathBuf> {
    let stem = format!("{}-rescue", world.file_stem().unwrap_or_default().display());
    let beside = world.parent().unwrap_or(Path::new(""));
    let mut folders = vec![beside.to_owned(), PathBuf::new(), std::env::temp_dir()];
    folders.dedup();
    folders.iter().map(|folder| free_name(folder, &stem)).collect()
}

/// `stem.cuesta` in a folder, or with the first number that makes it new.
fn free_name(folder: &Path, stem: &str) -> PathBuf {
    let name = |number: u32| match number {
        1 => folder.join(format!("{stem}.{WORLD_EXTENSION}")),
        _ => folder.join(format!("{stem}-{number}.{WORLD_EXTENSION}")),
    };
    (1..10_000).map(name).find(|name| !name.exists()).unwrap_or_else(|| name(1))
}
