//! Why a command was refused.

use std::path::PathBuf;

use cuesta_formats::{FileError, VoxError};
use cuesta_ground::{GroundError, Refusal};
use cuesta_minecraft::{Cause, MinecraftError};
use cuesta_world::{BlockPos, Damage, EditError, RayError, RegistryError, RouteError, StoreError};

use super::SyntaxError;
use crate::document::DocumentError;

/// Why an edit command was refused. Nothing has then changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// The line is not a command.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// There is no block of that name, or no room for one.
    #[error(transparent)]
    Block(#[from] RegistryError),
    /// The world refused the edit.
    #[error(transparent)]
    Edit(#[from] EditError),
    /// The ground refused it.
    #[error(transparent)]
    Ground(#[from] GroundError),
    /// The ground cannot answer for that cell.
    #[error(transparent)]
    Cell(#[from] Refusal),
    /// The ray has no answer.
    #[error(transparent)]
    Ray(#[from] RayError),
    /// It is not known whether there is a route.
    #[error(transparent)]
    Route(#[from] RouteError),
    /// The answer would come from a damaged chunk.
    #[error(transparent)]
    Damaged(#[from] Damage),
    /// The world's file failed.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// `save` failed.
    #[error(transparent)]
    Save(#[from] DocumentError),
    /// A file that the command names could not be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// A `.vox` file makes no model.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Model {
        /// The file.
        path: PathBuf,
        /// Why.
        cause: VoxError,
    },
    /// A schematic could not be read.
    #[error(transparent)]
    Schematic(#[from] MinecraftError),
    /// A schematic makes no model, or one of Minecraft's blocks cannot be added.
    #[error("{name}: {cause}")]
    #[non_exhaustive]
    Minecraft {
        /// The file or the block.
        name: String,
        /// Why.
        cause: Cause,
    },
    /// The edits of a rescue file could not be put back.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Recover {
        /// The file.
        path: PathBuf,
        /// Why.
        cause: EditError,
    },
    /// `get` found a block that the registry lacks.
    #[error("that block is not known")]
    UnknownBlock,
    /// The undo history is empty.
    #[error("there is nothing to undo")]
    NothingToUndo,
    /// Nothing has been undone since the last edit.
    #[error("there is nothing to redo")]
    NothingToRedo,
    /// `discard` was given a place in a sound chunk.
    #[error("there is no damaged chunk at {0}")]
    NotDamaged(BlockPos),
}
