//! Stored edits that cannot be read: finding them, and giving them up.

use crate::{
    BlockBox, ChunkPos, Damage, World,
    edit::history::{Contents, Step},
    persist::patch::Patch,
};

impl World {
    /// The damage that has been met while loading.
    pub fn damage(&self) -> impl Iterator<Item = &Damage> {
        self.damage.values().flatten()
    }

    /// The damage that covers a chunk whose column has been loaded.
    #[inline]
    pub fn damage_at(&self, pos: ChunkPos) -> Option<&Damage> {
        self.damage.get(&pos.column())?.iter().find(|damage| damage.region.contains(pos.origin()))
    }

    /// The first damage in the loaded part of a box. Where there is some, [`World::get`] and
    /// [`World::height`] answer from the generated blocks, so ask this before trusting them.
    pub fn damage_in(&self, region: BlockBox) -> Option<&Damage> {
        let loaded = self.damage.iter().filter(|(pos, _)| self.columns.get(**pos).is_some());
        loaded.flat_map(|(_, list)| list).find(|it| it.region.intersection(region).is_some())
    }

    /// Gives up a damaged chunk's edits, so that it can be edited again. The next save deletes them,
    /// and the [data](World::block_data) of all its blocks. Returns whether the chunk was damaged by
    /// itself, and not with its whole column.
    ///
    /// If the store fails, nothing is given up; [`World::try_load`] or [`World::blocks_with_data`] says why.
    pub fn discard_damage(&mut self, pos: ChunkPos) -> bool {
        self.load(pos.column());
        let is_of_chunk = |damage: &Damage| damage.region == pos.blocks();
        let is_damaged =
            self.damage.get(&pos.column()).is_some_and(|it| it.iter().any(is_of_chunk));
        if self.column(pos.column()).is_none() || !is_damaged {
            return false;
        }
        let Ok(with_data) = self.blocks_with_data(pos.blocks()) else { return false };
        for block in with_data {
            self.discard_data(block);
        }
        self.damage.entry(pos.column()).or_default().retain(|damage| !is_of_chunk(damage));
        self.make_step(Step::Blocks {
            region: pos.blocks(),
            contents: Contents::Whole(Patch::Untouched),
        });
        true
    }
}
