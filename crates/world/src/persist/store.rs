//! Where edits are kept between runs, and the keys that they are kept under.

use std::{error::Error, fmt, sync::Arc};

use crate::{BlockBox, BlockPos, ChunkPos, ColumnPos, Records, TilePos};

/// A table of records that outlives the process. `cuesta-formats` has one in SQLite.
///
/// Keys are text, and records are small, compressed and name their blocks. It is read on worker
/// threads, also while a write is going on. A store should keep a checksum, and fail rather than
/// return bytes that have changed.
///
/// A read has three outcomes besides a record: `Ok(None)` if there is none, [`StoreError::new`] if it
/// is damaged, and [`StoreError::transient`] if it cannot be read just now.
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

    /// The same for the records of a save. By default they are copied for [`Store::write`]; a store that
    /// takes them as they are needs less than half the memory for a large save.
    ///
    /// # Errors
    /// As [`Store::write`].
    fn write_records(&self, records: &Records) -> Result<(), StoreError> {
        self.write(&records.to_vec())
    }
}

/// A [`Store`] failed, or a [source](crate::Generated) did. Either a record is damaged, or the failure is
/// [transient](StoreError::transient) and the same call may work later.
#[derive(Clone, Debug)]
pub struct StoreError(Fault);

#[derive(Clone, Debug)]
struct Fault {
    cause: Arc<dyn Error + Send + Sync>,
    is_transient: bool,
}

/// The cause of a source's failure for now. A source that is only late has no `cause` of its own.
#[derive(Debug, thiserror::Error)]
struct SourceFault {
    column: ColumnPos,
    #[source]
    cause: Option<Box<dyn Error + Send + Sync>>,
}

impl fmt::Display for SourceFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let corner = self.column.blocks().min();
        write!(f, "the column of blocks at x {}, z {} ", corner.x, corner.z)?;
        match &self.cause {
            Some(cause) => write!(f, "could not be loaded: {cause}"),
            None => write!(f, "has not arrived yet"),
        }
    }
}

impl StoreError {
    /// What is stored is damaged, or makes no sense. The cause may be any error, or just a message.
    pub fn new(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(Fault { cause: cause.into().into(), is_transient: false })
    }

    /// The store has failed for now, as on a lock, a timeout or an I/O error. This says nothing of
    /// what it holds, so a world remembers nothing of it: the call that needed the record fails, and
    /// the next one reads again.
    pub fn transient(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(Fault { cause: cause.into().into(), is_transient: true })
    }

    /// Whether the same call may work later.
    pub fn is_transient(&self) -> bool {
        self.0.is_transient
    }

    pub(crate) fn of_source(
        column: ColumnPos,
        cause: Option<Box<dyn Error + Send + Sync>>,
    ) -> Self {
        Self::transient(SourceFault { column, cause })
    }

    /// The column that a source could not give for now, if that is what happened.
    pub fn column(&self) -> Option<ColumnPos> {
        Some(self.cause().downcast_ref::<SourceFault>()?.column)
    }

    /// Whether nothing is wrong, but a source has said [`NotYet`](crate::Generated::NotYet).
    pub fn is_late(&self) -> bool {
        self.cause().downcast_ref::<SourceFault>().is_some_and(|fault| fault.cause.is_none())
    }

    /// What it was made from.
    pub fn cause(&self) -> &(dyn Error + Send + Sync + 'static) {
        &*self.0.cause
    }
}

/// Sets damage apart from a transient failure, which is the outer error so that `?` passes it on.
pub(crate) fn or_damage<T>(
    read: Result<T, StoreError>,
) -> Result<Result<T, StoreError>, StoreError> {
    match read {
        Err(error) if error.is_transient() => Err(error),
        value_or_damage => Ok(value_or_damage),
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.cause.fmt(f)
    }
}

impl Error for StoreError {}

impl PartialEq for StoreError {
    fn eq(&self, other: &Self) -> bool {
        self.is_transient() == other.is_transient() && self.to_string() == other.to_string()
    }
}

/// The start of every chunk's key.
pub(crate) const CHUNKS: &str = "chunk/";
/// The start of every summary's key.
pub(crate) const SUMMARIES: &str = "far/";
/// What comes before a note's name in its key.
pub(crate) const NOTES: &str = "note/";
/// The start of the key of every block's data.
pub(crate) const BLOCK_DATA: &str = "data/";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    /// The names of the blocks, and where the edits are.
    Header,
    /// The name and version of the generator that the edits lie over.
    Generator,
    Chunk(ChunkPos),
    Summary(TilePos),
    Note(String),
    BlockData(BlockPos),
    /// There only if some block has ever had data, so that other worlds never look for any.
    HasBlockData,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Header => write!(f, "world"),
            Self::Generator => write!(f, "generator"),
            Self::Chunk(pos) => write!(f, "{}{}", chunks_of(pos.column()), pos.y),
            Self::Summary(tile) => {
                write!(f, "{SUMMARIES}{}/{}/{}", tile.level(), tile.index()[0], tile.index()[1])
            }
            Self::Note(name) => write!(f, "{NOTES}{name}"),
            Self::BlockData(pos) => {
                write!(f, "{}{}/{}/{}", block_data_of(pos.chunk().column()), pos.x, pos.y, pos.z)
            }
            Self::HasBlockData => write!(f, "has-data"),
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
    let x = numbers.next()??;
    let z = numbers.next()??;
    let y = numbers.next()??;
    Some(ChunkPos::new(x, y, z))
}

/// The start of the keys of the data of one column's blocks.
pub(crate) fn block_data_of(column: ColumnPos) -> String {
    format!("{BLOCK_DATA}{}/{}/", column.x, column.z)
}

/// The block, within the world, whose data a key is for.
pub(crate) fn block_of(key: &str) -> Option<BlockPos> {
    let after_column = key.strip_prefix(BLOCK_DATA)?.split('/').skip(2);
    let mut numbers = after_column.map(|number| number.parse().ok());
    let pos = BlockPos::new(numbers.next()??, numbers.next()??, numbers.next()??);
    (BlockBox::WORLD.contains(pos) && Key::BlockData(pos).to_string() == key).then_some(pos)
}

/// The tile that a summary's key is for.
pub(crate) fn tile_of(key: &str) -> Option<TilePos> {
    let (level, index) = key.strip_prefix(SUMMARIES)?.split_once('/')?;
    let (x, z) = index.split_once('/')?;
    Some(TilePos::new(level.parse().ok()?, x.parse().ok()?, z.parse().ok()?))
}
