//! File names.

use std::path::Path;

/// The extension of a saved world.
pub(crate) const WORLD_EXTENSION: &str = "cuesta";

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
