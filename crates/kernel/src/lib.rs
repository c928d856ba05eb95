//! Greedy meshing by SIMD. It needs no world, no textures and no graphics API.

mod greedy;
#[doc(hidden)]
pub mod internal;
mod mesh;
mod planes;
mod reference;
mod simd;
mod voxel;

pub use bytemuck;
pub use mesh::{Facet, Layer, Mesh, MeshOptions, Mode, Quad};
pub use simd::{Simd, SimdUnavailable};
pub use voxel::{BlockId, Face, LocalPos};
