//! A box along the world's axes.

use glam::{DVec3, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WorldBox {
    pub(crate) low: DVec3,
    pub(crate) high: DVec3,
}

impl WorldBox {
    pub(crate) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(crate) fn centre(self) -> DVec3 {
        self.low.midpoint(self.high)
    }

    pub(crate) fn half_size(self) -> Vec3 {
        (0.5 * (self.high - self.low)).as_vec3()
    }
}
