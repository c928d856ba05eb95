//! A host's array as rows, in the kernel's axes: x runs fastest in memory, then z, then y.

use super::ArrayShape;
use crate::{
    AxisOrder,
    simd::{Id, Lanes, PIECE},
};

/// The most ids that are read at once: the pieces of a row of 64 and its border.
const LONGEST: usize = 3 * PIECE;

#[derive(Clone, Copy)]
pub(super) struct Array<'a, T> {
    pub(super) ids: &'a [T],
    /// See [`padded_end`].
    end: &'a [T; 2 * LONGEST],
    pub(super) order: AxisOrder,
    /// Along x, y and z, without the border.
    pub(super) size: [usize; 3],
    /// The step from a voxel to the next along x, y and z.
    pub(super) strides: [usize; 3],
}

/// The array's last ids, then zeros, so that whole pieces can start anywhere.
pub(super) fn padded_end<T: Id>(ids: &[T]) -> [T; 2 * LONGEST] {
    let last = &ids[ids.len().saturating_sub(LONGEST)..];
    let mut end = [T::zeroed(); 2 * LONGEST];
    end[..last.len()].copy_from_slice(last);
    end
}

impl<'a, T: Id> Array<'a, T> {
    pub(super) fn new(ids: &'a [T], end: &'a [T; 2 * LONGEST], shape: ArrayShape) -> Self {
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
    pub(super) fn pieces<const N: usize>(&self, start: usize) -> &'a [[T; PIECE]; N] {
        let end_start = self.ids.len().saturating_sub(LONGEST);
        let rest = if start < end_start {
            &self.ids[start..start + N * PIECE]
        } else {
            std::hint::cold_path();
            &self.end[start - end_start..]
        };
        rest.as_chunks().0.first_chunk().expect("no piece starts past the array's end")
    }
}

/// A bit for each voxel that is the same in two rows of one or two pieces.
#[inline(always)]
pub(super) fn equal_rows<T: Id, const N: usize>(
    simd: impl Lanes,
    a: &[[T; PIECE]; N],
    b: &[[T; PIECE]; N],
) -> u64 {
    let mut same = 0;
    for place in 0..N {
        same |= u64::from(simd.equal(&a[place], &b[place])) << (PIECE * place);
    }
    same
}
