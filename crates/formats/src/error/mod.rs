//! The crate's errors: one for each format, one for exports, and [`FileError`], which adds the name
//! of the file.

mod export;
mod file;
mod heightmap;
mod recipe;
mod vox;

pub use export::ExportError;
pub(crate) use export::check_intact;
pub use file::FileError;
pub use heightmap::HeightmapError;
pub(crate) use heightmap::{MAX_HEIGHTMAP_SIDE, MAX_UNPACKED};
pub use recipe::RecipeError;
pub use vox::VoxError;

/// The start of some wrong text, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    text.chars().take(40).collect()
}
