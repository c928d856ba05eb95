//! A body that walks, jumps, steps up, climbs and swims.

use glam::{DVec3, dvec3};

use crate::{Block, BlockPos, Sweep, SweepError, World};

/// A box 0.6 blocks wide and 1.8 tall, under gravity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// The middle of its soles.
    pub feet: DVec3,
    /// In blocks a second.
    pub velocity: DVec3,
    /// Whether it stands on something.
    pub is_grounded: bool,
    /// Whether its waist is in a liquid.
    pub is_swimming: bool,
}

const GRAVITY: f64 = 28.0;
/// Enough to clear a block and a quarter.
const JUMP: f64 = 8.6;
/// Up or down a ladder, in blocks a second.
const CLIMB: f64 = 3.0;
const STEP: f64 = 1.0;

impl Walker {
    /// The height of its eyes over its feet.
    pub const EYES: f64 = 1.62;

    /// One at rest.
    pub fn new(feet: impl Into<DVec3>) -> Self {
        Self { feet: feet.into(), velocity: DVec3::ZERO, is_grounded: false, is_swimming: false }
    }

    /// Moves it on by up to a second. `wish` is the velocity that it wants, in blocks a second; its y
    /// swims up or down, and above 0 jumps or climbs.
    ///
    /// # Errors
    /// If it is outside the world, it runs into a damaged chunk, or a number is not finite or absurd.
    /// It has then not moved.
    pub fn advance(
        &mut self,
        world: &World,
        wish: impl Into<DVec3>,
        seconds: f64,
    ) -> Result<(), SweepError> {
        let wish = wish.into();
        let mut next = *self;
        if !wish.is_finite() || !seconds.is_finite() {
            return Err(SweepError::MALFORMED);
        }
        let seconds = seconds.clamp(0.0, 1.0);
        // Short ticks give the same jump at any frame rate.
        let ticks = (seconds * 120.0).ceil().max(1.0);
        (0..ticks as u32).try_for_each(|_| next.tick(world, wish, seconds / ticks))?;
        *self = next;
        Ok(())
    }

    fn tick(&mut self, world: &World, wish: DVec3, seconds: f64) -> Result<(), SweepError> {
        let is_wet = |height| world.depth_in_liquid(self.feet + DVec3::Y * height) > 0.0;
        let block = world.get(BlockPos::containing(self.feet + DVec3::Y * 0.01));
        let is_climbing =
            block.and_then(|block| world.registry().get(block)).is_some_and(Block::is_climbable);
        let is_wading = is_wet(0.1);
        let grip = if self.is_grounded { 14.0 } else { 4.0 };
        self.is_swimming = is_wet(0.9);
        let wanted = match self.is_swimming {
            true => (0.6 * wish).with_y(if wish.y == 0.0 { -0.8 } else { wish.y }),
            false => wish.with_y(self.velocity.y),
        };
        self.velocity = self.velocity.lerp(wanted, grip * seconds);
        if is_climbing {
            self.velocity.y = if wish.y > 0.0 { CLIMB } else { -CLIMB };
        } else if !self.is_swimming {
            let rise = if self.is_grounded && wish.y > 0.0 { JUMP } else { self.velocity.y };
            self.velocity.y = (rise - GRAVITY * seconds).max(-80.0);
        }

        let sweep = |feet: DVec3, motion: DVec3| {
            world.sweep(feet - dvec3(0.3, 0.0, 0.3), feet + dvec3(0.3, 1.8, 0.3), motion)
        };
        let motion = self.velocity * seconds;
        let Sweep { mut moved, mut blocked } = sweep(self.feet, motion)?;
        if (blocked.x || blocked.z) && (self.is_grounded || is_wading) {
            // Try again from higher up, and come down on what is there.
            let up = sweep(self.feet, DVec3::Y * if is_wading { 2.0 * STEP } else { STEP })?.moved;
            let across = sweep(self.feet + up, motion.with_y(0.0))?;
            if across.moved.length() > moved.with_y(0.0).length() + 1e-6 {
                moved = up + across.moved + sweep(self.feet + up + across.moved, -up)?.moved;
                blocked.x = across.blocked.x;
                blocked.z = across.blocked.z;
            }
        }
        self.is_grounded = blocked.y && motion.y < 0.0;
        self.feet += moved;
        self.velocity = DVec3::select(blocked, DVec3::ZERO, self.velocity);
        Ok(())
    }
}
