//! One thread's memory for meshing a host's arrays.

use std::fmt;

use crate::{
    ArrayError, ArrayShape, Mesh, MeshOptions, OpacityTable, VoxelId, arrays,
    greedy::Workspace,
    stored::{Neighborhood, OpaqueCubes, StoredReader},
    voxel::Ids,
};

/// Meshes a host's own arrays. Keep one for each thread: once warm, it allocates nothing.
#[derive(Default)]
pub struct ArrayMesher {
    workspace: Workspace,
    stored: StoredReader,
    /// The ids of the last array that was mapped.
    mapped: Vec<u16>,
}

impl ArrayMesher {
    /// Reserves about 1 MiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the contents of `mesh` with the quads of an array of ids.
    ///
    /// Quads count from the chunk's first voxel, inside the border. [`Quad::block`](crate::Quad::block)
    /// is the host's id. Every [`AxisOrder`](crate::AxisOrder) gives the same faces, but may merge them
    /// into other rectangles.
    ///
    /// # Errors
    /// If a side is not 1 to 64, or the slice's length is not the shape's. `mesh` is then unchanged.
    pub fn mesh<T: VoxelId>(
        &mut self,
        voxels: &[T],
        shape: ArrayShape,
        table: &OpacityTable,
        options: MeshOptions,
        mesh: &mut Mesh,
    ) -> Result<(), ArrayError> {
        shape.check(voxels.len())?;
        self.mesh_ids(Ids::of(voxels), shape, table, options, mesh);
        Ok(())
    }

    /// [`ArrayMesher::mesh`] for voxels of any type. `id_of` gives each its id: the table is looked up
    /// with that, and faces merge where it is the same.
    ///
    /// # Errors
    /// As for [`ArrayMesher::mesh`].
    pub fn mesh_mapped<T>(
        &mut self,
        voxels: &[T],
        id_of: impl FnMut(&T) -> u16,
        shape: ArrayShape,
        table: &OpacityTable,
        options: MeshOptions,
        mesh: &mut Mesh,
    ) -> Result<(), ArrayError> {
        shape.check(voxels.len())?;
        let mut ids = std::mem::take(&mut self.mapped);
        ids.clear();
        ids.extend(voxels.iter().map(id_of));
        let result = self.mesh(&ids, shape, table, options, mesh);
        self.mapped = ids;
        result
    }

    /// It is not generic, so that the kernel is compiled here and not in every host.
    fn mesh_ids(
        &mut self,
        ids: Ids,
        shape: ArrayShape,
        table: &OpacityTable,
        options: MeshOptions,
        mesh: &mut Mesh,
    ) {
        match ids {
            Ids::Narrow(ids) => arrays::mesh(&mut self.workspace, ids, shape, table, options, mesh),
            Ids::Wide(ids) => arrays::mesh(&mut self.workspace, ids, shape, table, options, mesh),
        }
    }

    pub(crate) fn mesh_stored(
        &mut self,
        chunks: &impl Neighborhood,
        options: MeshOptions,
        mesh: &mut Mesh,
    ) {
        self.stored.mesh(&mut self.workspace, chunks, options, mesh);
    }

    pub(crate) fn opaque_cubes(&self) -> OpaqueCubes<'_> {
        OpaqueCubes(&self.workspace.masks)
    }
}

impl fmt::Debug for ArrayMesher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ArrayMesher").finish_non_exhaustive()
    }
}
