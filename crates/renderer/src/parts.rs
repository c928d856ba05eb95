//! Every shape of mesh, reduced to what drawing needs: where it is, and runs for each pipeline.

use std::ops::Range;

use cuesta_mesher::{Layer, MeshId, Quad, Shape, SmoothMesh};
use cuesta_world::{Face, TilePos};
use glam::{I64Vec3, IVec3};

use crate::Pass;

/// The pipelines, in the order in which they draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Opaque,
    Far,
    Smooth,
    Cutout,
    FarTranslucent,
    Translucent,
}

impl Kind {
    pub(crate) fn pass(self) -> Pass {
        if self >= Self::FarTranslucent { Pass::Translucent } else { Pass::Opaque }
    }
}

/// What one pipeline draws of a mesh.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub(crate) kind: Kind,
    /// Where each direction's quads start, and where the last ends. For smooth meshes, the same of
    /// each grid's vertices.
    pub(crate) starts: [u32; 7],
}

impl Part {
    /// A cell of a grid counts as a quad.
    pub(crate) fn quads(&self) -> u64 {
        match self.kind {
            Kind::Smooth => {
                self.starts.windows(2).map(|grid| u64::from(cells(grid[1] - grid[0]))).sum()
            }
            _ => self.starts[6].into(),
        }
    }
}

/// The cells of a grid with this many vertices.
pub(crate) fn cells(vertices: u32) -> u32 {
    const WIDTH: u32 = SmoothMesh::WIDTH as u32;
    (vertices / WIDTH).saturating_sub(1) * (WIDTH - 1)
}

/// A shape's parts that are not empty, each with its bytes.
pub(crate) fn split(shape: &Shape) -> impl Iterator<Item = (Part, &[u8])> {
    /// `runs` follow one another in `items`.
    fn part<T: bytemuck::Pod>(
        kind: Kind,
        items: &[T],
        runs: [Range<usize>; 6],
    ) -> Option<(Part, &[u8])> {
        let (first, mut starts) = (runs[0].start, [0; 7]);
        for (i, run) in runs.into_iter().enumerate() {
            starts[i + 1] = starts[i] + run.len() as u32;
        }
        (starts[6] > 0).then(|| {
            (Part { kind, starts }, bytemuck::cast_slice(&items[first..][..starts[6] as usize]))
        })
    }

    let parts = match shape {
        Shape::Blocks(mesh) => {
            let kinds = [Kind::Opaque, Kind::Cutout, Kind::Translucent];
            Layer::ALL.map(|layer| {
                part(
                    kinds[layer as usize],
                    mesh.quads(),
                    Face::ALL.map(|face| mesh.range(layer, face)),
                )
            })
        }
        Shape::Far(mesh) => {
            let kinds = [Kind::Far, Kind::Far, Kind::FarTranslucent];
            Layer::ALL.map(|layer| {
                part(
                    kinds[layer as usize],
                    mesh.quads(),
                    Face::ALL.map(|face| mesh.range(layer, face)),
                )
            })
        }
        Shape::Smooth(mesh) => {
            let mut grids = mesh.grids();
            [
                part(
                    Kind::Smooth,
                    mesh.vertices(),
                    std::array::from_fn(|_| grids.next().unwrap_or_default()),
                ),
                None,
                None,
            ]
        }
        _ => [None; 3],
    };
    parts.into_iter().flatten()
}

/// Where a mesh is in the world.
pub(crate) struct Placement {
    pub(crate) origin: IVec3,
    pub(crate) level: u8,
    /// The box round the mesh, from its origin.
    pub(crate) bounds: [IVec3; 2],
}

impl Placement {
    pub(crate) fn of(id: MeshId, shape: &Shape) -> Self {
        let (tile, floor) = match id {
            MeshId::Chunk(pos) => (pos.column().into(), pos.origin().y),
            MeshId::Tile(tile) | MeshId::Seam(tile) => (tile, 0),
            _ => (TilePos::new(0, 0, 0), 0),
        };
        let (y, heights) = match shape {
            Shape::Blocks(mesh) => {
                let bottom = |quad: &Quad| i32::from(quad.min().to_array()[1]);
                (
                    floor,
                    extent(
                        mesh.quads()
                            .iter()
                            .map(|quad| bottom(quad)..bottom(quad) + i32::from(quad.size()[1])),
                    ),
                )
            }
            Shape::Far(mesh) => (mesh.heights().start, 0..mesh.heights().len() as i32),
            Shape::Smooth(mesh) => {
                let heights = mesh.vertices().iter().map(|vertex| vertex.position[1] as i32);
                (0, extent(heights.map(|y| y.saturating_sub(1)..y.saturating_add(1))))
            }
            _ => (0, 0..0),
        };
        let ([x, z], width) = (tile.origin(), tile.width() as i32);
        let origin =
            I64Vec3::new(x, y.into(), z).clamp(IVec3::MIN.into(), IVec3::MAX.into()).as_ivec3();
        Self {
            origin,
            level: tile.level(),
            bounds: [IVec3::Y * heights.start, IVec3::new(width, heights.end, width)],
        }
    }
}

fn extent(ranges: impl Iterator<Item = Range<i32>>) -> Range<i32> {
    ranges.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end)).unwrap_or_default()
}
