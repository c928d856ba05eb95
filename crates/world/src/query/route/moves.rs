//! Where a walker can stand, and where it can go from there.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{RouteOptions, passage::Passage};
use crate::{BlockId, BlockPos, EditError, World};

const SIDES: [[i32; 3]; 4] = [[1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]];
/// The furthest that a walker drops in one step.
pub(super) const DROP: i32 = 3;

/// Places, each with the cost of the step to it.
pub(super) type Steps = SmallVec<[(BlockPos, u64); 8]>;

pub(super) struct Moves<'a> {
    world: &'a mut World,
    options: RouteOptions,
    passages: FxHashMap<BlockId, Passage>,
}

impl<'a> Moves<'a> {
    pub(super) fn new(world: &'a mut World, options: RouteOptions) -> Self {
        Self { world, options, passages: FxHashMap::default() }
    }

    /// That of the block `up` over a place.
    fn passage(&mut self, place: BlockPos, up: i32) -> Result<Passage, EditError> {
        let pos = place.offset([0, up, 0]);
        if !self.world.limits().contains(pos) {
            return Ok(Passage::Barred);
        }
        let block = match self.world.get(pos) {
            Some(block) => block,
            None => self.load(pos)?,
        };
        if let Some(damage) = self.world.damage_at(pos.chunk()) {
            return Err(EditError::Damaged(damage.clone()));
        }
        if block == BlockId::AIR {
            return Ok(Passage::Open);
        }
        let classify = || Passage::of(self.world.registry(), block, self.options.opens_doors);
        Ok(*self.passages.entry(block).or_insert_with(classify))
    }

    fn load(&mut self, pos: BlockPos) -> Result<BlockId, EditError> {
        self.world.load_temporarily(pos.chunk().column())?;
        self.world.get(pos).ok_or(EditError::NotLoaded(pos.chunk().blocks()))
    }

    /// The cost of a step to a place, if a walker can stand or swim with its feet there.
    pub(super) fn cost_of(&mut self, feet: BlockPos) -> Result<Option<u64>, EditError> {
        let cost = match self.passage(feet, 0)? {
            Passage::Water => self.options.water_cost,
            Passage::Thin => Some(1),
            Passage::Open if self.passage(feet, -1)? == Passage::Solid => Some(1),
            _ => None,
        };
        Ok(if cost.is_some() && self.passage(feet, 1)?.is_clear() {
            cost.map(u64::from)
        } else {
            None
        })
    }

    /// Where one step leads from a place where a walker is.
    pub(super) fn steps_from(&mut self, feet: BlockPos) -> Result<Steps, EditError> {
        let mut steps = Steps::new();
        let has_headroom = self.passage(feet, 2)?.is_clear();
        for beside in SIDES.map(|side| feet.offset(side)) {
            let above = beside.offset([0, 1, 0]);
            if has_headroom && let Some(cost) = self.cost_of(above)? {
                steps.push((above, cost));
            }
            // It goes across at its own height, and then down for as long as it is clear.
            for place in (0..=DROP).map(|down| beside.offset([0, -down, 0])) {
                if !self.passage(place, 1)?.is_clear() {
                    break;
                }
                if let Some(cost) = self.cost_of(place)? {
                    steps.push((place, cost));
                }
            }
        }
        Ok(steps)
    }

    /// The places from which one step leads to this one.
    pub(super) fn steps_to(&mut self, feet: BlockPos) -> Result<Vec<BlockPos>, EditError> {
        let mut places = Vec::new();
        for side in SIDES {
            for place in (-1..=DROP).map(|up| feet.offset(side).offset([0, up, 0])) {
                if self.cost_of(place)?.is_some()
                    && self.steps_from(place)?.iter().any(|&(to, _)| to == feet)
                {
                    places.push(place);
                }
            }
        }
        Ok(places)
    }
}
