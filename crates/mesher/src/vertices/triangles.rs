//! Quads as ordinary indexed triangles, for any renderer.

use cuesta_kernel::internal::corners_in_block;
use cuesta_world::{Block, Face, Registry, glam::Vec3};

use crate::{Facet, Quad};

/// A corner of a quad.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// From the chunk's origin, in blocks.
    pub position: [f32; 3],
    /// The outward unit normal.
    pub normal: [f32; 3],
    /// A place in the atlas image; v grows downwards. On a merged quad it runs on past
    /// [`Vertex::tile`], one tile for each block, and the shader must wrap it into that rectangle.
    pub uv: [f32; 2],
    /// The face's rectangle in the atlas: left, top, right, bottom.
    pub tile: [f32; 4],
    /// What multiplies the texture: sRGB bytes, then alpha.
    pub color: [u8; 4],
    /// Ambient occlusion, from 0 in the open to 1 in a nook.
    pub occlusion: f32,
}

/// Vertices and indices. Triangles are counter-clockwise from the front.
///
/// ```
/// # use cuesta_mesher::*;
/// # use cuesta_world::*;
/// # let mut world = World::new(Registry::standard());
/// # world.set([0, 0, 0], BlockId(1)).unwrap();
/// # let mesh = mesh_reference(&world.snapshot(ChunkPos::default()).unwrap(), MeshOptions::new());
/// let mut triangles = Triangles::default();
/// triangles.add_faces(mesh.layer(Layer::Opaque), world.registry());
/// assert_eq!((triangles.vertices.len(), triangles.indices.len()), (24, 36));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Triangles {
    /// Four for each quad.
    pub vertices: Vec<Vertex>,
    /// Six for each quad.
    pub indices: Vec<u32>,
}

impl Triangles {
    /// Adds a quad for every unit face. Its UVs stay within its tile, so any shader can draw it.
    pub fn add_faces(&mut self, quads: &[Quad], registry: &Registry) {
        quads.iter().flat_map(|quad| quad.unit_faces()).for_each(|face| self.add(face, registry));
    }

    /// Adds the quads as they are. To repeat the tile over a merged one, sample the atlas at
    /// `tile.xy + mod(uv - tile.xy, tile.zw - tile.xy)`.
    pub fn add_quads(&mut self, quads: &[Quad], registry: &Registry) {
        quads.iter().for_each(|&quad| self.add(quad, registry));
    }

    /// Adds the faces of blocks that are not cubes. Their UVs stay within their tiles.
    pub fn add_facets(&mut self, facets: &[Facet], registry: &Registry) {
        for facet in facets {
            let face = facet.face();
            let corners = facet.corners();
            let first = self.vertices.len() as u32;
            let tile = registry.atlas().rect(registry.tile(facet.block(), face));
            let color = registry.get(facet.block()).map_or([255; 4], Block::color);
            let [a, b, c, _] = corners.map(Vec3::from);
            let normal = (b - a).cross(c - a).normalize().into();
            self.indices.extend([0, 1, 2, 2, 3, 0].map(|corner| first + corner));
            self.vertices.extend(corners.into_iter().zip(corners_in_block(*facet)).map(
                |(position, corner)| {
                    let uv =
                        in_atlas(tile, texture_position(face, corner.on_face.into(), Vec3::ONE));
                    Vertex { position, normal, uv, tile, color, occlusion: 0.0 }
                },
            ));
        }
    }

    /// Empties both lists and keeps their memory.
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
    }

    fn add(&mut self, quad: Quad, registry: &Registry) {
        let face = quad.face();
        let dark = quad.occlusion();
        let tile = registry.atlas().rect(registry.tile(quad.block(), face));
        let color = registry.get(quad.block()).map_or([255; 4], Block::color);

        // Split along the lighter diagonal. That depends on the shadow and not on the axes, so a
        // scene looks the same in all four turns.
        let first = self.vertices.len() as u32;
        let start = u32::from(dark[0] + dark[2] > dark[1] + dark[3]);
        self.indices.extend([0, 1, 2, 2, 3, 0].map(|corner| first + (start + corner) % 4));

        self.vertices.extend(quad.corners().into_iter().zip(dark).map(|(corner, dark)| {
            let [point, low, size] =
                [corner, quad.min().to_array(), quad.size()].map(|v| Vec3::from(v.map(f32::from)));
            Vertex {
                position: corner.map(f32::from),
                normal: face.normal().map(|n| n as f32),
                uv: in_atlas(tile, texture_position(face, point - low, size)),
                tile,
                color,
                occlusion: f32::from(dark) / 3.0,
            }
        }));
    }
}

/// How many blocks right of and below the quad's top left a corner is, seen from the front.
/// Sides stand upright, and on the top, north is up.
fn texture_position(face: Face, corner: Vec3, size: Vec3) -> [f32; 2] {
    let along = |axis: usize| corner[axis];
    let against = |axis: usize| size[axis] - corner[axis];
    match face {
        Face::NegX => [along(2), against(1)],
        Face::PosX => [against(2), against(1)],
        Face::NegY => [along(0), against(2)],
        Face::PosY => [along(0), along(2)],
        Face::NegZ => [against(0), against(1)],
        Face::PosZ => [along(0), against(1)],
    }
}

fn in_atlas(tile: [f32; 4], [s, t]: [f32; 2]) -> [f32; 2] {
    [tile[0] + s * (tile[2] - tile[0]), tile[1] + t * (tile[3] - tile[1])]
}
