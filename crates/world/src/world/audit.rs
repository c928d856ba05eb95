//! Reading a whole store, to find what is damaged.

use crate::{
    BlockBox, BlockPos, Chunk, Damage, StoreError, TilePos, World, lod,
    persist::patch::Patch,
    persist::store::{self, or_damage},
};

/// What [`World::audit`] found in a store.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// The chunks that have edits, damaged or not.
    pub edited_chunks: u64,
    /// Those that are damaged.
    pub damage: Vec<Damage>,
    /// The tiles whose far summaries are damaged. Nothing is lost with one: it is made again from the
    /// blocks whenever it is needed, and [`World::repair`] replaces it.
    pub damaged_summaries: Vec<TilePos>,
    /// The blocks whose [data](World::block_data) is damaged.
    pub damaged_data: Vec<BlockPos>,
}

impl World {
    /// Reads every stored chunk, far summary and block's data, to count the chunks and find the damage.
    ///
    /// # Errors
    /// If the store fails for now, or cannot even list them.
    pub fn audit(&self) -> Result<Audit, StoreError> {
        let mut audit = Audit::default();
        let Some(store) = &self.store else { return Ok(audit) };
        let mut registry = self.registry.clone();
        for key in store.keys(store::CHUNKS)? {
            let Some(pos) = store::chunk_of(&key) else { continue };
            let Some(record) = or_damage(store.read(&key))?.transpose() else { continue };
            let chunk = record.and_then(|record| {
                Patch::Strokes(record.into()).over_adding_colors(&Chunk::EMPTY, &mut registry)
            });
            audit.edited_chunks += 1;
            if let Err(cause) = chunk {
                audit.damage.push(Damage { region: pos.blocks(), cause });
            }
        }
        for tile in store.keys(store::SUMMARIES)?.iter().filter_map(|key| store::tile_of(key)) {
            if or_damage(lod::read_record(&**store, tile, &registry))?.is_err() {
                audit.damaged_summaries.push(tile);
            }
        }
        for pos in self.blocks_with_data(BlockBox::WORLD)? {
            if or_damage(self.block_data(pos))?.is_err() {
                audit.damaged_data.push(pos);
            }
        }
        Ok(audit)
    }
}
