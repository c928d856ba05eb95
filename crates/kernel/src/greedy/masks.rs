//! What the kernel knows of a chunk, whether that is stored as planes or is a host's array.

use super::{
    grid::{Grid, slot, step},
    groups::Groups,
};
use crate::{AxisOrder, Face, simd::Lanes};

/// A side of the chunk, laid out as [`Plane::side`](crate::planes::Plane::side) describes.
pub(crate) type Sheet = [u64; 64];

/// What the kernel meshes.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a, L> {
    pub(crate) masks: &'a Masks,
    pub(crate) blocks: &'a dyn Blocks<L>,
}

/// A chunk as bits. Whoever reads the chunk fills these in, before [`Kernel::run`](super::Kernel::run).
#[derive(bytemuck::Zeroable)]
pub(crate) struct Masks {
    /// The chunk's size along x, y and z.
    pub(crate) size: [usize; 3],
    /// Bit `y` is set if that layer may have a face. The grids need to be right only in those
    /// layers, and `opaque` in the rows and layers that touch them.
    pub(crate) layers: u64,
    /// … in each direction.
    pub(crate) layers_facing: [u64; 6],
    /// … if it may have a see-through block, such as water.
    pub(crate) clear_layers: u64,
    /// … if it is all one block, and so is the layer above it.
    pub(crate) repeated_layers: u64,
    /// Whether the blocks with faces are the opaque ones, so that `filled` was not written.
    pub(crate) filled_is_opaque: bool,

    /// Whether the block at x − 1, at x and at x + 1 is opaque.
    pub(crate) opaque: [Grid; 3],
    /// The blocks that can have faces. Those beyond the chunk's size cannot.
    pub(crate) filled: Grid,
    /// For each side, the blocks on it that touch their own kind beyond it. They are read only if
    /// there are `clear_layers`.
    pub(crate) twins: [Sheet; 6],
}

/// Whether each block is the same as the one before it, along x, y and z.
pub(crate) type Same = [Grid; 3];

/// The chunk's blocks themselves. The kernel asks only about those that are near a face.
pub(crate) trait Blocks<L> {
    /// Which of the world's axes the kernel's x, z and y stand for, in that order.
    fn order(&self) -> AxisOrder;

    /// The coordinate, along the face's axis, of blocks that have no face on that side.
    fn wall(&self, face: Face) -> Option<u8>;

    /// Writes the groups' rows of `same`. Where the block before is beyond the chunk, `same[0]`
    /// must be right or clear, and the others may be anything.
    fn compare(&self, simd: L, groups: &Groups, same: &mut Same);

    /// Writes each cell's [`material`](crate::mesh::quad::material). The cells are whole vectors,
    /// and the last may end in rubbish.
    fn materials(&self, simd: L, cells: &[u32], materials: &mut [u32]);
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

    /// A see-through block asks whether the next one is its twin, even where that one is far from
    /// any face, and so is never compared. This gives the answer for those.
    #[inline(always)]
    pub(super) fn assume_no_twins(&self, same: &mut Same) {
        let [_, along_y, along_z] = same;
        for y in set_bits(self.clear_layers & self.layers) {
            let first = slot(64 * y);
            let is_repeated = self.repeated_layers >> y & 1;
            along_y[step(first, 1, 0)..][..self.size[2]].fill(is_repeated.wrapping_neg());
            along_z[first..][..self.size[2]].fill(0);
        }
    }

    /// Puts the twins on the four sides that are whole rows into `same`.
    #[inline(always)]
    pub(super) fn place_twins(&self, same: &mut Same) {
        let [_, along_y, along_z] = same;
        let [_, height, depth] = self.size;
        let twins = |face: Face| &self.twins[face.index()];
        let top = step(slot(0), height as i32, 0);
        along_y[slot(0)..][..depth].copy_from_slice(&twins(Face::NegY)[..depth]);
        along_y[top..][..depth].copy_from_slice(&twins(Face::PosY)[..depth]);
        for y in set_bits(self.clear_layers) {
            along_z[slot(64 * y)] = twins(Face::NegZ)[y];
            along_z[slot(64 * y) + depth] = twins(Face::PosZ)[y];
        }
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
