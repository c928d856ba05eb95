//! Heightmaps, in the formats that terrain tools, GIS and spreadsheets write.

mod esri;
mod geotiff;
mod labels;
mod numbers;
mod picture;
mod raw;
mod table;

use std::path::Path;

use crate::{FileError, error, text};

/// Why bytes are not a heightmap that can be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HeightmapError {
    /// It is another format, or a kind of this one that is not read.
    #[error("not a heightmap of a supported kind: {0}")]
    Unsupported(String),
    /// It is cut short, or contradicts itself.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// A line of text is wrong or ambiguous.
    #[error("line {line}: {problem}")]
    Line {
        /// Lines count from 1.
        line: u64,
        /// What is wrong, and what to do about it.
        problem: String,
    },
    /// A side is over [`Heightmap::MAX_SIDE`].
    #[error("the map is {width}×{height} samples or more, but the limit is {max} a side", max = Heightmap::MAX_SIDE)]
    TooLarge {
        /// In samples.
        width: u64,
        /// In samples.
        height: u64,
    },
    /// Every sample is missing.
    #[error("the map has no heights")]
    Empty,
    /// Set [`HeightmapOptions::encoding`].
    #[error("the picture is in colour, not grey, so its encoding must be given")]
    NeedsEncoding,
    /// Set [`HeightmapOptions::raw_size`].
    #[error("{bytes} bytes are not a square of samples, so the size must be given")]
    NeedsSize {
        /// The file's length.
        bytes: u64,
    },
    /// Set [`HeightmapOptions::header`].
    #[error(
        "the first row counts up like a header, but could be heights, so which it is must be given"
    )]
    NeedsHeader,
    /// Set [`HeightmapOptions::index_column`].
    #[error(
        "the first column counts up like an index, but could be heights, so which it is must be given"
    )]
    NeedsIndex,
}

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
    pub const MAX_SIDE: u64 = 16_384;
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
        let bytes = error::read(path, Self::MAX_FILE)?;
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
        let is_tiff =
            [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"].iter().any(|magic| bytes.starts_with(*magic));
        let map = match extension.as_str() {
            kind if RAW.contains(&kind) => raw::read(bytes, kind, options.raw_size),
            _ if is_tiff => geotiff::read(bytes, options.encoding),
            kind if PICTURES.contains(&kind) || kind.starts_with("tif") => {
                picture::read(bytes, options.encoding)
            }
            _ => match text::decode_file(bytes)
                .ok_or_else(|| HeightmapError::Unsupported(text::NOT_TEXT.to_owned()))?
            {
                text if esri::is_esri(&text) => esri::read(&text),
                text => table::read(&text, options),
            },
        }?;
        if map.values.iter().all(|value| value.is_nan()) {
            Err(HeightmapError::Empty)
        } else {
            Ok(map)
        }
    }

    /// Elevations. The usual marks of no data are taken as that, whether or not the file says so.
    fn of_numbers(width: usize, mut values: Vec<f32>, no_data: Option<f32>) -> Self {
        for value in &mut values {
            if [Some(-9999.0), Some(-32767.0), Some(-32768.0), no_data].contains(&Some(*value))
                || value.abs() > 1e30
            {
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
        let (mut min, mut max, mut sum, mut known) = (f64::INFINITY, f64::NEG_INFINITY, 0.0, 0);
        for value in
            self.values.iter().filter(|value| !value.is_nan()).map(|&value| f64::from(value))
        {
            (min, max, sum, known) = (min.min(value), max.max(value), sum + value, known + 1);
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
        let (times, over) = self.white.map_or((scale, 1.0), |white| (range, white.into()));
        self.values.iter_mut().for_each(|value| *value = (f64::from(*value) * times / over) as f32);
        self.values
    }
}

/// Refuses a size before anything is allocated for it. Returns the width.
fn check_size(width: u64, height: u64) -> Result<usize, HeightmapError> {
    match width.max(height) {
        side if side > Heightmap::MAX_SIDE => Err(HeightmapError::TooLarge { width, height }),
        _ if width == 0 || height == 0 => Err(HeightmapError::Empty),
        _ => Ok(width as usize),
    }
}

/// The same for a compressed picture, which must also be long enough to hold that many pixels.
fn check_picture((width, height): (u32, u32), file: &[u8]) -> Result<usize, HeightmapError> {
    // One bit a pixel, deflated as far as it goes, is 8,256 to a byte.
    const MOST_PER_BYTE: u64 = 9000;
    let row = check_size(width.into(), height.into())?;
    match u64::from(width) * u64::from(height) > MOST_PER_BYTE * file.len() as u64 {
        true => {
            Err(HeightmapError::Damaged(format!("it is too short to hold {width}×{height} pixels")))
        }
        false => Ok(row),
    }
}
