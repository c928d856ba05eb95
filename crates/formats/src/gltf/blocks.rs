//! Worlds as binary glTF, for any viewer.
//!
//! A stock viewer cannot repeat one tile of an atlas over a merged quad. So each tile is an image of
//! its own, which the sampler repeats.

mod container;

use std::{collections::BTreeMap, io::Cursor};

use cuesta_mesher::{GridVertex, HeightGrid, Layer, Mesh, MeshOptions, Mesher, Triangles};
use cuesta_world::{
    AtlasTile, Block, BlockBox, BlockPos, ChunkPos, FarView, Registry, SummaryJob, TilePos, World,
    srgb,
};
use glam::{IVec3, Vec3, Vec4};
use serde_json::{Value, json};

use self::container::{Container, Corner, Primitive};
use crate::ExportError;

/// About 1.5 GiB of file.
const MAX_QUADS: u64 = 1 << 23;
const TOO_LARGE: ExportError = ExportError::TooLarge { what: "quads", limit: MAX_QUADS };

/// What positions are measured from. A 32-bit float is too coarse far from the world's origin.
fn origin_for(corner: BlockPos) -> IVec3 {
    Some(IVec3::from(corner))
        .filter(|corner| corner.abs().max_element() > 1 << 20)
        .unwrap_or_default()
}

fn shorts(color: Vec4) -> [u16; 4] {
    (color * 65535.0).round().as_u16vec4().into()
}

fn matte(name: &str) -> Value {
    json!({ "name": name, "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 1 } })
}

/// Quads share a material if they agree on their layer, their texture, and any colour that they glow in.
type Look = (Layer, Option<AtlasTile>, Option<[u8; 4]>);

/// The meshes of a world's loaded chunks as a `.glb` file. Plain colours and ambient occlusion are
/// vertex colours. A moving texture gives its first frame.
///
/// # Errors
/// If there is no face, a chunk is damaged, or there are over 2²³ quads.
pub fn export_glb(world: &World, options: MeshOptions) -> Result<Vec<u8>, ExportError> {
    ExportError::unless_intact(world, BlockBox::WORLD)?;
    let (registry, mut mesher, mut quads) = (world.registry(), Mesher::new(), 0);
    let mut chunks: Vec<ChunkPos> = world.chunks().map(|(pos, _)| pos).collect();
    chunks.sort_unstable();
    let mut meshes = Vec::new();
    for (pos, snapshot) in chunks.into_iter().filter_map(|pos| Some((pos, world.snapshot(pos)?))) {
        let (_, mesh) = meshes.push_mut((pos, Mesh::new()));
        mesher.mesh(&snapshot, options, mesh);
        quads += (mesh.quads().len() + mesh.facets().len()) as u64;
        if quads > MAX_QUADS {
            return Err(TOO_LARGE);
        }
    }
    let origin =
        origin_for(meshes.first().filter(|_| quads > 0).ok_or(ExportError::Empty)?.0.origin());

    let mut groups = BTreeMap::<Look, (&str, Primitive)>::new();
    let mut add = |pos: &ChunkPos, (layer, block, face), triangles: &Triangles| {
        let block = registry.get(block);
        let tile = block.and_then(|block| block.tile(face));
        let look = (layer, tile, block.filter(|block| block.glows()).map(Block::color));
        let name = block.filter(|_| tile.is_some()).map_or("colors", Block::name);
        let (_, primitive) = groups.entry(look).or_insert_with(|| (name, Primitive::default()));
        let (first, shift) =
            (primitive.corners.len() as u32, (IVec3::from(pos.origin()) - origin).as_vec3());
        primitive.indices.extend(triangles.indices.iter().map(|index| first + index));
        primitive.corners.extend(triangles.vertices.iter().map(|vertex| {
            let repeats =
                |i: usize| (vertex.uv[i] - vertex.tile[i]) / (vertex.tile[i + 2] - vertex.tile[i]);
            let open = Vec3::splat(1.0 - 0.6 * vertex.occlusion).extend(1.0);
            Corner {
                position: (Vec3::from(vertex.position) + shift).into(),
                normal: vertex.normal,
                uv: [0, 1].map(|i| (2.0 * repeats(i)).round() / 2.0),
                color: shorts(srgb::decode(vertex.color) * open),
            }
        }));
    };
    let mut triangles = Triangles::default();
    for (pos, mesh) in &meshes {
        for &quad in mesh.quads() {
            triangles.clear();
            triangles.add_quads(&[quad], registry);
            add(pos, (quad.layer(), quad.block(), quad.face()), &triangles);
        }
        for &facet in mesh.facets() {
            triangles.clear();
            triangles.add_facets(&[facet], registry);
            add(pos, (Layer::Cutout, facet.block(), facet.face()), &triangles);
        }
    }
    let (mut file, mut textures) = (Container::default(), BTreeMap::new());
    for ((layer, tile, glow), (name, primitive)) in groups {
        let texture = tile.map(|tile| {
            *textures.entry(tile).or_insert_with(|| file.texture(&png(registry, tile)))
        });
        file.primitive(&primitive, material(name, layer, texture, glow));
    }
    Ok(file.finish(origin))
}

fn png(registry: &Registry, tile: AtlasTile) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let written = registry.atlas().tile_image(tile).write_to(&mut bytes, image::ImageFormat::Png);
    written.expect("a tile has pixels, and memory takes them");
    bytes.into_inner()
}

fn material(name: &str, layer: Layer, texture: Option<usize>, glow: Option<[u8; 4]>) -> Value {
    let mut material = matte(name);
    material["alphaMode"] = ["OPAQUE", "MASK", "BLEND"][layer as usize].into();
    if let Some(index) = texture {
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": index });
    }
    if let Some(color) = glow {
        material["emissiveFactor"] =
            json!(srgb::decode(color).truncate().min(Vec3::ONE).to_array());
        if let Some(index) = texture {
            material["emissiveTexture"] = json!({ "index": index });
        }
    }
    material
}

/// The smooth surface of the land over a region, edits included, as a `.glb` file with vertex
/// colours. There is a vertex for each column, and heights are kept within the region's.
///
/// # Errors
/// If the world has no far view, there is no land there, a loaded chunk there is damaged, the store
/// fails, or there are over 2²³ cells.
pub fn export_smooth_glb(world: &World, region: BlockBox) -> Result<Vec<u8>, ExportError> {
    let region = region.intersection(BlockBox::WORLD).ok_or(ExportError::Empty)?;
    let [across, _, down] = region.size();
    if across.saturating_mul(down) > MAX_QUADS {
        return Err(TOO_LARGE);
    }
    ExportError::unless_intact(world, region)?;
    let unsummarized = world.summary_job().map(SummaryJob::run).transpose();
    let unsummarized = unsummarized.map_err(|_| ExportError::Unreadable)?;
    let (mut mesher, mut primitive, origin) =
        (Mesher::new(), Primitive::default(), origin_for(region.min()));
    let cells: Vec<u32> =
        HeightGrid::new([64; 2], 1.0).expect("a tile is a valid grid").indices().collect();
    let heights =
        [region.min().y - origin.y, region.max().y.saturating_add(1) - origin.y].map(|y| y as f32);
    for column in region.columns() {
        let far = world.far_view(TilePos::from(column)).ok_or(ExportError::NotLand)?;
        let far = unsummarized.iter().fold(far, FarView::with);
        let far = far.read().map_err(|_| ExportError::Unreadable)?;
        let (mesh, corner) = (mesher.smooth_tile(column.into(), &far).0, column.chunk(0).origin());
        let is_wanted = |&index: &u32| {
            mesh.vertices().get(index as usize).is_some_and(
                |GridVertex { position: [x, _, z], color, .. }| {
                    color[3] > 0
                        && region.contains(corner.offset([*x as i32, region.min().y, *z as i32]))
                },
            )
        };
        let (shift, mut places) =
            ((IVec3::from(corner) - origin).as_vec3(), vec![None; mesh.vertices().len()]);
        for &index in cells.chunks(3).filter(|triangle| triangle.iter().all(is_wanted)).flatten() {
            primitive.indices.push(*places[index as usize].get_or_insert_with(|| {
                let GridVertex { position, normal: [x, y, z, _], color } =
                    mesh.vertices()[index as usize];
                let position = Vec3::from(position) + shift;
                primitive.corners.push(Corner {
                    position: position.with_y(position.y.clamp(heights[0], heights[1])).into(),
                    normal: Vec3::from([x, y, z].map(f32::from)).normalize_or(Vec3::Y).into(),
                    uv: [0.0; 2],
                    color: shorts(srgb::decode(color)),
                });
                primitive.corners.len() as u32 - 1
            }));
        }
    }
    if primitive.indices.is_empty() {
        return Err(ExportError::Empty);
    }
    let mut file = Container::default();
    file.primitive(&primitive, matte("land"));
    Ok(file.finish(origin))
}
