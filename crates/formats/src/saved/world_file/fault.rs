//! Why a call on a world file failed: what SQLite's errors mean, and which of them are damage.

use std::io;

use cuesta_world::StoreError;
use rusqlite::{Connection, ErrorCode};

/// Why a call on the file failed.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{0}")]
    Damaged(String),
    #[error("it is open only for reading")]
    ReadOnly,
    #[error("it is busy: another program has locked it")]
    Busy,
    #[error("it has been moved or renamed since it was opened")]
    #[cfg_attr(not(unix), allow(dead_code))]
    Moved,
    #[error("it has been deleted since it was opened")]
    #[cfg_attr(not(unix), allow(dead_code))]
    Deleted,
    #[error("it has been replaced by another file since it was opened")]
    Replaced,
    #[error("it has reached the file-size limit")]
    TooLarge,
    #[error("the disk is full")]
    DiskFull,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Sqlite(rusqlite::Error),
}

/// Only what SQLite says of the file's contents is damage. All else is transient.
impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Busy,
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            // With no code, a value is of the wrong type. `Unknown` is a statement that no longer fits
            // the table.
            None
            | Some(
                ErrorCode::DatabaseCorrupt
                | ErrorCode::NotADatabase
                | ErrorCode::TooBig
                | ErrorCode::Unknown,
            ) => Self::Damaged(error.to_string()),
            Some(_) => Self::Sqlite(error),
        }
    }
}

impl Fault {
    /// In place of SQLite's "disk I/O error", what the system said.
    #[allow(unsafe_code, reason = "a call of SQLite's C interface")]
    pub(super) fn explained(self, connection: &Connection) -> Self {
        let Self::Sqlite(error) = &self else { return self };
        if error.sqlite_error_code() != Some(ErrorCode::SystemIoFailure) {
            return self;
        }
        // SAFETY: the handle is of a connection that is open, and that no other thread is using.
        let code = unsafe { rusqlite::ffi::sqlite3_system_errno(connection.handle()) };
        match io::Error::from_raw_os_error(code) {
            _ if code == 0 => self,
            cause if cause.kind() == io::ErrorKind::FileTooLarge => Self::TooLarge,
            cause => Self::Io(cause),
        }
    }
}

impl From<Fault> for StoreError {
    fn from(fault: Fault) -> Self {
        if matches!(fault, Fault::Damaged(_) | Fault::ReadOnly) {
            Self::new(fault)
        } else {
            Self::transient(fault)
        }
    }
}
