//! Moving a box through the blocks.

use std::fmt;

use glam::{BVec3, DVec3, IVec3};

use crate::{BlockBox, BlockKind, BlockPos, ChunkPos, Face, World, blocks::shape::Shape};

/// How far a box got.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sweep {
    /// The part of its motion that it made, sliding along what it met.
    pub moved: DVec3,
    /// The axes along which something stopped it.
    pub blocked: BVec3,
}

/// A box cannot be moved. Either it reaches a [damaged chunk](SweepError::damaged_chunk), or it or its
/// motion is not finite, not within the world, inside out, or past a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct SweepError {
    damaged: Option<ChunkPos>,
}

impl SweepError {
    pub(crate) const MALFORMED: Self = Self { damaged: None };

    /// The chunk in the way whose saved blocks are [damaged](World::damage_at), if that is the cause.
    pub fn damaged_chunk(self) -> Option<ChunkPos> {
        self.damaged
    }
}

impl fmt::Display for SweepError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.damaged {
            Some(chunk) => write!(
                f,
                "a moving box runs into the saved blocks from {}, which are damaged",
                chunk.blocks()
            ),
            None => write!(
                f,
                "a moving box must be within the world, 0 to {} blocks a side, and move at most {} blocks",
                World::MAX_BODY,
                World::MAX_MOTION
            ),
        }
    }
}

/// Boxes that overlap by less than this only touch. It is eight times the rounding at the world's edge.
const TOUCH: f64 = 1.0 / 524_288.0;

impl World {
    /// The longest side of a box that can be moved, in blocks.
    pub const MAX_BODY: f64 = 32.0;
    /// The furthest that it can be moved along each axis in one call.
    pub const MAX_MOTION: f64 = 1024.0;

    /// Moves the box from `low` to `high` as far as it can go, sliding along what it meets. However
    /// fast it is, it passes through nothing. Ground that is not loaded is solid, and so are closed
    /// edges. What it overlaps at the start does not hold it, so it can get out.
    ///
    /// # Errors
    /// If the box or the motion is not well formed, or the box runs into a damaged chunk.
    pub fn sweep(
        &self,
        low: impl Into<DVec3>,
        high: impl Into<DVec3>,
        motion: impl Into<DVec3>,
    ) -> Result<Sweep, SweepError> {
        let start = low.into();
        let mut step = motion.into();
        let size = high.into() - start;
        let within = |v: DVec3, low: f64, high: f64| {
            v.cmpge(DVec3::splat(low)).all() && v.cmple(DVec3::splat(high)).all()
        };
        if !within(size, 0.0, Self::MAX_BODY)
            || !within(step.abs(), 0.0, Self::MAX_MOTION)
            || !BlockBox::WORLD.contains(BlockPos::containing(start))
        {
            return Err(SweepError::MALFORMED);
        }
        // Each axis moves in turn, so the steps are short enough not to go round anything.
        let size = size.max(DVec3::splat(4.0 * TOUCH));
        let steps = (4.0 * step.abs().max_element()).ceil();
        let mut at = start;
        let mut blocked = BVec3::FALSE;
        step /= steps;
        for axis in (0..steps as u32).flat_map(|_| [1, 0, 2]) {
            let room = self.room(at, at + size, axis, step[axis])?;
            at[axis] += room;
            blocked.set(axis, blocked.test(axis) || room != step[axis]);
        }
        Ok(Sweep { moved: at - start, blocked })
    }

    /// The boxes with which a block stops what moves, as it is joined now: each as its lowest and highest
    /// corner in the world. One may reach into the block above. What is not loaded, or is beyond closed
    /// edges, is a whole cube.
    pub fn collision_boxes(&self, pos: impl Into<BlockPos>) -> impl Iterator<Item = [DVec3; 2]> {
        let pos = pos.into();
        let block = self.get(pos).filter(|_| self.walls().unwrap_or(BlockBox::WORLD).contains(pos));
        let shape = block.map_or(Shape::of_cube(BlockKind::Opaque), |it| self.registry().shape(it));
        let joined = self.joined_sides(pos, shape);
        let parts = shape.colliders.iter().filter(move |part| part.condition.holds(joined));
        let cube = shape.is_solid_cube.then_some([DVec3::ZERO, DVec3::ONE]);
        let corner = IVec3::from(pos).as_dvec3();
        cube.into_iter()
            .chain(parts.map(|part| part.ends))
            .map(move |ends| ends.map(|end| end + corner))
    }

    /// The sides on which a block of this shape joins its neighbours, as bits.
    #[inline]
    pub(crate) fn joined_sides(&self, pos: BlockPos, shape: &Shape) -> u8 {
        if shape.joining_sides == 0 {
            return 0;
        }
        let joins = |side: &Face| {
            let neighbor = self.get(pos.offset(side.normal()));
            neighbor.is_some_and(|block| shape.joins(*side, self.registry().shape(block)))
        };
        Face::ALL.into_iter().filter(joins).map(|side| 1 << side.index()).sum()
    }

    /// How much of a short step along an axis is free.
    fn room(&self, low: DVec3, high: DVec3, axis: usize, mut step: f64) -> Result<f64, SweepError> {
        let reach = DVec3::AXES[axis] * step;
        let [first, last] = [low + reach.min(DVec3::ZERO), high + reach.max(DVec3::ZERO)]
            .map(|end| end.floor().as_ivec3());
        // What is in the blocks below may reach up into these.
        let below = first - IVec3::Y;
        let size = last - below + 1;
        for i in (0..size.element_product()).take_while(|_| reach != DVec3::ZERO) {
            let cell = below + IVec3::new(i % size.x, i / size.x % size.y, i / size.x / size.y);
            let chunk = BlockPos::from(cell).chunk();
            if cell.y >= first.y && self.damage_at(chunk).is_some() {
                return Err(SweepError { damaged: Some(chunk) });
            }
            for [from, to] in self.collision_boxes(cell) {
                let is_in_line = (0..3).all(|other| {
                    other == axis
                        || from[other] + TOUCH < high[other] && low[other] + TOUCH < to[other]
                });
                let gap =
                    if reach[axis] > 0.0 { from[axis] - high[axis] } else { low[axis] - to[axis] };
                if is_in_line && gap > -TOUCH && gap < step.abs() {
                    step = gap.max(0.0).copysign(reach[axis]);
                }
            }
        }
        Ok(step)
    }
}
