//! TIFF: elevation models of any sample type, and plain pictures.

use std::io::Cursor;

use tiff::{
    ColorType, TiffError,
    decoder::{Decoder, DecodingResult, Limits},
    tags::Tag,
};

use super::{Encoding, Heightmap, check_picture_size, picture};
use crate::HeightmapError;

type SliceDecoder<'a> = Decoder<Cursor<&'a [u8]>>;

/// Whether bytes start as a TIFF or a BigTIFF does, in either byte order.
pub(super) fn is_tiff(bytes: &[u8]) -> bool {
    [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"].iter().any(|magic| bytes.starts_with(*magic))
}

pub(super) fn read(bytes: &[u8], encoding: Option<Encoding>) -> Result<Heightmap, HeightmapError> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(failure)?;
    let (width, height) = decoder.dimensions().map_err(failure)?;
    let width = check_picture_size(width, height, bytes)?;
    let pixels = width * height as usize;
    let mut decoder = decoder.with_limits(limits_for(pixels, bytes.len()));

    let no_data = no_data_value(&mut decoder);
    let is_elevation = no_data.is_some() || is_georeferenced(&mut decoder);
    let PixelFormat { channels, bits } = pixel_format(&mut decoder)?;
    let is_picture = channels > 2 || !is_elevation;
    let image = decoder.read_image().map_err(failure)?;
    if ![8, 16, 32, 64].contains(&bits) {
        return Err(unsupported("its samples are not of 8, 16, 32 or 64 bits"));
    }

    match image {
        DecodingResult::U8(samples) if is_picture && samples.len() == channels * pixels => {
            picture::from_pixels(width, &samples, channels, 255.0, encoding)
        }
        DecodingResult::U16(samples) if is_picture && samples.len() == channels * pixels => {
            picture::from_pixels(width, &samples, channels, 65_535.0, encoding)
        }
        _ if channels > 2 => {
            Err(unsupported("its colours are not interleaved samples of 8 or 16 bits"))
        }
        image => {
            let values = first_band(image, pixels);
            if values.len() != pixels {
                let problem = format!("it has {} samples, not {pixels}", values.len());
                return Err(HeightmapError::Damaged(problem));
            }
            Ok(Heightmap::from_elevations(width, values, no_data))
        }
    }
}

fn unsupported(what: impl ToString) -> HeightmapError {
    HeightmapError::Unsupported(what.to_string())
}

fn failure(error: TiffError) -> HeightmapError {
    match error {
        TiffError::UnsupportedError(what) => unsupported(what),
        other => HeightmapError::Damaged(other.to_string()),
    }
}

/// The decoder's own limits, raised to fit a picture whose size has been checked.
fn limits_for(pixels: usize, file_length: usize) -> Limits {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = limits.decoding_buffer_size.max(8 * pixels);
    limits.intermediate_buffer_size = limits.intermediate_buffer_size.max(file_length);
    limits
}

fn no_data_value(decoder: &mut SliceDecoder) -> Option<f32> {
    let text = decoder.get_tag_ascii_string(Tag::GdalNodata).ok()?;
    text.trim_matches(['\0', ' ']).parse().ok()
}

fn is_georeferenced(decoder: &mut SliceDecoder) -> bool {
    let tags = [
        Tag::ModelPixelScaleTag,
        Tag::ModelTiepointTag,
        Tag::ModelTransformationTag,
        Tag::GeoKeyDirectoryTag,
    ];
    tags.into_iter().any(|tag| matches!(decoder.find_tag(tag), Ok(Some(_))))
}

struct PixelFormat {
    channels: usize,
    /// Of each channel.
    bits: u8,
}

fn pixel_format(decoder: &mut SliceDecoder) -> Result<PixelFormat, HeightmapError> {
    match decoder.colortype().map_err(failure)? {
        ColorType::Gray(bits) => Ok(PixelFormat { channels: 1, bits }),
        ColorType::GrayA(bits) | ColorType::Multiband { bit_depth: bits, num_samples: 2 } => {
            Ok(PixelFormat { channels: 2, bits })
        }
        ColorType::RGB(bits) => Ok(PixelFormat { channels: 3, bits }),
        ColorType::RGBA(bits) => Ok(PixelFormat { channels: 4, bits }),
        other => Err(unsupported(format!("its pixels are {other:?}"))),
    }
}

/// The first channel of each pixel.
fn first_band(image: DecodingResult, pixels: usize) -> Vec<f32> {
    fn extract<T: Copy>(samples: Vec<T>, pixels: usize, convert: fn(T) -> f32) -> Vec<f32> {
        let channels = (samples.len() / pixels).max(1);
        samples.iter().step_by(channels).map(|&sample| convert(sample)).collect()
    }
    match image {
        DecodingResult::U8(samples) => extract(samples, pixels, f32::from),
        DecodingResult::I8(samples) => extract(samples, pixels, f32::from),
        DecodingResult::U16(samples) => extract(samples, pixels, f32::from),
        DecodingResult::I16(samples) => extract(samples, pixels, f32::from),
        DecodingResult::F16(samples) => extract(samples, pixels, f32::from),
        DecodingResult::F32(samples) => extract(samples, pixels, f32::from),
        DecodingResult::U32(samples) => extract(samples, pixels, |sample| sample as f32),
        DecodingResult::I32(samples) => extract(samples, pixels, |sample| sample as f32),
        DecodingResult::U64(samples) => extract(samples, pixels, |sample| sample as f32),
        DecodingResult::I64(samples) => extract(samples, pixels, |sample| sample as f32),
        DecodingResult::F64(samples) => extract(samples, pixels, |sample| sample as f32),
    }
}
