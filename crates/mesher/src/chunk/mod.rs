//! Meshing one of a world's chunks at full detail.
//!
//! `cuesta-kernel` turns its cubes into quads, reading it through `stored`. `models` adds the faces of
//! the blocks that are not cubes, and `liquids` those of water that is not. `reference` is the slow
//! definition that the kernel is tested against.

mod liquids;
mod models;
mod reference;
mod stored;

use cuesta_kernel::internal::{facets_mut, is_all_opaque, mesh_stored, opaque_cubes, set_tints};
use cuesta_world::{
    BlockId, BlockPos, Snapshot,
    internal::{planes_of, shape_of},
};

pub(crate) use self::models::ModelMesher;
pub use self::reference::mesh_reference;
use self::stored::Stored;
use crate::{ArrayMesher, Mesh, MeshOptions};

/// Replaces the contents of `mesh` with the faces of a snapshot's middle chunk.
pub(crate) fn mesh_chunk(
    cubes: &mut ArrayMesher,
    models: &mut ModelMesher,
    snapshot: &Snapshot,
    options: MeshOptions,
    mesh: &mut Mesh,
) {
    if is_all_opaque(options) {
        return mesh_stored(cubes, &Stored::new(snapshot, options, 0), options, mesh);
    }
    let model_layers = models.begin(snapshot);
    mesh_stored(cubes, &Stored::new(snapshot, options, model_layers), options, mesh);
    models.add_facets(snapshot, opaque_cubes(cubes), options, facets_mut(mesh));
    liquids::add_facets(snapshot, facets_mut(mesh));
    liquids::remove_inner_walls(snapshot, mesh);
    if !mesh.is_empty() && takes_place_tints(snapshot) {
        set_tints(mesh, snapshot.tints());
    }
}

fn takes_place_tints(snapshot: &Snapshot) -> bool {
    let registry = snapshot.registry();
    let palette = planes_of(snapshot.chunk([0; 3])).palette.iter().copied();
    let mut with_liquids = palette.flat_map(|block| [block, liquids::liquid_in(registry, block)]);
    with_liquids.any(|block| shape_of(registry, block).has_place_tint)
}

/// A block of the middle chunk or of a neighbour, counted from the middle chunk's origin.
#[inline]
fn block_at(snapshot: &Snapshot, pos: impl Into<BlockPos>) -> BlockId {
    let pos = pos.into();
    snapshot.chunk(pos.chunk().to_array()).get(pos.local())
}
