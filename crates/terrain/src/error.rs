//! Why terrain could not be set up or made.

use cuesta_mesher::JobPanic;
use cuesta_world::{BlockBox, BlockId, Registry, StoreError};

/// Why terrain could not be set up or made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TerrainError {
    /// A number is outside its range, or is NaN.
    #[error("{name} must be from {min} to {max}, not {value}")]
    OutOfRange {
        /// What the number is.
        name: &'static str,
        /// What was given.
        value: f64,
        /// The least that it may be.
        min: f64,
        /// The most that it may be.
        max: f64,
    },
    /// The registry has no block of this name.
    #[error("this terrain needs a block named {0:?}, and the registry has none")]
    MissingBlock(&'static str),
    /// A map is empty, ragged, or all NaN.
    #[error("the heights must be whole rows, with at least one number among them")]
    NoHeights,
    /// More than [`Terrain::MAX_COLUMNS`](crate::Terrain::MAX_COLUMNS) would have to be loaded at once.
    #[error("{0} is too wide to load whole: the limit is {max} columns of chunks", max = crate::Terrain::MAX_COLUMNS)]
    TooWide(BlockBox),
    /// A generator, or another job, panicked.
    #[error(transparent)]
    Job(#[from] JobPanic),
    /// The world's store has failed for now.
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub(crate) fn in_range(
    name: &'static str,
    value: f64,
    min: f64,
    max: f64,
) -> Result<(), TerrainError> {
    match (min..=max).contains(&value) {
        true => Ok(()),
        false => Err(TerrainError::OutOfRange { name, value, min, max }),
    }
}

pub(crate) fn block(registry: &Registry, name: &'static str) -> Result<BlockId, TerrainError> {
    registry.find(name).ok_or(TerrainError::MissingBlock(name))
}

pub(crate) fn check_width(region: BlockBox) -> Result<(), TerrainError> {
    let [across, _, down] = region.size().map(|side| side.div_ceil(64));
    (across * down <= crate::Terrain::MAX_COLUMNS)
        .then_some(())
        .ok_or(TerrainError::TooWide(region))
}
