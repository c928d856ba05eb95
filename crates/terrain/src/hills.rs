//! The default shape of the land.

use cuesta_mesher::Simd;

use crate::{Fbm, HeightSource, Samples};

/// Endless hills and lakes. Sea level is y = 0.
#[derive(Clone, Debug)]
pub struct Hills(Fbm);

impl Hills {
    /// The land of a seed.
    pub fn new(seed: u64, simd: Simd) -> Self {
        let fbm = Fbm::builder(seed).octaves(7).frequency(1.0 / 600.0).gain(0.47).amplitude(200.0);
        Self(fbm.simd(simd).build().expect("these settings are in range"))
    }
}

impl HeightSource for Hills {
    fn fill(&self, samples: Samples, heights: &mut [f32]) {
        self.0.fill(samples, heights);
        for height in heights {
            // Gentle near the shore, and steeper with height.
            let h = *height + 25.0;
            *height = h * (0.35 + h.max(0.0) / 110.0);
        }
    }
}
