//! A failure to read or write a file, with the file's name.

use std::{
    io,
    path::{Path, PathBuf},
};

use cuesta_world::PackError;

use super::{HeightmapError, RecipeError, VoxError};

/// A file could not be read or written. The message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// It could not be read.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// It is past a limit.
    #[error("{}: the file is larger than the limit of {} MiB", path.display(), limit >> 20)]
    TooLarge {
        /// The file.
        path: PathBuf,
        /// The most that is allowed.
        limit: u64,
    },
    /// It is not a scene that can be loaded.
    #[error("{}: {cause}", path.display())]
    Vox {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: VoxError,
    },
    /// It is not a heightmap that can be loaded.
    #[error("{}: {cause}", path.display())]
    Heightmap {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: HeightmapError,
    },
    /// Something in a block pack is wrong.
    #[error("{}, {cause}", path.display())]
    Pack {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: PackError,
    },
    /// It could not be written.
    #[error("{}: cannot be written: {cause}", path.display())]
    Unwritable {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// A new world's name is taken.
    #[error("{}: it exists already, and is not overwritten", path.display())]
    Exists {
        /// The file.
        path: PathBuf,
    },
    /// It is another kind of file.
    #[error("{}: not a Cuesta world", path.display())]
    NotAWorld {
        /// The file.
        path: PathBuf,
    },
    /// A later release wrote it.
    #[error("{}: it is of format {format}, from a newer Cuesta; upgrade to open it", path.display())]
    NewerFormat {
        /// The file.
        path: PathBuf,
        /// Its version.
        format: u32,
    },
    /// It has another writer.
    #[error("{}: it is in use: another program has it open for writing", path.display())]
    InUse {
        /// The file.
        path: PathBuf,
    },
    /// A saved world is damaged.
    #[error("{}: {cause}", path.display())]
    World {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: RecipeError,
    },
}

impl FileError {
    pub(crate) fn io(path: &Path, cause: io::Error) -> Self {
        Self::Io { path: path.to_owned(), cause }
    }

    pub(crate) fn unwritable(path: &Path, cause: io::Error) -> Self {
        Self::Unwritable { path: path.to_owned(), cause }
    }

    #[cfg(feature = "sqlite")]
    pub(crate) fn world(path: &Path, cause: impl Into<RecipeError>) -> Self {
        Self::World { path: path.to_owned(), cause: cause.into() }
    }
}
