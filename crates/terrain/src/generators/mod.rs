//! The built-in generators, in one folder for each released version.
//!
//! A save holds only its edits, so a version must give the same blocks for ever. A better landscape
//! is a new folder beside the old ones.

mod isles_v1;
mod v1;

pub use isles_v1::Isles;
pub use v1::{Blockland, Hills, Landscape, Relief};
