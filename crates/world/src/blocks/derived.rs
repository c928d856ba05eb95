//! Tiles that are made from others. Doing that once, in the atlas, spares every renderer the work.

use glam::{IVec2, Vec2, vec2};
use image::{Rgba, RgbaImage};

use crate::{Animation, Atlas, AtlasTile, srgb};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Derived {
    /// Turned or mirrored: its top left, bottom left and top right are these corners of `tile`.
    Turned { tile: AtlasTile, corners: [IVec2; 3] },
    /// One picture over another, with a tint on the upper one.
    Overlaid { under: AtlasTile, overlay: AtlasTile, tint: [u8; 4] },
}

impl Derived {
    fn sources(self) -> [AtlasTile; 2] {
        match self {
            Self::Turned { tile, .. } => [tile; 2],
            Self::Overlaid { under, overlay, .. } => [under, overlay],
        }
    }

    /// It moves as the source with the most frames does.
    pub(crate) fn animation(self, atlas: &Atlas) -> Animation {
        let [first, second] = self.sources().map(|tile| atlas.animation(tile));
        if second.frames > first.frames { second } else { first }
    }

    pub(crate) fn frame(self, atlas: &Atlas, frame: u8) -> RgbaImage {
        let [first, second] = self.sources().map(|tile| atlas.frame(tile, frame));
        let side = [first, second].map(|picture| picture.width().max(picture.height()));
        let side = side[0].max(side[1]);
        RgbaImage::from_fn(side, side, |x, y| {
            let at = (vec2(x as f32, y as f32) + 0.5) / side as f32;
            match self {
                Self::Turned { corners, .. } => {
                    let [start, below, beside] = corners.map(|corner| corner.as_vec2());
                    texel(first, start + at.x * (beside - start) + at.y * (below - start))
                }
                Self::Overlaid { tint, .. } => laid_over(texel(first, at), texel(second, at), tint),
            }
        })
    }
}

/// `at` is from 0 to 1.
fn texel(picture: &RgbaImage, at: Vec2) -> Rgba<u8> {
    picture[((at.x * picture.width() as f32) as u32, (at.y * picture.height() as f32) as u32)]
}

fn laid_over(under: Rgba<u8>, over: Rgba<u8>, tint: [u8; 4]) -> Rgba<u8> {
    if over[3] == 0 {
        return under;
    }
    let (under, over) = (srgb::decode(under.0), srgb::decode(over.0) * srgb::decode(tint));
    let showing = under.w * (1.0 - over.w);
    let color = (over.truncate() * over.w + under.truncate() * showing) / (over.w + showing);
    Rgba(srgb::encode(color.extend(over.w + showing)))
}
