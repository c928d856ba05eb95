//! An octave for eight samples at a time, with the same bits as the portable code.

#![allow(unsafe_code, reason = "a SIMD kernel")]

use std::arch::x86_64::*;

use bytemuck::cast;
use cuesta_mesher::Simd;

use super::octave::{CELL_BITS, Octave, SCATTER, Walk};

pub(super) fn add_row(simd: Simd, octave: &Octave, walk: Walk, row: &mut [f32]) {
    assert!(simd.is_avx2());
    // SAFETY: such a `Simd` exists only on a processor that has AVX2.
    unsafe { kernel(octave, walk, row) }
}

#[target_feature(enable = "avx2")]
fn kernel(octave: &Octave, walk: Walk, row: &mut [f32]) {
    let (mut u, mut v) = (Axis::new(walk, 0), Axis::new(walk, 1));
    let (groups, rest) = row.as_chunks_mut::<8>();
    for heights in groups {
        *heights = cast(_mm256_add_ps(cast(*heights), sample(octave, &mut u, &mut v)));
    }
    if !rest.is_empty() {
        let last: [f32; 8] = cast(sample(octave, &mut u, &mut v));
        for (height, value) in rest.iter_mut().zip(last) {
            *height += value;
        }
    }
}

/// One lattice coordinate of eight samples.
struct Axis {
    /// Samples 0, 1, 4, 5 and 2, 3, 6, 7: the order from which one shuffle gives 0 to 7.
    halves: [__m256i; 2],
    step: __m256i,
    scatter: __m256i,
}

impl Axis {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new(walk: Walk, axis: usize) -> Self {
        let at = |sample: i64| walk.start[axis].wrapping_add(walk.step[axis].wrapping_mul(sample));
        Self {
            halves: [cast([at(0), at(1), at(4), at(5)]), cast([at(2), at(3), at(6), at(7)])],
            step: _mm256_set1_epi64x(walk.step[axis].wrapping_mul(8)),
            scatter: _mm256_set1_epi32(SCATTER[axis] as i32),
        }
    }

    /// As `split` in the portable code. Then it moves on by eight samples.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn next(&mut self) -> ([__m256i; 2], __m256i) {
        let [a, b] = self.halves;
        self.halves = [_mm256_add_epi64(a, self.step), _mm256_add_epi64(b, self.step)];
        let cells = cast(_mm256_shuffle_ps::<0b11_01_11_01>(cast(a), cast(b)));
        let fractions = cast(_mm256_shuffle_ps::<0b10_00_10_00>(cast(a), cast(b)));
        let low = _mm256_mullo_epi32(cells, self.scatter);
        let high = _mm256_add_epi32(low, self.scatter);
        let mix = |h| _mm256_xor_si256(h, _mm256_srli_epi32::<15>(h));
        ([mix(low), mix(high)], _mm256_srli_epi32::<{ 32 - CELL_BITS as i32 }>(fractions))
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn sample(octave: &Octave, u: &mut Axis, v: &mut Axis) -> __m256 {
    let ((hash_u, du), (hash_v, dv)) = (u.next(), v.next());
    let offsets = _mm256_or_si256(du, _mm256_slli_epi32::<16>(dv));
    let corner = |i: usize, j: usize| {
        let seeded = _mm256_xor_si256(hash_u[i], _mm256_set1_epi32(octave.seed as i32));
        let hash = _mm256_xor_si256(seeded, hash_v[j]);
        let hash = _mm256_mullo_epi32(hash, _mm256_set1_epi32(SCATTER[2] as i32));
        // Setting the top two bits of a 14-bit place takes a whole cell from it. Hash and offsets
        // are then both pairs of `i16`, and their dot product is one instruction.
        let far = _mm256_set1_epi32((i * 0xc000 + j * 0xc000_0000) as i32);
        _mm256_cvtepi32_ps(_mm256_madd_epi16(hash, _mm256_or_si256(offsets, far)))
    };
    let lerp = |a, b, t| _mm256_add_ps(a, _mm256_mul_ps(_mm256_sub_ps(b, a), t));
    let (s, t) = (fade(du), fade(dv));
    let value = lerp(lerp(corner(0, 0), corner(1, 0), s), lerp(corner(0, 1), corner(1, 1), s), t);
    _mm256_mul_ps(value, _mm256_set1_ps(octave.scale))
}

#[inline]
#[target_feature(enable = "avx2")]
fn fade(place: __m256i) -> __m256 {
    let t = _mm256_mul_ps(_mm256_cvtepi32_ps(place), _mm256_set1_ps(1.0 / (1 << CELL_BITS) as f32));
    let inner = _mm256_sub_ps(_mm256_mul_ps(t, _mm256_set1_ps(6.0)), _mm256_set1_ps(15.0));
    let outer = _mm256_add_ps(_mm256_mul_ps(inner, t), _mm256_set1_ps(10.0));
    _mm256_mul_ps(_mm256_mul_ps(_mm256_mul_ps(t, t), t), outer)
}
