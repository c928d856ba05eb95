//! The cheapest way from cell to cell, round all that is occupied, by A*.

use pathfinding::directed::astar::astar;
use smallvec::SmallVec;

use super::{Cell, Occupancy};
use crate::{GridError, limits};

const SIDES: [[i32; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

impl Occupancy {
    /// The most cells that a search for a [route](Occupancy::route) visits.
    pub const ROUTE_LIMIT: usize = limits::MAX_ROUTE_CELLS;

    /// The cheapest way over free cells, each sharing a side with the last, with both ends. It is `None` if there
    /// is no way, or an end is not free.
    ///
    /// `cost` gives that of a step from one cell to the next, which counts as at least 1, or `None` to bar it.
    ///
    /// ```
    /// use cuesta_ground::{Cell, Footprint, Grid, Occupancy};
    ///
    /// let mut occupancy = Occupancy::new(Grid::board([8.0, 8.0], [8, 8])?);
    /// occupancy.insert(1, Footprint::rect([1, 7])?.at(Cell::new(4, 0)));
    /// let cells = occupancy.route(Cell::new(0, 0), Cell::new(7, 0), |_, _| Some(1))?.unwrap();
    /// assert!(cells.contains(&Cell::new(4, 7)));
    /// # Ok::<(), cuesta_ground::GridError>(())
    /// ```
    ///
    /// # Errors
    /// If the search reaches [its limit](Occupancy::ROUTE_LIMIT).
    pub fn route(
        &self,
        from: Cell,
        to: Cell,
        mut cost: impl FnMut(Cell, Cell) -> Option<u32>,
    ) -> Result<Option<Vec<Cell>>, GridError> {
        let is_free = |cell: Cell| self.grid().contains(cell) && self.count(cell) == 0;
        let fewest_steps =
            |cell: &Cell| u64::from(cell.x.abs_diff(to.x)) + u64::from(cell.z.abs_diff(to.z));
        if !is_free(from) || !is_free(to) {
            return Ok(None);
        }
        if fewest_steps(&from) >= Self::ROUTE_LIMIT as u64 {
            return Err(GridError::RouteLimit);
        }
        let steps_from = |&cell: &Cell| {
            let free =
                SIDES.into_iter().map(|side| cell.offset(side)).filter(|&next| is_free(next));
            let step = |next: Cell| Some((next, u64::from(cost(cell, next)?.max(1))));
            free.filter_map(step).collect::<SmallVec<[_; 4]>>()
        };
        let mut visited = 0;
        let is_over = |&cell: &Cell| {
            visited += 1;
            cell == to || visited > Self::ROUTE_LIMIT
        };
        match astar(&from, steps_from, fewest_steps, is_over) {
            Some((cells, _)) if cells.last() != Some(&to) => Err(GridError::RouteLimit),
            found => Ok(found.map(|(cells, _)| cells)),
        }
    }
}
