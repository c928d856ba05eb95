//! The operations that the mesher needs from an instruction set.
//!
//! It sees a register in three ways: as [`Rows`] of 64 blocks while it finds quads, as 32-bit
//! [`Words`] while it finishes them, and as a [`PIECE`] of a host's ids while it reads an array.

use std::{
    mem::MaybeUninit,
    ops::{Add, BitAnd, BitOr, BitXor, Not},
};

/// How many of a host's ids are compared at once.
pub(crate) const PIECE: usize = 32;

/// `u8` or `u16`.
pub(crate) trait Id: bytemuck::Pod + Eq + Into<u16> + Into<u32> {}

impl Id for u8 {}
impl Id for u16 {}

/// An instruction set. Holding a value is proof that the processor has it.
pub(crate) trait Lanes: Copy {
    /// The lanes of [`Lanes::Rows`]: 4 or 8.
    const ROWS: usize;
    /// The lanes of [`Lanes::Words`].
    const WORDS: usize = 2 * Self::ROWS;
    /// Whether [`Lanes::members`] takes a few instructions, and not a few for each id.
    const HAS_FAST_MEMBERS: bool = true;

    type Rows: Rows<Words = Self::Words>;
    type Words: Words;
    type Gather: Gather;

    /// The instruction set for reading tables.
    fn gather(self) -> Self::Gather;

    /// Calls `stage`, compiled for this instruction set. That reaches only what is inlined into
    /// it, which is why the kernel says `inline(always)` so often.
    fn run<R>(self, stage: impl FnOnce() -> R) -> R;

    /// Asks for the memory `ahead` items after the start of `items`, which need not exist.
    #[inline(always)]
    fn prefetch<T>(self, _items: &[T], _ahead: usize) {}

    /// The rows from `rows[index]` on.
    fn rows(self, rows: &[u64], index: usize) -> Self::Rows;

    /// The same row in every lane.
    fn splat_row(self, row: u64) -> Self::Rows;

    /// Rows that are 0 or 1, as the lowest bits of `bits` are.
    fn spread(self, bits: u64) -> Self::Rows;

    /// The words from `words[index]` on.
    fn words(self, words: &[u32], index: usize) -> Self::Words;

    /// The same word in every lane.
    fn splat(self, word: u32) -> Self::Words;

    /// Each lane's own number, for the lanes whose bits are set in `keep`, and then rubbish.
    fn kept_lanes(self, keep: u32) -> Self::Words;

    /// A bit for each id that is the same in both.
    fn equal<T: Id>(self, a: &[T; PIECE], b: &[T; PIECE]) -> u32;

    /// A bit for each id that is in the set. All ids above 255 count as 255.
    fn members<T: Id>(self, ids: &[T; PIECE], set: &ByteSet) -> u32;
}

/// Reading from a place of its own for each lane.
///
/// The lanes are filled by plain loads, as the gather instruction is no faster on AMD, and is far
/// slower on Intel since the fix for Downfall. Past eight lanes the addresses run out of registers,
/// so AVX-512 does this in AVX2.
pub(crate) trait Gather: Lanes {
    /// Replaces each vector of `out` with `change(input, out)`, until either slice runs out.
    #[inline(always)]
    fn update(
        self,
        input: &[u32],
        out: &mut [u32],
        change: impl Fn(Self::Words, Self::Words) -> Self::Words,
    ) {
        for (input, out) in input.chunks_exact(Self::WORDS).zip(out.chunks_exact_mut(Self::WORDS)) {
            change(self.words(input, 0), self.words(out, 0)).store(out, 0);
        }
    }

    /// Each lane shifted right by a count of its own, which is below 32.
    fn shr_each(self, words: Self::Words, bits: Self::Words) -> Self::Words;

    /// All ones in each lane that has the one bit of `mask`, and otherwise zero.
    fn has_bit(self, words: Self::Words, mask: Self::Words) -> Self::Words;

    /// For each cell, the mask of its bit in its half row.
    #[inline(always)]
    fn bit_of(self, cells: Self::Words) -> Self::Words {
        self.shr_each(self.splat(1 << 31), cells & self.splat(31) ^ self.splat(31))
    }

    fn times(self, words: Self::Words, factor: u32) -> Self::Words;

    /// Reads `table[index % 8]`.
    fn look_up(self, table: &[u32; 8], index: Self::Words) -> Self::Words;

    /// Reads `table[index + offset]`. An index past `last` counts as `last`. Reads that differ only
    /// in their table or offset share the work on their indices.
    ///
    /// # Panics
    /// If `last + offset` is not in the table.
    fn read<T: Copy + Into<u32>>(
        self,
        table: &[T],
        offset: usize,
        index: Self::Words,
        last: usize,
    ) -> Self::Words;

    /// The first lane's index, if each has one more than the last.
    fn consecutive(self, index: Self::Words) -> Option<u32>;

    /// Bit `x` of each of four rows, as a number.
    fn column(self, rows: &[u64; 4], x: u32) -> u32;

    /// The same bit of each of eight bytes, as a number.
    fn column_of_bytes(self, bytes: [u8; 8], bit: u32) -> u32;
}

/// A few rows of 64 blocks, a bit each.
pub(crate) trait Rows:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    type Words;

    fn store(self, rows: &mut [u64], index: usize);

    /// Moves every block to a higher x.
    fn shl(self, bits: u32) -> Self;

    /// Moves every block to a lower x.
    fn shr(self, bits: u32) -> Self;

    /// Adds each row as a number.
    fn add(self, other: Self) -> Self;

    /// The rows one before these: the last of `before`, then all but the last of `self`.
    fn preceded_by(self, before: Self) -> Self;

    fn any(self) -> bool;

    /// The rows cut into halves, low before high.
    fn halves(self) -> Self::Words;
}

/// A few 32-bit numbers. Arithmetic wraps.
pub(crate) trait Words:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Add<Output = Self>
{
    fn store(self, words: &mut [u32], index: usize);

    /// Writes one `u64` for every lane to the start of `out`: `self` below, and `high` above.
    fn store_pairs(self, high: Self, out: &mut [MaybeUninit<u64>]);

    fn shl(self, bits: u32) -> Self;

    fn shr(self, bits: u32) -> Self;

    /// The place of each lane's lowest set bit, and the lanes without those bits. The place means
    /// nothing where a lane is zero.
    fn pop_lowest(self) -> (Self, Self);

    /// A bit for each lane that is not zero.
    fn nonzero(self) -> u32;

    /// Moves the lanes whose bits are set in `keep` to the front. What follows them is rubbish.
    fn compress(self, keep: u32) -> Self;
}

/// A set of the numbers 0 to 255, laid out for byte shuffles.
///
/// ```text
/// number   h b b b n n n n      is bit bbb of byte h nnnn
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ByteSet(pub(super) [u8; 32]);

impl ByteSet {
    pub(crate) const FULL: Self = Self([!0; 32]);

    #[inline(always)]
    fn byte_and_mask(number: u8) -> (usize, u8) {
        (usize::from(number >> 7 << 4 | number & 15), 1 << (number >> 4 & 7))
    }

    pub(crate) fn set(&mut self, number: u8, is_member: bool) {
        let (byte, mask) = Self::byte_and_mask(number);
        self.0[byte] = self.0[byte] & !mask | if is_member { mask } else { 0 };
    }

    #[inline(always)]
    pub(crate) fn contains(&self, number: u8) -> bool {
        let (byte, mask) = Self::byte_and_mask(number);
        self.0[byte] & mask != 0
    }
}

/// The numbers of those of eight lanes whose bits are set in `keep`, in order, and then zeros.
#[inline(always)]
pub(super) fn kept_of_eight(keep: u32) -> &'static [u32; 8] {
    #[repr(align(32))]
    struct Aligned<T>(T);

    static KEPT_LANES: Aligned<[[u32; 8]; 256]> = {
        let mut table = [[0; 8]; 256];
        let mut i = 0;
        while i < 256 * 8 {
            let (keep, lane) = (i / 8, i % 8);
            let kept_before = (keep & ((1usize << lane) - 1)).count_ones();
            if keep >> lane & 1 == 1 {
                table[keep][kept_before as usize] = lane as u32;
            }
            i += 1;
        }
        Aligned(table)
    };

    &KEPT_LANES.0[keep as usize & 255]
}
