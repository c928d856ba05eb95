//! A host's array as rows, in the kernel's axes: x runs fastest in memory, then z, then y.

use std::cell::OnceCell;

use super::ArrayShape;
use crate::{
    AxisOrder,
    simd::{Id, Lanes, PIECE},
};

/// The most ids that are read at once: two pieces, and one more for comparing along x.
const LONGEST: usize = 2 * PIECE + 1;

/// An array's last ids and then zeros, so that a whole [`Row`] can start anywhere in the array. It
/// is filled in when reading gets there, and those ids are in the cache.
pub(super) type PaddedEnd<T> = OnceCell<[T; 2 * LONGEST]>;

#[derive(Clone, Copy)]
pub(super) struct Array<'a, T> {
    pub(super) ids: &'a [T],
    end: &'a PaddedEnd<T>,
    pub(super) order: AxisOrder,
    /// Along x, y and z, without the border.
    pub(super) size: [usize; 3],
    /// The step from a voxel to the next along x, y and z.
    pub(super) strides: [usize; 3],
}

/// One or two pieces of ids, and the id after them. They may run on into the array's next rows.
#[derive(Clone, Copy)]
pub(super) struct Row<'a, T, const PIECES: usize>(&'a [T]);

impl<'a, T: Id> Array<'a, T> {
    pub(super) fn new(ids: &'a [T], end: &'a PaddedEnd<T>, shape: ArrayShape) -> Self {
        let [width, depth, height] = shape.order().axes().map(|axis| shape.size()[axis]);
        let strides = [1, (width + 2) * (depth + 2), width + 2];
        Self { ids, end, order: shape.order(), size: [width, height, depth], strides }
    }

    /// Where the voxel at x = 0 of a row inside the border is.
    #[inline(always)]
    pub(super) fn row_start(&self, y: usize, z: usize) -> usize {
        1 + (y + 1) * self.strides[1] + (z + 1) * self.strides[2]
    }

    /// The ids from `start` on.
    #[inline(always)]
    pub(super) fn row<const PIECES: usize>(&self, start: usize) -> Row<'a, T, PIECES> {
        // No array is that long, and the compiler can now see that the sum does not overflow.
        let start = start as u32 as usize;
        let length = PIECES * PIECE + 1;
        match self.ids.get(start..start + length) {
            Some(ids) => Row(ids),
            None => Row(&near_end(self.ids, self.end, start)[..length]),
        }
    }
}

/// The ids from `start` on, where they would run past the array's end.
#[cold]
fn near_end<'a, T: Id>(ids: &[T], end: &'a PaddedEnd<T>, start: usize) -> &'a [T; LONGEST] {
    let end_start = ids.len().saturating_sub(LONGEST);
    let end = end.get_or_init(|| {
        let mut end = [T::zeroed(); 2 * LONGEST];
        end[..ids.len() - end_start].copy_from_slice(&ids[end_start..]);
        end
    });
    end[start - end_start..].first_chunk().expect("no row starts past the array's end")
}

impl<'a, T: Id, const PIECES: usize> Row<'a, T, PIECES> {
    #[inline(always)]
    pub(super) fn shortened<const FEWER: usize>(self) -> Row<'a, T, FEWER> {
        Row(&self.0[..FEWER * PIECE + 1])
    }

    /// The id at `x`, modulo the length of the pieces.
    #[inline(always)]
    pub(super) fn id(self, x: usize) -> u16 {
        self.0[x % (PIECES * PIECE)].into()
    }

    /// Joins the bits that `test` gives for the index of each piece's first id.
    #[inline(always)]
    pub(super) fn bits(self, test: impl Fn(usize) -> u32) -> u64 {
        let mut bits = 0;
        for first in (0..PIECES).map(|piece| piece * PIECE) {
            bits |= u64::from(test(first)) << first;
        }
        bits
    }

    #[inline(always)]
    pub(super) fn piece(self, first: usize) -> &'a [T; PIECE] {
        self.0[first..].first_chunk().expect("a row has whole pieces")
    }

    /// The voxels that have this id.
    #[inline(always)]
    pub(super) fn equal_to(self, simd: impl Lanes, id: T) -> u64 {
        self.bits(
            #[inline(always)]
            |first| simd.equal(self.piece(first), &[id; PIECE]),
        )
    }

    /// The voxels that are the same in both rows, when both are read from `skip` on, which is 0 or 1.
    #[inline(always)]
    pub(super) fn same_as(self, simd: impl Lanes, other: Self, skip: usize) -> u64 {
        self.bits(
            #[inline(always)]
            |first| simd.equal(self.piece(first + skip), other.piece(first + skip)),
        )
    }

    /// The voxels that are the same as the next along x.
    #[inline(always)]
    pub(super) fn same_as_next(self, simd: impl Lanes) -> u64 {
        self.bits(
            #[inline(always)]
            |first| simd.equal(self.piece(first), self.piece(first + 1)),
        )
    }
}
