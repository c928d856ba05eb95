//! The loaded columns, and the reasons to keep each: a host's pin, or a recent edit.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::{Chunk, ChunkPos, ColumnPos, storage::resident::Resident};

/// The memory that columns may hold when they were loaded only for an edit or a query.
const TEMPORARY_BYTES: usize = 48 << 20;
/// So many of those stay, whatever they hold.
const TEMPORARY_MINIMUM: usize = 16;
/// Edits make columns grow, so they are measured again after this many more have been loaded.
const MEASURE_EVERY: u64 = 32;

struct Loaded {
    column: Resident,
    /// If nobody but an edit or a query has asked for it: its number among those.
    temporary: Option<u64>,
}

/// A column that was loaded as temporary. It may since have been claimed, or dropped.
struct Temporary {
    pos: ColumnPos,
    number: u64,
    bytes: usize,
}

#[derive(Default)]
pub(super) struct Columns {
    loaded: FxHashMap<ColumnPos, Loaded>,
    pins: FxHashMap<ColumnPos, u32>,
    /// Oldest first.
    temporaries: VecDeque<Temporary>,
    temporary_bytes: usize,
    temporaries_so_far: u64,
}

impl Columns {
    #[inline]
    pub(super) fn get(&self, pos: ColumnPos) -> Option<&Resident> {
        self.loaded.get(&pos).map(|loaded| &loaded.column)
    }

    pub(super) fn chunk(&self, pos: ChunkPos) -> Option<&Chunk> {
        Some(self.get(pos.column())?.blocks.chunk(pos.y))
    }

    /// A column to write to. One that is not there is one that no generator makes, and starts as air.
    #[inline]
    pub(super) fn get_or_add(&mut self, pos: ColumnPos) -> &mut Resident {
        let empty = || Loaded { column: Resident::default(), temporary: None };
        &mut self.loaded.entry(pos).or_insert_with(empty).column
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (ColumnPos, &Resident)> {
        self.loaded.iter().map(|(&pos, loaded)| (pos, &loaded.column))
    }

    pub(super) fn positions(&self) -> impl ExactSizeIterator<Item = ColumnPos> {
        self.loaded.keys().copied()
    }

    pub(super) fn insert(&mut self, pos: ColumnPos, column: Resident) {
        self.loaded.insert(pos, Loaded { column, temporary: None });
    }

    pub(super) fn remove(&mut self, pos: ColumnPos) -> Option<Resident> {
        self.loaded.remove(&pos).map(|loaded| loaded.column)
    }

    /// Returns whether it is the column's first pin.
    pub(super) fn pin(&mut self, pos: ColumnPos) -> bool {
        let count = self.pins.entry(pos).or_default();
        *count = count.saturating_add(1);
        *count == 1
    }

    /// Returns whether that was the column's last pin.
    pub(super) fn unpin(&mut self, pos: ColumnPos) -> bool {
        let Some(count) = self.pins.get_mut(&pos) else { return false };
        *count -= 1;
        *count == 0 && self.pins.remove(&pos).is_some()
    }

    pub(super) fn is_pinned(&self, pos: ColumnPos) -> bool {
        self.pins.contains_key(&pos)
    }

    pub(super) fn pinned(&self) -> impl Iterator<Item = ColumnPos> {
        self.pins.keys().copied()
    }

    /// Lets a column that has just been loaded go again once there are too many of its kind.
    pub(super) fn make_temporary(&mut self, pos: ColumnPos) {
        let Some(loaded) = self.loaded.get_mut(&pos) else { return };
        self.temporaries_so_far += 1;
        let number = self.temporaries_so_far;
        loaded.temporary = Some(number);
        let bytes = Self::bytes(loaded);
        self.temporaries.push_back(Temporary { pos, number, bytes });
        self.temporary_bytes += bytes;
        if number.is_multiple_of(MEASURE_EVERY) {
            self.measure_temporaries();
        }
    }

    /// Keeps a column until it is unloaded.
    pub(super) fn claim(&mut self, pos: ColumnPos) {
        self.loaded.entry(pos).and_modify(|loaded| loaded.temporary = None);
    }

    /// Even a column of air takes room in several tables.
    fn bytes(loaded: &Loaded) -> usize {
        loaded.column.bytes().max(16 << 10)
    }

    fn measure_temporaries(&mut self) {
        self.temporaries.retain_mut(|entry| {
            let loaded =
                self.loaded.get(&entry.pos).filter(|it| it.temporary == Some(entry.number));
            loaded.inspect(|loaded| entry.bytes = Self::bytes(loaded)).is_some()
        });
        self.temporary_bytes = self.temporaries.iter().map(|entry| entry.bytes).sum();
    }

    /// The oldest temporary column, if they hold too much together.
    pub(super) fn pop_surplus(&mut self) -> Option<ColumnPos> {
        while self.temporary_bytes > TEMPORARY_BYTES && self.temporaries.len() > TEMPORARY_MINIMUM {
            let oldest = self.temporaries.pop_front()?;
            self.temporary_bytes -= oldest.bytes;
            if self.loaded.get(&oldest.pos).is_some_and(|it| it.temporary == Some(oldest.number)) {
                return Some(oldest.pos);
            }
        }
        None
    }
}
