//! The shapes of crossed plants, and of slabs, stairs and whatever else is made of a block's octants.

use cuesta_kernel::internal::tangents;
use cuesta_layout::facet as layout;
use glam::{Vec3, vec3};

use super::{Collider, FaceRule, FromAfar, ModelFace, Shape, Target, rectangle};
use crate::{Block, BlockKind, Face, Layer, Paint, blocks::model::Condition};

/// `None` for a cube.
pub(crate) fn from_kind(block: &Block) -> Option<Shape> {
    let kind = block.kind();
    let condition = Condition::default();
    let mut shape = Shape::empty();
    match kind {
        BlockKind::Cross => add_plant(&mut shape, block),
        BlockKind::Partial(octants) => {
            Face::ALL.into_iter().for_each(|face| add_octants(&mut shape, block, octants, face));
            shape.colliders.extend(kind.boxes().map(|ends| Collider { ends, condition }));
            shape.solid_sides = shape.covered_sides();
            shape.blocks_light = true;
            shape.from_afar = FromAfar::Solid;
        }
        _ => return None,
    }
    shape.targets.extend(kind.boxes().map(|ends| Target { ends, untilt: None, condition }));
    Some(shape)
}

/// A face of a liquid whose surface slopes, from its corners in its block.
pub fn liquid_face(face: Face, corners: [Vec3; 4], paint: Paint, layer: Layer) -> ModelFace {
    ModelFace { layer, ..model_face(paint, face, corners, corners) }
}

/// `on_side` is where the corners would be on a cube's face, which places the picture.
fn model_face(paint: Paint, face: Face, corners: [Vec3; 4], on_side: [Vec3; 4]) -> ModelFace {
    ModelFace {
        corners: corners.map(Into::into),
        uv: on_side.map(|corner| rectangle::on_picture(face, corner).into()),
        normal: (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize().into(),
        paint,
        layer: Layer::Cutout,
        is_shaded: corners == on_side,
    }
}

/// Two crossed rectangles a little in from the edges, each seen from both sides.
fn add_plant(shape: &mut Shape, block: &Block) {
    for face in [Face::NegX, Face::PosX, Face::NegZ, Face::PosZ] {
        let on_side = rectangle::corners(face, Vec3::ZERO, Vec3::ONE);
        let corners = on_side.map(|corner| {
            let [x, z] = if face.axis() == 0 { [corner.z; 2] } else { [corner.x, 1.0 - corner.x] };
            vec3(x * 0.7 + 0.15, corner.y, z * 0.7 + 0.15)
        });
        let outline = [0, layout::FORM.put(layout::CROSSED)];
        let rule = FaceRule { face, condition: Condition::default(), contact: None, outline };
        shape.add_face(model_face(block.paint(face), face, corners, on_side), rule);
    }
}

/// The rectangles that quarters of a face can be joined into, largest first: the whole, its four
/// halves, and the quarters themselves. Bit `u | v << 1` is a quarter.
const RECTANGLES: [u8; 9] =
    [0b1111, 0b0011, 0b1100, 0b0101, 0b1010, 0b0001, 0b0010, 0b0100, 0b1000];

/// Whether a rectangle is one of the fewest that make up some quarters.
fn is_chosen(rectangle: u8, mut quarters: u8) -> bool {
    for larger in RECTANGLES.into_iter().take_while(|&other| other != rectangle) {
        if quarters & larger == larger {
            quarters &= !larger;
        }
    }
    quarters & rectangle == rectangle
}

/// Adds every rectangle that looks one way, and is wanted beside some neighbour.
fn add_octants(shape: &mut Shape, block: &Block, octants: u8, face: Face) {
    let [u, v] = tangents(face);
    // An octant is `x | y << 1 | z << 2`.
    let behind = |quarter: u8, is_upper: bool| {
        u8::from(is_upper) << face.axis() | (quarter & 1) << u | (quarter >> 1) << v
    };
    let solid = |is_upper: bool| -> u8 {
        (0..4).map(|quarter| (octants >> behind(quarter, is_upper) & 1) << quarter).sum()
    };
    let corner = |octant: u8| Vec3::from([0, 1, 2].map(|axis| f32::from(octant >> axis & 1) / 2.0));
    for (is_upper, quarters) in
        [false, true].into_iter().flat_map(|half| RECTANGLES.map(|it| (half, it)))
    {
        let is_wanted = |covered: &u8| {
            let in_front = if is_upper == face.is_positive() { *covered } else { solid(!is_upper) };
            is_chosen(quarters, solid(is_upper) & !in_front)
        };
        let for_quarters: u16 = (0..16).filter(is_wanted).map(|covered| 1 << covered).sum();
        if for_quarters == 0 {
            continue;
        }
        let [first, last] =
            [quarters.trailing_zeros(), quarters.ilog2()].map(|it| behind(it as u8, is_upper));
        let corners = rectangle::corners(face, corner(first), corner(last) + 0.5);
        let mut contact = rectangle::contact(face, corners, true);
        contact.iter_mut().for_each(|contact| contact.for_quarters = for_quarters);
        let is_half = |axis: usize| u32::from((first ^ last) >> axis & 1 == 0);
        let place = layout::OCTANT.put(first.into())
            | layout::IS_HALF_U.put(is_half(u))
            | layout::IS_HALF_V.put(is_half(v));
        let outline = [place, layout::FORM.put(layout::OCTANTS)];
        let rule = FaceRule { face, condition: Condition::default(), contact, outline };
        shape.add_face(model_face(block.paint(face), face, corners, corners), rule);
    }
}
