//! A block's place inside its chunk.

/// A block's place inside its chunk: 0 to 63 along each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalPos([u8; 3]);

impl LocalPos {
    /// The place with these coordinates, each taken modulo 64.
    #[inline]
    pub const fn new(x: u8, y: u8, z: u8) -> Self {
        Self([x & 63, y & 63, z & 63])
    }

    /// The coordinates as `[x, y, z]`.
    #[inline]
    pub const fn to_array(self) -> [u8; 3] {
        self.0
    }

    /// Every place in a chunk: x runs fastest, then z, then y.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..1u32 << 18).map(|i| Self::new(i as u8, (i >> 12) as u8, (i >> 6) as u8))
    }
}
