//! An octave for eight samples at a time, with the same bits as the portable code.

#![allow(unsafe_code, reason = "a SIMD kernel")]

use std::arch::x86_64::*;

use bytemuck::cast;
use cuesta_mesher::Simd;

use cuesta_world::Samples;

use super::octave::{CELL_BITS, FADE, Octave, SCATTER};

pub(super) fn add(simd: Simd, octave: &Octave, samples: Samples, heights: &mut [f32]) {
    assert!(simd.is_avx2());
    // SAFETY: such a `Simd` exists only on a processor that has AVX2.
    unsafe { kernel(octave, samples, heights) }
}

#[target_feature(enable = "avx2")]
fn kernel(octave: &Octave, samples: Samples, heights: &mut [f32]) {
    // The loop spills vectors. If the stack happens to put one across a page boundary, it runs at
    // half speed; an over-aligned local makes the compiler align the whole frame.
    #[repr(align(32))]
    struct AlignFrame(#[allow(dead_code, reason = "only its address matters")] u8);
    std::hint::black_box(&mut AlignFrame(0));

    let (walk, scale) = (octave.walk(samples), _mm256_set1_ps(octave.scale));
    let mut first = [0, 1].map(|axis| Axis::new(walk.start[axis], walk.across[axis]));
    let across = walk.across.map(|step| _mm256_set1_epi64x(step.wrapping_mul(8)));
    for (_, row) in samples.rows(heights) {
        let [mut u, mut v] = first;
        // Each step of a sample waits for the one before it. Finding the next group's corners while
        // this group is blended gives the processor two chains to work on.
        let mut corners = Corners::new(u, v);
        let (groups, rest) = row.as_chunks_mut::<8>();
        for heights in groups {
            (u, v) = (u.moved(across[0]), v.moved(across[1]));
            let value = std::mem::replace(&mut corners, Corners::new(u, v)).blend();
            *heights = cast(_mm256_add_ps(cast(*heights), _mm256_mul_ps(value, scale)));
        }
        if !rest.is_empty() {
            let last: [f32; 8] = cast(_mm256_mul_ps(corners.blend(), scale));
            rest.iter_mut().zip(last).for_each(|(height, value)| *height += value);
        }
        first = [
            first[0].moved(_mm256_set1_epi64x(walk.down[0])),
            first[1].moved(_mm256_set1_epi64x(walk.down[1])),
        ];
    }
}

/// One lattice coordinate of eight samples: numbers 0, 1, 4, 5 and 2, 3, 6, 7, which is the order
/// from which one shuffle gives 0 to 7.
#[derive(Clone, Copy)]
struct Axis(__m256i, __m256i);

impl Axis {
    fn new(start: i64, step: i64) -> Self {
        let at = |samples: [i64; 4]| {
            cast(samples.map(|sample| start.wrapping_add(step.wrapping_mul(sample))))
        };
        Self(at([0, 1, 4, 5]), at([2, 3, 6, 7]))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn moved(self, by: __m256i) -> Self {
        Self(_mm256_add_epi64(self.0, by), _mm256_add_epi64(self.1, by))
    }

    /// As `split` in the portable code.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn split(self, scatter: u32) -> ([__m256i; 2], __m256i) {
        let (Self(a, b), scatter) = (self, _mm256_set1_epi32(scatter as i32));
        let cells = cast(_mm256_shuffle_ps::<0b11_01_11_01>(cast(a), cast(b)));
        let fractions = cast(_mm256_shuffle_ps::<0b10_00_10_00>(cast(a), cast(b)));
        let low = _mm256_mullo_epi32(cells, scatter);
        let high = _mm256_add_epi32(low, scatter);
        let mix = |h| _mm256_xor_si256(h, _mm256_srli_epi32::<15>(h));
        ([mix(low), mix(high)], _mm256_srli_epi32::<{ 32 - CELL_BITS as i32 }>(fractions))
    }
}

/// What each corner of their cells gives eight samples, and their places in those cells.
struct Corners {
    dots: [__m256i; 4],
    places: [__m256i; 2],
}

impl Corners {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new(u: Axis, v: Axis) -> Self {
        let ((hash_u, du), (hash_v, dv)) = (u.split(SCATTER[0]), v.split(SCATTER[1]));
        let offsets = _mm256_or_si256(du, _mm256_slli_epi32::<16>(dv));
        let dot = |i: usize, j: usize| {
            let hash = _mm256_xor_si256(hash_u[i], hash_v[j]);
            let hash = _mm256_mullo_epi32(hash, _mm256_set1_epi32(SCATTER[2] as i32));
            // Setting the top two bits of a 14-bit place takes a whole cell from it. Hash and
            // offsets are then both pairs of `i16`, and their dot product is one instruction.
            let far = _mm256_set1_epi32((i * 0xc000 + j * 0xc000_0000) as i32);
            _mm256_madd_epi16(hash, _mm256_or_si256(offsets, far))
        };
        Self { dots: [dot(0, 0), dot(1, 0), dot(0, 1), dot(1, 1)], places: [du, dv] }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn blend(self) -> __m256 {
        let dot = |corner: usize| _mm256_cvtepi32_ps(self.dots[corner]);
        let lerp = |a, b, t| _mm256_add_ps(a, _mm256_mul_ps(_mm256_sub_ps(b, a), t));
        let (s, t) = (fade(self.places[0]), fade(self.places[1]));
        lerp(lerp(dot(0), dot(1), s), lerp(dot(2), dot(3), s), t)
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn fade(place: __m256i) -> __m256 {
    let t = _mm256_cvtepi32_ps(place);
    let inner = _mm256_add_ps(_mm256_mul_ps(t, _mm256_set1_ps(FADE[0])), _mm256_set1_ps(FADE[1]));
    let outer = _mm256_add_ps(_mm256_mul_ps(inner, t), _mm256_set1_ps(FADE[2]));
    _mm256_mul_ps(_mm256_mul_ps(_mm256_mul_ps(t, t), t), outer)
}
