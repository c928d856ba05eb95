//! A grid whose cells are whole blocks.

use cuesta_world::BlockBox;

use super::{Cell, Footprint, Grid};
use crate::{GridError, limits};

/// How cells lie on a world's blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout(Grid);

impl Layout {
    /// The widest cell, in blocks.
    pub const MAX_CELL_SIZE: u32 = limits::MAX_CELL_SIZE;
    /// The widest board, in blocks.
    pub const MAX_BOARD: u32 = limits::MAX_BOARD_SIDE;

    /// A board centred on the origin, of so many cells along x and z, each `cell_size` blocks wide.
    /// If it is an odd number of blocks across, the extra one is on the positive side.
    ///
    /// # Errors
    /// If a count or the size is 0 or past its limit.
    pub fn board(cells: [u32; 2], cell_size: u32) -> Result<Self, GridError> {
        Self::check_cell_size(cell_size)?;
        let blocks = cells.map(|count| count.saturating_mul(cell_size));
        if blocks.iter().any(|side| !(1..=Self::MAX_BOARD).contains(side)) {
            return Err(GridError::Layout);
        }
        let mut grid = Grid::board(blocks.map(f64::from), cells)?;
        grid.origin = grid.origin.ceil();
        Ok(Self(grid))
    }

    /// Cells everywhere, with cell (0, 0) starting at block (0, 0).
    ///
    /// # Errors
    /// If the size is 0 or past its limit.
    pub fn endless(cell_size: u32) -> Result<Self, GridError> {
        Self::check_cell_size(cell_size)?;
        Ok(Self(Grid::endless([f64::from(cell_size); 2])?))
    }

    fn check_cell_size(cell_size: u32) -> Result<(), GridError> {
        if !(1..=Self::MAX_CELL_SIZE).contains(&cell_size) {
            return Err(GridError::Layout);
        }
        Ok(())
    }

    /// The same as a grid, in blocks.
    pub fn grid(&self) -> &Grid {
        &self.0
    }

    /// The width of a cell, in blocks.
    pub fn cell_size(&self) -> u32 {
        self.grid().cell_size().x as u32
    }

    /// The cell that holds the blocks at an x and z. It may be off the board.
    pub fn cell_of(&self, x: i32, z: i32) -> Cell {
        let place =
            (glam::dvec2(x.into(), z.into()) - self.grid().origin) / self.grid().cell_size();
        Cell::new(place.x.floor() as i32, place.y.floor() as i32)
    }

    /// The x and z of a cell's low corner, stopping at the ends of `i32`.
    pub fn corner(&self, cell: Cell) -> [i32; 2] {
        self.grid().corner(cell).as_ivec2().into()
    }

    /// The cells that a model of this size covers from `cell`, once it is turned.
    pub(crate) fn footprint(
        &self,
        [width, _, depth]: [u32; 3],
        cell: Cell,
        turns: i32,
    ) -> Footprint {
        let sides = if turns & 1 == 0 { [width, depth] } else { [depth, width] };
        let cells = sides.map(|side| side.div_ceil(self.cell_size()));
        Footprint::rect(cells).expect("a model is smaller than the largest footprint").at(cell)
    }

    /// The blocks at y = 0 under a footprint's rectangle, unless some are off the board or the world.
    pub(crate) fn blocks_under(&self, footprint: &Footprint) -> Option<BlockBox> {
        self.blocks(footprint.min(), footprint.max())
    }

    /// The blocks at y = 0 under a rectangle of cells, unless some are off the board or the world.
    pub(crate) fn blocks(&self, low: Cell, high: Cell) -> Option<BlockBox> {
        let [x0, z0] = self.corner(low);
        let [x1, z1] = self.corner(high.offset([1, 1]));
        let blocks = BlockBox::new([x0, 0, z0], [x1.saturating_sub(1), 0, z1.saturating_sub(1)]);
        let is_inside = BlockBox::WORLD.union(blocks) == BlockBox::WORLD;
        (is_inside && self.grid().contains(low) && self.grid().contains(high)).then_some(blocks)
    }
}
