//! Scenes from users' files.

use std::path::Path;

use anyhow::{Context, ensure};
use cuesta_formats::VoxScene;
use cuesta_minecraft::{Dimension, MinecraftWorld, Resources, Schematic};
use cuesta_world::{BlockBox, BlockId, Chunk, ChunkPos, Registry, World};

use crate::Scene;

/// A scene is all in memory, and so are the peers' copies of it.
const MAX_COLUMNS: usize = 4096;

impl Scene {
    /// A `.vox` file, a Minecraft schematic, or one dimension of a Minecraft world.
    ///
    /// # Errors
    /// If it cannot be read, has no blocks, or has over 4,096 columns of 64×64 blocks.
    pub fn open(path: &Path, dimension: &Dimension) -> anyhow::Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let world = if extension == "vox" {
            VoxScene::open(path)?.to_world(Registry::new())?
        } else if Schematic::EXTENSIONS.contains(&&*extension) {
            Schematic::open(path, &Resources::built_in())?.to_world()
        } else {
            let save = MinecraftWorld::open(path, dimension, &Resources::built_in())?;
            load(&save).with_context(|| path.display().to_string())?
        };
        Ok(Self {
            name: path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
            world,
        })
    }
}

fn load(save: &MinecraftWorld) -> anyhow::Result<World> {
    ensure!(
        save.columns().len() <= MAX_COLUMNS,
        "it is too large for a scene; give one of its .mca files"
    );
    let mut world = World::generated(Registry::new(), save.clone());
    save.columns().iter().try_for_each(|&pos| world.try_load(pos))?;
    let bounds = box_round_blocks(&world).context("it has no blocks")?;
    let chunks = world.chunks().map(|(pos, chunk)| (pos, chunk.clone()));
    Ok(World::from_chunks(world.registry().clone(), bounds, chunks))
}

/// The smallest box round the loaded blocks that are not air.
pub fn box_round_blocks(world: &World) -> Option<BlockBox> {
    let of_chunk = |(pos, chunk): (ChunkPos, &Chunk)| {
        let places = chunk
            .blocks()
            .filter(|&(_, block)| block != BlockId::AIR)
            .map(|(local, _)| pos.block(local));
        places.map(|place| BlockBox::new(place, place)).reduce(BlockBox::union)
    };
    world.chunks().filter_map(of_chunk).reduce(BlockBox::union)
}
