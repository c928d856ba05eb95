//! Where the shape of the land comes from.

use cuesta_world::{BlockBox, Samples};
use noise::NoiseFn;

/// The height of the ground at every x and z. It is called on worker threads.
///
/// Any closure `|x: f64, z: f64| -> f64` is one.
pub trait HeightSource: Send + Sync {
    /// Writes the height at each sample. A place must get the same height in every grid of the same
    /// spacing; at a wide spacing, that may be the mean of the ground round it.
    fn fill(&self, samples: Samples, heights: &mut [f32]);

    /// For finite land, the box that it stands in. Outside it, and wherever else there is no
    /// ground, heights are NaN.
    fn bounds(&self) -> Option<BlockBox> {
        None
    }

    /// The height at one place.
    fn height(&self, x: i64, z: i64) -> f32 {
        let mut height = [0.0];
        self.fill(Samples { origin: [x, z], spacing: 1, size: [1; 2] }, &mut height);
        height[0]
    }
}

impl<F: Fn(f64, f64) -> f64 + Send + Sync> HeightSource for F {
    fn fill(&self, samples: Samples, heights: &mut [f32]) {
        for (row, heights) in samples.rows(heights) {
            for (column, height) in heights.iter_mut().enumerate() {
                let [x, z] = samples.place(column, row);
                *height = self(x as f64, z as f64) as f32;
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
