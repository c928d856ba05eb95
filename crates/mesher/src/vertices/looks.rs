//! The triangles that need more than a block's tile and colour: facets, tints by place, and overlays.

use cuesta_world::{BlockId, Face, ModelFace, Paint, Registry, glam::Vec3, srgb};

use super::{Triangles, Vertex, triangles::in_atlas};
use crate::{ChunkTints, Facet, Layer, Mesh, Quad};

/// How far an overlay lies in front of its face, in blocks.
const OVERLAY_GAP: f32 = 1.0 / 512.0;

/// One quad of a mesh, as [`Triangles::for_each_quad`] gives it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PaintedQuad {
    /// Counter-clockwise from the front, starting so that the triangles are 0, 1, 2 and 2, 3, 0.
    pub vertices: [Vertex; 4],
    /// The layer that it is drawn in.
    pub layer: Layer,
    /// The kind of block that it is a face of.
    pub block: BlockId,
    /// Its picture, or `None` for a plain colour.
    pub tile: Option<cuesta_world::AtlasTile>,
}

impl Triangles {
    /// Adds the faces of blocks that are not cubes, whatever their [layers](Facet::layer). Their UVs stay
    /// within their tiles.
    pub fn add_facets(&mut self, facets: &[Facet], registry: &Registry) {
        for (facet, face) in facets.iter().filter_map(|&it| Some((it, face_of(it, registry)?))) {
            self.push(vertices_of(facet, &face, registry));
        }
    }

    /// Adds all that a mesh has in one layer: its quads, merged as by [`Triangles::add_quads`], and its
    /// facets. Unlike the other calls, this applies its [tints by place](Mesh::tints).
    pub fn add_mesh(&mut self, mesh: &Mesh, layer: Layer, registry: &Registry) {
        if mesh.tints().is_some() {
            return Self::for_each_quad(mesh, registry, |quad| {
                if quad.layer == layer {
                    self.push(quad.vertices);
                }
            });
        }
        self.add_quads(mesh.layer(layer), registry);
        for run in mesh.facets().split(|facet| facet.layer() != layer) {
            self.add_facets(run, registry);
        }
    }

    /// Goes through a mesh a quad at a time, for sorting it by material.
    ///
    /// A face that is tinted by place comes as one quad for each block, with the tint in the colours of its
    /// vertices. Its overlay, if it has one, is another quad just in front, in the cut-out layer.
    pub fn for_each_quad(mesh: &Mesh, registry: &Registry, mut visit: impl FnMut(PaintedQuad)) {
        let mut scratch = Self::default();
        for &quad in mesh.quads() {
            let paint = paint_of(quad.block(), quad.face(), registry);
            let is_tinted = paint.place_tint.and(mesh.tints()).is_some();
            for piece in quad.slices([is_tinted; 3]) {
                let vertices = scratch.only(piece, registry);
                let quad = PaintedQuad {
                    vertices,
                    layer: quad.layer(),
                    block: quad.block(),
                    tile: paint.tile,
                };
                tint(quad, paint, mesh.tints(), registry, &mut visit);
            }
        }
        for (facet, face) in
            mesh.facets().iter().filter_map(|&it| Some((it, face_of(it, registry)?)))
        {
            let vertices = vertices_of(facet, &face, registry);
            let quad = PaintedQuad {
                vertices,
                layer: facet.layer(),
                block: facet.block(),
                tile: face.paint.tile,
            };
            tint(quad, face.paint, mesh.tints(), registry, &mut visit);
        }
    }

    /// The vertices of one quad, in the order of its indices.
    fn only(&mut self, quad: Quad, registry: &Registry) -> [Vertex; 4] {
        self.clear();
        self.add_quads(&[quad], registry);
        let first = self.indices[0] as usize;
        [0, 1, 2, 3].map(|corner| self.vertices[(first + corner) % 4])
    }

    fn push(&mut self, vertices: [Vertex; 4]) {
        let first = self.vertices.len() as u32;
        self.indices.extend([0, 1, 2, 2, 3, 0].map(|corner| first + corner));
        self.vertices.extend(vertices);
    }
}

fn paint_of(block: BlockId, face: Face, registry: &Registry) -> Paint {
    registry.get(block).map_or(Paint::WHITE, |block| block.paint(face))
}

/// `None` if the registry is not the one that it was meshed with, and lacks it.
fn face_of(facet: Facet, registry: &Registry) -> Option<ModelFace> {
    let Some(index) = facet.model_face() else {
        let origin = Vec3::from(facet.pos().to_array().map(f32::from));
        let corners = facet.corners().map(|corner| Vec3::from(corner) - origin);
        let paint = paint_of(facet.block(), facet.face(), registry);
        return Some(cuesta_world::internal::liquid_face(
            facet.face(),
            corners,
            paint,
            facet.layer(),
        ));
    };
    registry.model_faces(facet.block()).get(index).copied()
}

fn vertices_of(facet: Facet, face: &ModelFace, registry: &Registry) -> [Vertex; 4] {
    let origin = Vec3::from(facet.pos().to_array().map(f32::from));
    let tile = registry.atlas().rect(registry.tile_of(face.paint));
    [0, 1, 2, 3].map(|corner| Vertex {
        position: (origin + Vec3::from(face.corners[corner])).into(),
        normal: face.normal,
        uv: in_atlas(tile, face.uv[corner]),
        tile,
        color: face.paint.color,
        occlusion: facet.occlusion_at(face.corners[corner]),
    })
}

/// Hands a quad on, with its tint by place, and after it any overlay that takes that tint.
fn tint(
    mut quad: PaintedQuad,
    paint: Paint,
    tints: Option<&ChunkTints>,
    registry: &Registry,
    visit: &mut impl FnMut(PaintedQuad),
) {
    let Some((kind, tints)) = paint.place_tint.zip(tints) else { return visit(quad) };
    let linear = |[red, green, blue]: [u8; 3]| srgb::decode([red, green, blue, u8::MAX]);
    let mut color = srgb::decode(paint.color);
    match paint.overlay {
        Some(overlay) => {
            visit(quad);
            let tile = registry.atlas().rect(overlay);
            quad.vertices = quad.vertices.map(|vertex| in_front(vertex, tile));
            quad.tile = Some(overlay);
            quad.layer = quad.layer.max(Layer::Cutout);
        }
        None => color /= linear(kind.usual()),
    }
    for vertex in &mut quad.vertices {
        let [x, _, z] = vertex.position;
        vertex.color = srgb::encode(color * linear(tints.at(kind, x, z)));
    }
    visit(quad);
}

/// A vertex just in front of another, at the same place in another tile.
fn in_front(vertex: Vertex, tile: [f32; 4]) -> Vertex {
    Vertex {
        position: (Vec3::from(vertex.position) + OVERLAY_GAP * Vec3::from(vertex.normal)).into(),
        uv: [0, 1].map(|axis| vertex.uv[axis] - vertex.tile[axis] + tile[axis]),
        tile,
        ..vertex
    }
}
