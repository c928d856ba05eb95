//! The two triangles of each quad.

use std::mem::MaybeUninit;

use cuesta_layout::quad as layout;

use super::backend::Backend;
use crate::Quad;

/// The type of an index buffer's items: `u16` or `u32`.
pub trait VertexIndex: Copy + sealed::Sealed {}

impl VertexIndex for u16 {}
impl VertexIndex for u32 {}

mod sealed {
    use super::PATTERNS;

    pub trait Sealed: Copy + std::ops::Add<Output = Self> + 'static {
        /// How many vertices the type can number.
        const MAX_VERTICES: u64;
        /// [`PATTERNS`] in this type.
        const PATTERNS: &'static [[Self; 24]; 16];

        /// The low bits of a vertex's number.
        fn truncate(vertex: usize) -> Self;
    }

    impl Sealed for u16 {
        const MAX_VERTICES: u64 = 1 << 16;
        const PATTERNS: &'static [[Self; 24]; 16] = &PATTERNS;

        #[inline(always)]
        fn truncate(vertex: usize) -> Self {
            vertex as Self
        }
    }

    impl Sealed for u32 {
        const MAX_VERTICES: u64 = 1 << 32;
        const PATTERNS: &'static [[Self; 24]; 16] = &{
            let mut wide = [[0; 24]; 16];
            let mut i = 0;
            while i < 16 * 24 {
                wide[i / 24][i % 24] = PATTERNS[i / 24][i % 24] as u32;
                i += 1;
            }
            wide
        };

        #[inline(always)]
        fn truncate(vertex: usize) -> Self {
            vertex as Self
        }
    }
}

/// The indices of four quads in a row. Bit `n` of the table's index says that quad `n` is flipped:
/// split from corner 1 to 3, and not from 0 to 2.
const PATTERNS: [[u16; 24]; 16] = {
    const TRIANGLES: [[u16; 6]; 2] = [[0, 1, 2, 2, 3, 0], [1, 2, 3, 3, 0, 1]];
    let mut patterns = [[0; 24]; 16];
    let mut i = 0;
    while i < 16 * 24 {
        let flips = i / 24;
        let index = i % 24;
        let quad = index / 6;
        patterns[flips][index] = 4 * quad as u16 + TRIANGLES[flips >> quad & 1][index % 6];
        i += 1;
    }
    patterns
};

/// Whether a quad is flipped, for each value of its occlusion field. It is split along the lighter
/// diagonal. That depends on the shadow and not on the axes, so a scene looks the same in all four
/// turns.
const IS_FLIPPED: [bool; 256] = {
    let mut table = [false; 256];
    let mut occlusion = 0;
    while occlusion < 256 {
        let first_diagonal = (occlusion & 3) + (occlusion >> 6);
        let second_diagonal = (occlusion >> 2 & 3) + (occlusion >> 4 & 3);
        table[occlusion] = first_diagonal > second_diagonal;
        occlusion += 1;
    }
    table
};

#[inline(always)]
pub(super) fn is_flipped(quad: Quad) -> bool {
    IS_FLIPPED[layout::OCCLUSION.get(quad.words()) as usize]
}

/// Fills `indices`, which has six for each quad. The last vertex's number must fit in `I`.
#[inline(always)]
pub(super) fn fill_indices<I: VertexIndex>(
    backend: impl Backend,
    quads: &[Quad],
    indices: &mut [MaybeUninit<I>],
    mut first_vertex: usize,
) {
    // Four quads have 24 indices, which fill whole SIMD vectors.
    let (groups, last_quads) = quads.as_chunks::<4>();
    let (group_indices, last_indices) = indices.as_chunks_mut::<24>();
    for (&group, indices) in groups.iter().zip(group_indices) {
        offset(&I::PATTERNS[backend.flips(group)], first_vertex, indices);
        first_vertex += 16;
    }
    for (&quad, indices) in last_quads.iter().zip(last_indices.as_chunks_mut::<6>().0) {
        offset(&I::PATTERNS[usize::from(is_flipped(quad))], first_vertex, indices);
        first_vertex += 4;
    }
}

/// Writes the start of a pattern, counting from `first_vertex`.
#[inline(always)]
fn offset<I: VertexIndex, const N: usize>(
    pattern: &[I; 24],
    first_vertex: usize,
    indices: &mut [MaybeUninit<I>; N],
) {
    for i in 0..N {
        indices[i].write(I::truncate(first_vertex) + pattern[i]);
    }
}
