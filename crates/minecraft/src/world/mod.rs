//! A saved game, streamed from its region files.
//!
//! ```text
//! dimension     a dimension's name and folders
//! find          from the user's path to the region files
//! level         the spawn
//! reader        from a column's position to its blocks, by these:
//! region        a region file's header and sectors
//! compression   from a chunk's bytes to its NBT
//! chunk         from that to its sections and biomes
//! section       from a section's indices to blocks
//! column        from sections to a column of Cuesta's chunks
//! biomes        their colours
//! ```

mod biomes;
mod chunk;
mod column;
mod compression;
mod dimension;
mod find;
mod level;
mod reader;
mod region;
mod section;

use std::{
    collections::BTreeSet,
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
    sync::Arc,
};

use cuesta_formats::Import;
use cuesta_world::{BlockBox, BlockPos, Column, ColumnPos, Generated, Generator, Registry, Tints};
pub use dimension::Dimension;

use self::{
    biomes::BiomeColors,
    find::Found,
    reader::{Reader, region_of},
};
use crate::{Cause, Census, MinecraftError, Resources, blocks::Blocks, census::Tally};

/// One dimension of a world of Java Edition, from 1.2 on. It is a [`Generator`] of the fully generated
/// chunks, at their own coordinates and with their biomes' tints, and reads each when it is asked for.
///
/// A chunk or a region that is damaged is left out and listed by [`damage`](Self::damage), so that the rest
/// can be seen. A clone shares that list.
#[derive(Clone)]
pub struct MinecraftWorld {
    reader: Arc<Reader>,
    columns: Arc<[ColumnPos]>,
    bounds: BlockBox,
    spawn: Option<BlockPos>,
    /// A hash of all that the blocks' looks depend on, if a change to that would be noticed.
    looks: Option<u64>,
}

impl MinecraftWorld {
    /// Opens a world's folder, its `level.dat`, a `.zip` of it, or one `.mca` file, whose dimension does not
    /// matter. Of the regions it reads only the headers.
    ///
    /// # Errors
    /// If it is no such world, has no chunks in that dimension, is past a limit or cannot be read.
    pub fn open(
        path: impl AsRef<Path>,
        dimension: &Dimension,
        resources: &Resources,
    ) -> Result<Self, MinecraftError> {
        let path = path.as_ref();
        let Found { files, regions, level } =
            find::regions(path, dimension).map_err(|cause| cause.in_file(path))?;
        let spawn = level.map(|name| level::spawn(&files, &name, dimension)).transpose()?.flatten();
        let colors = BiomeColors::new(resources).map_err(|error| Cause::Io(error).in_file(path))?;
        let reader = Reader::new(files, regions, Blocks::new(resources), colors);
        let (mut columns, mut bounds) = (Vec::new(), None);
        for &region in reader.regions.keys() {
            let chunks = reader.chunks_of(region)?;
            columns.extend(
                chunks.iter().map(|[x, z]| ColumnPos::new(x >> 2, z >> 2)).collect::<BTreeSet<_>>(),
            );
            bounds = chunks.into_iter().map(room_of_chunk).chain(bounds).reduce(BlockBox::union);
        }
        let Some(bounds) = bounds else {
            let empty = || Cause::Unsupported("it has no chunks".into()).in_file(path);
            return Err(reader.into_first_damage().unwrap_or_else(empty));
        };
        let looks = resources.stamp().map(|packs| hash((packs, env!("CARGO_PKG_VERSION"))));
        Ok(Self { reader: Arc::new(reader), columns: columns.into(), bounds, spawn, looks })
    }

    /// The same for a path that may be some other kind of file, which gives `None`. A folder, a `level.dat` and a
    /// region file are taken for a world's, and a zip is if there is a world in it.
    ///
    /// # Errors
    /// As [`MinecraftWorld::open`].
    pub fn try_open(
        path: impl AsRef<Path>,
        dimension: &Dimension,
        resources: &Resources,
    ) -> Result<Option<Self>, MinecraftError> {
        let path = path.as_ref();
        let has_extension =
            |wanted: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        let is_world = path.is_dir()
            || path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("level.dat"))
            || ["mca", "mcr", "mcworld"].into_iter().any(has_extension);
        if !is_world && !has_extension("zip") {
            return Ok(None);
        }
        // A zip may be a heightmap too, whose reader then says what is wrong with it.
        let shows_no_world = |error: &MinecraftError| {
            error.path == path
                && matches!(error.cause, Cause::NoWorld | Cause::Damaged(_) | Cause::Io(_))
        };
        match Self::open(path, dimension, resources) {
            Err(error) if !is_world && shows_no_world(&error) => Ok(None),
            world => world.map(Some),
        }
    }

    /// The columns that may have blocks, region by region.
    pub fn columns(&self) -> &[ColumnPos] {
        &self.columns
    }

    /// Where players first appear, if `level.dat` says so and that is in this dimension.
    pub fn spawn(&self) -> Option<BlockPos> {
        self.spawn
    }

    /// The chunks and regions that have been found damaged so far, each once.
    pub fn damage(&self) -> Vec<Arc<MinecraftError>> {
        self.reader.damage()
    }

    /// Reads every chunk, and counts its blocks. After this, [`damage`](Self::damage) is complete.
    ///
    /// # Errors
    /// If the system cannot read a file.
    pub fn census(&self) -> Result<Census, MinecraftError> {
        let (mut tally, mut chunks) = (Tally::default(), 0);
        for &pos in self.columns() {
            let (column, count) = self.reader.column(pos)?;
            tally.add(pos, &column);
            chunks += count;
        }
        Ok(tally.finish(&self.reader.blocks, chunks))
    }
}

/// A source that a saved world keeps a copy of. It starts at the spawn, or else at the origin.
impl From<MinecraftWorld> for Import {
    fn from(world: MinecraftWorld) -> Self {
        let (columns, start) =
            (world.columns.clone(), world.spawn.unwrap_or(BlockPos::new(0, 64, 0)));
        Self::new(world, Registry::new(), columns.iter().copied()).starting_at(start)
    }
}

/// A chunk's height is not known until it is read, so this has the most that the format allows.
fn room_of_chunk([x, z]: [i32; 2]) -> BlockBox {
    BlockBox::new([16 * x, -2048, 16 * z], [16 * x + 15, 2047, 16 * z + 15])
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Generator for MinecraftWorld {
    /// Never called by a world, which takes the column and its blocks' names from `try_generate`.
    fn generate(&self, _: ColumnPos) -> Column {
        Column::EMPTY
    }

    fn try_generate(&self, column: ColumnPos) -> Generated {
        if !self.reader.regions.contains_key(&region_of(column)) {
            return Generated::Ready(Column::EMPTY);
        }
        match self.reader.column(column) {
            Ok((column, _)) => Generated::Named(column, self.reader.blocks.registry()),
            Err(error) => Generated::Failed(error.into()),
        }
    }

    fn bounds(&self) -> Option<BlockBox> {
        Some(self.bounds)
    }

    fn stamp(&self, column: ColumnPos) -> Option<u64> {
        let Some(name) = self.reader.regions.get(&region_of(column)) else { return Some(0) };
        Some(hash((self.reader.files.stamp(name)?, self.looks?, column)))
    }

    fn tints(&self) -> Option<Arc<dyn Tints>> {
        Some(self.reader.clone())
    }
}

impl fmt::Debug for MinecraftWorld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MinecraftWorld")
            .field("path", &self.reader.files.path(""))
            .finish_non_exhaustive()
    }
}
