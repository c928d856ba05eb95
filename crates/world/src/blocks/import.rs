//! Taking blocks from another registry by name, with their textures, as a source names them.

use crate::{BlockId, Registry, RegistryError};

impl Registry {
    /// The id here of another registry's block, unless it is new or only has its place kept.
    pub(crate) fn id_for(&self, other: &Self, block: BlockId) -> Option<BlockId> {
        let theirs = other.get(block)?;
        let id = self.find(theirs.name())?;
        self.get(id).filter(|ours| !ours.is_placeholder() || theirs.is_placeholder()).map(|_| id)
    }

    /// Adds one of its blocks, unless that has an id here.
    pub(crate) fn import(&mut self, other: &Self, id: BlockId) -> Result<(), RegistryError> {
        let Some(block) = other.get(id).filter(|_| self.id_for(other, id).is_none()) else {
            return Ok(());
        };
        if block.name().starts_with('#') {
            return self.find_or_stand_in(block.name()).map(drop);
        }
        let block = block.with_other_tiles(|tile| self.atlas_mut().import(other.atlas(), tile))?;
        self.define(block)
    }
}
