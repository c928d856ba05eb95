//! A camera that circles a point on the ground.

use glam::{DVec3, Vec2, dvec3};

use crate::source::Pose;

pub(in crate::window) struct Orbit {
    pub(in crate::window) focus: DVec3,
    /// Of the eye from the focus: counter-clockwise from south, and up from the level.
    yaw: f64,
    pitch: f64,
    distance: f64,
}

const NEAREST: f64 = 12.0;
const FURTHEST: f64 = 6000.0;

impl Orbit {
    /// It rises and backs away if it must, to look down on the ground.
    pub(super) fn new(eye: DVec3, focus: DVec3) -> Self {
        let exact = Self::exactly(Pose { eye, target: focus });
        Self {
            pitch: exact.pitch.max(0.35),
            distance: exact.distance.clamp(NEAREST, FURTHEST),
            ..exact
        }
    }

    /// For a view that was asked for, however low or near.
    pub(in crate::window) fn jump_to(&mut self, pose: Pose) {
        *self = Self::exactly(pose);
    }

    fn exactly(Pose { eye, target }: Pose) -> Self {
        let back = (eye - target).normalize_or(DVec3::Y);
        let pitch = back.y.asin().clamp(-1.5, 1.5);
        Self { focus: target, yaw: back.x.atan2(back.z), pitch, distance: eye.distance(target) }
    }

    pub(in crate::window) fn pose(&self) -> Pose {
        let (east, south) = self.yaw.sin_cos();
        let (rise, run) = self.pitch.sin_cos();
        Pose {
            eye: self.focus + dvec3(east * run, rise, south * run) * self.distance,
            target: self.focus,
        }
    }

    pub(super) fn turn(&mut self, pixels: Vec2) {
        self.yaw -= 0.005 * f64::from(pixels.x);
        self.pitch = (self.pitch + 0.005 * f64::from(pixels.y)).clamp(self.pitch.min(0.12), 1.5);
    }

    /// Zooms so that a point stays where it is in the picture.
    pub(super) fn zoom(&mut self, notches: f64, point: DVec3) {
        let (nearest, furthest) = (self.distance.min(NEAREST), self.distance.max(FURTHEST));
        let factor =
            (self.distance * 0.85f64.powf(notches)).clamp(nearest, furthest) / self.distance;
        self.focus = point + (self.focus - point) * factor;
        self.distance *= factor;
    }

    /// Slides over the ground, to the right and forwards.
    pub(super) fn slide(&mut self, wish: DVec3, seconds: f64) {
        let (east, south) = self.yaw.sin_cos();
        self.focus += (dvec3(south, 0.0, -east) * wish.x - dvec3(east, 0.0, south) * wish.z)
            * self.distance
            * seconds;
    }
}
