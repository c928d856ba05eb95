//! A registry on the GPU: a table of blocks, and the atlas as one image with a layer for each tile.
//!
//! With a layer each, no filter or mipmap can reach from one tile into the next.

use std::sync::Arc;

use ash::vk;
use cuesta_world::{Block, BlockId, BlockKind, Face, Registry, Shuffle};

use crate::{
    RenderError,
    error::Result,
    mipmaps,
    resources::{Buffer, Context, Image},
    shared::{self, BlockData},
    upload::Uploads,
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

    /// The table ends with a magenta block, which the shader takes for any that it lacks.
    pub(crate) fn new(
        context: &Arc<Context>,
        uploads: &mut Uploads,
        registry: &Registry,
        old: Option<&Self>,
    ) -> Result<Self> {
        let blocks = registry.blocks().iter().zip(0..=u16::MAX);
        let missing = BlockData { color: [255, 0, 255, 255], flags: 0, faces: [0; 6] };
        let data: Vec<BlockData> = blocks
            .map(|(block, id)| entry(registry, block, BlockId(id)))
            .chain([missing])
            .collect();
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER;
        let staged = uploads.stage(context, &data)?;
        let table = Buffer::on_device(context, "cuesta blocks", size_of_val(&*data) as u64, usage)?;

        let mut cutout_tiles = vec![false; registry.atlas().tiles().len()];
        for block in registry
            .blocks()
            .iter()
            .filter(|block| matches!(block.kind(), BlockKind::Cutout | BlockKind::Cross))
        {
            Face::ALL.iter().filter_map(|&face| block.tile(face)).for_each(|tile| {
                cutout_tiles[tile.index()..][..registry.atlas().animation(tile).frames.into()]
                    .fill(true)
            });
        }
        let atlas = match old {
            Some(old)
                if old.registry.atlas() == registry.atlas() && old.cutout_tiles == cutout_tiles =>
            {
                old.atlas.clone()
            }
            _ => {
                let layers = cutout_tiles.len() as u32;
                if layers > context.limits.max_image_array_layers {
                    return Err(RenderError::Unsupported(
                        "an image layer for each tile of the atlas",
                    ));
                }
                let texture =
                    Image::tiles(context, "cuesta atlas", registry.atlas().tile_size(), layers)?;
                let stage = |(size, texels): (u32, Vec<[u8; 4]>)| {
                    Ok((size, uploads.stage(context, &texels)?))
                };
                let levels = levels(registry, &cutout_tiles)
                    .into_iter()
                    .map(stage)
                    .collect::<Result<_>>()?;
                uploads.copy_to_image(levels, &texture);
                Arc::new(texture)
            }
        };
        uploads.copy_to_buffer(staged, table.handle(), 0);
        Ok(Self { table, atlas, registry: registry.clone(), cutout_tiles })
    }
}

/// Each mipmap level's edge, and its texels for every tile in turn.
fn levels(registry: &Registry, cutout_tiles: &[bool]) -> Vec<(u32, Vec<[u8; 4]>)> {
    let (atlas, size) = (registry.atlas(), registry.atlas().tile_size());
    let mut levels: Vec<_> = (0..=size.ilog2()).map(|level| (size >> level, Vec::new())).collect();
    for tile in atlas.tiles() {
        let chain = mipmaps::chain(&atlas.tile_image(tile), cutout_tiles[tile.index()]);
        levels.iter_mut().zip(chain).for_each(|((_, all), texels)| all.extend(texels));
    }
    levels
}

fn entry(registry: &Registry, block: &Block, id: BlockId) -> BlockData {
    let flag = |flag: u32, on: bool| if on { flag } else { 0 };
    BlockData {
        color: block.color(),
        flags: flag(shared::GLOWS, block.glows())
            | flag(shared::LIQUID, block.kind() == BlockKind::Liquid)
            | flag(shared::THIN, matches!(block.kind(), BlockKind::Cutout | BlockKind::Cross))
            | flag(shared::TEXTURED, block.tile(Face::PosY).is_some()),
        faces: Face::ALL.map(|face| {
            // Mirror across, mirror down, swap the two.
            let symmetries = match block.shuffle(face) {
                Shuffle::Turn => 0b111,
                Shuffle::Mirror => 0b001,
                _ => 0,
            };
            let tile = registry.tile(id, face);
            let animation = registry.atlas().animation(tile);
            tile.index() as u32
                | symmetries << 13
                | u32::from(animation.frames) << 16
                | u32::from(animation.rate) << 24
        }),
    }
}
