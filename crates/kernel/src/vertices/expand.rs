//! The loop from quads to vertices, compiled for each face and instruction set.
#![allow(unsafe_code, reason = "a SIMD kernel, which writes to memory that is not initialised")]

use std::mem::MaybeUninit;

use cuesta_layout::quad as layout;

use super::{Corner, VertexIndex, corner::corners, indices::fill_indices};
use crate::{Face, Quad, Simd};

/// Room for exactly four vertices and six indices for each quad.
struct Output<'a, V, I> {
    vertices: &'a mut [MaybeUninit<V>],
    indices: &'a mut [MaybeUninit<I>],
    first_vertex: usize,
}

pub(super) fn append<V, I: VertexIndex>(
    quads: &[Quad],
    vertices: &mut Vec<V>,
    indices: &mut Vec<I>,
    vertex: impl FnMut(Corner) -> V,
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
    dispatch(quads, output, vertex);
    // SAFETY: `dispatch` returned, so it has initialised all of both slices.
    unsafe {
        vertices.set_len(vertices.len() + vertex_count);
        indices.set_len(indices.len() + index_count);
    }
}

pub(super) fn write<V: Copy, I: VertexIndex>(
    quads: &[Quad],
    vertices: &mut [V],
    indices: &mut [I],
    first_vertex: usize,
    vertex: impl FnMut(Corner) -> V,
) {
    let vertices: *mut [V] = &mut vertices[..4 * quads.len()];
    let indices: *mut [I] = &mut indices[..6 * quads.len()];
    // SAFETY: `MaybeUninit<T>` has the layout of `T`, and `dispatch` stores only initialised values.
    let output = unsafe {
        Output {
            vertices: &mut *(vertices as *mut [MaybeUninit<V>]),
            indices: &mut *(indices as *mut [MaybeUninit<I>]),
            first_vertex,
        }
    };
    dispatch(quads, output, vertex);
}

fn dispatch<V, I: VertexIndex>(
    quads: &[Quad],
    output: Output<V, I>,
    vertex: impl FnMut(Corner) -> V,
) {
    #[cfg(target_arch = "x86_64")]
    if Simd::detect().is_avx2() {
        // SAFETY: the processor has these instructions.
        return unsafe { expand_avx2(quads, output, vertex) };
    }
    expand(quads, output, vertex);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2")]
fn expand_avx2<V, I: VertexIndex>(
    quads: &[Quad],
    output: Output<V, I>,
    vertex: impl FnMut(Corner) -> V,
) {
    expand(quads, output, vertex);
}

#[inline(always)]
fn expand<V, I: VertexIndex>(
    mut quads: &[Quad],
    output: Output<V, I>,
    mut vertex: impl FnMut(Corner) -> V,
) {
    fill_indices(quads, output.indices, output.first_vertex);
    let mut vertices = output.vertices.as_chunks_mut::<4>().0;
    while let Some(first) = quads.first() {
        let (run, room);
        (run, quads) = quads.split_at(run_length(quads));
        (room, vertices) = vertices.split_at_mut(run.len());
        match first.face() {
            Face::NegX => expand_run(run, Face::NegX, room, &mut vertex),
            Face::PosX => expand_run(run, Face::PosX, room, &mut vertex),
            Face::NegY => expand_run(run, Face::NegY, room, &mut vertex),
            Face::PosY => expand_run(run, Face::PosY, room, &mut vertex),
            Face::NegZ => expand_run(run, Face::NegZ, room, &mut vertex),
            Face::PosZ => expand_run(run, Face::PosZ, room, &mut vertex),
        }
    }
}

#[inline(always)]
fn run_length(quads: &[Quad]) -> usize {
    let differs = |quad: &Quad| (quad.0 ^ quads[0].0) & u64::from(layout::FACE.mask()) << 32;
    let mut length = 0;
    for group in quads.as_chunks::<8>().0 {
        if group.iter().fold(0, |any, quad| any | differs(quad)) != 0 {
            break;
        }
        length += 8;
    }
    length + quads[length..].iter().take_while(|quad| differs(quad) == 0).count()
}

#[inline(always)]
fn expand_run<V>(
    quads: &[Quad],
    face: Face,
    vertices: &mut [[MaybeUninit<V>; 4]],
    vertex: &mut impl FnMut(Corner) -> V,
) {
    for (&quad, vertices) in quads.iter().zip(vertices) {
        let [a, b, c, d] = corners(quad, face);
        vertices[0].write(vertex(a));
        vertices[1].write(vertex(b));
        vertices[2].write(vertex(c));
        vertices[3].write(vertex(d));
    }
}
