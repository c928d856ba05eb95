//! Turns chunks into quads, on this thread or on a pool of workers. No graphics API is involved.
//!
//! A [`Mesher`] meshes one chunk:
//!
//! ```
//! use cuesta_mesher::{Mesh, MeshOptions, Mesher};
//! use cuesta_world::{BlockBox, ChunkPos, Registry, World};
//!
//! let mut world = World::new(Registry::standard());
//! let rock = world.registry_mut().resolve("rock")?;
//! world.fill(BlockBox::new([1, 1, 1], [3, 3, 3]), rock)?;
//!
//! let snapshot = world.snapshot(ChunkPos::new(0, 0, 0)).expect("this world is all loaded");
//! let mut mesh = Mesh::new();
//! Mesher::new().mesh(&snapshot, MeshOptions::new(), &mut mesh);
//! assert_eq!((mesh.quads().len(), mesh.faces()), (6, 54));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An [`ArrayMesher`] meshes a host's own arrays instead, and [`append_vertices`] turns quads into its
//! own vertices. A host that needs only those can depend on `cuesta-kernel`, where they come from.
//!
//! A [`Remesher`] keeps a whole world meshed on a [`Pool`], and reports what changed as
//! [`Batch`]es. Distant terrain comes in batches too, as [`FarMesh`]es or [`SmoothMesh`]es.

mod batch;
mod chunk;
#[doc(hidden)]
pub mod internal;
mod jobs;
mod lod;
mod mesher;
mod meshlets;
mod remesh;
mod vertices;

pub use batch::{Batch, MeshData, MeshId};
pub use bytemuck;
pub use chunk::mesh_reference;
#[doc(inline)]
pub use cuesta_kernel::{
    ArrayError, ArrayMesher, ArrayShape, AxisOrder, BlockId, ChunkTints, Corner, Face, Facet,
    Layer, LocalPos, Mesh, MeshOptions, Mode, Opacity, OpacityTable, Quad, Simd, SimdUnavailable,
    VertexError, VertexIndex, VoxelId, Written, append_vertices, write_vertices,
};
pub use jobs::{Finished, JobPanic, Jobs, Pool, PoolError, Priority, QueueFull, Ticket};
pub use lod::{FarLight, FarMesh, FarQuad, Rim, SmoothMesh};
pub use mesher::Mesher;
pub use remesh::Remesher;
pub use vertices::{
    BoxVertex, GridBox, GridSizeError, GridVertex, HeightGrid, PaintedQuad, Triangles, Vertex,
};
