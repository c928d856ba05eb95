//! The definition of right: one face at a time, with no tricks.

use cuesta_kernel::internal::{Neighborhood, reference};
use cuesta_world::{BlockPos, Snapshot};

use super::Stored;
use crate::{Mesh, MeshOptions};

/// Every exposed face of a chunk as a quad of its own, found the plain, slow way.
///
/// A [`Mesher`](crate::Mesher) covers exactly these faces, once each, with the same block and
/// occlusion. The mode and SIMD level in `options` are not used.
pub fn mesh_reference(snapshot: &Snapshot, options: MeshOptions) -> Mesh {
    let stored = Stored::new(snapshot, options);
    let block_at = |pos: [i32; 3]| {
        let pos = BlockPos::from(pos);
        snapshot.chunk(pos.chunk().to_array()).get(pos.local())
    };
    reference([64; 3], block_at, |block| stored.layer(block), |face| stored.wall(face), options)
}
