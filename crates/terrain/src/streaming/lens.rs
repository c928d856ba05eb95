//! What a picture is taken with, as far as that decides how much detail it can show.

use cuesta_world::glam::DVec3;

use crate::{Quadtree, TerrainError, error::in_range};

/// The picture that a split factor is meant for: its height in pixels, and its vertical field of view.
const USUAL_HEIGHT: f64 = 720.0;
const USUAL_FOV: f64 = 60.0;
/// With less detail, a viewer could stand on a far tile.
const LEAST_DETAIL: f64 = 1.25;
/// What a narrow lens sharpens is this much wider than its picture, so that it can turn a little.
const SPARE_ANGLE: f64 = 1.25;

/// A camera, for [choosing detail by size on screen](crate::Terrain::set_lens).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    ahead: DVec3,
    /// The tangent of half the vertical field of view.
    tangent: f64,
    size: [u32; 2],
}

impl Lens {
    /// The direction that it looks in, its vertical field of view in degrees, and its picture in pixels.
    ///
    /// # Errors
    /// If the direction has no length, the angle is not from 0.01 to 179, or a side is not from 1 to 65,536.
    pub fn new(ahead: impl Into<DVec3>, fov: f64, size: [u32; 2]) -> Result<Self, TerrainError> {
        let ahead = ahead.into();
        in_range("the length of the direction", ahead.length(), 1e-100, 1e100)?;
        in_range("the field of view", fov, 0.009_999, 179.0)?;
        for side in size {
            in_range("a side of the picture", side.into(), 1.0, 65_536.0)?;
        }
        Ok(Self { ahead: ahead.normalize(), tangent: (fov / 2.0).to_radians().tan(), size })
    }

    /// How much larger it shows things than the usual lens.
    fn magnification(&self) -> f64 {
        (USUAL_FOV / 2.0).to_radians().tan() / self.tangent
    }

    /// The split factor in every direction, so that turning round needs no new tiles.
    pub(super) fn detail(&self, usual: f64) -> f64 {
        let scale = f64::from(self.size[1]) / USUAL_HEIGHT * self.magnification().min(1.0);
        (usual * scale).clamp(usual.min(LEAST_DETAIL), *Quadtree::DETAIL.end())
    }

    /// How much nearer things seem where it looks, if it is narrower than the usual lens.
    pub(super) fn zoom(&self) -> Option<f64> {
        Some(self.magnification()).filter(|&zoom| zoom > 1.001)
    }

    /// From its axis to the corners of its picture, in radians.
    fn half_angle(&self) -> f64 {
        let [width, height] = self.size.map(f64::from);
        (self.tangent * (width / height).hypot(1.0)).atan()
    }

    /// Whether it may see an upright cylinder. `centre` and `heights` are from the eye.
    pub(super) fn may_see(&self, centre: DVec3, radius: f64, heights: [f64; 2]) -> bool {
        // The ball of that radius which is nearest to the axis stands for it.
        let rise = self.ahead.y / self.ahead.with_y(0.0).length().max(1e-9);
        let ball =
            centre.with_y((rise * centre.with_y(0.0).length()).clamp(heights[0], heights[1]));
        let distance = ball.length();
        distance <= radius
            || ball.angle_between(self.ahead)
                <= SPARE_ANGLE * self.half_angle() + (radius / distance).asin()
    }

    /// Whether it would choose the same tiles as another.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let has_turned =
            self.ahead.angle_between(other.ahead) > (SPARE_ANGLE - 1.0) * self.half_angle();
        (self.tangent, self.size) == (other.tangent, other.size)
            && !(self.zoom().is_some() && has_turned)
    }
}
