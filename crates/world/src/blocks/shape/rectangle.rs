//! The corners of a box's face, and where they are in its picture.

use cuesta_kernel::internal::tangents;
use glam::{Vec2, Vec3, vec2};

use super::{Area, Contact};
use crate::{Face, FaceLook, blocks::model::normal};

/// A picture's corners, counter-clockwise from its top left.
pub(super) const PICTURE_CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];

/// The ways that are right and down in a face's picture. Sides stand upright, and on the top, north is up.
fn right_and_down(face: Face) -> [Vec3; 2] {
    match face {
        Face::NegX => [Vec3::Z, Vec3::NEG_Y],
        Face::PosX => [Vec3::NEG_Z, Vec3::NEG_Y],
        Face::NegY => [Vec3::X, Vec3::NEG_Z],
        Face::PosY => [Vec3::X, Vec3::Z],
        Face::NegZ => [Vec3::NEG_X, Vec3::NEG_Y],
        Face::PosZ => [Vec3::X, Vec3::NEG_Y],
    }
}

/// Of one face of a box, in the order of [`PICTURE_CORNERS`].
pub(super) fn corners(face: Face, low: Vec3, high: Vec3) -> [Vec3; 4] {
    let [right, down] = right_and_down(face);
    PICTURE_CORNERS.map(|corner| {
        let outwards = normal(face) + right * (corner.x - 0.5) + down * (corner.y - 0.5);
        Vec3::select(outwards.cmpgt(Vec3::ZERO), high, low)
    })
}

/// Where a point of a block is in the picture on a cube's face.
pub(super) fn on_picture(face: Face, point: Vec3) -> Vec2 {
    Vec2::from(right_and_down(face).map(|way| way.dot(point - 0.5))) + 0.5
}

/// Where the corners of a face are in its picture.
pub(super) fn uv(face: Face, corners: [Vec3; 4], look: &FaceLook) -> [Vec2; 4] {
    let uv = match look.uv {
        Some([left, top, right, bottom]) => {
            let [start, end] = [vec2(left, top), vec2(right, bottom)].map(|corner| corner / 16.0);
            let mut uv = PICTURE_CORNERS.map(|corner| start + corner * (end - start));
            uv.rotate_left(look.turns);
            uv
        }
        None => corners.map(|corner| {
            (0..look.turns).fold(on_picture(face, corner), |at, _| vec2(at.y, 1.0 - at.x))
        }),
    };
    uv.map(|corner| corner.clamp(Vec2::ZERO, Vec2::ONE))
}

/// How an upright face meets the neighbour, if it lies within the block's side.
pub(super) fn contact(face: Face, corners: [Vec3; 4], is_opaque: bool) -> Option<Contact> {
    let side = f32::from(face.is_positive());
    let flat = corners.map(|corner| Vec2::from(tangents(face).map(|axis| corner[axis])));
    let (low, high) = (flat[0].min(flat[2]), flat[0].max(flat[2]));
    let is_on_side = corners.iter().all(|corner| corner[face.axis()] == side);
    (is_on_side && low.min_element() >= 0.0 && high.max_element() <= 1.0).then(|| Contact {
        touched: Area::touched(low, high),
        covered: Area::covered(low, high),
        is_opaque,
        for_quarters: u16::MAX,
    })
}
