//! A face of a block that is not a cube, in eight bytes.

use std::fmt;

use cuesta_layout::{facet as layout, quad::IS_FACET};

use super::quad::{self, Layer, Quad, tangents};
use crate::{BlockId, Face, LocalPos};

/// A rectangle within one block, in eight bytes. It is drawn without its clear texels.
///
/// The bits are private and may change between releases; `cuesta-renderer` reads them directly.
#[derive(Clone, Copy, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Facet(Quad);

/// A corner of a facet, within its block.
#[derive(Clone, Copy, Debug)]
pub struct FacetCorner {
    /// Where it is.
    pub position: [f32; 3],
    /// Where it would be if it lay on its face, as a plant's does not. This places its texture.
    pub on_face: [f32; 3],
}

impl Facet {
    /// `shape` is made of the fields of [`layout`].
    pub(crate) fn new(pos: LocalPos, block: BlockId, face: Face, shape: u32) -> Self {
        let high = quad::material(block, Layer::Cutout) | quad::direction(face) | IS_FACET.put(1);
        Self(Quad::from_words(quad::position(pos), high | shape))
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

    /// Its corners, counter-clockwise from the front.
    pub(crate) fn corners_in_block(self) -> [FacetCorner; 4] {
        let words = self.0.words();
        let face = self.face();
        let octant = layout::OCTANT.get(words);
        let mut start = [0, 1, 2].map(|axis| (octant >> axis & 1) as f32 / 2.0);
        if face.is_positive() {
            start[face.axis()] += 0.5;
        }
        let size = [layout::IS_HALF_U, layout::IS_HALF_V]
            .map(|is_half| if is_half.get(words) == 1 { 0.5 } else { 1.0 });

        self.0.winding().map(|sides| {
            let mut on_face = start;
            for (i, axis) in tangents(face).into_iter().enumerate() {
                on_face[axis] += f32::from(sides[i]) * size[i];
            }
            let is_crossed = layout::IS_CROSSED.get(words) == 1;
            let position = if is_crossed { onto_diagonal(face, on_face) } else { on_face };
            FacetCorner { position, on_face }
        })
    }

    /// Its corners from the chunk's origin, counter-clockwise from the front.
    pub fn corners(self) -> [[f32; 3]; 4] {
        let block = self.pos().to_array().map(f32::from);
        self.corners_in_block()
            .map(|corner| [0, 1, 2].map(|axis| corner.position[axis] + block[axis]))
    }
}

/// Turns a point on a block's side onto one of a plant's two diagonals, a little in from the edges.
fn onto_diagonal(face: Face, [x, y, z]: [f32; 3]) -> [f32; 3] {
    let [x, z] = if face.axis() == 0 { [z, z] } else { [x, 1.0 - x] };
    [x * 0.7 + 0.15, y, z * 0.7 + 0.15]
}

impl fmt::Debug for Facet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Facet({:?} of {:?})", self.corners(), self.block())
    }
}
