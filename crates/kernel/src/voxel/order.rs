//! How a host's array is laid out.

/// The order of an array's axes in memory, from the one that runs fastest to the slowest.
///
/// With `Xyz`, the voxel at `(x, y, z)` is at `x + width * (y + height * z)`, as in block-mesh.
/// Minecraft's sections are `Xzy`, and a Rust array `[[[T; Z]; Y]; X]` is `Zyx`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum AxisOrder {
    Xyz,
    Xzy,
    Yxz,
    Yzx,
    Zxy,
    Zyx,
}

impl AxisOrder {
    /// All six.
    pub const ALL: [Self; 6] = [Self::Xyz, Self::Xzy, Self::Yxz, Self::Yzx, Self::Zxy, Self::Zyx];

    /// The axes from the fastest to the slowest: 0 for x, 1 for y, 2 for z.
    #[inline]
    pub const fn axes(self) -> [usize; 3] {
        match self {
            Self::Xyz => [0, 1, 2],
            Self::Xzy => [0, 2, 1],
            Self::Yxz => [1, 0, 2],
            Self::Yzx => [1, 2, 0],
            Self::Zxy => [2, 0, 1],
            Self::Zyx => [2, 1, 0],
        }
    }
}
