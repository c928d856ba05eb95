//! A failure to read a file, with the file's name.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use crate::{HeightmapError, VoxError};

/// A file could not be read. The message names the file and the cause.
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
}

/// Reads a whole file, unless it has more than `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let io = |cause| FileError::Io { path: path.to_owned(), cause };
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
