//! TIFF: elevation models of any sample type, and plain pictures.
//!
//! ```text
//! file       opening one, and what can go wrong
//! raster     the samples of one image in the file
//! location   the GeoTIFF tags that say where they lie, and in what units
//! metadata   GDAL's tags: no-data, scale, offset and the unit of the heights
//! ```

mod file;
mod location;
mod metadata;
mod raster;

use tiff_reader::ColorModel;

use self::{file::Tiff, location::Location, metadata::Metadata, raster::Raster};
use super::{Encoding, Heightmap, is_usual_no_data, picture};
use crate::HeightmapError;

/// Whether bytes start as a TIFF or a BigTIFF does, in either byte order.
pub(super) fn is_tiff(bytes: &[u8]) -> bool {
    [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"].iter().any(|magic| bytes.starts_with(*magic))
}

/// `mask_file` is the TIFF beside it that marks the samples with no data, if there is one.
pub(super) fn read(
    bytes: Vec<u8>,
    mask_file: Option<Vec<u8>>,
    encoding: Option<Encoding>,
) -> Result<Heightmap, HeightmapError> {
    let file = Tiff::open(bytes)?;
    let raster = Raster::first(&file)?;
    let metadata = Metadata::read(raster.tags)?;
    let is_elevation = metadata.describes_numbers() || location::has_geo_tags(raster.tags);

    let mut map = match raster.white() {
        Some(white) if is_picture(&raster, is_elevation, encoding) => {
            read_picture(&raster, white, encoding)?
        }
        _ => read_elevations(&raster, &metadata)?,
    };
    if let Some(mask) = raster.mask()? {
        erase_where_zero(&mut map, &mask, 0)?;
    } else if let Some(mask_file) = mask_file {
        erase_masked(&mut map, mask_file).map_err(|cause| {
            HeightmapError::Damaged(format!("the .msk file beside it cannot be used ({cause})"))
        })?;
    }
    Ok(match Location::read(raster.tags, map.size()) {
        Some(location) => location.apply(map, metadata.unit),
        None => map,
    })
}

fn is_picture(raster: &Raster, is_elevation: bool, encoding: Option<Encoding>) -> bool {
    match raster.colors {
        ColorModel::Grayscale { .. } if raster.bands() > 2 => encoding.is_some(),
        ColorModel::Grayscale { .. } | ColorModel::Palette { .. } => !is_elevation,
        _ => true,
    }
}

fn read_picture(
    raster: &Raster,
    white: u16,
    encoding: Option<Encoding>,
) -> Result<Heightmap, HeightmapError> {
    let mut samples = raster.interleaved_integers()?;
    let (mut channels, mut white) = (raster.bands().min(4), white);
    match &raster.colors {
        ColorModel::Grayscale { white_is_zero: true, .. } => {
            samples.iter_mut().step_by(channels).for_each(|grey| *grey = white - *grey);
        }
        ColorModel::Palette { color_map, .. } => {
            let palette = [color_map.red(), color_map.green(), color_map.blue()];
            let indices = samples.iter().step_by(channels).map(|&index| usize::from(index));
            samples = indices.flat_map(|index| palette.map(|levels| levels[index])).collect();
            (channels, white) = (3, u16::MAX);
        }
        _ => {}
    }
    picture::from_pixels(raster.size()[0], &samples, channels, white.into(), encoding)
}

fn read_elevations(raster: &Raster, metadata: &Metadata) -> Result<Heightmap, HeightmapError> {
    let no_data = metadata.no_data.map(|mark| raster.nearest_sample(mark));
    // Scaled integers use their whole range, so the usual marks may be heights there.
    let has_usual_marks = no_data.is_none() || !metadata.is_scaled();
    let mut values = Vec::new();
    raster.for_each_sample(0, |sample| {
        let is_missing =
            Some(sample) == no_data || (has_usual_marks && is_usual_no_data(sample as f32));
        let height = (sample * metadata.scale + metadata.offset) as f32;
        values.push(if is_missing || !height.is_finite() { f32::NAN } else { height });
    })?;
    // A sparse file leaves out the tiles that are all no-data or, if it has no such mark, all zero.
    if no_data.is_some() {
        raster.erase_absent_blocks(&mut values);
    }

    let mut map = Heightmap::new(raster.size()[0], values);
    let alpha = raster.alpha_band();
    if let Some(alpha) = alpha {
        erase_where_zero(&mut map, raster, alpha)?;
    }
    Ok(match raster.bands() - usize::from(alpha.is_some()) {
        1 => map,
        bands => map.noting(format!("it has {bands} bands; the first is taken as heights")),
    })
}

fn erase_masked(map: &mut Heightmap, mask_file: Vec<u8>) -> Result<(), HeightmapError> {
    erase_where_zero(map, &Raster::first(&Tiff::open(mask_file)?)?, 0)
}

fn erase_where_zero(map: &mut Heightmap, mask: &Raster, band: usize) -> Result<(), HeightmapError> {
    if mask.size() != map.size() {
        return Err(HeightmapError::Damaged("the mask is not the size of the map".to_owned()));
    }
    let mut values = map.values.iter_mut();
    mask.for_each_sample(band, |sample| {
        if let Some(value) = values.next().filter(|_| sample == 0.0) {
            *value = f32::NAN;
        }
    })
}
