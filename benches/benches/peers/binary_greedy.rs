//! binary-greedy-meshing, with its chunk's edge known at compile time.

use std::{collections::BTreeSet, hint::black_box};

use binary_greedy_meshing::{Mesher, compute_opaque_mask, compute_transparent_mask};
use cuesta_mesher::AxisOrder;
use cuesta_world::Face;

use crate::{
    contest::{Contestant, Entry, Role},
    coverage::{Coverage, Frame, Rect},
    inputs::{FIRST_SEE_THROUGH, PeerInput},
    vertices::{Buffers, Expand, ToVertices, Vertex},
};

/// Where its masks of opaque and see-through voxels come from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Masks {
    /// They are made off the clock.
    Ready,
    /// [`fill_mask`], which is faster than its helpers.
    Vectorized,
    /// The crate's own helpers.
    Helpers,
    /// It goes without, by its slower `mesh`.
    None,
}

pub(crate) fn entry(input: &PeerInput<u16>, masks: Masks, to_vertices: bool) -> Entry<'_> {
    let call = match masks {
        Masks::Ready => "fast_mesh, ready masks",
        Masks::Vectorized => "fast_mesh, vectorized masks",
        Masks::Helpers => "fast_mesh, its own masks",
        Masks::None => "mesh",
    };
    let name = format!("binary-greedy-meshing {call}, {}", input.label());
    match input.edge {
        16 => Peer::<16>::new(input, masks).into_entry(name, to_vertices),
        32 => Peer::<32>::new(input, masks).into_entry(name, to_vertices),
        _ => Peer::<62>::new(input, masks).into_entry(name, to_vertices),
    }
}

/// A word for each row of an array, with a bit for each voxel.
struct MaskPair {
    opaque: Vec<u64>,
    see_through: Vec<u64>,
}

impl MaskPair {
    fn new<const EDGE: usize>() -> Self {
        let rows = Mesher::<EDGE>::CS_P2;
        Self { opaque: vec![0; rows], see_through: vec![0; rows] }
    }

    fn fill<const EDGE: usize>(&mut self, voxels: &[u16], has_see_through: bool) {
        if has_see_through {
            // SSE2 compares only signed words.
            let is_see_through = |id| id as i16 >= FIRST_SEE_THROUGH.into();
            fill_mask::<EDGE>(voxels, &mut self.opaque, |id| id != 0 && !is_see_through(id));
            fill_mask::<EDGE>(voxels, &mut self.see_through, is_see_through);
        } else {
            fill_mask::<EDGE>(voxels, &mut self.opaque, |id| id != 0);
        }
    }
}

/// Written so that the compiler tests a vector of ids at once. One multiplication then gathers
/// eight of the answers:
///
/// ```text
/// bytes     0000000h 0000000g … 0000000b 0000000a
/// × GATHER  hgfedcba …
/// ```
#[inline(always)]
fn fill_mask<const EDGE: usize>(voxels: &[u16], mask: &mut [u64], test: impl Fn(u16) -> bool) {
    const GATHER: u64 = 0x0102_0408_1020_4080;

    let padded = EDGE + 2;
    let mut layer = [0u8; 64 * 64 + 8];
    for (ids, words) in voxels.chunks_exact(padded * padded).zip(mask.chunks_exact_mut(padded)) {
        for (byte, &id) in layer.iter_mut().zip(ids) {
            *byte = test(id).into();
        }
        for (row, word) in words.iter_mut().enumerate() {
            let groups = layer[row * padded..][..padded.next_multiple_of(8)].as_chunks().0;
            let gather = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(GATHER) >> 56;
            let bits = groups.iter().rfold(0, |bits, bytes| bits << 8 | gather(bytes));
            *word = bits & u64::MAX >> (64 - padded);
        }
    }
}

struct Peer<'a, const EDGE: usize> {
    input: &'a PeerInput<u16>,
    see_through: BTreeSet<u16>,
    masks: Masks,
    /// For each chunk, with [`Masks::Ready`].
    ready: Vec<MaskPair>,
    scratch: MaskPair,
    mesher: Mesher<EDGE>,
}

impl<'a, const EDGE: usize> Peer<'a, EDGE> {
    fn new(input: &'a PeerInput<u16>, masks: Masks) -> Self {
        let mut ready = Vec::new();
        if masks == Masks::Ready {
            for voxels in &input.arrays {
                ready.push_mut(MaskPair::new::<EDGE>()).fill::<EDGE>(voxels, input.has_see_through);
            }
        }
        let scratch = MaskPair::new::<EDGE>();
        Self {
            input,
            see_through: input.see_through(),
            masks,
            ready,
            scratch,
            mesher: Mesher::new(),
        }
    }

    fn into_entry(self, name: String, to_vertices: bool) -> Entry<'a> {
        if to_vertices {
            Entry::new(name, Role::GreedyPeer, ToVertices::new(self))
        } else {
            Entry::new(name, Role::GreedyPeer, self)
        }
    }

    /// With the face a constant, the crate's `match` on it is made at compile time.
    fn expand_group<const GROUP: u8>(&self, buffers: &mut Buffers) {
        buffers.vertices.extend(self.mesher.quads[usize::from(GROUP)].iter().map(|&quad| {
            let face = binary_greedy_meshing::Face::from(GROUP);
            face.vertices_packed(quad).map(|packed| Vertex {
                position: packed.xyz().map(|c| c as f32),
                normal: face.n().map(|c| c as f32),
                uv: [packed.u() as f32, packed.v() as f32],
                block: quad.voxel_id() as u32,
            })
        }));
    }
}

impl<const EDGE: usize> Contestant for Peer<'_, EDGE> {
    fn chunks(&self) -> usize {
        self.input.arrays.len()
    }

    fn mesh(&mut self, chunk: usize) -> usize {
        let Self { input, see_through, scratch, mesher, .. } = self;
        let voxels = &input.arrays[chunk];
        // `fast_mesh` overwrites all its scratch, so it is spared the `clear` that its manual asks for.
        mesher.quads.iter_mut().for_each(Vec::clear);
        match self.masks {
            Masks::Ready => {
                let ready = &self.ready[chunk];
                mesher.fast_mesh(voxels, &ready.opaque, &ready.see_through);
            }
            Masks::Vectorized => {
                scratch.fill::<EDGE>(voxels, input.has_see_through);
                mesher.fast_mesh(voxels, &scratch.opaque, &scratch.see_through);
            }
            Masks::Helpers => {
                let opaque = compute_opaque_mask::<EDGE>(voxels, see_through);
                let clear = input
                    .has_see_through
                    .then(|| compute_transparent_mask::<EDGE>(voxels, see_through));
                mesher.fast_mesh(voxels, &opaque, clear.as_deref().unwrap_or(&scratch.see_through));
            }
            Masks::None => {
                mesher.clear();
                mesher.mesh(voxels, see_through);
            }
        }
        black_box(&mesher.quads).iter().map(Vec::len).sum()
    }

    /// Its quads start at the corner that their winding starts from, on the face's own plane.
    fn cover(&self, chunk: usize, coverage: &mut Coverage) {
        use Face::{NegX, NegY, NegZ, PosX, PosY, PosZ};

        let frame = self.frame(chunk);
        for (face, quads) in
            [PosY, NegY, PosX, NegX, PosZ, NegZ].into_iter().zip(&self.mesher.quads)
        {
            for quad in quads {
                let [x, y, z] = quad.xyz().map(|c| c as i32);
                let w = quad.width() as i32;
                let h = quad.height() as i32;
                let (min, size) = match face {
                    PosY => ([x, y - 1, z], [w, 1, h]),
                    NegY => ([x - w, y, z], [w, 1, h]),
                    PosX => ([x - 1, y - w, z], [1, w, h]),
                    NegX => ([x, y, z], [1, w, h]),
                    PosZ => ([x - w, y, z - 1], [w, h, 1]),
                    NegZ => ([x, y, z], [w, h, 1]),
                };
                coverage.add(&frame, Rect { min, size, face, block: quad.voxel_id() as u16 });
            }
        }
    }
}

impl<const EDGE: usize> Expand for Peer<'_, EDGE> {
    fn expand(&self, _: usize, buffers: &mut Buffers) {
        self.expand_group::<0>(buffers);
        self.expand_group::<1>(buffers);
        self.expand_group::<2>(buffers);
        self.expand_group::<3>(buffers);
        self.expand_group::<4>(buffers);
        self.expand_group::<5>(buffers);
        // What its `indices` gives, without the allocation.
        buffers.index_new_quads([2, 0, 1, 1, 3, 2]);
    }

    fn frame(&self, chunk: usize) -> Frame<'_> {
        self.input.frame(chunk, AxisOrder::Zxy, 0)
    }
}
