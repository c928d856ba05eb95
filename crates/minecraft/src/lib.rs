//! Minecraft Java Edition's worlds, schematics and resource packs, as Cuesta worlds. The files are only ever read.
//!
//! ```no_run
//! use cuesta_minecraft::{Dimension, MinecraftWorld, Resources, Schematic, export_schem};
//! use cuesta_world::{Registry, World};
//!
//! let resources = Resources::open(["resourcepacks/Mine.zip"])?; // or Resources::built_in()
//! let save = MinecraftWorld::open("saves/New World", &Dimension::OVERWORLD, &resources)?;
//! let mut world = World::generated(Registry::standard(), save);
//!
//! let castle = Schematic::open("castle.litematic", &resources)?.to_model(world.registry_mut())?;
//! let castle = castle.moved_to([100, 70, 100]);
//! world.stamp(&castle)?;
//! std::fs::write("castle.schem", export_schem(&world, castle.bounds())?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A block is named `namespace:name[key=value,…]`, with the keys sorted and nothing added or upgraded. If the
//! world's registry has a block of that name, it is used. Otherwise its look comes from the [`Resources`], and a
//! mod's block that they lack is a plain cube whose colour comes from its name.
//!
//! For a saved world that needs no other file, turn either kind into a [`cuesta_formats::Import`].

mod bits;
mod blocks;
mod census;
mod error;
mod export;
mod files;
mod look;
mod nbt;
mod numeric;
mod pack;
mod schematic;
mod state;
mod tables;
mod vanilla;
mod world;

pub use census::Census;
pub use error::{Cause, MinecraftError};
pub use export::export_schem;
pub use pack::Resources;
pub use schematic::Schematic;
pub use world::{Dimension, MinecraftWorld};
