//! [`Lanes`] in plain Rust. The compiler turns the rows into whatever vectors the target always
//! has. Words go one at a time.

use std::{
    mem::MaybeUninit,
    ops::{Add, BitAnd, BitOr, BitXor, Not},
};

use super::lanes::{ByteSet, Gather, Id, Lanes, PIECE, Rows, Words};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

#[derive(Clone, Copy)]
pub(crate) struct FourRows([u64; 4]);

#[derive(Clone, Copy)]
pub(crate) struct OneWord(u32);

impl Lanes for Portable {
    const ROWS: usize = 4;
    const WORDS: usize = 1;

    type Rows = FourRows;
    type Words = OneWord;
    type Gather = Self;

    #[inline(always)]
    fn gather(self) -> Self {
        self
    }

    #[inline(never)]
    fn run<R>(self, stage: impl FnOnce() -> R) -> R {
        stage()
    }

    #[inline(always)]
    fn rows(self, rows: &[u64], index: usize) -> FourRows {
        let rows = &rows[index..index + 4];
        FourRows::from_fn(|lane| rows[lane])
    }

    #[inline(always)]
    fn splat_row(self, row: u64) -> FourRows {
        FourRows([row; 4])
    }

    #[inline(always)]
    fn spread(self, bits: u64) -> FourRows {
        FourRows::from_fn(|lane| bits >> lane & 1)
    }

    #[inline(always)]
    fn words(self, words: &[u32], index: usize) -> OneWord {
        OneWord(words[index])
    }

    #[inline(always)]
    fn splat(self, word: u32) -> OneWord {
        OneWord(word)
    }

    #[inline(always)]
    fn kept_lanes(self, _keep: u32) -> OneWord {
        OneWord(0)
    }

    #[inline(always)]
    fn equal<T: Id>(self, a: &[T; PIECE], b: &[T; PIECE]) -> u32 {
        bits_where(|i| a[i] == b[i])
    }

    #[inline(always)]
    fn members<T: Id>(self, ids: &[T; PIECE], set: &ByteSet) -> u32 {
        let is_member = |id: T| set.contains(Into::<u16>::into(id).min(255) as u8);
        if *ids == [ids[0]; PIECE] {
            return if is_member(ids[0]) { !0 } else { 0 };
        }
        bits_where(|i| is_member(ids[i]))
    }
}

impl Gather for Portable {
    #[inline(always)]
    fn shr_each(self, words: OneWord, bits: OneWord) -> OneWord {
        OneWord(words.0 >> bits.0)
    }

    #[inline(always)]
    fn times(self, words: OneWord, factor: u32) -> OneWord {
        OneWord(words.0.wrapping_mul(factor))
    }

    #[inline(always)]
    fn look_up(self, table: &[u32; 8], index: OneWord) -> OneWord {
        OneWord(table[index.0 as usize % 8])
    }

    #[inline(always)]
    fn read<T: Copy + Into<u32>>(
        self,
        table: &[T],
        offset: usize,
        index: OneWord,
        last: usize,
    ) -> OneWord {
        OneWord(table[offset..][..=last][last.min(index.0 as usize)].into())
    }

    #[inline(always)]
    fn consecutive(self, _: OneWord) -> Option<u32> {
        None
    }

    #[inline(always)]
    fn column(self, rows: &[u64; 4], x: u32) -> u32 {
        rows.iter().rfold(0, |column, row| column << 1 | (row >> x & 1) as u32)
    }

    #[inline(always)]
    fn column_of_bytes(self, bytes: [u8; 8], bit: u32) -> u32 {
        gather_low_bits(u64::from_le_bytes(bytes) >> bit & 0x0101_0101_0101_0101)
    }
}

/// Bit `i` is `test(i)`. The answers are made as bytes first, which vectorises.
#[inline(always)]
fn bits_where(test: impl Fn(usize) -> bool) -> u32 {
    let mut answers = [0; PIECE];
    for (i, answer) in answers.iter_mut().enumerate() {
        *answer = u8::from(test(i));
    }
    answers
        .as_chunks()
        .0
        .iter()
        .rfold(0, |bits, &eight| bits << 8 | gather_low_bits(u64::from_le_bytes(eight)))
}

/// Eight bytes that are each 0 or 1, as eight bits. The product adds each into the top byte, at a
/// bit of its own.
#[inline(always)]
fn gather_low_bits(bytes: u64) -> u32 {
    (bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
}

impl FourRows {
    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> u64) -> Self {
        Self([lane(0), lane(1), lane(2), lane(3)])
    }
}

macro_rules! bitwise {
    ($($name:ident $method:ident),*) => {$(
        impl $name for FourRows {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|i| self.0[i].$method(other.0[i]))
            }
        }

        impl $name for OneWord {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for FourRows {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_fn(|i| !self.0[i])
    }
}

impl Rows for FourRows {
    type Words = OneWord;

    #[inline(always)]
    fn store(self, rows: &mut [u64], index: usize) {
        rows[index..index + 4].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self::from_fn(|i| self.0[i] << bits)
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self::from_fn(|i| self.0[i] >> bits)
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::from_fn(|i| self.0[i].wrapping_add(other.0[i]))
    }

    #[inline(always)]
    fn preceded_by(self, before: Self) -> Self {
        Self([before.0[3], self.0[0], self.0[1], self.0[2]])
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] != 0
    }

    #[inline(always)]
    fn halves(self, part: usize) -> OneWord {
        OneWord((self.0[part / 2] >> (part % 2 * 32)) as u32)
    }
}

impl Add for OneWord {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Words for OneWord {
    #[inline(always)]
    fn store(self, words: &mut [u32], index: usize) {
        words[index] = self.0;
    }

    #[inline(always)]
    fn store_pairs(self, high: Self, out: &mut [MaybeUninit<u64>]) {
        out[0].write(u64::from(self.0) | u64::from(high.0) << 32);
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0 << bits)
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0 >> bits)
    }

    #[inline(always)]
    fn pop_lowest(self) -> (Self, Self) {
        (Self(self.0.trailing_zeros()), Self(self.0 & self.0.wrapping_sub(1)))
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        u32::from(self.0 != 0)
    }

    #[inline(always)]
    fn compress(self, _keep: u32) -> Self {
        self
    }
}
