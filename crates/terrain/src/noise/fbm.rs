//! Fractional Brownian motion: octaves of gradient noise, summed.
//!
//! Positions are integers and each octave's lattice coordinates are 32.32 fixed point, so the noise is
//! as precise a billion blocks out as at the origin. Every octave is turned by its own angle, so no
//! lattice lines up with the blocks or with another. The arithmetic is integer, or IEEE with
//! every step rounded: a seed gives the same bits on every processor.

use std::ops::Range;

use cuesta_mesher::Simd;
use cuesta_world::Samples;

use super::{Fbm3, SplitMix64, fbm3::Octave3, octave::Octave};
use crate::{HeightSource, TerrainError, error::in_range};

/// Seeded fBm heights around zero.
#[derive(Clone, Debug)]
pub struct Fbm {
    octaves: Vec<Octave>,
    simd: Simd,
}

/// The settings of an [`Fbm`] or an [`Fbm3`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct FbmBuilder {
    seed: u64,
    octaves: u32,
    frequency: f64,
    lacunarity: f64,
    gain: f64,
    amplitude: f64,
    simd: Simd,
}

impl Fbm {
    /// Settings for rolling hills, to be changed and then built.
    pub fn builder(seed: u64) -> FbmBuilder {
        FbmBuilder {
            seed,
            octaves: 6,
            frequency: 1.0 / 256.0,
            lacunarity: 2.0,
            gain: 0.5,
            amplitude: 64.0,
            simd: Simd::detect(),
        }
    }
}

impl FbmBuilder {
    /// How many layers of noise are summed: 1 to 24. The default is 6.
    pub fn octaves(self, octaves: u32) -> Self {
        Self { octaves, ..self }
    }

    /// The first octave's lattice cells per block: 10⁻⁷ to 1. The default is 1/256.
    pub fn frequency(self, frequency: f64) -> Self {
        Self { frequency, ..self }
    }

    /// Each octave's frequency over that of the one before: 1 to 8. The default is 2.
    pub fn lacunarity(self, lacunarity: f64) -> Self {
        Self { lacunarity, ..self }
    }

    /// Each octave's amplitude over that of the one before: 0 to 1. The default is 0.5.
    pub fn gain(self, gain: f64) -> Self {
        Self { gain, ..self }
    }

    /// The furthest that the first octave can go from zero, in blocks: up to 100,000. It mostly
    /// stays within half of that. The default is 64.
    pub fn amplitude(self, amplitude: f64) -> Self {
        Self { amplitude, ..self }
    }

    /// Which kernel runs. The default is the fastest.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// Makes the noise.
    ///
    /// # Errors
    /// If a setting is outside its range.
    pub fn build(self) -> Result<Fbm, TerrainError> {
        self.check()?;
        let mut random = SplitMix64::new(self.seed);
        let mut amplitude = self.amplitude;
        let mut axis = [self.frequency, 0.0];
        let mut octaves = Vec::new();
        for _ in 0..self.octaves {
            axis = rotate(axis);
            let offset = [random.next_u64(), random.next_u64()];
            octaves.push(Octave::new(axis, amplitude, offset));
            axis = axis.map(|component| component * self.lacunarity);
            amplitude *= self.gain;
        }
        Ok(Fbm { octaves, simd: self.simd })
    }

    /// Makes noise in three dimensions. It mostly stays within a third of its amplitude.
    ///
    /// # Errors
    /// If a setting is outside its range.
    pub fn build_3d(self) -> Result<Fbm3, TerrainError> {
        self.check()?;
        let mut random = SplitMix64::new(self.seed);
        let (mut frequency, mut amplitude) = (self.frequency, self.amplitude);
        let mut octaves = Vec::new();
        for _ in 0..self.octaves {
            octaves.push(Octave3::new(frequency, amplitude, &mut random));
            frequency *= self.lacunarity;
            amplitude *= self.gain;
        }
        Ok(Fbm3 { octaves, simd: self.simd })
    }

    fn check(self) -> Result<(), TerrainError> {
        in_range("octaves", self.octaves.into(), 1.0, 24.0)?;
        in_range("frequency", self.frequency, 1e-7, 1.0)?;
        in_range("lacunarity", self.lacunarity, 1.0, 8.0)?;
        in_range("gain", self.gain, 0.0, 1.0)?;
        in_range("amplitude", self.amplitude, 0.0, 1e5)
    }
}

/// Rotates by the angle of a 5-12-13 triangle. That needs no call of `sin`, whose last bit differs
/// between systems.
fn rotate([x, z]: [f64; 2]) -> [f64; 2] {
    const COS: f64 = 12.0 / 13.0;
    const SIN: f64 = 5.0 / 13.0;
    [x * COS - z * SIN, x * SIN + z * COS]
}

impl Fbm {
    pub(crate) fn simd(&self) -> Simd {
        self.simd
    }

    /// Writes the sum of only some of the octaves.
    pub(crate) fn fill_octaves(
        &self,
        octaves: Range<usize>,
        samples: Samples,
        heights: &mut [f32],
    ) {
        let octaves = &self.octaves[octaves];
        #[cfg(target_arch = "x86_64")]
        if self.simd.is_avx2()
            && let Some((grid @ [_, ..], rest)) = heights.split_at_mut_checked(samples.count())
        {
            rest.fill(0.0);
            let sum = if self.simd.is_avx512() { super::avx512::sum } else { super::avx2::sum };
            return sum(self.simd, octaves, samples, grid);
        }
        heights.fill(0.0);
        for octave in octaves {
            octave.add(samples, heights);
        }
    }
}

impl HeightSource for Fbm {
    fn fill(&self, samples: Samples, heights: &mut [f32]) {
        self.fill_octaves(0..self.octaves.len(), samples, heights);
    }
}
