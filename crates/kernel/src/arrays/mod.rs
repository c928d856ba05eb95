//! Meshing a host's own array of voxels.
//!
//! The host describes it with a `shape` and an `opacity` table. `occupancy` makes the kernel's masks
//! from its `rows` with one of the `classifiers`, and `blocks` answers the kernel's other questions.

mod blocks;
mod classifiers;
mod occupancy;
mod opacity;
mod rows;
mod shape;

pub use opacity::{Opacity, OpacityTable};
pub use shape::{ArrayError, ArrayShape};

use self::{
    blocks::ArrayBlocks,
    rows::{Array, PaddedEnd},
};
use crate::{
    Mesh, MeshOptions,
    greedy::{Chunk, Workspace},
    simd::{Id, with_lanes},
};

/// Replaces the contents of `mesh` with the quads of an array that has passed [`ArrayShape::check`].
pub(crate) fn mesh<T: Id>(
    workspace: &mut Workspace,
    ids: &[T],
    shape: ArrayShape,
    table: &OpacityTable,
    options: MeshOptions,
    mesh: &mut Mesh,
) {
    mesh.clear();
    let Workspace { masks, surface, kernel } = workspace;
    with_lanes!(options.simd, |simd| {
        occupancy::prefetch_start(simd, ids);
        let end = PaddedEnd::new();
        let array = Array::new(ids, &end, shape);
        occupancy::build(simd, array, table, options.all_opaque, masks);
        surface.find(simd, masks);
        kernel.run(
            simd,
            Chunk { masks, surface, blocks: &ArrayBlocks::new(array, table, masks) },
            options,
            mesh,
        );
    });
}
