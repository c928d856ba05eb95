//! A chunk as bits, whether it is stored as planes or is a host's array.

use super::grid::{Grid, step};
use crate::simd::Lanes;

/// A side of the chunk, laid out as [`Plane::side`](crate::planes::Plane::side) describes.
pub(crate) type Sheet = [u64; 64];

/// Whoever reads the chunk fills these in, before [`Kernel::run`](super::Kernel::run).
#[derive(bytemuck::Zeroable)]
pub(crate) struct Masks {
    /// The chunk's size along x, y and z.
    pub(crate) size: [usize; 3],
    /// Bit `y` is set if that layer may have a face. The grids need to be right only in those
    /// layers, and `opaque` in the rows and layers that touch them.
    pub(crate) layers: u64,
    /// `layers`, for each direction.
    pub(crate) layers_facing: [u64; 6],
    /// Bit `y` is set if that layer may have a see-through block, such as water.
    pub(crate) clear_layers: u64,
    /// Whether the blocks with faces are the opaque ones, so that `filled` was not written.
    pub(crate) filled_is_opaque: bool,

    /// Whether the block at x − 1, at x and at x + 1 is opaque.
    pub(crate) opaque: [Grid; 3],
    /// The blocks that can have faces. Those beyond the chunk's size cannot.
    pub(crate) filled: Grid,
    /// Whether each block is the same as the one before it, along x, y and z. It must be right in
    /// the groups of the [`Surface`](super::Surface), where both blocks are filled.
    ///
    /// With `clear_layers`, it must be right wherever either block is see-through and in such a
    /// group, even if the other is beyond the chunk. Along x, `twins` may answer for that instead.
    pub(crate) same: [Grid; 3],
    /// For each y, a bit for each z: the blocks on the west and east sides that touch their own
    /// kind beyond it.
    pub(crate) twins: [Sheet; 2],
}

impl Masks {
    #[inline(always)]
    pub(super) fn filled(&self) -> &Grid {
        if self.filled_is_opaque { &self.opaque[1] } else { &self.filled }
    }

    /// Whether the blocks at an offset from a group's are opaque.
    #[inline(always)]
    pub(super) fn opaque_at<L: Lanes>(&self, simd: L, slot: usize, offset: [i32; 3]) -> L::Rows {
        let [x, y, z] = offset;
        simd.rows(&self.opaque[(x + 1) as usize], step(slot, y, z))
    }
}

/// The places of a word's set bits, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize & 63);
        bits &= bits.wrapping_sub(1);
        place
    })
}
