//! Edits between runs. `world/saving.rs` and `world/loading.rs` drive these parts.
//!
//! ```text
//! store      the trait that a host implements, its errors, and its keys
//! record     the bytes of a record; `records` holds those of one save
//! header     the records that say what a store holds
//! patch      how an edited chunk differs from the generated one; `patches` has those in memory
//! block_data the bytes that one block carries, as a record
//! loader     generates a column and reads its edits, on any thread
//! progress   how far the store has got
//! message    bytes that travel outside a store; `definitions` is a registry as such bytes
//! ```

pub(crate) mod block_data;
mod definitions;
pub(crate) mod header;
pub(crate) mod loader;
pub(crate) mod message;
mod names;
pub(crate) mod patch;
pub(crate) mod patches;
pub(crate) mod progress;
pub(crate) mod record;
pub(crate) mod records;
pub(crate) mod store;
