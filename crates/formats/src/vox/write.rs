//! A world as a MagicaVoxel scene.

use std::collections::BTreeMap;

use cuesta_world::{
    BlockBox, BlockId, BlockKind, BlockPos, Chunk, ChunkPos, Face, Registry, World,
};
use glam::IVec3;

use super::VoxScene;
use crate::{ExportError, error::check_intact};

/// A voxel takes four bytes, and the rest of the file needs some room too.
const MAX_VOXELS: u64 = VoxScene::MAX_FILE / 4 - (1 << 20);
/// The longest side of one model.
const MODEL_SIDE: i32 = 256;

// Numbers that the format gives a meaning.
const VERSION: i32 = 150;
const EMPTY_DICT: i32 = 0;
const RESERVED: i32 = -1;
const NO_LAYER: i32 = -1;
/// The one layer, which holds every model.
const LAYER: i32 = 0;

/// The loaded blocks of a world as a `.vox` file, in models of up to 256³. A textured block becomes
/// its mean colour, and a translucent one glass.
///
/// # Errors
/// If there is no block, a chunk is damaged, there are over 255 colours, or [`VoxScene`] could not
/// read it back.
pub fn export_vox(world: &World) -> Result<Vec<u8>, ExportError> {
    check_intact(world, BlockBox::WORLD)?;
    let chunks = filled_chunks(world)?;
    let bounds = checked_bounds(&chunks)?;
    let mut palette = Palette::new(world.registry());
    let models = split_into_models(&chunks, bounds, &mut palette)?;

    let mut file = Writer::new();
    for model in &models {
        file.chunk("SIZE", &[&integers(model.size.into())]);
        file.chunk("XYZI", &[&integers([model.voxels.len() as i32]), model.voxels.as_flattened()]);
    }
    file.scene_graph(&models);
    file.chunk("LAYR", &[&integers([LAYER, EMPTY_DICT, RESERVED])]);
    file.colors(&palette.entries);
    file.materials(&palette.entries);
    Ok(file.finish())
}

/// The loaded chunks that have a block, in order.
fn filled_chunks(world: &World) -> Result<Vec<(ChunkPos, &Chunk)>, ExportError> {
    let count = |chunk: &Chunk| Chunk::VOLUME - chunk.count(BlockId::AIR);
    let mut chunks: Vec<_> = world.chunks().filter(|(_, chunk)| count(chunk) > 0).collect();
    chunks.sort_unstable_by_key(|&(pos, _)| pos);
    if chunks.iter().map(|(_, chunk)| count(chunk)).sum::<u64>() > MAX_VOXELS {
        return Err(ExportError::TooLarge { what: "voxels", limit: MAX_VOXELS });
    }
    Ok(chunks)
}

fn blocks(chunks: &[(ChunkPos, &Chunk)]) -> impl Iterator<Item = (BlockPos, BlockId)> {
    chunks
        .iter()
        .flat_map(|(pos, chunk)| chunk.blocks().map(|(local, block)| (pos.block(local), block)))
}

fn checked_bounds(chunks: &[(ChunkPos, &Chunk)]) -> Result<BlockBox, ExportError> {
    let boxes = blocks(chunks).map(|(pos, _)| BlockBox::new(pos, pos));
    let bounds = boxes.reduce(BlockBox::union).ok_or(ExportError::Empty)?;
    if bounds.size().iter().any(|&side| side > VoxScene::MAX_SIDE) {
        return Err(ExportError::TooLarge {
            what: "voxels along each axis",
            limit: VoxScene::MAX_SIDE,
        });
    }
    Ok(bounds)
}

/// A model and where it stands, in the file's axes, which have z up.
struct PlacedModel {
    size: IVec3,
    /// Of its middle. The scene stands centred on the editor's floor.
    translation: IVec3,
    /// x, y, z and a colour index.
    voxels: Vec<[u8; 4]>,
}

fn split_into_models(
    chunks: &[(ChunkPos, &Chunk)],
    bounds: BlockBox,
    palette: &mut Palette,
) -> Result<Vec<PlacedModel>, ExportError> {
    let min = bounds.min();
    let max = bounds.max();
    let mut voxels_by_corner: BTreeMap<[i32; 3], Vec<[u8; 4]>> = BTreeMap::new();
    for (pos, block) in blocks(chunks) {
        let in_scene = [pos.x - min.x, max.z - pos.z, pos.y - min.y];
        let corner = in_scene.map(|coordinate| coordinate & !(MODEL_SIDE - 1));
        let [x, y, z] = in_scene.map(|coordinate| coordinate as u8);
        voxels_by_corner.entry(corner).or_default().push([x, y, z, palette.index_of(block)?]);
    }

    let scene_size = IVec3::new(max.x - min.x, max.z - min.z, max.y - min.y) + 1;
    let mut models = Vec::new();
    for (corner, voxels) in voxels_by_corner {
        let corner = IVec3::from(corner);
        let size = (scene_size - corner).min(IVec3::splat(MODEL_SIDE));
        let translation = corner + size / 2 - scene_size.with_z(0) / 2;
        models.push(PlacedModel { size, translation, voxels });
    }
    Ok(models)
}

#[derive(Clone, Copy, PartialEq)]
struct PaletteEntry {
    rgb: [u8; 3],
    alpha: u8,
    light_level: u8,
}

impl PaletteEntry {
    fn of(block: BlockId, registry: &Registry) -> Self {
        let [r, g, b, alpha] = registry.mean_color(block, Face::PosY);
        let is_translucent =
            matches!(registry.kind(block), BlockKind::Translucent | BlockKind::Liquid);
        let light_level =
            registry.get(block).map_or(0, |block| block.light().into_iter().fold(0, u8::max));
        Self { rgb: [r, g, b], alpha: if is_translucent { alpha } else { 255 }, light_level }
    }
}

/// The file's colours, which are added as blocks need them.
struct Palette<'a> {
    registry: &'a Registry,
    /// From colour index 1 on.
    entries: Vec<PaletteEntry>,
    /// The colour index of each kind of block, or 0 if it has none yet.
    indices: Vec<u8>,
}

impl<'a> Palette<'a> {
    fn new(registry: &'a Registry) -> Self {
        Self { registry, entries: Vec::new(), indices: vec![0; 1 << 16] }
    }

    fn index_of(&mut self, block: BlockId) -> Result<u8, ExportError> {
        let index = &mut self.indices[usize::from(block.0)];
        if *index == 0 {
            let entry = PaletteEntry::of(block, self.registry);
            let position =
                self.entries.iter().position(|&known| known == entry).unwrap_or_else(|| {
                    self.entries.push(entry);
                    self.entries.len() - 1
                });
            *index = u8::try_from(position + 1).map_err(|_| ExportError::TooManyColors)?;
        }
        Ok(*index)
    }
}

/// A file that is being written: its header, and then the children of its MAIN chunk.
struct Writer {
    bytes: Vec<u8>,
}

impl Writer {
    /// The file's header and that of MAIN, which ends with the length of its children.
    const HEADER_BYTES: usize = 20;

    fn new() -> Self {
        let mut writer = Self { bytes: b"VOX ".to_vec() };
        writer.bytes.extend(integers([VERSION]));
        writer.chunk("MAIN", &[]);
        writer
    }

    /// Adds a chunk with no children, whose body is these parts.
    fn chunk(&mut self, id: &str, parts: &[&[u8]]) {
        let body_length = parts.iter().map(|part| part.len() as i32).sum();
        self.bytes.extend(id.as_bytes());
        self.bytes.extend(integers([body_length, 0]));
        for part in parts {
            self.bytes.extend(*part);
        }
    }

    /// Adds a root transform over a group, which has a transform over a shape for each model.
    fn scene_graph(&mut self, models: &[PlacedModel]) {
        const ROOT: i32 = 0;
        const GROUP: i32 = 1;
        let transform_node = |model: i32| 2 + 2 * model;
        let count = models.len() as i32;

        self.transform(ROOT, GROUP, NO_LAYER, &[]);
        let children: Vec<u8> = (0..count).map(transform_node).flat_map(i32::to_le_bytes).collect();
        self.chunk("nGRP", &[&integers([GROUP, EMPTY_DICT, count]), &children]);
        for (number, model) in (0..).zip(models) {
            let shape_node = transform_node(number) + 1;
            let [x, y, z] = model.translation.to_array();
            self.transform(
                transform_node(number),
                shape_node,
                LAYER,
                &[("_t", &format!("{x} {y} {z}"))],
            );
            let frame_count = 1;
            self.chunk(
                "nSHP",
                &[&integers([shape_node, EMPTY_DICT, frame_count, number, EMPTY_DICT])],
            );
        }
    }

    fn transform(&mut self, node: i32, child: i32, layer: i32, frame: &[(&str, &str)]) {
        let frame_count = 1;
        let fields = integers([node, EMPTY_DICT, child, RESERVED, layer, frame_count]);
        self.chunk("nTRN", &[&fields, &dict(frame)]);
    }

    fn colors(&mut self, entries: &[PaletteEntry]) {
        let mut colors = [[0, 0, 0, 255]; 256];
        for (color, entry) in colors.iter_mut().zip(entries) {
            color[..3].copy_from_slice(&entry.rgb);
        }
        self.chunk("RGBA", &[colors.as_flattened()]);
    }

    /// Adds a material for each colour that is translucent or glows.
    fn materials(&mut self, entries: &[PaletteEntry]) {
        for (index, entry) in (1..).zip(entries) {
            let material = if entry.alpha < 255 {
                let transparency = format!("{:.4}", 1.0 - f32::from(entry.alpha) / 255.0);
                dict(&[("_type", "_glass"), ("_trans", &transparency), ("_alpha", &transparency)])
            } else if entry.light_level > 0 {
                let strength = format!("{:.4}", f32::from(entry.light_level) / 15.0);
                dict(&[("_type", "_emit"), ("_emit", &strength)])
            } else {
                continue;
            };
            self.chunk("MATL", &[&integers([index]), &material]);
        }
    }

    fn finish(mut self) -> Vec<u8> {
        let children_length = (self.bytes.len() - Self::HEADER_BYTES) as i32;
        self.bytes[Self::HEADER_BYTES - 4..Self::HEADER_BYTES]
            .copy_from_slice(&children_length.to_le_bytes());
        self.bytes
    }
}

fn integers<const N: usize>(values: [i32; N]) -> Vec<u8> {
    values.into_iter().flat_map(i32::to_le_bytes).collect()
}

/// The number of entries, and then each key and value after its length.
fn dict(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut bytes = integers([entries.len() as i32]);
    for &(key, value) in entries {
        for text in [key, value] {
            bytes.extend(integers([text.len() as i32]));
            bytes.extend(text.as_bytes());
        }
    }
    bytes
}
