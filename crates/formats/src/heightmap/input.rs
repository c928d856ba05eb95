//! A heightmap's file with those that belong beside it, and the choice of a reader for them.

use std::{borrow::Cow, io::ErrorKind, path::Path};

use super::{
    Heightmap, HeightmapOptions, archive, esri, exr, geotiff, picture, prj, raw, spacing::Units,
    srtm, table,
};
use crate::{FileError, HeightmapError, files, text};

/// The largest `.prj` file, in bytes.
const MAX_PROJECTION: u64 = 1 << 20;

pub(super) struct Input<'a> {
    /// Without its folder, in lower case.
    pub(super) name: String,
    pub(super) bytes: Cow<'a, [u8]>,
    /// `STEM.prj`, which has the units of a grid or a point list.
    pub(super) projection: Option<Vec<u8>>,
    /// `NAME.msk`, a TIFF in which GDAL marks the samples that have no data.
    pub(super) mask: Option<Vec<u8>>,
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A name's stem and its last extension.
pub(super) fn split_name(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

pub(super) fn has_projection(extension: &str) -> bool {
    ["asc", "dem", "xyz", "txt", "csv", "tsv", "dat"].contains(&extension)
}

pub(super) fn has_mask(extension: &str) -> bool {
    ["tif", "tiff"].contains(&extension)
}

/// The first of these files that exists.
fn read_first(paths: &[impl AsRef<Path>], limit: u64) -> Result<Option<Vec<u8>>, FileError> {
    for path in paths {
        match files::read(path.as_ref(), limit) {
            Err(FileError::Io { cause, .. }) if cause.kind() == ErrorKind::NotFound => {}
            found => return found.map(Some),
        }
    }
    Ok(None)
}

impl<'a> Input<'a> {
    pub(super) fn new(name: String, bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { name, bytes: bytes.into(), projection: None, mask: None }
    }

    pub(super) fn open(path: &Path) -> Result<Self, FileError> {
        let mut input = Self::new(name_of(path), files::read(path, Heightmap::MAX_FILE)?);
        let unpacked = if input.extension() == "gz" { &path.with_extension("") } else { path };
        if has_projection(split_name(&name_of(unpacked)).1) {
            let paths = ["prj", "PRJ"].map(|extension| unpacked.with_extension(extension));
            input.projection = read_first(&paths, MAX_PROJECTION)?;
        }
        if has_mask(input.extension()) {
            let paths = ["msk", "MSK"].map(|extension| path.with_added_extension(extension));
            input.mask = read_first(&paths, Heightmap::MAX_FILE)?;
        }
        Ok(input)
    }

    fn extension(&self) -> &str {
        split_name(&self.name).1
    }

    pub(super) fn read(self, options: HeightmapOptions) -> Result<Heightmap, HeightmapError> {
        let input = match self.extension() {
            "zip" => archive::from_zip(&self)?,
            "gz" => archive::from_gzip(&self)?,
            _ => self,
        };
        let map = input.read_unpacked(options)?;
        if map.values.iter().all(|value| value.is_nan()) {
            return Err(HeightmapError::Empty);
        }
        Ok(map)
    }

    fn read_unpacked(self, options: HeightmapOptions) -> Result<Heightmap, HeightmapError> {
        match self.extension() {
            "hgt" => srtm::read(&self.bytes, &self.name, options),
            kind @ ("raw" | "r8" | "r16" | "r32") => raw::read(&self.bytes, kind, options),
            _ if geotiff::is_tiff(&self.bytes) => {
                geotiff::read(self.bytes.into_owned(), self.mask, options.encoding)
            }
            _ if exr::is_exr(&self.bytes) => exr::read(&self.bytes),
            "png" | "jpg" | "jpeg" | "bmp" | "tif" | "tiff" | "exr" => {
                picture::read(&self.bytes, options.encoding)
            }
            _ => self.read_text(options),
        }
    }

    fn read_text(&self, options: HeightmapOptions) -> Result<Heightmap, HeightmapError> {
        let text = text::decode_file(&self.bytes);
        let projection = self.projection.as_deref().and_then(text::decode_file);
        let units = projection.map_or_else(Units::default, |text| prj::units(&text));
        match (text, self.extension()) {
            (Some(text), _) if esri::is_esri(&text) => esri::read(&text, units),
            (_, "dem") => Err(HeightmapError::NeedsConversion(
                "it is not an ESRI grid, and other kinds of .dem are not read".to_owned(),
            )),
            (Some(text), extension) => table::read(&text, extension == "xyz", units, options),
            (None, _) => Err(HeightmapError::Unsupported(text::NOT_TEXT.to_owned())),
        }
    }
}
