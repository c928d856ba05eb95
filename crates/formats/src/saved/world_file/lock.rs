//! One writer at a time.
//!
//! SQLite locks a file only during a transaction, and two programs that took turns would each
//! overwrite the other's chunks. So a writer holds two locks, which the system lets go of if it dies:
//!
//! - One is on an empty file beside the world. It works on every system.
//! - One is on a byte of the world itself that SQLite never uses, so that it also keeps out a writer who
//!   comes by a hard link. A lock on the whole file would disturb SQLite's on some systems.
#![allow(unsafe_code, reason = "system calls")]

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

/// Just past the 512 bytes that SQLite locks, in the page that it leaves empty for them.
const LOCKED_BYTE: u32 = 0x4000_0200;

#[derive(Debug)]
pub(super) struct Lock {
    path: PathBuf,
    _lock_file: File,
    _world: Arc<File>,
}

impl Lock {
    /// `None` if another has it. The file is the one at the path, open for writing.
    pub(super) fn take(path: &Path, world: Arc<File>) -> io::Result<Option<Self>> {
        let mut path = path.canonicalize()?.into_os_string();
        path.push("-lock");
        let lock_file = loop {
            let file = File::options().create(true).truncate(false).write(true).open(&path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => return Err(error),
                Ok(()) if is_deleted(&file)? => {}
                Ok(()) => break file,
            }
        };
        let has_byte = lock_byte(&world);
        // Made either way, so that dropping it deletes the lock file.
        let lock = Self { path: path.into(), _lock_file: lock_file, _world: world };
        Ok(has_byte.then_some(lock))
    }
}

/// Returns false if another has the byte. A file system that has no such locks lets everyone in.
#[cfg(any(target_os = "linux", target_os = "android", target_os = "macos"))]
fn lock_byte(file: &File) -> bool {
    use std::os::fd::AsRawFd;

    // SAFETY: `flock` is plain numbers, and the descriptor is open. This kind of lock belongs to the
    // open file and not to the process, so SQLite does not let go of it together with its own.
    let status = unsafe {
        let mut range: libc::flock = std::mem::zeroed();
        range.l_type = libc::F_WRLCK as _;
        range.l_whence = libc::SEEK_SET as _;
        range.l_start = LOCKED_BYTE as _;
        range.l_len = 1;
        libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLK, &raw const range)
    };
    status == 0
        || !matches!(io::Error::last_os_error().raw_os_error(), Some(libc::EAGAIN | libc::EACCES))
}

#[cfg(windows)]
fn lock_byte(file: &File) -> bool {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::{Foundation::ERROR_LOCK_VIOLATION, Storage::FileSystem::LockFile};

    // SAFETY: the handle is open.
    let is_locked = unsafe { LockFile(file.as_raw_handle(), LOCKED_BYTE, 0, 1, 0) != 0 };
    is_locked || io::Error::last_os_error().raw_os_error() != Some(ERROR_LOCK_VIOLATION as i32)
}

#[cfg(not(any(target_os = "linux", target_os = "android", target_os = "macos", windows)))]
fn lock_byte(_: &File) -> bool {
    true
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
