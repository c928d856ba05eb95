//! From changing one block until its new meshes are ready to upload.

use std::{hint::black_box, time::Instant};

use anyhow::Context;
use cuesta_mesher::{Jobs, Priority, Remesher};
use cuesta_terrain::load_region;
use cuesta_world::{BlockBox, BlockId, BlockPos, Chunk, LocalPos};
use fastrand::Rng;
use serde_json::{Value, json};

use super::{Settings, latencies, player};
use crate::{Scene, hills};

/// The jobs that wait in the pool during a busy edit.
const BACKLOG: usize = 1000;

/// Runs the suite.
pub fn run(settings: &Settings) -> anyhow::Result<Value> {
    let pool = settings.pool()?;
    let meshing = settings.meshing;
    let mut world = Scene::named("hills").context("the scene is built in")?.world;
    let mut remesher = Remesher::new(&pool, meshing);
    remesher.finish(&mut world)?;

    // The backlog is real work: meshing the chunks that have a surface, round and round.
    let mixed = world.chunks().filter(|(_, chunk)| chunk.as_uniform().is_none());
    let snapshots: Vec<_> = mixed.filter_map(|(pos, _)| world.snapshot(pos)).collect();
    let mut backlog = Jobs::new(&pool, usize::MAX);
    let mut keys = 0..;
    let mut rng = Rng::with_seed(1);

    let mut report = json!({ "workers": pool.workers() });
    for (name, queued) in [("idle", 0), ("busy", BACKLOG)] {
        let mut times = Vec::new();
        let mut least_queued = usize::MAX;
        for _ in 0..200 * settings.rounds {
            let x = rng.i32(0..248);
            let z = rng.i32(0..248);
            let top = world.height(x, z).flatten().context("the hills have ground everywhere")?;
            while backlog.poll().is_some() {}
            loop {
                let waiting = pool.queued();
                if waiting >= queued {
                    least_queued = least_queued.min(waiting);
                    break;
                }
                for key in keys.by_ref().take(64) {
                    let snapshot = snapshots[key % snapshots.len()].clone();
                    backlog.submit_mesh(key, Priority::at_distance(0.0), snapshot, meshing)?;
                }
            }

            let start = Instant::now();
            world.set([x, top - 1, z], BlockId::AIR)?;
            black_box(remesher.finish(&mut world)?);
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
        report[name] = latencies(times);
        report[name]["least_queued"] = json!(least_queued);
    }
    drop(backlog);
    report["lamp"] = lamp(settings)?;
    report["player"] = player::run(settings)?;
    report["write_inside_ns"] = json!(write_time(|i| LocalPos::new(1 + i % 61, i, 1 + i % 59)));
    report["write_on_edge_ns"] =
        json!(write_time(|i| LocalPos::new(63 * (i % 2), i, 63 * (i / 2 % 2))));
    Ok(report)
}

/// Placing a lamp on the default landscape, and removing it again.
fn lamp(settings: &Settings) -> anyhow::Result<Value> {
    let pool = settings.pool()?;
    let (mut world, eye) = hills(settings.seed, settings.simd);
    let centre = BlockPos::containing(eye);
    let lamp = world.registry_mut().resolve("lamp")?;
    load_region(&mut world, &pool, BlockBox::new(centre, centre).grown(256))?;
    let mut remesher = Remesher::new(&pool, settings.meshing).with_light(true);
    remesher.finish(&mut world)?;
    let mut times = Vec::new();
    let mut rng = Rng::with_seed(1);
    for _ in 0..50 * settings.rounds {
        let [x, z] = [centre.x, centre.z].map(|middle| middle + rng.i32(-128..128));
        let top = world.height(x, z).flatten().context("the hills have ground everywhere")?;
        for block in [lamp, BlockId::AIR] {
            let start = Instant::now();
            world.set([x, top, z], block)?;
            black_box(remesher.finish(&mut world)?);
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    Ok(latencies(times))
}

/// What a write to a chunk of eight kinds costs. On an edge it also updates two copies of sides.
fn write_time(place: fn(u8) -> LocalPos) -> f64 {
    let mut chunk = Chunk::from_fn(|pos| BlockId((pos.to_array()[0] % 8).into()));
    let places: Vec<LocalPos> = (0..=255).map(place).collect();
    let round = |_| {
        let start = Instant::now();
        (0..).zip(&places).for_each(|(i, &pos)| chunk.set(black_box(pos), BlockId(i % 8)));
        start.elapsed().as_secs_f64() * 1e9 / places.len() as f64
    };
    (0..2000).map(round).fold(f64::MAX, f64::min)
}
