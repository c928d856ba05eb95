//! A tick with its remeshing and light, on one thread, against meshing and lighting the chunks that it wrote.

use std::{hint::black_box, sync::Arc};

use anyhow::Context;
use cuesta_mesher::{Mesh, Mesher, Pool, Remesher};
use cuesta_world::{
    BlockBox, BlockId, ChunkPos, FeedDetail, Registry, Ticks, World,
    internal::{LightSnapshot, Octants, Shelter},
};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::suites::{Settings, time};

/// Of the smaller scene. The larger is ten times as long.
const MOVING: i32 = 10_000;

#[derive(Clone, Copy)]
enum Scene {
    /// Single grains in the air, all falling.
    Grains,
    /// A level sheet of sand, which is as few chunks and faces as that many can have.
    Sheet,
    /// A spring in every 16×16 blocks, in the tick in which each wets its last 28.
    Springs,
}

impl Scene {
    /// Of the smaller, along x and z.
    fn size(self) -> [i32; 2] {
        match self {
            Self::Grains => [128, 128],
            Self::Sheet => [64, 157],
            Self::Springs => [320, 288],
        }
    }

    /// Starts it again over a floor at y = 0, and runs the ticks before the one that is timed.
    fn start(self, world: &mut World, ticks: &mut Ticks, times: i32) -> anyhow::Result<()> {
        let [width, depth] = self.size();
        let last = [width * times - 1, depth - 1];
        let [sand, water] = ["sand", "water"].map(|name| world.registry_mut().resolve(name));
        for x in (0..times).map(|part| part * width) {
            world.fill(BlockBox::new([x, 1, 0], [x + width - 1, 63, last[1]]), BlockId::AIR)?;
        }
        let (sand, water) = (sand?, water?);
        let mut rng = Rng::with_seed(1);
        match self {
            Self::Grains => {
                let grain =
                    |_| ([rng.i32(0..=last[0]), 2 * rng.i32(4..32), rng.i32(0..=last[1])], sand);
                world.set_many_direct((0..MOVING * times).map(grain))?;
            }
            Self::Sheet => {
                _ = world.fill(BlockBox::new([0, 40, 0], [last[0], 40, last[1]]), sand)?
            }
            Self::Springs => {
                let along = |last: i32| (8..last).step_by(16);
                let places = along(last[0]).flat_map(|x| along(last[1]).map(move |z| [x, 1, z]));
                world.set_many_direct(places.map(|pos| (pos, water)))?;
            }
        }
        ticks.run(world, if matches!(self, Self::Springs) { 6 } else { 1 })?;
        Ok(())
    }
}

/// The best seconds of each.
struct Times {
    tick: f64,
    with_remeshing: f64,
    meshing_and_lighting: f64,
    changed: u64,
    chunks: usize,
}

fn measure(scene: Scene, times: i32, settings: &Settings) -> anyhow::Result<Times> {
    let mut world = World::new(Registry::standard());
    world.registry_mut().add_extras()?;
    world.set_history_limit(0);
    let [width, depth] = scene.size();
    let rock = world.registry_mut().resolve("rock")?;
    for x in (0..times).map(|part| part * width) {
        world.fill(BlockBox::new([x, 0, 0], [x + width - 1, 0, depth - 1]), rock)?;
    }
    let mut ticks = Ticks::standard(world.registry());
    ticks.follow(&mut world)?;
    let mut remesher = Remesher::new(&Pool::new(0)?, settings.meshing).with_light(true);
    let reader = world.subscribe(FeedDetail::Regions);

    let [mut tick, mut with_remeshing, mut meshing_and_lighting] = [f64::MAX; 3];
    let mut changed = 0;
    let mut chunks = Vec::new();
    for _ in 0..settings.rounds {
        scene.start(&mut world, &mut ticks, times)?;
        remesher.finish(&mut world)?;
        world.read_changes(&reader);
        let ticking = time(|| {
            changed = ticks.update(&mut world, usize::MAX)?.changed;
            Ok(())
        })?;
        tick = tick.min(ticking);
        with_remeshing = with_remeshing.min(ticking + time(|| Ok(remesher.finish(&mut world)?))?);
        let written = world.read_changes(&reader).context("it is this world's reader")?.chunks;
        chunks = written.iter().map(|change| change.pos).collect();
        meshing_and_lighting = meshing_and_lighting.min(mesh_and_light(&world, &chunks, settings)?);
    }
    Ok(Times { tick, with_remeshing, meshing_and_lighting, changed, chunks: chunks.len() })
}

/// The seconds that it takes, with buffers that have grown already.
fn mesh_and_light(world: &World, chunks: &[ChunkPos], settings: &Settings) -> anyhow::Result<f64> {
    let mut mesher = Mesher::new();
    let mut mesh = Mesh::new();
    let mut once = || {
        for &pos in chunks {
            // Under a sheet, light includes soft shade.
            let is_sheltered = LightSnapshot::is_sheltered(world, pos);
            let shelter = is_sheltered.then(|| Arc::new(Shelter::take(world, pos.column())));
            let snapshot = LightSnapshot::take(world, pos).context("it is all loaded")?;
            let snapshot = snapshot.with_shelter(shelter);
            mesher.mesh(snapshot.blocks(), settings.meshing, &mut mesh);
            black_box((&mesh, snapshot.flood(Octants::ALL)));
        }
        Ok(())
    };
    once()?;
    time(once)
}

pub(super) fn run(settings: &Settings) -> anyhow::Result<Value> {
    let mut report = Value::Null;
    for (name, scene) in
        [("grains", Scene::Grains), ("sheet", Scene::Sheet), ("springs", Scene::Springs)]
    {
        let few = measure(scene, 1, settings)?;
        let many = measure(scene, 10, settings)?;
        report[name] = json!({
            "changed": few.changed,
            "chunks": few.chunks,
            "tick_ms": few.tick * 1e3,
            "with_remeshing_ms": few.with_remeshing * 1e3,
            "over_meshing_and_lighting": few.with_remeshing / few.meshing_and_lighting,
            "tenfold_tick": many.tick / few.tick,
            "tenfold_with_remeshing": many.with_remeshing / few.with_remeshing,
        });
    }
    Ok(report)
}
