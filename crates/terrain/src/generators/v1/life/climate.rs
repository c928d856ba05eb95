//! Warmth and moisture, and what they make of the ground.

use cuesta_mesher::Simd;
use cuesta_world::Samples;

use super::{field, sample};
use crate::{
    Fbm,
    landscape::{Spots, out_of_256, share},
};

#[derive(Clone, Debug)]
pub(super) struct Climate {
    warmth: Fbm,
    moisture: Fbm,
    /// Woods and clearings.
    glades: Fbm,
}

/// For each sample of a grid.
pub(super) struct Cover {
    /// Out of 256: the odds of savanna and of taiga. The rest is temperate.
    pub(super) dry: Vec<i32>,
    pub(super) cold: Vec<i32>,
    /// From 0 to 1: the odds that a place for a tree has one.
    pub(super) forest: Vec<f32>,
}

impl Climate {
    pub(super) fn new(seed: u64, simd: Simd) -> Self {
        Self {
            warmth: field(seed, 1, 9000.0, 2, simd),
            moisture: field(seed, 2, 5200.0, 2, simd),
            glades: field(seed, 3, 520.0, 3, simd),
        }
    }

    /// Where it is driest, it also turns the ground to sand.
    pub(super) fn cover(&self, samples: Samples, spots: &mut Spots, sea: f32) -> Cover {
        let count = samples.count();
        let mut cover =
            Cover { dry: vec![0; count], cold: vec![0; count], forest: vec![0.0; count] };
        if !spots.heights.iter().any(|&height| height > sea) {
            return cover;
        }
        let [warmth, moisture, glades] =
            [&self.warmth, &self.moisture, &self.glades].map(|field| sample(field, samples));
        let (warmth, moisture, glades, heights) =
            (&warmth[..count], &moisture[..count], &glades[..count], &spots.heights[..count]);
        let [snow, rock, sand, _] = spots.odds.each_mut().map(|odds| &mut odds[..count]);
        for i in 0..count {
            // The glades fray the borders between climates.
            let warmth =
                0.12 + 1.5 * warmth[i] + 0.22 * glades[i] - heights[i].max(0.0) * (1.0 / 800.0);
            let drought = warmth - 1.5 * moisture[i];
            let (dry, cold) = (share(drought, 0.5, 0.66), share(warmth, -0.14, -0.3));
            let desert =
                share(drought, 0.98, 1.04) * (1.0 - cold) * share(heights[i], sea - 1.0, sea);
            sand[i] = sand[i].max(out_of_256(desert));
            let turf =
                ((256 - snow[i]) * (256 - rock[i]) * (256 - sand[i])) as f32 * (1.0 / 16_777_216.0);
            let woods = share(glades[i] + 0.5 * moisture[i] + 0.12 * cold, -0.03, 0.12);
            (cover.dry[i], cover.cold[i]) = (out_of_256(dry), out_of_256(cold));
            cover.forest[i] = (0.012 + 0.8 * woods * (1.0 - 0.9 * dry * (1.0 - cold)))
                * turf
                * share(heights[i], 720.0, 520.0);
        }
        cover
    }
}
