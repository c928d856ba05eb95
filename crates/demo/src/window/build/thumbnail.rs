//! A small picture of a model, for the palette.

use cuesta_world::{Face, Model, Registry, srgb};
use egui::{Color32, ColorImage};
use glam::{IVec3, Vec3, vec3};

const SIDE: usize = 112;

/// Splats points of the three faces that show into a depth buffer.
pub(super) fn of(model: &Model, registry: &Registry) -> ColorImage {
    let back = vec3(0.55, 0.5, 0.8).normalize();
    let right = Vec3::Y.cross(back).normalize();
    let size = Vec3::from(model.bounds().size().map(|side| side as f32));
    let down = right.cross(back);
    let scale = SIDE as f32 / size.dot(right.abs()).max(size.dot(down.abs())).max(9.0);
    let (mut image, mut depths) =
        (ColorImage::filled([SIDE; 2], Color32::TRANSPARENT), vec![f32::MIN; SIDE * SIDE]);
    let steps = (1.5 * scale) as u32 + 1;
    for (pos, block) in model.blocks() {
        for (face, light) in [(Face::PosY, 1.25), (Face::PosZ, 0.95), (Face::PosX, 0.6)] {
            if model.get(pos.offset(face.normal())).is_some() {
                continue;
            }
            let [r, g, b, _] = srgb::encode(srgb::decode(registry.mean_color(block, face)) * light);
            let [normal, u, v] = [0, 1, 2].map(|axis| Vec3::AXES[(face.axis() + axis) % 3]);
            let corner = IVec3::from(pos).as_vec3() - size / 2.0 + normal;
            for i in 0..steps * steps {
                let point = corner
                    + (u * ((i % steps) as f32 + 0.5) + v * ((i / steps) as f32 + 0.5))
                        / steps as f32;
                let [x, y] = [right, down].map(|axis| {
                    ((point.dot(axis) * scale + SIDE as f32 / 2.0) as usize).min(SIDE - 1)
                });
                if point.dot(back) > depths[SIDE * y + x] {
                    (depths[SIDE * y + x], image[(x, y)]) =
                        (point.dot(back), Color32::from_rgb(r, g, b));
                }
            }
        }
    }
    image
}
