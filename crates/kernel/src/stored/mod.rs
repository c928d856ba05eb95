//! Meshing a chunk that is stored as bit planes, between its 26 neighbours.
//!
//! `occupancy` and `compare` make the kernel's masks, using `select`, and `blocks` answers its other
//! questions. `surroundings` is for the blocks that are not cubes.

mod blocks;
mod compare;
mod neighborhood;
mod occupancy;
mod select;
mod surroundings;

pub use neighborhood::Neighborhood;
pub use surroundings::{Finder, OpaqueCubes};

use self::{blocks::Materials, occupancy::Occupancy};
use crate::{
    BlockId, Mesh, MeshOptions,
    greedy::{Chunk, Workspace},
    simd::with_lanes,
};

/// The scratch memory that stored chunks need, besides the kernel's.
#[derive(Default)]
pub(crate) struct StoredReader {
    occupancy: Occupancy,
    materials: Materials,
}

impl StoredReader {
    /// Replaces the contents of `mesh` with the quads of the middle chunk.
    pub(crate) fn mesh(
        &mut self,
        workspace: &mut Workspace,
        chunks: &impl Neighborhood,
        options: MeshOptions,
        mesh: &mut Mesh,
    ) {
        mesh.clear();
        let Workspace { masks, surface, kernel } = workspace;
        if chunks.chunk([0; 3]).palette == [BlockId::AIR] {
            return;
        }
        with_lanes!(options.simd, |simd| {
            if self.occupancy.build(simd, chunks, options.occlusion, masks) {
                surface.find(simd, masks);
                compare::compare(
                    simd,
                    chunks.chunk([0; 3]),
                    &surface.groups,
                    &self.occupancy.twins,
                    masks,
                );
                kernel.run(
                    simd,
                    Chunk { masks, surface, blocks: &self.materials.of(chunks) },
                    options,
                    mesh,
                );
            }
        });
    }
}
