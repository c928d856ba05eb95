//! Saved worlds: what a world is made from, and the file that keeps that with its edits.
//!
//! ```text
//! recipe       a world's source and settings, and the world that they make
//! map_source   the source that is a map of real land
//! import       the source that is a copy of any other
//! records      a recipe as the records of any store
//! world_file   the store that is a `.cuesta` file
//! ```

mod import;
mod map_source;
mod recipe;
mod records;
#[cfg(feature = "sqlite")]
mod world_file;

pub use import::Import;
pub use map_source::MapSource;
pub use recipe::{Recipe, Source};
#[cfg(feature = "sqlite")]
pub use world_file::WorldFile;
