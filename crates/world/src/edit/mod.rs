//! What edits are made of, and what is remembered of them. The writes themselves are in `world/`.
//!
//! ```text
//! feed       the change feed; `changes` is what its readers get, and `messages` that as bytes
//! history    the undo history
//! strokes    runs of changed blocks as bytes
//! model      loose blocks, to stamp
//! ```

pub(crate) mod changes;
pub(crate) mod feed;
pub(crate) mod history;
pub(crate) mod messages;
pub(crate) mod model;
pub(crate) mod strokes;
