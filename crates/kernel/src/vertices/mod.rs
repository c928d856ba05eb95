//! Quads as the host's own vertices and indices.
//!
//! `buffers` has the two public calls, `corner` what they tell the host of each vertex, and
//! `indices` the triangles. `expand` is the loop, compiled for each face and instruction set.

mod buffers;
mod corner;
mod expand;
mod indices;

pub use buffers::{VertexError, Written, append_vertices, write_vertices};
pub use corner::Corner;
pub use indices::VertexIndex;
