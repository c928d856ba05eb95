//! Routes over the land, and laying paths along them.

use cuesta_world::{BlockId, BlockKind, World};
use rustc_hash::FxHashMap;

use super::{Ground, land::Land};
use crate::{Cell, GroundError, Refusal};

/// To a path that is being laid, a step over anything else costs this much more than one along a path.
const OFF_THE_PATH: u32 = 3;

/// The land in the middle of a cell.
#[derive(Clone, Copy)]
struct Middle {
    height: i32,
    /// What is on top, but for plants: the ground, or a liquid over it.
    block: BlockId,
}

impl Ground {
    /// The cheapest way between two cells round the buildings, as [`Occupancy::route`](crate::Occupancy::route)
    /// gives it. It [loads](World::load_temporarily) the land that it needs.
    ///
    /// `cost` gives that of a step onto a cell, or `None` to bar it, from the block on top in its middle: its
    /// paint, its ground, or a liquid. A step may rise or fall by as many blocks as a cell is wide.
    ///
    /// # Errors
    /// If the search reaches its limit, or meets a chunk or a building that is damaged or cannot be read.
    pub fn route(
        &self,
        world: &mut World,
        from: Cell,
        to: Cell,
        cost: impl Fn(BlockId) -> Option<u32>,
    ) -> Result<Option<Vec<Cell>>, GroundError> {
        // Within one transaction, every column that the search has loaded stays.
        world.transaction(|world| {
            for end in [from, to] {
                if self.middle(world, end)?.and_then(|middle| cost(middle.block)).is_none() {
                    return Ok(None);
                }
            }
            let mut failure = None;
            let mut known = FxHashMap::default();
            let mut middle = |cell: Cell| {
                *known.entry(cell).or_insert_with(|| match failure {
                    Some(_) => None,
                    None => self.middle(world, cell).unwrap_or_else(|error| {
                        failure = Some(error);
                        None
                    }),
                })
            };
            let found = self.occupancy().route(from, to, |here, next| {
                let (here, next) = middle(here).zip(middle(next))?;
                cost(next.block)
                    .filter(|_| here.height.abs_diff(next.height) <= self.layout().cell_size())
            });
            failure.map_or(Ok(()), Err)?;
            Ok(found?)
        })
    }

    /// [Paints](Ground::paint) a route between two cells, as one step of undo, and returns its cells. It keeps out
    /// of liquids, and goes out of its way to share the cells that have that paint already.
    ///
    /// # Errors
    /// If there is no such route; or as [`Ground::route`] and [`Ground::paint`].
    pub fn lay_path(
        &mut self,
        world: &mut World,
        from: Cell,
        to: Cell,
        paint: BlockId,
    ) -> Result<Vec<Cell>, GroundError> {
        self.follow(world);
        let registry = world.registry().clone();
        let cost = |block: BlockId| match registry.kind(block) {
            _ if block == paint => Some(1),
            BlockKind::Liquid => None,
            _ => Some(OFF_THE_PATH),
        };
        let cells = self.route(world, from, to, cost)?.ok_or(GroundError::NoRoute)?;
        world.transaction(|world| {
            cells.iter().try_for_each(|&cell| self.paint(world, cell, paint).map(drop))
        })?;
        Ok(cells)
    }

    /// `None` where there is no land.
    fn middle(&self, world: &mut World, cell: Cell) -> Result<Option<Middle>, GroundError> {
        let Some(area) = self.layout().blocks(cell, cell) else { return Ok(None) };
        self.check_intact(cell)?;
        let half = self.layout().cell_size() as i32 / 2;
        let pos = area.min().offset([half, 0, half]);
        world.load_temporarily(pos.chunk().column())?;
        match Land::new(world).surface(pos.x, pos.z) {
            Ok(surface) => {
                let top = surface.pos.offset([0, surface.liquid_depth, 0]);
                Ok(world.get(top).map(|block| Middle { height: top.y, block }))
            }
            Err(Refusal::NoGround | Refusal::InWater) => Ok(None),
            Err(refusal) => Err(refusal.into()),
        }
    }
}
