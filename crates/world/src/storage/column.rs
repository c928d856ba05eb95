//! A column of chunks, which is the unit that is generated, loaded and dropped.

use std::{fmt, ops::Range, sync::Arc};

use crate::{BlockBox, BlockId, Chunk, ColumnPos, FarGenerator};

/// The source of a world's blocks. It is called on worker threads.
pub trait Generator: Send + Sync {
    /// The blocks of one column. The same position must always give the same blocks, because a
    /// world drops columns and asks for them again.
    ///
    /// Nothing far under the stored chunks is meshed, so neighbouring columns should have the same
    /// [`Column::below`], and in a finite world that should be air.
    fn generate(&self, column: ColumnPos) -> Column;

    /// The box outside which there is nothing, or `None` for endless terrain.
    fn bounds(&self) -> Option<BlockBox> {
        None
    }

    /// The same land at low resolution. Without it, a finite world is drawn in full, and an endless
    /// one only as far as its chunks reach.
    fn far(&self) -> Option<&dyn FarGenerator> {
        None
    }

    /// Its name and version, which are saved with the edits. Edits make sense only over the blocks
    /// that they were made on, so [`World::attach`](crate::World::attach) refuses a save that names
    /// another. Without this, nothing is checked.
    fn identity(&self) -> Option<GeneratorId> {
        None
    }
}

/// Which blocks a [`Generator`] makes. Two that are equal must make the same ones.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GeneratorId {
    /// Any text. Put in it the seed, and every setting that changes the blocks.
    pub name: String,
    /// Raise it whenever the same name comes to give other blocks.
    pub version: u32,
}

impl GeneratorId {
    /// A name and a version.
    pub fn new(name: impl Into<String>, version: u32) -> Self {
        Self { name: name.into(), version }
    }
}

impl fmt::Display for GeneratorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}, version {}", self.name, self.version)
    }
}

impl<G: Generator + ?Sized> Generator for Arc<G> {
    fn generate(&self, column: ColumnPos) -> Column {
        (**self).generate(column)
    }

    fn bounds(&self) -> Option<BlockBox> {
        (**self).bounds()
    }

    fn far(&self) -> Option<&dyn FarGenerator> {
        (**self).far()
    }

    fn identity(&self) -> Option<GeneratorId> {
        (**self).identity()
    }
}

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

    pub(crate) fn is_empty(&self) -> bool {
        self.chunks.is_empty() && self.below() == BlockId::AIR
    }
}
