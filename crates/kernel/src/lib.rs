//! Greedy meshing by SIMD, from your own array of voxels to your own vertices. It needs no world, no
//! textures and no graphics API.
//!
//! ```
//! use cuesta_kernel::{ArrayMesher, ArrayShape, AxisOrder, Mesh, MeshOptions, OpacityTable};
//!
//! // A chunk of 16³, and a border of one voxel all round it. Id 0 is air.
//! let shape = ArrayShape::new([16; 3], AxisOrder::Xyz);
//! let mut voxels = vec![0u8; shape.array_len()];
//! voxels[shape.index([3, 4, 5])] = 1;
//! voxels[shape.index([4, 4, 5])] = 1;
//!
//! let mut mesh = Mesh::new();
//! ArrayMesher::new().mesh(&voxels, shape, &OpacityTable::new(), MeshOptions::new(), &mut mesh)?;
//!
//! let mut positions: Vec<[f32; 3]> = Vec::new();
//! let mut indices: Vec<u16> = Vec::new();
//! cuesta_kernel::append_vertices(mesh.quads(), &mut positions, &mut indices, |corner| corner.position)?;
//! assert_eq!((mesh.quads().len(), positions.len(), indices.len()), (6, 24, 36));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`OpacityTable`] says which ids are air, leaves or glass. `cuesta-mesher` has all of this too,
//! and adds worlds, far terrain and a pool of workers.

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
pub use mesh::{ChunkTints, Facet, Layer, Mesh, MeshOptions, Mode, PlaceTint, Quad};
pub use mesher::ArrayMesher;
pub use simd::{Simd, SimdUnavailable};
pub use vertices::{Corner, VertexError, VertexIndex, Written, append_vertices, write_vertices};
pub use voxel::{AxisOrder, BlockId, Face, LocalPos, VoxelId};
