//! The eight 32³ octants of a chunk, which are lit one at a time.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use super::bits::bits;
use crate::{BlockBox, ChunkPos, LocalPos};

/// A set of a chunk's octants. Octant `x | y << 1 | z << 2` is the upper half along each axis whose
/// bit is 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Octants(u8);

impl Octants {
    /// None of them.
    pub const NONE: Self = Self(0);
    /// All eight.
    pub const ALL: Self = Self(u8::MAX);

    /// One octant.
    pub fn only(octant: usize) -> Self {
        Self(1 << octant)
    }

    /// Those that a box within a chunk reaches into.
    #[inline]
    pub fn between(low: LocalPos, high: LocalPos) -> Self {
        /// For each axis, the four octants in its lower half.
        const LOWER: [u8; 3] = [0b0101_0101, 0b0011_0011, 0b0000_1111];
        let along = |axis: usize| {
            let lower = if low.to_array()[axis] < 32 { LOWER[axis] } else { 0 };
            let upper = if high.to_array()[axis] >= 32 { !LOWER[axis] } else { 0 };
            lower | upper
        };
        Self(along(0) & along(1) & along(2))
    }

    /// Those of a chunk that any box reaches into.
    pub fn reached(chunk: ChunkPos, region: BlockBox) -> Self {
        let within = region.intersection(chunk.blocks());
        within
            .map_or(Self::NONE, |within| Self::between(within.min().local(), within.max().local()))
    }

    /// Whether it has none.
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// Whether it has one.
    pub fn contains(self, octant: usize) -> bool {
        self.0 >> octant & 1 == 1
    }

    /// Their numbers.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        bits(self.0.into())
    }
}

impl BitOr for Octants {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Octants {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Octants {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Octants {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}
