//! [`Lanes`] in AVX2: four rows, or eight words.

#![allow(unsafe_code, reason = "a SIMD kernel")]

use std::{
    arch::x86_64::*,
    mem::MaybeUninit,
    ops::{Add, BitAnd, BitOr, BitXor, Not},
};

use bytemuck::{cast, cast_slice, pod_read_unaligned};

use super::lanes::{ByteSet, Gather, Id, Lanes, PIECE, Rows, Words, kept_of_eight};
use crate::Simd;

#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

/// Only an [`Avx2`] can make one of these, so it too is proof that the instructions exist.
#[derive(Clone, Copy)]
pub(crate) struct FourRows(__m256i);

/// Likewise proof.
#[derive(Clone, Copy)]
pub(crate) struct EightWords(__m256i);

/// Runs code whose only safety requirement is the instruction set, given a value that proves it.
macro_rules! proven {
    ($proof:expr, $intrinsics:expr) => {{
        let _ = $proof;
        // SAFETY: this file's types exist only if `Simd::avx2` found every feature used here.
        unsafe { $intrinsics }
    }};
}

#[inline(always)]
fn load<T: bytemuck::Pod>(items: &[T], index: usize) -> __m256i {
    pod_read_unaligned(cast_slice(&items[index..index + 32 / size_of::<T>()]))
}

impl Avx2 {
    pub(crate) fn new(simd: Simd) -> Option<Self> {
        simd.is_avx2().then_some(Self(()))
    }

    /// The packing instructions interleave their operands' halves. This undoes it.
    #[inline(always)]
    fn in_order(self, packed: __m256i) -> __m256i {
        proven!(self, _mm256_permute4x64_epi64::<0b11_01_10_00>(packed))
    }

    /// The ids as bytes, with those above 255 as 255.
    #[inline(always)]
    fn bytes<T: Id>(self, ids: &[T; PIECE]) -> __m256i {
        if size_of::<T>() == 1 {
            return load(ids, 0);
        }
        self.in_order(proven!(self, {
            let top = _mm256_set1_epi16(255);
            let first = _mm256_min_epu16(load(ids, 0), top);
            _mm256_packus_epi16(first, _mm256_min_epu16(load(ids, 16), top))
        }))
    }
}

impl Lanes for Avx2 {
    const ROWS: usize = 4;

    type Rows = FourRows;
    type Words = EightWords;
    type Gather = Self;

    #[inline(always)]
    fn gather(self) -> Self {
        self
    }

    #[inline(always)]
    fn run<R>(self, stage: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(stage: impl FnOnce() -> R) -> R {
            stage()
        }
        proven!(self, with_features(stage))
    }

    #[inline(always)]
    fn rows(self, rows: &[u64], index: usize) -> FourRows {
        FourRows(load(rows, index))
    }

    #[inline(always)]
    fn splat_row(self, row: u64) -> FourRows {
        FourRows(cast([row; 4]))
    }

    #[inline(always)]
    fn spread(self, bits: u64) -> FourRows {
        let shifted = proven!(self, _mm256_srlv_epi64(cast([bits; 4]), cast([0u64, 1, 2, 3])));
        FourRows(shifted) & self.splat_row(1)
    }

    #[inline(always)]
    fn words(self, words: &[u32], index: usize) -> EightWords {
        EightWords(load(words, index))
    }

    #[inline(always)]
    fn splat(self, word: u32) -> EightWords {
        EightWords(cast([word; 8]))
    }

    #[inline(always)]
    fn kept_lanes(self, keep: u32) -> EightWords {
        EightWords(cast(*kept_of_eight(keep)))
    }

    #[inline(always)]
    fn prefetch<T>(self, items: &[T], ahead: usize) {
        proven!(self, _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(ahead).cast()));
    }

    #[inline(always)]
    fn equal<T: Id>(self, a: &[T; PIECE], b: &[T; PIECE]) -> u32 {
        proven!(self, {
            let answers = if size_of::<T>() == 1 {
                _mm256_cmpeq_epi8(load(a, 0), load(b, 0))
            } else {
                let first = _mm256_cmpeq_epi16(load(a, 0), load(b, 0));
                let second = _mm256_cmpeq_epi16(load(a, 16), load(b, 16));
                self.in_order(_mm256_packs_epi16(first, second))
            };
            _mm256_movemask_epi8(answers) as u32
        })
    }

    #[inline(always)]
    fn members<T: Id>(self, ids: &[T; PIECE], set: &ByteSet) -> u32 {
        let ids = self.bytes(ids);
        let [low_table, high_table]: [u128; 2] = cast(set.0);
        proven!(self, {
            // A shuffle gives zero where the top bit is set, so each table answers for one half.
            let low = _mm256_shuffle_epi8(cast([low_table; 2]), ids);
            let flipped = _mm256_xor_si256(ids, _mm256_set1_epi8(i8::MIN));
            let bytes = _mm256_or_si256(low, _mm256_shuffle_epi8(cast([high_table; 2]), flipped));
            let bits = _mm256_and_si256(_mm256_srli_epi16::<4>(ids), _mm256_set1_epi8(7));
            let masks = _mm256_shuffle_epi8(cast([0x8040_2010_0804_0201u64; 4]), bits);
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(bytes, masks), masks)) as u32
        })
    }
}

impl Gather for Avx2 {
    #[inline(always)]
    fn shr_each(self, words: EightWords, bits: EightWords) -> EightWords {
        EightWords(proven!(self, _mm256_srlv_epi32(words.0, bits.0)))
    }

    #[inline(always)]
    fn has_bit(self, words: EightWords, mask: EightWords) -> EightWords {
        EightWords(proven!(self, _mm256_cmpeq_epi32((words & mask).0, mask.0)))
    }

    #[inline(always)]
    fn times(self, words: EightWords, factor: u32) -> EightWords {
        EightWords(proven!(self, _mm256_mullo_epi32(words.0, self.splat(factor).0)))
    }

    #[inline(always)]
    fn look_up(self, table: &[u32; 8], index: EightWords) -> EightWords {
        EightWords(proven!(self, _mm256_permutevar8x32_epi32(load(table, 0), index.0)))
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
        let indices: [u32; 8] =
            cast(proven!(self, _mm256_min_epu32(index.0, self.splat(last as u32).0)));
        let mut found = [0; 8];
        for (found, index) in found.iter_mut().zip(indices) {
            // SAFETY: no index is above `last`, which is in the table.
            *found = unsafe { *table.get_unchecked(index as usize) }.into();
        }
        EightWords(cast(found))
    }

    #[inline(always)]
    fn consecutive(self, index: EightWords) -> Option<u32> {
        let first = cast::<_, [u32; 8]>(index.0)[0];
        let differs = index ^ (self.splat(first) + self.kept_lanes(255));
        (!FourRows(differs.0).any()).then_some(first)
    }

    #[inline(always)]
    fn column(self, rows: &[u64; 4], x: u32) -> u32 {
        proven!(self, _mm256_movemask_pd(cast(self.rows(rows, 0).shl(63 - x).0))) as u32
    }

    #[inline(always)]
    fn column_of_bytes(self, bytes: [u8; 8], bit: u32) -> u32 {
        proven!(self, {
            let mut vector = _mm_setzero_si128();
            vector = _mm_insert_epi8::<0>(vector, bytes[0].into());
            vector = _mm_insert_epi8::<1>(vector, bytes[1].into());
            vector = _mm_insert_epi8::<2>(vector, bytes[2].into());
            vector = _mm_insert_epi8::<3>(vector, bytes[3].into());
            vector = _mm_insert_epi8::<4>(vector, bytes[4].into());
            vector = _mm_insert_epi8::<5>(vector, bytes[5].into());
            vector = _mm_insert_epi8::<6>(vector, bytes[6].into());
            vector = _mm_insert_epi8::<7>(vector, bytes[7].into());
            _mm_movemask_epi8(_mm_sll_epi64(vector, _mm_cvtsi32_si128(7 - bit as i32))) as u32
        })
    }
}

macro_rules! operators {
    ($type:ident: $($name:ident $method:ident $intrinsic:ident),*) => {$(
        impl $name for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(proven!(self, $intrinsic(self.0, other.0)))
            }
        }
    )*};
}

operators!(FourRows: BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256);
operators!(FourRows: BitXor bitxor _mm256_xor_si256);
operators!(EightWords: BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256);
operators!(EightWords: BitXor bitxor _mm256_xor_si256, Add add _mm256_add_epi32);

impl Not for FourRows {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self(cast([u64::MAX; 4]))
    }
}

impl Rows for FourRows {
    type Words = EightWords;

    #[inline(always)]
    fn store(self, rows: &mut [u64], index: usize) {
        rows[index..index + 4].copy_from_slice(&cast::<_, [u64; 4]>(self.0));
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(proven!(self, _mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(proven!(self, _mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(proven!(self, _mm256_add_epi64(self.0, other.0)))
    }

    #[inline(always)]
    fn preceded_by(self, before: Self) -> Self {
        Self(proven!(self, {
            let straddling = _mm256_permute2x128_si256::<0x21>(before.0, self.0);
            _mm256_alignr_epi8::<8>(self.0, straddling)
        }))
    }

    #[inline(always)]
    fn any(self) -> bool {
        proven!(self, _mm256_testz_si256(self.0, self.0)) == 0
    }

    #[inline(always)]
    fn halves(self) -> EightWords {
        EightWords(self.0)
    }
}

impl Words for EightWords {
    #[inline(always)]
    fn store(self, words: &mut [u32], index: usize) {
        words[index..index + 8].copy_from_slice(&cast::<_, [u32; 8]>(self.0));
    }

    #[inline(always)]
    fn store_pairs(self, high: Self, out: &mut [MaybeUninit<u64>]) {
        let pairs: [u64; 8] = cast(proven!(self, {
            let outer = _mm256_unpacklo_epi32(self.0, high.0);
            let inner = _mm256_unpackhi_epi32(self.0, high.0);
            [
                _mm256_permute2x128_si256::<0x20>(outer, inner),
                _mm256_permute2x128_si256::<0x31>(outer, inner),
            ]
        }));
        out[..8].write_copy_of_slice(&pairs);
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(proven!(self, _mm256_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(proven!(self, _mm256_srl_epi32(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn pop_lowest(self) -> (Self, Self) {
        let rest = self & (self + Self(cast([u32::MAX; 8])));
        // As a float, a power of two holds 127 more than its place in the exponent.
        let float = Self(cast(proven!(self, _mm256_cvtepi32_ps((self ^ rest).0))));
        let place = (float.shr(23) + Self(cast([1u32; 8]))) & Self(cast([31u32; 8]));
        (place, rest)
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        let zero = proven!(self, _mm256_cmpeq_epi32(self.0, _mm256_setzero_si256()));
        proven!(self, _mm256_movemask_ps(cast(zero))) as u32 ^ 255
    }

    #[inline(always)]
    fn compress(self, keep: u32) -> Self {
        let lanes = cast(*kept_of_eight(keep));
        Self(proven!(self, _mm256_permutevar8x32_epi32(self.0, lanes)))
    }
}
