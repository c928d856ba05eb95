//! The suites of `cuesta bench`. Each returns its figures as JSON.

#![allow(clippy::missing_errors_doc, reason = "a suite fails if any step that it times does")]

pub mod edit;
pub mod flight;
pub mod frame;
pub mod game;
pub mod ground;
pub mod kernels;
pub mod models;
mod player;
pub mod pool;
pub mod save;
pub mod scatter;
pub mod stored;
pub mod write;

use std::time::Instant;

use cuesta_mesher::{MeshOptions, Pool, Simd};
use cuesta_terrain::{Terrain, TerrainOptions};
use cuesta_world::{World, glam::DVec3};
use serde_json::{Value, json};

use crate::percentile;

/// What the command line asks of every suite.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// How often each measurement has a turn.
    pub rounds: usize,
    /// The seed of the landscape.
    pub seed: u64,
    /// The kernels to use.
    pub simd: Simd,
    /// The threads in a pool.
    pub workers: usize,
    /// How chunks are meshed.
    pub meshing: MeshOptions,
    /// How terrain is streamed.
    pub terrain: TerrainOptions,
    /// The distance to the horizon, in blocks.
    pub distance: f64,
}

impl Settings {
    fn pool(&self) -> anyhow::Result<Pool> {
        Ok(Pool::new(self.workers)?)
    }

    /// Streams the whole view from `eye`.
    fn stream(&self, world: &mut World, eye: DVec3) -> anyhow::Result<Terrain> {
        let mut terrain = Terrain::new(world, &self.pool()?, self.terrain)?;
        settle(&mut terrain, world, eye)?;
        Ok(terrain)
    }
}

fn settle(terrain: &mut Terrain, world: &mut World, eye: DVec3) -> anyhow::Result<()> {
    terrain.update(world, &[eye])?;
    while !terrain.is_settled() {
        terrain.wait();
        terrain.update(world, &[eye])?;
    }
    Ok(())
}

/// The seconds that a job takes.
fn time<T>(job: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<f64> {
    let start = Instant::now();
    std::hint::black_box(job()?);
    Ok(start.elapsed().as_secs_f64())
}

/// The median, the 99th percentile and the longest of times in milliseconds.
fn latencies(mut times: Vec<f64>) -> Value {
    let [median, p99, max] = [50.0, 99.0, 100.0].map(|percent| percentile(&mut times, percent));
    json!({ "median_ms": median, "p99_ms": p99, "max_ms": max })
}
