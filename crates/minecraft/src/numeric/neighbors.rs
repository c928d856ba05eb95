//! Four bits cannot hold every state, so the game worked the rest out from the neighbours: whether stairs turn a
//! corner, all that one half of a door keeps for both, and which plant an upper half is of.

use cuesta_world::{BlockId, BlockPos};
use rustc_hash::FxHashMap;

use crate::{Cause, blocks::Blocks, state::State};

/// In the order of turns to the left, each with its step.
const FACINGS: [(&str, [i32; 3]); 4] =
    [("north", [0, 0, -1]), ("west", [-1, 0, 0]), ("south", [0, 0, 1]), ("east", [1, 0, 0])];

/// Stairs, doors and tall plants have a `half`. So do trapdoors, which need nothing.
pub(super) fn have_a_say(state: &State) -> bool {
    state.get("half").is_some() && !state.block().ends_with("trapdoor")
}

/// The blocks of some region whose neighbours have a say. Only such neighbours have one.
#[derive(Default)]
pub(crate) struct Incomplete(pub(crate) Vec<(BlockPos, BlockId)>);

/// The steps to a block itself and to its neighbours.
const STEPS: [[i32; 3]; 7] =
    [[0; 3], [0, -1, 0], [0, 1, 0], [-1, 0, 0], [1, 0, 0], [0, 0, -1], [0, 0, 1]];

/// What a block has become, by the blocks at each of the steps.
#[derive(Default)]
pub(crate) struct Completions(FxHashMap<[BlockId; 7], BlockId>);

impl Incomplete {
    /// What belongs at each of their places.
    pub(crate) fn complete(
        &self,
        known: &mut Completions,
        blocks: &Blocks,
    ) -> Result<Vec<(BlockPos, BlockId)>, Cause> {
        let ids: FxHashMap<BlockPos, BlockId> = self.0.iter().copied().collect();
        let at = |pos| ids.get(&pos).copied().unwrap_or(BlockId::AIR);
        let completed = |&(pos, _): &(BlockPos, BlockId)| {
            Ok((pos, known.get(STEPS.map(|step| at(pos.offset(step))), blocks)?))
        };
        self.0.iter().map(completed).collect()
    }
}

impl Completions {
    const MOST: usize = 1 << 16;

    fn get(&mut self, near: [BlockId; 7], blocks: &Blocks) -> Result<BlockId, Cause> {
        if let Some(&id) = self.0.get(&near) {
            return Ok(id);
        }
        let states = near.map(|id| Some(State::parse(blocks.registry().get(id)?.name())));
        let at = |step| states[STEPS.iter().position(|&it| it == step)?].as_ref();
        let completed = at([0; 3]).and_then(|state| complete(state, at));
        let id = completed.map_or(Ok(near[0]), |state| blocks.id(&state))?;
        if self.0.len() == Self::MOST {
            self.0.clear();
        }
        self.0.insert(near, id);
        Ok(id)
    }
}

fn complete<'a>(state: &State, neighbor: impl Fn([i32; 3]) -> Option<&'a State>) -> Option<State> {
    let half_at =
        |step, half| neighbor([0, step, 0]).filter(|other| other.get("half") == Some(half));
    let with = |keys: [&str; 2], other: &State| {
        keys.iter().try_fold(state.clone(), |state, key| Some(state.with(key, other.get(key)?)))
    };
    match (state.block().ends_with("_door"), state.get("half")?) {
        (true, "upper") => with(["facing", "open"], half_at(-1, "lower")?),
        (true, _) => with(["hinge", "powered"], half_at(1, "upper")?),
        (false, "upper") => Some(half_at(-1, "lower")?.with("half", "upper")),
        (false, "lower") => None,
        (false, half) => {
            let stairs = |way: usize| {
                facing(neighbor(FACINGS[way % 4].1).filter(|it| it.get("half") == Some(half))?)
            };
            Some(state.with("shape", corner(facing(state)?, stairs)?))
        }
    }
}

fn facing(state: &State) -> Option<usize> {
    FACINGS.iter().position(|&(name, _)| state.get("facing") == Some(name))
}

/// Stairs across the high end make an outer corner, and across the low end an inner one, unless that would break
/// a straight row. `stairs` gives the facing of those on a side.
fn corner(own: usize, stairs: impl Fn(usize) -> Option<usize>) -> Option<&'static str> {
    let across = |side| stairs(side).filter(|other| (other + own) % 2 == 1);
    let outer = across(own).filter(|other| stairs(other + 2) != Some(own));
    let inner = across(own + 2).filter(|&other| stairs(other) != Some(own));
    let is_left = outer.or(inner)? == (own + 1) % 4;
    Some(match (outer.is_some(), is_left) {
        (true, true) => "outer_left",
        (true, false) => "outer_right",
        (false, true) => "inner_left",
        (false, false) => "inner_right",
    })
}
