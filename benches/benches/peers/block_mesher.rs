//! block-mesh, with its chunk shape known at compile time and one byte a voxel.

use std::hint::black_box;

use block_mesh::{
    GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, UnitQuadBuffer, UnorientedQuad,
    UnorientedUnitQuad, Voxel, VoxelVisibility, greedy_quads, ndshape::ConstShape3u32,
    visible_block_faces,
};
use cuesta_world::Face;

use crate::{
    contest::{Entry, Role},
    dense::{Coverage, Dense, cells, sum},
};

/// In a scene with see-through blocks, those have this id and up.
const FIRST_CLEAR: u8 = 9;

/// Without `CLEAR`, the compiler can drop the test for see-through blocks.
#[derive(Clone, Copy)]
struct Byte<const CLEAR: bool>(u8);

impl<const CLEAR: bool> Voxel for Byte<CLEAR> {
    #[inline]
    fn get_visibility(&self) -> VoxelVisibility {
        match self.0 {
            0 => VoxelVisibility::Empty,
            FIRST_CLEAR.. if CLEAR => VoxelVisibility::Translucent,
            _ => VoxelVisibility::Opaque,
        }
    }
}

impl<const CLEAR: bool> MergeVoxel for Byte<CLEAR> {
    type MergeValue = u8;

    #[inline]
    fn merge_value(&self) -> u8 {
        self.0
    }
}

pub(crate) fn entries(dense: &Dense) -> Vec<Entry<'static>> {
    fn at_each_edge<const CLEAR: bool>(dense: &Dense) -> Vec<Entry<'static>> {
        [pair::<18, CLEAR>(dense), pair::<34, CLEAR>(dense), pair::<64, CLEAR>(dense)]
            .into_iter()
            .flatten()
            .collect()
    }
    if dense.see_through.is_empty() {
        at_each_edge::<false>(dense)
    } else {
        at_each_edge::<true>(dense)
    }
}

/// Its greedy and its culled mesher, on chunks of `PADDED` − 2. Chunks with no faces are left out.
fn pair<const PADDED: u32, const CLEAR: bool>(dense: &Dense) -> [Entry<'static>; 2] {
    let (edge, max) = (PADDED as i32 - 2, [PADDED - 1; 3]);
    let greedy = move |voxels: &[Byte<CLEAR>], buffer: &mut GreedyQuadsBuffer| {
        greedy_quads(
            voxels,
            &ConstShape3u32::<PADDED, PADDED, PADDED>,
            [0; 3],
            max,
            &RIGHT_HANDED_Y_UP_CONFIG.faces,
            buffer,
        );
        black_box(buffer).quads.num_quads() as u64
    };
    let culled = move |voxels: &[Byte<CLEAR>], buffer: &mut UnitQuadBuffer| {
        buffer.reset();
        visible_block_faces(
            voxels,
            &ConstShape3u32::<PADDED, PADDED, PADDED>,
            [0; 3],
            max,
            &RIGHT_HANDED_Y_UP_CONFIG.faces,
            buffer,
        );
        black_box(buffer).num_quads() as u64
    };

    let mut merged = GreedyQuadsBuffer::new(PADDED.pow(3) as usize);
    let mut units = UnitQuadBuffer::new();
    let (mut chunks, mut coverage) = (Vec::new(), [Coverage::default(); 2]);
    for corner in dense.origins(edge).map(|origin| sum(origin, [-1; 3])) {
        let voxels: Vec<_> = cells([PADDED as i32; 3])
            .map(|cell| Byte(dense.get(sum(corner, cell)) as u8))
            .collect();
        if culled(&voxels, &mut units) + greedy(&voxels, &mut merged) == 0 {
            continue;
        }
        for group in 0..6 {
            merged.quads.groups[group]
                .iter()
                .for_each(|&quad| cover(dense, corner, group, quad, &mut coverage[0]));
            units.groups[group]
                .iter()
                .for_each(|&quad| cover(dense, corner, group, quad.into(), &mut coverage[1]));
        }
        chunks.push(voxels);
    }

    let same_chunks = chunks.clone();
    [
        Entry {
            name: format!("block-mesh greedy_quads, edge {edge}"),
            role: Role::GreedyPeer,
            quad_bytes: size_of::<UnorientedQuad>() as u64,
            coverage: coverage[0],
            runner: Box::new(move || chunks.iter().map(|voxels| greedy(voxels, &mut merged)).sum()),
        },
        Entry {
            name: format!("block-mesh visible_block_faces, edge {edge}"),
            role: Role::CulledPeer,
            quad_bytes: size_of::<UnorientedUnitQuad>() as u64,
            coverage: coverage[1],
            runner: Box::new(move || {
                same_chunks.iter().map(|voxels| culled(voxels, &mut units)).sum()
            }),
        },
    ]
}

/// Its quads do not say what block they are of, so that is looked up here, off the clock.
fn cover(
    dense: &Dense,
    corner: [i32; 3],
    group: usize,
    quad: UnorientedQuad,
    coverage: &mut Coverage,
) {
    let face = Face::ALL[2 * (group % 3) + group / 3];
    let w = quad.width as i32;
    let h = quad.height as i32;
    let min = sum(corner, quad.minimum.map(|c| c as i32));
    coverage.add(min, [[1, h, w], [h, 1, w], [w, h, 1]][face.axis()], face, dense.get(min));
}
