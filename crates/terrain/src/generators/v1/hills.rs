//! The default shape of the land: oceans, plains, rivers, hills, sea cliffs and ridged ranges.

use cuesta_kernel::internal::vectorize;
use cuesta_mesher::Simd;
use cuesta_world::Samples;

use super::math::{any, smoothstep};
use crate::{Fbm, HeightSource, TerrainError, error::in_range};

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
    /// A river runs where this is 0.
    rivers: Fbm,
    relief: Relief,
}

/// The settings of the fBm that [`Hills`] are made of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Relief {
    /// Multiplies every width: 0.25 to 4, and by default 1.
    pub width: f32,
    /// Multiplies every height over the sea: 0.25 to 4, and by default 1.
    pub height: f32,
    /// Those of the hills: 1 to 8, and by default 6. Mountains have two more.
    pub octaves: u32,
    /// How much of an octave's height the next one has: 0.2 to 0.7, and by default 0.45.
    pub gain: f32,
}

impl Default for Relief {
    fn default() -> Self {
        Self { width: 1.0, height: 1.0, octaves: 6, gain: 0.45 }
    }
}

/// The ocean's floor is level at this depth, so it merges into few quads.
const OCEAN_FLOOR: f32 = -44.0;

/// The depth of a river, and the height of land that none cuts into.
const RIVER_BED: f32 = -5.0;
const RIVER_HEAD: f32 = 330.0;

impl Hills {
    /// The land of a seed.
    pub fn new(seed: u64, simd: Simd) -> Self {
        Self::with_relief(seed, Relief::default(), simd).expect("the defaults are in range")
    }

    /// The same, wider, higher or rougher.
    ///
    /// # Errors
    /// If a setting is outside its range.
    pub fn with_relief(seed: u64, relief: Relief, simd: Simd) -> Result<Self, TerrainError> {
        in_range("the width", relief.width.into(), 0.25, 4.0)?;
        in_range("the height", relief.height.into(), 0.25, 4.0)?;
        in_range("the octaves", relief.octaves.into(), 1.0, 8.0)?;
        in_range("the gain", relief.gain.into(), 0.2, 0.7)?;
        let fbm = |salt: u64, wavelength: f64, octaves, gain| {
            let settings = Fbm::builder(seed ^ salt.wrapping_mul(0xd1b5_4a32_d192_ed03))
                .frequency(1.0 / (wavelength * f64::from(relief.width)));
            settings
                .octaves(octaves)
                .lacunarity(2.1)
                .gain(gain)
                .amplitude(1.0)
                .simd(simd)
                .build()
                .expect("in range")
        };
        Ok(Self {
            continents: fbm(1, 15_000.0, 5, 0.54),
            uplift: fbm(2, 11_000.0, 2, 0.45),
            cliffs: fbm(3, 2_600.0, 1, 0.5),
            rolling: fbm(4, 620.0, relief.octaves, relief.gain.into()),
            ridges: fbm(5, 4_000.0, relief.octaves + 2, 1.0),
            rivers: fbm(6, 5_200.0, 4, 0.42),
            relief,
        })
    }

    /// A ridged multifractal from 0 to about 1. Each octave folds its noise into a crest, and counts
    /// only as much as the octaves before it stand high, which leaves the valleys smooth.
    #[inline(always)]
    fn ridged_noise(&self, samples: Samples, sum: &mut [f32]) {
        let (mut noise, mut weights) = (vec![0.0; sum.len()], vec![1.0f32; sum.len()]);
        let mut amplitude = 0.55;
        for octave in 0..self.relief.octaves as usize + 2 {
            self.ridges.fill_octaves(octave..octave + 1, samples, &mut noise);
            for ((sum, weight), noise) in sum.iter_mut().zip(&mut weights).zip(&noise) {
                let crest = (1.0 - 1.7 * noise.abs()).max(0.0);
                let signal = crest * crest * *weight;
                *sum += signal * amplitude;
                *weight = (0.12 + 1.5 * signal).min(1.0);
            }
            amplitude *= self.relief.gain + 0.01;
        }
    }
}

impl HeightSource for Hills {
    fn fill(&self, samples: Samples, heights: &mut [f32]) {
        vectorize(
            self.continents.simd(),
            #[inline(always)]
            || self.fill_heights(samples, heights),
        );
    }
}

impl Hills {
    #[inline(always)]
    fn fill_heights(&self, samples: Samples, heights: &mut [f32]) {
        // No other noise can lift open ocean off its floor.
        let continents = noise_for(&self.continents, samples, heights);
        if !any(&continents, |continent| continent >= -0.15) {
            heights.fill(OCEAN_FLOOR);
            return;
        }
        let mountain_scales = self.fill_lowlands(samples, &continents, heights);
        self.add_mountains(samples, &mountain_scales, heights);
        self.carve_rivers(samples, heights);
        for height in heights {
            *height = if *height > 0.0 { *height * self.relief.height } else { *height };
        }
    }

    /// Writes the heights of the sea floor, the plains, the cliffs and the hills. Returns how high
    /// the mountains may rise over each.
    #[inline(always)]
    fn fill_lowlands(&self, samples: Samples, continents: &[f32], heights: &mut [f32]) -> Vec<f32> {
        // With every slice cut to one length, the loop has no bounds checks and vectorises.
        let count = heights.len();
        let continents = &continents[..count];
        let uplift = &noise_for(&self.uplift, samples, heights)[..count];
        let cliffs = &noise_for(&self.cliffs, samples, heights)[..count];
        let rolling = &noise_for(&self.rolling, samples, heights)[..count];

        let mut mountain_scales = vec![0.0; count];
        for i in 0..count {
            // Negative at sea, 0 on the coast.
            let inland = continents[i] + 0.06 + 0.014 * rolling[i];
            let base = if inland < 0.0 {
                (inland * 700.0).max(OCEAN_FLOOR)
            } else {
                inland * 110.0 / (1.0 + 5.0 * inland)
            };
            let cliff = 46.0 * smoothstep(cliffs[i], 0.06, 0.3) * smoothstep(inland, 0.0, 0.0025);
            let hill_scale = 150.0
                * smoothstep(uplift[i] + 0.35 * cliffs[i], -0.2, 0.12)
                * smoothstep(inland, 0.0, 0.09);
            let swell = (rolling[i] + 0.4).max(0.0);
            heights[i] = base + cliff + hill_scale * swell * swell;
            mountain_scales[i] =
                2150.0 * smoothstep(uplift[i], -0.12, 0.36) * smoothstep(inland, 0.0, 0.36);
        }
        mountain_scales
    }

    #[inline(always)]
    fn add_mountains(&self, samples: Samples, scales: &[f32], heights: &mut [f32]) {
        // Over lowland and sea the ridges would be multiplied by zero.
        if !any(scales, |scale| scale > 0.0) {
            return;
        }
        let mut ridges = vec![0.0; heights.len()];
        self.ridged_noise(samples, &mut ridges);
        for ((height, ridge), scale) in heights.iter_mut().zip(ridges).zip(scales) {
            *height += ridge * scale;
        }
    }

    /// A river has the sea's level, so its valley dies out as the land climbs.
    #[inline(always)]
    fn carve_rivers(&self, samples: Samples, heights: &mut [f32]) {
        let can_be_carved = |height: f32| (RIVER_BED..RIVER_HEAD).contains(&height);
        if !any(heights, can_be_carved) {
            return;
        }
        let rivers = noise_for(&self.rivers, samples, heights);
        for (height, river) in heights.iter_mut().zip(rivers) {
            // 0 in the river, rising over a steep bank and a wide valley to 1.
            let profile = 0.2 * smoothstep(river.abs(), 0.003, 0.012)
                + 0.8 * smoothstep(river.abs(), 0.003, 0.085);
            let kept = profile + (1.0 - profile) * smoothstep(*height, 70.0, RIVER_HEAD);
            let carved = RIVER_BED + (*height - RIVER_BED) * kept;
            *height = if can_be_carved(*height) { carved } else { *height };
        }
    }
}

/// The noise at the samples, with as many values as there are `heights`.
fn noise_for(noise: &Fbm, samples: Samples, heights: &[f32]) -> Vec<f32> {
    let mut values = vec![0.0; heights.len()];
    noise.fill(samples, &mut values);
    values
}
