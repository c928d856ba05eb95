//! Cells on level ground, and what covers them. Nothing here reads or writes blocks.
//!
//! ```text
//! cell        the coordinates of one square
//! geometry    `Grid`: which cell a point is in, and which cells a model covers
//! layout      a grid whose cells are whole blocks
//! footprint   a set of cells
//! occupancy   which footprints cover which cells
//! brick       8×8 cells as the bits of one word, which is how the occupancy keeps them
//! ```

mod brick;
mod cell;
mod footprint;
mod geometry;
mod layout;
mod occupancy;
mod route;

pub use cell::Cell;
pub use footprint::Footprint;
pub use geometry::Grid;
pub use layout::Layout;
pub use occupancy::{Obstacles, Occupancy};
