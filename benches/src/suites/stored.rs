//! Far tiles for a world that is only a folder of chunk bytes, against reading that folder once.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    hint::black_box,
    io,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, ensure};
use cuesta_mesher::{MeshId, Pool};
use cuesta_terrain::{FarCache, Terrain, TerrainOptions};
use cuesta_world::{
    BlockBox, BlockId, BlockPos, Chunk, Column, ColumnPos, Generated, Generator, Registry, TilePos,
    World, glam::DVec3,
};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::{Settings, time};

/// The columns of chunks along a side of the world, and of one that has a tenth of its area.
const SIDE: i32 = 128;
const SMALL_SIDE: i32 = 40;
/// The lowest chunk that is stored. The hills have caverns in it.
const FLOOR: i32 = -2;
const BUDGET: usize = 256 << 20;

/// A file for each column: the length and the bytes of each chunk, from the floor up.
#[derive(Clone)]
struct Folder {
    path: PathBuf,
    /// The middle square of this many columns is the world.
    side: i32,
    registry: Registry,
}

impl Folder {
    fn file(&self, pos: ColumnPos) -> PathBuf {
        self.path.join(format!("{}.{}", pos.x, pos.z))
    }

    fn area(&self) -> BlockBox {
        let half = 32 * self.side;
        BlockBox::new([-half, 64 * FLOOR, -half], [half - 1, 2559, half - 1])
    }

    fn write(&self, pos: ColumnPos, column: &Column) -> io::Result<()> {
        let mut bytes = Vec::new();
        for y in FLOOR..column.stored().end {
            let chunk = column.chunk(y).to_bytes(&self.registry);
            bytes.extend((chunk.len() as u32).to_le_bytes());
            bytes.extend(chunk);
        }
        fs::write(self.file(pos), bytes)
    }

    fn read(&self, pos: ColumnPos) -> anyhow::Result<Column> {
        let (bytes, mut registry) = (fs::read(self.file(pos))?, self.registry.clone());
        let mut rest = bytes.as_slice();
        let mut chunks = Vec::new();
        while let Some((length, after)) = rest.split_first_chunk() {
            let chunk;
            (chunk, rest) = after
                .split_at_checked(u32::from_le_bytes(*length) as usize)
                .context("it is cut short")?;
            chunks.push(Chunk::from_bytes(chunk, &mut registry)?);
        }
        Ok(Column::from_chunks(BlockId::AIR, FLOOR, chunks))
    }
}

impl Generator for Folder {
    fn generate(&self, _: ColumnPos) -> Column {
        Column::EMPTY
    }

    fn try_generate(&self, pos: ColumnPos) -> Generated {
        self.read(pos).map_or_else(|error| Generated::Failed(error.into()), Generated::Ready)
    }

    fn bounds(&self) -> Option<BlockBox> {
        Some(self.area())
    }

    fn stamp(&self, pos: ColumnPos) -> Option<u64> {
        let path = self.file(pos);
        let data = path.metadata().ok()?;
        let mut hasher = DefaultHasher::new();
        (path, data.len(), data.modified().ok()?).hash(&mut hasher);
        Some(hasher.finish())
    }
}

/// Stores the hills round their default view. Returns an eye over the middle.
fn write_hills(folder: &Folder, settings: &Settings) -> anyhow::Result<DVec3> {
    let (hills, eye) = crate::hills(settings.seed, settings.simd);
    let (hills, middle) =
        (hills.generator().context("hills are generated")?, BlockPos::containing(eye).chunk());
    let columns: Vec<ColumnPos> = folder.area().columns().collect();
    let write = |pos: &ColumnPos| {
        folder.write(*pos, &hills.generate(ColumnPos::new(pos.x + middle.x, pos.z + middle.z)))
    };
    std::thread::scope(|scope| {
        let shares = columns.chunks(columns.len().div_ceil(settings.workers + 1));
        let threads: Vec<_> =
            shares.map(|share| scope.spawn(|| share.iter().try_for_each(write))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("writing does not panic"))
    })?;
    Ok(DVec3::Y * eye.y)
}

/// A view of the whole world from nothing, on one thread.
struct View {
    seconds: f64,
    most_bytes: usize,
    detail: f64,
}

fn view(
    folder: &Folder,
    eye: DVec3,
    options: TerrainOptions,
    cache: Option<&Path>,
) -> anyhow::Result<View> {
    let mut world = World::generated(folder.registry.clone(), folder.clone());
    let start = Instant::now();
    let mut terrain = Terrain::new(&world, &Pool::new(0)?, options)?;
    terrain.set_cache(cache.map(|path| FarCache::new(path, 1 << 30)));
    let mut shown = FxHashSet::default();
    let mut most_bytes = 0;
    while !terrain.is_settled() {
        for batch in terrain.update(&mut world, &[eye])? {
            batch.remove.iter().for_each(|id| _ = shown.remove(id));
            shown.extend(batch.insert.iter().map(|(id, _)| *id));
        }
        most_bytes = most_bytes.max(terrain.stats().bytes);
    }
    let seconds = start.elapsed().as_secs_f64();
    let is_covered = |pos: ColumnPos| {
        shown.contains(&MeshId::Chunk(pos.chunk(FLOOR)))
            || TilePos::from(pos).ancestors().any(|tile| shown.contains(&MeshId::Tile(tile)))
    };
    ensure!(folder.area().columns().all(is_covered), "the view has a hole");
    Ok(View { seconds, most_bytes, detail: terrain.stats().detail })
}

/// Far tiles alone are timed with tiles of 128 blocks at the finest, so that they cover all the world.
pub fn run(settings: &Settings) -> anyhow::Result<Value> {
    let scratch = tempfile::tempdir()?;
    let folder =
        Folder { path: scratch.path().to_owned(), side: SIDE, registry: Registry::standard() };
    let small = Folder { side: SMALL_SIDE, ..folder.clone() };
    let eye = write_hills(&folder, settings)?;
    let options = TerrainOptions::new().meshing(settings.meshing).memory(BUDGET);
    let far_only = options.leaf(128);

    let [mut read, mut made, mut cached, mut tenth] = [f64::INFINITY; 4];
    for round in 0..settings.rounds.min(2) {
        let cache = scratch.path().join(format!("cache{round}"));
        let read_all = || {
            folder
                .area()
                .columns()
                .try_for_each(|pos| folder.read(pos).map(|it| drop(black_box(it))))
        };
        read = read.min(time(read_all)?);
        made = made.min(view(&folder, eye, far_only, Some(&cache))?.seconds);
        cached = cached.min(view(&folder, eye, far_only, Some(&cache))?.seconds);
        tenth =
            tenth.min(view(&small, eye, far_only, Some(&cache.with_extension("small")))?.seconds);
    }
    let [whole, whole_tenth] = [&folder, &small].map(|folder| view(folder, eye, options, None));
    let (whole, whole_tenth) = (whole?, whole_tenth?);
    let figures = |view: &View| json!({ "seconds": view.seconds, "most_bytes": view.most_bytes, "detail": view.detail });
    Ok(json!({
        "read_seconds": read,
        "far_tiles_seconds": made,
        "from_cache_seconds": cached,
        "far_tiles_over_read": made / read,
        "from_cache_over_read": cached / read,
        "from_cache_over_far_tiles": cached / made,
        "time_for_ten_times_the_area": made / tenth,
        "with_chunks": figures(&whole),
        "with_chunks_over_read": whole.seconds / read,
        "a_tenth_with_chunks": figures(&whole_tenth),
    }))
}
