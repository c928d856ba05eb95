//! Trades detail for memory.

use super::plan::Swap;
use crate::Quadtree;

/// Detail moves in steps of this factor, each worth about a quarter of the memory.
const STEP: f64 = 0.87;

#[derive(Debug)]
pub(super) struct Budget {
    limit: usize,
    full_detail: f64,
    steps_down: i32,
    /// The step that reaches the lowest detail, and the last there is. One past the first gives up
    /// real chunks, if far tiles can stand in for them.
    lowest_detail: i32,
    bottom: i32,
    /// The memory in use when a step up was last undone. Until much less is, it is not tried again.
    failed_at: usize,
    /// The same for the step up that is being tried.
    trying_from: Option<usize>,
    moving: bool,
}

impl Budget {
    pub(super) fn new(limit: usize, full_detail: f64, has_far: bool) -> Self {
        let lowest_detail = (Quadtree::DETAIL.start() / full_detail).log(STEP).ceil() as i32;
        Self {
            limit,
            full_detail,
            steps_down: 0,
            lowest_detail,
            bottom: lowest_detail + i32::from(has_far),
            failed_at: usize::MAX,
            trying_from: None,
            moving: false,
        }
    }

    /// Changes the detail that it starts from, and stays as many steps under that.
    pub(super) fn set_full_detail(&mut self, full_detail: f64) {
        if full_detail != self.full_detail {
            let new = Self::new(self.limit, full_detail, self.bottom > self.lowest_detail);
            *self = Self { steps_down: self.steps_down.min(new.bottom), ..new };
        }
    }

    pub(super) fn limit(&self) -> usize {
        self.limit
    }

    pub(super) fn detail(&self) -> f64 {
        (self.full_detail * STEP.powi(self.steps_down)).max(*Quadtree::DETAIL.start())
    }

    /// The finest level that there is memory for.
    pub(super) fn finest(&self) -> u8 {
        (self.steps_down > self.lowest_detail).into()
    }

    fn is_at_the_bottom(&self) -> bool {
        self.steps_down >= self.bottom
    }

    /// The memory that new jobs may take. A twentieth is kept back for what is not known before it
    /// is made: seams, the meshes of chunks, and the coarse tiles that will free memory.
    pub(super) fn room(&self, used: usize) -> usize {
        if self.is_at_the_bottom() {
            usize::MAX
        } else {
            (self.limit - self.limit / 20).saturating_sub(used)
        }
    }

    /// Whether the last call to `steer` changed the detail.
    pub(super) fn is_moving(&self) -> bool {
        self.moving
    }

    /// Lowers the detail when nothing can start and nothing is about to be freed, and raises it when
    /// all is shown and the next step would fit with room to spare. Returns whether it changed.
    pub(super) fn steer(&mut self, used: usize, swaps: &[Swap], starved: bool) -> bool {
        let cramped = starved || used > self.limit;
        let spacious =
            (used as f64) < 0.75 * self.limit as f64 * STEP * STEP && used < self.failed_at / 5 * 4;
        let step = if cramped && !self.is_at_the_bottom() && !swaps.iter().any(Swap::frees_memory) {
            self.failed_at = self.trying_from.take().unwrap_or(self.failed_at);
            1
        } else if swaps.is_empty() && !self.moving {
            self.trying_from = (spacious && self.steps_down > 0).then_some(used);
            -i32::from(self.trying_from.is_some())
        } else {
            0
        };
        self.steps_down += step;
        self.moving = step != 0;
        self.moving
    }
}
