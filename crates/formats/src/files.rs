//! Reading a file up to a limit, and writing one so that it appears whole or not at all.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use tempfile::NamedTempFile;

use crate::FileError;

/// Reads a whole file, unless it has more than `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let unreadable = |cause| FileError::io(path, cause);
    let too_large = || FileError::TooLarge { path: path.to_owned(), limit };
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > limit {
        return Err(too_large());
    }
    // A pipe has no length to check beforehand, so the read is capped as well.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A new, empty file in the same folder, from which it can be renamed to `path` in one step.
pub(crate) fn temporary_beside(path: &Path) -> Result<NamedTempFile, FileError> {
    if path.is_dir() {
        return Err(FileError::unwritable(path, io::Error::other("it is a folder")));
    }
    // Opened by hand, so that the file gets the usual permissions and not a temporary's.
    let made = tempfile::Builder::new()
        .prefix(".cuesta")
        .make_in(folder_of(path), |path| File::create_new(path));
    made.map_err(|cause| FileError::unwritable(path, cause))
}

/// Makes a new name last through a power cut, on the systems that can.
pub(crate) fn sync_folder(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

/// Finds out before a long job, and not after it, whether [`write_whole`] could write a file.
///
/// # Errors
/// If it could not.
pub fn check_writable(path: impl AsRef<Path>) -> Result<(), FileError> {
    temporary_beside(path.as_ref()).map(drop)
}

/// Writes a temporary file, and gives it its name only when it is complete.
///
/// # Errors
/// If it cannot be written. A file that had the name is then untouched.
pub fn write_whole(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), FileError> {
    let path = path.as_ref();
    let unwritable = |cause| FileError::unwritable(path, cause);
    let mut file = temporary_beside(path)?;
    file.as_file_mut().write_all(bytes).map_err(unwritable)?;
    file.as_file().sync_all().map_err(unwritable)?;
    file.persist(path).map_err(|failure| unwritable(failure.error))?;
    sync_folder(path);
    Ok(())
}
