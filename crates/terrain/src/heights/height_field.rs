//! A finite map of heights, with a pyramid of means for the far tiles.

use std::{collections::VecDeque, sync::Arc};

use cuesta_world::{BlockBox, Samples, Span};

use crate::{HeightSource, TerrainError, error::in_range};

/// A grid of heights as a [`HeightSource`]. Sample (column, row) is at x = column, z = row, times
/// the spacing. The land goes down to one block under its lowest height. Clones share the samples.
#[derive(Clone, Debug)]
pub struct HeightField {
    /// The samples, then the means of every 2×2 of them, and so on.
    levels: Arc<[Level]>,
    spacing: f64,
    bounds: BlockBox,
}

#[derive(Clone, Debug)]
struct Level {
    width: usize,
    heights: Vec<f32>,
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
        let known = heights.iter().filter(|height| !height.is_nan());
        let (low, high) = known
            .fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), &h| (low.min(h), high.max(h)));
        if width == 0 || !heights.len().is_multiple_of(width) || low > high {
            return Err(TerrainError::NoHeights);
        }
        let world = BlockBox::WORLD;
        for height in [low, high] {
            in_range(
                "a height",
                height.into(),
                f64::from(world.min().y + 2),
                world.max().y.into(),
            )?;
        }
        let [x, z] =
            [width, heights.len() / width].map(|samples| ((samples - 1) as f64 * spacing).floor());
        in_range("the map's extent", x.max(z), 0.0, world.max().x.into())?;
        let bounds = BlockBox::new(
            [0, Span::round(low) - 1, 0],
            [x as i32, Span::round(high) - 1, z as i32],
        );

        let mut levels = vec![Level { width, heights }];
        levels[0].fill_holes();
        while let Some(coarser) =
            levels.last().filter(|level| level.heights.len() > 1).map(Level::halved)
        {
            levels.push(coarser);
        }
        Ok(Self { levels: levels.into(), spacing, bounds })
    }

    /// The samples in a row, every sample with its holes filled, and the spacing: what makes this
    /// map again.
    pub fn parts(&self) -> (usize, &[f32], f64) {
        (self.levels[0].width, &self.levels[0].heights, self.spacing)
    }
}

impl HeightSource for HeightField {
    fn fill(&self, samples: Samples, heights: &mut [f32]) {
        // The level whose samples are about as far apart as those asked for.
        let level = ((f64::from(samples.spacing) / self.spacing) as u32)
            .max(1)
            .ilog2()
            .min(self.levels.len() as u32 - 1);
        let (cell, (high, map)) =
            (f64::from(1 << level), (self.bounds.max(), &self.levels[level as usize]));
        let at = |x: f64, z: f64| match (0.0..=high.x.into()).contains(&x)
            && (0.0..=high.z.into()).contains(&z)
        {
            true => map
                .interpolate([x, z].map(|blocks| (blocks / self.spacing + 0.5) / cell - 0.5))
                .into(),
            false => f64::NAN,
        };
        at.fill(samples, heights);
    }

    fn bounds(&self) -> Option<BlockBox> {
        Some(self.bounds)
    }
}

impl Level {
    fn rows(&self) -> usize {
        self.heights.len() / self.width
    }

    /// The weighted mean of those samples that have data, if they have half the weight or more.
    fn mean(&self, samples: [(usize, usize, f64); 4]) -> f32 {
        let (mut sum, mut known) = (0.0, 0.0);
        for (column, row, weight) in samples {
            let height =
                self.heights[row.min(self.rows() - 1) * self.width + column.min(self.width - 1)];
            if !height.is_nan() {
                (sum, known) = (sum + f64::from(height) * weight, known + weight);
            }
        }
        if known >= 0.5 { (sum / known) as f32 } else { f32::NAN }
    }

    fn interpolate(&self, place: [f64; 2]) -> f32 {
        let [(x, s), (z, t)] = place.map(|c| (c as usize, (c - (c as usize) as f64).max(0.0)));
        self.mean([
            (x, z, (1.0 - s) * (1.0 - t)),
            (x + 1, z, s * (1.0 - t)),
            (x, z + 1, (1.0 - s) * t),
            (x + 1, z + 1, s * t),
        ])
    }

    fn halved(&self) -> Self {
        let (width, rows) = (self.width.div_ceil(2), self.rows().div_ceil(2));
        let mean = |x: usize, z: usize| {
            self.mean([0, 1, 2, 3].map(|i| (2 * x + i % 2, 2 * z + i / 2, 0.25)))
        };
        Self {
            width,
            heights: (0..rows).flat_map(|z| (0..width).map(move |x| mean(x, z))).collect(),
        }
    }

    /// The samples that share a side with one.
    fn around(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let (width, x) = (self.width, at % self.width);
        let steps = [
            (x > 0, -1),
            (x + 1 < width, 1),
            (at >= width, -(width as isize)),
            (at + width < self.heights.len(), width as isize),
        ];
        steps.into_iter().filter(|step| step.0).map(move |step| at.wrapping_add_signed(step.1))
    }

    /// Floods in from the edge to find what is outside, then closes the other gaps ring by ring.
    fn fill_holes(&mut self) {
        if !self.heights.iter().any(|height| height.is_nan()) {
            return;
        }
        let mut seen: Vec<bool> = self.heights.iter().map(|height| !height.is_nan()).collect();
        let mut queue: VecDeque<usize> = VecDeque::new();
        for is_hole in [false, true] {
            let starts = |at: usize| match is_hole {
                false => self.around(at).count() < 4,
                true => self.around(at).any(|other| !self.heights[other].is_nan()),
            };
            queue.extend((0..seen.len()).filter(|&at| !seen[at] && starts(at)));
            queue.iter().for_each(|&at| seen[at] = true);
            while let Some(at) = queue.pop_front() {
                if is_hole {
                    let known = self
                        .around(at)
                        .map(|other| self.heights[other])
                        .filter(|height| !height.is_nan());
                    let (sum, count) =
                        known.fold((0.0, 0.0), |(sum, count), height| (sum + height, count + 1.0));
                    self.heights[at] = sum / count;
                }
                queue.extend(
                    self.around(at).filter(|&other| !std::mem::replace(&mut seen[other], true)),
                );
            }
        }
    }
}
