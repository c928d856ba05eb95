//! Levels of light, as a world answers with them and a source may give them.

/// The light in one block, in levels from 0 to 15.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Light {
    /// 15 under the open sky, whatever the time of day.
    pub sky: u8,
    /// Red, green and blue from blocks that glow.
    pub block: [u8; 3],
}

impl Light {
    /// The light under the open sky, with no lamp.
    pub const OPEN_SKY: Self = Self::new(15, [0; 3]);

    /// Sky light, and red, green and blue block light.
    pub const fn new(sky: u8, block: [u8; 3]) -> Self {
        Self { sky, block }
    }

    /// The higher level of the two in each channel.
    #[inline]
    pub(crate) fn brightest(self, other: Self) -> Self {
        Self::new(self.sky.max(other.sky), [0, 1, 2].map(|c| self.block[c].max(other.block[c])))
    }

    pub(crate) fn has_lamp(self) -> bool {
        self.block != [0; 3]
    }
}
