//! Minecraft's worlds and schematics as sources.

use std::path::Path;

use cuesta_formats::Import;
use cuesta_minecraft::{Census, MinecraftError, MinecraftWorld, Resources, Schematic};
use cuesta_world::{BlockBox, BlockPos};
use serde_json::{Value, json};

use crate::cli::Options;

pub(crate) enum Minecraft {
    Schematic(Schematic),
    World(MinecraftWorld),
}

pub(crate) fn resources(options: &Options) -> Result<Resources, MinecraftError> {
    Resources::open(&options.world.resources)
}

impl Minecraft {
    /// `None` if it is some other kind of file.
    pub(crate) fn open(path: &Path, options: &Options) -> Result<Option<Self>, MinecraftError> {
        let resources = resources(options)?;
        if Schematic::is_schematic(path) {
            return Ok(Some(Self::Schematic(Schematic::open(path, &resources)?)));
        }
        Ok(MinecraftWorld::try_open(path, &options.world.dimension, &resources)?.map(Self::World))
    }

    pub(crate) fn into_import(self) -> Import {
        match self {
            Self::Schematic(schematic) => schematic.into(),
            Self::World(world) => world.into(),
        }
    }

    /// What `cuesta inspect` reports.
    pub(crate) fn inspect(&self) -> Result<Value, MinecraftError> {
        let Census { blocks, unknown, bounds, chunks, .. } = match self {
            Self::Schematic(schematic) => schematic.census(),
            Self::World(world) => world.census()?,
        };
        let mut report = json!({
            "kind": "minecraft",
            "voxels": blocks.values().sum::<u64>(),
            "states": blocks.len(),
            "min": bounds.map(BlockBox::min).map(BlockPos::to_array),
            "max": bounds.map(BlockBox::max).map(BlockPos::to_array),
            "unknown": unknown,
        });
        if let Self::World(_) = self {
            report["chunks"] = chunks.into();
        }
        Ok(report)
    }
}
