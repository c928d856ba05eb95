//! The first block along a ray.

use glam::{DVec3, IVec3};

use crate::{
    Block, BlockBox, BlockId, BlockPos, ChunkPos, ColumnPos, Face, World,
    blocks::{model::nearest_face, shape::Target},
};

/// The block that a ray met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// Where the block is.
    pub pos: BlockPos,
    /// What it is.
    pub block: BlockId,
    /// The face that the ray came in by, or the nearest to it on a tilted part; or `None` if it started in
    /// this block.
    pub face: Option<Face>,
    /// How far the ray went, in blocks.
    pub distance: f64,
}

/// Why a ray has no answer.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RayError {
    /// It starts outside the world, or at no finite point.
    #[error("a ray must start within the world, which runs from {}", BlockBox::WORLD)]
    Origin,
    /// Its direction is zero or not finite.
    #[error("a ray's direction must be finite and not zero")]
    Direction,
    /// Its reach is negative, too long or not a number.
    #[error("a ray's reach must be from 0 to {} blocks", World::MAX_REACH)]
    Reach,
    /// Load this column, and ask again.
    #[error("the ray runs into column ({}, {}), which is not loaded", .0.x, .0.z)]
    NotLoaded(ColumnPos),
    /// It runs into this chunk, whose saved blocks are [damaged](World::damage_at).
    #[error("the ray runs into the saved blocks from {}, which are damaged", .0.blocks())]
    Damaged(ChunkPos),
}

/// The face by which a ray from the origin enters a box, and how far along that is.
fn enter([low, high]: [DVec3; 2], direction: DVec3) -> Option<(Option<Face>, f64)> {
    let mut entry = (None, 0.0);
    let mut exit = f64::INFINITY;
    for axis in 0..3 {
        let a = low[axis] / direction[axis];
        let b = high[axis] / direction[axis];
        if direction[axis] == 0.0 {
            exit = if (low[axis]..high[axis]).contains(&0.0) { exit } else { -1.0 };
            continue;
        }
        if a.min(b) > entry.1 {
            entry = (Some(Face::ALL[2 * axis + usize::from(direction[axis] < 0.0)]), a.min(b));
        }
        exit = exit.min(a.max(b));
    }
    // A plane is left as soon as it is entered.
    let is_plane = low.cmpeq(high).any() && entry.0.is_some();
    (entry.1 < exit || (is_plane && entry.1 == exit)).then_some(entry)
}

/// The same for a part of a block, and a ray from `origin` within that block's space.
fn meet(target: &Target, origin: DVec3, direction: DVec3) -> Option<(Option<Face>, f64)> {
    let Some(untilt) = target.untilt else {
        return enter(target.ends.map(|end| end - origin), direction);
    };
    let origin = untilt.transform_point3(origin);
    let (face, distance) =
        enter(target.ends.map(|end| end - origin), untilt.transform_vector3(direction))?;
    let tilted = |face: Face| untilt.matrix3.transpose() * IVec3::from(face.normal()).as_dvec3();
    Some((face.map(|face| nearest_face(tilted(face).as_vec3())), distance))
}

impl World {
    /// How far a point is under the surface of a liquid, up to 64 blocks, or 0 if it is in none.
    pub fn depth_in_liquid(&self, point: impl Into<DVec3>) -> f64 {
        let point = point.into();
        let height = |up: i32| self.liquid_height(BlockPos::containing(point).offset([0, up, 0]));
        let wet = (0..64).take_while(|&up| height(up) > 0.0).last();
        wet.map_or(0.0, |top| f64::from(top) + height(top) - (point.y - point.y.floor())).max(0.0)
    }

    /// How much of a block's height is liquid, from 0 to 1.
    fn liquid_height(&self, pos: BlockPos) -> f64 {
        self.get(pos).and_then(|block| self.registry().get(block)).map_or(0.0, Block::liquid_height)
    }

    /// The longest ray, in blocks.
    pub const MAX_REACH: f64 = 16_384.0;

    /// The first block within `reach` that is not air and that `stops` accepts.
    ///
    /// A point on the border between blocks is in the higher one, as in [`BlockPos::containing`].
    ///
    /// # Errors
    /// If the ray is not well formed, or before it hits reaches a column that is not loaded or a
    /// chunk that is damaged.
    pub fn ray(
        &self,
        origin: impl Into<DVec3>,
        direction: impl Into<DVec3>,
        reach: f64,
        mut stops: impl FnMut(BlockId) -> bool,
    ) -> Result<Option<RayHit>, RayError> {
        let origin = origin.into();
        let direction = direction.into();
        // Scaling first keeps a very long or very short vector's length from overflowing.
        let direction = direction / direction.abs().max_element();
        let direction = direction.try_normalize().ok_or(RayError::Direction)?;
        if !origin.is_finite() || !BlockBox::WORLD.contains(BlockPos::containing(origin)) {
            return Err(RayError::Origin);
        }
        if !(0.0..=Self::MAX_REACH).contains(&reach) {
            return Err(RayError::Reach);
        }

        let mut cell = IVec3::from(BlockPos::containing(origin));
        let mut face = None;
        let mut distance = 0.0;
        while distance <= reach {
            let pos = BlockPos::from(cell);
            let block = self.get(pos).ok_or(RayError::NotLoaded(pos.chunk().column()))?;
            if self.damage_at(pos.chunk()).is_some() {
                return Err(RayError::Damaged(pos.chunk()));
            }
            let shape = self.registry().shape(block);
            let entry = if block == BlockId::AIR || !stops(block) {
                None
            } else if shape.cube.is_some() {
                Some((face, distance))
            } else {
                let joined = self.joined_sides(pos, shape);
                let targets = shape.targets.iter().filter(|target| target.condition.holds(joined));
                let entries =
                    targets.filter_map(|it| meet(it, origin - cell.as_dvec3(), direction));
                entries.filter(|entry| entry.1 <= reach).min_by(|a, b| a.1.total_cmp(&b.1))
            };
            if let Some((face, distance)) = entry {
                return Ok(Some(RayHit { pos, block, face, distance }));
            }
            // Leave by the nearest wall. Measuring from the origin each time lets no error build up.
            let ahead = direction.cmpgt(DVec3::ZERO);
            let walls = cell.as_dvec3() + DVec3::from(ahead);
            let to_walls = ((walls - origin) / direction).abs();
            let to_walls = DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::INFINITY, to_walls);
            let axis = to_walls.min_position();
            let exit = Face::ALL[2 * axis + usize::from(ahead.test(axis))];
            cell += IVec3::from(exit.normal());
            face = Some(exit.opposite());
            distance = to_walls[axis];
        }
        Ok(None)
    }
}
