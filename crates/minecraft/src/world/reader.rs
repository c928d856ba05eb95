//! Reading the chunks of one dimension, on any thread, and noting those that are damaged.

use std::{collections::BTreeMap, sync::Arc};

use cuesta_world::{Column, ColumnPos, PlaceTint, Tints};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{
    biomes::{BiomeColors, ChunkBiomes},
    chunk::{ChunkNbt, Contents},
    column::{self, ColumnBuilder},
    compression::Unpacker,
    find::RegionNames,
    region::{Header, Region},
    section::Ids,
};
use crate::{Cause, MinecraftError, blocks::Blocks, files::Files, numeric::Completions};

/// The biomes of so many chunks are kept.
const KEPT_BIOMES: usize = 1 << 17;

pub(super) struct Reader {
    pub(super) files: Files,
    pub(super) regions: RegionNames,
    pub(super) blocks: Blocks,
    colors: BiomeColors,
    damage: Mutex<BTreeMap<Place, Arc<MinecraftError>>>,
    /// By chunk, with those that are not there.
    biomes: Mutex<FxHashMap<[i32; 2], Option<ChunkBiomes>>>,
    /// What no thread is using just now.
    spare: Mutex<Vec<Scratch>>,
}

/// A region, and perhaps one chunk of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    region: [i32; 2],
    chunk: Option<[i32; 2]>,
}

/// What one thread needs, and can use again.
#[derive(Default)]
struct Scratch {
    unpacker: Unpacker,
    ids: Ids,
    completions: Completions,
    array: Vec<u16>,
}

pub(super) fn region_of(column: ColumnPos) -> [i32; 2] {
    [column.x >> 3, column.z >> 3]
}

impl Reader {
    pub(super) fn new(
        files: Files,
        regions: RegionNames,
        blocks: Blocks,
        colors: BiomeColors,
    ) -> Self {
        let (damage, biomes, spare) = Default::default();
        Self { files, regions, blocks, colors, damage, biomes, spare }
    }

    pub(super) fn damage(&self) -> Vec<Arc<MinecraftError>> {
        self.damage.lock().values().cloned().collect()
    }

    pub(super) fn into_first_damage(self) -> Option<MinecraftError> {
        self.damage.into_inner().into_values().find_map(Arc::into_inner)
    }

    /// Those that its header lists.
    pub(super) fn chunks_of(&self, region: [i32; 2]) -> Result<Vec<[i32; 2]>, MinecraftError> {
        let header = Header::read(&self.files, &self.regions[&region]);
        let header = self.unless_damaged(Place { region, chunk: None }, header)?;
        Ok(header.iter().flat_map(|header| header.chunks(region)).collect())
    }

    /// With the number of Minecraft's chunks in it.
    pub(super) fn column(&self, pos: ColumnPos) -> Result<(Column, u64), MinecraftError> {
        let region = region_of(pos);
        let (mut builder, mut count) = (ColumnBuilder::default(), 0);
        self.with_scratch(|scratch| {
            self.read(region, column::chunks_in(pos), scratch, |contents| {
                builder.add(contents);
                count += 1;
            })?;
            let column = builder.finish(&mut scratch.array, &mut scratch.completions, &self.blocks);
            let column = self.unless_damaged(Place { region, chunk: None }, column)?;
            Ok((column.unwrap_or(Column::EMPTY), count))
        })
    }

    fn with_scratch<T>(&self, work: impl FnOnce(&mut Scratch) -> T) -> T {
        let mut scratch = self.spare.lock().pop().unwrap_or_default();
        let result = work(&mut scratch);
        self.spare.lock().push(scratch);
        result
    }

    /// Calls `visit` for each of some chunks of a region that is there, sound and fully generated.
    fn read(
        &self,
        region: [i32; 2],
        chunks: impl IntoIterator<Item = [i32; 2]>,
        scratch: &mut Scratch,
        mut visit: impl FnMut(Contents),
    ) -> Result<(), MinecraftError> {
        let Some(name) = self.regions.get(&region) else { return Ok(()) };
        let file = Region::open(&self.files, name);
        let Some(mut file) = self.unless_damaged(Place { region, chunk: None }, file)? else {
            return Ok(());
        };
        for chunk in chunks {
            let contents = self.contents(&mut file, chunk, scratch);
            let contents =
                self.unless_damaged(Place { region, chunk: Some(chunk) }, contents)?.flatten();
            self.keep_biomes(chunk, contents.as_ref().map(|contents| contents.biomes));
            contents.into_iter().for_each(&mut visit);
        }
        Ok(())
    }

    fn contents(
        &self,
        file: &mut Region,
        chunk: [i32; 2],
        scratch: &mut Scratch,
    ) -> Result<Option<Contents>, Cause> {
        let Some(bytes) = file.chunk(chunk, &mut scratch.unpacker)? else { return Ok(None) };
        let nbt = ChunkNbt::parse(bytes)?;
        nbt.is_full().then(|| nbt.contents(chunk, &mut scratch.ids, &self.blocks)).transpose()
    }

    fn keep_biomes(&self, chunk: [i32; 2], biomes: Option<ChunkBiomes>) {
        let mut kept = self.biomes.lock();
        if kept.len() >= KEPT_BIOMES {
            kept.clear();
        }
        kept.insert(chunk, biomes);
    }

    /// A chunk that cannot be read just now says so when its column is loaded. Here it has no biomes.
    fn biomes(&self, chunk: [i32; 2]) -> Option<ChunkBiomes> {
        if let Some(&biomes) = self.biomes.lock().get(&chunk) {
            return biomes;
        }
        let mut biomes = None;
        let region = chunk.map(|it| it >> 5);
        self.with_scratch(|scratch| {
            self.read(region, [chunk], scratch, |it| biomes = Some(it.biomes))
        })
        .ok()?;
        biomes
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

impl Tints for Reader {
    fn color(&self, tint: PlaceTint, x: i64, z: i64) -> [u8; 3] {
        let cell = ((z & 15) / 4 * 4 + (x & 15) / 4) as usize;
        let biomes = self.biomes([x, z].map(|blocks| (blocks >> 4) as i32));
        biomes.map_or(tint.usual(), |biomes| self.colors.get(biomes[cell], tint))
    }
}
