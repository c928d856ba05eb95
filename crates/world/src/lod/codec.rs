//! A tile's summary, changes to one, and the bytes of both.

use std::{collections::BTreeMap, sync::Arc};

use super::cell::Cell;
use crate::{
    Registry, StoreError, TilePos,
    persist::record::{Reader, Writer, malformed},
};

const PLACES: usize = 64 * 64;
/// No cell takes more than 300 bytes.
const LIMIT: usize = 300 * PLACES;

/// The cells of a tile that have edits, by their place: `64 * z + x`.
pub(crate) type Summary = BTreeMap<u16, Cell>;

/// New cells for some places of a tile. `None` is a place that has no edits.
pub(super) type CellChanges = Vec<(u16, Option<Cell>)>;

/// A summary as it is stored. An empty one has no bytes.
pub(super) type Record = Option<Arc<[u8]>>;

pub(super) fn apply(summary: &mut Summary, changes: CellChanges) {
    for (place, cell) in changes {
        match cell {
            Some(cell) => summary.insert(place, cell),
            None => summary.remove(&place),
        };
    }
}

/// The cells of a tile's parent that cover some of its places.
pub(super) fn halve(tile: TilePos, summary: &Summary, mut places: Vec<u16>) -> CellChanges {
    // Each square of four places is known by the one with an even x and an even z.
    const ODD_X_AND_Z: u16 = 1 | 64;
    places.iter_mut().for_each(|place| *place &= !ODD_X_AND_Z);
    places.sort_unstable();
    places.dedup();
    let [corner_x, corner_z] = tile.index().map(|index| 32 * (index & 1) as u16);
    let parent = |first: u16| {
        let quarters = [0, 1, 64, 65].map(|step| summary.get(&(first + step)));
        let place = 64 * (corner_z + first / 128) + corner_x + first % 64 / 2;
        (place, Cell::merge(quarters.into_iter().flatten()))
    };
    places.into_iter().map(parent).collect()
}

pub(super) fn pack(summary: &Summary, registry: &Registry) -> Record {
    if summary.is_empty() {
        return None;
    }
    let mut record = Writer::default();
    let mut last = 0;
    for (&place, cell) in summary {
        record.number(place - last);
        cell.write(&mut record);
        last = place;
    }
    Some(record.finish(registry).into())
}

pub(super) fn unpack(
    record: &Option<impl AsRef<[u8]>>,
    registry: &Registry,
) -> Result<Summary, StoreError> {
    let Some(bytes) = record else { return Ok(Summary::new()) };
    let mut record = Reader::new(bytes.as_ref(), LIMIT, registry)?;
    let mut cells = Vec::new();
    let mut place = 0u16;
    while !record.is_at_end() {
        place = place.saturating_add(record.number()?);
        if usize::from(place) >= PLACES || cells.len() == PLACES {
            return Err(malformed());
        }
        cells.push((place, Cell::read(&mut record)?));
    }
    Ok(cells.into_iter().collect())
}

/// Changes as they wait in memory, oldest first. They are never stored.
#[derive(Clone, Debug, Default)]
pub(super) struct PackedChanges(Vec<Arc<[u8]>>);

impl PackedChanges {
    /// So many parts are merged into one, which drops the changes that later ones have replaced.
    const MAX_PARTS: usize = 32;

    pub(super) fn new(changes: CellChanges, registry: &Registry) -> Self {
        Self(vec![pack_changes(changes, registry)])
    }

    /// Adds later changes. The earlier ones are seldom unpacked for it.
    pub(super) fn push(&mut self, changes: CellChanges, registry: &Registry) {
        self.0.reserve_exact(1);
        self.0.push(pack_changes(changes, registry));
        if self.0.len() >= Self::MAX_PARTS {
            *self = Self::new(self.unpack(registry), registry);
        }
    }

    /// Of several changes to one place, the last counts.
    pub(super) fn unpack(&self, registry: &Registry) -> CellChanges {
        let mut changes = Vec::new();
        for part in &self.0 {
            if let Err(error) = unpack_changes(part, registry, &mut changes) {
                tracing::warn!(%error, "far edits are not shown, as the registry has been replaced");
            }
        }
        changes
    }
}

fn pack_changes(mut changes: CellChanges, registry: &Registry) -> Arc<[u8]> {
    changes.reverse();
    changes.sort_by_key(|(place, _)| *place);
    changes.dedup_by_key(|(place, _)| *place);
    let mut record = Writer::default();
    let mut last = 0;
    for (place, cell) in changes {
        record.number(2 * (place - last) + u16::from(cell.is_some()));
        cell.inspect(|cell| cell.write(&mut record));
        last = place;
    }
    record.finish_for_memory(registry).into()
}

fn unpack_changes(
    bytes: &[u8],
    registry: &Registry,
    changes: &mut CellChanges,
) -> Result<(), StoreError> {
    let mut record = Reader::new(bytes, LIMIT, registry)?;
    let mut place = 0;
    while !record.is_at_end() {
        let step: u16 = record.number()?;
        place += step / 2;
        let has_cell = step % 2 == 1;
        changes.push((place, has_cell.then(|| Cell::read(&mut record)).transpose()?));
    }
    Ok(())
}
