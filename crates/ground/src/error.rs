//! Why a grid cannot be made, or a building cannot stand.

use cuesta_world::{ChunkPos, EditError, ModelError, RegistryError, StoreError};

use crate::{
    catalog,
    limits::{MAX_BOARD_SIDE, MAX_CELL_SIZE, MAX_FOOTPRINT_SIDE, MAX_GRID_CELLS, MAX_ROUTE_CELLS},
};

/// Why a grid or a footprint was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// A [`Grid`](crate::Grid)'s size or number of cells is out of range.
    #[error("a grid needs a finite size above 0, and 1 to {MAX_GRID_CELLS} cells a side")]
    Size,
    /// A [`Layout`](crate::Layout)'s cells or board are too small or too large.
    #[error(
        "cells must be 1 to {MAX_CELL_SIZE} blocks wide, and a board 1 to {MAX_BOARD_SIDE} blocks"
    )]
    Layout,
    /// A [`Footprint`](crate::Footprint) is empty, too large or not finite.
    #[error("a footprint needs finite bounds, and 1 to {MAX_FOOTPRINT_SIDE} cells a side")]
    Footprint,
    /// A search for a route has reached [its limit](crate::Occupancy::ROUTE_LIMIT).
    #[error("no route was found within the limit of {MAX_ROUTE_CELLS} cells")]
    RouteLimit,
}

/// Why a building cannot stand somewhere.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The buildings of these ids are in the way.
    #[error("it would overlap building {}", list_ids(.0))]
    Overlap(Vec<u64>),
    /// Some of it is off the board, or outside the world.
    #[error("it would be off the board")]
    OffBoard,
    /// The ground is more uneven than the rule allows.
    #[error("the site is too steep: it rises {rise} blocks, and the limit is {limit}")]
    TooSteep {
        /// From the lowest ground to the highest, in blocks.
        rise: u32,
        /// The most that the rule allows.
        limit: u32,
    },
    /// Some of the ground is under a liquid.
    #[error("the site is in water")]
    InWater,
    /// Some column has no ground at all.
    #[error("there is no ground under all of it")]
    NoGround,
    /// Only a preview gives this.
    #[error("the site is not loaded")]
    NotLoaded,
    /// The ground's height depends on this chunk, whose saved blocks are damaged. Only a preview or a
    /// height gives this; an edit gives the [damage](EditError::Damaged) itself.
    #[error("the saved blocks from {} are damaged", .0.blocks())]
    DamagedChunk(ChunkPos),
    /// The building of this id may stand there, and what is saved of it is damaged.
    #[error("building {0} may stand there, and what is saved of it is damaged")]
    DamagedBuilding(u64),
}

fn list_ids(ids: &[u64]) -> String {
    const MAX_LISTED: usize = 8;
    let listed: Vec<String> = ids.iter().take(MAX_LISTED).map(u64::to_string).collect();
    let more = if ids.len() > MAX_LISTED { " and more" } else { "" };
    listed.join(", ") + more
}

fn built_in_names() -> String {
    catalog::names().collect::<Vec<_>>().join(", ")
}

/// Why a [`Ground`](crate::Ground) did not do something. Nothing has then changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GroundError {
    /// The site will not do.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// No path can be laid between those cells.
    #[error("there is no way between those cells")]
    NoRoute,
    /// No building has this id.
    #[error("there is no building {0}")]
    NoBuilding(u64),
    /// No built-in building has this name.
    #[error("there is no built-in building {0:?}; there are {names}", names = built_in_names())]
    NoBlueprint(String),
    /// What is saved of a building is damaged.
    #[error("what is saved of building {id} is damaged: {cause}")]
    Damaged {
        /// The building's.
        id: u64,
        /// What went wrong.
        cause: StoreError,
    },
    /// A grid or a footprint was refused.
    #[error(transparent)]
    Grid(#[from] GridError),
    /// The world refused the blocks.
    #[error(transparent)]
    Edit(#[from] EditError),
    /// A building and its earthworks are too large.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// A block that it needs is missing.
    #[error(transparent)]
    Registry(#[from] RegistryError),
    /// The world's store failed.
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl GroundError {
    /// A failure to read a building, which is damage unless it is only for now.
    pub(crate) fn reading(id: u64, cause: StoreError) -> Self {
        if cause.is_transient() { Self::Store(cause) } else { Self::Damaged { id, cause } }
    }
}
