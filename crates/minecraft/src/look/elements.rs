//! The boxes of a pack's model, as parts of one of Cuesta's.

use cuesta_world::{
    AtlasTile, Face, FaceLook, Part, Tint,
    glam::{Mat3, Vec3},
};

use super::material::Material;
use crate::{
    Cause,
    pack::{Axis, Element, ElementFace, Placement, Side},
};

const MIDDLE: Vec3 = Vec3::splat(8.0);
const AXES: [(Axis, Face); 3] =
    [(Axis::X, Face::PosX), (Axis::Y, Face::PosY), (Axis::Z, Face::PosZ)];

/// What goes on the faces of a model.
pub(super) struct Paints<'a> {
    /// Finds a texture by the name that the model calls it.
    pub(super) tile: &'a mut dyn FnMut(&str) -> Result<Option<AtlasTile>, Cause>,
    /// For the faces whose texture is missing.
    pub(super) built_in: Material,
    pub(super) tint: Option<Tint>,
}

pub(super) fn parts(
    elements: &[Element],
    placement: &Placement,
    paints: &mut Paints,
) -> Result<Vec<Part>, Cause> {
    let is_same_box =
        |a: &Element, b: &Element| (a.from, a.to, &a.rotation) == (b.from, b.to, &b.rotation);
    // A box that is inside out is there to be seen from within, as in the game's spawners.
    let is_right_way_out =
        |layers: &&[Element]| Vec3::from(layers[0].from).cmple(layers[0].to.into()).all();
    let boxes = elements.chunk_by(is_same_box).filter(is_right_way_out);
    boxes.map(|layers| part(layers, placement, paints)).collect()
}

/// From one or more elements that are the same box. A second one lays its textures over the first's.
fn part(layers: &[Element], placement: &Placement, paints: &mut Paints) -> Result<Part, Cause> {
    let element = &layers[0];
    let is_locked =
        placement.uvlock && element.rotation.is_none() && (placement.x, placement.y) != (0, 0);
    // Locked textures lie on the box as it is after the turn, so that is made in place of turning a part.
    let turn = if is_locked { turn_of(placement) } else { Mat3::IDENTITY };
    let [from, to] =
        stretched(element).map(|corner| (MIDDLE + turn * (corner - MIDDLE)).to_array());
    let mut part = Part::new(from, to);
    for face in Face::ALL {
        let mut layers = layers
            .iter()
            .flat_map(|layer| &layer.faces)
            .filter(|&(&side, _)| face_of(side) == face);
        let Some((_, first)) = layers.next() else { continue };
        let mut look = paints.look(face, first, layers.next().map(|(_, second)| second))?;
        if !is_locked {
            look = look
                .uv(within_picture(first.uv.unwrap_or(usual_uv(element, face))))
                .turned(first.rotation / 90);
        }
        part = part.face(turned_face(face, turn), look);
    }
    // A cube that a pack leaves unshaded, such as leaves, is still lit from its own side here.
    let is_plane = (0..3).any(|axis| element.from[axis] == element.to[axis]);
    let part = tilted(part.shaded(!is_plane || element.shade != Some(false)), element);
    Ok(if is_locked {
        part
    } else {
        part.turned(Face::PosX, -(placement.x / 90)).turned(Face::PosY, -(placement.y / 90))
    })
}

impl Paints<'_> {
    fn look(
        &mut self,
        face: Face,
        first: &ElementFace,
        second: Option<&ElementFace>,
    ) -> Result<FaceLook, Cause> {
        let Some(tile) = (self.tile)(&first.texture)? else { return Ok(self.built_in.on(face)) };
        let overlay = second.map(|second| (self.tile)(&second.texture)).transpose()?.flatten();
        let (look, top) = match second.zip(overlay) {
            Some((second, overlay)) => (FaceLook::textured(tile).overlay(overlay), second),
            None => (FaceLook::textured(tile), first),
        };
        Ok(self.tint.filter(|_| top.is_tinted()).map_or(look, |tint| look.tint(tint)))
    }
}

fn face_of(side: Side) -> Face {
    Face::ALL[side as usize]
}

fn turn_of(placement: &Placement) -> Mat3 {
    let [x, y] = [placement.x, placement.y]
        .map(|degrees| -std::f32::consts::FRAC_PI_2 * ((degrees / 90) & 3) as f32);
    Mat3::from_cols_array(
        &(Mat3::from_rotation_y(y) * Mat3::from_rotation_x(x)).to_cols_array().map(f32::round),
    )
}

fn turned_face(face: Face, turn: Mat3) -> Face {
    let normal = |face: Face| Vec3::from(face.normal().map(|step| step as f32));
    Face::ALL.into_iter().find(|&other| normal(other) == turn * normal(face)).unwrap_or(face)
}

/// Its corners, after any stretch that makes up for its tilt.
fn stretched(element: &Element) -> [Vec3; 2] {
    let corners = [element.from, element.to].map(Vec3::from);
    let Some(rotation) = element.rotation.as_ref().filter(|rotation| rotation.rescale) else {
        return corners;
    };
    let (sine, cosine) = rotation.angle.to_radians().sin_cos();
    let stretch = 1.0 / sine.abs().max(cosine.abs());
    let scale =
        Vec3::from(AXES.map(|(axis, _)| if rotation.axis == Some(axis) { 1.0 } else { stretch }));
    let origin = rotation.origin.map_or(MIDDLE, Vec3::from);
    corners.map(|corner| origin + scale * (corner - origin))
}

fn tilted(mut part: Part, element: &Element) -> Part {
    let Some(rotation) = &element.rotation else { return part };
    for ((axis, about), degrees) in AXES.into_iter().zip([rotation.x, rotation.y, rotation.z]) {
        let degrees = if rotation.axis == Some(axis) { rotation.angle } else { degrees };
        if degrees != 0.0 {
            part = part.tilted(about, degrees, rotation.origin.unwrap_or(MIDDLE.into()));
        }
    }
    part
}

/// The piece of the picture that a cube's face would show in the same place.
fn usual_uv(element: &Element, face: Face) -> [f32; 4] {
    let ([x0, y0, z0], [x1, y1, z1]) = (element.from, element.to);
    match face {
        Face::NegX => [z0, 16.0 - y1, z1, 16.0 - y0],
        Face::PosX => [16.0 - z1, 16.0 - y1, 16.0 - z0, 16.0 - y0],
        Face::NegY => [x0, 16.0 - z1, x1, 16.0 - z0],
        Face::PosY => [x0, z0, x1, z1],
        Face::NegZ => [16.0 - x1, 16.0 - y1, 16.0 - x0, 16.0 - y0],
        Face::PosZ => [x0, 16.0 - y1, x1, 16.0 - y0],
    }
}

/// In the game, a piece outside the picture shows its neighbour in the atlas. Here the picture repeats.
fn within_picture([left, top, right, bottom]: [f32; 4]) -> [f32; 4] {
    let [[left, right], [top, bottom]] = [[left, right], [top, bottom]].map(|ends| {
        let is_inside = ends.iter().all(|end| (0.0..=16.0).contains(end));
        let shift = if is_inside { 0.0 } else { 16.0 * (ends[0].midpoint(ends[1]) / 16.0).floor() };
        ends.map(|end| (end - shift).clamp(0.0, 16.0))
    });
    [left, top, right, bottom]
}
