//! A bit for every block of a chunk, with spare rows on every side.

use std::ops::{Deref, DerefMut};

/// The step from a row to the one above it. Four spare rows between layers keep groups aligned.
pub(super) const LAYER: usize = 68;

/// Spare layers at each end: one for the neighbours, the rest so that a probe can overshoot.
const MARGIN: usize = 4;
const WORDS: usize = (64 + 2 * MARGIN + 1) * LAYER;

#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(64))]
pub(super) struct Grid([u64; WORDS]);

/// Where a chunk's row, numbered `64 * y + z`, is in a grid.
#[inline(always)]
pub(super) const fn slot(row: usize) -> usize {
    let row = row & 4095;
    row + (row >> 6) * (LAYER - 64) + MARGIN * LAYER + 4
}

/// The slot that is `y` layers above `slot` and `z` rows on.
#[inline(always)]
pub(super) const fn step(slot: usize, y: i32, z: i32) -> usize {
    slot.wrapping_add_signed(y as isize * LAYER as isize + z as isize)
}

impl Deref for Grid {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.0
    }
}

impl DerefMut for Grid {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }
}
