//! Why what a world is made from could not be read or used.

use cuesta_ground::{GridError, GroundError};
use cuesta_terrain::TerrainError;
use cuesta_world::{GeneratorId, PackError, RegistryError, StoreError};

use super::VoxError;

/// Why a recipe could not be read, or makes no world.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RecipeError {
    /// It needs this, which a later release has.
    #[error("it was made by a newer Cuesta, with {0}; upgrade to open it")]
    Newer(String),
    /// Its records are missing or make no sense.
    #[error("what it was made from is damaged: {0}")]
    Damaged(String),
    /// The world is made by this generator of another program's, and has no recipe.
    #[error("it is made by the generator {0}, which only its own program has")]
    Foreign(GeneratorId),
    /// The store failed.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// Its block pack is wrong.
    #[error("its block pack, {0}")]
    Pack(#[from] PackError),
    /// Its scene cannot be loaded.
    #[error(transparent)]
    Vox(#[from] VoxError),
    /// A setting of its terrain is out of range.
    #[error(transparent)]
    Terrain(#[from] TerrainError),
    /// Its cells are out of range.
    #[error(transparent)]
    Grid(#[from] GridError),
    /// Its board cannot be made.
    #[error(transparent)]
    Ground(#[from] GroundError),
    /// There is no room for its blocks.
    #[error(transparent)]
    Registry(#[from] RegistryError),
}
