//! What edits are made of, and what is remembered of them.

pub(crate) mod model;
