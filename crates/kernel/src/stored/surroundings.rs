//! What the mesher of models reads of a chunk: where some blocks are, and what is opaque round them.

use super::select::Selection;
use crate::{
    BlockId, Simd,
    greedy::{
        Masks,
        grid::{slot, step},
    },
    planes::{Plane, Planes},
    simd::{Lanes, with_lanes},
};

/// Finds some kinds of block in a chunk, a layer at a time.
#[derive(Default)]
pub struct Finder(Selection);

impl Finder {
    /// Chooses the kinds.
    pub fn choose(&mut self, chunk: Planes, is_wanted: impl Fn(BlockId) -> bool) {
        self.0.choose(chunk, is_wanted);
    }

    /// Writes a row of bits along x for each z. The chunk must be the one that they were chosen in.
    pub fn layer(&self, simd: Simd, chunk: Planes, y: usize, rows: &mut [u64; 64]) {
        with_lanes!(simd, |simd| {
            simd.run(
                #[inline(always)]
                || self.0.sheet(simd, chunk.planes, Plane::ROWS + 64 * y, chunk.layers[y], rows),
            )
        });
    }
}

/// The opaque cubes in and round the stored chunk that was meshed last. They are known only beside its
/// [`Neighborhood::model_layers`](super::Neighborhood::model_layers).
#[derive(Clone, Copy)]
pub struct OpaqueCubes<'a>(pub(crate) &'a Masks);

impl OpaqueCubes<'_> {
    /// Those among the 27 blocks round one: bit `x + 3 * z + 9 * y`, with each from 0 to 2.
    #[inline]
    pub fn around(self, row: usize, x: u32) -> u32 {
        // The first grid is shifted to start at x = −1, and the last to end at x = 64.
        let (grid, shift) = if x < 2 { (&self.0.opaque[0], x) } else { (&self.0.opaque[2], x - 2) };
        let mut around = 0;
        for y in 0..3 {
            let rows = &grid[step(slot(row), y - 1, -1)..][..3];
            for (z, row) in (0..).zip(rows) {
                around |= ((row >> shift) as u32 & 7) << (3 * z + 9 * y);
            }
        }
        around
    }
}
