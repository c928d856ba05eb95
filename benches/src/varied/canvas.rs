//! The array that the scene is painted into.

use cuesta_world::{BlockId, BlockKind, Registry};
use glam::{IVec3, Vec3, ivec3};

use crate::scenes::{AIR, EDGE};

pub(super) struct Canvas(Vec<u16>);

impl Canvas {
    /// The highest corner. The lowest is the origin.
    pub(super) const MAX: IVec3 = IVec3::splat(EDGE - 1);

    pub(super) fn new() -> Self {
        Self(vec![AIR; EDGE.pow(3) as usize])
    }

    fn index(pos: IVec3) -> Option<usize> {
        let inside = pos.min_element() >= 0 && pos.max_element() < EDGE;
        inside.then(|| (pos.x + EDGE * (pos.z + EDGE * pos.y)) as usize)
    }

    /// Outside, all is air.
    pub(super) fn get(&self, pos: IVec3) -> u16 {
        Self::index(pos).map_or(AIR, |index| self.0[index])
    }

    /// Outside, nothing happens.
    pub(super) fn set(&mut self, pos: IVec3, block: u16) {
        if let Some(index) = Self::index(pos) {
            self.0[index] = block;
        }
    }

    /// Sets a block only where `old` is.
    pub(super) fn replace(&mut self, pos: IVec3, old: u16, new: u16) {
        if self.get(pos) == old {
            self.set(pos, new);
        }
    }

    /// Removes every see-through block, other than water, that touches one of another kind. Meshers
    /// disagree on which faces there are between the two.
    pub(super) fn part_see_through_kinds(&mut self, registry: &Registry, water: u16) {
        let is_see_through =
            |id| !matches!(registry.kind(BlockId(id)), BlockKind::Air | BlockKind::Opaque);
        for pos in cells(IVec3::ZERO, Self::MAX) {
            let block = self.get(pos);
            if block == water || !is_see_through(block) {
                continue;
            }
            let steps = IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            let mut neighbours = steps.map(|step| self.get(pos + step));
            if neighbours.any(|other| other != block && is_see_through(other)) {
                self.set(pos, AIR);
            }
        }
    }
}

/// Every cell of a box, corners included.
pub(super) fn cells(min: IVec3, max: IVec3) -> impl Iterator<Item = IVec3> {
    let row = move |y, z| (min.x..=max.x).map(move |x| ivec3(x, y, z));
    (min.y..=max.y).flat_map(move |y| (min.z..=max.z).flat_map(move |z| row(y, z)))
}

/// Every cell of an ellipsoid.
pub(super) fn ellipsoid(centre: Vec3, radii: Vec3) -> impl Iterator<Item = IVec3> {
    cells((centre - radii).as_ivec3(), (centre + radii).ceil().as_ivec3())
        .filter(move |pos| ((pos.as_vec3() - centre) / radii).length_squared() <= 1.0)
}
