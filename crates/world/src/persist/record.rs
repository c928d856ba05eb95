//! The bytes of a stored record.
//!
//! ```text
//! 0, or 1 if the rest is a zlib stream │ count, then each block's name │ the body
//! ```
//!
//! Numbers are LEB128, signed ones zigzagged. The body refers to a block by its place among the
//! names, so a record means the same in any registry.

use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};
use rustc_hash::FxHashMap;

use crate::{Block, BlockId, Registry, StoreError, blocks::registry::is_plain};

/// Room for the names in a record, on top of what its body may need.
const NAMES_LIMIT: usize = (Registry::MAX_NAME + 2) << 16;

pub(crate) fn malformed() -> StoreError {
    StoreError::new("its record is malformed")
}

#[derive(Default)]
pub(crate) struct Writer {
    body: Vec<u8>,
    blocks: Vec<BlockId>,
    places: FxHashMap<BlockId, u64>,
}

impl Writer {
    pub(crate) fn number(&mut self, value: impl Into<u64>) {
        let mut value = value.into();
        while value >= 128 {
            self.body.push(value as u8 | 128);
            value >>= 7;
        }
        self.body.push(value as u8);
    }

    pub(crate) fn signed(&mut self, value: i32) {
        self.number((value << 1 ^ value >> 31) as u32);
    }

    pub(crate) fn word(&mut self, value: u64) {
        self.body.extend(value.to_le_bytes());
    }

    pub(crate) fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.body.extend(bytes);
    }

    pub(crate) fn block(&mut self, block: BlockId) {
        let place = *self.places.entry(block).or_insert_with(|| {
            self.blocks.push(block);
            self.blocks.len() as u64 - 1
        });
        self.number(place);
    }

    /// The size of the body so far.
    pub(crate) fn len(&self) -> usize {
        self.body.len()
    }

    pub(crate) fn finish(self, registry: &Registry) -> Vec<u8> {
        for_store(&self.plain(registry))
    }

    /// A record that waits in memory, and may be unpacked and packed many times. It is compressed only if
    /// it is long; [`for_store`] makes it what [`Writer::finish`] gives.
    pub(crate) fn finish_for_memory(self, registry: &Registry) -> Vec<u8> {
        let plain = self.plain(registry);
        if plain.len() < 2048 { plain } else { for_store(&plain) }
    }

    pub(super) fn plain(self, registry: &Registry) -> Vec<u8> {
        let mut whole = Self::default();
        whole.number(self.blocks.len() as u64);
        for block in self.blocks {
            whole.text(registry.get(block).map_or("air", Block::name));
        }
        whole.body.extend(self.body);
        [&[0][..], &whole.body].concat()
    }
}

/// A record, compressed if it is not yet and would gain from it.
pub(crate) fn for_store(record: &[u8]) -> Vec<u8> {
    match record {
        // Setting up the compressor costs more than a short record can gain.
        [0, rest @ ..] if rest.len() >= 96 => [vec![1], compress_to_vec_zlib(rest, 2)].concat(),
        _ => record.to_vec(),
    }
}

/// The names of the blocks that a record refers to. Its body is not read.
pub(crate) fn names_in(record: &[u8]) -> Result<Vec<String>, StoreError> {
    let bytes = match record {
        [0, rest @ ..] => rest.to_vec(),
        // The names come first, so a record that is cut off at their limit has them all.
        [1, rest @ ..] => decompress_to_vec_zlib_with_limit(rest, NAMES_LIMIT)
            .unwrap_or_else(|cut_off| cut_off.output),
        _ => return Err(malformed()),
    };
    Reader { bytes, at: 0, blocks: Vec::new() }.names()
}

/// Registers the plain colours that a record has, since a name says all of one.
pub(crate) fn add_colors(record: &[u8], registry: &mut Registry) -> Result<(), StoreError> {
    for name in names_in(record)?.iter().filter(|name| is_plain(name)) {
        registry.find_or_stand_in(name).map_err(StoreError::new)?;
    }
    Ok(())
}

/// Opens a record, after registering the plain colours that it has if any is missing.
pub(crate) fn open_adding_colors(
    record: &[u8],
    limit: usize,
    registry: &mut Registry,
) -> Result<Reader, StoreError> {
    Reader::new(record, limit, registry).or_else(|_| {
        add_colors(record, registry)?;
        Reader::new(record, limit, registry)
    })
}

pub(crate) struct Reader {
    bytes: Vec<u8>,
    at: usize,
    blocks: Vec<BlockId>,
}

impl Reader {
    /// Opens a record whose body has at most `limit` bytes.
    pub(crate) fn new(
        record: &[u8],
        limit: usize,
        registry: &Registry,
    ) -> Result<Self, StoreError> {
        let bytes = match record {
            [0, rest @ ..] => rest.to_vec(),
            [1, rest @ ..] => decompress_to_vec_zlib_with_limit(rest, limit + NAMES_LIMIT)
                .map_err(|_| malformed())?,
            _ => return Err(malformed()),
        };
        let mut reader = Self { bytes, at: 0, blocks: Vec::new() };
        for _ in 0..reader.name_count()? {
            let name = reader.text()?;
            let unknown = || StoreError::new(format!("it has an unknown block, {name:?}"));
            let block = registry.find(name).ok_or_else(unknown)?;
            reader.blocks.push(block);
        }
        Ok(reader)
    }

    /// No registry has more names than there are ids.
    fn name_count(&mut self) -> Result<u32, StoreError> {
        Some(self.number()?).filter(|&count| count <= 1 << 16).ok_or_else(malformed)
    }

    /// A count, and so many names.
    pub(crate) fn names(&mut self) -> Result<Vec<String>, StoreError> {
        (0..self.name_count()?).map(|_| self.text().map(String::from)).collect()
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.at == self.bytes.len()
    }

    fn take(&mut self, count: usize) -> Result<&[u8], StoreError> {
        let bytes = self.bytes[self.at..].get(..count).ok_or_else(malformed)?;
        self.at += count;
        Ok(bytes)
    }

    pub(crate) fn number<T: TryFrom<u64>>(&mut self) -> Result<T, StoreError> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.take(1)?[0];
            value |= u64::from(byte & 127) << shift;
            if byte < 128 {
                return T::try_from(value).map_err(|_| malformed());
            }
        }
        Err(malformed())
    }

    pub(crate) fn signed(&mut self) -> Result<i32, StoreError> {
        let value: u32 = self.number()?;
        Ok((value >> 1) as i32 ^ -((value & 1) as i32))
    }

    #[inline]
    pub(crate) fn word(&mut self) -> Result<u64, StoreError> {
        Ok(self.take(8)?.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)))
    }

    pub(crate) fn text(&mut self) -> Result<&str, StoreError> {
        str::from_utf8(self.bytes()?).map_err(|_| malformed())
    }

    pub(crate) fn bytes(&mut self) -> Result<&[u8], StoreError> {
        let length = self.number()?;
        self.take(length)
    }

    pub(crate) fn block(&mut self) -> Result<BlockId, StoreError> {
        let place: usize = self.number()?;
        self.blocks.get(place).copied().ok_or_else(malformed)
    }
}
