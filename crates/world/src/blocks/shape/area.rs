//! Some of the 16×16 squares on a side of a block.

use glam::Vec2;

/// A row of bits along u for each sixteenth along v.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area([u16; 16]);

impl Area {
    /// No square.
    pub const NONE: Self = Self([0; 16]);
    /// The whole side.
    pub const ALL: Self = Self([u16::MAX; 16]);

    /// The squares that a rectangle reaches into. Its corners are from 0 to 1.
    pub(super) fn touched(low: Vec2, high: Vec2) -> Self {
        Self::between((16.0 * low).floor(), (16.0 * high).ceil())
    }

    /// The squares that lie wholly within it.
    pub(super) fn covered(low: Vec2, high: Vec2) -> Self {
        Self::between((16.0 * low).ceil(), (16.0 * high).floor())
    }

    fn between(low: Vec2, high: Vec2) -> Self {
        let below = |u: f32| !u16::MAX.unbounded_shl(u as u32);
        let row = below(high.x) & !below(low.x);
        Self(std::array::from_fn(|v| if (low.y..high.y).contains(&(v as f32)) { row } else { 0 }))
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|v| self.0[v] | other.0[v]))
    }

    /// Whether it has every square of another.
    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// The quarters of the side that it has whole. Bit `u | v << 1` is a quarter.
    pub fn quarters(self) -> u8 {
        let has = |quarter: &usize| {
            let rows = &self.0[8 * (quarter >> 1)..][..8];
            rows.iter().all(|row| row.to_le_bytes()[quarter & 1] == u8::MAX)
        };
        (0..4).filter(has).map(|quarter| 1 << quarter).sum()
    }
}
