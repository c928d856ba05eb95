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

use std::{collections::BTreeMap, fmt, fs::File, path::Path, sync::Arc};

use cuesta_formats::Import;
use cuesta_world::{
    BlockBox, BlockId, BlockPos, Column, ColumnPos, Generated, Generator, Model, Registry, World,
};
use flate2::bufread::GzDecoder;
use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;

use self::canvas::Canvas;
pub(crate) use self::canvas::Size;
use crate::{
    Cause, Census, MinecraftError, Resources,
    blocks::Blocks,
    census::Tally,
    error::Limit,
    nbt::{Entries, Nbt, Text},
    state::State,
};

const BYTES: Limit = Limit { most: 256 << 20, what: "bytes in a schematic" };
const VALUES: Limit = Limit { most: 1 << 23, what: "values in a schematic" };
const MODEL_BLOCKS: Limit = Limit { most: Model::MAX_BLOCKS as u64, what: "blocks in a model" };
const MODEL_SIDE: Limit = Limit { most: World::MAX_REGION, what: "blocks along a side of a model" };
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// A Sponge, Litematica, MCEdit or structure file, whose declared box starts at (0, 0, 0). It is a
/// [`Generator`] of its blocks, and cheap to clone.
#[derive(Clone)]
pub struct Schematic {
    bounds: BlockBox,
    columns: Arc<BTreeMap<ColumnPos, Column>>,
    blocks: Arc<Blocks>,
}

impl Schematic {
    /// What such files are called. Their kind is known by what they hold.
    pub const EXTENSIONS: &[&str] = &["schem", "schematic", "litematic", "nbt"];

    /// Whether a file's name has one of those.
    pub fn is_schematic(path: impl AsRef<Path>) -> bool {
        let extension = path.as_ref().extension().unwrap_or_default();
        Self::EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    /// Reads a file, with gzip or without.
    ///
    /// # Errors
    /// If it is no schematic, is damaged, is past a limit or cannot be read.
    pub fn open(path: impl AsRef<Path>, resources: &Resources) -> Result<Self, MinecraftError> {
        let read = || {
            let file = File::open(&path)?;
            BYTES.check(file.metadata()?.len())?;
            Self::from_bytes(&BYTES.read(file)?, resources)
        };
        read().map_err(|cause| cause.in_file(&path))
    }

    /// The same from a file's bytes.
    ///
    /// # Errors
    /// If they are no schematic, are damaged or are past a limit.
    pub fn from_bytes(bytes: &[u8], resources: &Resources) -> Result<Self, Cause> {
        BYTES.check(bytes.len() as u64)?;
        let unpacked = bytes.starts_with(&GZIP_MAGIC).then(|| BYTES.unpack(GzDecoder::new(bytes)));
        let unpacked = unpacked.transpose()?;
        let blocks = Blocks::new(resources);
        let canvas = read(Nbt::new(unpacked.as_deref().unwrap_or(bytes), VALUES)?, &blocks)?;
        let mut columns = BTreeMap::new();
        for (pos, chunk) in canvas.chunks {
            columns.entry(pos.column()).or_insert(Column::EMPTY).set_chunk(pos.y, chunk);
        }
        Ok(Self { bounds: canvas.bounds, columns: Arc::new(columns), blocks: Arc::new(blocks) })
    }

    /// The box that the file declares, which may have air at its sides.
    pub fn bounds(&self) -> BlockBox {
        self.bounds
    }

    /// Counts its blocks.
    pub fn census(&self) -> Census {
        let mut tally = Tally::default();
        self.columns.iter().for_each(|(&pos, column)| tally.add(pos, column));
        tally.finish(&self.blocks, 0)
    }

    /// A finite world of its blocks, all loaded.
    pub fn to_world(&self) -> World {
        let chunks = self.columns.iter().flat_map(|(pos, column)| {
            column.stored().map(move |y| (pos.chunk(y), column.chunk(y).clone()))
        });
        World::from_chunks(self.blocks.registry(), self.bounds, chunks)
    }

    /// Its blocks but for air, where they are in its box, to be stamped or placed in a world. Those that
    /// `registry` lacks are added to it, each in all four of its turns.
    ///
    /// # Errors
    /// If it has no blocks, or more than a [`Model`] or the registry has room for. The registry is then unchanged.
    pub fn to_model(&self, registry: &mut Registry) -> Result<Model, Cause> {
        let Census { blocks, bounds, .. } = self.census();
        let empty = || Cause::Unsupported("it has only air".into());
        bounds.ok_or_else(empty)?.size().into_iter().try_for_each(|side| MODEL_SIDE.check(side))?;
        MODEL_BLOCKS.check(blocks.values().sum())?;

        let own = self.blocks.registry();
        let used: Vec<BlockId> = blocks.keys().filter_map(|name| own.find(name)).collect();
        let turned =
            used.iter().flat_map(|&id| [1, 2, 3].map(|turns| own.turned_name(id, turns))).flatten();
        let turned =
            self.blocks.palette(&turned.map(|name| State::parse(&name)).collect::<Vec<_>>())?;
        let (own, mut theirs) = (self.blocks.registry(), registry.clone());
        let ids = used.into_iter().chain(turned).map(|id| Ok((id, theirs.copy_block(&own, id)?)));
        let ids = ids.collect::<Result<FxHashMap<BlockId, BlockId>, Cause>>()?;
        let model =
            Model::new(self.all_blocks().filter_map(|(pos, id)| Some((pos, *ids.get(&id)?))));
        *registry = theirs;
        model.map_err(|_| empty())
    }

    fn all_blocks(&self) -> impl Iterator<Item = (BlockPos, BlockId)> {
        let chunks = self
            .columns
            .iter()
            .flat_map(|(pos, column)| column.stored().map(|y| (pos.chunk(y), column.chunk(y))));
        chunks
            .flat_map(|(pos, chunk)| chunk.blocks().map(move |(local, id)| (pos.block(local), id)))
    }
}

impl Generator for Schematic {
    /// Never called by a world, which takes the column and its blocks' names from `try_generate`.
    fn generate(&self, _: ColumnPos) -> Column {
        Column::EMPTY
    }

    fn try_generate(&self, column: ColumnPos) -> Generated {
        Generated::Named(
            self.columns.get(&column).cloned().unwrap_or(Column::EMPTY),
            self.blocks.registry(),
        )
    }

    fn bounds(&self) -> Option<BlockBox> {
        Some(self.bounds)
    }
}

/// A source that a saved world keeps a copy of.
impl From<Schematic> for Import {
    fn from(schematic: Schematic) -> Self {
        Self::new(schematic.clone(), schematic.blocks.registry(), schematic.columns.keys().copied())
    }
}

impl fmt::Debug for Schematic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schematic").field("bounds", &self.bounds).finish_non_exhaustive()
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
