//! What Cuesta's other crates share with this one. It is no part of the public API, and may change in
//! any release.

use crate::{ArrayMesher, ChunkTints, Facet, Mesh, MeshOptions, Quad, Simd};
pub use crate::{
    mesh::{Buffer, Geometry, LevelSurface, Meshlet, Spares, Submesh, quad::tangents},
    planes::*,
    reference::reference,
    simd::vectorize,
    stored::{Finder, Neighborhood, OpaqueCubes},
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

/// The opaque cubes round the models of the stored chunk that a mesher has just meshed.
pub fn opaque_cubes(mesher: &ArrayMesher) -> OpaqueCubes<'_> {
    mesher.opaque_cubes()
}

/// How dark a face's corner is, given the three opaque blocks that can touch it from the front.
pub const fn corner_occlusion(side: bool, other_side: bool, between: bool) -> u8 {
    crate::mesh::occlusion::corner(side, other_side, between)
}

/// Replaces each translucent quad by what `pieces` adds for it, which must look the same way.
pub fn cut_translucent(mesh: &mut Mesh, pieces: impl FnMut(Quad, &mut Vec<Quad>)) {
    mesh.cut_translucent(pieces);
}

/// Gives a mesh its tints by place.
pub fn set_tints(mesh: &mut Mesh, tints: Option<ChunkTints>) {
    mesh.tints = tints;
}

/// Has a mesh carry its submeshes, until it is next meshed into.
pub fn set_submeshes(mesh: &mut Mesh, submeshes: Vec<Submesh>) {
    mesh.submeshes = Some(submeshes);
}

/// The submeshes that a mesh carries.
pub fn submeshes_of(mesh: &Mesh) -> Option<&[Submesh]> {
    mesh.submeshes.as_deref()
}

/// What [`MeshOptions::meshlets`] was given.
pub fn wants_meshlets(options: MeshOptions) -> bool {
    options.meshlets
}

/// Tints as `cuesta_layout::tint` lays them out.
pub fn tint_samples(tints: &ChunkTints) -> &[[u8; 4]] {
    &tints.0
}

/// The instruction set that [`MeshOptions::simd`] was given.
pub fn simd_of(options: MeshOptions) -> Simd {
    options.simd
}

/// What [`MeshOptions::ambient_occlusion`] was given.
pub fn has_occlusion(options: MeshOptions) -> bool {
    options.occlusion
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
