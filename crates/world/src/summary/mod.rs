//! Edits as they look from far away, so that far tiles show them without loading a chunk.
//!
//! ```text
//! cell      what was built and dug in one far column, and how four of those become one
//! columns   the cells of single columns of blocks, from their chunks
//! pyramid   a summary of 64×64 cells for each tile of each level, kept up with every edit
//! fold      a generator's far columns, with the cells laid over them
//! ```

mod cell;
mod columns;
mod fold;
mod pyramid;

use std::{collections::BTreeMap, sync::Arc};

use self::cell::Cell;
pub use self::fold::FarView;
pub(crate) use self::pyramid::Pyramid;
use crate::{
    Registry, Store, StoreError, TilePos,
    record::{Reader, Writer, malformed},
    store::Key,
};

/// The cells of a tile that have edits, by `64 * z + x`.
pub(crate) type Summary = BTreeMap<u16, Cell>;

/// A summary in memory.
#[derive(Clone, Debug)]
pub(crate) enum Kept {
    Open(Arc<Summary>),
    Packed(Arc<[u8]>),
}

impl Default for Kept {
    fn default() -> Self {
        Self::Open(Arc::default())
    }
}

impl Kept {
    /// `None` if it is empty.
    pub(crate) fn to_record(&self, registry: &Registry) -> Option<Vec<u8>> {
        let cells = match self {
            Self::Packed(bytes) => return Some(bytes.to_vec()),
            Self::Open(cells) => Some(cells).filter(|cells| !cells.is_empty())?,
        };
        let (mut record, mut last) = (Writer::default(), 0);
        for (&place, cell) in cells.iter() {
            record.number(place - std::mem::replace(&mut last, place));
            cell.write(&mut record);
        }
        Some(record.finish(registry))
    }
}

/// A tile's summary, from memory or else from the store. One that is damaged counts as empty: it
/// is only a picture of the chunks, which are not lost with it.
fn open(
    tile: TilePos,
    kept: Option<Kept>,
    store: Option<&dyn Store>,
    registry: &Registry,
) -> Arc<Summary> {
    let record = match (kept, store) {
        (Some(Kept::Open(cells)), _) => return cells,
        (Some(Kept::Packed(bytes)), _) => Ok(Some(bytes.to_vec())),
        (None, Some(store)) => store.read(&Key::Summary(tile).to_string()),
        (None, None) => Ok(None),
    };
    let cells = record.and_then(|record| record.map(|bytes| unpack(&bytes, registry)).transpose());
    let cells = cells.inspect_err(|error| tracing::warn!(?tile, %error, "far edits are not shown"));
    Arc::new(cells.ok().flatten().unwrap_or_default())
}

fn unpack(bytes: &[u8], registry: &Registry) -> Result<Summary, StoreError> {
    let (mut record, mut place) = (Reader::new(bytes, 256 << 12, registry)?, 0u16);
    let mut cells = Vec::new();
    while !record.is_at_end() {
        place = place.saturating_add(record.number()?);
        if place >= 1 << 12 || cells.len() == 1 << 12 {
            return Err(malformed());
        }
        cells.push((place, Cell::read(&mut record)?));
    }
    Ok(cells.into_iter().collect())
}
