//! A registry on the GPU: a table of blocks, and the atlas as one image with a layer for each tile.
//!
//! With a layer each, no filter or mipmap can reach from one tile into the next.

use std::sync::Arc;

use ash::vk;
use cuesta_layout::{block as block_flags, block_face};
use cuesta_world::{Block, BlockId, BlockKind, Face, Registry, Shuffle};

use super::mipmaps;
use crate::{
    error::{RenderError, Result},
    gpu::{
        Buffer, BufferCopy, Image, MipLevel, UploadContext,
        shader_data::{BlockData, flag},
    },
};

pub(crate) struct Blocks {
    pub(crate) table: Buffer,
    /// Shared with the next table, if only plain colours are added.
    pub(crate) atlas: Arc<Image>,
    registry: Registry,
    cutout_tiles: Vec<bool>,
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
        let data = block_table(registry);
        let staged = upload.stage(&data)?;
        let size = size_of_val(data.as_slice()) as u64;
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER;
        let table = Buffer::on_device(upload.context, "cuesta blocks", size, usage)?;

        let cutout_tiles = cutout_tiles(registry);
        let has_same_atlas = |old: &&Self| {
            old.registry.atlas() == registry.atlas() && old.cutout_tiles == cutout_tiles
        };
        let atlas = match old.filter(has_same_atlas) {
            Some(old) => old.atlas.clone(),
            None => Arc::new(upload_atlas(upload, registry, &cutout_tiles)?),
        };
        // This comes last, since an error before it destroys the table.
        upload.uploads.buffer_copies.push(BufferCopy {
            from: staged,
            to: table.handle(),
            offset: 0,
        });
        Ok(Self { table, atlas, registry: registry.clone(), cutout_tiles })
    }
}

fn is_cutout(block: &Block) -> bool {
    matches!(block.kind(), BlockKind::Cutout | BlockKind::Cross)
}

/// For each tile of the atlas, whether some block draws it without its clear texels.
fn cutout_tiles(registry: &Registry) -> Vec<bool> {
    let mut cutout_tiles = vec![false; registry.atlas().tiles().len()];
    for block in registry.blocks().iter().filter(|block| is_cutout(block)) {
        for tile in Face::ALL.into_iter().filter_map(|face| block.tile(face)) {
            let frames = usize::from(registry.atlas().animation(tile).frames);
            cutout_tiles[tile.index()..][..frames].fill(true);
        }
    }
    cutout_tiles
}

fn upload_atlas(
    upload: &mut UploadContext,
    registry: &Registry,
    cutout_tiles: &[bool],
) -> Result<Image> {
    let atlas = registry.atlas();
    let size = atlas.tile_size();
    let layers = cutout_tiles.len() as u32;
    if layers > upload.context.limits.max_image_array_layers {
        return Err(RenderError::Unsupported("an image layer for each tile of the atlas"));
    }
    let image = Image::tiles(upload.context, "cuesta atlas", size, layers)?;

    // Each level has its texels for every tile in turn.
    let mut levels: Vec<Vec<[u8; 4]>> = vec![Vec::new(); size.ilog2() as usize + 1];
    for tile in atlas.tiles() {
        let chain = mipmaps::chain(&atlas.tile_image(tile), cutout_tiles[tile.index()]);
        for (level, texels) in levels.iter_mut().zip(chain) {
            level.extend(texels);
        }
    }
    let mut staged = Vec::new();
    for (level, texels) in levels.iter().enumerate() {
        staged.push(MipLevel { size: size >> level, texels: upload.stage(texels)? });
    }
    upload.fill_image(&image, staged);
    Ok(image)
}

/// The table ends with a magenta block, which the shader takes for any that it lacks.
fn block_table(registry: &Registry) -> Vec<BlockData> {
    let missing = BlockData { color: [255, 0, 255, 255], flags: 0, faces: [0; 6] };
    let blocks = registry.blocks().iter().zip(0..=u16::MAX);
    blocks.map(|(block, id)| block_data(registry, block, BlockId(id))).chain([missing]).collect()
}

fn block_data(registry: &Registry, block: &Block, id: BlockId) -> BlockData {
    let flags = flag(block_flags::GLOWS, block.glows())
        | flag(block_flags::LIQUID, block.kind() == BlockKind::Liquid)
        | flag(block_flags::THIN, is_cutout(block))
        | flag(block_flags::TEXTURED, block.tile(Face::PosY).is_some());
    let faces = Face::ALL.map(|face| {
        let symmetries = match block.shuffle(face) {
            Shuffle::Turn => block_face::MIRROR_S | block_face::MIRROR_T | block_face::TRANSPOSE,
            Shuffle::Mirror => block_face::MIRROR_S,
            _ => 0,
        };
        let tile = registry.tile(id, face);
        let animation = registry.atlas().animation(tile);
        block_face::TILE.put(tile.index() as u32)
            | block_face::SYMMETRIES.put(symmetries)
            | block_face::FRAMES.put(animation.frames.into())
            | block_face::RATE.put(animation.rate.into())
    });
    BlockData { color: block.color(), flags, faces }
}
