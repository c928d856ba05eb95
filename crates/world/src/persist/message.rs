//! Bytes that travel outside a store, and so carry a kind and a checksum of their own.
//!
//! ```text
//! the kind, one byte │ a record │ the CRC-32 of those, little-endian
//! ```

use super::record::{self, Reader, Writer, malformed};
use crate::{
    BlockId, Chunk, Registry, StoreError,
    storage::{
        chunk::planes_of,
        planes::{Packed, ROWS},
    },
};

/// A new layout gets a new number.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Chunk = 1,
    Changes = 2,
    Definitions = 3,
    Greeting = 4,
    Column = 5,
    Patch = 6,
    Forget = 7,
    Request = 8,
}

impl Kind {
    /// What a message says that it is, before it has been checked.
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        use Kind::*;
        let kinds = [Chunk, Changes, Definitions, Greeting, Column, Patch, Forget, Request];
        kinds.into_iter().find(|&kind| bytes.first() == Some(&(kind as u8)))
    }
}

pub(crate) fn seal(kind: Kind, record: Writer, registry: &Registry) -> Vec<u8> {
    wrap(kind, &record.finish(registry))
}

/// The same with no compression, so that its length says what it costs to read.
pub(crate) fn seal_plain(kind: Kind, record: Writer, registry: &Registry) -> Vec<u8> {
    wrap(kind, &record.plain(registry))
}

pub(crate) fn wrap(kind: Kind, record: &[u8]) -> Vec<u8> {
    let mut bytes = [&[kind as u8], record].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Checks a message's kind and checksum, and returns its record.
pub(crate) fn unwrap(kind: Kind, bytes: &[u8]) -> Result<&[u8], StoreError> {
    let (checked, checksum) = bytes.split_last_chunk().ok_or_else(malformed)?;
    if crc32fast::hash(checked) != u32::from_le_bytes(*checksum) {
        return Err(StoreError::new("the checksum does not match"));
    }
    match checked.split_first() {
        Some((&first, record)) if first == kind as u8 => Ok(record),
        _ => Err(StoreError::new("the bytes are of another kind, or from a newer Cuesta")),
    }
}

/// Checks a message from [`seal_plain`]. The registry must have all its blocks.
pub(crate) fn open_plain(
    kind: Kind,
    bytes: &[u8],
    registry: &Registry,
) -> Result<Reader, StoreError> {
    match unwrap(kind, bytes)? {
        record @ [0, ..] => Reader::new(record, 0, registry),
        _ => Err(malformed()),
    }
}

/// Checks a message whose body has at most `limit` bytes, and registers the plain colours that it has.
pub(crate) fn open(
    kind: Kind,
    bytes: &[u8],
    limit: usize,
    registry: &mut Registry,
) -> Result<Reader, StoreError> {
    record::open_adding_colors(unwrap(kind, bytes)?, limit, registry)
}

/// Sixteen planes, and a palette of every block.
const CHUNK_LIMIT: usize = 16 * 8 * ROWS + (3 << 16) + 3;

impl Chunk {
    /// The chunk, compressed and with its blocks by name, so that it means the same in any registry.
    ///
    /// ```
    /// use cuesta_world::{Chunk, LocalPos, Registry};
    ///
    /// let mut ours = Registry::standard();
    /// let mut chunk = Chunk::EMPTY;
    /// chunk.set(LocalPos::new(1, 2, 3), ours.resolve("#ff8000")?);
    ///
    /// let mut theirs = Registry::new();
    /// let copy = Chunk::from_bytes(&chunk.to_bytes(&ours), &mut theirs)?;
    /// assert_eq!(Some(copy.get(LocalPos::new(1, 2, 3))), theirs.find("#ff8000"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_bytes(&self, registry: &Registry) -> Vec<u8> {
        let planes = planes_of(self);
        let mut record = Writer::default();
        record.number(planes.palette.len() as u64);
        planes.palette.iter().for_each(|&block| record.block(block));
        for plane in planes.planes {
            // Most rows are like the one under them, so the differences compress far better.
            let rows = plane.rows();
            for (index, row) in rows.iter().enumerate() {
                record.word(row ^ index.checked_sub(64).map_or(0, |under| rows[under]));
            }
        }
        seal(Kind::Chunk, record, registry)
    }

    /// The reverse of [`Chunk::to_bytes`]. The bytes need not be trusted. Plain colours that the
    /// registry lacks are added to it.
    ///
    /// # Errors
    /// If the bytes are not a chunk or have been changed, or the registry lacks one of its blocks. The
    /// registry is then as it was.
    pub fn from_bytes(bytes: &[u8], registry: &mut Registry) -> Result<Self, StoreError> {
        let mut grown = registry.clone();
        let mut record = open(Kind::Chunk, bytes, CHUNK_LIMIT, &mut grown)?;
        let count: u32 = record.number()?;
        if !(1..=1 << 16).contains(&count) {
            return Err(malformed());
        }
        let palette: Vec<BlockId> = (0..count).map(|_| record.block()).collect::<Result<_, _>>()?;
        let mut packed = Packed::new(palette);
        for plane in packed.planes.iter_mut() {
            let rows = plane.rows_mut();
            for index in 0..ROWS {
                rows[index] = record.word()? ^ index.checked_sub(64).map_or(0, |under| rows[under]);
            }
        }
        if !record.is_at_end() || !packed.is_well_formed() {
            return Err(malformed());
        }
        *registry = grown;
        Ok(Self::seal(packed))
    }
}
