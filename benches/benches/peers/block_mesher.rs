//! block-mesh and block-mesh-bgm, which share their types, with the chunk's shape known at compile
//! time.

use std::{array::from_fn, hint::black_box};

use block_mesh::{
    GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG as CONFIG, UnitQuadBuffer,
    UnorientedQuad, Voxel, VoxelVisibility, greedy_quads,
    ndshape::{ConstShape, ConstShape3u32},
    visible_block_faces,
};
use block_mesh_bgm::{BinaryGreedyQuadsBuffer, binary_greedy_quads, binary_greedy_quads_ao_safe};
use cuesta_mesher::{AxisOrder, bytemuck};
use cuesta_world::Face;

use crate::{
    contest::{Contestant, Entry, Role},
    coverage::{Coverage, Frame, Rect},
    inputs::{FIRST_SEE_THROUGH, PeerInput},
    vertices::{Buffers, Expand, ToVertices, Vertex},
};

/// Which function is called.
#[derive(Clone, Copy)]
pub(crate) enum Call {
    Binary,
    /// At edge 62, version 0.2.4 overflows a shift, and merges as `Binary` does.
    BinaryAoSafe,
    Greedy,
    VisibleFaces,
}

/// `u8` or `u16`.
pub(crate) trait Id: bytemuck::Pod + Ord + From<u8> + Into<u16> {}

impl Id for u8 {}
impl Id for u16 {}

pub(crate) fn entry<I: Id>(input: &PeerInput<I>, call: Call, to_vertices: bool) -> Entry<'_> {
    match (input.edge, input.has_see_through) {
        (16, false) => Peer::<I, 18, false>::entry(input, call, to_vertices),
        (16, true) => Peer::<I, 18, true>::entry(input, call, to_vertices),
        (32, false) => Peer::<I, 34, false>::entry(input, call, to_vertices),
        (32, true) => Peer::<I, 34, true>::entry(input, call, to_vertices),
        (_, false) => Peer::<I, 64, false>::entry(input, call, to_vertices),
        (_, true) => Peer::<I, 64, true>::entry(input, call, to_vertices),
    }
}

/// Without `SEE_THROUGH`, the compiler can drop the test for such blocks.
#[derive(Clone, Copy, bytemuck::TransparentWrapper)]
#[bytemuck(crate = "cuesta_mesher::bytemuck")]
#[repr(transparent)]
struct Cube<I, const SEE_THROUGH: bool>(I);

impl<I: Id, const SEE_THROUGH: bool> Voxel for Cube<I, SEE_THROUGH> {
    #[inline]
    fn get_visibility(&self) -> VoxelVisibility {
        if self.0 == I::from(0) {
            VoxelVisibility::Empty
        } else if SEE_THROUGH && self.0 >= I::from(FIRST_SEE_THROUGH) {
            VoxelVisibility::Translucent
        } else {
            VoxelVisibility::Opaque
        }
    }
}

impl<I: Id, const SEE_THROUGH: bool> MergeVoxel for Cube<I, SEE_THROUGH> {
    type MergeValue = I;

    #[inline]
    fn merge_value(&self) -> I {
        self.0
    }
}

/// On chunks of `PADDED` − 2. Only the buffer of its own call is used.
struct Peer<'a, I, const PADDED: u32, const SEE_THROUGH: bool> {
    input: &'a PeerInput<I>,
    call: Call,
    binary: BinaryGreedyQuadsBuffer,
    greedy: GreedyQuadsBuffer,
    units: UnitQuadBuffer,
}

impl<'a, I: Id, const PADDED: u32, const SEE_THROUGH: bool> Peer<'a, I, PADDED, SEE_THROUGH> {
    fn entry(input: &'a PeerInput<I>, call: Call, to_vertices: bool) -> Entry<'a> {
        let (name, role) = match call {
            Call::Binary => ("block-mesh-bgm binary_greedy_quads", Role::GreedyPeer),
            Call::BinaryAoSafe => {
                ("block-mesh-bgm binary_greedy_quads_ao_safe", Role::OcclusionPeer)
            }
            Call::Greedy => ("block-mesh greedy_quads", Role::GreedyPeer),
            Call::VisibleFaces => ("block-mesh visible_block_faces", Role::CulledPeer),
        };
        let name = format!("{name}, {}", input.label());
        let peer = Self {
            input,
            call,
            binary: BinaryGreedyQuadsBuffer::new(),
            greedy: GreedyQuadsBuffer::new(PADDED.pow(3) as usize),
            units: UnitQuadBuffer::new(),
        };
        if to_vertices {
            Entry::new(name, role, ToVertices::new(peer))
        } else {
            Entry::new(name, role, peer)
        }
    }

    fn merged(&self, group: usize) -> &[UnorientedQuad] {
        match self.call {
            Call::Binary | Call::BinaryAoSafe => &self.binary.quads.groups[group],
            Call::Greedy | Call::VisibleFaces => &self.greedy.quads.groups[group],
        }
    }

    /// Its quads do not say what block they are of.
    #[inline(always)]
    fn block_of(ids: &[I], quad: &UnorientedQuad) -> u16 {
        ids[ConstShape3u32::<PADDED, PADDED, PADDED>::linearize(quad.minimum) as usize].into()
    }

    /// With the face a constant, the crate's choices by face are made at compile time.
    fn expand_group<const GROUP: usize>(&self, ids: &[I], buffers: &mut Buffers) {
        buffers.vertices.extend(self.merged(GROUP).iter().map(|quad| {
            let face = &CONFIG.faces[GROUP];
            let positions = face.quad_mesh_positions(quad, 1.0);
            let normals = face.quad_mesh_normals();
            let uvs = face.tex_coords(CONFIG.u_flip_face, true, quad);
            let block = Self::block_of(ids, quad).into();
            from_fn(|i| Vertex { position: positions[i], normal: normals[i], uv: uvs[i], block })
        }));
        buffers.index_new_quads(CONFIG.faces[GROUP].quad_mesh_indices(0));
    }
}

impl<I: Id, const PADDED: u32, const SEE_THROUGH: bool> Contestant
    for Peer<'_, I, PADDED, SEE_THROUGH>
{
    fn chunks(&self) -> usize {
        self.input.arrays.len()
    }

    fn mesh(&mut self, chunk: usize) -> usize {
        let voxels: &[Cube<I, SEE_THROUGH>] =
            bytemuck::TransparentWrapper::wrap_slice(&self.input.arrays[chunk]);
        let shape = &ConstShape3u32::<PADDED, PADDED, PADDED>;
        let min = [0; 3];
        let max = [PADDED - 1; 3];
        let faces = &CONFIG.faces;
        match self.call {
            Call::Binary => {
                binary_greedy_quads(voxels, shape, min, max, faces, &mut self.binary);
                black_box(&self.binary).quads.num_quads()
            }
            Call::BinaryAoSafe => {
                binary_greedy_quads_ao_safe(voxels, shape, min, max, faces, &mut self.binary);
                black_box(&self.binary).quads.num_quads()
            }
            Call::Greedy => {
                greedy_quads(voxels, shape, min, max, faces, &mut self.greedy);
                black_box(&self.greedy).quads.num_quads()
            }
            Call::VisibleFaces => {
                self.units.reset();
                visible_block_faces(voxels, shape, min, max, faces, &mut self.units);
                black_box(&self.units).num_quads()
            }
        }
    }

    fn cover(&self, chunk: usize, coverage: &mut Coverage) {
        let frame = self.frame(chunk);
        for group in 0..6 {
            let face = Face::ALL[2 * (group % 3) + group / 3];
            let units = self.units.groups[group].iter().map(|&unit| unit.into());
            for quad in self.merged(group).iter().copied().chain(units) {
                let w = quad.width as i32;
                let h = quad.height as i32;
                let min = quad.minimum.map(|c| c as i32);
                let size = [[1, h, w], [h, 1, w], [w, h, 1]][face.axis()];
                let block = Self::block_of(&self.input.arrays[chunk], &quad);
                coverage.add(&frame, Rect { min, size, face, block });
            }
        }
    }
}

impl<I: Id, const PADDED: u32, const SEE_THROUGH: bool> Expand
    for Peer<'_, I, PADDED, SEE_THROUGH>
{
    fn expand(&self, chunk: usize, buffers: &mut Buffers) {
        let ids = &self.input.arrays[chunk];
        self.expand_group::<0>(ids, buffers);
        self.expand_group::<1>(ids, buffers);
        self.expand_group::<2>(ids, buffers);
        self.expand_group::<3>(ids, buffers);
        self.expand_group::<4>(ids, buffers);
        self.expand_group::<5>(ids, buffers);
    }

    /// Its coordinates count from the border.
    fn frame(&self, chunk: usize) -> Frame<'_> {
        self.input.frame(chunk, AxisOrder::Xyz, 1)
    }
}
