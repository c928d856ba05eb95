//! What Cuesta's other crates share with this one. It is no part of the public API, and may change in
//! any release.

use crate::{ArrayMesher, BlockId, Face, Facet, LocalPos, Mesh, MeshOptions, Quad};
pub use crate::{
    mesh::{Buffer, FacetCorner, Spares, quad::tangents},
    planes::*,
    reference::reference,
    simd::vectorize,
    stored::Neighborhood,
    vertices::append_with_material,
    voxel::Ids,
};

/// Replaces the contents of `mesh` with the quads of a stored chunk, in a mesher's memory.
pub fn mesh_stored(
    mesher: &mut ArrayMesher,
    chunks: &impl Neighborhood,
    options: MeshOptions,
    mesh: &mut Mesh,
) {
    mesher.mesh_stored(chunks, options, mesh);
}

/// A facet whose `shape` is made of the fields of `cuesta_layout::facet`.
#[inline]
pub fn facet(pos: LocalPos, block: BlockId, face: Face, shape: u32) -> Facet {
    Facet::new(pos, block, face, shape)
}

/// A facet's corners within its block, counter-clockwise from the front.
pub fn corners_in_block(facet: Facet) -> [FacetCorner; 4] {
    facet.corners_in_block()
}

/// A mesh's facets, for adding to.
pub fn facets_mut(mesh: &mut Mesh) -> &mut Vec<Facet> {
    &mut mesh.facets
}

/// An empty mesh whose memory goes back to `spares` when it is dropped.
pub fn recycled_mesh(spares: &Spares<Quad>) -> Mesh {
    Mesh { quads: spares.take(), ..Mesh::new() }
}

/// What [`MeshOptions::all_opaque`] was given.
#[inline]
pub fn is_all_opaque(options: MeshOptions) -> bool {
    options.all_opaque
}
