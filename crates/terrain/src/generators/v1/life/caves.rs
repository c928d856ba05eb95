//! Caves, each as a range of heights in a column, so they cost no noise in three dimensions.

use std::ops::Range;

use cuesta_mesher::Simd;
use cuesta_world::{BlockId, Chunk, Column, Samples};

use super::{field, sample};
use crate::{Fbm, landscape::share};

/// The caverns lie within this chunk, so only under ground that is higher than it.
pub(super) const CHUNK: i32 = -2;
pub(super) const CEILING: f32 = -56.0;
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

/// The fields over one column of chunks.
pub(super) struct Hollows {
    fields: [Vec<f32>; 3],
    lava: BlockId,
}

impl Caves {
    pub(super) fn new(seed: u64, lava: BlockId, simd: Simd) -> Self {
        Self {
            winding: field(seed, 4, 190.0, 2, simd),
            depth: field(seed, 5, 230.0, 1, simd),
            halls: field(seed, 6, 260.0, 3, simd),
            lava,
        }
    }

    pub(super) fn hollows(&self, samples: Samples) -> Hollows {
        Hollows {
            fields: [&self.winding, &self.depth, &self.halls].map(|field| sample(field, samples)),
            lava: self.lava,
        }
    }
}

impl Hollows {
    /// Now and then it comes up and opens. It stays over the sea, so no water stands against it.
    pub(super) fn tunnel(&self, at: usize, ground: i32, sea: f32) -> Range<i32> {
        let [winding, depth, halls] = self.fields.each_ref().map(|field| field[at]);
        let room = share(halls, 0.0, -0.08) * share(ground as f32 - sea, 10.0, 22.0)
            - winding * winding * 1600.0;
        if room <= 0.05 {
            return 0..0;
        }
        let (middle, half) = (ground as f32 - (22.0 + 48.0 * depth).max(2.0), 3.2 * room.sqrt());
        ((middle - 0.7 * half).max(sea + 1.0) as i32)..(middle + half) as i32
    }

    pub(super) fn caverns(&self, rock: BlockId) -> Chunk {
        let [winding, depth, halls] = &self.fields;
        let column = Column::from_stacks(rock, |x, z, stack| {
            let at = 64 * usize::from(z) + usize::from(x);
            let room = (halls[at] - 0.17).min(0.3);
            if room > 0.0 {
                let (middle, half) =
                    (-112.0 + 6.0 * depth[at] + 3.0 * winding[at], 24.0 * room.sqrt());
                let (floor, roof) =
                    (((middle - 0.8 * half) as i32).max(-124), ((middle + half) as i32).min(-99));
                stack.up_to(floor, rock).up_to(LAVA_LEVEL, self.lava).up_to(roof, BlockId::AIR);
            }
            stack.up_to(64 * (CHUNK + 1), rock);
        });
        column.chunk(CHUNK).clone()
    }
}
