//! Ways to find the opaque and the filled voxels of a row. The simpler the table, the faster the way
//! that suits it.

use super::{
    Opacity, OpacityTable,
    opacity::{BY_CODE, EMPTY_CODE},
    rows::Row,
};
use crate::simd::{ByteSet, Id, Lanes};

/// A bit for each voxel of a row.
#[derive(Clone, Copy, Default)]
pub(super) struct Classes {
    pub(super) opaque: u64,
    /// Those that are not empty.
    pub(super) filled: u64,
}

/// A row that has been classified.
#[derive(Clone, Copy)]
pub(super) struct Known<'a, T, const PIECES: usize> {
    pub(super) row: Row<'a, T, PIECES>,
    pub(super) classes: Classes,
}

pub(super) trait Classifier: Copy {
    /// Whether it may find a voxel that is filled and not opaque.
    #[inline(always)]
    fn can_see_through(self) -> bool {
        true
    }

    /// Classifies at least the voxels in `wanted`, which are the first few. `before` is a row that is
    /// likely to be much the same, and for which the same voxels were wanted.
    fn classify<T: Id, const PIECES: usize>(
        self,
        simd: impl Lanes,
        row: Row<T, PIECES>,
        wanted: u64,
        before: Option<Known<T, PIECES>>,
    ) -> Classes;
}

/// For a table in which only id 0 is empty, and the rest are opaque.
#[derive(Clone, Copy)]
pub(super) struct ByZero;

impl Classifier for ByZero {
    #[inline(always)]
    fn can_see_through(self) -> bool {
        false
    }

    #[inline(always)]
    fn classify<T: Id, const PIECES: usize>(
        self,
        simd: impl Lanes,
        row: Row<T, PIECES>,
        _: u64,
        _: Option<Known<T, PIECES>>,
    ) -> Classes {
        let filled = !row.equal_to(simd, T::zeroed());
        Classes { opaque: filled, filled }
    }
}

/// For a table whose large ids are all opaque, so that two small sets say everything.
#[derive(Clone, Copy)]
pub(super) struct BySets {
    pub(super) opaque: ByteSet,
    pub(super) filled: ByteSet,
}

impl Classifier for BySets {
    #[inline(always)]
    fn classify<T: Id, const PIECES: usize>(
        self,
        simd: impl Lanes,
        row: Row<T, PIECES>,
        _: u64,
        _: Option<Known<T, PIECES>>,
    ) -> Classes {
        Classes {
            opaque: row.bits(
                #[inline(always)]
                |first| simd.members(row.piece(first), &self.opaque),
            ),
            filled: row.bits(
                #[inline(always)]
                |first| simd.members(row.piece(first), &self.filled),
            ),
        }
    }
}

/// For any table. An id is looked up only where it differs from the voxels before it along x and z.
#[derive(Clone, Copy)]
pub(super) struct ByChanges<'a> {
    codes: &'a [u8; 1 << 16],
    /// A bit for each code that counts as opaque.
    opaque_codes: u64,
}

impl<'a> ByChanges<'a> {
    pub(super) fn new(table: &'a OpacityTable, all_opaque: bool) -> Self {
        let is_opaque =
            |&opacity| opacity == Opacity::Opaque || all_opaque && opacity != Opacity::Empty;
        let opaque_codes =
            BY_CODE.iter().rfold(0, |bits, opacity| bits << 1 | u64::from(is_opaque(opacity)));
        Self { codes: table.codes(), opaque_codes }
    }
}

impl Classifier for ByChanges<'_> {
    #[inline(always)]
    fn classify<T: Id, const PIECES: usize>(
        self,
        simd: impl Lanes,
        row: Row<T, PIECES>,
        wanted: u64,
        before: Option<Known<T, PIECES>>,
    ) -> Classes {
        let (inherited, before) = match before {
            Some(before) => (row.same_as(simd, before.row, 0), before.classes),
            None => (0, Classes::default()),
        };
        let repeats = row.same_as_next(simd) << 1 & !inherited;
        let mut unknown = wanted & !inherited & !repeats;
        let mut opaque = before.opaque & inherited;
        let mut filled = before.filled & inherited;
        // With none unknown, this looks up a voxel again, which costs less than a branch to skip it.
        loop {
            for _ in 0..LOOK_UPS {
                let x = unknown.trailing_zeros() % 64;
                let code = self.codes[usize::from(row.id(x as usize))];
                opaque |= (self.opaque_codes >> (code % 64) & 1) << x;
                filled |= u64::from(code != EMPTY_CODE) << x;
                unknown &= unknown.wrapping_sub(1);
            }
            if unknown == 0 {
                return Classes {
                    opaque: extend(opaque, repeats),
                    filled: extend(filled, repeats),
                };
            }
        }
    }
}

/// How many ids [`ByChanges`] looks up between branches.
const LOOK_UPS: usize = 2;

/// Extends each bit of `starts` over the `repeats` that follow it, by a carry. Low bits are on the left:
///
/// ```text
/// starts    1 . . . . . 1
/// repeats   . 1 1 . 1 . .
/// result    1 1 1 . . . 1
/// ```
#[inline(always)]
fn extend(starts: u64, repeats: u64) -> u64 {
    starts | repeats & !repeats.wrapping_add(starts << 1 & repeats)
}
