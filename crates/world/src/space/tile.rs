//! The squares of the quadtree.

use std::{
    hash::{Hash, Hasher},
    ops::RangeInclusive,
};

use crate::{BlockBox, CHUNK_SIZE, ColumnPos, Face};

/// A square of 64×64 columns that are each `2^level` blocks wide, on a lattice through the origin.
/// Level 0 is a column of real chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TilePos {
    level: u8,
    x: i32,
    z: i32,
}

impl TilePos {
    /// The coarsest level: tiles of 4,194,304 blocks.
    pub const MAX_LEVEL: u8 = 16;
    /// The four faces that are a tile's sides.
    pub const SIDES: [Face; 4] = [Face::NegX, Face::PosX, Face::NegZ, Face::PosZ];

    /// The tile at `x` and `z`, counted in tiles of its level. The level is capped.
    pub fn new(level: u8, x: i32, z: i32) -> Self {
        Self { level: level.min(Self::MAX_LEVEL), x, z }
    }

    /// How many times the tile's width is doubled from a chunk's.
    pub fn level(self) -> u8 {
        self.level
    }

    /// Its x and z, in tiles.
    pub fn index(self) -> [i32; 2] {
        [self.x, self.z]
    }

    /// The width of one of its columns, in blocks.
    pub fn spacing(self) -> u32 {
        1 << self.level
    }

    /// Its width, in blocks.
    pub fn width(self) -> i64 {
        i64::from(CHUNK_SIZE) << self.level
    }

    /// Its lowest x and z, in blocks.
    pub fn origin(self) -> [i64; 2] {
        self.index().map(|index| i64::from(index) * self.width())
    }

    /// The column of chunks that it is, if it is of level 0.
    pub fn column(self) -> Option<ColumnPos> {
        (self.level == 0).then_some(ColumnPos::new(self.x, self.z))
    }

    /// The tiles that hold it, from its parent up.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        let up = move |steps: u8| Self::new(self.level + steps, self.x >> steps, self.z >> steps);
        (1..=Self::MAX_LEVEL - self.level).map(up)
    }

    /// Its four quarters, or at level 0 nothing.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let half = |index: i32, bit: i32| index.wrapping_mul(2) | bit;
        let child =
            move |i: i32| Self::new(self.level - 1, half(self.x, i & 1), half(self.z, i >> 1));
        (0..if self.level == 0 { 0 } else { 4 }).map(child)
    }

    /// The tiles of every level that show some of a region. A far column also shows in the walls of the
    /// next, and a smooth tile samples two columns past its far sides.
    pub(crate) fn showing(region: BlockBox) -> impl Iterator<Item = Self> {
        (0..=Self::MAX_LEVEL).flat_map(move |level| {
            let [xs, zs] = Self::indices_showing(region, level);
            zs.flat_map(move |z| xs.clone().map(move |x| Self::new(level, x, z)))
        })
    }

    /// Whether it is one of those.
    pub(crate) fn may_show(self, region: BlockBox) -> bool {
        let [xs, zs] = Self::indices_showing(region, self.level);
        xs.contains(&self.x) && zs.contains(&self.z)
    }

    fn indices_showing(region: BlockBox, level: u8) -> [RangeInclusive<i32>; 2] {
        let along = |low: i32, high: i32| ((low >> level) - 2) >> 6..=((high >> level) + 2) >> 6;
        [along(region.min().x, region.max().x), along(region.min().z, region.max().z)]
    }

    /// The tile of the same level beyond one side.
    pub fn beside(self, side: Face) -> Self {
        let [x, _, z] = side.normal();
        Self { x: self.x.wrapping_add(x), z: self.z.wrapping_add(z), ..self }
    }
}

/// As one word, since streaming looks up thousands of tiles in an update.
impl Hash for TilePos {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(
            u64::from(self.x as u32) ^ u64::from(self.z as u32) << 28 ^ u64::from(self.level) << 59,
        );
    }
}

impl From<ColumnPos> for TilePos {
    fn from(column: ColumnPos) -> Self {
        Self::new(0, column.x, column.z)
    }
}
