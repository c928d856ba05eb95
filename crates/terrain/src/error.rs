//! Why terrain could not be set up.

use cuesta_world::{BlockId, Registry};

/// Why terrain could not be set up.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum TerrainError {
    #[error("{name} must be from {min} to {max}, not {value}")]
    OutOfRange { name: &'static str, value: f64, min: f64, max: f64 },
    #[error("this terrain needs a block named {0:?}, and the registry has none")]
    MissingBlock(&'static str),
    #[error("the heights must be whole rows, with at least one number among them")]
    NoHeights,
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
