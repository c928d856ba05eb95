//! The geometry of a grid: which cell a point is in, and which cells a model covers.

use std::fmt;

use glam::DVec2;

use crate::{Footprint, GridError};

/// A square of a [`Grid`]. On a board, cell (0, 0) has the lowest x and z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// East.
    pub x: i32,
    /// South.
    pub z: i32,
}

impl Cell {
    /// The cell with these coordinates.
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// This cell moved along x and z, stopping at the ends of `i32`.
    #[must_use]
    pub const fn offset(self, [x, z]: [i32; 2]) -> Self {
        Self::new(self.x.saturating_add(x), self.z.saturating_add(z))
    }

    /// The cells from this one to another, each sharing a side with the one before.
    pub fn path_to(self, end: Self) -> impl Iterator<Item = Self> {
        let [dx, dz] =
            [(self.x, end.x), (self.z, end.z)].map(|(a, b)| i128::from(b) - i128::from(a));
        std::iter::successors(Some(self), move |&at| {
            // Step along the axis whose next border the straight line meets first.
            let (x, z) = (i128::from(at.x.abs_diff(self.x)), i128::from(at.z.abs_diff(self.z)));
            let along_x = (2 * x + 1) * dz.abs() < (2 * z + 1) * dx.abs();
            let step = if along_x { [dx.signum(), 0] } else { [0, dz.signum()] };
            (at != end).then(|| at.offset(step.map(|c| c as i32)))
        })
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.z)
    }
}

/// Equal cells on the level: a board, or without end. Points are `[x, z]`, in any unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The low corner of cell (0, 0).
    pub(crate) origin: DVec2,
    cell_size: DVec2,
    cells: Option<[u32; 2]>,
}

impl Grid {
    /// The most cells along a side of a board.
    pub const MAX_CELLS: u32 = 1 << 30;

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
        let is_sound = cell_size.is_finite() && cell_size.min_element() >= f64::MIN_POSITIVE;
        is_sound
            .then_some(Self { origin: DVec2::ZERO, cell_size, cells: None })
            .ok_or(GridError::Size)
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
        let place = ((point.into() - self.origin) / self.cell_size).floor();
        let cell = place.as_ivec2();
        Some(Cell::new(cell.x, cell.y)).filter(|&at| cell.as_dvec2() == place && self.contains(at))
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
        let (scale, mut low, mut high) = (scale.into(), DVec2::INFINITY, DVec2::NEG_INFINITY);
        for corner in boxes.into_iter().flatten() {
            let turned = (0..turns & 3).fold(corner.into() * scale, |point, _| -point.perp());
            let cells = turned / self.cell_size + 0.5;
            if !cells.abs().cmplt(DVec2::splat(Self::MAX_CELLS.into())).all() {
                return Err(GridError::Footprint);
            }
            (low, high) = (low.min(cells), high.max(cells));
        }
        if !low.is_finite() {
            return Err(GridError::Footprint);
        }
        let (first, size) = (low.floor().as_ivec2(), (high.ceil() - low.floor()).max(DVec2::ONE));
        Ok(Footprint::rect(size.as_uvec2().into())?.at(Cell::new(first.x, first.y)))
    }
}
