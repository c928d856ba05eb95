//! Why a grid cannot be made, or a building cannot stand.

use cuesta_world::{EditError, ModelError, RegistryError, StoreError};

use crate::{Blueprint, Footprint, Grid, Layout};

/// Why a grid or a footprint was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum GridError {
    #[error("a grid needs a finite size above 0, and 1 to {} cells a side", Grid::MAX_CELLS)]
    Size,
    #[error(
        "cells must be 1 to {} blocks wide, and a board 1 to {} blocks",
        Layout::MAX_CELL_SIZE,
        Layout::MAX_BOARD
    )]
    Layout,
    #[error("a footprint needs finite bounds, and 1 to {} cells a side", Footprint::MAX_SIDE)]
    Footprint,
}

/// Why a building cannot stand somewhere.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Refusal {
    #[error("it would overlap building {}", ids(.0))]
    Overlap(Vec<u64>),
    #[error("it would be off the board")]
    OffBoard,
    #[error("the site is too steep: it rises {rise} blocks, and the limit is {limit}")]
    TooSteep { rise: u32, limit: u32 },
    #[error("the site is in water")]
    InWater,
    #[error("there is no ground under all of it")]
    NoGround,
    /// Only a preview gives this.
    #[error("the site is not loaded")]
    NotLoaded,
}

fn ids(ids: &[u64]) -> String {
    let more = if ids.len() > 8 { " and more" } else { "" };
    ids.iter().take(8).map(u64::to_string).collect::<Vec<_>>().join(", ") + more
}

/// Why a [`Ground`](crate::Ground) did not do something. Nothing has then changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum GroundError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("there is no building {0}")]
    NoBuilding(u64),
    #[error("there is no built-in building {0:?}; there are {names}", names = Blueprint::built_in_names().collect::<Vec<_>>().join(", "))]
    NoBlueprint(String),
    #[error("what is saved of building {id} is damaged: {cause}")]
    Damaged { id: u64, cause: StoreError },
    #[error(transparent)]
    Grid(#[from] GridError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Registry(#[from] RegistryError),
    #[error(transparent)]
    Store(#[from] StoreError),
}
