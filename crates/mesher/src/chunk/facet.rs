//! The faces of blocks that are not cubes: slabs, stairs and crossed plants.
//!
//! They are few, so they are found one block at a time. To the cubes round them they count as air.

use std::fmt;

use cuesta_world::{BlockId, BlockKind, BlockPos, Face, LocalPos, Snapshot, glam::Vec3};

use crate::{
    Layer, Quad,
    quad::{self, tangents},
};

/// A rectangle within one block, in eight bytes. It is drawn without its clear texels.
///
/// The bits are private and may change between releases; `cuesta-renderer` reads them directly.
//
// As a `Quad` of one face, with bit 29 of the high word set, and in place of the occlusion:
//     ·· c vu zyx       crossed; half as long along v and u; which eighth of the block it starts in
#[derive(Clone, Copy, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Facet(Quad);

const CROSSED: u8 = 1 << 5;

impl Facet {
    fn new(pos: LocalPos, block: BlockId, face: Face, detail: u8) -> Self {
        let [x, y, z] = pos.to_array().map(u32::from);
        let high = quad::material(block, Layer::Cutout)
            | quad::direction(face)
            | u32::from(detail) << quad::OCCLUSION_SHIFT;
        Self(Quad::from_words(x | z << 6 | y << 12, high | 1 << 29))
    }

    /// The block that it is in.
    pub fn pos(self) -> LocalPos {
        self.0.min()
    }

    /// The kind of that block.
    pub fn block(self) -> BlockId {
        self.0.block()
    }

    /// The face whose texture it shows. Unless it is a plant's, it looks that way too.
    pub fn face(self) -> Face {
        self.0.face()
    }

    /// Its corners within its block, counter-clockwise from the front. Each comes twice: where it is,
    /// and where it would be on that face, which is what places its texture.
    pub(crate) fn points(self) -> [[Vec3; 2]; 4] {
        let (detail, face) = ((self.0.0 >> (32 + quad::OCCLUSION_SHIFT)) as u8, self.face());
        self.0.winding().map(|sides| {
            let mut flat = Vec3::from([0, 1, 2].map(|axis| f32::from(detail >> axis & 1) / 2.0));
            flat[face.axis()] += f32::from(u8::from(face.is_positive())) / 2.0;
            for (i, axis) in tangents(face).into_iter().enumerate() {
                flat[axis] += f32::from(sides[i]) / f32::from(1 + (detail >> (3 + i) & 1));
            }
            let diagonal =
                if face.axis() == 0 { flat.with_x(flat.z) } else { flat.with_z(1.0 - flat.x) };
            [
                if detail & CROSSED == 0 { flat } else { (diagonal * 0.7 + 0.15).with_y(flat.y) },
                flat,
            ]
        })
    }

    /// Its corners from the chunk's origin, counter-clockwise from the front.
    pub fn corners(self) -> [[f32; 3]; 4] {
        self.points()
            .map(|[point, _]| (point + Vec3::from(self.pos().to_array().map(f32::from))).into())
    }
}

impl fmt::Debug for Facet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Facet({:?} of {:?})", self.corners(), self.block())
    }
}

/// Adds the facets of a snapshot's middle chunk.
pub(crate) fn find(snapshot: &Snapshot, facets: &mut Vec<Facet>) {
    let chunk = snapshot.chunk([0; 3]);
    for &block in chunk.raw_parts().0 {
        match snapshot.registry().kind(block) {
            BlockKind::Cross => {
                let sides = [Face::NegX, Face::PosX, Face::NegZ, Face::PosZ];
                facets.extend(
                    chunk
                        .places_of(block)
                        .flat_map(|pos| sides.map(|face| Facet::new(pos, block, face, CROSSED))),
                );
            }
            BlockKind::Partial(eighths) => chunk
                .places_of(block)
                .for_each(|pos| partial(snapshot, pos, block, eighths, facets)),
            _ => {}
        }
    }
}

/// The faces of a block's eighths that no eighth hides, of its own or of a neighbour, joined up.
fn partial(
    snapshot: &Snapshot,
    pos: LocalPos,
    block: BlockId,
    eighths: u8,
    facets: &mut Vec<Facet>,
) {
    for face in Face::ALL {
        let next = BlockPos::from(pos.to_array().map(i32::from)).offset(face.normal());
        let beyond = match snapshot
            .registry()
            .kind(snapshot.chunk(next.chunk().to_array()).get(next.local()))
        {
            _ if snapshot.wall(face) == Some(pos.to_array()[face.axis()]) => u8::MAX,
            BlockKind::Opaque => u8::MAX,
            BlockKind::Partial(theirs) => theirs,
            _ => 0,
        };
        let (normal, [u, v]) = (1u8 << face.axis(), tangents(face).map(|axis| 1u8 << axis));
        for half in [0, normal] {
            let in_front = if (half != 0) == face.is_positive() { beyond } else { eighths };
            let shows = |eighth: u8| eighths >> eighth & !(in_front >> (eighth ^ normal)) & 1;
            let mut left: u8 = (0..4).map(|i| shows(half + (i & 1) * u + (i >> 1) * v) << i).sum();
            // The whole face, its four halves and its four quarters, as bits u | v << 1.
            for piece in [0b1111u8, 0b0011, 0b1100, 0b0101, 0b1010, 1, 2, 4, 8] {
                if left & piece == piece {
                    left &= !piece;
                    let first = piece.trailing_zeros() as u8;
                    let is_short = [1, 2].map(|step| u8::from(piece >> (first ^ step) & 1 == 0));
                    let detail = (half + (first & 1) * u + (first >> 1) * v)
                        | is_short[0] << 3
                        | is_short[1] << 4;
                    facets.push(Facet::new(pos, block, face, detail));
                }
            }
        }
    }
}
