//! The meshes of a world's chunks as glTF.
//!
//! A stock viewer cannot repeat one tile of an atlas over a merged quad. So each tile is an image of
//! its own, which the sampler repeats.

use std::{collections::BTreeMap, io::Cursor};

use cuesta_mesher::{Layer, Mesh, MeshOptions, Mesher, PaintedQuad, Triangles, Vertex};
use cuesta_world::{AtlasTile, Block, BlockBox, ChunkPos, Registry, World, srgb};
use glam::{IVec3, Vec3};

use super::{
    MAX_QUADS, TOO_LARGE,
    container::{Container, GltfVertex, Primitive, to_unorm16},
    material, origin_for,
};
use crate::{ExportError, error::check_intact};

/// The meshes of a world's loaded chunks as a `.glb` file. Plain colours and ambient occlusion are
/// vertex colours. A moving texture gives its first frame.
///
/// # Errors
/// If there is no face, a chunk is damaged, or there are over 2²³ quads.
pub fn export_glb(world: &World, options: MeshOptions) -> Result<Vec<u8>, ExportError> {
    check_intact(world, BlockBox::WORLD)?;
    let meshes = mesh_chunks(world, options)?;
    let origin = origin_for(meshes[0].pos.origin());

    let mut groups = MaterialGroups { registry: world.registry(), groups: BTreeMap::new() };
    for ChunkMesh { pos, mesh } in &meshes {
        groups.add_mesh(mesh, (IVec3::from(pos.origin()) - origin).as_vec3());
    }
    Ok(groups.into_container().finish(origin))
}

struct ChunkMesh {
    pos: ChunkPos,
    mesh: Mesh,
}

/// Meshes every loaded chunk, in order. There is at least one quad among them.
fn mesh_chunks(world: &World, options: MeshOptions) -> Result<Vec<ChunkMesh>, ExportError> {
    let mut positions: Vec<ChunkPos> = world.chunks().map(|(pos, _)| pos).collect();
    positions.sort_unstable();
    let mut mesher = Mesher::new();
    let mut meshes = Vec::new();
    let mut quads = 0;
    for pos in positions {
        let Some(snapshot) = world.snapshot(pos) else { continue };
        let mut mesh = Mesh::new();
        mesher.mesh(&snapshot, options, &mut mesh);
        quads += (mesh.quads().len() + mesh.facets().len()) as u64;
        if quads > MAX_QUADS {
            return Err(TOO_LARGE);
        }
        meshes.push(ChunkMesh { pos, mesh });
    }
    if quads == 0 {
        return Err(ExportError::Empty);
    }
    Ok(meshes)
}

/// Faces share a material if they agree on all of this.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MaterialKey {
    layer: Layer,
    tile: Option<AtlasTile>,
    glow: Option<[u8; 4]>,
}

/// The faces of one material, which is named after the first of their blocks.
struct Group<'a> {
    name: &'a str,
    primitive: Primitive,
}

/// Faces, sorted by material.
struct MaterialGroups<'a> {
    registry: &'a Registry,
    groups: BTreeMap<MaterialKey, Group<'a>>,
}

impl MaterialGroups<'_> {
    fn add_mesh(&mut self, mesh: &Mesh, offset: Vec3) {
        Triangles::for_each_quad(mesh, self.registry, |quad| {
            let primitive = self.primitive_for(&quad);
            let first = primitive.vertices.len() as u32;
            primitive.indices.extend([0, 1, 2, 2, 3, 0].map(|corner| first + corner));
            primitive.vertices.extend(quad.vertices.iter().map(|vertex| convert(vertex, offset)));
        });
    }

    fn primitive_for(&mut self, quad: &PaintedQuad) -> &mut Primitive {
        let PaintedQuad { layer, tile, block, .. } = *quad;
        let block = self.registry.get(block);
        let glow = block.filter(|block| block.glows()).map(Block::color);
        let name = match block {
            Some(block) if tile.is_some() => block.name(),
            _ => "colors",
        };
        let group = self.groups.entry(MaterialKey { layer, tile, glow });
        &mut group.or_insert_with(|| Group { name, primitive: Primitive::default() }).primitive
    }

    fn into_container(self) -> Container {
        let mut container = Container::default();
        let mut textures = BTreeMap::new();
        for (key, group) in self.groups {
            let texture = key.tile.map(|tile| {
                *textures
                    .entry(tile)
                    .or_insert_with(|| container.add_texture(&png(self.registry, tile)))
            });
            let material = material::for_block(group.name, key.layer, texture, key.glow);
            container.add_primitive(&group.primitive, material);
        }
        container
    }
}

fn convert(vertex: &Vertex, offset: Vec3) -> GltfVertex {
    // From the atlas's coordinates to repeats of the tile, without the rounding that those have.
    let in_tiles =
        |value: f32, min: f32, max: f32| (1024.0 * ((value - min) / (max - min))).round() / 1024.0;
    let [u, v] = vertex.uv;
    let [min_u, min_v, max_u, max_v] = vertex.tile;
    let brightness = Vec3::splat(1.0 - 0.6 * vertex.occlusion).extend(1.0);
    GltfVertex {
        position: (Vec3::from(vertex.position) + offset).into(),
        normal: vertex.normal,
        uv: [in_tiles(u, min_u, max_u), in_tiles(v, min_v, max_v)],
        color: to_unorm16(srgb::decode(vertex.color) * brightness),
    }
}

fn png(registry: &Registry, tile: AtlasTile) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let picture =
        registry.atlas().picture(tile).expect("a block's tiles are in its registry's atlas");
    let written = picture.write_to(&mut bytes, image::ImageFormat::Png);
    written.expect("a tile has pixels, and memory takes them");
    bytes.into_inner()
}
