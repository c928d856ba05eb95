//! A host's array as rows, in the kernel's axes: x runs fastest in memory, then z, then y.

use super::ArrayShape;
use crate::{
    AxisOrder,
    simd::{Id, Lanes, PIECE},
};

#[derive(Clone, Copy)]
pub(super) struct Array<'a, T> {
    pub(super) ids: &'a [T],
    /// See [`padded_end`].
    end: &'a [T; 2 * PIECE],
    pub(super) order: AxisOrder,
    /// Along x, y and z, without the border.
    pub(super) size: [usize; 3],
    /// The step from a voxel to the next along x, y and z.
    pub(super) strides: [usize; 3],
}

/// The array's last [`PIECE`] ids or fewer, then zeros, so that a whole piece can start anywhere.
pub(super) fn padded_end<T: Id>(ids: &[T]) -> [T; 2 * PIECE] {
    let last = &ids[ids.len().saturating_sub(PIECE)..];
    let mut end = [T::zeroed(); 2 * PIECE];
    end[..last.len()].copy_from_slice(last);
    end
}

impl<'a, T: Id> Array<'a, T> {
    pub(super) fn new(ids: &'a [T], end: &'a [T; 2 * PIECE], shape: ArrayShape) -> Self {
        let [width, depth, height] = shape.order().axes().map(|axis| shape.size()[axis]);
        let strides = [1, (width + 2) * (depth + 2), width + 2];
        Self { ids, end, order: shape.order(), size: [width, height, depth], strides }
    }

    /// Where the voxel at x = 0 of a row inside the border is.
    #[inline(always)]
    pub(super) fn row_start(&self, y: usize, z: usize) -> usize {
        1 + (y + 1) * self.strides[1] + (z + 1) * self.strides[2]
    }

    /// The ids from `start` on. They may run into the next row, and are zero past the array's end.
    #[inline(always)]
    pub(super) fn piece(&self, start: usize) -> &'a [T; PIECE] {
        let end_start = self.ids.len().saturating_sub(PIECE);
        let rest = if start < end_start {
            &self.ids[start..start + PIECE]
        } else {
            std::hint::cold_path();
            &self.end[start - end_start..]
        };
        rest.first_chunk().expect("no piece starts past the array's end")
    }

    /// Which voxels of the row from `start` on are the same as those `step` before them.
    #[inline(always)]
    pub(super) fn same_as_before(&self, simd: impl Lanes, start: usize, step: usize) -> u64 {
        let mut same = simd.equal(self.piece(start), self.piece(start - step)).into();
        if self.size[0] > PIECE {
            let start = start + PIECE;
            same |= u64::from(simd.equal(self.piece(start), self.piece(start - step))) << PIECE;
        }
        same
    }
}
