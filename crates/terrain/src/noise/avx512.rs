//! The noise kernel in AVX-512: sixteen samples at a time.

#![allow(unsafe_code, reason = "a SIMD kernel")]

use std::arch::x86_64::{
    __m512 as Floats, __m512i as Ints, _mm512_add_epi32 as add_i32, _mm512_add_ps as add_f32,
    _mm512_cmplt_epu32_mask, _mm512_cvtepi32_ps as to_f32, _mm512_fmadd_ps,
    _mm512_madd_epi16 as dot_i16, _mm512_mask_add_epi32, _mm512_mul_ps as mul_f32,
    _mm512_mullo_epi32 as mul_i32, _mm512_or_si512 as or, _mm512_set1_epi32 as splat,
    _mm512_set1_ps as splat_f32, _mm512_slli_epi32 as shift_left, _mm512_srli_epi32 as shift_right,
    _mm512_sub_ps as sub_f32, _mm512_xor_si512 as xor,
};

use cuesta_mesher::Simd;

const ROWS: usize = 4;
/// The type of a shift's count.
type Shift = u32;

super::kernel::octave_kernel!("avx512f,avx512bw");

pub(super) fn sum(simd: Simd, octaves: &[Octave], samples: Samples, heights: &mut [f32]) {
    assert!(simd.is_avx512());
    // SAFETY: such a `Simd` exists only on a processor that has AVX-512.
    unsafe { sum_octaves(octaves, samples, heights) }
}

/// Adds 1 in each lane where `a < b`, without sign.
#[inline]
#[target_feature(enable = "avx512f")]
fn increment_where_less(values: Ints, a: Ints, b: Ints) -> Ints {
    _mm512_mask_add_epi32(values, _mm512_cmplt_epu32_mask(a, b), values, splat(1))
}

/// `a * b + c`, for a product that needs no rounding, so that fusing the two changes no bit.
#[inline]
#[target_feature(enable = "avx512f")]
fn exact_mul_add(a: Floats, b: Floats, c: Floats) -> Floats {
    _mm512_fmadd_ps(a, b, c)
}

#[inline]
fn from_lanes(lanes: [u32; LANES]) -> Ints {
    // SAFETY: both are 64 bytes, of which any are valid.
    unsafe { std::mem::transmute(lanes) }
}

#[inline]
fn from_array(lanes: [f32; LANES]) -> Floats {
    // SAFETY: both are 64 bytes, of which any are valid.
    unsafe { std::mem::transmute(lanes) }
}

#[inline]
fn to_array(group: Floats) -> [f32; LANES] {
    // SAFETY: both are 64 bytes, of which any are valid.
    unsafe { std::mem::transmute(group) }
}
