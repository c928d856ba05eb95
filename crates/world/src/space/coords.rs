//! Positions of blocks, chunks and columns, and every conversion between them.

use std::fmt;

use cuesta_kernel::LocalPos;
use glam::{DVec3, IVec3};

/// The edge of a chunk, in blocks. A row of a chunk is one 64-bit word.
pub const CHUNK_SIZE: i32 = 64;

/// The longest side of a box that can be filled or cut out, and of a model, in blocks.
pub(crate) const MAX_REGION: u64 = 2048;

macro_rules! position {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            /// East.
            pub x: i32,
            /// Up.
            pub y: i32,
            /// South.
            pub z: i32,
        }

        impl $name {
            /// The position with these coordinates.
            pub const fn new(x: i32, y: i32, z: i32) -> Self {
                Self { x, y, z }
            }

            /// This position moved by `step`, stopping at the ends of `i32`.
            pub fn offset(self, step: impl Into<IVec3>) -> Self {
                IVec3::from(self).saturating_add(step.into()).into()
            }

            /// The coordinates as `[x, y, z]`.
            pub const fn to_array(self) -> [i32; 3] {
                [self.x, self.y, self.z]
            }
        }

        impl From<[i32; 3]> for $name {
            fn from([x, y, z]: [i32; 3]) -> Self {
                Self { x, y, z }
            }
        }

        impl From<IVec3> for $name {
            fn from(v: IVec3) -> Self {
                v.to_array().into()
            }
        }

        impl From<$name> for IVec3 {
            fn from(pos: $name) -> Self {
                pos.to_array().into()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "({}, {}, {})", self.x, self.y, self.z)
            }
        }
    };
}

position! {
    /// A block: the cube from this point to one more along each axis.
    BlockPos
}

position! {
    /// A chunk. Chunk 0 holds blocks 0 to 63, and chunk −1 holds −64 to −1.
    ChunkPos
}

impl BlockPos {
    /// The block that holds a point.
    pub fn containing(point: impl Into<DVec3>) -> Self {
        point.into().floor().as_ivec3().into()
    }

    /// The chunk that holds this block.
    pub const fn chunk(self) -> ChunkPos {
        ChunkPos::new(self.x >> 6, self.y >> 6, self.z >> 6)
    }

    /// Where this block is in its chunk.
    pub const fn local(self) -> LocalPos {
        LocalPos::new(self.x as u8, self.y as u8, self.z as u8)
    }
}

impl ChunkPos {
    /// The block at this chunk's lowest corner.
    pub fn origin(self) -> BlockPos {
        IVec3::from(self).saturating_mul(IVec3::splat(CHUNK_SIZE)).into()
    }

    /// One of this chunk's blocks.
    pub fn block(self, local: LocalPos) -> BlockPos {
        self.origin().offset(local.to_array().map(i32::from))
    }

    /// All of this chunk's blocks.
    pub fn blocks(self) -> BlockBox {
        BlockBox::new(self.origin(), self.origin().offset([CHUNK_SIZE - 1; 3]))
    }

    /// The column that holds this chunk.
    pub const fn column(self) -> ColumnPos {
        ColumnPos::new(self.x, self.z)
    }
}

/// A column of chunks, counted in chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColumnPos {
    /// East.
    pub x: i32,
    /// South.
    pub z: i32,
}

impl ColumnPos {
    /// The column with these coordinates.
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// This column's chunk at height `y`, in chunks.
    pub const fn chunk(self, y: i32) -> ChunkPos {
        ChunkPos::new(self.x, y, self.z)
    }

    /// All of this column's blocks, from the bottom of the world to its top.
    pub fn blocks(self) -> BlockBox {
        let [low, high] = [BlockBox::WORLD.min(), BlockBox::WORLD.max()].map(|end| end.chunk().y);
        self.chunk(low).blocks().union(self.chunk(high).blocks())
    }

    /// This column and the eight around it, x running fastest.
    pub fn with_neighbors(self) -> [Self; 9] {
        let near = |c: i32, step: usize| c.saturating_add(step as i32 - 1);
        std::array::from_fn(|i| Self::new(near(self.x, i % 3), near(self.z, i / 3)))
    }

    /// The level distance from a point to this column's centre, in blocks.
    pub fn distance_to(self, point: impl Into<DVec3>) -> f64 {
        let point = point.into();
        let centre = |chunk: i32| (f64::from(chunk) + 0.5) * f64::from(CHUNK_SIZE);
        (centre(self.x) - point.x).hypot(centre(self.z) - point.z)
    }
}

/// A box of blocks. It includes both its corners, so it is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockBox {
    low: BlockPos,
    high: BlockPos,
}

impl BlockBox {
    /// Every block that a world can hold: a little over ±10⁹ in x and z, and ±131,072 in y.
    pub const WORLD: Self = Self {
        low: BlockPos::new(-(1 << 30), -(1 << 17), -(1 << 30)),
        high: BlockPos::new((1 << 30) - 1, (1 << 17) - 1, (1 << 30) - 1),
    };

    /// The box between two opposite corners, given in any order.
    pub fn new(a: impl Into<BlockPos>, b: impl Into<BlockPos>) -> Self {
        let a = IVec3::from(a.into());
        let b = IVec3::from(b.into());
        Self { low: a.min(b).into(), high: a.max(b).into() }
    }

    /// The block at the lowest corner.
    pub const fn min(self) -> BlockPos {
        self.low
    }

    /// The block at the highest corner.
    pub const fn max(self) -> BlockPos {
        self.high
    }

    /// The number of blocks along each axis.
    pub fn size(self) -> [u64; 3] {
        let low = self.low.to_array();
        let high = self.high.to_array();
        std::array::from_fn(|axis| u64::from(high[axis].abs_diff(low[axis])) + 1)
    }

    /// Whether a block is in the box.
    pub fn contains(self, pos: impl Into<BlockPos>) -> bool {
        let pos = IVec3::from(pos.into());
        pos.cmpge(self.low.into()).all() && pos.cmple(self.high.into()).all()
    }

    /// The blocks that are in both boxes, if any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let low = IVec3::from(self.low).max(other.low.into());
        let high = IVec3::from(self.high).min(other.high.into());
        low.cmple(high).all().then(|| Self::new(low, high))
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        let low = IVec3::from(self.low).min(other.low.into());
        Self::new(low, IVec3::from(self.high).max(other.high.into()))
    }

    /// The box with `margin` more blocks on every side.
    pub fn grown(self, margin: u16) -> Self {
        let margin = i32::from(margin);
        Self::new(self.low.offset([-margin; 3]), self.high.offset([margin; 3]))
    }

    /// The columns that the box reaches into.
    pub fn columns(self) -> impl Iterator<Item = ColumnPos> {
        let low = self.low.chunk();
        let high = self.high.chunk();
        (low.z..=high.z).flat_map(move |z| (low.x..=high.x).map(move |x| ColumnPos::new(x, z)))
    }

    /// The chunks that the box reaches into.
    pub fn chunks(self) -> impl Iterator<Item = ChunkPos> {
        let heights = self.low.chunk().y..=self.high.chunk().y;
        self.columns().flat_map(move |column| heights.clone().map(move |y| column.chunk(y)))
    }

    pub(crate) fn reaches(self, column: ColumnPos) -> bool {
        let low = self.low.chunk();
        let high = self.high.chunk();
        (low.x..=high.x).contains(&column.x) && (low.z..=high.z).contains(&column.z)
    }
}

impl fmt::Display for BlockBox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.low, self.high)
    }
}
