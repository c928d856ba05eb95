//! The notes in which a world keeps its buildings.
//!
//! ```text
//! building/ID      one line of text: X Z TURNS BASE WIDTH HEIGHT DEPTH MODEL NAME
//! model/MODEL      a blueprint's blocks, shared by all buildings that are made from it
//! site/ID/before   the blocks that a building replaced
//! site/ID/after    what it replaced them with
//! last-building    the last id that was given, as text; undoing does not take it back
//! ```

use cuesta_world::{Model, StoreError, World};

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

/// The notes that belong to one building alone.
pub(super) fn owned_by(id: u64) -> [String; 3] {
    [site_before(id), site_after(id), building(id)]
}

/// Reads a note that holds blocks.
pub(super) fn read_model(world: &World, note: &str) -> Result<Model, StoreError> {
    let bytes = world.note(note)?.ok_or_else(|| StoreError::new("a part is missing"))?;
    Model::from_bytes(&bytes, world.registry())
}
