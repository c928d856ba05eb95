//! A small picture of a block, seen from the south.

use cuesta_world::{
    BlockId, Face, ModelFace, Paint, Registry,
    image::{Rgba, RgbaImage},
    srgb,
};
use glam::{Mat2, Vec2, Vec3, vec2};

const SIZE: u32 = 32;

pub(super) fn icon(registry: &Registry, block: BlockId) -> RgbaImage {
    let faces = registry.model_faces(block);
    let cube = registry.get(block).map_or(Paint::WHITE, |block| block.paint(Face::PosZ));
    RgbaImage::from_fn(SIZE, SIZE, |x, y| {
        let at = (vec2(x as f32, y as f32) + 0.5) / SIZE as f32;
        if faces.is_empty() {
            return texel(registry, cube, at);
        }
        let in_front = faces.iter().filter(|face| face.normal[2] > 0.0);
        let shown = in_front.filter_map(|face| Some((face, uv_at(face, vec2(at.x, 1.0 - at.y))?)));
        let nearest = shown.max_by(|(a, _), (b, _)| a.corners[0][2].total_cmp(&b.corners[0][2]));
        nearest.map_or(Rgba([0; 4]), |(face, uv)| texel(registry, face.paint, uv))
    })
}

/// Where in its picture a face is at an x and y of its block, if it is there.
fn uv_at(face: &ModelFace, point: Vec2) -> Option<Vec2> {
    let [start, below, _, beside] = face.corners.map(|corner| Vec3::from(corner).truncate());
    let shares = Mat2::from_cols(below - start, beside - start).inverse() * (point - start);
    let [start, below, _, beside] = face.uv.map(Vec2::from);
    let is_within = shares.cmpge(Vec2::ZERO).all() && shares.cmplt(Vec2::ONE).all();
    is_within.then(|| start + shares.x * (below - start) + shares.y * (beside - start))
}

fn texel(registry: &Registry, paint: Paint, uv: Vec2) -> Rgba<u8> {
    let texel = registry.atlas().picture(registry.tile_of(paint)).map_or([255; 4], |picture| {
        let along = |share: f32, pixels: u32| ((share * pixels as f32) as u32).min(pixels - 1);
        picture[(along(uv.x, picture.width()), along(uv.y, picture.height()))].0
    });
    Rgba(srgb::encode(srgb::decode(texel) * srgb::decode(paint.color)))
}
