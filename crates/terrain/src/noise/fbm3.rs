//! fBm in three dimensions, a grid at a time.
//!
//! Gradient noise blends eight corners, and it can do so one axis after another. With a lattice that
//! lines up with the blocks, each stage is shared by many samples:
//!
//! ```text
//! along x   two corners become a `Line`    once for each edge of the lattice
//! along z   two lines become a `Plane`     once for each row of samples, in each level of the lattice
//! along y   two planes become the noise    for each sample: three products and four sums
//! ```
//!
//! All of it is done for a *strip* of 16 samples along x at once. A sample's steps are the same whatever
//! it shares them with, so a place has the same bits in every grid and on every processor.

use std::ops::Range;

use cuesta_mesher::Simd;

use super::{
    SplitMix64, hash,
    strip::{self, Floats, LANES, Strip, Work},
};
use crate::{Density, Samples3};

/// Seeded fBm around zero at every place in space. [`FbmBuilder::build_3d`](super::FbmBuilder::build_3d)
/// makes one.
///
/// ```
/// use cuesta_terrain::{Density, Fbm, Samples3};
/// use cuesta_world::Samples;
///
/// let noise = Fbm::builder(7).octaves(3).frequency(1.0 / 90.0).amplitude(1.0).build_3d()?;
/// let ground = Samples { origin: [0, 64], spacing: 1, size: [64, 64] };
/// let mut values = vec![0.0; 64 * 64 * 64];
/// noise.fill(Samples3 { ground, bottom: -64, step: 1, layers: 64 }, &mut values);
/// assert!(values.iter().all(|value| value.abs() <= 1.75));
/// # Ok::<(), cuesta_terrain::TerrainError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fbm3 {
    pub(super) octaves: Vec<Octave3>,
    pub(super) simd: Simd,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Octave3 {
    /// Lattice cells per block, and where the origin is in the lattice, in 32.32 fixed point.
    step: i64,
    offset: [i64; 3],
    scale: f32,
}

/// Where a sample is along one axis of the lattice.
#[derive(Clone, Copy)]
struct Place {
    cell: u32,
    /// From 0 to 1 across the cell.
    fraction: f32,
    /// The share of the cell's upper side.
    fade: f32,
}

impl Octave3 {
    pub(super) fn new(frequency: f64, amplitude: f64, random: &mut SplitMix64) -> Self {
        // The furthest that the noise goes from zero is 1.5 times a gradient's largest part, of 512.
        let scale = (amplitude / (1.5 * 512.0)) as f32;
        let offset = [(); 3].map(|()| random.next_u64() as i64);
        Self { step: (frequency * (1u64 << 32) as f64) as i64, offset, scale }
    }

    #[inline(always)]
    fn place(&self, axis: usize, blocks: i64) -> Place {
        let fixed = blocks.wrapping_mul(self.step).wrapping_add(self.offset[axis]);
        let t = (fixed as u32 >> 8) as f32 / (1 << 24) as f32;
        let fade = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
        Place { cell: (fixed >> 32) as u32, fraction: t, fade }
    }
}

/// A strip's noise on one edge of the lattice, and how it grows away from there.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Line {
    value: Strip,
    slope_y: Strip,
    slope_z: Strip,
}

/// The same on one level of the lattice.
#[derive(Clone, Copy)]
struct Plane<V> {
    value: V,
    slope_y: V,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Sum(Strip);

/// The places of a strip's samples along x.
#[derive(Default)]
struct Across {
    cells: [u32; LANES],
    fractions: Strip,
    fades: Strip,
}

/// The gradient at a corner, from the corner's x and the hash of its y and z. Each part is within ±512.
#[inline(always)]
fn gradient(x: u32, edge_hash: u32) -> [f32; 3] {
    let mixed = (x.wrapping_mul(0x9e37_79b1) ^ edge_hash).wrapping_mul(0x85eb_ca6b);
    let bits = (mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35);
    let bits = (bits ^ bits >> 16) as i32;
    [(bits >> 22) as f32 + 0.5, (bits << 10 >> 22) as f32 + 0.5, (bits << 20 >> 22) as f32 + 0.5]
}

#[inline(always)]
fn edge_hash(y: u32, z: u32) -> u32 {
    hash(u64::from(y) << 32 | u64::from(z)) as u32
}

#[inline(always)]
fn lerp(low: f32, high: f32, share: f32) -> f32 {
    low + (high - low) * share
}

impl Across {
    #[inline(always)]
    fn line(&self, y: u32, z: u32, scale: f32) -> Line {
        let edge = edge_hash(y, z);
        let mut line = Line::default();
        for lane in 0..LANES {
            let (cell, t, fade) = (self.cells[lane], self.fractions[lane], self.fades[lane]);
            let (low, high) = (gradient(cell, edge), gradient(cell.wrapping_add(1), edge));
            line.value[lane] = lerp(low[0] * t, high[0] * (t - 1.0), fade) * scale;
            line.slope_y[lane] = lerp(low[1], high[1], fade) * scale;
            line.slope_z[lane] = lerp(low[2], high[2], fade) * scale;
        }
        line
    }
}

#[inline(always)]
fn plane<F: Floats>(floats: F, [low, high]: &[Line; 2], z: Place) -> Plane<F::Vector> {
    let from_low = floats.along(floats.load(low.value), floats.load(low.slope_z), z.fraction);
    let from_high =
        floats.along(floats.load(high.value), floats.load(high.slope_z), z.fraction - 1.0);
    Plane {
        value: floats.lerp(from_low, from_high, z.fade),
        slope_y: floats.lerp(floats.load(low.slope_y), floats.load(high.slope_y), z.fade),
    }
}

/// What a layer takes from the planes under and over it, besides the value of the one under it.
#[derive(Clone, Copy)]
struct Weights {
    /// Of the rise in value from the one to the other.
    rise: f32,
    slope_under: f32,
    slope_over: f32,
}

/// One octave on its way through a grid: strip by strip, and in each strip row by row.
struct Sweep<'a> {
    octave: &'a Octave3,
    /// The y of each level of the lattice that the grid needs.
    levels: Vec<u32>,
    /// The layers that lie in one cell, with the index of the level under them. The next is over them.
    cells: Vec<(usize, Range<usize>)>,
    /// For each layer.
    weights: Vec<Weights>,
    across: Across,
    /// For each level, the lines on both sides of the cell along z that the last row was in.
    lines: Vec<[Line; 2]>,
    z_cell: Option<u32>,
}

impl<'a> Sweep<'a> {
    fn new(octave: &'a Octave3, samples: Samples3) -> Self {
        let mut levels = Vec::new();
        let mut cells: Vec<(usize, Range<usize>)> = Vec::new();
        let mut weights = Vec::with_capacity(samples.layers);
        for layer in 0..samples.layers {
            let Place { cell, fraction, fade } = octave.place(1, samples.height(layer));
            let (slope_under, slope_over) = ((1.0 - fade) * fraction, fade * (fraction - 1.0));
            weights.push(Weights { rise: fade, slope_under, slope_over });
            match cells.last_mut() {
                Some((level, layers)) if levels[*level] == cell => layers.end += 1,
                _ => {
                    levels.extend((levels.last() != Some(&cell)).then_some(cell));
                    cells.push((levels.len() - 1, layer..layer + 1));
                    levels.push(cell.wrapping_add(1));
                }
            }
        }
        let lines = vec![Default::default(); levels.len()];
        Self { octave, levels, cells, weights, across: Across::default(), lines, z_cell: None }
    }

    #[inline(always)]
    fn start_strip(&mut self, samples: Samples3, first_column: usize) {
        for lane in 0..LANES {
            let place = self.octave.place(0, samples.ground.place(first_column + lane, 0)[0]);
            self.across.cells[lane] = place.cell;
            self.across.fractions[lane] = place.fraction;
            self.across.fades[lane] = place.fade;
        }
        self.z_cell = None;
    }

    #[inline(always)]
    fn enter_cell(&mut self, z: u32) {
        let is_next = self.z_cell.replace(z) == Some(z.wrapping_sub(1));
        for (&y, [low, high]) in self.levels.iter().zip(&mut self.lines) {
            *low = if is_next { *high } else { self.across.line(y, z, self.octave.scale) };
            *high = self.across.line(y, z.wrapping_add(1), self.octave.scale);
        }
    }

    /// Adds the octave to every layer of the strip, in the row at `z`.
    #[inline(always)]
    fn add_row(&mut self, floats: impl Floats, z: i64, sums: &mut [Sum]) {
        let z = self.octave.place(2, z);
        if self.z_cell != Some(z.cell) {
            self.enter_cell(z.cell);
        }
        let (mut over, mut over_level) = (plane(floats, &self.lines[0], z), 0);
        for &(level, ref layers) in &self.cells {
            let under =
                if level == over_level { over } else { plane(floats, &self.lines[level], z) };
            (over, over_level) = (plane(floats, &self.lines[level + 1], z), level + 1);
            let rise = floats.sub(over.value, under.value);
            let weights = &self.weights[layers.clone()];
            for (Sum(sum), weights) in sums[layers.clone()].iter_mut().zip(weights) {
                let noise = floats.along(under.value, rise, weights.rise);
                let noise = floats.along(noise, under.slope_y, weights.slope_under);
                let noise = floats.along(noise, over.slope_y, weights.slope_over);
                *sum = bytemuck::cast(floats.add(floats.load(*sum), noise));
            }
        }
    }
}

/// A grid to fill. There is a value for each sample, and at least one.
struct Grid<'a> {
    octaves: &'a [Octave3],
    samples: Samples3,
    values: &'a mut [f32],
}

impl Work for Grid<'_> {
    #[inline(always)]
    fn run(self, floats: impl Floats) {
        let Self { octaves, samples, values } = self;
        let [width, rows] = samples.ground.size;
        let mut sweeps: Vec<Sweep> = octaves.iter().map(|it| Sweep::new(it, samples)).collect();
        let mut sums = vec![Sum::default(); samples.layers];
        for column in (0..width).step_by(LANES) {
            for sweep in &mut sweeps {
                sweep.start_strip(samples, column);
            }
            for row in 0..rows {
                for sweep in &mut sweeps {
                    sweep.add_row(floats, samples.ground.place(0, row)[1], &mut sums);
                }
                for (layer, Sum(sum)) in values.chunks_exact_mut(width * rows).zip(&mut sums) {
                    let rest = &mut layer[row * width..][column..width];
                    match rest.first_chunk_mut() {
                        Some(strip) => *strip = *sum,
                        None => rest.copy_from_slice(&sum[..rest.len()]),
                    }
                    *sum = [0.0; LANES];
                }
            }
        }
    }
}

impl Density for Fbm3 {
    /// If there are too few values for the grid, only the layers that fit are written.
    fn fill(&self, samples: Samples3, values: &mut [f32]) {
        let Some(fitting) = values.len().checked_div(samples.ground.count()) else { return };
        let samples = Samples3 { layers: samples.layers.min(fitting), ..samples };
        if samples.layers > 0 {
            strip::run(self.simd, Grid { octaves: &self.octaves, samples, values });
        }
    }
}

#[cfg(test)]
mod tests {
    use cuesta_world::Samples;

    use super::*;
    use crate::Fbm;

    /// Gradient noise as it is defined: eight dot products, each with its weight.
    fn by_definition(octave: &Octave3, position: [i64; 3]) -> f64 {
        let places = [0, 1, 2].map(|axis| octave.place(axis, position[axis]));
        let corner = |corner: u32| {
            let sides = [0, 1, 2].map(|axis| corner >> axis & 1);
            let [x, y, z] = [0, 1, 2].map(|axis| places[axis].cell.wrapping_add(sides[axis]));
            let (mut weight, mut dot) = (1.0, 0.0);
            for (axis, part) in gradient(x, edge_hash(y, z)).into_iter().enumerate() {
                let offset = f64::from(places[axis].fraction) - f64::from(sides[axis]);
                let t = offset.abs();
                weight *= 1.0 - (6.0 * t.powi(5) - 15.0 * t.powi(4) + 10.0 * t.powi(3));
                dot += f64::from(part) * offset;
            }
            weight * dot
        };
        (0..8).map(corner).sum::<f64>() * f64::from(octave.scale)
    }

    #[test]
    fn sharing_the_stages_gives_the_noise_of_the_definition() {
        let noise = Fbm::builder(3).frequency(1.0 / 70.0).amplitude(1.0).build_3d().unwrap();
        for (spacing, step) in [(1, 1), (3, 2), (40, 9)] {
            let ground = Samples { origin: [-20, 1 << 29], spacing, size: [19, 13] };
            let samples = Samples3 { ground, bottom: -30, step, layers: 37 };
            let mut values = vec![0.0; samples.count()];
            noise.fill(samples, &mut values);
            for (position, value) in samples.positions().zip(values) {
                let expected: f64 =
                    noise.octaves.iter().map(|it| by_definition(it, position)).sum();
                assert!((f64::from(value) - expected).abs() < 1e-5, "{position:?}");
            }
        }
    }
}
