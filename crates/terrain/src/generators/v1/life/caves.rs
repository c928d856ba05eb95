//! Caves, each as a range of heights at an x and z, so they cost no noise in three dimensions.

use std::ops::Range;

use cuesta_mesher::Simd;
use cuesta_world::{BlockId, Chunk, Column, Samples};

use super::salted_noise;
use crate::{
    Fbm,
    generators::v1::math::{any, linear_step, sample_noise},
};

/// Every cavern lies within the chunk at this height.
pub(super) const CAVERN_CHUNK_Y: i32 = -2;
/// There are caverns only where all the ground is higher than this, and so clear of that chunk.
pub(super) const MIN_GROUND_HEIGHT: f32 = -56.0;
/// There is a cavern where the noise of the halls is higher than this.
const CAVERN_THRESHOLD: f32 = 0.17;
const LAVA_LEVEL: i32 = -117;

#[derive(Clone, Debug)]
pub(super) struct Caves {
    /// A tunnel winds along where this is 0.
    winding: Fbm,
    /// How far down a tunnel or a cavern is.
    depth: Fbm,
    /// Where this is high there are caverns, and where it is low, tunnels.
    halls: Fbm,
    lava: BlockId,
}

/// The noises of [`Caves`], sampled over one column of chunks.
pub(super) struct CaveMap {
    winding: Vec<f32>,
    depth: Vec<f32>,
    halls: Vec<f32>,
    lava: BlockId,
}

impl Caves {
    pub(super) fn new(seed: u64, lava: BlockId, simd: Simd) -> Self {
        Self {
            winding: salted_noise(seed, 4, 190.0, 2, simd),
            depth: salted_noise(seed, 5, 230.0, 1, simd),
            halls: salted_noise(seed, 6, 260.0, 3, simd),
            lava,
        }
    }

    pub(super) fn map(&self, samples: Samples) -> CaveMap {
        CaveMap {
            winding: sample_noise(&self.winding, samples),
            depth: sample_noise(&self.depth, samples),
            halls: sample_noise(&self.halls, samples),
            lava: self.lava,
        }
    }
}

impl CaveMap {
    /// The heights of the tunnel at a sample; the range is empty if there is none. Now and then a
    /// tunnel comes up and opens. It stays over the sea, so no water stands against it.
    #[inline]
    pub(super) fn tunnel(&self, index: usize, ground: i32, sea: f32) -> Range<i32> {
        // 0 in the middle of a tunnel, and 1 at the wall of the widest. Most places are beyond that.
        let off_middle = self.winding[index] * self.winding[index] * 1600.0;
        if off_middle >= 1.0 {
            return 0..0;
        }
        let away_from_caverns = linear_step(self.halls[index], 0.0, -0.08);
        let above_sea = linear_step(ground as f32 - sea, 10.0, 22.0);
        let openness = away_from_caverns * above_sea - off_middle;
        if openness <= 0.05 {
            return 0..0;
        }
        let middle = ground as f32 - (22.0 + 48.0 * self.depth[index]).max(2.0);
        let radius = 3.2 * openness.sqrt();
        let floor = (middle - 0.7 * radius).max(sea + 1.0) as i32;
        let roof = (middle + radius) as i32;
        floor..roof
    }

    /// The chunk at [`CAVERN_CHUNK_Y`].
    pub(super) fn caverns(&self, rock: BlockId) -> Chunk {
        if !any(&self.halls, |halls| halls > CAVERN_THRESHOLD) {
            return Chunk::filled(rock);
        }
        let column = Column::from_stacks(rock, |x, z, stack| {
            let index = 64 * usize::from(z) + usize::from(x);
            let openness = (self.halls[index] - CAVERN_THRESHOLD).min(0.3);
            if openness > 0.0 {
                let middle = -112.0 + 6.0 * self.depth[index] + 3.0 * self.winding[index];
                let radius = 24.0 * openness.sqrt();
                let floor = ((middle - 0.8 * radius) as i32).max(-124);
                let roof = ((middle + radius) as i32).min(-99);
                stack.up_to(floor, rock).up_to(LAVA_LEVEL, self.lava).up_to(roof, BlockId::AIR);
            }
            stack.up_to(64 * (CAVERN_CHUNK_Y + 1), rock);
        });
        column.chunk(CAVERN_CHUNK_Y).clone()
    }
}
