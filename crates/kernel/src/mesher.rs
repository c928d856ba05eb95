//! One thread's memory for meshing a host's arrays.

use std::fmt;

use crate::{
    ArrayError, ArrayShape, BlockId, Layer, Mesh, MeshOptions, OpacityTable, VoxelId,
    reference::reference, voxel::Ids,
};

/// Meshes a host's own arrays. Keep one for each thread: once warm, it allocates nothing.
#[derive(Default)]
pub struct ArrayMesher {
    /// The ids of the last array that was mapped.
    mapped: Vec<u16>,
}

impl ArrayMesher {
    /// Reserves about 2 MiB, most of which only a freak chunk touches.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the contents of `mesh` with the quads of an array of ids.
    ///
    /// Quads count from the chunk's first voxel, inside the border. [`Quad::block`](crate::Quad::block)
    /// is the host's id.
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
        let block_at = |pos| match Ids::of(voxels) {
            Ids::Narrow(ids) => BlockId(ids[shape.index(pos)].into()),
            Ids::Wide(ids) => BlockId(ids[shape.index(pos)]),
        };
        let layer_of = |block: BlockId| {
            let layer = table.get(block.0).layer()?;
            Some(if options.all_opaque { Layer::Opaque } else { layer })
        };
        *mesh =
            reference(shape.size().map(|side| side as u8), block_at, layer_of, |_| None, options);
        Ok(())
    }

    /// [`ArrayMesher::mesh`] for voxels of any type. Faces merge where `id_of` gives the same id.
    ///
    /// # Errors
    /// The same.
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
}

impl fmt::Debug for ArrayMesher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ArrayMesher").finish_non_exhaustive()
    }
}
