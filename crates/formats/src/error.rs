//! A failure to read or write a file, with the file's name.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use cuesta_world::PackError;

use crate::{HeightmapError, RecipeError, VoxError};

/// A file could not be read or written. The message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum FileError {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{}: the file is larger than the limit of {} MiB", path.display(), limit >> 20)]
    TooLarge { path: PathBuf, limit: u64 },
    #[error("{}: {cause}", path.display())]
    Vox { path: PathBuf, cause: VoxError },
    #[error("{}: {cause}", path.display())]
    Heightmap { path: PathBuf, cause: HeightmapError },
    #[error("{}, {cause}", path.display())]
    Pack { path: PathBuf, cause: PackError },
    #[error("{}: cannot be written: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("{}: it exists already, and is not overwritten", path.display())]
    Exists { path: PathBuf },
    #[error("{}: not a Cuesta world", path.display())]
    NotAWorld { path: PathBuf },
    #[error("{}: it is of format {format}, from a newer Cuesta; upgrade to open it", path.display())]
    NewerFormat { path: PathBuf, format: u32 },
    #[error("{}: it is in use: another program has it open for writing", path.display())]
    InUse { path: PathBuf },
    #[error("{}: {cause}", path.display())]
    World { path: PathBuf, cause: RecipeError },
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

/// Why a world could not be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum ExportError {
    #[error("there is nothing to export")]
    Empty,
    #[error("it is too large to export: the limit is {limit} {what}")]
    TooLarge { what: &'static str, limit: u64 },
    #[error(
        "it has more than the 255 colours that a .vox file can hold; a .glb file has no such limit"
    )]
    TooManyColors,
    #[error("only land that is made of heights can be smooth")]
    NotLand,
}

/// Reads a whole file, unless it has more than `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let io = |cause| FileError::io(path, cause);
    let file = File::open(path).map_err(io)?;
    let mut bytes = Vec::new();
    // A pipe has no length to check beforehand, so the read is capped as well.
    if file.metadata().map_err(io)?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes).map_err(io)? as u64 > limit
    {
        return Err(FileError::TooLarge { path: path.to_owned(), limit });
    }
    Ok(bytes)
}
