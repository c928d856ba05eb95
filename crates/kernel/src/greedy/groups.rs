//! A list of groups. A group is as many neighbouring rows as one register holds.

use std::ops::Range;

use crate::simd::Lanes;

/// The first row of each group, in rising order.
#[derive(bytemuck::Zeroable)]
pub(crate) struct Groups {
    first_rows: [u16; 1024],
    len: usize,
}

/// Refills a [`Groups`], keeping the count in a register until it is dropped.
pub(super) struct GroupWriter<'a> {
    groups: &'a mut Groups,
    len: usize,
}

impl Groups {
    #[inline(always)]
    pub(crate) fn iter(&self, simd: impl Lanes) -> impl Iterator<Item = usize> {
        self.range(simd, 0..self.len)
    }

    #[inline(always)]
    pub(super) fn range<L: Lanes>(&self, _: L, range: Range<usize>) -> impl Iterator<Item = usize> {
        const { assert!(L::ROWS >= 4, "the list has room for 1,024 groups") };
        // The mask changes nothing, but shows the compiler that no index needs a check.
        self.first_rows[range].iter().map(|&row| usize::from(row) & (4096 - L::ROWS))
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub(super) fn writer(&mut self) -> GroupWriter<'_> {
        GroupWriter { groups: self, len: 0 }
    }
}

impl GroupWriter<'_> {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The row is always written and only sometimes kept, because a branch would be a coin toss.
    #[inline(always)]
    pub(super) fn push_if(&mut self, keep: bool, first_row: usize) {
        self.groups.first_rows[self.len & 1023] = first_row as u16;
        self.len += usize::from(keep);
    }
}

impl Drop for GroupWriter<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.groups.len = self.len;
    }
}
