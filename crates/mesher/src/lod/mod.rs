//! Levels of detail: the meshes of the quadtree's tiles, and the seams between levels.
//!
//! `columns` rounds a survey's spans to whole blocks, and `blocky` turns those into the packed quads
//! of `far_mesh`, each with a `far_light`. `plain` and `plain_mesh` do the same faster, for a tile that is only ground and sea,
//! with the help of `row_mask` and `sorted_builder`. `smooth` makes a height grid instead. `rim` keeps a
//! tile's border, and makes the skirts that close the gaps towards other levels.

mod blocky;
mod columns;
mod far_light;
mod far_mesh;
mod plain;
mod plain_mesh;
mod rim;
mod row_mask;
mod smooth;
mod sorted_builder;

use cuesta_world::{Face, Samples, Spans, TilePos};

pub use self::{
    far_light::FarLight,
    far_mesh::{FarMesh, FarQuad},
    rim::Rim,
    smooth::SmoothMesh,
};
pub(crate) use self::{far_mesh::pack_color, rim::Seam};
use cuesta_kernel::internal::Spares;

use crate::GridVertex;

/// A mesher's memory for tiles.
pub(crate) struct TileMesher {
    spans: Spans,
    columns: columns::Columns,
    builder: far_mesh::Builder,
    plain: plain::PlainTile,
    sorted: sorted_builder::SortedBuilder,
    quads: Spares<FarQuad>,
    vertices: Spares<GridVertex>,
}

impl TileMesher {
    pub(crate) fn new() -> Self {
        Self {
            spans: Spans::default(),
            columns: columns::Columns::default(),
            builder: far_mesh::Builder::default(),
            plain: plain::PlainTile::default(),
            sorted: sorted_builder::SortedBuilder::default(),
            quads: Spares::default(),
            vertices: Spares::default(),
        }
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
