//! A failure to read or write a file, with the file's name.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use cuesta_world::{BlockBox, ChunkPos, PackError, World};

use crate::{HeightmapError, RecipeError, VoxError};

/// A file could not be read or written. The message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// It could not be read.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// It is past a limit.
    #[error("{}: the file is larger than the limit of {} MiB", path.display(), limit >> 20)]
    TooLarge {
        /// The file.
        path: PathBuf,
        /// The most that is allowed.
        limit: u64,
    },
    /// It is not a scene that can be loaded.
    #[error("{}: {cause}", path.display())]
    Vox {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: VoxError,
    },
    /// It is not a heightmap that can be loaded.
    #[error("{}: {cause}", path.display())]
    Heightmap {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: HeightmapError,
    },
    /// Something in a block pack is wrong.
    #[error("{}, {cause}", path.display())]
    Pack {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: PackError,
    },
    /// It could not be written.
    #[error("{}: cannot be written: {cause}", path.display())]
    Unwritable {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// A new world's name is taken.
    #[error("{}: it exists already, and is not overwritten", path.display())]
    Exists {
        /// The file.
        path: PathBuf,
    },
    /// It is another kind of file.
    #[error("{}: not a Cuesta world", path.display())]
    NotAWorld {
        /// The file.
        path: PathBuf,
    },
    /// A later release wrote it.
    #[error("{}: it is of format {format}, from a newer Cuesta; upgrade to open it", path.display())]
    NewerFormat {
        /// The file.
        path: PathBuf,
        /// Its version.
        format: u32,
    },
    /// It has another writer.
    #[error("{}: it is in use: another program has it open for writing", path.display())]
    InUse {
        /// The file.
        path: PathBuf,
    },
    /// A saved world is damaged.
    #[error("{}: {cause}", path.display())]
    World {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: RecipeError,
    },
}

impl FileError {
    pub(crate) fn io(path: &Path, cause: io::Error) -> Self {
        Self::Io { path: path.to_owned(), cause }
    }

    pub(crate) fn unwritable(path: &Path, cause: io::Error) -> Self {
        Self::Unwritable { path: path.to_owned(), cause }
    }

    #[cfg(feature = "sqlite")]
    pub(crate) fn world(path: &Path, cause: impl Into<RecipeError>) -> Self {
        Self::World { path: path.to_owned(), cause: cause.into() }
    }
}

/// Why a world could not be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// There is no block or face.
    #[error("there is nothing to export")]
    Empty,
    /// It is past a limit.
    #[error("it is too large to export: the limit is {limit} {what}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
    /// A `.vox` palette cannot hold the colours.
    #[error(
        "it has more than the 255 colours that a .vox file can hold; a .glb file has no such limit"
    )]
    TooManyColors,
    /// The world has no smooth surface.
    #[error("only land that is made of heights can be smooth")]
    NotLand,
    /// This chunk's saved blocks are [damaged](World::damage_at).
    #[error("the saved blocks from {} are damaged", .0.blocks())]
    Damaged(ChunkPos),
    /// The world's store has failed for now.
    #[error("its saved edits cannot be read just now")]
    Unreadable,
}

impl ExportError {
    /// A damaged chunk has its generated blocks, which would be a wrong answer.
    pub(crate) fn unless_intact(world: &World, region: BlockBox) -> Result<(), Self> {
        world.damage_in(region).map_or(Ok(()), |it| Err(Self::Damaged(it.region.min().chunk())))
    }
}

/// Reads a whole file, unless it has more than `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let io = |cause| FileError::io(path, cause);
    let file = File::open(path).map_err(io)?;
    let mut bytes = Vec::new();
    // A pipe has no length to check beforehand, so the read is capped as well.
    if file.metadata().map_err(io)?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes).map_err(io)? as u64 > limit
    {
        return Err(FileError::TooLarge { path: path.to_owned(), limit });
    }
    Ok(bytes)
}
