//! The six sides of a cube.

/// A side of a block, named for the direction that it looks in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Face {
    /// West.
    NegX,
    /// East.
    PosX,
    /// The bottom.
    NegY,
    /// The top.
    PosY,
    /// North.
    NegZ,
    /// South.
    PosZ,
}

impl Face {
    /// All six, in the order of [`Face::index`].
    pub const ALL: [Self; 6] =
        [Self::NegX, Self::PosX, Self::NegY, Self::PosY, Self::NegZ, Self::PosZ];

    /// This face's place in [`Face::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The axis that the face is square to: 0 for x, 1 for y, 2 for z.
    #[inline]
    pub const fn axis(self) -> usize {
        self.index() / 2
    }

    /// Whether the face looks towards higher coordinates.
    #[inline]
    pub const fn is_positive(self) -> bool {
        self.index() % 2 == 1
    }

    /// The face that looks the other way.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[self.index() ^ 1]
    }

    /// The step to the block in front of this face.
    #[inline]
    pub const fn normal(self) -> [i32; 3] {
        let mut normal = [0; 3];
        normal[self.axis()] = if self.is_positive() { 1 } else { -1 };
        normal
    }
}
