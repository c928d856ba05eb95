//! The definition of right: one face at a time, with no tricks.

use cuesta_world::{BlockId, BlockPos, Face, LocalPos, Snapshot, glam::IVec3};

use super::{Layer, Mesh, MeshOptions, Quad, occlusion, quad};

/// Every exposed face of a chunk as a quad of its own, found the plain, slow way.
///
/// A [`Mesher`](crate::Mesher) covers exactly these faces, once each, with the same block and
/// occlusion. The mode and SIMD level in `options` are not used.
pub fn mesh_reference(snapshot: &Snapshot, options: MeshOptions) -> Mesh {
    let block_at = |pos: IVec3| {
        let pos = BlockPos::from(pos);
        snapshot.chunk(pos.chunk().to_array()).get(pos.local())
    };
    let layer_of = |block: BlockId| options.layer(snapshot.registry(), block);
    let is_opaque = |pos: IVec3| layer_of(block_at(pos)) == Some(Layer::Opaque);

    let mut groups: [Vec<Quad>; 18] = Default::default();
    for local in LocalPos::all() {
        let pos = IVec3::from(local.to_array().map(i32::from));
        let block = block_at(pos);
        let Some(layer) = layer_of(block) else { continue };
        for face in Face::ALL {
            let front = pos + IVec3::from(face.normal());
            let walled = snapshot.wall(face) == Some(local.to_array()[face.axis()]);
            if walled || is_opaque(front) || block_at(front) == block {
                continue;
            }

            let [u, v] = quad::tangents(face).map(|axis| IVec3::AXES[axis]);
            let mut high = quad::material(block, layer) | quad::direction(face);
            if options.occlusion {
                for (i, (u, v)) in (0..).zip([(-u, -v), (u, -v), (-u, v), (u, v)]) {
                    let [a, b, between] = [u, v, u + v].map(|step| is_opaque(front + step));
                    let darkness = occlusion::corner(a, b, between);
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
