//! A bit for every block of a chunk, with spare rows on every side.

use std::ops::{Deref, DerefMut};

use crate::simd::{Lanes, Words};

/// The step from a row to the one above it. Eight spare rows between layers keep groups aligned.
pub(crate) const LAYER: usize = 72;

/// Spare layers at each end: one for the neighbours, the rest so that a probe can overshoot.
const MARGIN: usize = 8;
pub(super) const SLOTS: usize = (64 + 2 * MARGIN + 1) * LAYER;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Grid([u64; SLOTS]);

/// Where a chunk's row, numbered `64 * y + z`, is in a grid.
#[inline(always)]
pub(crate) const fn slot(row: usize) -> usize {
    let row = row & 4095;
    row + (row >> 6) * (LAYER - 64) + MARGIN * LAYER + 8
}

/// The slot that is `y` layers above `slot` and `z` rows on.
#[inline(always)]
pub(crate) const fn step(slot: usize, y: i32, z: i32) -> usize {
    slot.wrapping_add_signed(y as isize * LAYER as isize + z as isize)
}

/// Which half of which row holds each cell, when a chunk's rows are read as `u32`s.
#[inline(always)]
pub(crate) fn half_row<L: Lanes>(simd: L, cells: L::Words) -> L::Words {
    cells.shr(5) & simd.splat(8191) ^ simd.splat(cfg!(target_endian = "big").into())
}

/// [`half_row`] in a grid, counted from `slot(0)`.
#[inline(always)]
pub(super) fn half_slot<L: Lanes>(simd: L, cells: L::Words) -> L::Words {
    const _: () = assert!(2 * (LAYER - 64) == 1 << 4);
    let half = half_row(simd, cells);
    half + half.shr(7).shl(4)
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
