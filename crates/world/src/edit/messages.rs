//! Changed blocks as bytes, to send to a copy of the world.
//!
//! A message's body has, for each chunk, how far on its x, y and z are from the last, and its strokes.

use super::strokes;
use crate::{
    BlockBox, ChangeSet, ChunkPos, Registry, StoreError,
    persist::{
        message::{self, Kind},
        record::{Reader, Writer, malformed},
    },
    storage::chunk::Stroke,
};

/// The most chunks in a message, which bounds the work that one can cause.
const MAX_CHUNKS: usize = 1024;
/// A message is ended once its body has this many bytes. The last chunk may add its own limit.
const FULL: usize = 1 << 20;

impl ChangeSet {
    /// The changed blocks as messages for [`World::apply_message`](crate::World::apply_message):
    /// compressed, checksummed, and with blocks by name. A message has at most 1,024 chunks and 5 MiB, so
    /// most sets are one, and a set with no changed block is none.
    ///
    /// It is `None` unless the reader asked for [blocks](crate::FeedDetail::Blocks).
    pub fn to_messages(&self, registry: &Registry) -> Option<Vec<Vec<u8>>> {
        let mut messages = Vec::new();
        let mut changes = self.chunks.iter();
        while changes.len() > 0 {
            let mut record = Writer::default();
            let mut last = ChunkPos::default();
            for change in changes.by_ref().take(MAX_CHUNKS) {
                let strokes = change.strokes()?;
                if !strokes.is_empty() {
                    for (now, before) in change.pos.to_array().into_iter().zip(last.to_array()) {
                        record.signed(now - before);
                    }
                    strokes::write(&strokes, &mut record);
                    last = change.pos;
                }
                if record.len() >= FULL {
                    break;
                }
            }
            if record.len() > 0 {
                messages.push(message::seal(Kind::Changes, record, registry));
            }
        }
        Some(messages)
    }
}

/// Reads a message one chunk at a time.
pub(crate) struct MessageReader {
    record: Reader,
    last: ChunkPos,
    chunks: usize,
}

impl MessageReader {
    pub(crate) fn new(bytes: &[u8], registry: &mut Registry) -> Result<Self, StoreError> {
        let record = message::open(Kind::Changes, bytes, FULL + 16 + strokes::LIMIT, registry)?;
        Ok(Self { record, last: ChunkPos::default(), chunks: 0 })
    }

    pub(crate) fn next_chunk(&mut self) -> Result<Option<(ChunkPos, Vec<Stroke>)>, StoreError> {
        if self.record.is_at_end() {
            return Ok(None);
        }
        let record = &mut self.record;
        self.last = self.last.offset([record.signed()?, record.signed()?, record.signed()?]);
        self.chunks += 1;
        if self.chunks > MAX_CHUNKS || !BlockBox::WORLD.contains(self.last.origin()) {
            return Err(malformed());
        }
        Ok(Some((self.last, strokes::read(record)?)))
    }
}
