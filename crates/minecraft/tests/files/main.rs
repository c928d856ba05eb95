//! Worlds and schematics that the tests write, and real ones.

mod biomes;
mod damage;
mod export;
mod looks;
mod packs;
mod samples;
mod schematics;
mod worlds;
mod write;

use std::{collections::BTreeMap, path::Path};

use cuesta_minecraft::{Dimension, MinecraftError, MinecraftWorld, Resources, Schematic};
use cuesta_world::{BlockId, Registry, World};

/// The name of every block that is not air, by position.
type Named = BTreeMap<[i32; 3], String>;

fn open(path: impl AsRef<Path>) -> Result<MinecraftWorld, MinecraftError> {
    MinecraftWorld::open(path, &Dimension::OVERWORLD, &Resources::built_in())
}

fn schematic(bytes: &[u8]) -> World {
    Schematic::from_bytes(bytes, &Resources::built_in()).unwrap().to_world()
}

fn streamed(save: MinecraftWorld) -> World {
    World::generated(Registry::new(), save)
}

fn name_at(world: &mut World, pos: [i32; 3]) -> String {
    world.try_load(cuesta_world::BlockPos::from(pos).chunk().column()).unwrap();
    world.registry().get(world.get(pos).unwrap()).unwrap().name().to_owned()
}

/// Loads all of a world, and lists its blocks.
fn named(mut world: World) -> Named {
    let mut found = Named::new();
    for pos in world.bounds().unwrap().columns() {
        world.try_load(pos).unwrap();
        let column = world.column(pos).unwrap();
        for y in column.stored() {
            for (local, block) in
                column.chunk(y).blocks().filter(|&(_, block)| block != BlockId::AIR)
            {
                let name = world.registry().get(block).unwrap().name().to_owned();
                found.insert(pos.chunk(y).block(local).to_array(), name);
            }
        }
    }
    found
}

fn list<const N: usize>(blocks: [([i32; 3], &str); N]) -> Named {
    blocks.into_iter().map(|(pos, name)| (pos, name.to_owned())).collect()
}
