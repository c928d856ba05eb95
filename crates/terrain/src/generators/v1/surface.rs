//! What the ground is made of: snow, rock, sand or grass, by its slope and height.
//!
//! Near by, a random number decides each block, which frays the borders. Far away the colours are
//! mixed by the same chances, so a far sample is the mean of the blocks that it stands for.

use cuesta_world::{BlockId, Samples, Span};

use super::{
    Landscape,
    material::Colors,
    math::{happens, linear_step, to_chance},
};
use crate::{
    HeightSource,
    gradient_noise::{hash, position_key},
};

/// The ground at each sample of a grid, and the chance of each surface there. Snow, rock and sand
/// are tried in turn, and what is left is grass.
pub(super) struct SurfaceMap {
    /// NaN where there is no ground.
    pub(super) heights: Vec<f32>,
    pub(super) snow: Vec<u16>,
    pub(super) rock: Vec<u16>,
    pub(super) sand: Vec<u16>,
    /// In 256ths, how much of the side of a step is its top block.
    pub(super) top_block_share: Vec<u16>,
}

/// The blocks of the ground at one x and z.
#[derive(Clone, Copy)]
pub(super) struct Strata {
    /// There is air under this.
    floor: i32,
    /// One above the highest block.
    pub(super) height: i32,
    rock: BlockId,
    subsoil: BlockId,
    pub(super) surface: BlockId,
}

/// One kind of block, from the stratum under it up to `top`.
pub(super) struct Stratum {
    pub(super) top: i32,
    pub(super) block: BlockId,
}

impl Strata {
    #[inline]
    pub(super) fn bottom_up(self) -> [Stratum; 4] {
        [
            Stratum { top: self.floor, block: BlockId::AIR },
            Stratum { top: self.height - 4, block: self.rock },
            Stratum { top: self.height - 1, block: self.subsoil },
            Stratum { top: self.height, block: self.surface },
        ]
    }
}

impl<H: HeightSource> Landscape<H> {
    /// The heights of a grid with one more sample on every side, for finding slopes.
    #[inline(always)]
    fn padded_heights(&self, samples: Samples) -> Vec<f32> {
        let padded = samples.grown();
        let mut heights = vec![0.0; padded.count()];
        self.heights.fill(padded, &mut heights);
        let no_ground = if self.bounds.is_none() { 0.0 } else { f32::NAN };
        for height in &mut heights {
            *height = if height.is_nan() { no_ground } else { height.clamp(-1e6, 1e6) };
        }
        heights
    }

    #[inline(always)]
    pub(super) fn surface_map(&self, samples: Samples) -> SurfaceMap {
        let padded = self.padded_heights(samples);
        let width = samples.size[0];
        let slope_per_rise = 0.5 / samples.spacing as f32;
        let altitude_per_block = 1.0 / (self.snow_line - self.base_height);
        let sea = self.sea_height();
        // A wide spacing hides some roughness, so a slope stands for a wider range of them.
        let slope_spread = 0.1 + 0.025 * samples.spacing.max(1).ilog2().min(6) as f32;

        let mut map = SurfaceMap {
            heights: vec![0.0; samples.count()],
            snow: vec![0; samples.count()],
            rock: vec![0; samples.count()],
            sand: vec![0; samples.count()],
            top_block_share: vec![0; samples.count()],
        };
        for (row, heights) in samples.rows(&mut map.heights) {
            let shifted_row = |x: usize, z: usize| &padded[(row + z) * (width + 2) + x..][..width];
            let here = shifted_row(1, 1);
            let west = shifted_row(0, 1);
            let east = shifted_row(2, 1);
            let north = shifted_row(1, 0);
            let south = shifted_row(1, 2);
            let snow = &mut map.snow[row * width..][..width];
            let rock = &mut map.rock[row * width..][..width];
            let sand = &mut map.sand[row * width..][..width];
            let top_block_share = &mut map.top_block_share[row * width..][..width];
            heights.copy_from_slice(here);

            // This loop has no branch, so that it vectorises.
            for i in 0..width {
                let rise_x = east[i] - west[i];
                let rise_z = south[i] - north[i];
                let slope = (rise_x * rise_x + rise_z * rise_z).sqrt() * slope_per_rise;
                // The edge of the land counts as level.
                let slope = if slope.is_nan() { 0.0 } else { slope };
                // 1 at the snow line.
                let altitude = (here[i] - self.base_height) * altitude_per_block;
                let depth = sea - here[i];

                let cold = linear_step(altitude - 0.3 * slope, 0.62, 0.72);
                let holds_snow = linear_step(slope, 1.25 + slope_spread, 1.25 - slope_spread);
                let exposure = slope + 1.15 * altitude * altitude;
                let bare = linear_step(exposure, 1.0 - slope_spread, 1.0 + slope_spread);
                let deep = linear_step(depth, 3.0, 22.0);
                snow[i] = to_chance(cold * holds_snow);
                rock[i] = to_chance(if bare > deep { bare } else { deep });
                sand[i] = to_chance(linear_step(depth, -2.2, -1.4));
                top_block_share[i] = to_chance(linear_step(slope, 3.0, 1.0));
            }
        }
        map
    }

    /// The blocks at one sample, which is at `position`, or `None` where there is no ground.
    #[inline(always)]
    pub(super) fn strata(
        &self,
        map: &SurfaceMap,
        index: usize,
        position: [i64; 2],
    ) -> Option<Strata> {
        let height = map.heights[index];
        if height.is_nan() {
            return None;
        }
        let [for_snow, for_rock, for_sand, ..] = hash(position_key(position)).to_le_bytes();
        let rock = self.rock.block;
        let (subsoil, surface) = if happens(map.snow[index], for_snow) {
            (rock, self.snow.block)
        } else if happens(map.rock[index], for_rock) {
            (rock, rock)
        } else if happens(map.sand[index], for_sand) {
            (self.sand.block, self.sand.block)
        } else {
            (self.soil.block, self.grass.block)
        };
        let floor = self.bounds.map_or(i32::MIN, |bounds| bounds.min().y);
        Some(Strata { floor, height: Span::round(height), rock, subsoil, surface })
    }

    /// The mean colours of the blocks at one sample, given those of its grass.
    #[inline]
    pub(super) fn ground_colors(&self, map: &SurfaceMap, index: usize, grass: Colors) -> Colors {
        let snowless =
            grass.mix(self.sand.colors, map.sand[index]).mix(self.rock.colors, map.rock[index]);
        if map.snow[index] == 0 {
            return snowless;
        }
        // A step of more than one block shows the rock under its snow.
        let steep_snow = self.snow.colors.with_side_of(self.rock.colors);
        let snow = steep_snow.mix(self.snow.colors, map.top_block_share[index]);
        snowless.mix(snow, map.snow[index])
    }
}
