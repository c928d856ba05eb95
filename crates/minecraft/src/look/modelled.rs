//! The models that a pack gives to a block state.

use std::sync::Arc;

use cuesta_world::Face;
use rustc_hash::FxHashMap;

use super::shape::{Family, SIDES};
use crate::{
    Cause, Resources,
    pack::{BlockStates, Model, Placement},
    state::State,
    vanilla::Vanilla,
};

/// The faces that the keys of [`SIDES`] stand for.
const SIDE_FACES: [Face; 4] = [Face::NegZ, Face::NegX, Face::PosZ, Face::PosX];

/// One of the models of a state.
pub(super) struct Placed {
    pub(super) model: Arc<Model>,
    pub(super) placement: Placement,
    /// The sides that must be joined, or must not be, for it to be there.
    pub(super) when_joined: Vec<(Face, bool)>,
}

/// Reads each file once.
pub(super) struct Modelled {
    resources: Resources,
    /// By block, with those that no pack has.
    states: FxHashMap<String, Option<Arc<BlockStates>>>,
    /// By location.
    models: FxHashMap<String, Arc<Model>>,
}

impl Modelled {
    pub(super) fn new(resources: Resources) -> Self {
        Self { resources, states: FxHashMap::default(), models: FxHashMap::default() }
    }

    /// There are none if no pack knows the block.
    pub(super) fn of(
        &mut self,
        state: &State,
        vanilla: Option<&Vanilla>,
    ) -> Result<Vec<Placed>, Cause> {
        let names = vanilla.map_or(vec![state.block()], |vanilla| vanilla.names().collect());
        let found = names.into_iter().find_map(|name| self.block_states(name).transpose());
        let Some(states) = found.transpose()? else { return Ok(Vec::new()) };
        let values = |key: &str| vanilla.map_or(state.get(key), |vanilla| vanilla.get(key));
        let alone = states.placements(&values);
        let mut all: Vec<_> =
            alone.iter().map(|placement| (placement.clone(), Vec::new())).collect();
        if vanilla.is_some_and(|vanilla| Family::of(vanilla.name).joins_by_itself(vanilla)) {
            for (side, face) in SIDES.into_iter().zip(SIDE_FACES) {
                let joined =
                    states.placements(&|key| if key == side { Some("true") } else { values(key) });
                let lost = all[..alone.len()]
                    .iter_mut()
                    .filter(|(placement, _)| !joined.contains(placement));
                lost.for_each(|(_, when_joined)| when_joined.push((face, false)));
                let gained = joined.into_iter().filter(|placement| !alone.contains(placement));
                all.extend(gained.map(|placement| (placement, vec![(face, true)])));
            }
        }
        let place = |(placement, when_joined): (Placement, _)| {
            Ok(Placed { model: self.model(&placement.model)?, placement, when_joined })
        };
        all.into_iter().map(place).collect()
    }

    fn block_states(&mut self, block: &str) -> Result<Option<Arc<BlockStates>>, Cause> {
        if !self.states.contains_key(block) {
            self.states.insert(block.to_owned(), self.resources.block_states(block)?.map(Arc::new));
        }
        Ok(self.states[block].clone())
    }

    fn model(&mut self, location: &str) -> Result<Arc<Model>, Cause> {
        if !self.models.contains_key(location) {
            self.models.insert(location.to_owned(), Arc::new(self.resources.model(location)?));
        }
        Ok(self.models[location].clone())
    }
}
