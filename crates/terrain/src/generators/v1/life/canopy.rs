//! A forest that is too far away for single trees: it raises and tints the ground under it.

use cuesta_world::Samples;

use super::{Life, PaddedMaps};
use crate::generators::v1::math::floor_to_u16;

/// The forest at each sample of a grid.
pub(super) struct Canopy {
    /// The top of the forest, or where there is none, of the ground.
    pub(super) heights: Vec<f32>,
    /// In 256ths, how much of the ground the leaves hide.
    pub(super) cover: Vec<u16>,
    /// In 256ths, how much of the leaves is in shade.
    pub(super) shade: Vec<u16>,
}

impl Life {
    /// The maps must have no margin.
    #[inline(always)]
    pub(super) fn canopy(&self, maps: &PaddedMaps, samples: Samples, is_smooth: bool) -> Canopy {
        // With every slice cut to one length, the loop has no bounds checks and vectorises.
        let count = samples.count();
        let grounds = &maps.surface.heights[..count];
        let forest = &maps.vegetation.forest[..count];
        let bumps = if is_smooth { vec![0.5; count] } else { self.bumps(samples) };
        let bumps = &bumps[..count];
        // The more trees a sample stands for, the less it differs from their mean.
        let deviation_per_bump = 9.0 / samples.spacing.max(8) as f32;

        let mut canopy =
            Canopy { heights: vec![0.0; count], cover: vec![0; count], shade: vec![0; count] };
        for i in 0..count {
            let covered = forest[i] * (1.25 - 0.45 * forest[i]);
            // Seen from the side, trees hide more ground than they cover.
            let hidden = covered * (1.9 - 0.9 * covered);
            let deviation = (bumps[i] - 0.5) * deviation_per_bump;
            let hidden = (hidden + 4.0 * deviation * hidden * (1.0 - hidden)).clamp(0.0, 1.0);
            let rise = if samples.spacing > 1 { covered * (4.0 + 6.0 * bumps[i]) } else { 0.0 };
            let has_forest = forest[i] > 0.0;
            canopy.heights[i] = if has_forest { grounds[i] + rise } else { grounds[i] };
            canopy.cover[i] = if has_forest { floor_to_u16(256.0 * hidden) } else { 0 };
            canopy.shade[i] = floor_to_u16(128.0 - 200.0 * deviation);
        }
        canopy
    }

    /// From 0 to 1: how tall the trees at each sample are among their neighbours.
    #[inline(always)]
    fn bumps(&self, samples: Samples) -> Vec<f32> {
        let mut bumps = vec![0.0; samples.count()];
        for (z, row) in samples.rows(&mut bumps) {
            for (x, bump) in row.iter_mut().enumerate() {
                let [random, ..] = self.random_bytes(samples.place(x, z));
                *bump = f32::from(random);
            }
        }
        for bump in &mut bumps {
            *bump /= 255.0;
        }
        bumps
    }
}
