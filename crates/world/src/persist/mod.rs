//! Edits between runs: the store, the bytes of its records, and reading a column from it.

pub(crate) mod loader;
pub(crate) mod patch;
pub(crate) mod record;
pub(crate) mod store;
