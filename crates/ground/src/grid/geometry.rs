//! The geometry of a grid: which cell a point is in, and which cells a model covers.

use glam::DVec2;

use super::{Cell, Footprint};
use crate::{GridError, limits};

/// Equal cells on the level: a board, or without end. Points are `[x, z]`, in any unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The low corner of cell (0, 0).
    pub(super) origin: DVec2,
    cell_size: DVec2,
    cells: Option<[u32; 2]>,
}

impl Grid {
    /// The most cells along a side of a board.
    pub const MAX_CELLS: u32 = limits::MAX_GRID_CELLS;

    /// A board of this width and depth, centred on the origin, with so many cells along each.
    ///
    /// # Errors
    /// If a size is not a positive number, or a count is 0 or too large.
    pub fn board(size: impl Into<DVec2>, cells: [u32; 2]) -> Result<Self, GridError> {
        let size = size.into();
        if cells.iter().any(|count| !(1..=Self::MAX_CELLS).contains(count)) {
            return Err(GridError::Size);
        }
        let endless = Self::endless(size / DVec2::from(cells.map(f64::from)))?;
        Ok(Self { origin: -size / 2.0, cells: Some(cells), ..endless })
    }

    /// A grid without end, whose cell (0, 0) starts at the origin.
    ///
    /// # Errors
    /// If a size is not a positive number.
    pub fn endless(cell_size: impl Into<DVec2>) -> Result<Self, GridError> {
        let cell_size = cell_size.into();
        if !cell_size.is_finite() || cell_size.min_element() < f64::MIN_POSITIVE {
            return Err(GridError::Size);
        }
        Ok(Self { origin: DVec2::ZERO, cell_size, cells: None })
    }

    /// The width and depth of a cell.
    pub fn cell_size(&self) -> DVec2 {
        self.cell_size
    }

    /// A board's cells along x and z.
    pub fn cells(&self) -> Option<[u32; 2]> {
        self.cells
    }

    /// The lowest and highest cell.
    pub(crate) fn corners(&self) -> [Cell; 2] {
        match self.cells {
            Some([x, z]) => [Cell::new(0, 0), Cell::new(x as i32 - 1, z as i32 - 1)],
            None => [Cell::new(i32::MIN, i32::MIN), Cell::new(i32::MAX, i32::MAX)],
        }
    }

    /// Whether a cell is on the grid.
    pub fn contains(&self, cell: Cell) -> bool {
        let [low, high] = self.corners();
        (low.x..=high.x).contains(&cell.x) && (low.z..=high.z).contains(&cell.z)
    }

    /// Whether all of a footprint is on the grid.
    pub fn holds(&self, footprint: &Footprint) -> bool {
        self.contains(footprint.min()) && self.contains(footprint.max())
    }

    /// The cell that holds a point, unless that is off the grid.
    pub fn cell_at(&self, point: impl Into<DVec2>) -> Option<Cell> {
        let exact = ((point.into() - self.origin) / self.cell_size).floor();
        let integers = exact.as_ivec2();
        // The cast saturates, and turns NaN into 0.
        let fits = integers.as_dvec2() == exact;
        let cell = Cell::new(integers.x, integers.y);
        (fits && self.contains(cell)).then_some(cell)
    }

    /// The cell of a model at `position`, which stands half a cell further in x and z so that its
    /// base point is a cell's centre.
    pub fn base_cell(&self, position: impl Into<DVec2>) -> Option<Cell> {
        self.cell_at(position.into() + self.cell_size / 2.0)
    }

    /// The lowest corner of a cell.
    pub fn corner(&self, cell: Cell) -> DVec2 {
        self.origin + DVec2::new(cell.x.into(), cell.z.into()) * self.cell_size
    }

    /// The cells that a model covers, wholly or in part, when its base point is the centre of cell
    /// (0, 0). Each of `boxes` is two opposite corners. The box round them all is scaled, and then
    /// given quarter turns counter-clockwise from above.
    ///
    /// # Errors
    /// If there is no box, a number is not finite, or the footprint is too large.
    pub fn footprint<P: Into<DVec2>>(
        &self,
        boxes: impl IntoIterator<Item = [P; 2]>,
        scale: impl Into<DVec2>,
        turns: i32,
    ) -> Result<Footprint, GridError> {
        let scale = scale.into();
        let mut low = DVec2::INFINITY;
        let mut high = DVec2::NEG_INFINITY;
        for corner in boxes.into_iter().flatten() {
            let turned = (0..turns & 3).fold(corner.into() * scale, |point, _| -point.perp());
            let cells = turned / self.cell_size + 0.5;
            if !cells.abs().cmplt(DVec2::splat(Self::MAX_CELLS.into())).all() {
                return Err(GridError::Footprint);
            }
            low = low.min(cells);
            high = high.max(cells);
        }
        if !low.is_finite() {
            return Err(GridError::Footprint);
        }
        let first = low.floor().as_ivec2();
        let size = (high.ceil() - low.floor()).max(DVec2::ONE);
        Ok(Footprint::rect(size.as_uvec2().into())?.at(Cell::new(first.x, first.y)))
    }
}
