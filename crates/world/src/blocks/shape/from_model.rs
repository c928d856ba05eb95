//! The shape of a block that has a model.

use glam::{DVec3, Vec2, Vec3, dvec3};

use super::{Collider, FaceRule, FromAfar, ModelFace, Shape, Target, paints, rectangle};
use crate::{
    Atlas, Block, BlockKind, BlockModel, Face, Layer, Paint, Part, RegistryError,
    blocks::model::{Condition, nearest_face, normal},
};

/// A block that fills this much stops light, if it also covers a side.
const SHADING_VOLUME: f32 = 0.4;
/// A block is seen from afar if from some side it hides this much.
const VISIBLE_AREA: f32 = 0.25;

/// A part with the faces that it has.
struct PaintedPart<'a> {
    part: &'a Part,
    faces: Vec<ModelFace>,
    /// Whether nothing can be seen into it or through it.
    is_opaque: bool,
    /// The upright box round it.
    low: Vec3,
    high: Vec3,
    is_tilted: bool,
}

/// It may add tiles to the atlas.
pub(crate) fn from_model(
    block: &Block,
    model: &BlockModel,
    atlas: &mut Atlas,
) -> Result<Shape, RegistryError> {
    let refused = |problem| RegistryError::Model { name: block.name().to_owned(), problem };
    check(model, atlas).map_err(refused)?;
    let paint = |part| PaintedPart::new(part, block, model.layer, atlas);
    let parts: Vec<_> = model.parts.iter().map(paint).collect::<Result<_, _>>()?;
    let mut shape = match &*parts {
        [only] if only.is_plain_cube() => cube(only, block, atlas)?,
        _ => of_parts(&parts),
    };
    if shape.faces.len() > BlockModel::MAX_FACES {
        return Err(refused("has over 512 faces"));
    }
    shape.has_place_tint =
        parts.iter().flat_map(|part| &part.faces).any(|face| face.paint.place_tint.is_some());
    shape.groups.clone_from(&model.joins);
    shape.blocks_light = model.blocks_light.unwrap_or(shape.blocks_light);
    Ok(shape)
}

fn check(model: &BlockModel, atlas: &Atlas) -> Result<(), &'static str> {
    if !(1..=BlockModel::MAX_PARTS).contains(&model.parts.len()) {
        return Err("must have 1 to 256 parts");
    }
    for part in &model.parts {
        let is_near = |corner: Vec3| (corner - 0.5).abs().cmple(Vec3::splat(1.501)).all();
        if !corners_of(part).all(is_near) {
            return Err("has a part that is not within −16 to 32");
        }
        for look in part.faces.iter().flatten() {
            if !look.uv.iter().flatten().all(|side| (0.0..=16.0).contains(side)) {
                return Err("has a uv that is not within 0 to 16");
            }
            if look.tile.iter().chain(&look.overlay).any(|tile| tile.index() >= atlas.tiles().len())
            {
                return Err("uses a tile of another registry");
            }
        }
    }
    Ok(())
}

fn corners_of(part: &Part) -> impl Iterator<Item = Vec3> {
    let sides = [Face::NegY, Face::PosY].into_iter();
    let corners = sides.flat_map(|face| rectangle::corners(face, part.low, part.high));
    corners.map(|corner| part.transform.transform_point3(corner))
}

/// Twice the area of a face's first triangle, along its normal.
fn area_vector(corners: [Vec3; 4]) -> Vec3 {
    (corners[1] - corners[0]).cross(corners[2] - corners[0])
}

impl<'a> PaintedPart<'a> {
    fn new(
        part: &'a Part,
        block: &Block,
        layer: Option<Layer>,
        atlas: &mut Atlas,
    ) -> Result<Self, RegistryError> {
        let mut faces = Vec::new();
        let mut is_opaque = true;
        for (face, look) in Face::ALL.into_iter().zip(&part.faces) {
            let untilted = rectangle::corners(face, part.low, part.high);
            if area_vector(untilted) == Vec3::ZERO {
                continue;
            }
            let Some(look) = look else {
                is_opaque = false;
                continue;
            };
            let paint = paints::paint(look, block.color(), atlas)?;
            let layer = layer.unwrap_or_else(|| paints::layer(&paint, atlas));
            is_opaque &= layer == Layer::Opaque;
            faces.push(ModelFace {
                corners: untilted.map(|corner| part.transform.transform_point3(corner).into()),
                uv: rectangle::uv(face, untilted, look).map(Into::into),
                normal: part.transform.transform_vector3(normal(face)).normalize().into(),
                paint,
                layer,
                is_shaded: part.is_shaded,
            });
        }
        let low = corners_of(part).fold(Vec3::MAX, Vec3::min);
        let high = corners_of(part).fold(Vec3::MIN, Vec3::max);
        let is_tilted =
            part.transform.matrix3.to_cols_array().iter().any(|cell| cell.fract() != 0.0);
        Ok(Self { part, faces, is_opaque, low, high, is_tilted })
    }

    /// Whether it is the whole block, with a whole picture on each face.
    fn is_plain_cube(&self) -> bool {
        let has_whole_picture = |face: &ModelFace| {
            rectangle::PICTURE_CORNERS.iter().all(|corner| face.uv.contains(&corner.to_array()))
        };
        (self.low, self.high, self.is_tilted) == (Vec3::ZERO, Vec3::ONE, false)
            && self.part.condition == Condition::default()
            && self.part.is_solid
            && self.faces.len() == 6
            && self.faces.iter().all(has_whole_picture)
    }

    /// Whether a face of another part is in this one, or flat against it, whenever that is there.
    fn hides(&self, face: &ModelFace, condition: Condition) -> bool {
        let just_in_front =
            |&corner: &[f32; 3]| Vec3::from(corner) + Vec3::from(face.normal) / 1024.0;
        let is_inside = |point: Vec3| point.cmpge(self.low).all() && point.cmple(self.high).all();
        self.is_opaque
            && !self.is_tilted
            && [Condition::default(), condition].contains(&self.part.condition)
            && face.corners.iter().map(just_in_front).all(is_inside)
    }

    fn target(&self) -> Option<Target> {
        let Part { low, high, transform, condition, .. } = *self.part;
        let (ends, untilt) = match self.is_tilted {
            true => ([low, high], Some(transform.as_daffine3().inverse())),
            false => ([self.low, self.high], None),
        };
        let ends = ends.map(|end| end.as_dvec3());
        (!self.faces.is_empty()).then_some(Target { ends, untilt, condition })
    }

    fn collider(&self) -> Option<Collider> {
        let low = self.low.as_dvec3().max(DVec3::ZERO);
        let high = self.high.as_dvec3().min(dvec3(1.0, 2.0, 1.0));
        let collider = Collider { ends: [low, high], condition: self.part.condition };
        (self.part.is_solid && low.cmple(high).all()).then_some(collider)
    }
}

/// A cube's pictures always stand upright, so one that is turned becomes a new tile.
fn cube(part: &PaintedPart, block: &Block, atlas: &mut Atlas) -> Result<Shape, RegistryError> {
    let mut sides = [Paint::WHITE; 6];
    for face in &part.faces {
        let side = nearest_face(face.normal.into());
        let shown_at = |wanted: Vec2| {
            let is_there =
                |&corner: &[f32; 3]| rectangle::on_picture(side, corner.into()) == wanted;
            face.corners.iter().position(is_there).map_or(wanted, |corner| face.uv[corner].into())
        };
        let corners = [Vec2::ZERO, Vec2::Y, Vec2::X].map(shown_at);
        sides[side.index()] = paints::turned(face.paint, corners, atlas)?;
    }
    let kind = match part.faces.iter().map(|face| face.layer).max() {
        _ if block.kind() == BlockKind::Liquid => BlockKind::Liquid,
        Some(Layer::Translucent) => BlockKind::Translucent,
        Some(Layer::Cutout) => BlockKind::Cutout,
        _ => BlockKind::Opaque,
    };
    Ok(Shape { paints: Some(sides), ..Shape::of_cube(kind).clone() })
}

fn of_parts(parts: &[PaintedPart]) -> Shape {
    let mut shape = Shape::empty();
    for painted in parts {
        let condition = painted.part.condition;
        let is_seen = |face: &&ModelFace| !parts.iter().any(|other| other.hides(face, condition));
        for model_face in painted.faces.iter().filter(is_seen) {
            let face = nearest_face(model_face.normal.into());
            let corners = model_face.corners.map(Vec3::from);
            let contact = rectangle::contact(face, corners, painted.is_opaque);
            let contact = contact.filter(|_| !painted.is_tilted);
            shape.add_face(*model_face, FaceRule { face, condition, contact, outline: [0; 2] });
        }
        shape.targets.extend(painted.target());
        shape.colliders.extend(painted.collider());
        shape.joining_sides |= condition.sides();
    }
    let opaque_parts = parts.iter().filter(|painted| painted.is_opaque).map(|painted| painted.part);
    let volume: f32 = opaque_parts.map(|part| (part.high - part.low).element_product()).sum();
    shape.solid_sides = shape.covered_sides();
    shape.blocks_light = shape.solid_sides != 0 && volume >= SHADING_VOLUME;
    shape.paints = Some(Face::ALL.map(|side| main_paint(&shape.faces, side)));
    shape.from_afar = from_afar(&shape.faces);
    shape
}

/// How much of a side a face takes up, seen from there. It is negative if it looks away.
fn area_from(side: Face, face: &ModelFace) -> f32 {
    area_vector(face.corners.map(Vec3::from)).dot(normal(side))
}

fn main_paint(faces: &[ModelFace], side: Face) -> Paint {
    let largest = faces.iter().max_by(|a, b| area_from(side, a).total_cmp(&area_from(side, b)));
    largest.map_or(Paint::plain([0; 4]), |face| face.paint)
}

fn from_afar(faces: &[ModelFace]) -> FromAfar {
    let is_seen = |is_counted: fn(&&ModelFace) -> bool| {
        Face::ALL.into_iter().any(|side| {
            let areas = faces.iter().filter(is_counted).map(|face| area_from(side, face).max(0.0));
            areas.sum::<f32>() > VISIBLE_AREA
        })
    };
    if is_seen(|face| face.is_shaded && face.layer != Layer::Translucent) {
        FromAfar::Solid
    } else if is_seen(|face| face.is_shaded) {
        FromAfar::SeeThrough
    } else {
        FromAfar::Nothing
    }
}
