//! The shape of the land, as a height at every x and z.
//!
//! ```text
//! source         the `HeightSource` trait, for closures and the `noise` crate too
//! height_field   a finite map of heights
//! mip_level      one level of that map's mip chain, and the filling of its holes
//! viewpoint      a search for a good place to put the camera on endless land
//! map_view       the same for a map
//! ```

mod height_field;
mod map_view;
mod mip_level;
mod source;
mod viewpoint;

pub use height_field::HeightField;
pub use source::{HeightSource, NoiseHeights};
pub use viewpoint::fine_view;
