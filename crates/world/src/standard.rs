//! The blocks that ship with the engine.

use cuesta_assets as png;

use crate::{Block, BlockKind, Face, Registry, RegistryError, Shuffle};

impl Registry {
    /// Air, then `grass`, `soil`, `rock` and `lava` as blocks 1 to 4, then `path`, `sand`, `snow`,
    /// `wood`, `leaves`, `glass` and `water`.
    pub fn standard() -> Self {
        build().expect("the built-in blocks are within every limit")
    }
}

fn build() -> Result<Registry, RegistryError> {
    use BlockKind::{Cutout, Liquid, Opaque, Translucent};

    let mut registry = Registry::new();
    let mut tile = |bytes| {
        let texture = image::load_from_memory(bytes).expect("the built-in textures decode");
        registry.add_texture(&texture.into_rgba8())
    };
    let (soil, wood_top) = (tile(png::SOIL)?, tile(png::WOOD_TOP)?);
    let upright = |block: Block| block.with_shuffle(Shuffle::Mirror, Shuffle::Turn);
    let any_way = |block: Block| block.with_shuffle(Shuffle::Turn, Shuffle::Turn);
    let blocks = [
        upright(Block::textured("grass", Opaque, tile(png::GRASS_SIDE)?))
            .with_tile(Face::PosY, tile(png::GRASS_TOP)?)
            .with_tile(Face::NegY, soil),
        any_way(Block::textured("soil", Opaque, soil)),
        upright(Block::textured("rock", Opaque, tile(png::ROCK)?)),
        Block::textured("lava", Opaque, tile(png::LAVA)?).with_glow(),
        Block::textured("path", Opaque, tile(png::PATH)?),
        any_way(Block::textured("sand", Opaque, tile(png::SAND)?)),
        any_way(Block::textured("snow", Opaque, tile(png::SNOW)?)),
        upright(Block::textured("wood", Opaque, tile(png::WOOD_SIDE)?))
            .with_tile(Face::PosY, wood_top)
            .with_tile(Face::NegY, wood_top),
        any_way(Block::textured("leaves", Cutout, tile(png::LEAVES)?)),
        Block::textured("glass", Translucent, tile(png::GLASS)?),
        any_way(Block::textured("water", Liquid, tile(png::WATER)?)),
    ];
    for block in blocks {
        registry.add(block)?;
    }
    Ok(registry)
}
