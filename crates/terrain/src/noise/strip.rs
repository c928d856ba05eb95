//! Arithmetic on 16 floats at once, for 3D noise. Every kind rounds each step alike.
//!
//! Left to itself, the compiler makes vectors across the wrong loop, which is six times slower.

#![allow(unsafe_code, reason = "a SIMD kernel")]

use cuesta_mesher::Simd;
use cuesta_world::glam::Vec4;

pub(super) const LANES: usize = 16;
pub(super) type Strip = [f32; LANES];

/// An instruction set. A value of such a type exists only on a processor that has it.
pub(super) trait Floats: Copy {
    type Vector: bytemuck::Pod;

    fn splat(self, value: f32) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    #[inline(always)]
    fn load(self, strip: Strip) -> Self::Vector {
        bytemuck::cast(strip)
    }

    /// `base + slope * distance`.
    #[inline(always)]
    fn along(self, base: Self::Vector, slope: Self::Vector, distance: f32) -> Self::Vector {
        self.add(base, self.mul(slope, self.splat(distance)))
    }

    #[inline(always)]
    fn lerp(self, low: Self::Vector, high: Self::Vector, share: f32) -> Self::Vector {
        self.along(low, self.sub(high, low), share)
    }
}

/// Work that is written once for every instruction set. All that it calls must be `#[inline(always)]`.
pub(super) trait Work {
    fn run(self, floats: impl Floats);
}

/// Does some work with the widest vectors that `simd` allows.
pub(super) fn run(simd: Simd, work: impl Work) {
    #[cfg(target_arch = "x86_64")]
    if simd.is_avx512() {
        // SAFETY: such a `Simd` exists only on a processor that has AVX-512.
        return unsafe { x86::run_avx512(work) };
    } else if simd.is_avx2() {
        // SAFETY: such a `Simd` exists only on a processor that has AVX2.
        return unsafe { x86::run_avx2(work) };
    }
    let _ = simd;
    work.run(Portable);
}

/// Four of glam's vectors, which are SSE2 or NEON where there is either.
#[derive(Clone, Copy)]
struct Portable;

impl Floats for Portable {
    type Vector = [Vec4; 4];

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Vector {
        [Vec4::splat(value); 4]
    }

    #[inline(always)]
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]]
    }

    #[inline(always)]
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        [a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]]
    }

    #[inline(always)]
    fn mul(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        [a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]]
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Floats, Work};

    #[derive(Clone, Copy)]
    struct Avx2;

    #[derive(Clone, Copy)]
    struct Avx512;

    #[target_feature(enable = "avx2")]
    pub(super) fn run_avx2(work: impl Work) {
        work.run(Avx2);
    }

    #[target_feature(enable = "avx512f")]
    pub(super) fn run_avx512(work: impl Work) {
        work.run(Avx512);
    }

    macro_rules! operation {
        ($name:ident, |$a:ident, $b:ident| $result:expr) => {
            #[inline(always)]
            fn $name(self, $a: Self::Vector, $b: Self::Vector) -> Self::Vector {
                // SAFETY: `self` is made only in a function that needs the same instructions.
                unsafe { $result }
            }
        };
    }

    impl Floats for Avx2 {
        type Vector = [__m256; 2];

        #[inline(always)]
        fn splat(self, value: f32) -> Self::Vector {
            // SAFETY: `self` is made only in a function that needs AVX2.
            [unsafe { _mm256_set1_ps(value) }; 2]
        }

        operation!(add, |a, b| [_mm256_add_ps(a[0], b[0]), _mm256_add_ps(a[1], b[1])]);
        operation!(sub, |a, b| [_mm256_sub_ps(a[0], b[0]), _mm256_sub_ps(a[1], b[1])]);
        operation!(mul, |a, b| [_mm256_mul_ps(a[0], b[0]), _mm256_mul_ps(a[1], b[1])]);
    }

    impl Floats for Avx512 {
        type Vector = __m512;

        #[inline(always)]
        fn splat(self, value: f32) -> Self::Vector {
            // SAFETY: `self` is made only in a function that needs AVX-512.
            unsafe { _mm512_set1_ps(value) }
        }

        operation!(add, |a, b| _mm512_add_ps(a, b));
        operation!(sub, |a, b| _mm512_sub_ps(a, b));
        operation!(mul, |a, b| _mm512_mul_ps(a, b));
    }
}
