//! Why terrain could not be set up or made.

use cuesta_mesher::JobPanic;
use cuesta_world::{BlockBox, BlockId, Registry, StoreError};

/// The most columns of chunks that may be loaded at once.
pub(crate) const MAX_COLUMNS: u64 = 1 << 16;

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
    /// More than [`Terrain::MAX_COLUMNS`](crate::Terrain::MAX_COLUMNS) would have to be loaded at once, or 64
    /// times as many be read for far tiles.
    #[error(
        "{0} is too wide to load whole: the limit is {max} columns of chunks at once, and {far} for far tiles",
        max = MAX_COLUMNS,
        far = 64 * MAX_COLUMNS
    )]
    TooWide(BlockBox),
    /// A generator, or another job, panicked.
    #[error(transparent)]
    Job(#[from] JobPanic),
    /// The world's store or its source has failed for now. For a source, [`StoreError::column`] says where.
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Checks that a setting is from `min` to `max`, both included.
pub(crate) fn in_range(
    name: &'static str,
    value: f64,
    min: f64,
    max: f64,
) -> Result<(), TerrainError> {
    if !(min..=max).contains(&value) {
        return Err(TerrainError::OutOfRange { name, value, min, max });
    }
    Ok(())
}

/// Looks up a block that a generator cannot do without.
pub(crate) fn require_block(
    registry: &Registry,
    name: &'static str,
) -> Result<BlockId, TerrainError> {
    registry.find(name).ok_or(TerrainError::MissingBlock(name))
}

/// Checks that a region is narrow enough to be loaded whole.
pub(crate) fn check_width(region: BlockBox) -> Result<(), TerrainError> {
    let [columns_x, _, columns_z] = region.size().map(|side| side.div_ceil(64));
    if columns_x * columns_z > MAX_COLUMNS {
        return Err(TerrainError::TooWide(region));
    }
    Ok(())
}
