//! A set of cells.

use std::sync::Arc;

use crate::{Cell, GridError};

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
    pub const MAX_SIDE: u32 = 4096;

    /// So many cells along x and z, from cell (0, 0).
    ///
    /// # Errors
    /// If a count is 0 or too large.
    pub fn rect(size: [u32; 2]) -> Result<Self, GridError> {
        match size.iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            true => {
                Ok(Self { low: Cell::default(), size: size.map(|side| side as u16), mask: None })
            }
            false => Err(GridError::Footprint),
        }
    }

    /// Exactly these cells.
    ///
    /// # Errors
    /// If there are none, or they are too far apart.
    pub fn from_cells(cells: impl IntoIterator<Item = Cell>) -> Result<Self, GridError> {
        let cells: Vec<Cell> = cells.into_iter().collect();
        let extent = |along: fn(&Cell) -> i32| {
            let (low, high) = (cells.iter().map(along).min()?, cells.iter().map(along).max()?);
            Some((low, high.abs_diff(low).saturating_add(1)))
        };
        let ((x, across), (z, down)) =
            extent(|cell| cell.x).zip(extent(|cell| cell.z)).ok_or(GridError::Footprint)?;
        let rect = Self::rect([across, down])?.at(Cell::new(x, z));
        let mut mask = vec![false; (across * down) as usize];
        cells.iter().filter_map(|&cell| rect.index(cell)).for_each(|index| mask[index] = true);
        Ok(Self { mask: mask.contains(&false).then(|| Arc::new(mask)), ..rect })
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
        (0..turns & 3).fold(self.clone(), |old, _| {
            let [across, down] = old.size.map(usize::from);
            let turn = |mask: &Arc<Vec<bool>>| {
                let was = |i: usize| mask[i % down * across + across - 1 - i / down];
                Arc::new((0..mask.len()).map(was).collect())
            };
            let (size, mask) = ([old.size[1], old.size[0]], old.mask.as_ref().map(turn));
            Self { low: Cell::default(), size, mask }
                .at(Cell::new(old.low.z, old.max().x.saturating_neg()))
        })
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

    fn index(&self, cell: Cell) -> Option<usize> {
        let along = |at: i32, low: i32, side: u16| {
            Some(at.abs_diff(low) as usize).filter(|&steps| at >= low && steps < side.into())
        };
        let x = along(cell.x, self.low.x, self.size[0])?;
        Some(along(cell.z, self.low.z, self.size[1])? * usize::from(self.size[0]) + x)
    }

    /// Whether it covers a cell.
    pub fn contains(&self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| self.mask.as_ref().is_none_or(|mask| mask[index]))
    }

    /// Its cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let (low, high) = (self.min(), self.max());
        (low.z..=high.z)
            .flat_map(move |z| (low.x..=high.x).map(move |x| Cell::new(x, z)))
            .filter(|&cell| self.contains(cell))
    }

    pub(crate) fn is_rect(&self) -> bool {
        self.mask.is_none()
    }
}
