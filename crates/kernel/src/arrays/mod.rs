//! What a host says about its own array of voxels: its shape, and what its ids mean.

mod opacity;
mod shape;

pub use opacity::{Opacity, OpacityTable};
pub use shape::{ArrayError, ArrayShape};
