//! When soft shade must be looked at again. It reaches several columns, far past the light that an edit
//! renews, so it follows in the background: a job finds each chunk's fingerprint of it, and only a chunk
//! whose fingerprint has changed is lit again.

use std::sync::Arc;

use cuesta_world::{
    ChunkPos, ColumnPos, World,
    internal::{LightSnapshot, Shelter},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::column::MeshedColumn;

#[derive(Debug, Default)]
pub(super) struct ShadeWatch {
    /// The columns whose bricks of air may have changed.
    changed: FxHashSet<ColumnPos>,
    /// The chunks whose shade has led to columns that were not loaded, and those columns.
    waiting: FxHashMap<ChunkPos, Vec<ColumnPos>>,
    /// Whether any of those may be loaded by now.
    may_have_arrived: bool,
    /// What the chunks of a column share, within one update.
    shelters: FxHashMap<ColumnPos, Arc<Shelter>>,
}

impl ShadeWatch {
    /// A chunk's shelter, if it has one.
    pub(super) fn shelter(&mut self, world: &World, pos: ChunkPos) -> Option<Arc<Shelter>> {
        let take = || Arc::new(Shelter::take(world, pos.column()));
        LightSnapshot::is_sheltered(world, pos)
            .then(|| self.shelters.entry(pos.column()).or_insert_with(take).clone())
    }

    pub(super) fn end_update(&mut self) {
        self.shelters.clear();
    }

    pub(super) fn air_has_changed(&mut self, column: ColumnPos) {
        self.changed.insert(column);
    }

    pub(super) fn columns_have_arrived(&mut self) {
        self.may_have_arrived = !self.waiting.is_empty();
    }

    pub(super) fn wait_for(&mut self, pos: ChunkPos, missing: Vec<ColumnPos>) {
        if !missing.is_empty() {
            self.waiting.insert(pos, missing);
            self.may_have_arrived = true;
        }
    }

    pub(super) fn forget(&mut self, column: ColumnPos) {
        self.waiting.retain(|pos, _| pos.column() != column);
    }

    /// Whether [`take_due`](Self::take_due) may find anything.
    pub(super) fn has_news(&self) -> bool {
        self.may_have_arrived || !self.changed.is_empty()
    }

    /// The chunks whose shade may have changed.
    pub(super) fn take_due(
        &mut self,
        world: &World,
        meshed: &FxHashMap<ColumnPos, MeshedColumn>,
    ) -> Vec<ChunkPos> {
        let mut due = Vec::new();
        if std::mem::take(&mut self.may_have_arrived) {
            let is_loaded = |pos: &ColumnPos| world.column(*pos).is_some();
            let arrived = self.waiting.extract_if(|_, missing| missing.iter().any(is_loaded));
            due.extend(arrived.map(|(pos, _)| pos));
        }
        // Shade can begin only beside a change, but may change wherever there is some already.
        let beside: FxHashSet<_> =
            self.changed.iter().flat_map(|pos| pos.with_neighbors()).collect();
        let is_in_reach = |pos: ColumnPos| {
            let distance = |to: &ColumnPos| pos.x.abs_diff(to.x).max(pos.z.abs_diff(to.z));
            self.changed.iter().any(|to| distance(to) <= Shelter::RADIUS as u32)
        };
        for (&pos, column) in meshed.iter().filter(|_| !beside.is_empty()) {
            if beside.contains(&pos) {
                let begins = |&chunk: &ChunkPos| LightSnapshot::is_sheltered(world, chunk);
                due.extend(column.heights().map(|y| pos.chunk(y)).filter(begins));
            }
            if column.has_been_sheltered && is_in_reach(pos) {
                due.extend(column.sheltered().map(|y| pos.chunk(y)));
            }
        }
        self.changed.clear();
        due
    }
}
