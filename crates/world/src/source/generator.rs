//! What makes a world's columns, and how it names itself.

use std::{error::Error, fmt, sync::Arc};

use crate::{BlockBox, Column, ColumnPos, FarGenerator, Registry, Tints};

/// The source of a world's blocks. It is called on worker threads.
pub trait Generator: Send + Sync {
    /// The blocks of one column. The same position must always give the same blocks, because a
    /// world drops columns and asks for them again.
    ///
    /// Nothing far under the stored chunks is meshed, so neighbouring columns should have the same
    /// [`Column::below`], and in a finite world that should be air.
    ///
    /// For ground in layers, [`Column::from_stacks`] is the fastest way to make one. For any other
    /// blocks, fill an array and call [`Chunk::from_slice`](crate::Chunk::from_slice) and
    /// [`Column::from_chunks`].
    fn generate(&self, column: ColumnPos) -> Column;

    /// The same for a source that can fail or be late, such as a disk or a server. A world calls only
    /// this, so a source that has it may give [`Column::EMPTY`] from `generate`.
    fn try_generate(&self, column: ColumnPos) -> Generated {
        Generated::Ready(self.generate(column))
    }

    /// The box outside which there is nothing, or `None` for endless terrain.
    fn bounds(&self) -> Option<BlockBox> {
        None
    }

    /// The same land at low resolution. Without it, a finite world that is too large to draw in full gets
    /// its far tiles from its chunks. An endless one does so only if streaming is given a radius for that.
    fn far(&self) -> Option<&dyn FarGenerator> {
        None
    }

    /// For a source on disk: a number that changes whenever a column's blocks or tints do, and that is far
    /// cheaper to get than they are, such as a hash of its file's path, length and time. With it, far tiles
    /// that are made from chunks are cached between runs. Other sources must not give the same numbers,
    /// unless they have another [identity](Generator::identity).
    fn stamp(&self, column: ColumnPos) -> Option<u64> {
        let _ = column;
        None
    }

    /// The colours of its biomes, for the blocks that are [tinted by place](crate::Tint::ByPlace).
    fn tints(&self) -> Option<Arc<dyn Tints>> {
        None
    }

    /// Its name and version, which are saved with the edits. Edits make sense only over the blocks
    /// that they were made on, so [`World::attach`](crate::World::attach) refuses a save that names
    /// another. Without this, nothing is checked.
    fn identity(&self) -> Option<GeneratorId> {
        None
    }
}

/// A source's answer to [`Generator::try_generate`]. Only blocks that it gives are ever taken for air.
#[derive(Debug)]
#[non_exhaustive]
pub enum Generated {
    /// The column's blocks.
    Ready(Column),
    /// The same with the ids of the source's own registry, which may grow as it meets new blocks. The world
    /// finds each by its name, and takes the definitions and textures of those that it lacks.
    Named(Column, Registry),
    /// They are on their way. The column stays unloaded, and streaming asks again soon, with no error.
    NotYet,
    /// They cannot be had for now, as on a timeout or an I/O error. The column stays unloaded, the
    /// host is told, and streaming asks again.
    Failed(Box<dyn Error + Send + Sync>),
    /// They are there, but make no sense. The column loads as [`Damage`](crate::Damage): nothing is
    /// drawn, and it cannot be edited. It is asked for again only after it has been unloaded.
    Damaged(Box<dyn Error + Send + Sync>),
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

    fn try_generate(&self, column: ColumnPos) -> Generated {
        (**self).try_generate(column)
    }

    fn bounds(&self) -> Option<BlockBox> {
        (**self).bounds()
    }

    fn far(&self) -> Option<&dyn FarGenerator> {
        (**self).far()
    }

    fn stamp(&self, column: ColumnPos) -> Option<u64> {
        (**self).stamp(column)
    }

    fn tints(&self) -> Option<Arc<dyn Tints>> {
        (**self).tints()
    }

    fn identity(&self) -> Option<GeneratorId> {
        (**self).identity()
    }
}
