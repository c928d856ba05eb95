//! Why a document could not be opened or saved.

use std::{io, path::PathBuf};

use cuesta_formats::{FileError, RecipeError};
use cuesta_ground::GroundError;
use cuesta_world::StoreError;

use super::Rescue;

/// Why a [`Document`](crate::Document) could not be made, opened or saved. The message has the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DocumentError {
    /// A file could not be opened or made.
    #[error(transparent)]
    File(#[from] FileError),
    /// The recipe could not be read, or makes no world.
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    /// The ground could not be set up.
    #[error(transparent)]
    Ground(#[from] GroundError),
    /// The file failed.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The world could not take on the edits in its file.
    #[error("it cannot be opened: {0}")]
    Edits(StoreError),
    /// The file is a saved world, but what it holds could not be used.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Open {
        /// The file.
        path: PathBuf,
        /// What went wrong in it.
        cause: Box<DocumentError>,
    },
    /// The name of a new file does not end in `.cuesta`.
    #[error("{}: name a world *.cuesta", .0.display())]
    WrongExtension(PathBuf),
    /// A board with closed edges is not given this file.
    #[error("{}: nothing could ever be built on a board with closed edges", .0.display())]
    ClosedBoard(PathBuf),
    /// The old file could not be copied to the new one, and is still in use.
    #[error("{}: it could not be copied to {}: {cause}", from.display(), to.display())]
    #[non_exhaustive]
    Copy {
        /// The old file.
        from: PathBuf,
        /// The new one.
        to: PathBuf,
        /// Why.
        cause: StoreError,
    },
    /// The document has no file to save to.
    #[error("this world has no file")]
    NoFile,
    /// The document is of the host's own world, and so has no recipe to change.
    #[error("this world has no recipe")]
    NoRecipe,
    /// A save failed. Its edits are still unsaved, so the next save has them too.
    #[error("{}: it could not be saved: {cause}", path.display())]
    #[non_exhaustive]
    Save {
        /// The file.
        path: PathBuf,
        /// Why.
        cause: StoreError,
    },
    /// The thread of a background save could not start, or panicked.
    #[error(transparent)]
    SaveThread(io::Error),
    /// The last save failed, and a [rescue](crate::Document::rescue) was tried.
    #[error("{cause}; {rescue}")]
    #[non_exhaustive]
    Unsaved {
        /// Why the save failed.
        cause: Box<DocumentError>,
        /// Where the edits are now.
        rescue: Rescue,
    },
}
