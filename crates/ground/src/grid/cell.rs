//! The coordinates of one square of a grid.

use std::fmt;

/// A square of a [`Grid`](super::Grid). On a board, cell (0, 0) has the lowest x and z.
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
        let dx = i128::from(end.x) - i128::from(self.x);
        let dz = i128::from(end.z) - i128::from(self.z);
        std::iter::successors(Some(self), move |&cell| {
            if cell == end {
                return None;
            }
            // Step along the axis whose next border the straight line meets first.
            let steps_x = i128::from(cell.x.abs_diff(self.x));
            let steps_z = i128::from(cell.z.abs_diff(self.z));
            let is_along_x = (2 * steps_x + 1) * dz.abs() < (2 * steps_z + 1) * dx.abs();
            let step = if is_along_x { [dx.signum() as i32, 0] } else { [0, dz.signum() as i32] };
            Some(cell.offset(step))
        })
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.z)
    }
}
