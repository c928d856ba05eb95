//! [`Lanes`] in the vectors that the target always has, such as SSE2 or NEON, by the `wide` crate.

use std::{
    mem::MaybeUninit,
    ops::{Add, BitAnd, BitOr, BitXor, Not},
};

use bytemuck::{cast, cast_slice, pod_read_unaligned};
use wide::{f32x8, i8x16, i8x32, i16x16, u32x8, u64x4};

use super::lanes::{ByteSet, Gather, Id, Lanes, PIECE, Rows, Words, kept_of_eight};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

#[derive(Clone, Copy)]
pub(crate) struct FourRows(u64x4);

#[derive(Clone, Copy)]
pub(crate) struct EightWords(u32x8);

#[inline(always)]
fn load<V: bytemuck::Pod, T: bytemuck::Pod>(items: &[T], index: usize) -> V {
    pod_read_unaligned(cast_slice(&items[index..index + size_of::<V>() / size_of::<T>()]))
}

impl EightWords {
    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> u32) -> Self {
        Self(cast([lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)]))
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> u32 {
        self.0.as_array()[lane]
    }
}

impl Lanes for Portable {
    const ROWS: usize = 4;
    const HAS_FAST_MEMBERS: bool = false;

    type Rows = FourRows;
    type Words = EightWords;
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
        FourRows(load(rows, index))
    }

    #[inline(always)]
    fn splat_row(self, row: u64) -> FourRows {
        FourRows(u64x4::splat(row))
    }

    #[inline(always)]
    fn spread(self, bits: u64) -> FourRows {
        FourRows(cast([bits, bits >> 1, bits >> 2, bits >> 3])) & self.splat_row(1)
    }

    #[inline(always)]
    fn words(self, words: &[u32], index: usize) -> EightWords {
        EightWords(load(words, index))
    }

    #[inline(always)]
    fn splat(self, word: u32) -> EightWords {
        EightWords(u32x8::splat(word))
    }

    #[inline(always)]
    fn kept_lanes(self, keep: u32) -> EightWords {
        EightWords(cast(*kept_of_eight(keep)))
    }

    #[inline(always)]
    fn equal<T: Id>(self, a: &[T; PIECE], b: &[T; PIECE]) -> u32 {
        if size_of::<T>() == 1 {
            return load::<i8x32, T>(a, 0).simd_eq(load::<i8x32, T>(b, 0)).to_bitmask();
        }
        let mut bits = 0;
        for first in [0, 16] {
            let answers = load::<i16x16, T>(a, first).simd_eq(load::<i16x16, T>(b, first));
            bits |= i8x16::from_i16x16_saturate(answers).to_bitmask() << first;
        }
        bits
    }

    #[inline(always)]
    fn members<T: Id>(self, ids: &[T; PIECE], set: &ByteSet) -> u32 {
        let is_member = |&id: &T| set.contains(Into::<u16>::into(id).min(255) as u8);
        ids.iter().rfold(0, |bits, id| bits << 1 | u32::from(is_member(id)))
    }
}

impl Gather for Portable {
    #[inline(always)]
    fn shr_each(self, words: EightWords, bits: EightWords) -> EightWords {
        EightWords(words.0 >> bits.0)
    }

    #[inline(always)]
    fn has_bit(self, words: EightWords, mask: EightWords) -> EightWords {
        EightWords((words & mask).0.simd_eq(mask.0))
    }

    #[inline(always)]
    fn times(self, words: EightWords, factor: u32) -> EightWords {
        EightWords(words.0 * u32x8::splat(factor))
    }

    #[inline(always)]
    fn look_up(self, table: &[u32; 8], index: EightWords) -> EightWords {
        EightWords::from_fn(|i| table[index.lane(i) as usize % 8])
    }

    #[inline(always)]
    fn read<T: Copy + Into<u32>>(
        self,
        table: &[T],
        offset: usize,
        index: EightWords,
        last: usize,
    ) -> EightWords {
        let table = &table[offset..][..=last];
        EightWords::from_fn(|i| table[last.min(index.lane(i) as usize)].into())
    }

    #[inline(always)]
    fn consecutive(self, index: EightWords) -> Option<u32> {
        let first = index.lane(0);
        (index.0 == (self.splat(first) + self.kept_lanes(255)).0).then_some(first)
    }

    #[inline(always)]
    fn column(self, rows: &[u64; 4], x: u32) -> u32 {
        self.rows(rows, 0).shl(63 - x).0.to_bitmask()
    }

    #[inline(always)]
    fn column_of_bytes(self, bytes: [u8; 8], bit: u32) -> u32 {
        // The product adds each byte's lowest bit into the top byte, at a bit of its own.
        let lowest_bits = u64::from_le_bytes(bytes) >> bit & 0x0101_0101_0101_0101;
        (lowest_bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
    }
}

macro_rules! operators {
    ($type:ident: $($name:ident $method:ident),*) => {$(
        impl $name for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

operators!(FourRows: BitAnd bitand, BitOr bitor, BitXor bitxor);
operators!(EightWords: BitAnd bitand, BitOr bitor, BitXor bitxor, Add add);

impl Not for FourRows {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Rows for FourRows {
    type Words = EightWords;

    #[inline(always)]
    fn store(self, rows: &mut [u64], index: usize) {
        rows[index..index + 4].copy_from_slice(self.0.as_array());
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
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    #[inline(always)]
    fn preceded_by(self, before: Self) -> Self {
        let [first, second, third, _] = self.0.to_array();
        Self(cast([before.0.as_array()[3], first, second, third]))
    }

    #[inline(always)]
    fn any(self) -> bool {
        let [a, b, c, d] = self.0.to_array();
        a | b | c | d != 0
    }

    #[inline(always)]
    fn halves(self) -> EightWords {
        let swap = usize::from(cfg!(target_endian = "big"));
        EightWords::from_fn(|i| EightWords(cast(self.0)).lane(i ^ swap))
    }
}

impl Words for EightWords {
    #[inline(always)]
    fn store(self, words: &mut [u32], index: usize) {
        words[index..index + 8].copy_from_slice(self.0.as_array());
    }

    #[inline(always)]
    fn store_pairs(self, high: Self, out: &mut [MaybeUninit<u64>]) {
        for (i, pair) in out[..8].iter_mut().enumerate() {
            pair.write(u64::from(self.lane(i)) | u64::from(high.lane(i)) << 32);
        }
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
        let rest = self.0 & (self.0 - 1u32);
        // As a float, a power of two holds 127 more than its place in the exponent.
        let float: u32x8 = cast(f32x8::from_i32x8(cast(self.0 ^ rest)));
        (Self(((float >> 23u32) + 1u32) & u32x8::splat(31)), Self(rest))
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        self.0.simd_eq(u32x8::splat(0)).to_bitmask() ^ 255
    }

    #[inline(always)]
    fn compress(self, keep: u32) -> Self {
        let lanes = kept_of_eight(keep);
        let kept = |i: usize| self.lane(lanes[i] as usize % 8);
        // Lanes move one at a time, so it pays to know when all stay, or fewer than five.
        match keep {
            255 => self,
            _ if lanes[4] == 0 => Self::from_fn(|i| kept(i % 4)),
            _ => Self::from_fn(kept),
        }
    }
}
