//! A tile as a height grid.

use std::ops::Range;

use cuesta_kernel::internal::Buffer;
use cuesta_world::{FarGenerator, Samples, Span, TilePos};

use super::{Rim, TileMesher, along};
use crate::{GridVertex, HeightGrid};

/// Up to four [`HeightGrid`]s, each 64 cells across: one for a tile, or a strip for each side of a
/// seam. Heights are absolute. There is no ground in a cell that has a vertex of alpha 0.
#[derive(Clone, Debug)]
pub struct SmoothMesh {
    pub(super) vertices: Buffer<GridVertex>,
    /// The rows of vertices in each grid.
    pub(super) rows: usize,
}

impl SmoothMesh {
    /// The vertices in a row.
    pub const WIDTH: usize = 65;

    /// The vertices of all its grids.
    pub fn vertices(&self) -> &[GridVertex] {
        &self.vertices
    }

    /// Where in [`SmoothMesh::vertices`] each grid is.
    pub fn grids(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let size = self.rows * Self::WIDTH;
        (0..self.vertices.len() / size).map(move |grid| grid * size..(grid + 1) * size)
    }
}

/// The colour from above, where a liquid shows a little of what is under it.
fn color(spans: &[Span]) -> [u8; 4] {
    spans.iter().fold([0; 4], |under, Span { color, .. }| {
        let share = if under[3] == 0 { 255 } else { u16::from(color[3]) };
        let [r, g, b] = [0, 1, 2].map(|c| {
            ((u16::from(color[c]) * share + u16::from(under[c]) * (255 - share)) / 255) as u8
        });
        [r, g, b, 255]
    })
}

impl TileMesher {
    /// Meshes the top of a tile as one smooth, coloured surface.
    pub(crate) fn smooth_tile(
        &mut self,
        tile: TilePos,
        far: &dyn FarGenerator,
    ) -> (SmoothMesh, Rim) {
        let spans = &mut self.spans;
        let spacing = tile.spacing();
        spans.clear();
        far.survey_smooth(Samples { origin: tile.origin(), spacing, size: [65; 2] }.grown(), spans);

        let column = |x: i32, z: i32| spans.column((67 * (z + 1) + x + 1) as usize);
        let top = |x, z| column(x, z).last().map(|span| span.top).filter(|top| top.is_finite());
        let mut vertices = self.vertices.take();
        if let Some(lowest) = (0..65 * 65).filter_map(|i| top(i % 65, i / 65)).reduce(f32::min) {
            // Where there is no ground, a neighbour's height keeps the normals at the edge level.
            let near = |x: i32, z: i32| {
                [(1, 0), (-1, 0), (0, 1), (0, -1)]
                    .into_iter()
                    .find_map(|(dx, dz)| top((x + dx).clamp(-1, 65), (z + dz).clamp(-1, 65)))
            };
            let height = |x, z| top(x, z).or_else(|| near(x, z)).unwrap_or(lowest);
            let grid = HeightGrid::new([64; 2], spacing as f32).expect("a tile is a valid grid");
            vertices.extend(grid.vertices(height, |x, z| color(column(x, z))));
        }
        let rim = Rim::smooth(tile, |side, i| {
            let [x, z] = along(side, i, 64);
            vertices.get(65 * z + x).copied().unwrap_or(bytemuck::Zeroable::zeroed())
        });
        (SmoothMesh { vertices, rows: 65 }, rim)
    }
}
