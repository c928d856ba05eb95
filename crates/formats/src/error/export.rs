//! Why a world could not be exported.

use cuesta_world::{BlockBox, ChunkPos, World};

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

/// Refuses a region with a damaged chunk, whose generated blocks would be exported in place of its
/// saved ones.
pub(crate) fn check_intact(world: &World, region: BlockBox) -> Result<(), ExportError> {
    match world.damage_in(region) {
        Some(damage) => Err(ExportError::Damaged(damage.region.min().chunk())),
        None => Ok(()),
    }
}
