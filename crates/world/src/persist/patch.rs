//! How an edited chunk differs from the generated one. This is what is kept, in memory and on disk,
//! of a chunk that is not loaded.

use std::sync::Arc;

use crate::{
    BlockId, Chunk, Registry, StoreError,
    persist::record::{self, Reader, Writer, malformed},
    storage::chunk::Stroke,
    storage::planes::ROWS,
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Patch {
    Untouched,
    Filled(BlockId),
    /// A record of strokes.
    Strokes(Arc<[u8]>),
}

const FILLED: u8 = 0;
const STROKES: u8 = 1;
/// A stroke for every block, at its longest.
const LIMIT: usize = 13 * Chunk::VOLUME as usize + 1;

impl Patch {
    pub(crate) fn between(original: &Chunk, edited: &Chunk, registry: &Registry) -> Self {
        if edited.is_clone_of(original) {
            return Self::Untouched;
        }
        if let Some(block) = edited.as_uniform() {
            let is_same = original.count(block) == Chunk::VOLUME;
            return if is_same { Self::Untouched } else { Self::Filled(block) };
        }
        let strokes = edited.differences(original, 0..64, 0..64);
        if strokes.is_empty() {
            return Self::Untouched;
        }
        let mut record = Writer::default();
        let mut row = 0;
        record.number(STROKES);
        for stroke in strokes {
            record.number(stroke.row - std::mem::replace(&mut row, stroke.row));
            record.word(stroke.mask);
            record.block(stroke.block);
        }
        Self::Strokes(record.finish_for_memory(registry).into())
    }

    pub(crate) fn over(&self, original: &Chunk, registry: &Registry) -> Result<Chunk, StoreError> {
        let mut record = match self {
            Self::Untouched => return Ok(original.clone()),
            Self::Filled(block) => return Ok(Chunk::filled(*block)),
            Self::Strokes(bytes) => Reader::new(bytes, LIMIT, registry)?,
        };
        match record.number()? {
            FILLED => return Ok(Chunk::filled(record.block()?)),
            STROKES => {}
            _ => return Err(malformed()),
        }
        let mut strokes = Vec::new();
        let mut row = 0u16;
        while !record.is_at_end() {
            row = row.saturating_add(record.number()?);
            if usize::from(row) >= ROWS || strokes.len() as u64 == Chunk::VOLUME {
                return Err(malformed());
            }
            strokes.push(Stroke { row, mask: record.word()?, block: record.block()? });
        }
        let mut chunk = original.clone();
        chunk.write(&strokes);
        Ok(chunk)
    }

    /// The same, but it registers the plain colours that are missing, since a name says all of one.
    pub(crate) fn over_adding_colors(
        &self,
        original: &Chunk,
        registry: &mut Registry,
    ) -> Result<Chunk, StoreError> {
        let first_try = self.over(original, registry);
        let (Err(_), Self::Strokes(bytes)) = (&first_try, self) else { return first_try };
        record::add_colors(bytes, registry)?;
        self.over(original, registry)
    }

    /// What a store holds of it.
    pub(crate) fn to_record(&self, registry: &Registry) -> Option<Vec<u8>> {
        match self {
            Self::Untouched => None,
            Self::Filled(block) => {
                let mut record = Writer::default();
                record.number(FILLED);
                record.block(*block);
                Some(record.finish(registry))
            }
            Self::Strokes(bytes) => Some(record::for_store(bytes)),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        if let Self::Strokes(bytes) = self { bytes.len() } else { 0 }
    }
}
