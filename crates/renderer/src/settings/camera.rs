//! Where a view is seen from, and what is within it.

use cuesta_world::BlockPos;
use glam::{DVec3, Mat3, Mat4, Vec3, Vec4, camera::rh};

use crate::{RenderError, error::Result};

/// A place in the world, and the way from there to the picture.
///
/// The position is `f64` and never reaches the GPU, which sees only what is relative to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    position: DVec3,
    pub(crate) to_clip: Mat4,
    /// From positions relative to this camera to the clip space of a frame ago.
    pub(crate) previous_to_clip: Mat4,
    /// The way that it looks.
    pub(crate) ahead: Vec3,
    pub(crate) size: [u32; 2],
}

impl Camera {
    /// A camera from the host's own matrices, for a viewport of `size` pixels.
    ///
    /// Only the rotation of `view` is used. `projection` is for Vulkan's clip space, in which y
    /// points down; it may be orthographic or jittered.
    ///
    /// # Errors
    /// If the position is beyond ±2·10⁹, a matrix is singular or not finite, or the size is zero.
    pub fn new(
        position: impl Into<DVec3>,
        view: Mat4,
        projection: Mat4,
        size: [u32; 2],
    ) -> Result<Self> {
        let position = position.into();
        let to_clip = projection * Mat4::from_mat3(Mat3::from_mat4(view));
        if !position.abs().cmplt(DVec3::splat(2e9)).all() {
            Err(RenderError::Camera("its position must be within ±2,000,000,000"))
        } else if size.contains(&0) {
            Err(RenderError::Camera("its picture has no pixels"))
        } else if !to_clip.is_finite() || !to_clip.inverse().is_finite() {
            Err(RenderError::Camera("its matrices must be finite and invertible"))
        } else {
            // Right, down and ahead are a right-handed set, in Vulkan's clip space.
            let [right, down] = [0, 1].map(|row| to_clip.row(row).truncate());
            let ahead = to_clip
                .row(3)
                .truncate()
                .try_normalize()
                .unwrap_or(right.cross(down).normalize_or_zero());
            Ok(Self { position, to_clip, previous_to_clip: to_clip, ahead, size })
        }
    }

    /// A perspective camera for [`Depth::Reversed`](crate::Depth::Reversed), with no far plane.
    /// `fov` is the vertical angle in degrees. Up is y; looking straight down, north is up.
    ///
    /// # Errors
    /// If the eye is at the target, the angle is not between 0 and 180, or [`Camera::new`] fails.
    pub fn looking_at(
        eye: impl Into<DVec3>,
        target: impl Into<DVec3>,
        fov: f32,
        size: [u32; 2],
    ) -> Result<Self> {
        const NEAR: f32 = 0.05;

        let eye = eye.into();
        let Some(forward) = (target.into() - eye).try_normalize().map(|d| d.as_vec3()) else {
            return Err(RenderError::Camera(
                "its eye and target must be two different, finite points",
            ));
        };
        if !(fov > 0.0 && fov < 180.0) {
            return Err(RenderError::Camera("its field of view must be between 0 and 180 degrees"));
        }
        let up = if forward.x.hypot(forward.z) < 1e-6 { Vec3::Z * forward.y } else { Vec3::Y };
        let aspect = size[0].max(1) as f32 / size[1].max(1) as f32;
        let projection =
            rh::proj::vulkan::perspective_infinite_reverse(fov.to_radians(), aspect, NEAR);
        Self::new(eye, rh::view::look_to_mat4(Vec3::ZERO, forward, up), projection, size)
    }

    /// Says what the camera was a frame ago, for [`Target::motion`](crate::Target::motion). If you jitter your
    /// projection, make `previous` with this frame's jitter, so that the two cancel.
    #[must_use]
    pub fn after(self, previous: &Self) -> Self {
        let travel = Mat4::from_translation((self.position - previous.position).as_vec3());
        Self { previous_to_clip: previous.to_clip * travel, ..self }
    }

    /// Its image in a level mirror at a height. That picture is upside down, so that triangles keep their winding.
    pub(crate) fn mirrored(&self, height: f64, size: [u32; 2]) -> Self {
        let flip = Vec3::new(1.0, -1.0, 1.0);
        let to_clip = Mat4::from_scale(flip) * self.to_clip * Mat4::from_scale(flip);
        let position = self.position.with_y(2.0 * height - self.position.y);
        Self { position, to_clip, previous_to_clip: to_clip, ahead: self.ahead * flip, size }
    }

    /// Where the camera is.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    pub(crate) fn block(&self) -> BlockPos {
        BlockPos::containing(self.position)
    }

    /// Where the camera is within its block.
    pub(crate) fn eye(&self) -> Vec3 {
        (self.position - self.position.floor()).as_vec3()
    }

    pub(crate) fn is_orthographic(&self) -> bool {
        self.to_clip.row(3).truncate() == Vec3::ZERO
    }

    /// The width of a pixel in blocks, where clip w is 1.
    pub(crate) fn pixel(&self) -> f32 {
        2.0 / (self.size[1] as f32 * self.to_clip.row(1).truncate().length())
    }

    /// The same at a position relative to it.
    pub(crate) fn pixel_at(&self, position: Vec3) -> f32 {
        self.pixel() * self.to_clip.row(3).dot(position.extend(1.0))
    }

    /// Where all rays come from, relative to its position: for an orthographic camera, far behind.
    pub(crate) fn viewpoint(&self) -> Vec3 {
        if self.is_orthographic() { self.ahead * -1e6 } else { Vec3::ZERO }
    }

    /// Whether any of a camera-relative box may be in view.
    pub(crate) fn sees(&self, centre: Vec3, half: Vec3) -> bool {
        let [x, y, w] = [0, 1, 3].map(|row| self.to_clip.row(row));
        let reaches =
            |plane: Vec4| plane.dot(centre.extend(1.0)) + plane.truncate().abs().dot(half) >= 0.0;
        [w + x, w - x, w + y, w - y].into_iter().all(reaches)
    }

    /// The direction through a point of the picture, in pixels from its top left.
    pub fn ray(&self, [x, y]: [f32; 2]) -> DVec3 {
        if self.is_orthographic() {
            return self.ahead.as_dvec3();
        }
        let clip = Vec3::new(
            2.0 * x / self.size[0] as f32 - 1.0,
            2.0 * y / self.size[1] as f32 - 1.0,
            1.0,
        );
        let [x, y, w] = [0, 1, 3].map(|row| self.to_clip.row(row).truncate());
        (Mat3::from_cols(x, y, w).transpose().inverse() * clip).normalize_or(self.ahead).as_dvec3()
    }

    /// Where a point of the world is in the picture, in pixels, unless it is behind the camera.
    pub fn project(&self, point: impl Into<DVec3>) -> Option<[f32; 2]> {
        let clip = self.to_clip * (point.into() - self.position).as_vec3().extend(1.0);
        (clip.w > 0.0)
            .then(|| [0, 1].map(|axis| (clip[axis] / clip.w + 1.0) / 2.0 * self.size[axis] as f32))
    }

    /// From positions relative to the camera to clip space, for drawing the host's own things.
    pub fn to_clip(&self) -> Mat4 {
        self.to_clip
    }
}
