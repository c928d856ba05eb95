//! A finite map of heights, with a mip chain for the far tiles.

use std::sync::Arc;

use cuesta_world::{BlockBox, Samples, Span};

use super::{HeightSource, mip_level::MipLevel};
use crate::{TerrainError, error::in_range};

/// A grid of heights as a [`HeightSource`]. Sample (column, row) is at x = column, z = row, times
/// the spacing. The land goes down to one block under its lowest height. Clones share the samples.
#[derive(Clone, Debug)]
pub struct HeightField {
    /// The samples, then the means of every 2×2 of them, and so on.
    levels: Arc<[MipLevel]>,
    /// Along x and z.
    spacing: [f64; 2],
    bounds: BlockBox,
}

impl HeightField {
    /// A map of `heights`, row by row, whose samples are `spacing` blocks apart.
    ///
    /// NaN is no data. Where that reaches the map's edge there is no land, and holes inside the map
    /// are filled from their neighbours.
    ///
    /// # Errors
    /// If the heights are not whole rows or none is a number, the spacing is outside 1 to 4,096, or
    /// the land does not fit in [`BlockBox::WORLD`].
    pub fn new(width: usize, heights: Vec<f32>, spacing: f64) -> Result<Self, TerrainError> {
        in_range("the spacing", spacing, 1.0, 4096.0)?;
        Self::with_spacing(width, heights, [spacing; 2])
    }

    /// The same with a spacing along x and another along z. Where samples are closer than blocks,
    /// a block's height is about their mean.
    ///
    /// # Errors
    /// As [`HeightField::new`], but a spacing may be from 10⁻⁶ to 10⁹.
    pub fn with_spacing(
        width: usize,
        heights: Vec<f32>,
        spacing: [f64; 2],
    ) -> Result<Self, TerrainError> {
        for spacing in spacing {
            in_range("the spacing", spacing, 1e-6, 1e9)?;
        }
        let bounds = bounds_of(width, &heights, spacing)?;

        let mut level = MipLevel { width, heights };
        level.fill_holes();
        let mut levels = Vec::new();
        while level.heights.len() > 1 {
            let coarser = level.halved();
            levels.push(level);
            level = coarser;
        }
        levels.push(level);
        Ok(Self { levels: levels.into(), spacing, bounds })
    }

    /// The samples in a row, every sample with its holes filled, and the spacing along x: what
    /// makes this map again, if it came from [`HeightField::new`].
    pub fn parts(&self) -> (usize, &[f32], f64) {
        (self.levels[0].width, &self.levels[0].heights, self.spacing[0])
    }

    /// The blocks between samples, along x and z.
    pub fn spacing(&self) -> [f64; 2] {
        self.spacing
    }

    /// The box that the land stands in.
    pub(super) fn land(&self) -> BlockBox {
        self.bounds
    }
}

impl HeightSource for HeightField {
    fn fill(&self, samples: Samples, heights: &mut [f32]) {
        // The level whose samples are about as far apart as those asked for.
        let [along_x, along_z] = self.spacing;
        let ratio = (f64::from(samples.spacing) / along_x.max(along_z)) as u32;
        let level = ratio.max(1).ilog2().min(self.levels.len() as u32 - 1);
        let map = &self.levels[level as usize];
        let texel_size = f64::from(1u32 << level);
        let to_texels = |samples: f64| (samples + 0.5) / texel_size - 0.5;

        let max = self.bounds.max();
        let height_at = |x: f64, z: f64| {
            let is_inside = (0.0..=max.x.into()).contains(&x) && (0.0..=max.z.into()).contains(&z);
            if is_inside {
                map.interpolate(to_texels(x / along_x), to_texels(z / along_z)).into()
            } else {
                f64::NAN
            }
        };
        height_at.fill(samples, heights);
    }

    fn bounds(&self) -> Option<BlockBox> {
        Some(self.bounds)
    }
}

/// The box that a map's land stands in, if it has any land and that fits in the world.
fn bounds_of(width: usize, heights: &[f32], spacing: [f64; 2]) -> Result<BlockBox, TerrainError> {
    let mut lowest = f32::INFINITY;
    let mut highest = f32::NEG_INFINITY;
    for &height in heights.iter().filter(|height| !height.is_nan()) {
        lowest = lowest.min(height);
        highest = highest.max(height);
    }
    if width == 0 || !heights.len().is_multiple_of(width) || lowest > highest {
        return Err(TerrainError::NoHeights);
    }

    let world = BlockBox::WORLD;
    for height in [lowest, highest] {
        in_range("a height", height.into(), f64::from(world.min().y + 2), world.max().y.into())?;
    }
    let extent = |samples: usize, spacing: f64| ((samples - 1) as f64 * spacing).floor();
    let max_x = extent(width, spacing[0]);
    let max_z = extent(heights.len() / width, spacing[1]);
    in_range("the map's extent", max_x.max(max_z), 0.0, world.max().x.into())?;
    Ok(BlockBox::new(
        [0, Span::round(lowest) - 1, 0],
        [max_x as i32, Span::round(highest) - 1, max_z as i32],
    ))
}
