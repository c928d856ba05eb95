//! [`Lanes`] in AVX-512: eight rows, or sixteen words. The compiler folds the bitwise operators
//! into ternary logic.

#![allow(unsafe_code, reason = "a SIMD kernel")]

use std::{
    arch::x86_64::*,
    mem::MaybeUninit,
    ops::{Add, BitAnd, BitOr, BitXor, Not},
};

use bytemuck::{cast, cast_slice, pod_read_unaligned};

use super::{
    Avx2,
    lanes::{ByteSet, Id, Lanes, PIECE, Rows, Words},
};
use crate::Simd;

#[derive(Clone, Copy)]
pub(crate) struct Avx512(Avx2);

/// Only an [`Avx512`] can make one of these, so it too is proof that the instructions exist.
#[derive(Clone, Copy)]
pub(crate) struct EightRows(__m512i);

/// Likewise proof.
#[derive(Clone, Copy)]
pub(crate) struct SixteenWords(__m512i);

/// Runs code whose only safety requirement is the instruction set, given a value that proves it.
macro_rules! proven {
    ($proof:expr, $intrinsics:expr) => {{
        let _ = $proof;
        // SAFETY: this file's types exist only if `Simd::avx512` found every feature used here.
        unsafe { $intrinsics }
    }};
}

/// A register of any width, from `items[index]` on.
#[inline(always)]
fn load<R: bytemuck::Pod, T: bytemuck::Pod>(items: &[T], index: usize) -> R {
    pod_read_unaligned(cast_slice(&items[index..index + size_of::<R>() / size_of::<T>()]))
}

impl Avx512 {
    pub(crate) fn new(simd: Simd) -> Option<Self> {
        Avx2::new(simd).filter(|_| simd.is_avx512()).map(Self)
    }
}

impl Lanes for Avx512 {
    const ROWS: usize = 8;

    type Rows = EightRows;
    type Words = SixteenWords;
    type Gather = Avx2;

    #[inline(always)]
    fn gather(self) -> Avx2 {
        self.0
    }

    #[inline(always)]
    fn run<R>(self, stage: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
        #[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512bitalg,avx512vpopcntdq,gfni")]
        fn with_features<R>(stage: impl FnOnce() -> R) -> R {
            stage()
        }
        proven!(self, with_features(stage))
    }

    #[inline(always)]
    fn rows(self, rows: &[u64], index: usize) -> EightRows {
        EightRows(load(rows, index))
    }

    #[inline(always)]
    fn splat_row(self, row: u64) -> EightRows {
        EightRows(cast([row; 8]))
    }

    #[inline(always)]
    fn spread(self, bits: u64) -> EightRows {
        EightRows(proven!(self, _mm512_maskz_set1_epi64(bits as u8, 1)))
    }

    #[inline(always)]
    fn words(self, words: &[u32], index: usize) -> SixteenWords {
        SixteenWords(load(words, index))
    }

    #[inline(always)]
    fn splat(self, word: u32) -> SixteenWords {
        SixteenWords(cast([word; 16]))
    }

    #[inline(always)]
    fn kept_lanes(self, keep: u32) -> SixteenWords {
        SixteenWords(cast([0u32, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])).compress(keep)
    }

    #[inline(always)]
    fn prefetch<T>(self, items: &[T], ahead: usize) {
        self.0.prefetch(items, ahead);
    }

    #[inline(always)]
    fn equal<T: Id>(self, a: &[T; PIECE], b: &[T; PIECE]) -> u32 {
        match size_of::<T>() {
            1 => proven!(self, _mm256_cmpeq_epi8_mask(load(a, 0), load(b, 0))),
            _ => proven!(self, _mm512_cmpeq_epi16_mask(load(a, 0), load(b, 0))),
        }
    }

    #[inline(always)]
    fn members<T: Id>(self, ids: &[T; PIECE], set: &ByteSet) -> u32 {
        proven!(self, {
            let ids = match size_of::<T>() {
                1 => load(ids, 0),
                _ => _mm512_cvtusepi16_epi8(load(ids, 0)),
            };
            // GFNI moves bits within each byte: h bbb nnnn becomes the byte's number, h nnnn.
            let places =
                _mm256_gf2p8affine_epi64_epi8::<0>(ids, cast([0x0102_0408_8000_0000u64; 4]));
            let bits = _mm256_gf2p8affine_epi64_epi8::<0>(ids, cast([0x1020_4000_0000_0000u64; 4]));
            let masks = _mm256_shuffle_epi8(cast([0x8040_2010_0804_0201u64; 4]), bits);
            _mm256_test_epi8_mask(_mm256_permutexvar_epi8(places, cast(set.0)), masks)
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

operators!(EightRows: BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512);
operators!(EightRows: BitXor bitxor _mm512_xor_si512);
operators!(SixteenWords: BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512);
operators!(SixteenWords: BitXor bitxor _mm512_xor_si512, Add add _mm512_add_epi32);

impl Not for EightRows {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self(cast([u64::MAX; 8]))
    }
}

impl Rows for EightRows {
    type Words = SixteenWords;

    #[inline(always)]
    fn store(self, rows: &mut [u64], index: usize) {
        rows[index..index + 8].copy_from_slice(&cast::<_, [u64; 8]>(self.0));
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(proven!(self, _mm512_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(proven!(self, _mm512_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(proven!(self, _mm512_add_epi64(self.0, other.0)))
    }

    #[inline(always)]
    fn preceded_by(self, before: Self) -> Self {
        Self(proven!(self, _mm512_alignr_epi64::<7>(self.0, before.0)))
    }

    #[inline(always)]
    fn any(self) -> bool {
        proven!(self, _mm512_test_epi32_mask(self.0, self.0)) != 0
    }

    #[inline(always)]
    fn halves(self) -> SixteenWords {
        SixteenWords(self.0)
    }
}

impl Words for SixteenWords {
    #[inline(always)]
    fn store(self, words: &mut [u32], index: usize) {
        words[index..index + 16].copy_from_slice(&cast::<_, [u32; 16]>(self.0));
    }

    #[inline(always)]
    fn store_pairs(self, high: Self, out: &mut [MaybeUninit<u64>]) {
        const FIRST: [u32; 16] = [0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23];
        let second = Self(cast(FIRST)) + Self(cast([8u32; 16]));
        let pairs: [u64; 16] = cast(proven!(self, {
            [
                _mm512_permutex2var_epi32(self.0, cast(FIRST), high.0),
                _mm512_permutex2var_epi32(self.0, second.0, high.0),
            ]
        }));
        out[..16].write_copy_of_slice(&pairs);
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(proven!(self, _mm512_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(proven!(self, _mm512_srl_epi32(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn pop_lowest(self) -> (Self, Self) {
        let less_one = self + Self(cast([u32::MAX; 16]));
        let below = proven!(self, _mm512_andnot_si512(self.0, less_one.0));
        (Self(proven!(self, _mm512_popcnt_epi32(below))), self & less_one)
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        proven!(self, _mm512_test_epi32_mask(self.0, self.0)).into()
    }

    #[inline(always)]
    fn compress(self, keep: u32) -> Self {
        // The form that zeroes the rest waits for its destination's old value on AMD.
        Self(proven!(self, _mm512_mask_compress_epi32(self.0, keep as u16, self.0)))
    }
}
