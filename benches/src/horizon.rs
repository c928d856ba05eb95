//! Loading a whole view from nothing, against only sampling it with the `noise` crate.

use std::{hint::black_box, time::Instant};

use cuesta_mesher::{Pool, Simd};
use cuesta_terrain::{Hills, Isles, Landscape, Terrain, TerrainOptions, TerrainStats, fine_view};
use cuesta_world::{Registry, World, glam::DVec3};
use noise::{MultiFractal, NoiseFn, Perlin};

/// The default landscape of a seed with nothing loaded, and where its default camera is.
pub fn hills(seed: u64, simd: Simd) -> (World, DVec3) {
    land(seed, simd, true)
}

fn land(seed: u64, simd: Simd, has_life: bool) -> (World, DVec3) {
    let registry = Registry::standard();
    let hills = Hills::new(seed, simd);
    let eye = fine_view(&hills).0;
    let landscape = Landscape::new(hills, &registry)
        .and_then(|bare| if has_life { bare.with_life(seed, &registry, simd) } else { Ok(bare) });
    (World::generated(registry, landscape.expect("the standard blocks are enough")), eye)
}

fn isles(seed: u64, simd: Simd) -> (World, DVec3) {
    let registry = Registry::standard();
    let isles = Isles::new(seed, &registry, simd).expect("the standard blocks are enough");
    (World::generated(registry, isles), Isles::good_view(seed, simd).0)
}

/// A cold view, generated and meshed on one thread.
#[derive(Clone, Copy, Debug)]
pub struct Horizon {
    /// The best time, in seconds.
    pub seconds: f64,
    /// What the terrain then holds.
    pub stats: TerrainStats,
}

/// Cold views at detail 2.
#[derive(Clone, Copy, Debug)]
pub struct HorizonRace {
    /// To 32,768 blocks.
    pub near: Horizon,
    /// The same with no forests, caves or light.
    pub bare: Horizon,
    /// To 1,048,576 blocks.
    pub far: Horizon,
    /// The isles, to 32,768 blocks.
    pub isles: Horizon,
    /// The best time for one sample of `noise::Fbm<Perlin>`, with six octaves, for each column of
    /// the nearer view.
    pub noise_seconds: f64,
}

/// Times all five in turn, `rounds` times.
pub fn race_horizon(seed: u64, simd: Simd, rounds: usize) -> HorizonRace {
    let round = |_| {
        let [near, bare, far] = [(32_768.0, true), (32_768.0, false), (1_048_576.0, true)]
            .map(|(distance, is_full)| load(land(seed, simd, is_full), simd, distance, is_full));
        let isles = load(isles(seed, simd), simd, 32_768.0, true);
        let noise = noise::Fbm::<Perlin>::new(1).set_octaves(6).set_frequency(1.0 / 256.0);
        let start = Instant::now();
        // Neighbouring blocks, as in the nearest tiles, which is the easiest case for it.
        let sum: f64 = (0..near.stats.tiles * 4096)
            .map(|i| noise.get([(i % 1024) as f64, (i / 1024) as f64]))
            .sum();
        black_box(sum);
        HorizonRace { near, bare, far, isles, noise_seconds: start.elapsed().as_secs_f64() }
    };
    let faster = |a: Horizon, b: Horizon| if a.seconds <= b.seconds { a } else { b };
    (1..rounds).map(round).fold(round(0), |a, b| HorizonRace {
        near: faster(a.near, b.near),
        bare: faster(a.bare, b.bare),
        far: faster(a.far, b.far),
        isles: faster(a.isles, b.isles),
        noise_seconds: a.noise_seconds.min(b.noise_seconds),
    })
}

fn load((mut world, eye): (World, DVec3), simd: Simd, distance: f64, is_full: bool) -> Horizon {
    let settings = TerrainOptions::new()
        .detail(2.0)
        .light(is_full)
        .distance(distance)
        .meshing(cuesta_mesher::MeshOptions::new().simd(simd));
    let start = Instant::now();
    let pool = Pool::new(0).expect("no thread is started");
    let mut terrain = Terrain::new(&world, &pool, settings).expect("these settings are in range");
    while !terrain.is_settled() {
        black_box(terrain.update(&mut world, &[eye]).expect("no job panics"));
    }
    Horizon { seconds: start.elapsed().as_secs_f64(), stats: terrain.stats() }
}
