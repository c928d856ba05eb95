//! Notices that a writer's file has been moved, deleted or replaced, before it is trusted or written.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::PathBuf,
    sync::Arc,
    time::SystemTime,
};

use rusqlite::{Connection, OptionalExtension};

use super::{fault::Fault, header::CHANGE_COUNTER_OFFSET};

/// The checksums of the records that say which world a file holds.
type Identity = [Option<i64>; 3];

#[derive(Debug)]
pub(super) struct Watch {
    /// Absolute, as the working folder may change.
    #[cfg_attr(not(unix), allow(dead_code))]
    path: PathBuf,
    /// Kept open, because closing any handle of a file drops SQLite's locks on it.
    file: Arc<File>,
    stamp: FileStamp,
    /// The file has one of these. A commit that reports a failure may have happened all the same.
    identities: Vec<Identity>,
}

/// The file as it was when it was last known to be ours.
#[derive(Debug)]
struct FileStamp {
    modified: SystemTime,
    length: u64,
    /// SQLite's count of commits.
    commits: u32,
}

impl FileStamp {
    fn now(mut file: &File) -> Result<Self, Fault> {
        let metadata = file.metadata()?;
        let mut commits = [0; 4];
        file.seek(SeekFrom::Start(CHANGE_COUNTER_OFFSET))?;
        // A file that has been cut short has had none.
        let _ = file.read(&mut commits)?;
        let commits = u32::from_be_bytes(commits);
        Ok(Self { modified: metadata.modified()?, length: metadata.len(), commits })
    }
}

fn read_identity(connection: &Connection) -> Result<Identity, Fault> {
    let mut statement = connection.prepare_cached("SELECT checksum FROM records WHERE key = ?")?;
    let mut identity = [None; 3];
    for (checksum, key) in identity.iter_mut().zip(["recipe", "generator", "world"]) {
        *checksum = statement.query_row([key], |row| row.get(0)).optional()?;
    }
    Ok(identity)
}

impl Watch {
    pub(super) fn new(
        path: PathBuf,
        file: Arc<File>,
        connection: &Connection,
    ) -> Result<Self, Fault> {
        let identities = vec![read_identity(connection)?];
        Ok(Self { path, stamp: FileStamp::now(&file)?, file, identities })
    }

    /// Checks that the name still leads to the file. If not, the file can be read but not written.
    #[cfg(unix)]
    pub(super) fn check_name(&self) -> Result<(), Fault> {
        use std::{io::ErrorKind, os::unix::fs::MetadataExt};

        let ours = self.file.metadata()?;
        match self.path.metadata() {
            Ok(named) if (named.dev(), named.ino()) == (ours.dev(), ours.ino()) => Ok(()),
            Ok(_) => Err(Fault::Replaced),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            Err(_) if ours.nlink() == 0 => Err(Fault::Deleted),
            Err(_) => Err(Fault::Moved),
        }
    }

    /// Windows lets nobody move or delete a file that SQLite has open.
    #[cfg(not(unix))]
    pub(super) fn check_name(&self) -> Result<(), Fault> {
        Ok(())
    }

    /// Checks that no other world, and no older copy of this one, has been written over the file.
    /// Touching or vacuuming it does no harm.
    pub(super) fn check_contents(&mut self, connection: &Connection) -> Result<(), Fault> {
        let metadata = self.file.metadata()?;
        if metadata.modified()? == self.stamp.modified && metadata.len() == self.stamp.length {
            return Ok(());
        }
        // SQLite would trust its cache, if the other file had had as many commits.
        connection.execute_batch("PRAGMA shrink_memory")?;
        let identity = match read_identity(connection) {
            Err(Fault::Damaged(_)) => return Err(Fault::Replaced),
            found => found?,
        };
        let now = FileStamp::now(&self.file)?;
        if now.commits < self.stamp.commits || !self.identities.contains(&identity) {
            return Err(Fault::Replaced);
        }
        self.stamp = now;
        self.identities = vec![identity];
        Ok(())
    }

    /// Takes note of what a transaction is about to commit. The next check finds out whether it did.
    pub(super) fn before_commit(&mut self, transaction: &Connection) -> Result<(), Fault> {
        self.identities.push(read_identity(transaction)?);
        Ok(())
    }

    /// Keeps only the identity that has just been committed.
    pub(super) fn after_commit(&mut self) {
        self.identities.drain(..self.identities.len() - 1);
        // Should this fail, the next check looks at the contents instead.
        if let Ok(now) = FileStamp::now(&self.file) {
            self.stamp = now;
        }
    }
}
