//! Where edits are kept between runs, and the keys that they are kept under.

use std::{error::Error, fmt, sync::Arc};

use crate::{ChunkPos, ColumnPos, TilePos};

/// A table of records that outlives the process. `cuesta-formats` has one in SQLite.
///
/// Keys are text, and records are small, compressed and name their blocks. It is read on worker
/// threads, also while a write is going on. A store should keep a checksum, and fail rather than
/// return bytes that have changed.
pub trait Store: Send + Sync {
    /// The record under a key, if there is one.
    ///
    /// # Errors
    /// If it cannot be read or is damaged.
    fn read(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError>;

    /// Every key that starts with `prefix`. It should cost what it finds, not what there is.
    ///
    /// # Errors
    /// If they cannot be read.
    fn keys(&self, prefix: &str) -> Result<Vec<String>, StoreError>;

    /// Writes records, and deletes those that are `None`: all of them or none, and for good by the
    /// time that it returns.
    ///
    /// # Errors
    /// If they cannot be written. The store is then as it was.
    fn write(&self, records: &[(String, Option<Vec<u8>>)]) -> Result<(), StoreError>;
}

/// A [`Store`] failed, or gave a record that makes no sense.
#[derive(Clone, Debug)]
pub struct StoreError(Arc<dyn Error + Send + Sync>);

impl StoreError {
    /// An error with any cause, or with just a message.
    pub fn new(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(cause.into().into())
    }

    /// What it was made from.
    pub fn cause(&self) -> &(dyn Error + Send + Sync + 'static) {
        &*self.0
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Error for StoreError {}

impl PartialEq for StoreError {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

/// The start of every chunk's key.
pub(crate) const CHUNKS: &str = "chunk/";
/// The start of every summary's key.
pub(crate) const SUMMARIES: &str = "far/";
/// What comes before a note's name in its key.
pub(crate) const NOTES: &str = "note/";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    /// The names of the blocks, and where the edits are.
    Header,
    Chunk(ChunkPos),
    Summary(TilePos),
    Note(String),
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Header => write!(f, "world"),
            Self::Chunk(pos) => write!(f, "{}{}", chunks_of(pos.column()), pos.y),
            Self::Summary(tile) => {
                write!(f, "{SUMMARIES}{}/{}/{}", tile.level(), tile.index()[0], tile.index()[1])
            }
            Self::Note(name) => write!(f, "{NOTES}{name}"),
        }
    }
}

/// The start of the keys of one column's chunks.
pub(crate) fn chunks_of(column: ColumnPos) -> String {
    format!("{CHUNKS}{}/{}/", column.x, column.z)
}

/// The chunk that a key is for.
pub(crate) fn chunk_of(key: &str) -> Option<ChunkPos> {
    let mut numbers = key.strip_prefix(CHUNKS)?.split('/').map(|number| number.parse().ok());
    let (x, z, y) = (numbers.next()??, numbers.next()??, numbers.next()??);
    Some(ChunkPos::new(x, y, z))
}
