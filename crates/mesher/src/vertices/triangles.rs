//! Quads as ordinary indexed triangles, for any renderer.

use cuesta_kernel::internal::append_with_material;
use cuesta_world::{BlockId, Face, Paint, Registry};

use crate::{Corner, Quad, Simd};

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
        // Faces wait here, since `add_quads` is fastest on many at once.
        let mut batch = [bytemuck::Zeroable::zeroed(); 256];
        let mut count = 0;
        for quad in quads {
            for face in quad.unit_faces() {
                batch[count] = face;
                count += 1;
                if count == batch.len() {
                    self.add_quads(&batch, registry);
                    count = 0;
                }
            }
        }
        self.add_quads(&batch[..count], registry);
    }

    /// Adds the quads as they are. To repeat the tile over a merged one, sample the atlas at
    /// `tile.xy + mod(uv - tile.xy, tile.zw - tile.xy)`.
    pub fn add_quads(&mut self, quads: &[Quad], registry: &Registry) {
        append_with_material(
            Simd::detect(),
            quads,
            &mut self.vertices,
            &mut self.indices,
            #[inline(always)]
            |block, face| Material::of(block, face, registry),
            #[inline(always)]
            |corner, material| material.vertex(corner),
        );
    }

    /// Empties both lists and keeps their memory.
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
    }
}

/// What the four vertices of a quad take from the registry.
#[derive(Clone, Copy)]
struct Material {
    tile: [f32; 4],
    color: [u8; 4],
}

impl Material {
    #[inline(always)]
    fn of(block: BlockId, face: Face, registry: &Registry) -> Self {
        let paint = registry.get(block).map_or(Paint::WHITE, |block| block.paint(face));
        Self { tile: registry.atlas().rect(registry.tile_of(paint)), color: paint.color }
    }

    #[inline(always)]
    fn vertex(self, corner: Corner) -> Vertex {
        const OCCLUSION: [f32; 4] = [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0];
        Vertex {
            position: corner.position,
            normal: corner.normal,
            uv: in_atlas(self.tile, corner.uv),
            tile: self.tile,
            color: self.color,
            occlusion: OCCLUSION[usize::from(corner.occlusion)],
        }
    }
}

#[inline]
pub(super) fn in_atlas(tile: [f32; 4], [s, t]: [f32; 2]) -> [f32; 2] {
    [tile[0] + s * (tile[2] - tile[0]), tile[1] + t * (tile[3] - tile[1])]
}
