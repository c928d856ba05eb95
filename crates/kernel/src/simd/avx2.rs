//! [`Lanes`] in AVX2.

#![allow(unsafe_code, reason = "a SIMD kernel")]

use std::{
    arch::x86_64::*,
    ops::{BitAnd, BitOr, BitXor, Not},
};

use super::lanes::{Lanes, Vector};
use crate::Simd;

#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

/// Only an [`Avx2`] can make one of these, so it too is proof that the instructions exist.
#[derive(Clone, Copy)]
pub(crate) struct Ymm(__m256i);

/// Runs intrinsics that touch no memory, given a value that proves the processor has them.
macro_rules! proven {
    ($proof:expr, $intrinsics:expr) => {{
        let _ = $proof;
        // SAFETY: an `Avx2` or a `Ymm` exists only if `Simd::avx2` found every feature used here.
        unsafe { $intrinsics }
    }};
}

impl Avx2 {
    pub(crate) fn new(simd: Simd) -> Option<Self> {
        simd.is_avx2().then_some(Self(()))
    }
}

impl Lanes for Avx2 {
    type Vector = Ymm;

    #[inline(always)]
    fn run<R>(self, stage: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(stage: impl FnOnce() -> R) -> R {
            stage()
        }
        proven!(self, with_features(stage))
    }

    #[inline(always)]
    fn load(self, rows: &[u64; 4]) -> Ymm {
        Ymm(bytemuck::cast(*rows))
    }
}

macro_rules! bitwise {
    ($($name:ident $method:ident $intrinsic:ident),*) => {$(
        impl $name for Ymm {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(proven!(self, $intrinsic(self.0, other.0)))
            }
        }
    )*};
}

bitwise!(BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);

impl Not for Ymm {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self(bytemuck::cast([u64::MAX; 4]))
    }
}

/// For each set of empty lanes: the 32-bit permutation that packs the others to the front, and
/// those lanes' numbers as four 16-bit fields.
static PACKINGS: ([[u32; 8]; 16], [u64; 16]) = {
    let (mut permutations, mut numbers) = ([[0; 8]; 16], [0; 16]);
    let mut i = 0;
    while i < 16 * 4 {
        let empty = i / 4;
        let lane = i % 4;
        if empty >> lane & 1 == 0 {
            let slot = (!empty & ((1usize << lane) - 1)).count_ones() as usize;
            permutations[empty][2 * slot] = 2 * lane as u32;
            permutations[empty][2 * slot + 1] = 2 * lane as u32 + 1;
            numbers[empty] |= (lane as u64) << (16 * slot);
        }
        i += 1;
    }
    (permutations, numbers)
};

impl Vector for Ymm {
    #[inline(always)]
    fn to_array(self) -> [u64; 4] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn shl<const BITS: i32>(self) -> Self {
        Self(proven!(self, _mm256_slli_epi64::<BITS>(self.0)))
    }

    #[inline(always)]
    fn shr<const BITS: i32>(self) -> Self {
        Self(proven!(self, _mm256_srli_epi64::<BITS>(self.0)))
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
    fn column(self, x: u32) -> u32 {
        proven!(self, {
            let on_top = _mm256_sll_epi64(self.0, _mm_cvtsi32_si128(63 - x as i32));
            _mm256_movemask_pd(_mm256_castsi256_pd(on_top)) as u32
        })
    }

    #[inline(always)]
    fn compress(self, first: u16, bits: &mut [u64; 4], rows: &mut [u16; 4]) -> usize {
        let empty = proven!(self, {
            let is_zero = _mm256_cmpeq_epi64(self.0, _mm256_setzero_si256());
            _mm256_movemask_pd(_mm256_castsi256_pd(is_zero)) as usize & 15
        });
        let permutation = bytemuck::cast(PACKINGS.0[empty]);
        *bits = Self(proven!(self, _mm256_permutevar8x32_epi32(self.0, permutation))).to_array();
        *rows = bytemuck::cast(PACKINGS.1[empty] + u64::from(first) * 0x0001_0001_0001_0001);
        4 - empty.count_ones() as usize
    }
}
