//! Minecraft's block states, as blocks of a registry that grows as the workers meet new ones.

use cuesta_world::{BlockId, Registry};
use parking_lot::RwLock;

use crate::{Cause, Resources, look::Looks, state::State};

pub(crate) struct Blocks(RwLock<Looks>);

impl Blocks {
    pub(crate) fn new(resources: &Resources) -> Self {
        Self(RwLock::new(Looks::new(resources)))
    }

    /// It has every block that has been given an id so far.
    pub(crate) fn registry(&self) -> Registry {
        self.0.read().registry.clone()
    }

    /// The names so far that have no look.
    pub(crate) fn unknown(&self) -> Vec<String> {
        self.0.read().unknown.iter().cloned().collect()
    }

    pub(crate) fn id(&self, state: &State) -> Result<BlockId, Cause> {
        if state.is_air() {
            return Ok(BlockId::AIR);
        }
        if let Some(id) = self.0.read().registry.find(state.name()) {
            return Ok(id);
        }
        self.0.write().find_or_add(state)
    }

    pub(crate) fn palette(&self, states: &[State]) -> Result<Vec<BlockId>, Cause> {
        states.iter().map(|state| self.id(state)).collect()
    }
}

impl Resources {
    /// Adds a block state to a registry, unless it is there, such as `minecraft:oak_stairs[facing=east]`. It is
    /// `None` if there is no look for it.
    ///
    /// # Errors
    /// If a pack cannot be read, or the registry has no room.
    pub fn add_block(&self, name: &str, registry: &mut Registry) -> Result<Option<BlockId>, Cause> {
        let blocks = Blocks::new(self);
        let id = blocks.id(&State::parse(name))?;
        Ok(blocks
            .unknown()
            .is_empty()
            .then(|| registry.copy_block(&blocks.registry(), id))
            .transpose()?)
    }
}

pub(crate) fn past_the_palette() -> Cause {
    Cause::damaged("a block is not in its palette")
}
