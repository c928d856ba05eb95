//! binary-greedy-meshing, at the chunk edge of 62 that it was designed for.

use std::hint::black_box;

use binary_greedy_meshing::{Mesher, compute_opaque_mask, compute_transparent_mask};
use cuesta_world::Face;

use crate::{
    contest::{Entry, Role},
    dense::{Coverage, Dense, cells, sum},
};

const EDGE: usize = 62;

pub(crate) struct Input {
    origin: [i32; 3],
    voxels: Vec<u16>,
    opaque: Box<[u64]>,
    clear: Box<[u64]>,
}

/// Padded chunks with their masks. Any chunk that turns out to have no quads is left out.
pub(crate) fn prepare(dense: &Dense) -> Vec<Input> {
    let input = |origin| {
        let mut voxels = vec![0; Mesher::<EDGE>::CS_P3];
        for [z, x, y] in cells([64; 3]) {
            voxels[(z + 64 * x + 64 * 64 * y) as usize] =
                dense.get(sum(origin, [x - 1, y - 1, z - 1]));
        }
        let opaque = compute_opaque_mask::<EDGE>(&voxels, &dense.see_through);
        let clear = compute_transparent_mask::<EDGE>(&voxels, &dense.see_through);
        Input { origin, voxels, opaque, clear }
    };
    let has_quads = |input: &Input| {
        let mut mesher = Mesher::<EDGE>::new();
        mesher.fast_mesh(&input.voxels, &input.opaque, &input.clear);
        mesher.quads.iter().any(|quads| !quads.is_empty())
    };
    dense.origins(EDGE as i32).map(input).filter(has_quads).collect()
}

pub(crate) fn entries<'a>(dense: &'a Dense, inputs: &'a [Input]) -> [Entry<'a>; 3] {
    // `fast_mesh` overwrites all its scratch, so it is spared the `clear` that its manual asks for.
    let ready_masks = |mesher: &mut Mesher<EDGE>, input: &Input| {
        mesher.quads.iter_mut().for_each(Vec::clear);
        mesher.fast_mesh(&input.voxels, &input.opaque, &input.clear);
    };
    let own_masks = |mesher: &mut Mesher<EDGE>, input: &Input| {
        let opaque = compute_opaque_mask::<EDGE>(&input.voxels, &dense.see_through);
        let clear = (!dense.see_through.is_empty())
            .then(|| compute_transparent_mask::<EDGE>(&input.voxels, &dense.see_through));
        mesher.quads.iter_mut().for_each(Vec::clear);
        mesher.fast_mesh(&input.voxels, &opaque, clear.as_ref().unwrap_or(&input.clear));
    };
    let no_masks = |mesher: &mut Mesher<EDGE>, input: &Input| {
        mesher.clear();
        mesher.mesh(&input.voxels, &dense.see_through);
    };
    [
        entry("binary-greedy-meshing fast_mesh", inputs, ready_masks),
        entry("binary-greedy-meshing fast_mesh + its masks", inputs, own_masks),
        entry("binary-greedy-meshing mesh", inputs, no_masks),
    ]
}

fn entry<'a>(
    name: &str,
    inputs: &'a [Input],
    mesh: impl Fn(&mut Mesher<EDGE>, &Input) + 'a,
) -> Entry<'a> {
    let mut mesher = Mesher::<EDGE>::new();
    let mut coverage = Coverage::default();
    for input in inputs {
        mesh(&mut mesher, input);
        cover(&mesher, input.origin, &mut coverage);
    }
    let runner = Box::new(move || {
        let each = |input| {
            mesh(&mut mesher, input);
            black_box(&mesher.quads).iter().map(|quads| quads.len() as u64).sum::<u64>()
        };
        inputs.iter().map(each).sum()
    });
    Entry { name: name.to_owned(), role: Role::GreedyPeer, quad_bytes: 8, coverage, runner }
}

/// Its quads start at the corner that their winding starts from, on the face's own plane.
fn cover(mesher: &Mesher<EDGE>, origin: [i32; 3], coverage: &mut Coverage) {
    use Face::{NegX, NegY, NegZ, PosX, PosY, PosZ};

    for (face, quads) in [PosY, NegY, PosX, NegX, PosZ, NegZ].into_iter().zip(&mesher.quads) {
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
            coverage.add(sum(origin, min), size, face, quad.voxel_id() as u16);
        }
    }
}
