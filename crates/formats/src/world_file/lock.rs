//! One writer at a time.
//!
//! SQLite locks a file only during a transaction, and two programs that took turns would each
//! overwrite the other's chunks. Systems disagree on whether another lock on the same file disturbs
//! SQLite's, so this one is on an empty file beside it. The system lets go of it if the process dies.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

#[derive(Debug)]
pub(crate) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// `None` if another has it. The path is that of a file which exists.
    pub(crate) fn take(world: &Path) -> io::Result<Option<Self>> {
        let mut path = world.canonicalize()?.into_os_string();
        path.push("-lock");
        loop {
            let file = File::options().create(true).truncate(false).write(true).open(&path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => return Err(error),
                Ok(()) if is_deleted(&file)? => {}
                Ok(()) => return Ok(Some(Self { path: path.into(), _file: file })),
            }
        }
    }
}

/// Whether the last writer left between the opening of the file and its locking.
fn is_deleted(file: &File) -> io::Result<bool> {
    #[cfg(unix)]
    return Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) == 0);
    #[cfg(not(unix))]
    file.metadata().map(|_| false)
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that is left behind does no harm.
        let _ = fs::remove_file(&self.path);
    }
}
