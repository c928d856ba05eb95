//! The box that a schematic's blocks are put into, and its limits.

use cuesta_world::{BlockBox, BlockId, BlockPos, Chunk, ChunkPos};
use rustc_hash::FxHashMap;

use crate::{Cause, error::Limit};

const SIDE: Limit = Limit { most: 1 << 15, what: "blocks along a side" };
const CHUNKS: Limit = Limit { most: 1 << 14, what: "chunks of 64³ blocks" };
/// Of all that a file lists, air included.
pub(super) const VOLUME: Limit = Limit { most: 1 << 28, what: "blocks" };

/// Along x, y and z: each at least 1, and within the limit.
#[derive(Clone, Copy)]
pub(crate) struct Size([i32; 3]);

impl Size {
    pub(crate) fn new(size: [i64; 3]) -> Result<Self, Cause> {
        if size.iter().any(|&side| side < 1) {
            return Err(Cause::damaged("a side of its box is under 1"));
        }
        size.iter().try_for_each(|&side| SIDE.check(side as u64))?;
        Ok(Self(size.map(|side| side as i32)))
    }

    /// From `Width`, `Height` and `Length`, which are unsigned although NBT's shorts are not.
    pub(super) fn from_shorts(size: [i32; 3]) -> Result<Self, Cause> {
        Self::new(size.map(|side| if side < 0 { i64::from(side) + (1 << 16) } else { side.into() }))
    }

    /// Of a block that is numbered as [`Canvas::fill`] does.
    pub(super) fn position(self, place: usize) -> BlockPos {
        let ([width, _, length], place) = (self.0, place as i32);
        BlockPos::new(place % width, place / width / length, place / width % length)
    }

    pub(crate) fn volume(self) -> Result<usize, Cause> {
        let volume = self.0.iter().map(|&side| side as u64).product();
        VOLUME.check(volume)?;
        Ok(volume as usize)
    }
}

pub(super) struct Canvas {
    pub(super) bounds: BlockBox,
    pub(super) chunks: FxHashMap<ChunkPos, Chunk>,
}

impl Canvas {
    pub(super) fn new(size: Size) -> Self {
        Self {
            bounds: BlockBox::new([0; 3], size.0.map(|side| side - 1)),
            chunks: FxHashMap::default(),
        }
    }

    /// Air erases nothing.
    pub(super) fn put(&mut self, pos: [i32; 3], block: BlockId) -> Result<(), Cause> {
        if block == BlockId::AIR {
            return Ok(());
        }
        let pos = BlockPos::from(pos);
        if !self.bounds.contains(pos) {
            return Err(Cause::damaged("a block is outside its box"));
        }
        self.chunks.entry(pos.chunk()).or_default().set(pos.local(), block);
        CHUNKS.check(self.chunks.len() as u64)
    }

    /// Puts a box of blocks, which are numbered with x running fastest, then z, then y.
    pub(super) fn fill(
        &mut self,
        corner: [i32; 3],
        size: Size,
        mut block_at: impl FnMut(usize) -> Result<BlockId, Cause>,
    ) -> Result<(), Cause> {
        let [xs, ys, zs] = [0, 1, 2].map(|axis| corner[axis]..corner[axis] + size.0[axis]);
        let mut place = 0;
        for y in ys {
            for z in zs.clone() {
                for x in xs.clone() {
                    self.put([x, y, z], block_at(place)?)?;
                    place += 1;
                }
            }
        }
        Ok(())
    }
}

pub(super) fn wrong_length() -> Cause {
    Cause::damaged("its blocks are not as many as its size says")
}
