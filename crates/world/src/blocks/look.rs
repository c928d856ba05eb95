//! What is on one face of a block: a picture, a tint, and perhaps a second picture over the first.

use crate::{AtlasTile, PlaceTint, Shuffle};

/// What multiplies a face's picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tint {
    /// One sRGB colour everywhere.
    Fixed([u8; 3]),
    /// The colour that the world's [`Tints`](crate::Tints) give where the block is.
    ByPlace(PlaceTint),
}

impl Tint {
    /// Its colour where nothing says otherwise.
    pub(crate) fn usual(self) -> [u8; 3] {
        match self {
            Self::Fixed(color) => color,
            Self::ByPlace(tint) => tint.usual(),
        }
    }
}

/// The look of one face of a [`Part`](crate::Part).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct FaceLook {
    pub(crate) tile: Option<AtlasTile>,
    pub(crate) color: [u8; 4],
    pub(crate) uv: Option<[f32; 4]>,
    pub(crate) turns: usize,
    pub(crate) tint: Option<Tint>,
    pub(crate) overlay: Option<AtlasTile>,
    pub(crate) shuffle: Shuffle,
}

impl FaceLook {
    /// A picture. The face shows the piece of it that a cube's face would show in the same place.
    pub fn textured(tile: AtlasTile) -> Self {
        Self { tile: Some(tile), ..Self::colored([255; 4]) }
    }

    /// A plain colour: sRGB bytes, then alpha.
    pub fn colored(color: [u8; 4]) -> Self {
        let shuffle = Shuffle::None;
        Self { tile: None, color, uv: None, turns: 0, tint: None, overlay: None, shuffle }
    }

    /// Shows this piece of the picture instead: its left, top, right and bottom, in sixteenths of
    /// the picture's width and height. Swapping two of them mirrors it.
    pub fn uv(self, piece: [f32; 4]) -> Self {
        Self { uv: Some(piece), ..self }
    }

    /// Turns the picture clockwise, by quarters.
    pub fn turned(self, quarters: i32) -> Self {
        Self { turns: (self.turns + (quarters & 3) as usize) % 4, ..self }
    }

    /// Tints the picture, or if there is an [overlay](FaceLook::overlay), only that.
    pub fn tint(self, tint: Tint) -> Self {
        Self { tint: Some(tint), ..self }
    }

    /// Lays a picture with clear texels over the first. It does not make the face any less opaque.
    pub fn overlay(self, tile: AtlasTile) -> Self {
        Self { overlay: Some(tile), ..self }
    }

    /// Lets the picture vary from block to block.
    pub fn shuffle(self, shuffle: Shuffle) -> Self {
        Self { shuffle, ..self }
    }
}

/// A registered face's look, as a renderer draws it: its tile times its colour.
///
/// That is all of it wherever a tint by place has its [usual](PlaceTint::usual) colour. Elsewhere, in
/// linear light, multiply by `local / usual`; or if there is an overlay, add
/// `color * overlay.rgb * overlay.a * (local - usual)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Paint {
    /// With any overlay already on it. A plain colour has none.
    pub tile: Option<AtlasTile>,
    /// sRGB bytes, then alpha.
    pub color: [u8; 4],
    /// How the tile varies from block to block.
    pub shuffle: Shuffle,
    /// Which tint by place it takes, if any.
    pub place_tint: Option<PlaceTint>,
    /// The picture that takes that tint, if it is not the whole tile.
    pub overlay: Option<AtlasTile>,
}

impl Paint {
    /// Plain white.
    pub const WHITE: Self = Self::plain([255; 4]);

    pub(crate) const fn plain(color: [u8; 4]) -> Self {
        Self { tile: None, color, shuffle: Shuffle::None, place_tint: None, overlay: None }
    }
}
