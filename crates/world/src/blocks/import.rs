//! Taking blocks from another registry by name, with their textures, as a source names them.

use crate::{Block, BlockId, Registry, RegistryError};

impl Registry {
    /// The id here of another registry's block, unless it is new or only has its place kept.
    pub(crate) fn id_for(&self, other: &Self, block: BlockId) -> Option<BlockId> {
        let theirs = other.get(block)?;
        let id = self.find(theirs.name())?;
        self.get(id).filter(|ours| !ours.is_placeholder() || theirs.is_placeholder()).map(|_| id)
    }

    /// The id here of another registry's block of the same name. If there is none, or only a magenta one that
    /// keeps the name's place, it is copied with its textures, and so is a liquid that it stands in.
    ///
    /// # Errors
    /// If the other lacks that id, or there is no room.
    pub fn copy_block(&mut self, other: &Self, id: BlockId) -> Result<BlockId, RegistryError> {
        if let Some(ours) = self.id_for(other, id) {
            return Ok(ours);
        }
        let unknown = || RegistryError::UnknownName { name: id.0.to_string(), similar: None };
        let block = other.get(id).ok_or_else(unknown)?;
        let liquid = block.liquid().and_then(|(name, _)| other.find(name));
        if let Some(liquid) = liquid.filter(|&liquid| self.id_for(other, liquid).is_none()) {
            self.copy_definition(other, &other.blocks()[usize::from(liquid.0)])?;
        }
        self.copy_definition(other, block)?;
        self.find_or_stand_in(block.name())
    }

    /// [Copies](Registry::copy_block) every block of another registry that this one lacks.
    ///
    /// # Errors
    /// If there is no room. Some may then have been copied.
    pub fn copy_blocks(&mut self, other: &Self) -> Result<(), RegistryError> {
        let mut ids = (0..=u16::MAX).take(other.blocks().len()).map(BlockId);
        ids.try_for_each(|id| self.copy_block(other, id).map(drop))
    }

    fn copy_definition(&mut self, other: &Self, block: &Block) -> Result<(), RegistryError> {
        if block.name().starts_with('#') {
            return self.find_or_stand_in(block.name()).map(drop);
        }
        let block = block.with_other_tiles(|tile| self.atlas_mut().import(other.atlas(), tile))?;
        self.define(block)
    }
}
