//! One level of a height field's mip chain.

use std::collections::VecDeque;

/// Heights row by row. NaN is no data.
#[derive(Clone, Debug)]
pub(super) struct MipLevel {
    pub(super) width: usize,
    pub(super) heights: Vec<f32>,
}

impl MipLevel {
    fn rows(&self) -> usize {
        self.heights.len() / self.width
    }

    /// The weighted mean of the 2×2 samples from a column and a row on, with the weights row by row.
    /// Samples with no data are left out, and it is NaN if they have over half of the weight.
    fn mean_of_four(&self, column: usize, row: usize, weights: [f64; 4]) -> f32 {
        let mut sum = 0.0;
        let mut known_weight = 0.0;
        for (corner, weight) in weights.into_iter().enumerate() {
            let column = (column + corner % 2).min(self.width - 1);
            let row = (row + corner / 2).min(self.rows() - 1);
            let height = self.heights[row * self.width + column];
            if !height.is_nan() {
                sum += f64::from(height) * weight;
                known_weight += weight;
            }
        }
        if known_weight >= 0.5 { (sum / known_weight) as f32 } else { f32::NAN }
    }

    /// The bilinear height at a position that is measured in this level's samples.
    pub(super) fn interpolate(&self, x: f64, z: f64) -> f32 {
        let column = x as usize;
        let row = z as usize;
        let s = (x - column as f64).max(0.0);
        let t = (z - row as f64).max(0.0);
        self.mean_of_four(column, row, [(1.0 - s) * (1.0 - t), s * (1.0 - t), (1.0 - s) * t, s * t])
    }

    /// The next coarser level.
    pub(super) fn halved(&self) -> Self {
        let width = self.width.div_ceil(2);
        let rows = self.rows().div_ceil(2);
        let mut heights = Vec::with_capacity(width * rows);
        for row in 0..rows {
            for column in 0..width {
                heights.push(self.mean_of_four(2 * column, 2 * row, [0.25; 4]));
            }
        }
        Self { width, heights }
    }

    /// The indices of the samples that share a side with one.
    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let column = index % self.width;
        let west = (column > 0).then(|| index - 1);
        let east = (column + 1 < self.width).then_some(index + 1);
        let north = index.checked_sub(self.width);
        let south = Some(index + self.width).filter(|&south| south < self.heights.len());
        [west, east, north, south].into_iter().flatten()
    }

    fn known_neighbours(&self, index: usize) -> impl Iterator<Item = f32> {
        self.neighbours(index).map(|other| self.heights[other]).filter(|height| !height.is_nan())
    }

    /// Gives a height to every sample with no data that is enclosed by data.
    pub(super) fn fill_holes(&mut self) {
        if !self.heights.iter().any(|height| height.is_nan()) {
            return;
        }
        let mut flood = FloodFill {
            reached: self.heights.iter().map(|height| !height.is_nan()).collect(),
            queue: VecDeque::new(),
        };

        // What can be reached from the map's edge is outside the land, and stays empty.
        flood.start_where(|index| self.neighbours(index).count() < 4);
        while let Some(index) = flood.queue.pop_front() {
            flood.reach(self.neighbours(index));
        }

        // The rest are holes, which close ring by ring from their rims.
        flood.start_where(|index| self.known_neighbours(index).next().is_some());
        while let Some(index) = flood.queue.pop_front() {
            let mut sum = 0.0;
            let mut count = 0.0;
            for height in self.known_neighbours(index) {
                sum += height;
                count += 1.0;
            }
            self.heights[index] = sum / count;
            flood.reach(self.neighbours(index));
        }
    }
}

/// A breadth-first search that queues each sample at most once.
struct FloodFill {
    reached: Vec<bool>,
    queue: VecDeque<usize>,
}

impl FloodFill {
    fn start_where(&mut self, is_start: impl Fn(usize) -> bool) {
        for index in 0..self.reached.len() {
            if !self.reached[index] && is_start(index) {
                self.reach([index]);
            }
        }
    }

    fn reach(&mut self, indices: impl IntoIterator<Item = usize>) {
        for index in indices {
            if !self.reached[index] {
                self.reached[index] = true;
                self.queue.push_back(index);
            }
        }
    }
}
