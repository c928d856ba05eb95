//! The size and layout of a host's array.

use crate::AxisOrder;

/// Why an array was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ArrayError {
    /// A side is 0, or longer than [`ArrayShape::MAX_SIDE`].
    #[error(
        "a chunk of {}×{}×{} voxels cannot be meshed: without its border, each side must be 1 to {}",
        size[0], size[1], size[2], ArrayShape::MAX_SIDE
    )]
    Size {
        /// Along x, y and z.
        size: [usize; 3],
    },
    /// The slice is not as long as its shape says.
    #[error("the array has {found} voxels, but its shape needs {expected}, counting any border")]
    Length {
        /// What the shape needs, with any border.
        expected: usize,
        /// The slice's length.
        found: usize,
    },
    /// A block was to be written to an array of `u8`, but its id is above 255.
    #[error("block {id} does not fit in a u8: use an array of u16")]
    IdTooLarge {
        /// The first such id.
        id: u16,
    },
}

/// The size and layout of an array: a chunk, and a border of one voxel on every side.
///
/// The border is the neighbours' voxels. It hides and shades the chunk's faces, and has none itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayShape {
    size: [usize; 3],
    order: AxisOrder,
}

impl ArrayShape {
    /// The longest side of a chunk, without its border.
    pub const MAX_SIDE: usize = 64;

    /// A chunk of `size` voxels along x, y and z. Its array is two longer along each.
    pub const fn new(size: [usize; 3], order: AxisOrder) -> Self {
        Self { size, order }
    }

    /// The chunk's size along x, y and z, without its border.
    pub const fn size(self) -> [usize; 3] {
        self.size
    }

    /// The order of its axes.
    pub const fn order(self) -> AxisOrder {
        self.order
    }

    /// How many voxels the array has, with its border.
    pub const fn array_len(self) -> usize {
        let [x, y, z] = self.size;
        x.saturating_add(2).saturating_mul(y.saturating_add(2)).saturating_mul(z.saturating_add(2))
    }

    /// Where a voxel is in the array. The chunk starts at `[0, 0, 0]`, so the border is at −1 and at
    /// [`ArrayShape::size`]. The answer has no meaning for a position beyond the border.
    #[inline]
    pub fn index(self, pos: [i32; 3]) -> usize {
        self.order.axes().into_iter().rfold(0, |index: usize, axis| {
            let length = self.size[axis].wrapping_add(2);
            index.wrapping_mul(length).wrapping_add(pos[axis].wrapping_add(1) as usize)
        })
    }

    pub(crate) fn check(self, found: usize) -> Result<(), ArrayError> {
        if !self.size.iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(ArrayError::Size { size: self.size });
        }
        match self.array_len() {
            expected if expected == found => Ok(()),
            expected => Err(ArrayError::Length { expected, found }),
        }
    }
}
