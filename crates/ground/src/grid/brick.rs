//! Bricks of 8×8 cells. A *mask* has one bit for each cell of a brick:
//!
//! ```text
//! z = 0   bits  0 to  7, from x = 0 to x = 7
//! z = 1   bits  8 to 15
//! z = 7   bits 56 to 63
//! ```

use super::{Cell, Footprint, Grid};

/// Multiplying by this copies a mask's first row into every row.
const EVERY_ROW: u64 = 0x0101_0101_0101_0101;

/// Where a brick is, in bricks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Brick {
    x: i32,
    z: i32,
}

impl Brick {
    pub(super) fn containing(cell: Cell) -> Self {
        Self { x: cell.x >> 3, z: cell.z >> 3 }
    }

    /// The mask of one cell, in the brick that contains it.
    pub(super) fn cell_mask(cell: Cell) -> u64 {
        1 << (8 * (cell.z & 7) + (cell.x & 7))
    }

    /// The cells in a mask.
    pub(super) fn cells(self, mask: u64) -> impl Iterator<Item = Cell> {
        (0..64)
            .filter(move |bit| (mask >> bit) & 1 == 1)
            .map(move |bit| Cell::new(8 * self.x + bit % 8, 8 * self.z + bit / 8))
    }

    /// The mask of a rectangle that reaches into this brick.
    fn rect_mask(self, low: Cell, high: Cell) -> u64 {
        let local = |cell: i32, brick: i32| cell.saturating_sub(8 * brick).clamp(0, 7);
        let row = bit_range(local(low.x, self.x), local(high.x, self.x));
        let rows = bit_range(8 * local(low.z, self.z), 8 * local(high.z, self.z) + 7);
        (row * EVERY_ROW) & rows
    }
}

/// The bits from `first` to `last`, both included.
fn bit_range(first: i32, last: i32) -> u64 {
    (u64::MAX >> (63 - (last - first))) << first
}

/// The bricks in which a footprint covers cells of a grid, each with the mask of those cells.
pub(super) fn covered_by<'a>(footprint: &'a Footprint, grid: &Grid) -> Covered<'a> {
    let [grid_low, grid_high] = grid.corners();
    let low = Cell::new(footprint.min().x.max(grid_low.x), footprint.min().z.max(grid_low.z));
    let high = Cell::new(footprint.max().x.min(grid_high.x), footprint.max().z.min(grid_high.z));
    let is_on_grid = low.x <= high.x && low.z <= high.z;
    Covered { footprint, low, high, next: is_on_grid.then(|| Brick::containing(low)) }
}

/// Goes through the bricks of the cells from `low` to `high`, row by row.
pub(super) struct Covered<'a> {
    footprint: &'a Footprint,
    low: Cell,
    high: Cell,
    next: Option<Brick>,
}

impl Covered<'_> {
    fn after(&self, brick: Brick) -> Option<Brick> {
        let last = Brick::containing(self.high);
        if brick.x < last.x {
            return Some(Brick { x: brick.x + 1, z: brick.z });
        }
        (brick.z < last.z).then(|| Brick { x: Brick::containing(self.low).x, z: brick.z + 1 })
    }
}

impl Iterator for Covered<'_> {
    type Item = (Brick, u64);

    #[inline]
    fn next(&mut self) -> Option<(Brick, u64)> {
        loop {
            let brick = self.next?;
            self.next = self.after(brick);
            let mut mask = brick.rect_mask(self.low, self.high);
            if !self.footprint.is_rect() {
                let covered = brick.cells(mask).filter(|&cell| self.footprint.contains(cell));
                mask = covered.map(Brick::cell_mask).sum();
            }
            if mask != 0 {
                return Some((brick, mask));
            }
        }
    }
}
