//! The one heightmap in a zip or gzip file.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;
use zip::{ZipArchive, result::ZipError};

use super::{
    Heightmap,
    input::{Input, has_mask, has_projection, split_name},
};
use crate::{HeightmapError, error::excerpt};

/// The most files in a zip.
const MAX_ENTRIES: usize = 4096;
/// Downloads come with a read-me and a preview, so these count only if there is nothing else.
const LAST_RESORTS: [&str; 8] = ["png", "jpg", "jpeg", "bmp", "csv", "tsv", "txt", "dat"];

type Zip<'a> = ZipArchive<Cursor<&'a [u8]>>;

fn damaged() -> HeightmapError {
    HeightmapError::Damaged("the archive is cut short or corrupt".to_owned())
}

fn zip_failure(error: ZipError) -> HeightmapError {
    match error {
        ZipError::Io(_) | ZipError::InvalidArchive(_) => damaged(),
        _ => HeightmapError::Unsupported(
            "the archive is encrypted, or not compressed by Deflate; unpack it first".to_owned(),
        ),
    }
}

fn check_length(length: u64) -> Result<(), HeightmapError> {
    if length > Heightmap::MAX_UNPACKED {
        return Err(HeightmapError::ArchiveTooLarge);
    }
    Ok(())
}

/// Reads a stream that is said to have `length` bytes.
fn unpack(stream: impl Read, length: u64) -> Result<Vec<u8>, HeightmapError> {
    check_length(length)?;
    let mut bytes = Vec::new();
    match stream.take(length + 1).read_to_end(&mut bytes) {
        Ok(count) if count as u64 == length => Ok(bytes),
        _ => Err(damaged()),
    }
}

pub(super) fn from_gzip(archive: &Input) -> Result<Input<'static>, HeightmapError> {
    // The length that a gzip file states is that of its last member, modulo 4 GiB, so count.
    let stream = || MultiGzDecoder::new(&*archive.bytes);
    let length = io::copy(&mut stream().take(Heightmap::MAX_UNPACKED + 1), &mut io::sink());
    let bytes = unpack(stream(), length.map_err(|_| damaged())?)?;
    let unpacked = Input::new(split_name(&archive.name).0.to_owned(), bytes);
    Ok(Input { projection: archive.projection.clone(), ..unpacked })
}

pub(super) fn from_zip(archive: &Input) -> Result<Input<'static>, HeightmapError> {
    let mut zip = Zip::new(Cursor::new(&archive.bytes)).map_err(zip_failure)?;
    if zip.len() > MAX_ENTRIES {
        let problem = format!("the archive has more than the limit of {MAX_ENTRIES} files");
        return Err(HeightmapError::Unsupported(problem));
    }
    let paths = entry_paths(&zip)?;
    let path = only_heightmap(&paths)?;
    let mut read_entry = |path: &str| {
        let Some(index) = paths.iter().position(|other| other == path) else { return Ok(None) };
        let entry = zip.by_index(index).map_err(zip_failure)?;
        let length = entry.size();
        unpack(entry, length).map(Some)
    };

    let name = file_name(path).to_owned();
    let mut input = Input::new(name, read_entry(path)?.ok_or_else(damaged)?);
    let (stem, extension) = split_name(path);
    if has_projection(extension) {
        input.projection = read_entry(&format!("{stem}.prj"))?;
    }
    if has_mask(extension) {
        input.mask = read_entry(&format!("{path}.msk"))?;
    }
    Ok(input)
}

/// In the order of the entries, in lower case.
fn entry_paths(zip: &Zip) -> Result<Vec<String>, HeightmapError> {
    zip.file_names().map(|path| Ok(path.map_err(zip_failure)?.to_lowercase())).collect()
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn only_heightmap(paths: &[String]) -> Result<&str, HeightmapError> {
    // macOS adds a hidden file of the same extension beside each.
    let is_hidden = |path: &&str| file_name(path).starts_with('.');
    let is_map = |path: &&str| Heightmap::EXTENSIONS.contains(&split_name(path).1);
    let maps = paths.iter().map(String::as_str).filter(|path| is_map(path) && !is_hidden(path));
    let (last_resorts, likely): (Vec<_>, Vec<_>) =
        maps.partition(|path| LAST_RESORTS.contains(&split_name(path).1));
    let problem = match *if likely.is_empty() { last_resorts } else { likely } {
        [only] => return Ok(only),
        [] => "the archive holds no heightmap".to_owned(),
        [first, second, ..] => format!(
            "the archive holds several, such as {:?} and {:?}; unpack the one that you want",
            excerpt(first),
            excerpt(second)
        ),
    };
    Err(HeightmapError::Unsupported(problem))
}
