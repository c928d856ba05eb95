//! The noise kernel in AVX2: eight samples at a time.

#![allow(unsafe_code, reason = "a SIMD kernel")]

use std::arch::x86_64::{
    __m256 as Floats, __m256i as Ints, _mm256_add_epi32 as add_i32, _mm256_add_ps as add_f32,
    _mm256_cmpgt_epi32, _mm256_cvtepi32_ps as to_f32, _mm256_madd_epi16 as dot_i16,
    _mm256_mul_ps as mul_f32, _mm256_mullo_epi32 as mul_i32, _mm256_or_si256 as or,
    _mm256_set1_epi32 as splat, _mm256_set1_ps as splat_f32, _mm256_slli_epi32 as shift_left,
    _mm256_srli_epi32 as shift_right, _mm256_sub_epi32, _mm256_sub_ps as sub_f32,
    _mm256_xor_si256 as xor,
};

use bytemuck::cast;
use cuesta_mesher::Simd;

const ROWS: usize = 2;
/// The type of a shift's count.
type Shift = i32;

super::kernel::octave_kernel!("avx2");

pub(super) fn sum(simd: Simd, octaves: &[Octave], samples: Samples, heights: &mut [f32]) {
    assert!(simd.is_avx2());
    // SAFETY: such a `Simd` exists only on a processor that has AVX2.
    unsafe { sum_octaves(octaves, samples, heights) }
}

/// Adds 1 in each lane where `a < b`, without sign.
#[inline]
#[target_feature(enable = "avx2")]
fn increment_where_less(values: Ints, a: Ints, b: Ints) -> Ints {
    let sign = splat(i32::MIN);
    _mm256_sub_epi32(values, _mm256_cmpgt_epi32(xor(b, sign), xor(a, sign)))
}

/// `a * b + c`, for a product that needs no rounding.
#[inline]
#[target_feature(enable = "avx2")]
fn exact_mul_add(a: Floats, b: Floats, c: Floats) -> Floats {
    add_f32(mul_f32(a, b), c)
}

#[inline]
fn from_lanes(lanes: [u32; LANES]) -> Ints {
    cast(lanes)
}

#[inline]
fn from_array(lanes: [f32; LANES]) -> Floats {
    cast(lanes)
}

#[inline]
fn to_array(group: Floats) -> [f32; LANES] {
    cast(group)
}
