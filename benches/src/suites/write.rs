//! What a write costs: with far terrain against without, and in bulk against a bare chunk's.

use std::sync::Arc;

use anyhow::Context;
use cuesta_formats::WorldFile;
use cuesta_world::{BlockId, BlockPos, Chunk, Column, ColumnPos, Generator, World};
use fastrand::Rng;
use serde_json::{Value, json};

use super::{Settings, time};
use crate::hills;

const WRITES: usize = 10_000;
/// The writes are scattered over a cube of this edge.
const EDGE: i32 = 256;

/// The same blocks as another generator, with no far terrain.
struct NearOnly(Arc<dyn Generator>);

impl Generator for NearOnly {
    fn generate(&self, pos: ColumnPos) -> Column {
        self.0.generate(pos)
    }
}

/// A loaded cube of the default landscape, with the surface through its middle.
struct Site {
    world: World,
    corner: BlockPos,
    lava: BlockId,
    /// It holds the world's file, and is dropped after the world.
    _folder: tempfile::TempDir,
}

impl Site {
    fn new(settings: &Settings, has_far: bool) -> anyhow::Result<Self> {
        let (mut world, eye) = hills(settings.seed, settings.simd);
        if !has_far {
            let generator = world.generator().context("the hills are generated")?.clone();
            world = World::generated(world.registry().clone(), NearOnly(generator));
        }
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("site.cuesta");
        WorldFile::create_empty(&path)?;
        world.attach(Arc::new(WorldFile::open(&path)?))?;
        let corner = BlockPos::containing(eye).chunk().offset([-2; 3]).origin();
        for index in 0..16 {
            world.try_load(corner.chunk().offset([index % 4, 0, index / 4]).column())?;
        }
        let lava = world.registry_mut().resolve("lava")?;
        Ok(Self { world, corner, lava, _folder: folder })
    }

    fn places(&self, seed: usize) -> Vec<BlockPos> {
        let mut rng = Rng::with_seed(seed as u64);
        let place = |_| self.corner.to_array().map(|low| low + rng.i32(0..EDGE)).into();
        (0..WRITES).map(place).collect()
    }
}

#[derive(Clone, Copy)]
struct SetSeconds {
    written: f64,
    saved: f64,
}

/// Recorded writes, one at a time, and then the save that also makes their summaries.
fn time_sets(settings: &Settings, has_far: bool, round: usize) -> anyhow::Result<SetSeconds> {
    let mut site = Site::new(settings, has_far)?;
    let places = site.places(round);
    let written = time(|| {
        places.iter().try_for_each(|&pos| Ok(site.world.set(pos, site.lava).map(drop)?))
    })?;
    let saving = time(|| Ok(site.world.save().context("it has a store")?.write()?))?;
    Ok(SetSeconds { written, saved: written + saving })
}

fn sets(settings: &Settings) -> anyhow::Result<Value> {
    let mut best = [SetSeconds { written: f64::MAX, saved: f64::MAX }; 2];
    for round in 0..2 * settings.rounds {
        for (best, has_far) in best.iter_mut().zip([false, true]) {
            let seconds = time_sets(settings, has_far, round)?;
            best.written = best.written.min(seconds.written);
            best.saved = best.saved.min(seconds.saved);
        }
    }
    let [without, with] = best;
    let compare = |without: f64, with: f64| json!({ "without_far_ns": each(without), "with_far_ns": each(with), "ratio": with / without });
    Ok(json!({
        "written": compare(without.written, with.written),
        "saved": compare(without.saved, with.saved),
    }))
}

/// Direct writes in one call, against the same writes to an array of the same chunks.
fn direct(settings: &Settings) -> anyhow::Result<Value> {
    let mut site = Site::new(settings, true)?;
    let first = site.corner.chunk();
    let copy = |i: i32| site.world.chunk(first.offset([i % 4, i / 4 % 4, i / 16])).cloned();
    let mut chunks: Vec<Chunk> =
        (0..64).map(copy).collect::<Option<_>>().context("it is loaded")?;
    let mut in_bulk = f64::MAX;
    let mut bare = f64::MAX;
    for round in 0..3 * settings.rounds {
        let places = site.places(round);
        let index = |pos: &BlockPos| {
            let chunk = pos.chunk();
            (chunk.x - first.x + 4 * (chunk.y - first.y) + 16 * (chunk.z - first.z)) as usize
        };
        let targets: Vec<_> = places.iter().map(|pos| (index(pos), pos.local())).collect();
        bare = bare.min(time(|| {
            targets.iter().for_each(|&(index, local)| chunks[index].set(local, site.lava));
            Ok(())
        })?);
        let writes = places.iter().map(|&pos| (pos, site.lava));
        in_bulk = in_bulk.min(time(|| Ok(site.world.set_many_direct(writes)?))?);
    }
    Ok(json!({ "chunk_set_ns": each(bare), "direct_ns": each(in_bulk), "ratio": in_bulk / bare }))
}

/// The nanoseconds of one write, from the seconds of all.
fn each(seconds: f64) -> f64 {
    seconds * 1e9 / WRITES as f64
}

/// Runs the suite.
pub fn run(settings: &Settings) -> anyhow::Result<Value> {
    Ok(json!({ "set": sets(settings)?, "direct": direct(settings)? }))
}
