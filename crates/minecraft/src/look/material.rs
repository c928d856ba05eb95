//! The pictures on a block's faces, whatever its shape.

use cuesta_world::{Face, FaceLook, Part, PlaceTint, Tint};

use crate::tables::{color, look_up};

#[derive(Clone, Copy)]
pub(super) struct Material {
    pub(super) side: FaceLook,
    pub(super) top: FaceLook,
    pub(super) bottom: FaceLook,
    /// On the north side, if that differs from the others.
    pub(super) front: Option<FaceLook>,
}

impl Material {
    pub(super) fn on(self, face: Face) -> FaceLook {
        match face {
            Face::PosY => self.top,
            Face::NegY => self.bottom,
            Face::NegZ => self.front.unwrap_or(self.side),
            _ => self.side,
        }
    }

    pub(super) fn paint(self, part: Part) -> Part {
        Face::ALL.into_iter().fold(part, |part, face| part.face(face, self.on(face)))
    }
}

/// What the game multiplies the grey textures of a block by.
pub(super) fn tint_of(block: &str) -> Option<Tint> {
    Some(match look_up(include_str!("../../data/tints.txt"), block)? {
        "grass" => Tint::ByPlace(PlaceTint::Grass),
        "foliage" => Tint::ByPlace(PlaceTint::Foliage),
        "water" => Tint::ByPlace(PlaceTint::Water),
        hex => Tint::Fixed(color(hex).expect("it is rrggbb")),
    })
}
