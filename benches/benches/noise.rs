//! Cuesta's fBm beside quick-noise's and the `noise` crate's, in one run on one thread.
//!
//! quick-noise has two modes. Its batch mode takes any points. Its grid mode shares work between the
//! samples of a lattice cell, so it needs a lattice that lines up with the grid, and cells wider than
//! a sample. Cuesta turns each octave by its own angle, and takes any spacing. In 3D its lattice
//! lines up with the grid too.
//!
//! quick-noise picks the widest vectors at run time here, but its batch mode reaches full speed only if
//! it is compiled for the processor. For a fair figure, run:
//!
//! ```text
//! RUSTFLAGS="-C target-cpu=native" cargo bench --bench noise
//! ```

use std::hint::black_box;

use cuesta_benches::{NoiseJob, Runner, processor, race};
use cuesta_mesher::Simd;
use cuesta_terrain::{Density, Samples3};
use cuesta_world::Samples;
use quick_noise::{
    BatchNoise, Fbm, Grid, Perlin,
    simd::{Arch, dispatch_simd},
};

const ROUNDS: usize = 40;
const SIDE: usize = NoiseJob::SIDE;

/// Aligned for the widest vectors, which quick-noise stores straight into it.
#[repr(align(64))]
struct Heights([f32; SIDE * SIDE]);

#[repr(align(64))]
struct Densities([f32; SIDE * SIDE * SIDE]);

fn main() {
    println!("{}, one thread; quick-noise has {}-bit vectors", processor(), quick_noise_bits());
    if cfg!(all(target_arch = "x86_64", not(target_feature = "avx2"))) {
        println!("Its batch mode is far faster with RUSTFLAGS=\"-C target-cpu=native\".");
    }
    // At spacing 8 the last octave's cells are too narrow for the grid mode.
    for spacing in [1, 4] {
        race_in_2d(NoiseJob { spacing });
    }
    for spacing in [1, 4] {
        race_in_3d(NoiseJob { spacing });
    }
}

fn race_in_2d(job: NoiseJob) {
    let mut entries = vec![
        ("noise".to_owned(), job.noise_crate()),
        ("quick-noise, batch".to_owned(), runner(job, fill_as_batch)),
        ("quick-noise, grid".to_owned(), runner(job, fill_as_grid)),
    ];
    entries.extend(Simd::available().map(|simd| (format!("cuesta, {simd}"), job.cuesta(simd))));
    print_race(&format!("Six-octave fBm, spacing {}", job.spacing), entries);
}

/// A cube of 64 samples a side.
fn race_in_3d(job: NoiseJob) {
    let mut entries =
        vec![("quick-noise, grid".to_owned(), runner_3d(move |it| fill_as_grid_3d(job, it)))];
    let ground = Samples { origin: NoiseJob::ORIGIN, spacing: job.spacing, size: [SIDE; 2] };
    let samples = Samples3 { ground, bottom: 0, step: job.spacing, layers: SIDE };
    for simd in Simd::available() {
        let settings = cuesta_terrain::Fbm::builder(1).octaves(NoiseJob::OCTAVES as u32);
        let noise = settings.frequency(NoiseJob::FREQUENCY).simd(simd).build_3d();
        let noise = noise.expect("these settings are in range");
        let runner = runner_3d(move |values| noise.fill(black_box(samples), values));
        entries.push((format!("cuesta, {simd}"), runner));
    }
    print_race(&format!("The same in 3D, spacing {}", job.spacing), entries);
}

fn print_race(title: &str, entries: Vec<(String, Runner)>) {
    let (names, mut runners): (Vec<String>, Vec<Runner>) = entries.into_iter().unzip();
    let timings = race(&mut runners, ROUNDS);
    let widest_kernel = timings.last().expect("there is always the portable kernel");

    println!("\n{title:<28}{:>12}{:>9}", "ns a sample", "speed");
    for (name, timing) in names.iter().zip(&timings) {
        let nanoseconds = timing.best * 1e9 / timing.count as f64;
        println!("  {name:<26}{nanoseconds:>12.2}{:>8.2}×", widest_kernel.best / timing.best);
    }
}

fn runner(job: NoiseJob, fill: fn(NoiseJob, &mut [f32])) -> Runner<'static> {
    let mut heights = Heights([0.0; SIDE * SIDE]);
    Box::new(move || {
        fill(black_box(job), &mut heights.0);
        black_box(&heights.0).len() as u64
    })
}

fn runner_3d(fill: impl Fn(&mut [f32]) + 'static) -> Runner<'static> {
    let mut values = Box::new(Densities([0.0; SIDE * SIDE * SIDE]));
    Box::new(move || {
        fill(&mut values.0);
        black_box(&values.0).len() as u64
    })
}

// Without `dispatch_simd`, quick-noise uses only what the compiler's flags allow, which is no AVX.
#[dispatch_simd(A)]
fn fill_as_grid(job: NoiseJob, heights: &mut [f32]) {
    grid::<A>(job)
        .builder::<Fbm, Perlin>()
        .octaves(NoiseJob::OCTAVES)
        .frequency(cells_per_sample(job))
        .fill(heights);
}

#[dispatch_simd(A)]
fn fill_as_grid_3d(job: NoiseJob, values: &mut [f32]) {
    let [x, z] = NoiseJob::ORIGIN.map(|blocks| blocks as f64 / f64::from(job.spacing));
    Grid::<3, A>::new(SIDE, SIDE, SIDE)
        .sample_position(x, z, 0.0)
        .builder::<Fbm, Perlin>()
        .octaves(NoiseJob::OCTAVES)
        .frequency(cells_per_sample(job))
        .fill(values);
}

#[dispatch_simd(A)]
fn fill_as_batch(job: NoiseJob, heights: &mut [f32]) {
    let grid = grid::<A>(job);
    BatchNoise::<2, Fbm, Perlin>::builder(grid.x_iter(), grid.y_iter())
        .octaves(NoiseJob::OCTAVES)
        .frequency(cells_per_sample(job))
        .fill(heights);
}

#[dispatch_simd(A)]
fn quick_noise_bits() -> usize {
    8 * A::SIMD_WIDTH
}

/// quick-noise counts in samples, not in blocks.
#[inline(always)]
fn grid<A: Arch>(job: NoiseJob) -> Grid<2, A> {
    let [x, z] = NoiseJob::ORIGIN.map(|blocks| blocks as f64 / f64::from(job.spacing));
    Grid::<2, A>::new(SIDE, SIDE).sample_position(x, z)
}

fn cells_per_sample(job: NoiseJob) -> f32 {
    (NoiseJob::FREQUENCY * f64::from(job.spacing)) as f32
}
