//! The loop from quads to vertices, compiled for each face and instruction set.
#![allow(unsafe_code, reason = "a SIMD kernel, which writes to memory that is not initialised")]

use std::mem::MaybeUninit;

use cuesta_layout::quad as layout;

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use super::{
    Corner, VertexIndex,
    backend::{Backend, Portable},
    corner::corners,
    indices::fill_indices,
};
use crate::{BlockId, Face, Quad, Simd};

/// [`append_vertices`](super::append_vertices) with a look-up that a quad's four vertices share:
/// `vertex` is handed what `material` gave. The caller sees to it that `I` can number them all.
pub fn append_with_material<M, V, I: VertexIndex>(
    simd: Simd,
    quads: &[Quad],
    vertices: &mut Vec<V>,
    indices: &mut Vec<I>,
    material: impl FnMut(BlockId, Face) -> M,
    vertex: impl FnMut(Corner, &M) -> V,
) {
    let vertex_count = 4 * quads.len();
    let index_count = 6 * quads.len();
    vertices.reserve(vertex_count);
    indices.reserve(index_count);
    let output = Output {
        first_vertex: vertices.len(),
        vertices: &mut vertices.spare_capacity_mut()[..vertex_count],
        indices: &mut indices.spare_capacity_mut()[..index_count],
    };
    dispatch(simd, quads, output, Callbacks { material, vertex });
    // SAFETY: `dispatch` returned, so it has initialised all of both slices.
    unsafe {
        vertices.set_len(vertices.len() + vertex_count);
        indices.set_len(indices.len() + index_count);
    }
}

/// Fills the start of two slices, which must be long enough.
pub(super) fn overwrite<V: Copy, I: VertexIndex>(
    quads: &[Quad],
    vertices: &mut [V],
    indices: &mut [I],
    first_vertex: usize,
    vertex: impl FnMut(Corner, &()) -> V,
) {
    let vertices: *mut [V] = &mut vertices[..4 * quads.len()];
    let indices: *mut [I] = &mut indices[..6 * quads.len()];
    // SAFETY: `MaybeUninit<T>` has the layout of `T`, and `dispatch` stores only whole, valid values.
    let output = unsafe {
        Output {
            vertices: &mut *(vertices as *mut [MaybeUninit<V>]),
            indices: &mut *(indices as *mut [MaybeUninit<I>]),
            first_vertex,
        }
    };
    dispatch(Simd::detect(), quads, output, Callbacks { material: |_, _| (), vertex });
}

/// Room for exactly four vertices and six indices for each quad.
struct Output<'a, V, I> {
    vertices: &'a mut [MaybeUninit<V>],
    indices: &'a mut [MaybeUninit<I>],
    first_vertex: usize,
}

/// The caller's closures. `material` runs once for each quad, and `vertex` for each corner.
struct Callbacks<F, G> {
    material: F,
    vertex: G,
}

/// Turns a quad's corners into vertices.
trait MakeVertices<V> {
    fn make(
        &mut self,
        backend: impl Backend,
        corners: [Corner; 4],
        slots: &mut [MaybeUninit<V>; 4],
    );
}

impl<M, V, F, G> MakeVertices<V> for Callbacks<F, G>
where
    F: FnMut(BlockId, Face) -> M,
    G: FnMut(Corner, &M) -> V,
{
    #[inline(always)]
    fn make(
        &mut self,
        backend: impl Backend,
        corners: [Corner; 4],
        slots: &mut [MaybeUninit<V>; 4],
    ) {
        let material = (self.material)(corners[0].block, corners[0].face);
        // Not a loop, which the compiler would leave rolled up around a long closure.
        backend.store((self.vertex)(corners[0], &material), &mut slots[0]);
        backend.store((self.vertex)(corners[1], &material), &mut slots[1]);
        backend.store((self.vertex)(corners[2], &material), &mut slots[2]);
        backend.store((self.vertex)(corners[3], &material), &mut slots[3]);
    }
}

/// Initialises all of `output`, unless a closure panics.
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables, reason = "there is one backend"))]
fn dispatch<V, I: VertexIndex>(
    simd: Simd,
    quads: &[Quad],
    output: Output<V, I>,
    maker: impl MakeVertices<V>,
) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = Avx2::new(simd) {
        return if simd.is_avx512() {
            // SAFETY: `simd` proves that the processor has these instructions.
            unsafe { expand_avx512(avx2, quads, output, maker) }
        } else {
            // SAFETY: the same.
            unsafe { expand_avx2(avx2, quads, output, maker) }
        };
    }
    expand(Portable, quads, output, maker);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2")]
fn expand_avx2<V, I: VertexIndex>(
    avx2: Avx2,
    quads: &[Quad],
    output: Output<V, I>,
    maker: impl MakeVertices<V>,
) {
    expand(avx2, quads, output, maker);
}

/// The same code, but the compiler has twice the registers, and better shuffles.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi")]
fn expand_avx512<V, I: VertexIndex>(
    avx2: Avx2,
    quads: &[Quad],
    output: Output<V, I>,
    maker: impl MakeVertices<V>,
) {
    expand(avx2, quads, output, maker);
}

#[inline(always)]
fn expand<V, I: VertexIndex>(
    backend: impl Backend,
    mut quads: &[Quad],
    output: Output<V, I>,
    mut maker: impl MakeVertices<V>,
) {
    fill_indices(backend, quads, output.indices, output.first_vertex);

    let mut unfilled = output.vertices.as_chunks_mut::<4>().0;
    while let Some(&first) = quads.first() {
        let (run, later_quads) = quads.split_at(run_length(quads, first));
        let (slots, later_slots) = unfilled.split_at_mut(run.len());
        // Each arm is a copy of the loop in which the face is a constant.
        match first.face() {
            Face::NegX => expand_run(backend, run, Face::NegX, slots, &mut maker),
            Face::PosX => expand_run(backend, run, Face::PosX, slots, &mut maker),
            Face::NegY => expand_run(backend, run, Face::NegY, slots, &mut maker),
            Face::PosY => expand_run(backend, run, Face::PosY, slots, &mut maker),
            Face::NegZ => expand_run(backend, run, Face::NegZ, slots, &mut maker),
            Face::PosZ => expand_run(backend, run, Face::PosZ, slots, &mut maker),
        }
        quads = later_quads;
        unfilled = later_slots;
    }
}

/// How many quads at the start have the same face bits as `first`.
#[inline(always)]
fn run_length(quads: &[Quad], first: Quad) -> usize {
    /// This many are compared at once, by SIMD.
    const GROUP: usize = 8;
    const FACE_BITS: u64 = (layout::FACE.mask() as u64) << (32 * layout::FACE.word);

    let difference = |quad: &Quad| (quad.0 ^ first.0) & FACE_BITS;
    let is_same =
        |group: &&[Quad; GROUP]| group.iter().fold(0, |any, quad| any | difference(quad)) == 0;
    let in_groups = GROUP * quads.as_chunks().0.iter().take_while(is_same).count();
    in_groups + quads[in_groups..].iter().take_while(|quad| difference(quad) == 0).count()
}

#[inline(always)]
fn expand_run<V>(
    backend: impl Backend,
    quads: &[Quad],
    face: Face,
    slots: &mut [[MaybeUninit<V>; 4]],
    maker: &mut impl MakeVertices<V>,
) {
    for (&quad, slots) in quads.iter().zip(slots) {
        maker.make(backend, corners(backend, quad, face), slots);
    }
}
