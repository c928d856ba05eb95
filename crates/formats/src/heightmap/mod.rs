//! Heightmaps, in the formats that terrain tools, GIS and spreadsheets write.
//!
//! ```text
//! input         a file with those beside it, and the choice of a reader
//! archive       zip and gzip
//! picture       PNG, JPEG and BMP
//! geotiff       TIFF, as an elevation model or as a picture
//! exr           OpenEXR
//! raw, srtm     files that are only samples
//! esri          ESRI ASCII grids
//! table         CSV and other tables, and lists of points
//! cell_parser   the numbers in the last two
//! prj           their units, from the file beside them
//! spacing       from a file's coordinates to metres
//! proportions   from metres to blocks
//! ```

mod archive;
mod cell_parser;
mod esri;
mod exr;
mod geotiff;
mod input;
mod picture;
mod prj;
mod proportions;
mod raw;
mod spacing;
mod srtm;
mod table;

use std::path::Path;

use self::input::{Input, name_of, split_name};
use crate::{
    FileError, HeightmapError,
    error::{MAX_HEIGHTMAP_SIDE, MAX_UNPACKED},
};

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

/// Which end of a sample comes first in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// The least significant byte, as on a PC.
    Little,
    /// The most significant byte.
    Big,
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
    /// Whether a table's first column labels the rows. If it is given, three bare columns are a
    /// table even if they could be a list of points.
    pub index_column: Option<bool>,
    /// The byte order of a file that has no header.
    pub byte_order: Option<ByteOrder>,
}

/// A grid of values as a file has them, top row first. No-data is NaN. A map that says where it is
/// on the Earth has north at the top.
///
/// ```no_run
/// use cuesta_formats::{Heightmap, HeightmapOptions, MapSource, Recipe, Source};
/// use cuesta_mesher::Simd;
///
/// let map = Heightmap::open("N44W072.hgt", HeightmapOptions::default())?;
/// let field = map.into_field(10.0, 1.0)?.ok_or("the file does not state its spacing")?;
/// let source = MapSource::new(field).block_size(10.0).life(1);
/// let world = Recipe::new(Source::Map(source)).world(Simd::detect())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Heightmap {
    width: usize,
    values: Vec<f32>,
    /// For a plain picture, the value of white.
    white: Option<f32>,
    spacing: Option<[f64; 2]>,
    metres_per_unit: f64,
    notes: Vec<String>,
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

impl Heightmap {
    /// The most samples along a side.
    pub const MAX_SIDE: u64 = MAX_HEIGHTMAP_SIDE;
    /// The largest file, in bytes.
    pub const MAX_FILE: u64 = 3 << 30;
    /// The most bytes that a file in an archive may unpack to.
    pub const MAX_UNPACKED: u64 = MAX_UNPACKED;
    /// The extensions of the formats that are read. Each may also be in a `.zip` or a `.gz`.
    pub const EXTENSIONS: &[&str] = &[
        "png", "jpg", "jpeg", "bmp", "tif", "tiff", "exr", "hgt", "asc", "dem", "xyz", "raw", "r8",
        "r16", "r32", "csv", "tsv", "txt", "dat",
    ];

    /// Whether a file's name is that of a format which [`Heightmap::open`] reads.
    pub fn is_heightmap(path: impl AsRef<Path>) -> bool {
        match split_name(&name_of(path.as_ref())) {
            (_, "zip") => true,
            (packed, "gz") => Self::EXTENSIONS.contains(&split_name(packed).1),
            (_, extension) => Self::EXTENSIONS.contains(&extension),
        }
    }

    /// Reads a file, with the `.prj` or `.msk` file beside it if there is one.
    ///
    /// # Errors
    /// If it cannot be read, or [`Heightmap::from_bytes`] refuses it.
    pub fn open(path: impl AsRef<Path>, options: HeightmapOptions) -> Result<Self, FileError> {
        let path = path.as_ref();
        let map = Input::open(path)?.read(options);
        map.map_err(|cause| FileError::Heightmap { path: path.to_owned(), cause })
    }

    /// Reads the contents of a file with this extension. Pictures and TIFFs are known by their
    /// contents, whatever they are called. The file's whole name may be given instead, and an SRTM
    /// tile needs that for its spacing.
    ///
    /// # Errors
    /// If they are damaged, ambiguous, too large, or hold no height.
    pub fn from_bytes(
        bytes: &[u8],
        extension: &str,
        options: HeightmapOptions,
    ) -> Result<Self, HeightmapError> {
        Input::new(format!(".{}", extension.to_lowercase()), bytes).read(options)
    }

    fn new(width: usize, values: Vec<f32>) -> Self {
        Self { width, values, white: None, spacing: None, metres_per_unit: 1.0, notes: Vec::new() }
    }

    /// Elevations. The usual marks of no data are taken as that, whether or not the file says so.
    fn from_elevations(width: usize, mut values: Vec<f32>, no_data: Option<f32>) -> Self {
        for value in &mut values {
            if is_usual_no_data(*value) || no_data == Some(*value) {
                *value = f32::NAN;
            }
        }
        Self::new(width, values)
    }

    fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// The samples across and down.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.values.len() / self.width]
    }

    /// Whether the values are the greys of a plain picture, and not numbers with a unit.
    pub fn is_picture(&self) -> bool {
        self.white.is_some()
    }

    /// The metres between samples along x and along z, if the file says. For a map in degrees, they
    /// are those at its middle latitude.
    pub fn spacing(&self) -> Option<[f64; 2]> {
        self.spacing
    }

    /// The metres in one unit of the values, such as 0.3048 for feet. It is 1 if the file does not say.
    pub fn metres_per_unit(&self) -> f64 {
        self.metres_per_unit
    }

    /// What was assumed in reading the file, in words for whoever gave it.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The file's own values, after its scale and offset, row by row.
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

fn is_usual_no_data(value: f32) -> bool {
    [-9999.0, -32767.0, -32768.0].contains(&value) || value.abs() > 1e30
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
fn check_picture_size(width: u32, height: u32, file_bytes: usize) -> Result<usize, HeightmapError> {
    // One bit a pixel, deflated as far as it goes, is 8,256 to a byte.
    const MAX_PIXELS_PER_BYTE: u64 = 9000;
    let checked_width = check_size(width.into(), height.into())?;
    if u64::from(width) * u64::from(height) > MAX_PIXELS_PER_BYTE * file_bytes as u64 {
        return Err(HeightmapError::Damaged(format!(
            "it is too short to hold {width}×{height} pixels"
        )));
    }
    Ok(checked_width)
}
