//! Minecraft's worlds and schematics as sources.

use std::path::Path;

use cuesta_formats::Import;
use cuesta_minecraft::{Cause, Census, MinecraftError, MinecraftWorld, Resources, Schematic};
use cuesta_world::{BlockBox, BlockPos};
use serde_json::{Value, json};

use super::has_extension;
use crate::cli::Options;

pub(crate) enum Minecraft {
    Schematic(Schematic),
    World(MinecraftWorld),
}

pub(crate) fn is_schematic(path: &Path) -> bool {
    Schematic::EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

pub(crate) fn resources(options: &Options) -> Result<Resources, MinecraftError> {
    Resources::open(&options.world.resources)
}

impl Minecraft {
    /// `None` if it is some other kind of file.
    pub(crate) fn open(path: &Path, options: &Options) -> Result<Option<Self>, MinecraftError> {
        if is_schematic(path) {
            return Ok(Some(Self::Schematic(Schematic::open(path, &resources(options)?)?)));
        }
        let is_world = path.is_dir()
            || path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("level.dat"))
            || ["mca", "mcr", "mcworld"].iter().any(|extension| has_extension(path, extension));
        if !is_world && !has_extension(path, "zip") {
            return Ok(None);
        }
        // A zip may be a heightmap too, whose reader then says what is wrong with it.
        let shows_no_world = |error: &MinecraftError| {
            error.path == path
                && matches!(error.cause, Cause::NoWorld | Cause::Damaged(_) | Cause::Io(_))
        };
        match MinecraftWorld::open(path, &options.world.dimension, &resources(options)?) {
            Err(error) if !is_world && shows_no_world(&error) => Ok(None),
            world => Ok(Some(Self::World(world?))),
        }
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
