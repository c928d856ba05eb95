//! What is known about each corner of a quad.

use cuesta_layout::quad as layout;

use super::{
    backend::Backend,
    bounds::{Bound, Bounds, grid_bounds, texture_axes},
};
use crate::{
    BlockId, Face, Quad,
    mesh::quad::{tangents, winding},
};

/// A corner of a quad, from which the host makes a vertex. Fields that it does not read are not
/// computed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Corner {
    /// From the chunk's origin, in blocks.
    pub position: [f32; 3],
    /// The same in whole numbers, for packed vertices. Each is 0 to 64, so it needs seven bits.
    pub grid: [u8; 3],
    /// The outward unit normal.
    pub normal: [f32; 3],
    /// How many blocks right of and below the quad's top left it is, seen from the front, so a
    /// repeating texture shows once on each block. Sides stand upright, and on the top, −z is up.
    pub uv: [f32; 2],
    /// Ambient occlusion, from 0 in the open to 3 in a nook.
    pub occlusion: u8,
    /// The direction that the quad looks in.
    pub face: Face,
    /// The kind of block.
    pub block: BlockId,
}

/// The corners of a quad that looks towards `face`, counter-clockwise from the front. Where `face`
/// is a constant, every choice here is made at compile time.
#[inline(always)]
pub(super) fn corners(backend: impl Backend, quad: Quad, face: Face) -> [Corner; 4] {
    let bounds = backend.bounds(quad, face);
    let [a, b, c, d] = winding(face);
    [
        corner(quad, face, bounds, a),
        corner(quad, face, bounds, b),
        corner(quad, face, bounds, c),
        corner(quad, face, bounds, d),
    ]
}

/// `sides` says whether the corner is on the low (0) or the high (1) side along each tangent.
#[inline(always)]
fn corner(quad: Quad, face: Face, bounds: Bounds<Bound>, sides: [u8; 2]) -> Corner {
    let [u, v] = tangents(face);
    let mut is_high = [false; 3];
    is_high[u] = sides[0] == 1;
    is_high[v] = sides[1] == 1;
    let position = |axis: usize| bounds.pick(is_high[axis]).position[axis];
    let grid_bounds = grid_bounds(quad, face);
    let grid = |axis: usize| grid_bounds.pick(is_high[axis])[axis] as u8;

    // Seen from the front, a texture may run against its axes.
    let [right, down] = texture_axes(face);
    let is_right = is_high[right] != matches!(face, Face::PosX | Face::NegZ);
    let is_bottom = is_high[down] == matches!(face, Face::PosY);

    let normal = face.normal();
    let occlusions = layout::OCCLUSION.get(quad.words());
    Corner {
        position: [position(0), position(1), position(2)],
        grid: [grid(0), grid(1), grid(2)],
        normal: [normal[0] as f32, normal[1] as f32, normal[2] as f32],
        uv: [bounds.pick(is_right).uv[0], bounds.pick(is_bottom).uv[1]],
        occlusion: (occlusions >> (2 * (sides[0] + 2 * sides[1])) & 3) as u8,
        face,
        block: quad.block(),
    }
}
