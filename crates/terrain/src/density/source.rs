//! Where the shape of a 3D world comes from.

use cuesta_world::Samples;

/// A regular grid of places in space. Results go with x running fastest, then z, then y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Samples3 {
    /// The x and z of the samples in each layer.
    pub ground: Samples,
    /// The y of the lowest layer, in blocks.
    pub bottom: i32,
    /// The distance between layers, in blocks.
    pub step: u32,
    /// The number of layers.
    pub layers: usize,
}

impl Samples3 {
    /// The number of samples.
    pub fn count(self) -> usize {
        self.ground.count().saturating_mul(self.layers)
    }

    /// The y of a layer.
    #[inline]
    pub fn height(self, layer: usize) -> i64 {
        (layer as i64).wrapping_mul(self.step.into()).wrapping_add(self.bottom.into())
    }

    /// Each layer of the results, with its y. A layer is in the order of [`Samples3::ground`].
    pub fn by_layer<T>(self, results: &mut [T]) -> impl Iterator<Item = (i64, &mut [T])> {
        let layers = results.chunks_mut(self.ground.count().max(1));
        (0..self.layers).map(move |layer| self.height(layer)).zip(layers)
    }

    /// The x, y and z of each sample, in order.
    pub(crate) fn positions(self) -> impl Iterator<Item = [i64; 3]> {
        let [width, rows] = self.ground.size;
        (0..self.layers).flat_map(move |layer| {
            (0..rows).flat_map(move |row| {
                (0..width).map(move |column| {
                    let [x, z] = self.ground.place(column, row);
                    [x, self.height(layer), z]
                })
            })
        })
    }
}

/// How solid each place is: above zero it is ground, and at or below zero, or NaN, it is not. It is
/// called on worker threads.
///
/// Any closure `|x: f64, y: f64, z: f64| -> f64` is one. To use [`Fbm3`](crate::Fbm3) at its speed,
/// implement `fill`, and pass the whole grid on.
pub trait Density: Send + Sync {
    /// Writes the density at each sample. A place must get the same one in every grid of the same
    /// spacing; at a wide spacing, fine detail may be left out.
    fn fill(&self, samples: Samples3, values: &mut [f32]);

    /// The same for land with much open air, which is what a [`Volume`](crate::Volume) calls. It may leave a
    /// layer unwritten, and say so in `is_skipped`, if neither that nor the layers beside it have any ground.
    fn fill_sparse(&self, samples: Samples3, values: &mut [f32], is_skipped: &mut [bool]) {
        let _ = is_skipped;
        self.fill(samples, values);
    }
}

impl<F: Fn(f64, f64, f64) -> f64 + Send + Sync> Density for F {
    fn fill(&self, samples: Samples3, values: &mut [f32]) {
        let mut values = values.iter_mut();
        samples.positions().for_each(|[x, y, z]| {
            if let Some(value) = values.next() {
                *value = self(x as f64, y as f64, z as f64) as f32;
            }
        });
    }
}
