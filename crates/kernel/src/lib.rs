//! Greedy meshing by SIMD. It needs no world, no textures and no graphics API.

mod arrays;
mod greedy;
#[doc(hidden)]
pub mod internal;
mod mesh;
mod mesher;
mod planes;
mod reference;
mod simd;
mod stored;
mod vertices;
mod voxel;

pub use arrays::{ArrayError, ArrayShape, Opacity, OpacityTable};
pub use bytemuck;
pub use mesh::{Facet, Layer, Mesh, MeshOptions, Mode, Quad};
pub use mesher::ArrayMesher;
pub use simd::{Simd, SimdUnavailable};
pub use vertices::{Corner, VertexError, VertexIndex, Written, append_vertices, write_vertices};
pub use voxel::{AxisOrder, BlockId, Face, LocalPos, VoxelId};
