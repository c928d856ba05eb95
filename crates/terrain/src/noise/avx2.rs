//! An octave for eight samples at a time, with the same bits as the portable code.

#![allow(unsafe_code, reason = "a SIMD kernel")]

use std::arch::x86_64::*;

use bytemuck::cast;
use cuesta_mesher::Simd;
use cuesta_world::Samples;

use super::octave::{CELL_BITS, FADE, HASH_CORNER, HASH_U, HASH_V, Octave};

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

    let grid = octave.lattice_grid(samples);
    let scale = _mm256_set1_ps(octave.scale);
    let mut first = [0, 1].map(|axis| Axis::new(grid.start[axis], grid.across[axis]));
    let across = grid.across.map(|step| _mm256_set1_epi64x(step.wrapping_mul(8)));
    for (_, row) in samples.rows(heights) {
        let [mut u, mut v] = first;
        // Each step of a sample waits for the one before it. Finding the next group's corners while
        // this group is blended gives the processor two chains to work on.
        let mut corners = Corners::new(u, v);
        let (groups, rest) = row.as_chunks_mut::<8>();
        for heights in groups {
            u = u.moved(across[0]);
            v = v.moved(across[1]);
            let value = std::mem::replace(&mut corners, Corners::new(u, v)).blend();
            *heights = cast(_mm256_add_ps(cast(*heights), _mm256_mul_ps(value, scale)));
        }
        if !rest.is_empty() {
            let last: [f32; 8] = cast(_mm256_mul_ps(corners.blend(), scale));
            for (height, value) in rest.iter_mut().zip(last) {
                *height += value;
            }
        }
        first = [
            first[0].moved(_mm256_set1_epi64x(grid.down[0])),
            first[1].moved(_mm256_set1_epi64x(grid.down[1])),
        ];
    }
}

/// One lattice coordinate of eight samples, split so that one shuffle puts them in order.
#[derive(Clone, Copy)]
struct Axis {
    /// Samples 0, 1, 4 and 5.
    first: __m256i,
    /// Samples 2, 3, 6 and 7.
    second: __m256i,
}

/// The portable code's `Interval`, for eight samples.
struct Intervals {
    hashes: [__m256i; 2],
    fractions: __m256i,
}

impl Axis {
    fn new(start: i64, step: i64) -> Self {
        let at = |samples: [i64; 4]| {
            cast(samples.map(|sample| start.wrapping_add(step.wrapping_mul(sample))))
        };
        Self { first: at([0, 1, 4, 5]), second: at([2, 3, 6, 7]) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn moved(self, by: __m256i) -> Self {
        Self { first: _mm256_add_epi64(self.first, by), second: _mm256_add_epi64(self.second, by) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn intervals(self, multiplier: u32) -> Intervals {
        let multiplier = _mm256_set1_epi32(multiplier as i32);
        // The high halves of the 32.32 coordinates, and then the low halves.
        let cells = cast(_mm256_shuffle_ps::<0b11_01_11_01>(cast(self.first), cast(self.second)));
        let fractions =
            cast(_mm256_shuffle_ps::<0b10_00_10_00>(cast(self.first), cast(self.second)));
        let low = _mm256_mullo_epi32(cells, multiplier);
        let high = _mm256_add_epi32(low, multiplier);
        let mix = |hash| _mm256_xor_si256(hash, _mm256_srli_epi32::<15>(hash));
        Intervals {
            hashes: [mix(low), mix(high)],
            fractions: _mm256_srli_epi32::<{ 32 - CELL_BITS as i32 }>(fractions),
        }
    }
}

/// For eight samples: the dot product at each corner of their cells, and their fractions along u and v.
struct Corners {
    dots: [__m256i; 4],
    fractions: [__m256i; 2],
}

impl Corners {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new(u: Axis, v: Axis) -> Self {
        let u = u.intervals(HASH_U);
        let v = v.intervals(HASH_V);
        let offsets = _mm256_or_si256(u.fractions, _mm256_slli_epi32::<16>(v.fractions));
        let dot = |i: usize, j: usize| {
            let hash = _mm256_xor_si256(u.hashes[i], v.hashes[j]);
            let hash = _mm256_mullo_epi32(hash, _mm256_set1_epi32(HASH_CORNER as i32));
            // Setting the top two bits of a 14-bit fraction takes a whole cell from it. Hash and
            // offsets are then both pairs of `i16`, and their dot product is one instruction.
            let far = _mm256_set1_epi32((i * 0xc000 + j * 0xc000_0000) as i32);
            _mm256_madd_epi16(hash, _mm256_or_si256(offsets, far))
        };
        Self {
            dots: [dot(0, 0), dot(1, 0), dot(0, 1), dot(1, 1)],
            fractions: [u.fractions, v.fractions],
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn blend(self) -> __m256 {
        let dot = |corner: usize| _mm256_cvtepi32_ps(self.dots[corner]);
        let lerp = |a, b, t| _mm256_add_ps(a, _mm256_mul_ps(_mm256_sub_ps(b, a), t));
        let s = fade(self.fractions[0]);
        let t = fade(self.fractions[1]);
        lerp(lerp(dot(0), dot(1), s), lerp(dot(2), dot(3), s), t)
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn fade(fraction: __m256i) -> __m256 {
    let t = _mm256_cvtepi32_ps(fraction);
    let inner = _mm256_add_ps(_mm256_mul_ps(t, _mm256_set1_ps(FADE[0])), _mm256_set1_ps(FADE[1]));
    let outer = _mm256_add_ps(_mm256_mul_ps(inner, t), _mm256_set1_ps(FADE[2]));
    _mm256_mul_ps(_mm256_mul_ps(_mm256_mul_ps(t, t), t), outer)
}
