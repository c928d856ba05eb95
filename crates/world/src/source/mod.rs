//! Where blocks come from: the traits that a generator implements, near and far.

pub(crate) mod generator;
pub(crate) mod light;
pub(crate) mod spans;
pub(crate) mod tints;
