//! Where the shape of the land comes from.

use noise::NoiseFn;

/// A regular grid of places to sample. Results go row by row, with x running fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Samples {
    /// The x and z of the first sample, in blocks.
    pub origin: [i64; 2],
    /// The distance between samples, in blocks.
    pub spacing: u32,
    /// The number of samples in a row. The length of the output gives the number of rows.
    pub width: usize,
}

impl Samples {
    /// Each row of `out`, with its z.
    pub fn rows<T>(self, out: &mut [T]) -> impl Iterator<Item = (i64, &mut [T])> {
        let rows = out.chunks_mut(self.width.max(1)).enumerate();
        rows.map(move |(row, out)| (self.along(1, row), out))
    }

    /// The x of a column of samples.
    pub fn x(self, column: usize) -> i64 {
        self.along(0, column)
    }

    fn along(self, axis: usize, steps: usize) -> i64 {
        self.origin[axis].wrapping_add((steps as i64).wrapping_mul(self.spacing.into()))
    }
}

/// The height of the ground at every x and z. It is called on worker threads.
///
/// Any closure `|x: f64, z: f64| -> f64` is one.
pub trait HeightSource: Send + Sync {
    /// Writes the height at each sample. A place must get the same height in whatever grid it is
    /// asked for.
    fn fill(&self, samples: Samples, heights: &mut [f32]);

    /// The height at one place.
    fn height(&self, x: i64, z: i64) -> f32 {
        let mut height = [0.0];
        self.fill(Samples { origin: [x, z], spacing: 1, width: 1 }, &mut height);
        height[0]
    }
}

impl<F: Fn(f64, f64) -> f64 + Send + Sync> HeightSource for F {
    fn fill(&self, samples: Samples, heights: &mut [f32]) {
        for (z, row) in samples.rows(heights) {
            for (column, height) in row.iter_mut().enumerate() {
                *height = self(samples.x(column) as f64, z as f64) as f32;
            }
        }
    }
}

/// Any function of the `noise` crate as a [`HeightSource`].
///
/// ```
/// use cuesta_terrain::{HeightSource, NoiseHeights, noise};
///
/// let ridges = NoiseHeights::new(noise::RidgedMulti::<noise::Perlin>::new(7), 1.0 / 400.0, 90.0);
/// assert!(ridges.height(120, -35).abs() < 180.0);
/// ```
#[derive(Clone, Debug)]
pub struct NoiseHeights<N> {
    noise: N,
    frequency: f64,
    amplitude: f64,
}

impl<N> NoiseHeights<N> {
    /// Heights of `amplitude * noise(frequency * [x, z])`.
    pub fn new(noise: N, frequency: f64, amplitude: f64) -> Self {
        Self { noise, frequency, amplitude }
    }
}

impl<N: NoiseFn<f64, 2> + Send + Sync> HeightSource for NoiseHeights<N> {
    fn fill(&self, samples: Samples, heights: &mut [f32]) {
        let at = |x: f64, z: f64| {
            let point = [x * self.frequency, z * self.frequency];
            // The crate panics on a point whose lattice cell is not an integer that it can hold.
            let sane = point.iter().all(|c| c.abs() < 1e12);
            if sane { self.amplitude * self.noise.get(point) } else { f64::NAN }
        };
        at.fill(samples, heights);
    }
}
