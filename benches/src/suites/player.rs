//! A player's edit in a streamed landscape, with light and far summaries, alone and beside a simulation.

use std::time::{Duration, Instant};

use anyhow::Context;
use cuesta_mesher::{Batch, MeshData, MeshId};
use cuesta_terrain::Terrain;
use cuesta_world::{BlockId, BlockPos, World, glam::DVec3};
use fastrand::Rng;
use serde_json::{Value, json};

use super::{Settings, latencies, settle};
use crate::hills;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// The simulation's direct writes in each tick.
const BACKGROUND_EDITS: usize = 100;
/// Both kinds of edit lie within so many blocks of the eye, so they share chunks.
const SPREAD: i32 = 128;

struct Game {
    world: World,
    terrain: Terrain,
    eye: DVec3,
    rng: Rng,
    lamp: BlockId,
    sand: BlockId,
}

impl Game {
    /// The first empty place over the ground, somewhere near the eye.
    fn place_on_ground(&mut self) -> anyhow::Result<BlockPos> {
        let [x, z] = [self.eye.x, self.eye.z].map(|at| at as i32 + self.rng.i32(-SPREAD..SPREAD));
        let top = self.world.height(x, z).flatten().context("the land near the eye is loaded")?;
        Ok(BlockPos::new(x, top, z))
    }

    fn tick(&mut self, edits: usize) -> anyhow::Result<()> {
        let write = |_| Ok((self.place_on_ground()?, self.sand));
        let writes = (0..edits).map(write).collect::<anyhow::Result<Vec<_>>>()?;
        self.world.set_many_direct(writes)?;
        self.terrain.update(&mut self.world, &[self.eye])?;
        Ok(())
    }

    /// Places a lamp, and returns the milliseconds until both its mesh and its light have come.
    fn place_lamp(&mut self, pos: BlockPos) -> anyhow::Result<f64> {
        let start = Instant::now();
        self.world.set(pos, self.lamp)?;
        loop {
            let batches = self.terrain.update(&mut self.world, &[self.eye])?;
            let elapsed = start.elapsed();
            if batches.iter().any(|batch| self.shows_lamp(batch, pos)) {
                return Ok(1e3 * elapsed.as_secs_f64());
            }
            anyhow::ensure!(!self.terrain.is_settled(), "the lamp at {pos} was never shown");
            self.terrain.wait();
        }
    }

    fn shows_lamp(&self, batch: &Batch, pos: BlockPos) -> bool {
        let has_light = batch.insert.iter().any(|(id, _)| *id == MeshId::Light(pos.chunk()));
        let is_lamp =
            |quad: &cuesta_mesher::Quad| quad.block() == self.lamp && quad.min() == pos.local();
        has_light
            && batch.insert.iter().any(|entry| match entry {
                (MeshId::Chunk(chunk), MeshData::Blocks(mesh)) => {
                    *chunk == pos.chunk() && mesh.quads().iter().any(is_lamp)
                }
                _ => false,
            })
    }

    /// Every fourth tick, the player places a lamp just after the simulation has written. Two ticks
    /// later it is taken away.
    fn play(&mut self, lamps: usize, edits: usize) -> anyhow::Result<Vec<f64>> {
        let mut times = Vec::new();
        let mut lamp = None;
        for tick in 0..4 * lamps {
            let start = Instant::now();
            self.tick(edits)?;
            if tick % 4 == 0 {
                let pos = self.place_on_ground()?;
                times.push(self.place_lamp(pos)?);
                lamp = Some(pos);
            } else if let Some(pos) = lamp.take_if(|_| tick % 4 == 2) {
                self.world.set(pos, BlockId::AIR)?;
                self.terrain.update(&mut self.world, &[self.eye])?;
            }
            std::thread::sleep(TICK.saturating_sub(start.elapsed()));
        }
        settle(&mut self.terrain, &mut self.world, self.eye)?;
        Ok(times)
    }
}

pub(super) fn run(settings: &Settings) -> anyhow::Result<Value> {
    let (mut world, eye) = hills(settings.seed, settings.simd);
    let settings = Settings { terrain: settings.terrain.light(true), ..*settings };
    // On the ground, as a player is.
    let column = BlockPos::containing(eye);
    world.try_load(column.chunk().column())?;
    let eye = eye.with_y(world.height(column.x, column.z).flatten().unwrap_or(0).into());
    let terrain = settings.stream(&mut world, eye)?;
    let lamp = world.registry_mut().resolve("lamp")?;
    let sand = world.registry_mut().resolve("sand")?;
    let mut game = Game { world, terrain, eye, rng: Rng::with_seed(1), lamp, sand };
    let mut idle = Vec::new();
    let mut busy = Vec::new();
    for _ in 0..settings.rounds.div_ceil(2) {
        idle.extend(game.play(24, 0)?);
        busy.extend(game.play(24, BACKGROUND_EDITS)?);
    }
    let mut report = json!({ "idle": latencies(idle), "busy": latencies(busy) });
    for figure in ["median", "p99"] {
        let [idle, busy] =
            ["idle", "busy"].map(|name| report[name][format!("{figure}_ms")].as_f64());
        report[format!("{figure}_ratio")] = json!(busy.zip(idle).map(|(busy, idle)| busy / idle));
    }
    Ok(report)
}
