//! What is known about each corner of a quad.

use cuesta_layout::quad as layout;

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
/// is a constant, every choice of axis is made at compile time.
#[inline(always)]
pub(super) fn corners(quad: Quad, face: Face) -> [Corner; 4] {
    let [a, b, c, d] = winding(face);
    [corner(quad, face, a), corner(quad, face, b), corner(quad, face, c), corner(quad, face, d)]
}

/// `sides` says whether the corner is on the low (0) or the high (1) side along each tangent.
#[inline(always)]
fn corner(quad: Quad, face: Face, sides: [u8; 2]) -> Corner {
    let words = quad.words();
    let [side_u, side_v] = [u32::from(sides[0]), u32::from(sides[1])];
    let [axis_u, axis_v] = tangents(face);
    let extent_u = layout::EXTENT_U.get(words) + 1;
    let extent_v = layout::EXTENT_V.get(words) + 1;

    let mut grid = [layout::X.get(words), layout::Y.get(words), layout::Z.get(words)];
    grid[face.axis()] += u32::from(face.is_positive());
    grid[axis_u] += side_u * extent_u;
    grid[axis_v] += side_v * extent_v;

    let along_u = (side_u * extent_u) as f32;
    let along_v = (side_v * extent_v) as f32;
    let against_u = ((1 - side_u) * extent_u) as f32;
    let against_v = ((1 - side_v) * extent_v) as f32;
    let uv = match face {
        Face::NegX => [along_v, against_u],
        Face::PosX => [against_v, against_u],
        Face::NegY | Face::PosZ => [along_u, against_v],
        Face::PosY => [along_u, along_v],
        Face::NegZ => [against_u, against_v],
    };

    let normal = face.normal();
    Corner {
        position: [grid[0] as f32, grid[1] as f32, grid[2] as f32],
        grid: [grid[0] as u8, grid[1] as u8, grid[2] as u8],
        normal: [normal[0] as f32, normal[1] as f32, normal[2] as f32],
        uv,
        occlusion: (layout::OCCLUSION.get(words) >> (2 * (side_u + 2 * side_v)) & 3) as u8,
        face,
        block: quad.block(),
    }
}
