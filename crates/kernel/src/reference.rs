//! The definition of right: one face at a time, with no tricks.

use crate::{
    BlockId, Face, Layer, LocalPos, Mesh, MeshOptions, Quad,
    mesh::{occlusion, quad},
};

/// Every exposed face of a box of blocks as a quad of its own, found the plain, slow way.
///
/// `block_at` is also asked for the blocks that touch the box. `wall` is as
/// [`Neighborhood::wall`](crate::internal::Neighborhood::wall).
pub fn reference(
    size: [u8; 3],
    block_at: impl Fn([i32; 3]) -> BlockId,
    layer_of: impl Fn(BlockId) -> Option<Layer>,
    wall: impl Fn(Face) -> Option<u8>,
    options: MeshOptions,
) -> Mesh {
    let is_opaque = |pos: [i32; 3]| layer_of(block_at(pos)) == Some(Layer::Opaque);
    let is_inside = |pos: &LocalPos| (0..3).all(|axis| pos.to_array()[axis] < size[axis]);

    let mut groups: [Vec<Quad>; 18] = Default::default();
    for local in LocalPos::all().filter(is_inside) {
        let pos = local.to_array().map(i32::from);
        let block = block_at(pos);
        let Some(layer) = layer_of(block) else { continue };
        for face in Face::ALL {
            let front = moved(pos, face.axis(), face.normal()[face.axis()]);
            let walled = wall(face) == Some(local.to_array()[face.axis()]);
            if walled || is_opaque(front) || block_at(front) == block {
                continue;
            }

            let [u_axis, v_axis] = quad::tangents(face);
            let mut high = quad::material(block, layer) | quad::direction(face);
            if options.occlusion {
                for (i, (u, v)) in (0..).zip([(-1, -1), (1, -1), (-1, 1), (1, 1)]) {
                    let [side, other_side, between] = [(u, 0), (0, v), (u, v)]
                        .map(|(u, v)| is_opaque(moved(moved(front, u_axis, u), v_axis, v)));
                    let darkness = occlusion::corner(side, other_side, between);
                    high |= u32::from(darkness) << (quad::OCCLUSION_SHIFT + 2 * i);
                }
            }
            let low = quad::position(local);
            groups[6 * layer as usize + face.index()].push(Quad::from_words(low, high));
        }
    }

    let mut mesh = Mesh::new();
    for (index, group) in groups.iter().enumerate() {
        mesh.quads.extend(group);
        mesh.ends[index] = mesh.quads.len() as u32;
    }
    mesh
}

fn moved(mut pos: [i32; 3], axis: usize, step: i32) -> [i32; 3] {
    pos[axis] += step;
    pos
}
