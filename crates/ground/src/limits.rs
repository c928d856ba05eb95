//! The limits that both the grid's checks and their error messages need. Users see each as a constant
//! of its type.

pub(crate) const MAX_GRID_CELLS: u32 = 1 << 30;
pub(crate) const MAX_CELL_SIZE: u32 = 256;
pub(crate) const MAX_BOARD_SIDE: u32 = 1 << 21;
pub(crate) const MAX_FOOTPRINT_SIDE: u32 = 4096;
pub(crate) const MAX_ROUTE_CELLS: usize = 1 << 18;
