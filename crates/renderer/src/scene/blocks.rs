//! A registry on the GPU: tables of its blocks, their models' faces and its tiles; and its atlas.

use std::sync::Arc;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use cuesta_layout::{block as flags, paint};
use cuesta_world::{
    Block, BlockId, BlockKind, Face, Layer, ModelFace, Paint, Registry, Shuffle, srgb,
};

use super::atlas::AtlasImage;
use crate::{
    error::Result,
    gpu::{
        Buffer, BufferCopy, UploadContext,
        shader_data::{BlockData, ModelFaceData, PaintData, flag},
    },
};

pub(crate) struct Blocks {
    pub(crate) table: Buffer,
    pub(crate) model_faces: Buffer,
    pub(crate) tiles: Buffer,
    /// Shared with the next tables, if no picture is added.
    pub(crate) atlas: Arc<AtlasImage>,
    registry: Registry,
}

impl Blocks {
    pub(crate) fn is_for(&self, registry: &Registry) -> bool {
        self.registry == *registry
    }

    pub(crate) fn new(
        upload: &mut UploadContext,
        registry: &Registry,
        old: Option<&Self>,
    ) -> Result<Self> {
        let cutout_tiles = cutout_tiles(registry);
        let has_same_atlas = |old: &&Self| {
            old.registry.atlas() == registry.atlas() && old.atlas.cutout_tiles == cutout_tiles
        };
        let atlas = match old.filter(has_same_atlas) {
            Some(old) => old.atlas.clone(),
            None => Arc::new(AtlasImage::new(upload, registry.atlas(), cutout_tiles)?),
        };
        // Its copy is queued, so it must outlive this frame even if what follows fails.
        upload.deletion_queue.push(Some(atlas.clone()));

        let (blocks, faces) = tables(registry);
        let mut copies = Vec::new();
        let table = stage_table(upload, "cuesta blocks", &blocks, &mut copies)?;
        let model_faces = stage_table(upload, "cuesta model faces", &faces, &mut copies)?;
        let tiles = stage_table(upload, "cuesta tiles", &atlas.tiles, &mut copies)?;
        // This comes last, since an error before it destroys the tables.
        upload.uploads.buffer_copies.append(&mut copies);
        Ok(Self { table, model_faces, tiles, atlas, registry: registry.clone() })
    }
}

/// A new buffer, whose copy is added to `copies`.
fn stage_table<T: Pod>(
    upload: &mut UploadContext,
    name: &str,
    rows: &[T],
    copies: &mut Vec<BufferCopy>,
) -> Result<Buffer> {
    let from = upload.stage(rows)?;
    let usage = vk::BufferUsageFlags::STORAGE_BUFFER;
    let table = Buffer::on_device(upload.context, name, size_of_val(rows) as u64, usage)?;
    copies.push(BufferCopy { from, to: table.handle(), offset: 0 });
    Ok(table)
}

fn blocks_with_ids(registry: &Registry) -> impl Iterator<Item = (&Block, BlockId)> {
    registry.blocks().iter().zip((0..=u16::MAX).map(BlockId))
}

/// For each tile of the atlas, whether some block draws it without its clear texels.
fn cutout_tiles(registry: &Registry) -> Vec<bool> {
    let mut cutout_tiles = vec![false; registry.atlas().tiles().len()];
    for (block, id) in blocks_with_ids(registry) {
        let sides = Face::ALL.into_iter().filter(|_| block.kind() == BlockKind::Cutout);
        let faces = registry.model_faces(id).iter().filter(|face| face.layer == Layer::Cutout);
        let paints = sides.map(|side| block.paint(side)).chain(faces.map(|face| face.paint));
        for tile in paints.filter_map(|paint| paint.tile) {
            let frames = usize::from(registry.atlas().animation(tile).frames);
            cutout_tiles[tile.index()..][..frames].fill(true);
        }
    }
    cutout_tiles
}

/// The first ends with a magenta block and the second with a face of no size, which the shader takes for
/// any that they lack.
fn tables(registry: &Registry) -> (Vec<BlockData>, Vec<ModelFaceData>) {
    let mut blocks = Vec::with_capacity(registry.blocks().len() + 1);
    let mut faces = Vec::new();
    for (block, id) in blocks_with_ids(registry) {
        let own_faces = registry.model_faces(id);
        let own_flags = flag(flags::GLOWS, block.glows())
            | flag(flags::LIQUID, block.kind() == BlockKind::Liquid)
            | flag(flags::THIN, block.kind() == BlockKind::Cutout);
        // An opaque cube's alpha is never looked at, but that of its levels would be.
        let side_flags = own_flags | flag(flags::OPAQUE, block.kind() == BlockKind::Opaque);
        blocks.push(BlockData {
            first_face: faces.len() as u32,
            face_count: own_faces.len() as u32,
            top_color: linear(registry.mean_color(id, Face::PosY)),
            paints: Face::ALL.map(|side| paint_data(block.paint(side), side_flags)),
        });
        faces.extend(own_faces.iter().map(|face| face_data(face, own_flags)));
    }
    let magenta = PaintData { color: linear([255, 0, 255, 255]), ..PaintData::zeroed() };
    blocks.push(BlockData { paints: [magenta; 6], ..BlockData::zeroed() });
    faces.push(ModelFaceData { normal: [0.0, 1.0, 0.0, 0.0], ..ModelFaceData::zeroed() });
    (blocks, faces)
}

fn face_data(face: &ModelFace, block_flags: u32) -> ModelFaceData {
    let widen = |[x, y, z]: [f32; 3]| [x, y, z, 0.0];
    let flags = block_flags
        | flag(flags::OPAQUE, face.layer == Layer::Opaque)
        | flag(flags::UNSHADED | flags::THIN, !face.is_shaded);
    ModelFaceData {
        corners: face.corners.map(widen),
        normal: widen(face.normal),
        uv: face.uv,
        paint: paint_data(face.paint, flags),
    }
}

fn paint_data(paint: Paint, block_flags: u32) -> PaintData {
    let symmetries = match paint.shuffle {
        Shuffle::Turn => paint::MIRROR_S | paint::MIRROR_T | paint::TRANSPOSE,
        Shuffle::Mirror => paint::MIRROR_S,
        _ => 0,
    };
    let [tile, overlay] =
        [paint.tile, paint.overlay].map(|tile| tile.map_or(0, |it| it.index() as u32));
    let textures = paint::TILE.put(tile)
        | paint::SYMMETRIES.put(symmetries)
        | paint::OVERLAY.put(overlay)
        | paint::HAS_OVERLAY.put(paint.overlay.is_some().into());
    let traits = paint::FLAGS.put(block_flags | flag(flags::TEXTURED, paint.tile.is_some()))
        | paint::PLACE_TINT.put(paint.place_tint.map_or(0, |tint| tint as u32 + 1));
    let [red, green, blue, alpha] = paint.color;
    let alpha = if block_flags & flags::OPAQUE != 0 { u8::MAX } else { alpha };
    PaintData { textures, traits, color: linear([red, green, blue, alpha]) }
}

/// As `unpack_color` reads it.
fn linear(color: [u8; 4]) -> [u16; 4] {
    srgb::decode(color).to_array().map(|channel| (channel * 65_535.0).round() as u16)
}
