//! A camera that flies.

use cuesta_world::BlockBox;
use glam::{DVec3, IVec3, dvec3};

use super::controls::{Action, Held};
use crate::source::Pose;

/// Radians for each count of the mouse.
const MOUSE_SPEED: f64 = 0.002;
/// Just short of straight up, where "ahead" would have no direction.
const STEEPEST: f64 = 1.57;

pub(super) struct Fly {
    pub(super) eye: DVec3,
    /// Clockwise from north, seen from above.
    yaw: f64,
    pitch: f64,
    /// Blocks a second.
    speed: f64,
}

impl Fly {
    pub(super) fn new(Pose { eye, target }: Pose) -> Self {
        let ahead = (target - eye).normalize_or(DVec3::NEG_Z);
        let yaw = if ahead.x == 0.0 && ahead.z == 0.0 { 0.0 } else { ahead.x.atan2(-ahead.z) };
        Self { eye, yaw, pitch: ahead.y.asin().clamp(-STEEPEST, STEEPEST), speed: 30.0 }
    }

    pub(super) fn direction(&self) -> DVec3 {
        let ((sin_yaw, cos_yaw), (rise, run)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        dvec3(sin_yaw * run, rise, -cos_yaw * run)
    }

    pub(super) fn pose(&self) -> Pose {
        Pose { eye: self.eye, target: self.eye + 100.0 * self.direction() }
    }

    pub(super) fn turn(&mut self, (right, down): (f64, f64)) {
        self.yaw += right * MOUSE_SPEED;
        self.pitch = (self.pitch - down * MOUSE_SPEED).clamp(-STEEPEST, STEEPEST);
    }

    pub(super) fn change_speed(&mut self, notches: f64) {
        self.speed = (self.speed * 1.25f64.powf(notches)).clamp(1.0, 5000.0);
    }

    pub(super) fn advance(&mut self, held: &Held, seconds: f64) {
        let (ahead, wish) = (self.direction(), held.wish());
        let step = ahead.cross(DVec3::Y).normalize() * wish.x + DVec3::Y * wish.y + ahead * wish.z;
        if let Some(step) = step.try_normalize() {
            let speed = self.speed * if held.has(Action::Hurry) { 6.0 } else { 1.0 };
            let [low, high] =
                [BlockBox::WORLD.min(), BlockBox::WORLD.max()].map(|c| IVec3::from(c).as_dvec3());
            self.eye = (self.eye + step * speed * seconds).clamp(low, high);
        }
    }
}
