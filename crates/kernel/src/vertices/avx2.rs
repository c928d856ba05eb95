//! The steps from quads to vertices, in AVX2.
#![allow(unsafe_code, reason = "a SIMD kernel")]

use std::{arch::x86_64::*, mem::MaybeUninit, ptr};

use bytemuck::cast;
use cuesta_layout::{Field, quad as layout};

use super::{
    backend::Backend,
    bounds::{Bound, Bounds, texture_axes},
};
use crate::{Face, Quad, Simd, mesh::quad::tangents};

/// Proof that this processor has AVX2.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    #[inline]
    pub(super) fn new(simd: Simd) -> Option<Self> {
        simd.is_avx2().then_some(Self(()))
    }

    #[inline(always)]
    fn unpack(self, quad: Quad, fields: &LaneFields) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let word = _mm256_set1_epi32(quad.words()[0] as i32);
            let shifted = _mm256_srlv_epi32(word, cast(fields.shifts));
            _mm256_add_epi32(_mm256_and_si256(shifted, cast(fields.masks)), cast(fields.offsets))
        }
    }

    /// The occlusion of each of four quads at one corner, which is numbered `u + 2 * v`.
    #[inline(always)]
    fn occlusion(self, quads: [Quad; 4], corner: u32) -> __m256i {
        let shift = 32 * layout::OCCLUSION.word as u32 + layout::OCCLUSION.shift + 2 * corner;
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let shifted = _mm256_srlv_epi64(cast(quads), _mm256_set1_epi64x(shift.into()));
            _mm256_and_si256(shifted, _mm256_set1_epi64x(3))
        }
    }
}

impl Backend for Avx2 {
    #[inline(always)]
    fn bounds(self, quad: Quad, face: Face) -> Bounds<Bound> {
        let min = self.unpack(quad, &LaneFields::min(face));
        let size = self.unpack(quad, &LaneFields::size(face));
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let max = _mm256_add_epi32(min, size);
            Bounds { min: cast(_mm256_cvtepi32_ps(min)), max: cast(_mm256_cvtepi32_ps(max)) }
        }
    }

    #[inline(always)]
    fn flips(self, quads: [Quad; 4]) -> usize {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let first = _mm256_add_epi64(self.occlusion(quads, 0), self.occlusion(quads, 3));
            let second = _mm256_add_epi64(self.occlusion(quads, 1), self.occlusion(quads, 2));
            _mm256_movemask_pd(cast(_mm256_cmpgt_epi64(first, second))) as usize
        }
    }

    /// Copies the start of the vertex as whole vectors. The compiler then builds those by blending
    /// the bounds, where it would otherwise take each float out and store it alone.
    #[inline(always)]
    fn store<V>(self, vertex: V, slot: &mut MaybeUninit<V>) {
        let size = size_of::<V>();
        if size < size_of::<__m128>() {
            // The compiler does better by making the vertices of several quads at once.
            slot.write(vertex);
            return;
        }
        let vertex = MaybeUninit::new(vertex);
        let from = vertex.as_ptr().cast::<u8>();
        let to = slot.as_mut_ptr().cast::<u8>();
        let mut copied = 0;
        // SAFETY: both pointers are to `size` bytes, which do not overlap, and no copy goes further.
        unsafe {
            if size >= size_of::<__m256>() {
                copy_as::<__m256>(from, to);
                copied += size_of::<__m256>();
            }
            if size - copied >= size_of::<__m128>() {
                copy_as::<__m128>(from.add(copied), to.add(copied));
                copied += size_of::<__m128>();
            }
            ptr::copy_nonoverlapping(from.add(copied), to.add(copied), size - copied);
        }
    }
}

/// Copies bytes with one load and one store of a `T`. They may be padding, or parts of pointers.
///
/// # Safety
/// `from` must be readable, and `to` writable, for the size of a `T`. Neither need be aligned.
#[inline(always)]
unsafe fn copy_as<T: Copy>(from: *const u8, to: *mut u8) {
    /// Unlike `read_unaligned`, reading this field keeps the type in the compiled code.
    #[repr(C, packed)]
    struct Unaligned<T>(MaybeUninit<T>);

    // SAFETY: the caller vouches for the size. `Unaligned` holds any bytes, at any address.
    unsafe { (*to.cast::<Unaligned<T>>()).0 = (*from.cast::<Unaligned<T>>()).0 }
}

/// What each lane of a [`Bound`] takes from a quad's low word: `(word >> shift & mask) + offset`.
/// The face is always a constant, so the compiler works these out.
///
/// ```text
/// lane    0       1       2       3  4  5   6      7
/// min     x       y       z       0  0  0   0      0
/// size    along x along y along z 0  0  0   width  height
/// ```
#[derive(Default)]
struct LaneFields {
    shifts: [u32; 8],
    masks: [u32; 8],
    offsets: [u32; 8],
}

impl LaneFields {
    const FIRST_UV_LANE: usize = std::mem::offset_of!(Bound, uv) / size_of::<f32>();

    #[inline(always)]
    fn min(face: Face) -> Self {
        let mut lanes = Self::default();
        lanes.set(0, layout::X, 0);
        lanes.set(1, layout::Y, 0);
        lanes.set(2, layout::Z, 0);
        lanes.offsets[face.axis()] = face.is_positive().into();
        lanes
    }

    #[inline(always)]
    fn size(face: Face) -> Self {
        let [u, v] = tangents(face);
        let [right, down] = texture_axes(face);
        let extent = |axis: usize| if axis == u { layout::EXTENT_U } else { layout::EXTENT_V };
        let mut lanes = Self::default();
        lanes.set(u, extent(u), 1);
        lanes.set(v, extent(v), 1);
        lanes.set(Self::FIRST_UV_LANE, extent(right), 1);
        lanes.set(Self::FIRST_UV_LANE + 1, extent(down), 1);
        lanes
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, field: Field, offset: u32) {
        debug_assert_eq!(field.word, 0);
        self.shifts[lane] = field.shift;
        self.masks[lane] = field.max;
        self.offsets[lane] = offset;
    }
}
