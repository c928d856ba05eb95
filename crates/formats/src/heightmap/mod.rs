//! Heightmaps, in the formats that terrain tools, GIS and spreadsheets write.
//!
//! ```text
//! picture       PNG, JPEG and BMP
//! geotiff       TIFF, as an elevation model or as a picture
//! raw           files that are only samples
//! esri          ESRI ASCII grids
//! table         CSV and other tables, with their headers and indices
//! cell_parser   the numbers in the last two
//! ```

mod cell_parser;
mod esri;
mod geotiff;
mod picture;
mod raw;
mod table;

use std::path::Path;

use crate::{FileError, HeightmapError, error::MAX_HEIGHTMAP_SIDE, files, text};

/// How the colours of a picture stand for heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// From black to white.
    Brightness,
    /// Metres, as R × 256 + G + B / 256 − 32768.
    Terrarium,
    /// Metres, as (R × 65536 + G × 256 + B) / 10 − 10000.
    Mapbox,
}

/// What a file may not say about itself. Each is worked out if it is not given, and where the file
/// is ambiguous, that is an error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeightmapOptions {
    /// How a picture's colours are read.
    pub encoding: Option<Encoding>,
    /// The width and height of a file that has no header.
    pub raw_size: Option<[u32; 2]>,
    /// Whether a table's first row of numbers labels the columns.
    pub header: Option<bool>,
    /// Whether a table's first column labels the rows.
    pub index_column: Option<bool>,
}

/// A grid of values as a file has them, top row first. No-data is NaN.
#[derive(Clone, Debug, PartialEq)]
pub struct Heightmap {
    width: usize,
    values: Vec<f32>,
    /// For a plain picture, the value of white.
    white: Option<f32>,
}

/// The range and mean of a heightmap's values, without no-data.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeightmapSummary {
    /// The lowest value.
    pub min: f64,
    /// The highest value.
    pub max: f64,
    /// The mean.
    pub mean: f64,
    /// The number of samples with no data.
    pub missing: u64,
}

const PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "bmp"];
const RAW: [&str; 5] = ["raw", "r8", "r16", "r32", "hgt"];
const OTHERS: [&str; 7] = ["tif", "tiff", "asc", "csv", "tsv", "txt", "dat"];

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Heightmap {
    /// The most samples along a side.
    pub const MAX_SIDE: u64 = MAX_HEIGHTMAP_SIDE;
    /// The largest file, in bytes.
    pub const MAX_FILE: u64 = 3 << 30;

    /// Whether a file's name is that of a format which [`Heightmap::open`] reads.
    pub fn is_heightmap(path: impl AsRef<Path>) -> bool {
        PICTURES.iter().chain(&RAW).chain(&OTHERS).any(|known| *known == extension(path.as_ref()))
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be read, or [`Heightmap::from_bytes`] refuses it.
    pub fn open(path: impl AsRef<Path>, options: HeightmapOptions) -> Result<Self, FileError> {
        let path = path.as_ref();
        let bytes = files::read(path, Self::MAX_FILE)?;
        Self::from_bytes(&bytes, &extension(path), options)
            .map_err(|cause| FileError::Heightmap { path: path.to_owned(), cause })
    }

    /// Reads the contents of a file with this extension. Pictures and TIFFs are known by their
    /// contents, whatever they are called.
    ///
    /// # Errors
    /// If they are damaged, ambiguous, too large, or hold no height.
    pub fn from_bytes(
        bytes: &[u8],
        extension: &str,
        options: HeightmapOptions,
    ) -> Result<Self, HeightmapError> {
        let extension = extension.to_lowercase();
        let extension = extension.as_str();
        let map = if RAW.contains(&extension) {
            raw::read(bytes, extension, options.raw_size)?
        } else if geotiff::is_tiff(bytes) {
            geotiff::read(bytes, options.encoding)?
        } else if PICTURES.contains(&extension) || extension.starts_with("tif") {
            picture::read(bytes, options.encoding)?
        } else {
            read_text(bytes, options)?
        };
        if map.values.iter().all(|value| value.is_nan()) {
            return Err(HeightmapError::Empty);
        }
        Ok(map)
    }

    /// Elevations. The usual marks of no data are taken as that, whether or not the file says so.
    fn from_elevations(width: usize, mut values: Vec<f32>, no_data: Option<f32>) -> Self {
        const USUAL_NO_DATA: [f32; 3] = [-9999.0, -32767.0, -32768.0];
        for value in &mut values {
            if USUAL_NO_DATA.contains(value) || no_data == Some(*value) || value.abs() > 1e30 {
                *value = f32::NAN;
            }
        }
        Self { width, values, white: None }
    }

    /// The samples across and down.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.values.len() / self.width]
    }

    /// Whether the values are the greys of a plain picture, and not numbers with a unit.
    pub fn is_picture(&self) -> bool {
        self.white.is_some()
    }

    /// The file's own values, row by row.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// Their range and mean.
    pub fn summary(&self) -> HeightmapSummary {
        let mut min = f64::INFINITY;
        let mut max = f64::NEG_INFINITY;
        let mut sum = 0.0;
        let mut known = 0;
        for &value in self.values.iter().filter(|value| !value.is_nan()) {
            let value = f64::from(value);
            min = min.min(value);
            max = max.max(value);
            sum += value;
            known += 1;
        }
        HeightmapSummary {
            min,
            max,
            mean: sum / known as f64,
            missing: self.values.len() as u64 - known,
        }
    }

    /// The values as heights in blocks. Numbers are multiplied by `scale`. In a plain picture, black
    /// is 0 and white is `range`, whatever its bit depth.
    pub fn into_heights(mut self, scale: f64, range: f64) -> Vec<f32> {
        let (multiplier, divisor) = match self.white {
            Some(white) => (range, white.into()),
            None => (scale, 1.0),
        };
        for value in &mut self.values {
            *value = (f64::from(*value) * multiplier / divisor) as f32;
        }
        self.values
    }
}

fn read_text(bytes: &[u8], options: HeightmapOptions) -> Result<Heightmap, HeightmapError> {
    let Some(text) = text::decode_file(bytes) else {
        return Err(HeightmapError::Unsupported(text::NOT_TEXT.to_owned()));
    };
    if esri::is_esri(&text) { esri::read(&text) } else { table::read(&text, options) }
}

/// Refuses a size before anything is allocated for it. Returns the width.
fn check_size(width: u64, height: u64) -> Result<usize, HeightmapError> {
    if width.max(height) > Heightmap::MAX_SIDE {
        return Err(HeightmapError::TooLarge { width, height });
    }
    if width == 0 || height == 0 {
        return Err(HeightmapError::Empty);
    }
    Ok(width as usize)
}

/// The same for a compressed picture, which must also be long enough to hold that many pixels.
fn check_picture_size(width: u32, height: u32, file: &[u8]) -> Result<usize, HeightmapError> {
    // One bit a pixel, deflated as far as it goes, is 8,256 to a byte.
    const MAX_PIXELS_PER_BYTE: u64 = 9000;
    let checked_width = check_size(width.into(), height.into())?;
    if u64::from(width) * u64::from(height) > MAX_PIXELS_PER_BYTE * file.len() as u64 {
        return Err(HeightmapError::Damaged(format!(
            "it is too short to hold {width}×{height} pixels"
        )));
    }
    Ok(checked_width)
}
