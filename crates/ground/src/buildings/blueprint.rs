//! What can be built.

use std::hash::BuildHasher;

use cuesta_world::{Model, Registry, StoreError, World};
use rustc_hash::FxBuildHasher;

use super::notes;
use crate::{GroundError, catalog};

/// A model with a name, ready to be placed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blueprint {
    name: String,
    model: Model,
}

impl Blueprint {
    /// Any model as a building. Its lowest blocks stand on the ground.
    pub fn new(name: impl Into<String>, model: &Model) -> Self {
        Self { name: name.into(), model: model.moved_to([0; 3]) }
    }

    /// The names of the built-in buildings. They are made for cells of 4 blocks, and face south.
    pub fn built_in_names() -> impl ExactSizeIterator<Item = &'static str> {
        catalog::names()
    }

    /// A built-in building, by its name in any letter case.
    ///
    /// # Errors
    /// If there is none of that name, or the registry lacks a block of the default pack.
    pub fn built_in(name: &str, registry: &mut Registry) -> Result<Self, GroundError> {
        let design =
            catalog::find(name).ok_or_else(|| GroundError::NoBlueprint(name.to_owned()))?;
        let mut blocks = Vec::new();
        for (point, block_name) in design.plan.blocks() {
            blocks.push((point.into(), registry.resolve(block_name)?));
        }
        Ok(Self::new(design.name, &Model::new(blocks)?))
    }

    /// What buildings made from it are called.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its blocks, with the box round them starting at (0, 0, 0).
    pub fn model(&self) -> &Model {
        &self.model
    }

    pub(super) fn size(&self) -> [u32; 3] {
        self.model.bounds().size().map(|side| side as u32)
    }

    /// Stores its model in a world, unless an equal one is there, and returns the model's key.
    ///
    /// The key is the model's hash, or the next number that no other model has.
    pub(super) fn store_model(&self, world: &mut World) -> Result<u64, StoreError> {
        // A few damaged keys are passed over. More mean a store that calls every failure damage.
        const MAX_DAMAGED_KEYS: u32 = 8;

        let bytes = self.model.to_bytes(world.registry());
        let mut key = FxBuildHasher.hash_one(&bytes);
        let mut damaged_keys = 0;
        loop {
            match world.note(&notes::model(key)) {
                Ok(None) => break,
                Ok(Some(stored)) if *stored == *bytes => break,
                Ok(Some(_)) => {}
                Err(error) if error.is_transient() || damaged_keys == MAX_DAMAGED_KEYS => {
                    return Err(error);
                }
                Err(_) => damaged_keys += 1,
            }
            key = key.wrapping_add(1);
        }
        world.set_note(&notes::model(key), Some(&bytes))?;
        Ok(key)
    }
}
