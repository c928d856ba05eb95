//! Minecraft's block states, as blocks of a registry.
//!
//! ```text
//! state     one name for a state, however a file writes it
//! numeric   the names of the ids that were used before 1.13
//! ```

pub(crate) mod numeric;
mod state;

use cuesta_world::{BlockId, Registry};
use parking_lot::RwLock;
pub(crate) use state::State;

use crate::{Cause, look::Looks};

/// A registry that grows as the workers meet new states.
pub(crate) struct Blocks(RwLock<Looks>);

impl Blocks {
    pub(crate) fn new(registry: Registry) -> Self {
        Self(RwLock::new(Looks::new(registry)))
    }

    /// It has every block that has been given an id so far.
    pub(crate) fn registry(&self) -> Registry {
        self.0.read().registry.clone()
    }

    pub(crate) fn id(&self, state: &State) -> Result<BlockId, Cause> {
        if state.is_air() {
            return Ok(BlockId::AIR);
        }
        if let Some(id) = self.0.read().registry.find(state.name()) {
            return Ok(id);
        }
        Ok(self.0.write().find_or_add(state)?)
    }

    pub(crate) fn palette(&self, states: &[State]) -> Result<Vec<BlockId>, Cause> {
        states.iter().map(|state| self.id(state)).collect()
    }
}

pub(crate) fn past_the_palette() -> Cause {
    Cause::damaged("a block is not in its palette")
}
