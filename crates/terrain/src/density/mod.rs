//! Worlds that are solid wherever a function of x, y and z is above zero.
//!
//! ```text
//! source   `Density`, and the grids that it fills
//! volume   `Volume`: the settings, and the rule that chooses blocks
//! solids   the stretches of ground in each column of a grid
//! chunks   its columns of chunks
//! far      its far columns
//! ```

mod chunks;
mod far;
mod solids;
mod source;
mod volume;

pub use source::{Density, Samples3};
pub use volume::{Spot, Volume};
