//! Cuesta's fBm beside the `noise` crate's.

use cuesta_mesher::Simd;
use cuesta_terrain::{Fbm, HeightSource};
use cuesta_world::Samples;
use noise::{MultiFractal, NoiseFn, Perlin};

use crate::{Runner, race};

/// Nanoseconds for one column of six-octave fBm, over a grid of 64×64.
#[derive(Clone, Copy, Debug)]
pub struct NoiseRace {
    /// Cuesta, on the kernel that was asked for.
    pub cuesta: f64,
    /// Cuesta's portable kernel.
    pub portable: f64,
    /// `noise::Fbm<Perlin>`.
    pub noise_crate: f64,
}

/// Times all three in one run.
pub fn race_noise(simd: Simd, rounds: usize) -> NoiseRace {
    const FREQUENCY: f64 = 1.0 / 256.0;
    const SAMPLES: Samples = Samples { origin: [1000, -3000], spacing: 1, size: [64; 2] };

    fn runner(heights: impl HeightSource + 'static) -> Runner<'static> {
        let mut grid = [0.0; 64 * 64];
        Box::new(move || {
            heights.fill(std::hint::black_box(SAMPLES), &mut grid);
            std::hint::black_box(&grid).len() as u64
        })
    }
    let ours = |simd| {
        runner(
            Fbm::builder(1).octaves(6).frequency(FREQUENCY).simd(simd).build().expect("in range"),
        )
    };
    let theirs = noise::Fbm::<Perlin>::new(1).set_octaves(6).set_frequency(FREQUENCY);
    let timings = race(
        &mut [ours(simd), ours(Simd::PORTABLE), runner(move |x: f64, z: f64| theirs.get([x, z]))],
        rounds,
    );
    let [cuesta, portable, noise_crate] =
        [0, 1, 2].map(|i| timings[i].best * 1e9 / timings[i].count as f64);
    NoiseRace { cuesta, portable, noise_crate }
}
