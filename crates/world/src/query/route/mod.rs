//! A walker's shortest way through the blocks, by A*.

mod moves;
mod passage;

use std::cell::OnceCell;

use pathfinding::directed::{astar::astar, bfs::bfs_reach};

use self::moves::{DROP, Moves, Steps};
use crate::{BlockBox, BlockPos, EditError, World};

/// So many places round the goal are searched first. If those are all that lead to it, it is walled in.
const ROUND_THE_GOAL: usize = 1024;

/// Who is walking, and how long to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct RouteOptions {
    limit: usize,
    opens_doors: bool,
    water_cost: Option<u32>,
}

impl RouteOptions {
    /// The most places that a search visits, unless it is given another [limit](RouteOptions::limit).
    pub const LIMIT: usize = 1 << 20;

    /// A walker that opens doors, and for which a step in water costs 3.
    pub fn new() -> Self {
        Self { limit: Self::LIMIT, opens_doors: true, water_cost: Some(3) }
    }

    /// The most places to visit. Time and memory go with it.
    pub fn limit(self, places: usize) -> Self {
        Self { limit: places, ..self }
    }

    /// Whether it passes doors and gates that are shut.
    pub fn opens_doors(self, opens_doors: bool) -> Self {
        Self { opens_doors, ..self }
    }

    /// The cost of a step into water, at least 1. With `None` it stays dry.
    pub fn water_cost(self, cost: Option<u32>) -> Self {
        Self { water_cost: cost.map(|cost| cost.max(1)), ..self }
    }
}

impl Default for RouteOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// Why it is not known whether there is a route.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RouteError {
    /// Its ends are over [`World::MAX_ROUTE`] apart along an axis.
    #[error("the ends of a route may be at most {} blocks apart along each axis", World::MAX_ROUTE)]
    TooFar,
    /// The search has visited this many places, which is its [limit](RouteOptions::limit).
    #[error("no route was found within the limit of {0} places")]
    Limit(usize),
    /// An end is outside the world, or the search met blocks that are damaged or cannot be loaded.
    #[error(transparent)]
    Blocks(#[from] EditError),
}

impl World {
    /// How far apart the ends of a [route](World::route) may be, along each axis.
    pub const MAX_ROUTE: u64 = 2048;

    /// The cheapest way between two places for a walker's feet, with both ends. It is `None` if there is no way,
    /// or if the walker cannot stand at an end. It [loads](World::load_temporarily) the columns that it needs.
    ///
    /// The walker is two blocks tall, and moves along x or z. It steps up 1, drops up to 3, and swims. A step
    /// costs 1 on land. It keeps off fences and lava.
    ///
    /// ```
    /// use cuesta_world::{BlockBox, BlockId, Registry, RouteOptions, World};
    ///
    /// let mut world = World::new(Registry::standard());
    /// world.fill(BlockBox::new([0, -1, 0], [9, -1, 9]), BlockId(3))?;
    /// world.fill(BlockBox::new([5, 0, 0], [5, 1, 8]), BlockId(3))?;
    ///
    /// let steps = world.route([0, 0, 0], [9, 0, 0], RouteOptions::new())?.unwrap();
    /// assert!(steps.contains(&[5, 0, 9].into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the ends are too far apart, the search reaches its limit, or it meets blocks that cannot be read.
    pub fn route(
        &mut self,
        from: impl Into<BlockPos>,
        to: impl Into<BlockPos>,
        options: RouteOptions,
    ) -> Result<Option<Vec<BlockPos>>, RouteError> {
        let (from, to) = (from.into(), to.into());
        for end in [from, to] {
            Self::check_region(BlockBox::new(end, end))?;
        }
        if BlockBox::new(from, to).size().iter().any(|&side| side - 1 > Self::MAX_ROUTE) {
            return Err(RouteError::TooFar);
        }
        // Within one transaction, every column that the search has loaded stays.
        self.transaction(|world| {
            let mut moves = Moves::new(world, options);
            if moves.cost_of(from)?.is_none() || moves.cost_of(to)?.is_none() {
                return Ok(None);
            }
            match search(&mut moves, from, to, options.limit.min(ROUND_THE_GOAL)) {
                Err(RouteError::Limit(_)) if is_walled_in(&mut moves, to, from)? => Ok(None),
                Err(RouteError::Limit(_)) => search(&mut moves, from, to, options.limit),
                short => short,
            }
        })
    }
}

fn search(
    moves: &mut Moves,
    from: BlockPos,
    to: BlockPos,
    limit: usize,
) -> Result<Option<Vec<BlockPos>>, RouteError> {
    let failure = OnceCell::new();
    let mut visited = 0;
    let steps_from = |&place: &BlockPos| {
        visited += 1;
        let steps = match visited > limit {
            true => Err(RouteError::Limit(limit)),
            false => moves.steps_from(place).map_err(RouteError::from),
        };
        steps.unwrap_or_else(|error| {
            failure.get_or_init(|| error);
            Steps::new()
        })
    };
    let is_over = |&place: &BlockPos| place == to || failure.get().is_some();
    let found = astar(&from, steps_from, |&place| fewest_steps(place, to), is_over);
    failure.into_inner().map_or(Ok(found.map(|(places, _)| places)), Err)
}

/// No route is cheaper than this.
fn fewest_steps(from: BlockPos, to: BlockPos) -> u64 {
    let level = u64::from(from.x.abs_diff(to.x)) + u64::from(from.z.abs_diff(to.z));
    let height = u64::from(from.y.abs_diff(to.y));
    level.max(if to.y > from.y { height } else { height.div_ceil(DROP as u64) })
}

/// Whether only a few places lead to the goal, and the start is not among them. On endless land, a search from
/// the start could never tell.
fn is_walled_in(moves: &mut Moves, goal: BlockPos, start: BlockPos) -> Result<bool, EditError> {
    let mut failure = None;
    let steps_to = |&place: &BlockPos| {
        moves.steps_to(place).unwrap_or_else(|error| {
            failure = Some(error);
            Vec::new()
        })
    };
    let places: Vec<BlockPos> = bfs_reach(goal, steps_to).take(ROUND_THE_GOAL).collect();
    failure.map_or(Ok(places.len() < ROUND_THE_GOAL && !places.contains(&start)), Err)
}
