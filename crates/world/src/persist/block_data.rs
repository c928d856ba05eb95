//! The record of one block's data: the block's name without its state, and then the host's bytes.

use std::sync::Arc;

use super::record::{Reader, Writer, malformed};
use crate::{Block, BlockId, Registry, StoreError};

/// The most bytes that one block carries.
pub(crate) const MAX_BYTES: usize = 1 << 20;

/// A block's name without its state: `chest` for `chest[open=true]`.
pub(crate) fn base_name(block: BlockId, registry: &Registry) -> Option<&str> {
    let name = registry.get(block).map(Block::name)?;
    match name.split_once('[') {
        Some((base, state)) if state.ends_with(']') => Some(base),
        _ => Some(name),
    }
}

/// One block's data, as a store has it.
pub(crate) struct DataRecord {
    /// The [`base_name`] of the block that it was set on.
    pub(crate) owner: String,
    pub(crate) bytes: Arc<[u8]>,
}

impl DataRecord {
    pub(crate) fn write(owner: BlockId, bytes: &[u8], registry: &Registry) -> Vec<u8> {
        let mut record = Writer::default();
        record.text(base_name(owner, registry).unwrap_or_default());
        record.bytes(bytes);
        record.finish(registry)
    }

    pub(crate) fn read(record: &[u8], registry: &Registry) -> Result<Self, StoreError> {
        let mut record = Reader::new(record, MAX_BYTES, registry)?;
        let owner = record.text()?.to_owned();
        let bytes = record.bytes()?;
        if bytes.len() > MAX_BYTES {
            return Err(malformed());
        }
        Ok(Self { owner, bytes: bytes.into() })
    }
}
