//! Reads SQLite's header by hand, so that SQLite never touches a file that is not a world.

use std::{fs::File, io::Read, path::Path};

use super::WorldFile;
use crate::FileError;

/// What marks a database as a world.
pub(super) const APPLICATION_ID: u32 = u32::from_be_bytes(*b"CUES");

// The layout of SQLite's header. Its numbers are big-endian, and of four bytes.
const MAGIC: &[u8] = b"SQLite format 3\0";
const HEADER_BYTES: u64 = 100;
pub(super) const CHANGE_COUNTER_OFFSET: u64 = 24;
const USER_VERSION_OFFSET: usize = 60;
const APPLICATION_ID_OFFSET: usize = 68;

/// Checks that a file is a world, of a format that this release reads.
pub(super) fn check(path: &Path) -> Result<(), FileError> {
    let mut header = Vec::new();
    File::open(path)
        .and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header))
        .map_err(|cause| FileError::io(path, cause))?;
    let number_at = |offset: usize| Some(u32::from_be_bytes(*header.get(offset..)?.first_chunk()?));

    let is_ours =
        header.starts_with(MAGIC) && number_at(APPLICATION_ID_OFFSET) == Some(APPLICATION_ID);
    let format = number_at(USER_VERSION_OFFSET).unwrap_or(0);
    if !is_ours || format == 0 {
        return Err(FileError::NotAWorld { path: path.to_owned() });
    }
    if format > WorldFile::FORMAT {
        return Err(FileError::NewerFormat { path: path.to_owned(), format });
    }
    Ok(())
}
