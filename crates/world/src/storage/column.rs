//! A column of chunks, which is the unit that is generated, loaded and dropped.

use std::ops::Range;

use crate::{BlockBox, BlockId, Chunk};

/// The chunks above one 64×64 square: a stored run, with air over it and one block under it.
#[derive(Clone, Debug, Default)]
pub struct Column {
    /// The height of the first stored chunk, in chunks.
    bottom: i32,
    chunks: Vec<Chunk>,
    below: Chunk,
}

const HEIGHTS: Range<i32> = BlockBox::WORLD.min().chunk().y..BlockBox::WORLD.max().chunk().y + 1;
static AIR: Chunk = Chunk::EMPTY;

impl Column {
    /// A column of air.
    pub const EMPTY: Self = Self { bottom: 0, chunks: Vec::new(), below: Chunk::EMPTY };

    /// A column of chunks, from the lowest up. The first is at height `bottom`, counted in chunks, and
    /// under it is `below`, without end. Chunks outside [`BlockBox::WORLD`] are dropped.
    pub fn from_chunks(below: BlockId, bottom: i32, mut chunks: Vec<Chunk>) -> Self {
        let inside = bottom.clamp(HEIGHTS.start, HEIGHTS.end);
        chunks.drain(..chunks.len().min(inside.abs_diff(bottom.min(inside)) as usize));
        Self::new(below, inside, chunks)
    }

    /// Stores only the chunks that say more than what is over and under the run.
    pub(crate) fn new(below: BlockId, bottom: i32, mut chunks: Vec<Chunk>) -> Self {
        chunks.truncate((HEIGHTS.end - bottom) as usize);
        while chunks.pop_if(|chunk| chunk.as_uniform() == Some(BlockId::AIR)).is_some() {}
        let plain = chunks.iter().take_while(|chunk| chunk.as_uniform() == Some(below)).count();
        chunks.drain(..plain);
        Self { bottom: bottom + plain as i32, chunks, below: Chunk::filled(below) }
    }

    /// The memory that the column's chunks hold.
    pub fn bytes(&self) -> usize {
        self.chunks.iter().map(Chunk::bytes).sum()
    }

    /// The chunk at a height, counted in chunks.
    #[inline]
    pub fn chunk(&self, y: i32) -> &Chunk {
        if y < self.bottom {
            return &self.below;
        }
        self.chunks.get(y.abs_diff(self.bottom) as usize).unwrap_or(&AIR)
    }

    /// Replaces the chunk at a height. One outside [`BlockBox::WORLD`] is dropped.
    pub fn set_chunk(&mut self, y: i32, chunk: Chunk) {
        if HEIGHTS.contains(&y) {
            *self.chunk_mut(y) = chunk;
        }
    }

    pub(crate) fn chunk_mut(&mut self, y: i32) -> &mut Chunk {
        if self.is_empty() {
            self.bottom = y;
        }
        if y < self.bottom {
            self.chunks.splice(..0, (y..self.bottom).map(|_| self.below.clone()));
            self.bottom = y;
        }
        let index = (y - self.bottom) as usize;
        if index >= self.chunks.len() {
            self.chunks.resize(index + 1, Chunk::EMPTY);
        }
        &mut self.chunks[index]
    }

    /// The heights of the stored chunks.
    pub fn stored(&self) -> Range<i32> {
        self.bottom..self.bottom + self.chunks.len() as i32
    }

    /// The block that fills everything under the stored chunks.
    pub fn below(&self) -> BlockId {
        self.below.as_uniform().unwrap_or_default()
    }

    /// The heights, among those that either stores, at which the two do not share a chunk.
    pub(crate) fn heights_that_may_differ(&self, other: &Self) -> impl Iterator<Item = i32> {
        let stored =
            [self, other].into_iter().filter(|column| !column.is_empty()).map(Self::stored);
        let both = stored.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        both.filter(|&y| !self.chunk(y).is_clone_of(other.chunk(y)))
    }

    /// The stored chunks, and the one that stands for all under them.
    pub(crate) fn chunks_mut(&mut self) -> impl Iterator<Item = &mut Chunk> {
        self.chunks.iter_mut().chain([&mut self.below])
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.chunks.is_empty() && self.below() == BlockId::AIR
    }
}
