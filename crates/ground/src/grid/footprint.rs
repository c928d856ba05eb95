//! A set of cells.

use std::sync::Arc;

use super::Cell;
use crate::{GridError, limits};

/// The cells that something covers: a rectangle, or any mask within one, such as an L.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Footprint {
    low: Cell,
    size: [u16; 2],
    /// Row by row, unless every cell is covered.
    mask: Option<Arc<Vec<bool>>>,
}

impl Footprint {
    /// The most cells along a side.
    pub const MAX_SIDE: u32 = limits::MAX_FOOTPRINT_SIDE;

    /// So many cells along x and z, from cell (0, 0).
    ///
    /// # Errors
    /// If a count is 0 or too large.
    pub fn rect(size: [u32; 2]) -> Result<Self, GridError> {
        if size.iter().any(|side| !(1..=Self::MAX_SIDE).contains(side)) {
            return Err(GridError::Footprint);
        }
        Ok(Self { low: Cell::default(), size: size.map(|side| side as u16), mask: None })
    }

    /// Exactly these cells.
    ///
    /// # Errors
    /// If there are none, or they are too far apart.
    pub fn from_cells(cells: impl IntoIterator<Item = Cell>) -> Result<Self, GridError> {
        let cells: Vec<Cell> = cells.into_iter().collect();
        let mut low = *cells.first().ok_or(GridError::Footprint)?;
        let mut high = low;
        for cell in &cells {
            low = Cell::new(low.x.min(cell.x), low.z.min(cell.z));
            high = Cell::new(high.x.max(cell.x), high.z.max(cell.z));
        }
        let width = high.x.abs_diff(low.x).saturating_add(1);
        let depth = high.z.abs_diff(low.z).saturating_add(1);
        let rect = Self::rect([width, depth])?.at(low);

        let mut mask = vec![false; (width * depth) as usize];
        for index in cells.iter().filter_map(|&cell| rect.index(cell)) {
            mask[index] = true;
        }
        let has_gaps = mask.contains(&false);
        Ok(Self { mask: has_gaps.then(|| Arc::new(mask)), ..rect })
    }

    /// The footprint moved so that its cell (0, 0) becomes `base`, stopping at the ends of `i32`.
    #[must_use]
    pub fn at(&self, base: Cell) -> Self {
        let low = self.low.offset([base.x, base.z]);
        let [x, z] = self.size.map(|side| i32::MAX - i32::from(side - 1));
        Self { low: Cell::new(low.x.min(x), low.z.min(z)), ..self.clone() }
    }

    /// The footprint after quarter turns about cell (0, 0), counter-clockwise from above.
    #[must_use]
    pub fn turned(&self, turns: i32) -> Self {
        (0..turns & 3).fold(self.clone(), |footprint, _| footprint.turned_once())
    }

    /// A quarter turn, which takes cell (x, z) to (z, −x).
    fn turned_once(&self) -> Self {
        let [width, depth] = self.size;
        let mask = self.mask.as_ref().map(|mask| {
            let [width, depth] = self.size.map(usize::from);
            // Each new row is an old column, from the last to the first.
            let mut turned = Vec::with_capacity(mask.len());
            for x in (0..width).rev() {
                turned.extend((0..depth).map(|z| mask[z * width + x]));
            }
            Arc::new(turned)
        });
        let low = Cell::new(self.low.z, self.max().x.saturating_neg());
        Self { low: Cell::default(), size: [depth, width], mask }.at(low)
    }

    /// The lowest corner of its rectangle.
    pub fn min(&self) -> Cell {
        self.low
    }

    /// The highest corner of its rectangle.
    pub fn max(&self) -> Cell {
        self.low.offset(self.size.map(|side| i32::from(side) - 1))
    }

    /// The cells of its rectangle along x and z.
    pub fn size(&self) -> [u32; 2] {
        self.size.map(u32::from)
    }

    /// Where a cell is in the mask, if it is in the rectangle.
    fn index(&self, cell: Cell) -> Option<usize> {
        if cell.x < self.low.x || cell.z < self.low.z {
            return None;
        }
        let [width, depth] = self.size.map(usize::from);
        let x = cell.x.abs_diff(self.low.x) as usize;
        let z = cell.z.abs_diff(self.low.z) as usize;
        (x < width && z < depth).then(|| z * width + x)
    }

    /// Whether it covers a cell.
    pub fn contains(&self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| self.mask.as_ref().is_none_or(|mask| mask[index]))
    }

    /// Its cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let low = self.min();
        let high = self.max();
        (low.z..=high.z)
            .flat_map(move |z| (low.x..=high.x).map(move |x| Cell::new(x, z)))
            .filter(|&cell| self.contains(cell))
    }

    pub(super) fn is_rect(&self) -> bool {
        self.mask.is_none()
    }
}
