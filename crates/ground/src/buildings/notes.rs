//! The notes in which a world keeps its buildings.
//!
//! ```text
//! building/ID          one line of text: X Z TURNS BASE WIDTH HEIGHT DEPTH MODEL NAME
//! model/MODEL          a blueprint's blocks, shared by all buildings that are made from it
//! site/ID/before       the blocks that a building replaced
//! site/ID/after        what it replaced them with
//! site/ID/data/X/Y/Z   the data of a block that it replaced
//! last-building        the last id that was given, as text; undoing does not take it back
//! ```

use cuesta_world::{BlockPos, Model, StoreError, World};

pub(super) const BUILDING_PREFIX: &str = "building/";
pub(super) const LAST_ID: &str = "last-building";

pub(super) fn building(id: u64) -> String {
    format!("{BUILDING_PREFIX}{id}")
}

/// The id in the name of a building's note, or `None` for any other note.
pub(super) fn building_id(note: &str) -> Option<u64> {
    note.strip_prefix(BUILDING_PREFIX)?.parse().ok()
}

pub(super) fn model(key: u64) -> String {
    format!("model/{key}")
}

pub(super) fn site_before(id: u64) -> String {
    format!("site/{id}/before")
}

pub(super) fn site_after(id: u64) -> String {
    format!("site/{id}/after")
}

fn site_data_prefix(id: u64) -> String {
    format!("site/{id}/data/")
}

pub(super) fn site_data(id: u64, pos: BlockPos) -> String {
    format!("{}{}/{}/{}", site_data_prefix(id), pos.x, pos.y, pos.z)
}

/// The blocks that a building replaced which have a [`site_data`] note.
pub(super) fn blocks_with_site_data(world: &World, id: u64) -> Result<Vec<BlockPos>, StoreError> {
    let prefix = site_data_prefix(id);
    let block_of = |note: &String| {
        let mut numbers = note.strip_prefix(&prefix)?.split('/').map(|number| number.parse().ok());
        Some(BlockPos::new(numbers.next()??, numbers.next()??, numbers.next()??))
    };
    Ok(world.note_names(&prefix)?.iter().filter_map(block_of).collect())
}

/// The notes that belong to one building alone, besides those of its [`site_data`].
pub(super) fn owned_by(id: u64) -> [String; 3] {
    [site_before(id), site_after(id), building(id)]
}

/// Reads a note that holds blocks.
pub(super) fn read_model(world: &World, note: &str) -> Result<Model, StoreError> {
    let bytes = world.note(note)?.ok_or_else(|| StoreError::new("a part is missing"))?;
    Model::from_bytes(&bytes, world.registry())
}
