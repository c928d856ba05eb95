//! The default shape of the land: oceans, plains, hills, sea cliffs and ridged ranges.

use cuesta_mesher::Simd;
use cuesta_world::Samples;

use crate::{Fbm, HeightSource};

/// Endless continents, with peaks up to about 2,000 blocks. Sea level is y = 0.
///
/// A place has one height at every spacing, so a finer level adds detail and moves nothing.
#[derive(Clone, Debug)]
pub struct Hills {
    /// Above 0 is land.
    continents: Fbm,
    /// Where the ranges are, and far from them the plains.
    uplift: Fbm,
    /// Where a coast is a cliff.
    cliffs: Fbm,
    rolling: Fbm,
    /// Used an octave at a time, each at amplitude 1.
    ridges: Fbm,
}

/// The ocean's floor is level at this depth, so it merges into few quads.
const ABYSS: f32 = -44.0;

/// 0 up to `from`, 1 from `to` on, and smooth between.
#[inline]
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let t = ((value - from) * (1.0 / (to - from))).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

impl Hills {
    /// The land of a seed.
    pub fn new(seed: u64, simd: Simd) -> Self {
        let fbm = |salt: u64, wavelength: f64, octaves, gain| {
            let settings = Fbm::builder(seed ^ salt.wrapping_mul(0xd1b5_4a32_d192_ed03))
                .frequency(1.0 / wavelength);
            settings
                .octaves(octaves)
                .lacunarity(2.1)
                .gain(gain)
                .amplitude(1.0)
                .simd(simd)
                .build()
                .expect("in range")
        };
        Self {
            continents: fbm(1, 15_000.0, 5, 0.54),
            uplift: fbm(2, 11_000.0, 2, 0.45),
            cliffs: fbm(3, 2_600.0, 1, 0.5),
            rolling: fbm(4, 620.0, 6, 0.45),
            ridges: fbm(5, 4_000.0, 8, 1.0),
        }
    }

    /// A ridged multifractal from 0 to about 1. Each octave folds its noise into a crest, and counts
    /// only as much as the octaves before it stand high, which leaves the valleys smooth.
    fn ranges(&self, samples: Samples, sum: &mut [f32]) {
        let (mut noise, mut weights) = (vec![0.0; sum.len()], vec![1.0f32; sum.len()]);
        let mut amplitude = 0.55;
        for octave in 0..8 {
            self.ridges.fill_octaves(octave..octave + 1, samples, &mut noise);
            for ((sum, weight), noise) in sum.iter_mut().zip(&mut weights).zip(&noise) {
                let crest = (1.0 - 1.7 * noise.abs()).max(0.0);
                let signal = crest * crest * *weight;
                *sum += signal * amplitude;
                *weight = (0.12 + 1.5 * signal).min(1.0);
            }
            amplitude *= 0.46;
        }
    }
}

impl HeightSource for Hills {
    fn fill(&self, samples: Samples, heights: &mut [f32]) {
        let count = heights.len();
        let field = |fbm: &Fbm| {
            let mut values = vec![0.0; count];
            fbm.fill(samples, &mut values);
            values
        };
        // No other field can lift open ocean off its floor.
        let land = field(&self.continents);
        if land.iter().all(|&land| land < -0.15) {
            return heights.fill(ABYSS);
        }
        let [uplift, cliffs, rolling] = [&self.uplift, &self.cliffs, &self.rolling].map(field);
        let [land, uplift, cliffs, rolling] =
            [&land, &uplift, &cliffs, &rolling].map(|values| &values[..count]);

        let mut mountains = vec![0.0; count];
        for i in 0..count {
            let inland = land[i] + 0.06 + 0.014 * rolling[i];
            let base = if inland < 0.0 {
                (inland * 700.0).max(ABYSS)
            } else {
                inland * 110.0 / (1.0 + 5.0 * inland)
            };
            let cliff = 46.0 * ramp(cliffs[i], 0.06, 0.3) * ramp(inland, 0.0, 0.0025);
            let hills =
                150.0 * ramp(uplift[i] + 0.35 * cliffs[i], -0.2, 0.12) * ramp(inland, 0.0, 0.09);
            let swell = (rolling[i] + 0.4).max(0.0);
            heights[i] = base + cliff + hills * swell * swell;
            mountains[i] = 2150.0 * ramp(uplift[i], -0.12, 0.36) * ramp(inland, 0.0, 0.36);
        }
        // Over lowland and sea the ranges would be multiplied by zero, so skipping them changes nothing.
        if mountains.iter().any(|&height| height > 0.0) {
            let mut ranges = vec![0.0; count];
            self.ranges(samples, &mut ranges);
            for ((height, range), mountain) in heights.iter_mut().zip(ranges).zip(mountains) {
                *height += range * mountain;
            }
        }
    }
}
