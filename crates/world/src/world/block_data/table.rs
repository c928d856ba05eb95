//! What is in memory of the blocks' data. The store has the rest.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

use rustc_hash::FxHashMap;

use crate::{BlockBox, BlockPos, ColumnPos, edit::history::DataChange};

/// A block's position, ordered so that each column, and each chunk in it, is one range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    column: ColumnPos,
    y: i32,
    z: i32,
    x: i32,
}

impl Place {
    fn of(pos: BlockPos) -> Self {
        Self { column: pos.chunk().column(), y: pos.y, z: pos.z, x: pos.x }
    }

    fn pos(self) -> BlockPos {
        BlockPos::new(self.x, self.y, self.z)
    }

    /// A range that has all of a box, and perhaps more.
    fn range(region: BlockBox) -> RangeInclusive<Self> {
        Self::of(region.min())..=Self::of(region.max())
    }
}

#[derive(Debug, Default)]
pub(in crate::world) struct DataTable {
    /// Whether any block has ever had data, here or in the store. Until then, no write looks for any.
    pub(in crate::world) is_in_use: bool,
    /// The changes that the store may lack. They win over what it has.
    unsaved: BTreeMap<Place, DataChange>,
    /// Changes up to this revision are safely in the store, and have left `unsaved`.
    forgotten: u64,
    /// The blocks that have data, saved or not, in each loaded column that has been written to.
    listed: FxHashMap<ColumnPos, BTreeSet<Place>>,
    /// The world's revision at the last change to each block's data, and the reverse.
    revisions: FxHashMap<BlockPos, u64>,
    by_revision: BTreeMap<u64, BlockPos>,
}

impl DataTable {
    pub(super) fn unsaved(&self, pos: BlockPos) -> Option<&DataChange> {
        self.unsaved.get(&Place::of(pos))
    }

    pub(super) fn unsaved_in(&self, region: BlockBox) -> impl Iterator<Item = &DataChange> {
        let near = self.unsaved.range(Place::range(region)).map(|(_, change)| change);
        near.filter(move |change| region.contains(change.pos))
    }

    /// The blocks whose data has changed since a revision.
    pub(super) fn changed_since(&self, revision: u64) -> impl Iterator<Item = BlockPos> {
        self.by_revision.range(revision.saturating_add(1)..).map(|(_, &pos)| pos)
    }

    /// What a save must write to a store that is at this revision.
    pub(in crate::world) fn unsaved_since(&self, revision: u64) -> Vec<DataChange> {
        self.changed_since(revision).filter_map(|pos| self.unsaved(pos)).cloned().collect()
    }

    /// Returns the unsaved change that it replaces.
    pub(super) fn write(&mut self, change: DataChange, revision: u64) -> Option<DataChange> {
        let place = Place::of(change.pos);
        self.is_in_use = true;
        if let Some(before) = self.revisions.insert(change.pos, revision) {
            self.by_revision.remove(&before);
        }
        self.by_revision.insert(revision, change.pos);
        if let Some(places) = self.listed.get_mut(&place.column) {
            if change.bytes.is_some() {
                places.insert(place);
            } else {
                places.remove(&place);
            }
        }
        self.unsaved.insert(place, change)
    }

    /// Frees the bytes that the store has, now that it is at this revision.
    pub(in crate::world) fn forget_through(&mut self, revision: u64) {
        if revision > self.forgotten {
            for (_, &pos) in self.by_revision.range(self.forgotten + 1..=revision) {
                self.unsaved.remove(&Place::of(pos));
            }
            self.forgotten = revision;
        }
    }

    pub(super) fn is_listed(&self, column: ColumnPos) -> bool {
        self.listed.contains_key(&column)
    }

    /// Takes all the blocks of a column that have data. Writes keep the list up to date.
    pub(super) fn list(&mut self, column: ColumnPos, blocks: BTreeSet<BlockPos>) {
        self.listed.insert(column, blocks.into_iter().map(Place::of).collect());
    }

    /// The blocks with data in a box that lies within one listed column.
    pub(super) fn listed_in(&self, region: BlockBox) -> impl Iterator<Item = BlockPos> {
        let column = self.listed.get(&region.min().chunk().column());
        let near = column.into_iter().flat_map(move |places| places.range(Place::range(region)));
        near.map(|place| place.pos()).filter(move |&pos| region.contains(pos))
    }

    /// Whether it is known, without asking the store, that a block has no data.
    pub(super) fn rules_out(&self, pos: BlockPos) -> bool {
        let place = Place::of(pos);
        !self.is_in_use || self.listed.get(&place.column).is_some_and(|it| !it.contains(&place))
    }

    pub(in crate::world) fn unloaded(&mut self, column: ColumnPos) {
        self.listed.remove(&column);
    }
}
