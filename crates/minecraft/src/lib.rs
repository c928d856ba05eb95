//! Minecraft Java Edition's worlds and schematics, as Cuesta worlds. The files are only ever read.
//!
//! ```no_run
//! use cuesta_minecraft::{Dimension, MinecraftWorld, Schematic};
//! use cuesta_world::{Registry, World};
//!
//! let save = MinecraftWorld::open("saves/New World", &Dimension::OVERWORLD, Registry::standard())?;
//! let streamed = World::generated(Registry::standard(), save);
//!
//! let castle = Schematic::open("castle.litematic", Registry::standard())?.into_world();
//! # Ok::<(), cuesta_minecraft::MinecraftError>(())
//! ```
//!
//! A block is named `namespace:name[key=value,…]`, with the keys sorted and nothing added or upgraded. If the
//! registry has a block of that name, it is used. Otherwise a vanilla block gets a built-in look, and a mod's
//! a plain cube whose colour comes from its name.

mod bits;
mod blocks;
mod census;
mod error;
mod look;
mod nbt;
mod schematic;
mod world;

pub use census::Census;
pub use error::{Cause, MinecraftError};
pub use schematic::Schematic;
pub use world::{Dimension, MinecraftWorld};
