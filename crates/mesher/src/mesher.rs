//! One thread's memory for meshing chunks and tiles.

use std::fmt;

use cuesta_kernel::internal::{Spares, recycled_mesh, set_submeshes, wants_meshlets};
use cuesta_world::{FarGenerator, Snapshot, TilePos};

use crate::{
    ArrayMesher, Mesh, MeshOptions, Quad,
    chunk::{ModelMesher, mesh_chunk},
    lod::{FarMesh, Rim, SmoothMesh, TileMesher},
    meshlets,
};

/// The scratch memory for meshing. Keep one for each thread: once warm, it allocates nothing.
pub struct Mesher {
    arrays: ArrayMesher,
    models: ModelMesher,
    spares: Spares<Quad>,
    tiles: TileMesher,
}

impl Mesher {
    /// Reserves about 1 MiB.
    pub fn new() -> Self {
        Self {
            arrays: ArrayMesher::new(),
            models: ModelMesher::new(),
            spares: Spares::default(),
            tiles: TileMesher::new(),
        }
    }

    /// Replaces the contents of `mesh` with the quads and facets of the snapshot's middle chunk.
    pub fn mesh(&mut self, snapshot: &Snapshot, options: MeshOptions, mesh: &mut Mesh) {
        mesh_chunk(&mut self.arrays, &mut self.models, snapshot, options, mesh);
    }

    /// The same memory, for meshing a host's own arrays. This is how a job on the pool does it.
    pub fn arrays(&mut self) -> &mut ArrayMesher {
        &mut self.arrays
    }

    /// Meshes into a buffer that goes back to this mesher when it is dropped.
    pub(crate) fn recycled(&mut self, snapshot: &Snapshot, options: MeshOptions) -> Mesh {
        let mut mesh = recycled_mesh(&self.spares);
        self.mesh(snapshot, options, &mut mesh);
        if wants_meshlets(options) {
            let submeshes = meshlets::of_chunk(&mesh);
            set_submeshes(&mut mesh, submeshes);
        }
        mesh
    }

    /// Meshes distant terrain as blocks: a tile of 64×64 columns, each [`TilePos::spacing`] wide.
    ///
    /// Show it as [`MeshId::Tile`](crate::MeshId::Tile). It meets tiles of its own level with no
    /// gap. Keep the [`Rim`] to close the gaps towards tiles of other levels.
    pub fn far_tile(&mut self, tile: TilePos, far: &dyn FarGenerator) -> (FarMesh, Rim) {
        self.tiles.far_tile(tile, far)
    }

    /// Meshes the top of a tile as one smooth, coloured surface of 64×64 cells.
    ///
    /// It is shown and sealed as a [`Mesher::far_tile`] is. The mesh is empty if the tile has no ground.
    pub fn smooth_tile(&mut self, tile: TilePos, far: &dyn FarGenerator) -> (SmoothMesh, Rim) {
        self.tiles.smooth_tile(tile, far)
    }

    /// The rim of a tile of level 0 that is shown as real chunks, so that it too can be sealed
    /// against far tiles. It samples only the four sides, so it costs far less than a tile.
    pub fn chunk_rim(&mut self, tile: TilePos, far: &dyn FarGenerator) -> Rim {
        self.tiles.chunk_rim(tile, far)
    }
}

impl Default for Mesher {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Mesher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesher").finish_non_exhaustive()
    }
}
