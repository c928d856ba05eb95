//! Models from worlds, and worlds from models.

use crate::{BlockBox, Model, ModelError, Registry, World, storage::builder::ChunkBuilder};

impl Model {
    /// A model of all that is not air in a world's loaded chunks.
    ///
    /// # Errors
    /// As [`Model::new`], or if a loaded chunk is damaged.
    pub fn from_world(world: &World) -> Result<Self, ModelError> {
        if let Some(damage) = world.damage_in(BlockBox::WORLD) {
            return Err(ModelError::Damaged(damage.region.min().chunk()));
        }
        Self::new(world.chunks().flat_map(|(pos, chunk)| {
            chunk.blocks().map(move |(local, block)| (pos.block(local), block))
        }))
    }

    /// A finite world of only this model, for meshing it.
    pub fn to_world(&self, registry: Registry) -> World {
        let chunks = self.by_chunk().into_iter().map(|(pos, blocks)| {
            let mut chunk = ChunkBuilder::default();
            blocks.into_iter().for_each(|(local, block)| chunk.set(local, block));
            (pos, chunk.finish())
        });
        World::from_chunks(registry, self.bounds(), chunks)
    }
}
