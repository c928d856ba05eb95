//! What must be true of the pictures, on any driver.

mod culling;
mod frames;
mod geometry;
mod gpu;
mod horizon;
mod host;
mod light;
mod look;
mod models;
mod motion;
mod paints;
mod prop_culling;
mod props;
mod shadow_renewal;
mod shadows;
mod targets;
mod textures;

use cuesta_renderer::{
    Camera, Depth,
    glam::{DVec3, Vec3, camera::rh},
};
use cuesta_world::{BlockBox, RayHit, World};

use crate::host::SIZE;

/// A camera, and the same one for the CPU.
#[derive(Clone, Copy)]
struct Shot {
    eye: DVec3,
    target: DVec3,
    fov: f64,
}

impl Shot {
    fn new(eye: impl Into<DVec3>, target: impl Into<DVec3>) -> Self {
        Self { eye: eye.into(), target: target.into(), fov: 60.0 }
    }

    fn camera(self) -> Camera {
        Camera::looking_at(self.eye, self.target, self.fov as f32, SIZE).unwrap()
    }

    fn camera_for(self, depth: Depth) -> Camera {
        let view = rh::view::look_to_mat4(
            Vec3::ZERO,
            (self.target - self.eye).normalize().as_vec3(),
            Vec3::Y,
        );
        let projection = rh::proj::vulkan::perspective(
            (self.fov as f32).to_radians(),
            SIZE[0] as f32 / SIZE[1] as f32,
            0.5,
            4000.0,
        );
        if depth == Depth::Reversed {
            self.camera()
        } else {
            Camera::new(self.eye, view, projection, SIZE).unwrap()
        }
    }

    /// The direction through the centre of a pixel.
    fn ray(self, x: u32, y: u32) -> DVec3 {
        let ahead = (self.target - self.eye).normalize();
        let right = ahead.cross(DVec3::Y).normalize();
        let pixel = 2.0 * (self.fov / 2.0).to_radians().tan() / f64::from(SIZE[1]);
        let offset = |p: u32, size: u32| (f64::from(p) + 0.5 - f64::from(size) / 2.0) * pixel;
        (ahead + right * offset(x, SIZE[0]) - right.cross(ahead) * offset(y, SIZE[1])).normalize()
    }

    fn hit(self, world: &World, x: u32, y: u32) -> Option<(RayHit, DVec3)> {
        let hit = world.ray(self.eye, self.ray(x, y), 300.0, |_| true).unwrap()?;
        Some((hit, self.eye + self.ray(x, y) * hit.distance))
    }
}

fn fill(world: &mut World, from: [i32; 3], to: [i32; 3], name: &str) {
    let block = world.registry_mut().resolve(name).unwrap();
    world.fill(BlockBox::new(from, to), block).unwrap();
}
