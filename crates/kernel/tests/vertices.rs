//! Quads become the host's own vertices and indices.

use std::{
    fmt::Debug,
    panic::{AssertUnwindSafe, catch_unwind},
    rc::Rc,
};

use cuesta_kernel::{
    BlockId, Corner, Face, Quad, Simd, VertexError, VertexIndex, append_vertices,
    internal::append_with_material, write_vertices,
};
use fastrand::Rng;

/// Every field of a [`Corner`], with floats as bits so that −0 is not 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Vertex {
    position: [u32; 3],
    normal: [u32; 3],
    uv: [u32; 2],
    grid: [u8; 3],
    occlusion: u8,
    face: Face,
    block: BlockId,
}

fn vertex(corner: Corner) -> Vertex {
    Vertex {
        position: corner.position.map(f32::to_bits),
        normal: corner.normal.map(f32::to_bits),
        uv: corner.uv.map(f32::to_bits),
        grid: corner.grid,
        occlusion: corner.occlusion,
        face: corner.face,
        block: corner.block,
    }
}

/// Quads of any bits, in runs of one face that are from one to a few dozen long.
fn random_quads(rng: &mut Rng, count: usize) -> Vec<Quad> {
    let mut quads: Vec<Quad> = (0..count).map(|_| bytemuck::cast(rng.u64(..))).collect();
    for part in quads.chunks_mut(rng.usize(1..300)) {
        part.sort_by_key(|quad| quad.face());
    }
    quads
}

fn reference_vertices(quads: &[Quad]) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    for quad in quads {
        for (grid, occlusion) in quad.corners().into_iter().zip(quad.occlusion()) {
            let along = |axis: usize| grid[axis] - quad.min().to_array()[axis];
            let against = |axis: usize| quad.size()[axis] - along(axis);
            let uv = match quad.face() {
                Face::NegX => [along(2), against(1)],
                Face::PosX => [against(2), against(1)],
                Face::NegY => [along(0), against(2)],
                Face::PosY => [along(0), along(2)],
                Face::NegZ => [against(0), against(1)],
                Face::PosZ => [along(0), against(1)],
            };
            vertices.push(Vertex {
                position: grid.map(|n| f32::from(n).to_bits()),
                normal: quad.face().normal().map(|n| (n as f32).to_bits()),
                uv: uv.map(|n| f32::from(n).to_bits()),
                grid,
                occlusion,
                face: quad.face(),
                block: quad.block(),
            });
        }
    }
    vertices
}

fn reference_indices(quads: &[Quad], first_vertex: u64) -> Vec<u64> {
    let mut indices = Vec::new();
    for (number, quad) in (0..).zip(quads) {
        let dark = quad.occlusion();
        let start = u64::from(dark[0] + dark[2] > dark[1] + dark[3]);
        indices.extend([0, 1, 2, 2, 3, 0].map(|n| first_vertex + 4 * number + (start + n) % 4));
    }
    indices
}

fn widen<I: Copy + Into<u64>>(indices: &[I]) -> Vec<u64> {
    indices.iter().map(|&index| index.into()).collect()
}

/// Appends random quads twice on every instruction set, as vertices of the type that `convert` gives.
fn assert_matches_reference<V: PartialEq + Debug, I: VertexIndex + Into<u64>>(
    convert: impl Fn(Vertex) -> V,
) {
    let mut rng = Rng::with_seed(1);
    for count in (0..40).chain([1000, 5003]) {
        let quads = random_quads(&mut rng, count);
        let expected: Vec<V> = reference_vertices(&quads).into_iter().map(&convert).collect();
        for simd in Simd::available() {
            let mut vertices = Vec::new();
            let mut indices: Vec<I> = Vec::new();
            let (first, second) = quads.split_at(rng.usize(..=count));
            for part in [first, second] {
                let make = |corner, (): &()| convert(vertex(corner));
                append_with_material(simd, part, &mut vertices, &mut indices, |_, _| (), make);
            }
            assert!(vertices == expected, "the vertices of {count} quads on {simd}");
            assert!(
                widen(&indices) == reference_indices(&quads, 0),
                "the indices of {count} quads on {simd}"
            );
        }
    }
}

#[test]
fn any_bits_in_any_order_match_the_reference_on_every_instruction_set() {
    assert_matches_reference::<_, u16>(|vertex| vertex);
    assert_matches_reference::<_, u32>(|vertex| vertex);
}

#[test]
fn vertices_of_any_size_arrive_whole() {
    assert_matches_reference::<_, u32>(|_| ());
    assert_matches_reference::<_, u32>(|vertex| (vertex.grid, vertex.face, vertex.block));
    assert_matches_reference::<_, u32>(|vertex| [vertex.grid; 7]);
    assert_matches_reference::<_, u32>(|vertex| (vertex, vertex.grid, vertex));
    assert_matches_reference::<_, u32>(|vertex| (Box::new(vertex), vec![vertex.block]));
}

#[test]
fn indices_go_on_from_the_vertices_that_are_there() {
    let quads = random_quads(&mut Rng::with_seed(2), 9);
    let mut vertices = vec![0; 3];
    let mut indices = vec![7u32];
    let mut calls = 0;
    append_vertices(&quads, &mut vertices, &mut indices, |_| {
        calls += 1;
        calls
    })
    .unwrap();
    assert_eq!(vertices, [0, 0].into_iter().chain(0..=36).collect::<Vec<_>>());
    assert_eq!(indices[0], 7);
    assert_eq!(widen(&indices[1..]), reference_indices(&quads, 3));
}

#[test]
fn writing_fills_the_start_of_the_slices_and_no_more() {
    let mut rng = Rng::with_seed(3);
    let blank = reference_vertices(&random_quads(&mut rng, 1))[0];
    for count in 0..40 {
        let quads = random_quads(&mut rng, count);
        let mut vertices = [blank; 170];
        let mut indices = [9u16; 250];
        let written = write_vertices(&quads, &mut vertices, &mut indices, 1001, vertex).unwrap();
        assert_eq!(vertices[..written.vertices], reference_vertices(&quads));
        assert_eq!(widen(&indices[..written.indices]), reference_indices(&quads, 1001));
        assert!(vertices[written.vertices..].iter().all(|&vertex| vertex == blank));
        assert!(indices[written.indices..].iter().all(|&index| index == 9));
    }
}

#[test]
fn sixteen_bits_number_65536_vertices_and_no_more() {
    let quads = random_quads(&mut Rng::with_seed(4), 16_384);
    let mut vertices = Vec::new();
    let mut indices: Vec<u16> = Vec::new();
    append_vertices(&quads, &mut vertices, &mut indices, vertex).unwrap();
    assert!(widen(&indices) == reference_indices(&quads, 0));

    let refused = append_vertices(&quads[..1], &mut vertices, &mut indices, vertex);
    assert_eq!(refused, Err(VertexError::IndexOverflow { needed: 65_540, max: 65_536 }));
    assert_eq!((vertices.len(), indices.len()), (65_536, 98_304));
}

#[test]
fn a_first_vertex_is_refused_only_if_the_last_would_overflow() {
    let quads = random_quads(&mut Rng::with_seed(5), 5);
    let mut indices = [0u32; 30];
    let mut write = |first| write_vertices(&quads, &mut [(); 20], &mut indices, first, |_| ());
    let highest = u32::MAX as usize - 19;
    assert!(write(highest).is_ok());
    for first in [highest + 1, usize::MAX] {
        assert!(matches!(write(first), Err(VertexError::IndexOverflow { .. })));
    }
    assert_eq!(widen(&indices), reference_indices(&quads, highest as u64));
}

#[test]
fn a_short_slice_is_refused_before_anything_is_written() {
    let quads = random_quads(&mut Rng::with_seed(6), 2);
    let mut vertices = [0; 8];
    let mut indices = [0u32; 12];
    assert_eq!(
        write_vertices(&quads, &mut vertices[..7], &mut indices, 0, |_| 1),
        Err(VertexError::VerticesTooShort { needed: 8, found: 7 })
    );
    assert_eq!(
        write_vertices(&quads, &mut vertices, &mut indices[..11], 0, |_| 1),
        Err(VertexError::IndicesTooShort { needed: 12, found: 11 })
    );
    assert_eq!((vertices, indices), ([0; 8], [0; 12]));
}

#[test]
fn a_panic_leaves_the_vectors_as_they_were_and_drops_nothing_twice() {
    let quads = random_quads(&mut Rng::with_seed(7), 10);
    let shared = Rc::new(());
    let mut vertices = vec![[shared.clone(), shared.clone()]];
    let mut indices = vec![0u32];
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        append_vertices(&quads, &mut vertices, &mut indices, |_| {
            assert!(Rc::strong_count(&shared) < 13, "the sixth vertex fails");
            [shared.clone(), shared.clone()]
        })
    }));
    assert!(outcome.is_err());
    assert_eq!((vertices.len(), indices.len()), (1, 1));
    drop(vertices);
    assert_eq!(Rc::strong_count(&shared), 11);
}

#[test]
fn warm_buffers_allocate_nothing() {
    let quads = random_quads(&mut Rng::with_seed(8), 500);
    let mut vertices = Vec::new();
    let mut indices: Vec<u32> = Vec::new();
    let mut refill = || {
        vertices.clear();
        indices.clear();
        append_vertices(&quads, &mut vertices, &mut indices, vertex).unwrap();
    };
    assert_eq!(allocation_counter::measure(&mut refill).count_total, 2);
    assert_eq!(allocation_counter::measure(&mut refill).count_total, 0);
}
