//! Meshes of the quadtree's tiles: blocky far tiles, smooth tiles, and the seams between levels.

mod blocky;
mod columns;
mod far_mesh;
mod rim;
mod smooth;

use cuesta_world::{Face, Samples, Spans, TilePos};

pub use self::{
    far_mesh::{FarMesh, FarQuad},
    rim::Rim,
    smooth::SmoothMesh,
};
use crate::{GridVertex, buffer::Spares};

/// A mesher's memory for tiles.
pub(crate) struct TileScratch {
    spans: Spans,
    columns: columns::Columns,
    builder: far_mesh::Builder,
    quads: Spares<FarQuad>,
    vertices: Spares<GridVertex>,
}

impl TileScratch {
    pub(crate) fn new() -> Self {
        let (spans, columns, builder) = Default::default();
        Self { spans, columns, builder, quads: Spares::new(), vertices: Spares::new() }
    }
}

/// The centres of a tile's 64×64 columns.
fn centres(tile: TilePos) -> Samples {
    let spacing = tile.spacing();
    Samples { origin: tile.origin().map(|c| c + i64::from(spacing / 2)), spacing, size: [64; 2] }
}

/// The x and z of the `i`th place along a side of a square whose last place is `last`.
fn along(side: Face, i: usize, last: usize) -> [usize; 2] {
    let edge = if side.is_positive() { last } else { 0 };
    if side.axis() == 0 { [edge, i] } else { [i, edge] }
}
