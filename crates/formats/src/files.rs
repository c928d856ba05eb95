//! Files that appear whole or not at all.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
};

use tempfile::NamedTempFile;

use crate::FileError;

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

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
    let (path, mut file) = (path.as_ref(), temporary_beside(path.as_ref())?);
    let written = file.as_file_mut().write_all(bytes).and_then(|()| file.as_file().sync_all());
    written
        .and_then(|()| Ok(file.persist(path)?))
        .map_err(|cause| FileError::unwritable(path, cause))?;
    sync_folder(path);
    Ok(())
}
