//! One prop as a camera sees it: its transform, its box and its light.

use cuesta_layout::prop;
use cuesta_world::srgb;
use glam::{Affine3A, DVec3, Mat3, Vec3, Vec3Swizzles};

use super::{
    WorldBox,
    light_probe::{LightProbe, OPEN_SKY},
};
use crate::{
    gpu::shader_data::{PropCandidate, PropData, flag},
    settings::{Camera, Prop},
};

pub(super) struct PlacedProp<'a> {
    prop: &'a Prop,
    camera: &'a Camera,
    /// From the model to camera-relative positions.
    transform: Affine3A,
    /// Round the model, in its own space.
    bounds: WorldBox,
    /// Round the prop, relative to the camera.
    pub(super) centre: Vec3,
    pub(super) half_size: Vec3,
}

fn seen_by(camera: &Camera, position: DVec3, transform: Affine3A) -> Affine3A {
    Affine3A::from_translation((position - camera.position()).as_vec3()) * transform
}

fn rows(transform: Affine3A) -> [[f32; 4]; 3] {
    let matrix = Mat3::from(transform.matrix3);
    [0, 1, 2].map(|axis| matrix.row(axis).extend(transform.translation[axis]).into())
}

impl<'a> PlacedProp<'a> {
    pub(super) fn new(prop: &'a Prop, bounds: WorldBox, camera: &'a Camera) -> Self {
        let transform = seen_by(camera, prop.position, prop.transform);
        let centre = transform.transform_point3(bounds.centre().as_vec3());
        // It is a little too large, to allow for rounding and for quads that grow.
        let half_size = Mat3::from(transform.matrix3).abs() * bounds.half_size()
            + 0.01
            + 1e-4 * centre.length();
        Self { prop, camera, transform, bounds, centre, half_size }
    }

    /// A point of the model, relative to the camera.
    pub(super) fn place(&self, in_model: Vec3) -> Vec3 {
        self.transform.transform_point3(in_model)
    }

    /// Whether it is in the frustum, short of the fog, and as large as a pixel.
    pub(super) fn is_in_view(&self, fog_end: f32) -> bool {
        let radius = self.half_size.length();
        self.camera.sees(self.centre, self.half_size)
            && self.centre.xz().length() - radius < fog_end
            && 2.0 * radius >= self.camera.pixel_at(self.centre)
    }

    /// Whether it is within `reach` of the line from the camera towards the sun.
    pub(super) fn is_near_sunbeam(&self, to_sun: Vec3, reach: f32) -> bool {
        self.centre.reject_from_normalized(to_sun).length() - self.half_size.length() < reach
    }

    /// `None` if it cannot be drawn. It is in the open, and a run by itself.
    pub(super) fn candidate(&self, is_in_view: bool) -> Option<PropCandidate> {
        let to_model = self.transform.inverse();
        let eye = to_model
            .transform_point3(self.camera.viewpoint())
            .extend(self.transform.matrix3.determinant());
        let back = match self.prop.previous {
            Some((position, transform)) => seen_by(self.camera, position, transform) * to_model,
            None => Affine3A::IDENTITY,
        };
        let data = PropData {
            rows: rows(self.transform),
            tint: srgb::decode(self.prop.tint).into(),
            eye: eye.into(),
            light: OPEN_SKY.into(),
            back_rows: rows(if back.is_finite() { back } else { Affine3A::IDENTITY }),
        };
        eye.is_finite().then_some(PropCandidate {
            data,
            centre: self.centre.into(),
            run_start: 0,
            half_size: self.half_size.into(),
            flags: flag(prop::IN_VIEW | prop::COUNTED, is_in_view),
        })
    }

    /// That at the centre of the model's box, or if that is in solid blocks, on its top.
    pub(super) fn light(&self, lights: &LightProbe) -> [f32; 4] {
        let centre = self.bounds.centre();
        let at = |point: DVec3| {
            lights.at(self.camera.position() + self.place(point.as_vec3()).as_dvec3())
        };
        at(centre).or_else(|| at(centre.with_y(self.bounds.high.y))).unwrap_or(OPEN_SKY).into()
    }
}
