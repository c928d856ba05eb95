//! Bringing Minecraft's blocks into a document, which then keeps their looks.

use std::{
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use cuesta_minecraft::{Cause, MinecraftError, Resources, Schematic};
use cuesta_world::{BlockId, Model, Registry, RegistryError};

use super::Document;

impl Document {
    /// Says what the Minecraft blocks that commands add from now on look like. Those that the world has
    /// keep their look. A document with a recipe saves the looks too.
    pub fn set_resources(&mut self, resources: Resources) {
        self.resources = resources;
    }

    pub(crate) fn open_schematic(&self, path: &Path) -> Result<Schematic, MinecraftError> {
        Schematic::open(path, &self.resources)
    }

    pub(crate) fn add_schematic(&mut self, schematic: &Schematic) -> Result<Model, Cause> {
        let model = schematic.to_model(self.world.registry_mut())?;
        self.keep_looks()?;
        Ok(model)
    }

    /// `None` if there is no look for it.
    pub(crate) fn add_minecraft_block(&mut self, name: &str) -> Result<Option<BlockId>, Cause> {
        let block = self.resources.add_block(name, self.world.registry_mut())?;
        if block.is_some() {
            self.keep_looks()?;
        }
        Ok(block)
    }

    /// Has the next save store every block whose name has a namespace.
    fn keep_looks(&mut self) -> Result<(), RegistryError> {
        let Some(recipe) = &mut self.recipe else { return Ok(()) };
        let (registry, mut kept) =
            (self.world.registry(), recipe.extra_blocks.clone().unwrap_or_else(Registry::new));
        for (id, _) in
            (0..=u16::MAX).zip(registry.blocks()).filter(|(_, block)| block.name().contains(':'))
        {
            kept.copy_block(registry, BlockId(id))?;
        }
        recipe.extra_blocks = Some(kept);
        self.has_new_pack = Arc::new(AtomicBool::new(true));
        Ok(())
    }
}
