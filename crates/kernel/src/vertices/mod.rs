//! Quads as the host's own vertices and indices.
//!
//! `buffers` has the two public calls. `expand` is their loop, compiled for each face and instruction
//! set. It makes each `corner` from the quad's `bounds`, and `indices` makes the triangles.
//! `backend` lists the steps that have a SIMD form, and `avx2` has that form.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod backend;
mod bounds;
mod buffers;
mod corner;
mod expand;
mod indices;

pub use buffers::{VertexError, Written, append_vertices, write_vertices};
pub use corner::Corner;
pub use expand::append_with_material;
pub use indices::VertexIndex;
