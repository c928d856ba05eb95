//! The steps from quads to vertices that have a SIMD form.

use std::mem::MaybeUninit;

use super::{
    bounds::{Bound, Bounds, float_bounds},
    indices::is_flipped,
};
use crate::{Face, Quad};

/// An instruction set. All give the same bits.
pub(super) trait Backend: Copy {
    /// The range of a quad's floats. `face` is the quad's, as a constant.
    fn bounds(self, quad: Quad, face: Face) -> Bounds<Bound>;

    /// Bit `n` is whether quad `n` [is flipped](is_flipped).
    fn flips(self, quads: [Quad; 4]) -> usize;

    /// Moves a vertex into its slot, which is then initialised.
    fn store<V>(self, vertex: V, slot: &mut MaybeUninit<V>);
}

/// Plain Rust, which runs everywhere.
#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Backend for Portable {
    #[inline(always)]
    fn bounds(self, quad: Quad, face: Face) -> Bounds<Bound> {
        float_bounds(quad, face)
    }

    #[inline(always)]
    fn flips(self, quads: [Quad; 4]) -> usize {
        let bit = |n: usize| usize::from(is_flipped(quads[n])) << n;
        bit(0) | bit(1) | bit(2) | bit(3)
    }

    #[inline(always)]
    fn store<V>(self, vertex: V, slot: &mut MaybeUninit<V>) {
        slot.write(vertex);
    }
}
