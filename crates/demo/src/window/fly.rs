//! A camera that flies, or walks.

use cuesta_world::{BlockBox, BlockPos, SweepError, Walker, World};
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
    pub(super) walker: Option<Walker>,
}

impl Fly {
    pub(super) fn new(Pose { eye, target }: Pose) -> Self {
        let ahead = (target - eye).normalize_or(DVec3::NEG_Z);
        let yaw = if ahead.x == 0.0 && ahead.z == 0.0 { 0.0 } else { ahead.x.atan2(-ahead.z) };
        Self {
            eye,
            yaw,
            pitch: ahead.y.asin().clamp(-STEEPEST, STEEPEST),
            speed: 30.0,
            walker: None,
        }
    }

    pub(super) fn direction(&self) -> DVec3 {
        let (sin_yaw, cos_yaw) = self.yaw.sin_cos();
        let (rise, run) = self.pitch.sin_cos();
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

    /// Lands, or takes off. Out of solid ground, it climbs to the top first.
    pub(super) fn toggle_walking(&mut self, world: &World) {
        let mut feet = self.eye - DVec3::Y * Walker::EYES;
        let at = BlockPos::containing(self.eye);
        let is_solid = |pos: BlockPos| {
            world.get(pos).is_some_and(|block| world.registry().kind(block).is_solid())
        };
        if is_solid(at) || is_solid(BlockPos::containing(feet + DVec3::Y * 0.01)) {
            feet.y = world.height(at.x, at.z).flatten().map_or(feet.y, f64::from);
        }
        self.walker = self.walker.xor(Some(Walker::new(feet)));
    }

    /// Whether a block there would be in the player's own body.
    pub(super) fn is_in(&self, pos: BlockPos) -> bool {
        let middle = IVec3::from(pos).as_dvec3() + 0.5;
        let overlaps = |walker: Walker| {
            (walker.feet + DVec3::Y * 0.9 - middle).abs().cmplt(dvec3(0.799, 1.399, 0.799)).all()
        };
        pos == BlockPos::containing(self.eye) || self.walker.is_some_and(overlaps)
    }

    /// A walker that cannot go on takes off.
    pub(super) fn advance(
        &mut self,
        world: &World,
        held: &Held,
        seconds: f64,
    ) -> Result<(), SweepError> {
        let ahead = self.direction();
        let wish = held.wish();
        if let Some(walker) = &mut self.walker {
            let level = ahead.with_y(0.0).normalize();
            let pace = (level.cross(DVec3::Y) * wish.x + level * wish.z).normalize_or_zero()
                * if held.has(Action::Hurry) { 8.0 } else { 4.6 };
            let moved = walker.advance(world, pace.with_y(4.0 * wish.y), seconds);
            // The eyes glide up a step that the feet take at once.
            let eyes = walker.feet + DVec3::Y * Walker::EYES;
            let lag = if walker.is_grounded {
                (eyes.y - self.eye.y).clamp(0.0, 1.0) * (-14.0 * seconds).exp()
            } else {
                0.0
            };
            self.eye = eyes - DVec3::Y * lag;
            self.walker.take_if(|_| moved.is_err());
            return moved;
        }
        let step = ahead.cross(DVec3::Y).normalize() * wish.x + DVec3::Y * wish.y + ahead * wish.z;
        if let Some(step) = step.try_normalize() {
            let speed = self.speed * if held.has(Action::Hurry) { 6.0 } else { 1.0 };
            let [low, high] =
                [BlockBox::WORLD.min(), BlockBox::WORLD.max()].map(|c| IVec3::from(c).as_dvec3());
            self.eye = (self.eye + step * speed * seconds).clamp(low, high);
        }
        Ok(())
    }
}
