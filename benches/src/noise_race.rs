//! Cuesta's fBm beside the `noise` crate's. `cargo bench --bench noise` adds quick-noise.

use std::hint::black_box;

use cuesta_mesher::Simd;
use cuesta_terrain::{Fbm, HeightSource};
use cuesta_world::Samples;
use noise::{MultiFractal, NoiseFn, Perlin};

use crate::{Runner, race};

/// What each runner of a noise race does: gradient fBm over a grid of 64×64 columns.
#[derive(Clone, Copy, Debug)]
pub struct NoiseJob {
    /// The distance between columns, in blocks.
    pub spacing: u32,
}

impl NoiseJob {
    /// The columns along each side of the grid.
    pub const SIDE: usize = 64;
    /// The x and z of the first column.
    pub const ORIGIN: [i64; 2] = [1000, -3000];
    /// Each has twice the frequency of the one before, and half the amplitude.
    pub const OCTAVES: usize = 6;
    /// The first octave's lattice cells per block.
    pub const FREQUENCY: f64 = 1.0 / 256.0;

    /// Cuesta's `Fbm`.
    pub fn cuesta(self, simd: Simd) -> Runner<'static> {
        let settings = Fbm::builder(1).octaves(Self::OCTAVES as u32).frequency(Self::FREQUENCY);
        self.runner(settings.simd(simd).build().expect("these settings are in range"))
    }

    /// `noise::Fbm<Perlin>`.
    pub fn noise_crate(self) -> Runner<'static> {
        let fbm =
            noise::Fbm::<Perlin>::new(1).set_octaves(Self::OCTAVES).set_frequency(Self::FREQUENCY);
        self.runner(move |x: f64, z: f64| fbm.get([x, z]))
    }

    fn runner(self, heights: impl HeightSource + 'static) -> Runner<'static> {
        let samples =
            Samples { origin: Self::ORIGIN, spacing: self.spacing, size: [Self::SIDE; 2] };
        let mut grid = [0.0; Self::SIDE * Self::SIDE];
        Box::new(move || {
            heights.fill(black_box(samples), &mut grid);
            black_box(&grid).len() as u64
        })
    }
}

/// Nanoseconds for one column of a [`NoiseJob`] whose columns are neighbours.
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
    let job = NoiseJob { spacing: 1 };
    let timings =
        race(&mut [job.cuesta(simd), job.cuesta(Simd::PORTABLE), job.noise_crate()], rounds);
    let [cuesta, portable, noise_crate] =
        [0, 1, 2].map(|i| timings[i].best * 1e9 / timings[i].count as f64);
    NoiseRace { cuesta, portable, noise_crate }
}
