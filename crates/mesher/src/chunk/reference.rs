//! The definition of right: one face at a time, with no tricks.

use cuesta_kernel::internal::{Neighborhood, reference};
use cuesta_world::Snapshot;

use super::{Stored, block_at, liquids::remove_inner_walls};
use crate::{Mesh, MeshOptions};

/// Every exposed face of a chunk as a quad of its own, found the plain, slow way.
///
/// A [`Mesher`](crate::Mesher) covers exactly these faces, once each, with the same block and
/// occlusion. The mode and SIMD level in `options` are not used.
pub fn mesh_reference(snapshot: &Snapshot, options: MeshOptions) -> Mesh {
    let stored = Stored::new(snapshot, options, 0);
    let block_at = |pos: [i32; 3]| block_at(snapshot, pos);
    let mut mesh = reference(
        [64; 3],
        block_at,
        |block| stored.layer(block),
        |face| stored.wall(face),
        options,
    );
    remove_inner_walls(snapshot, &mut mesh);
    mesh
}
