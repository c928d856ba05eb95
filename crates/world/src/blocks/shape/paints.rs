//! From a face's look to its paint, with an overlay laid on and a picture turned once and for all.

use glam::Vec2;

use crate::{Atlas, FaceLook, Layer, Paint, RegistryError, Tint, blocks::derived::Derived, srgb};

/// `block_color` multiplies a picture, and not a plain colour.
pub(super) fn paint(
    look: &FaceLook,
    block_color: [u8; 4],
    atlas: &mut Atlas,
) -> Result<Paint, RegistryError> {
    let [red, green, blue] = look.tint.map_or([255; 3], Tint::usual);
    let tint = [red, green, blue, 255];
    let place_tint = match look.tint {
        Some(Tint::ByPlace(tint)) => Some(tint),
        _ => None,
    };
    let color =
        srgb::decode(look.color) * srgb::decode(look.tile.map_or([255; 4], |_| block_color));
    let mut paint =
        Paint { shuffle: look.shuffle, place_tint, ..Paint::plain(srgb::encode(color)) };
    match look.overlay {
        Some(overlay) => {
            let under = atlas.or_white(look.tile);
            paint.tile = Some(atlas.derive(Derived::Overlaid { under, overlay, tint })?);
            paint.overlay = place_tint.and(Some(overlay));
        }
        None => {
            paint.tile = look.tile;
            paint.color = srgb::encode(color * srgb::decode(tint));
        }
    }
    Ok(paint)
}

/// The layer that a paint's alpha suggests.
pub(super) fn layer(paint: &Paint, atlas: &Atlas) -> Layer {
    match paint.tile {
        _ if paint.color[3] < 255 => Layer::Translucent,
        Some(tile) => atlas.layer(tile),
        None => Layer::Opaque,
    }
}

/// The same paint with tiles of its own, whose top left, bottom left and top right are these corners
/// of the old ones.
pub(super) fn turned(
    paint: Paint,
    corners: [Vec2; 3],
    atlas: &mut Atlas,
) -> Result<Paint, RegistryError> {
    if corners == [Vec2::ZERO, Vec2::Y, Vec2::X] {
        return Ok(paint);
    }
    let corners = corners.map(|corner| corner.as_ivec2());
    let mut turn = |tile: Option<_>| {
        tile.map(|tile| atlas.derive(Derived::Turned { tile, corners })).transpose()
    };
    Ok(Paint { tile: turn(paint.tile)?, overlay: turn(paint.overlay)?, ..paint })
}
