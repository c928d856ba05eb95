//! A face of a block that is not a cube, in eight bytes.

use std::fmt;

use cuesta_layout::facet as layout;

use super::quad::{Layer, Quad, tangents};
use crate::{BlockId, Face, LocalPos};

/// One face of a plant, a slab, a model or a liquid with a level, in eight bytes.
///
/// The bits are private and may change between releases; `cuesta-renderer` reads them directly.
#[derive(Clone, Copy, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Facet(Quad);

impl Facet {
    /// The block that it is in.
    pub fn pos(self) -> LocalPos {
        self.0.min()
    }

    /// The kind of that block. For a face of the liquid in it, that is the liquid.
    pub fn block(self) -> BlockId {
        self.0.block()
    }

    /// The face whose texture it shows. Unless it is a plant's or is tilted, it looks that way too.
    pub fn face(self) -> Face {
        self.0.face()
    }

    /// The layer that it is drawn in.
    pub fn layer(self) -> Layer {
        self.0.layer()
    }

    /// Its place among its block's `Registry::model_faces`, which say all that there is to know of it.
    /// A liquid's has none.
    pub fn model_face(self) -> Option<usize> {
        let words = self.0.words();
        (layout::FORM.get(words) != layout::LIQUID).then(|| layout::MODEL_FACE.get(words) as usize)
    }

    /// The ambient occlusion at a point of it, from 0 in the open to 1 in a nook. The point is from its
    /// block's lowest corner.
    pub fn occlusion_at(self, point: [f32; 3]) -> f32 {
        let Some(_) = self.model_face() else { return 0.0 };
        let [u, v] = tangents(self.face()).map(|axis| point[axis].clamp(0.0, 1.0));
        let share = |side: u8, along: f32| if side == 1 { along } else { 1.0 - along };
        let corners = self.0.winding().into_iter().zip(self.0.occlusion());
        corners.map(|([a, b], dark)| share(a, u) * share(b, v) * f32::from(dark) / 3.0).sum()
    }

    /// Its corners from the chunk's origin, counter-clockwise from the front.
    ///
    /// Those of a `BlockModel` do not fit in eight bytes, so this gives the side of its block. Look its
    /// [`Facet::model_face`] up instead.
    pub fn corners(self) -> [[f32; 3]; 4] {
        let words = self.0.words();
        let block = self.pos().to_array().map(f32::from);
        let corners = match layout::FORM.get(words) {
            layout::OCTANTS => self.on_octants(),
            layout::CROSSED => self.on_side().map(|corner| onto_diagonal(self.face(), corner)),
            layout::LIQUID => self.on_side().map(|corner| under_surface(words, corner)),
            _ => self.on_side(),
        };
        corners.map(|corner| [0, 1, 2].map(|axis| corner[axis] + block[axis]))
    }

    fn on_side(self) -> [[f32; 3]; 4] {
        let mut start = [0.0; 3];
        start[self.face().axis()] = self.face().is_positive().into();
        self.rectangle(start, [1.0; 2])
    }

    fn on_octants(self) -> [[f32; 3]; 4] {
        let words = self.0.words();
        let octant = layout::OCTANT.get(words);
        let mut start = [0, 1, 2].map(|axis| (octant >> axis & 1) as f32 / 2.0);
        if self.face().is_positive() {
            start[self.face().axis()] += 0.5;
        }
        let size = [layout::IS_HALF_U, layout::IS_HALF_V]
            .map(|is_half| if is_half.get(words) == 1 { 0.5 } else { 1.0 });
        self.rectangle(start, size)
    }

    /// `size` is along u and v.
    fn rectangle(self, start: [f32; 3], size: [f32; 2]) -> [[f32; 3]; 4] {
        self.0.winding().map(|sides| {
            let mut corner = start;
            for (i, axis) in tangents(self.face()).into_iter().enumerate() {
                corner[axis] += f32::from(sides[i]) * size[i];
            }
            corner
        })
    }
}

/// Turns a point on a block's side onto one of a plant's two diagonals, a little in from the edges.
fn onto_diagonal(face: Face, [x, y, z]: [f32; 3]) -> [f32; 3] {
    let [x, z] = if face.axis() == 0 { [z, z] } else { [x, 1.0 - x] };
    [x * 0.7 + 0.15, y, z * 0.7 + 0.15]
}

/// Lowers a block's upper corner to the surface of the liquid there.
fn under_surface(words: [u32; 2], [x, y, z]: [f32; 3]) -> [f32; 3] {
    let pair = if z == 0.0 { layout::DROPS_NORTH } else { layout::DROPS_SOUTH }.get(words);
    let drop = if x == 0.0 { pair & 15 } else { pair >> 4 };
    [x, y * (1.0 - drop as f32 / 16.0), z]
}

impl fmt::Debug for Facet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Facet({:?} of {:?})", self.corners(), self.block())
    }
}
