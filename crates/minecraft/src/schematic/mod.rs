//! Schematics. Their kind is known by what they hold, since their names and version numbers often mislead.
//!
//! ```text
//! canvas       the box that the blocks are put into, and its limits
//! sponge       `.schem`, versions 1 to 3
//! litematica   `.litematic`
//! mcedit       `.schematic`, with numeric ids
//! structure    `.nbt`, from the game's structure blocks
//! ```

mod canvas;
mod litematica;
mod mcedit;
mod sponge;
mod structure;

use std::{fs::File, path::Path};

use cuesta_world::{BlockBox, Chunk, ChunkPos, Registry, World};
use flate2::bufread::GzDecoder;
use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;

use self::canvas::Canvas;
use crate::{
    Cause, Census, MinecraftError,
    blocks::Blocks,
    census::Tally,
    error::Limit,
    nbt::{Entries, Nbt, Text},
};

const BYTES: Limit = Limit { most: 256 << 20, what: "bytes in a schematic" };
const VALUES: Limit = Limit { most: 1 << 23, what: "values in a schematic" };
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// A Sponge, Litematica, MCEdit or structure file, whose declared box starts at (0, 0, 0).
#[derive(Clone, Debug)]
pub struct Schematic {
    bounds: BlockBox,
    chunks: FxHashMap<ChunkPos, Chunk>,
    registry: Registry,
}

impl Schematic {
    /// Reads a file, with gzip or without. Blocks that `registry` has keep their look, and the rest are added.
    ///
    /// # Errors
    /// If it is no schematic, is damaged, is past a limit or cannot be read.
    pub fn open(path: impl AsRef<Path>, registry: Registry) -> Result<Self, MinecraftError> {
        let read = || {
            let file = File::open(&path)?;
            BYTES.check(file.metadata()?.len())?;
            Self::from_bytes(&BYTES.read(file)?, registry)
        };
        read().map_err(|cause| cause.in_file(&path))
    }

    /// The same from a file's bytes.
    ///
    /// # Errors
    /// If they are no schematic, are damaged or are past a limit.
    pub fn from_bytes(bytes: &[u8], registry: Registry) -> Result<Self, Cause> {
        BYTES.check(bytes.len() as u64)?;
        let unpacked = bytes.starts_with(&GZIP_MAGIC).then(|| BYTES.unpack(GzDecoder::new(bytes)));
        let unpacked = unpacked.transpose()?;
        let blocks = Blocks::new(registry);
        let canvas = read(Nbt::new(unpacked.as_deref().unwrap_or(bytes), VALUES)?, &blocks)?;
        Ok(Self { bounds: canvas.bounds, chunks: canvas.chunks, registry: blocks.registry() })
    }

    /// The box that the file declares, which may have air at its sides.
    pub fn bounds(&self) -> BlockBox {
        self.bounds
    }

    /// Counts its blocks.
    pub fn census(&self) -> Census {
        let mut tally = Tally::default();
        for (pos, chunk) in &self.chunks {
            chunk.blocks().for_each(|(local, block)| tally.add(pos.block(local), block));
        }
        tally.finish(&self.registry, 0)
    }

    /// A finite world of its blocks.
    pub fn into_world(self) -> World {
        World::from_chunks(self.registry, self.bounds, self.chunks)
    }
}

fn read(nbt: Nbt, blocks: &Blocks) -> Result<Canvas, Cause> {
    let Entries::<Text, IgnoredAny>(entries) = nbt.parse()?;
    let has = |wanted: &str| entries.iter().any(|(key, _)| key.0 == wanted);
    if has("Regions") {
        litematica::read(nbt, blocks)
    } else if has("Blocks") && has("Data") {
        mcedit::read(nbt, blocks)
    } else if has("Schematic") || has("Width") {
        sponge::read(nbt, blocks)
    } else if has("size") && has("blocks") {
        structure::read(nbt, blocks)
    } else {
        Err(Cause::Unsupported(
            "it is NBT, but no Sponge, Litematica, MCEdit or structure file".into(),
        ))
    }
}
