//! A registry on the GPU: a table of blocks, and the atlas as one image with a layer for each tile.
//!
//! With a layer each, no filter or mipmap can reach from one tile into the next.

use std::sync::Arc;

use ash::vk;
use cuesta_world::{BlockId, BlockKind, Face, Registry, Shuffle};

use crate::{
    RenderError,
    error::Result,
    mipmaps,
    resources::{Buffer, Context, Texture},
    shared::{self, BlockData},
    upload::Uploads,
};

pub(crate) struct Blocks {
    pub(crate) table: Buffer,
    /// Shared with the next table, if only plain colours are added.
    pub(crate) atlas: Arc<Texture>,
    registry: Registry,
    entries: usize,
    cutout_tiles: Vec<bool>,
}

impl Blocks {
    pub(crate) fn is_for(&self, registry: &Registry) -> bool {
        self.registry == *registry
    }

    pub(crate) fn reaches(&self, block: u16) -> bool {
        self.entries > block.into()
    }

    /// The table reaches at least block `highest`, so that no quad reads past it.
    pub(crate) fn new(
        context: &Arc<Context>,
        uploads: &mut Uploads,
        registry: &Registry,
        highest: u16,
        old: Option<&Self>,
    ) -> Result<Self> {
        let entries = registry.blocks().len().max(usize::from(highest) + 1);
        let data: Vec<BlockData> =
            (0..entries).map(|id| entry(registry, BlockId(id as u16))).collect();
        let bytes = size_of_val(data.as_slice()) as u64;
        let table = Buffer::on_device(
            context,
            "cuesta blocks",
            bytes,
            vk::BufferUsageFlags::STORAGE_BUFFER,
        )?;

        let mut cutout_tiles = vec![false; registry.atlas().tiles().len()];
        for block in registry.blocks().iter().filter(|block| block.kind() == BlockKind::Cutout) {
            Face::ALL
                .iter()
                .filter_map(|&face| block.tile(face))
                .for_each(|tile| cutout_tiles[tile.index()] = true);
        }
        let atlas = match old {
            Some(old)
                if old.registry.atlas() == registry.atlas() && old.cutout_tiles == cutout_tiles =>
            {
                uploads.reserve(context, bytes)?;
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
                    Texture::new(context, "cuesta atlas", registry.atlas().tile_size(), layers)?;
                let levels = levels(registry, &cutout_tiles);
                let texels: u64 = levels.iter().map(|(_, texels)| texels.len() as u64).sum();
                uploads.reserve(context, bytes + 4 * texels)?;
                uploads.copy_to_texture(&levels, &texture);
                Arc::new(texture)
            }
        };
        uploads.copy_to_buffer(&data, &table, 0);
        Ok(Self { table, atlas, registry: registry.clone(), entries, cutout_tiles })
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

fn entry(registry: &Registry, id: BlockId) -> BlockData {
    let Some(block) = registry.get(id) else {
        return BlockData { color: [255, 0, 255, 255], flags: 0, faces: [0; 6] };
    };
    let flag = |flag: u32, on: bool| if on { flag } else { 0 };
    BlockData {
        color: block.color(),
        flags: flag(shared::GLOWS, block.glows())
            | flag(shared::LIQUID, block.kind() == BlockKind::Liquid)
            | flag(shared::TEXTURED, block.tile(Face::PosY).is_some()),
        faces: Face::ALL.map(|face| {
            // Mirror across, mirror down, swap the two.
            let symmetries = match block.shuffle(face) {
                Shuffle::Turn => 0b111,
                Shuffle::Mirror => 0b001,
                _ => 0,
            };
            registry.tile(id, face).index() as u32 | symmetries << 16
        }),
    }
}
