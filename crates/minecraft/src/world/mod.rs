//! A saved game, streamed from its region files.
//!
//! ```text
//! dimension     a dimension's name and folders
//! files         a folder or a zip
//! find          from the user's path to the region files
//! region        a region file's header and sectors
//! compression   from a chunk's bytes to its NBT
//! chunk         from that to sections of blocks
//! column        from those to a column of Cuesta's chunks
//! ```

mod chunk;
mod column;
mod compression;
mod dimension;
mod files;
mod find;
mod region;

use std::{
    collections::BTreeMap,
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
    sync::Arc,
};

use cuesta_world::{BlockBox, Column, ColumnPos, Generated, Generator, Registry};
pub use dimension::Dimension;
use parking_lot::Mutex;

use self::{
    chunk::{ChunkNbt, Section},
    column::ColumnBuilder,
    files::Files,
    find::RegionNames,
    region::{Header, Region},
};
use crate::{Cause, Census, MinecraftError, blocks::Blocks, census::Tally};

/// One dimension of a world of Java Edition, from 1.2 on. It is a [`Generator`] of the fully generated
/// chunks, at their own coordinates, and reads each when it is asked for.
///
/// A chunk or a region that is damaged is left out and listed by [`damage`](Self::damage), so that the rest
/// can be seen. Keep this in an [`Arc`] to ask for that list after a world has taken it.
pub struct MinecraftWorld {
    files: Files,
    regions: RegionNames,
    bounds: BlockBox,
    blocks: Blocks,
    damage: Mutex<BTreeMap<Place, Arc<MinecraftError>>>,
}

/// A region, and perhaps one chunk of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    region: [i32; 2],
    chunk: Option<[i32; 2]>,
}

impl MinecraftWorld {
    /// Opens a world's folder, its `level.dat`, a `.zip` of it, or one `.mca` file, whose dimension does not
    /// matter. It reads only the regions' headers. Blocks that `registry` has keep their look.
    ///
    /// # Errors
    /// If it is no such world, has no chunks in that dimension, is past a limit or cannot be read.
    pub fn open(
        path: impl AsRef<Path>,
        dimension: &Dimension,
        registry: Registry,
    ) -> Result<Self, MinecraftError> {
        let path = path.as_ref();
        let (files, regions) =
            find::regions(path, dimension).map_err(|cause| cause.in_file(path))?;
        let blocks = Blocks::new(registry);
        let mut world =
            Self { files, regions, bounds: BlockBox::WORLD, blocks, damage: Mutex::default() };
        let mut bounds = None;
        for &region in world.regions.keys() {
            let boxes = world.chunks_of(region)?.into_iter().map(room_of_chunk);
            bounds = boxes.chain(bounds).reduce(BlockBox::union);
        }
        let Some(bounds) = bounds else {
            let damage = world.damage.into_inner().into_values().find_map(Arc::into_inner);
            let empty = || Cause::Unsupported("it has no chunks".into()).in_file(path);
            return Err(damage.unwrap_or_else(empty));
        };
        world.bounds = bounds;
        Ok(world)
    }

    /// The chunks and regions that have been found damaged so far, each once.
    pub fn damage(&self) -> Vec<Arc<MinecraftError>> {
        self.damage.lock().values().cloned().collect()
    }

    /// Reads every chunk, and counts its blocks. After this, [`damage`](Self::damage) is complete.
    ///
    /// # Errors
    /// If the system cannot read a file.
    pub fn census(&self) -> Result<Census, MinecraftError> {
        let (mut tally, mut chunks) = (Tally::default(), 0);
        for &region in self.regions.keys() {
            self.read(region, self.chunks_of(region)?, |chunk, sections| {
                chunks += 1;
                let blocks = sections.iter().flat_map(|section| section.blocks(chunk));
                blocks.for_each(|(pos, block)| tally.add(pos, block));
            })?;
        }
        Ok(tally.finish(&self.blocks.registry(), chunks))
    }

    fn chunks_of(&self, region: [i32; 2]) -> Result<Vec<[i32; 2]>, MinecraftError> {
        let header = Header::read(&self.files, &self.regions[&region]);
        let header = self.unless_damaged(Place { region, chunk: None }, header)?;
        Ok(header.iter().flat_map(|header| header.chunks(region)).collect())
    }

    /// Calls `visit` for each of some chunks of a region that is there, sound and fully generated.
    fn read(
        &self,
        region: [i32; 2],
        chunks: impl IntoIterator<Item = [i32; 2]>,
        mut visit: impl FnMut([i32; 2], Vec<Section>),
    ) -> Result<(), MinecraftError> {
        let Some(name) = self.regions.get(&region) else { return Ok(()) };
        let file = Region::open(&self.files, name);
        let Some(mut file) = self.unless_damaged(Place { region, chunk: None }, file)? else {
            return Ok(());
        };
        for chunk in chunks {
            let sections = self.sections(&mut file, chunk);
            let place = Place { region, chunk: Some(chunk) };
            if let Some(sections) = self.unless_damaged(place, sections)?.flatten() {
                visit(chunk, sections);
            }
        }
        Ok(())
    }

    fn sections(&self, file: &mut Region, chunk: [i32; 2]) -> Result<Option<Vec<Section>>, Cause> {
        let Some(bytes) = file.chunk(chunk)? else { return Ok(None) };
        let nbt = ChunkNbt::parse(&bytes)?;
        nbt.is_full().then(|| nbt.sections(&self.blocks)).transpose()
    }

    /// Damage is noted, and gives `None`. A failure of the system is an error, since it may pass.
    fn unless_damaged<T>(
        &self,
        place: Place,
        read: Result<T, Cause>,
    ) -> Result<Option<T>, MinecraftError> {
        let cause = match read {
            Ok(value) => return Ok(Some(value)),
            Err(cause) => cause,
        };
        let path = self.files.path(&self.regions[&place.region]);
        let error = MinecraftError { path, chunk: place.chunk, cause };
        if matches!(error.cause, Cause::Io(_)) {
            return Err(error);
        }
        self.damage.lock().entry(place).or_insert_with(|| {
            tracing::warn!("{error}");
            Arc::new(error)
        });
        Ok(None)
    }
}

/// A chunk's height is not known until it is read, so this has the most that the format allows.
fn room_of_chunk([x, z]: [i32; 2]) -> BlockBox {
    BlockBox::new([16 * x, -2048, 16 * z], [16 * x + 15, 2047, 16 * z + 15])
}

fn region_of(column: ColumnPos) -> [i32; 2] {
    [column.x >> 3, column.z >> 3]
}

impl Generator for MinecraftWorld {
    /// Never called by a world, which takes the column and its blocks' names from `try_generate`.
    fn generate(&self, _: ColumnPos) -> Column {
        Column::EMPTY
    }

    fn try_generate(&self, column: ColumnPos) -> Generated {
        if !self.regions.contains_key(&region_of(column)) {
            return Generated::Ready(Column::EMPTY);
        }
        let mut builder = ColumnBuilder::default();
        let read = self.read(region_of(column), column::chunks_in(column), |chunk, sections| {
            sections.into_iter().for_each(|section| builder.add(chunk, section));
        });
        match read {
            Ok(()) => Generated::Named(builder.finish(), self.blocks.registry()),
            Err(error) => Generated::Failed(error.into()),
        }
    }

    fn bounds(&self) -> Option<BlockBox> {
        Some(self.bounds)
    }

    fn stamp(&self, column: ColumnPos) -> Option<u64> {
        let mut hasher = DefaultHasher::new();
        if let Some(name) = self.regions.get(&region_of(column)) {
            let path = std::path::absolute(self.files.on_disk(name)).ok()?;
            let data = path.metadata().ok()?;
            (path, name, data.len(), data.modified().ok()?, column).hash(&mut hasher);
        }
        Some(hasher.finish())
    }
}

impl fmt::Debug for MinecraftWorld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MinecraftWorld").field("path", &self.files.path("")).finish_non_exhaustive()
    }
}
