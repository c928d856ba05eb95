//! Which meshes and light a world's changes make stale.

use cuesta_world::{
    BlockBox, ChangeSet, ColumnChange, FeedDetail, World,
    internal::{LightSnapshot, Octants},
};

use super::{Reason, Remesher, chunk_job::Stale, column::MeshedColumn};

impl Remesher {
    pub(super) fn read_changes(&mut self, world: &mut World) -> ChangeSet {
        if let Some(changes) = self.reader.as_ref().and_then(|reader| world.read_changes(reader)) {
            return changes;
        }
        let reader = self.reader.insert(world.subscribe(FeedDetail::Regions));
        world.read_changes(reader).unwrap_or_default()
    }

    /// A column can be meshed for as long as it and the eight round it are loaded.
    pub(super) fn follow_columns(&mut self, world: &World, changes: &ChangeSet) {
        for &(pos, change) in &changes.columns {
            match change {
                ColumnChange::Loaded => self.shade.columns_have_arrived(),
                ColumnChange::Replaced if self.is_lit => self.shade.air_has_changed(pos),
                _ => {}
            }
        }
        for pos in changes.columns.iter().flat_map(|(pos, _)| pos.with_neighbors()) {
            match (world.surface(pos), self.columns.get(&pos)) {
                (None, _) => self.forget(pos),
                (Some(heights), None) if self.takes_all && !heights.is_empty() => {
                    self.take_on(pos, MeshedColumn::default());
                }
                // It was meshed with other blocks in it or beside it.
                (Some(heights), Some(column)) if !self.waiting.contains(&pos) => {
                    let chunks = column.heights().chain(heights).map(|y| pos.chunk(y));
                    self.direct.next.extend(chunks.map(|chunk| (chunk, Stale::ALL)));
                }
                (Some(_), _) => {}
            }
        }
    }

    /// A world with no generator holds only edits. Those from before the first update are one batch too.
    pub(super) fn mesh_waiting_as_one_edit(&mut self, world: &World) {
        for pos in std::mem::take(&mut self.waiting) {
            for y in world.surface(pos).into_iter().flatten() {
                self.columns.entry(pos).and_modify(|column| column.expect(y));
                self.recorded.next.insert(pos.chunk(y), Stale::ALL);
            }
        }
    }

    pub(super) fn follow_writes(&mut self, world: &World, changes: &ChangeSet, reason: Reason) {
        for change in &changes.chunks {
            let written = if reason == Reason::Recorded { change.recorded } else { change.direct };
            if let Some(written) = written {
                self.mark_meshes(world, written, reason);
                if self.is_lit {
                    self.mark_light(LightSnapshot::reach(world, written), reason);
                    // In a column that is meshed, its next job finds out whether this is so.
                    let pos = change.pos.column();
                    if !self.columns.contains_key(&pos) || self.waiting.contains(&pos) {
                        self.shade.air_has_changed(pos);
                    }
                }
            }
        }
    }

    fn mark_meshes(&mut self, world: &World, written: BlockBox, reason: Reason) {
        // A block hides faces and casts occlusion one step away, diagonals included.
        for chunk in written.grown(1).chunks() {
            let pos = chunk.column();
            if self.takes_all && !self.columns.contains_key(&pos) && world.surface(pos).is_some() {
                // It was empty, so it has only what edits have put there.
                self.columns.insert(pos, MeshedColumn::default());
            }
            if self.columns.contains_key(&pos) {
                self.waves(reason).next.entry(chunk).or_default().mesh = true;
            }
        }
    }

    fn mark_light(&mut self, reach: BlockBox, reason: Reason) {
        let heights = reach.min().chunk().y..=reach.max().chunk().y;
        for pos in reach.columns() {
            let meshed = self.columns.get(&pos).into_iter().flat_map(MeshedColumn::heights);
            let reached: Vec<i32> = meshed.filter(|y| heights.contains(y)).collect();
            for chunk in reached.into_iter().map(|y| pos.chunk(y)) {
                self.waves(reason).next.entry(chunk).or_default().light |=
                    Octants::reached(chunk, reach);
            }
        }
    }
}
