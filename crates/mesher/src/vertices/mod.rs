//! Ordinary vertices and indices, which any renderer can draw.
//!
//! `triangles` makes them from a chunk's quads, `height_grid` from heights, and `grid_box` for a box
//! that is divided into cells.

mod grid_box;
mod height_grid;
mod looks;
mod triangles;

pub use grid_box::{BoxVertex, GridBox};
pub use height_grid::{GridSizeError, GridVertex, HeightGrid};
pub use looks::PaintedQuad;
pub use triangles::{Triangles, Vertex};
