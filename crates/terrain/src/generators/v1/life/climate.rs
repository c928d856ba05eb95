//! Warmth and moisture, and what they make of the ground.

use cuesta_mesher::Simd;
use cuesta_world::Samples;

use super::salted_noise;
use crate::{
    Fbm,
    generators::v1::{
        landscape::ENDLESS_SNOW_LINE,
        math::{any, linear_step, sample_noise, to_chance},
        surface::SurfaceMap,
    },
};

#[derive(Clone, Debug)]
pub(super) struct Climate {
    warmth: Fbm,
    moisture: Fbm,
    /// Woods and clearings.
    glades: Fbm,
}

/// How the climate of some land differs from that of endless land.
#[derive(Clone, Copy)]
pub(super) struct Region {
    /// The height that is as warm as y = 0 is there, and how many of its blocks one block counts for.
    base: f32,
    climb_per_block: f32,
    /// How much warmth and moisture vary from place to place.
    variety: f32,
    /// What tips the balance from clearings to woods, for each block of altitude.
    woods_by_altitude: f32,
}

impl Region {
    pub(super) const ENDLESS: Self =
        Self { base: 0.0, climb_per_block: 1.0, variety: 1.0, woods_by_altitude: 0.0 };

    /// A place with no deserts, whose valleys are open and whose slopes are wooded.
    pub(super) fn temperate(base: f32, snow_line: f32) -> Self {
        let climb_per_block = ENDLESS_SNOW_LINE / (snow_line - base);
        Self { base, climb_per_block, variety: 0.4, woods_by_altitude: 0.0007 }
    }
}

/// What grows at each sample of a grid.
pub(super) struct Vegetation {
    /// In 256ths, the chances of savanna and of taiga. The rest is temperate.
    pub(super) dry: Vec<u16>,
    pub(super) cold: Vec<u16>,
    /// From 0 to 1: the probability that a plot has a tree.
    pub(super) forest: Vec<f32>,
}

impl Climate {
    pub(super) fn new(seed: u64, simd: Simd) -> Self {
        Self {
            warmth: salted_noise(seed, 1, 9000.0, 2, simd),
            moisture: salted_noise(seed, 2, 5200.0, 2, simd),
            glades: salted_noise(seed, 3, 520.0, 3, simd),
        }
    }

    /// What grows at each sample. Where it is driest, this also turns the surface to sand.
    #[inline(always)]
    pub(super) fn vegetation(
        &self,
        samples: Samples,
        surface: &mut SurfaceMap,
        sea: f32,
        region: Region,
    ) -> Vegetation {
        let count = samples.count();
        let mut vegetation =
            Vegetation { dry: vec![0; count], cold: vec![0; count], forest: vec![0.0; count] };
        if !any(&surface.heights, |height| height > sea) {
            return vegetation;
        }
        // With every slice cut to one length, the loop has no bounds checks and vectorises.
        let warmth = &sample_noise(&self.warmth, samples)[..count];
        let moisture = &sample_noise(&self.moisture, samples)[..count];
        let glades = &sample_noise(&self.glades, samples)[..count];
        let heights = &surface.heights[..count];
        let snow = &surface.snow[..count];
        let rock = &surface.rock[..count];
        let sand = &mut surface.sand[..count];
        for i in 0..count {
            let altitude = (heights[i] - region.base) * region.climb_per_block;
            let (warmth, moisture) = (region.variety * warmth[i], region.variety * moisture[i]);
            // The glades fray the borders between climates.
            let temperature =
                0.12 + 1.5 * warmth + 0.22 * glades[i] - altitude.max(0.0) * (1.0 / 800.0);
            let drought = temperature - 1.5 * moisture;
            let dry = linear_step(drought, 0.5, 0.66);
            let cold = linear_step(temperature, -0.14, -0.3);
            vegetation.dry[i] = to_chance(dry);
            vegetation.cold[i] = to_chance(cold);

            let above_sea = linear_step(heights[i], sea - 1.0, sea);
            let desert = linear_step(drought, 0.98, 1.04) * (1.0 - cold) * above_sea;
            sand[i] = sand[i].max(to_chance(desert));

            // The probability that the surface is none of snow, rock and sand. The divisor is 256³.
            let unless = |chance: u16| 256 - i32::from(chance);
            let grass =
                (unless(snow[i]) * unless(rock[i]) * unless(sand[i])) as f32 * (1.0 / 16_777_216.0);
            let shelter = glades[i] + 0.5 * moisture + 0.12 * cold;
            let woods = linear_step(shelter + region.woods_by_altitude * altitude, -0.03, 0.12);
            let density = 0.012 + 0.8 * woods * (1.0 - 0.9 * dry * (1.0 - cold));
            let under_tree_line = linear_step(altitude, 720.0, 520.0);
            vegetation.forest[i] = density * grass * under_tree_line;
        }
        vegetation
    }
}
