//! Blocks under a height source: grass, soil and rock, with sand and water low down and snow high up.

use cuesta_world::{BlockId, Column, ColumnPos, Generator, Registry};

use crate::{HeightSource, Samples, TerrainError, error::block, fbm::split_mix};

/// A column and a ring of samples round it, for slopes.
const SIDE: usize = 66;

/// A [`Generator`] that layers blocks under a [`HeightSource`], by depth, slope and height.
///
/// Ground of height h, rounded, is solid for y < h. A height that is NaN counts as 0.
#[derive(Clone, Debug)]
pub struct Landscape<H> {
    heights: H,
    sea_level: Option<i32>,
    snow_line: f32,
    blocks: [BlockId; 6],
}

impl<H: HeightSource> Landscape<H> {
    /// Land with a sea at y = 0.
    ///
    /// # Errors
    /// If the registry lacks `grass`, `soil`, `rock`, `sand`, `snow` or `water`.
    pub fn new(heights: H, registry: &Registry) -> Result<Self, TerrainError> {
        let mut blocks = [BlockId::AIR; 6];
        for (id, name) in blocks.iter_mut().zip(["grass", "soil", "rock", "sand", "snow", "water"])
        {
            *id = block(registry, name)?;
        }
        Ok(Self { heights, sea_level: Some(0), snow_line: 130.0, blocks })
    }

    /// Moves the sea's surface, or with `None` drains it and its beaches.
    #[must_use]
    pub fn with_sea_level(self, sea_level: Option<i32>) -> Self {
        Self { sea_level, ..self }
    }
}

impl<H: HeightSource> Generator for Landscape<H> {
    fn generate(&self, column: ColumnPos) -> Column {
        let [grass, soil, rock, sand, snow, water] = self.blocks;
        let origin = [column.x, column.z].map(|c| i64::from(c) * 64 - 1);
        let mut heights = [0.0; SIDE * SIDE];
        self.heights.fill(Samples { origin, spacing: 1, width: SIDE }, &mut heights);

        Column::from_stacks(rock, |x, z, stack| {
            let at = (usize::from(z) + 1) * SIDE + usize::from(x) + 1;
            let height = heights[at].clamp(-1e6, 1e6);
            let slope = (heights[at + 1] - heights[at - 1])
                .abs()
                .max((heights[at + SIDE] - heights[at - SIDE]).abs())
                / 2.0;
            // Frays the borders between materials.
            let mut place = ((origin[0] + i64::from(x)) << 32 ^ (origin[1] + i64::from(z))) as u64;
            let jitter = (split_mix(&mut place) >> 40) as f32 / (1 << 24) as f32;

            let (under, surface) =
                if self.sea_level.is_some_and(|sea| height < sea as f32 + 1.5 + jitter) {
                    (sand, sand)
                } else if height > self.snow_line + 12.0 * jitter && slope < 1.3 {
                    (rock, snow)
                } else if slope + height / self.snow_line * 0.6 > 1.25 + 0.2 * jitter {
                    (rock, rock)
                } else {
                    (soil, grass)
                };
            let top = height.round() as i32;
            stack.up_to(top - 4, rock).up_to(top - 1, under).up_to(top, surface);
            if let Some(sea) = self.sea_level {
                stack.up_to(sea, water);
            }
        })
    }
}
