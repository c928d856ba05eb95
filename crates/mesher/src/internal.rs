//! What Cuesta's other crates share with this one. It is no part of the public API, and may change in
//! any release.

use std::borrow::Cow;

pub use cuesta_kernel::internal::{Geometry, LevelSurface, Meshlet, Submesh};
use cuesta_kernel::internal::{submeshes_of, wants_meshlets};
use cuesta_world::TilePos;

use crate::{FarMesh, MeshData, MeshId, MeshOptions, meshlets};

/// The submeshes that a mesh carries, or else new ones. None is empty.
pub fn submeshes(id: MeshId, data: &MeshData) -> Cow<'_, [Submesh]> {
    match (id, data) {
        (_, MeshData::Blocks(mesh)) => {
            submeshes_of(mesh).map_or_else(|| meshlets::of_chunk(mesh).into(), Cow::Borrowed)
        }
        (MeshId::Tile(tile) | MeshId::Seam(tile), MeshData::Far(mesh)) => match &mesh.submeshes {
            Some((level, carried)) if *level == tile.level() => carried.into(),
            _ => meshlets::of_far_tile(mesh, tile.level()).into(),
        },
        (_, MeshData::Smooth(mesh)) => meshlets::of_smooth_tile(mesh).into(),
        _ => Cow::default(),
    }
}

/// Has a far mesh carry its submeshes, if the options ask for that.
pub fn add_submeshes(mesh: &mut FarMesh, tile: TilePos, options: MeshOptions) {
    if wants_meshlets(options) {
        mesh.submeshes = Some((tile.level(), meshlets::of_far_tile(mesh, tile.level())));
    }
}
