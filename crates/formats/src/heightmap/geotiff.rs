//! TIFF: elevation models of any sample type, and plain pictures.

use std::io::Cursor;

use tiff::{
    ColorType,
    decoder::{Decoder, DecodingResult, Limits},
    tags::Tag,
};

use super::{Encoding, Heightmap, HeightmapError, check_picture, picture};

pub(super) fn read(bytes: &[u8], encoding: Option<Encoding>) -> Result<Heightmap, HeightmapError> {
    let failed = |error: tiff::TiffError| match error {
        tiff::TiffError::UnsupportedError(what) => HeightmapError::Unsupported(what.to_string()),
        other => HeightmapError::Damaged(other.to_string()),
    };
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(failed)?;
    let (width, height) = decoder.dimensions().map_err(failed)?;
    let (width, count) = (check_picture((width, height), bytes)?, width as usize * height as usize);
    let mut limits = Limits::default();
    limits.decoding_buffer_size = limits.decoding_buffer_size.max(8 * count);
    limits.intermediate_buffer_size = limits.intermediate_buffer_size.max(bytes.len());
    let mut decoder = decoder.with_limits(limits);

    let no_data = decoder
        .get_tag_ascii_string(Tag::GdalNodata)
        .ok()
        .and_then(|text| text.trim_matches(['\0', ' ']).parse().ok());
    let geo_tags = [
        Tag::ModelPixelScaleTag,
        Tag::ModelTiepointTag,
        Tag::ModelTransformationTag,
        Tag::GeoKeyDirectoryTag,
    ];
    let is_elevation = no_data.is_some()
        || geo_tags.into_iter().any(|tag| matches!(decoder.find_tag(tag), Ok(Some(_))));
    let (channels, bits) = match decoder.colortype().map_err(failed)? {
        ColorType::Gray(bits) => (1, bits),
        ColorType::GrayA(bits) | ColorType::Multiband { bit_depth: bits, num_samples: 2 } => {
            (2, bits)
        }
        ColorType::RGB(bits) => (3, bits),
        ColorType::RGBA(bits) => (4, bits),
        other => return Err(HeightmapError::Unsupported(format!("its pixels are {other:?}"))),
    };
    let is_picture = channels > 2 || !is_elevation;

    fn first_band<T: Copy>(samples: Vec<T>, count: usize, convert: fn(T) -> f32) -> Vec<f32> {
        samples
            .iter()
            .step_by((samples.len() / count).max(1))
            .map(|&sample| convert(sample))
            .collect()
    }
    let unsupported = |what: &str| Err(HeightmapError::Unsupported(what.to_owned()));
    let values = match decoder.read_image().map_err(failed)? {
        _ if ![8, 16, 32, 64].contains(&bits) => {
            return unsupported("its samples are not of 8, 16, 32 or 64 bits");
        }
        DecodingResult::U8(samples) if is_picture && samples.len() == channels * count => {
            return picture::from_pixels(width, &samples, channels, 255.0, encoding);
        }
        DecodingResult::U16(samples) if is_picture && samples.len() == channels * count => {
            return picture::from_pixels(width, &samples, channels, 65_535.0, encoding);
        }
        _ if channels > 2 => {
            return unsupported("its colours are not interleaved samples of 8 or 16 bits");
        }
        DecodingResult::U8(samples) => first_band(samples, count, f32::from),
        DecodingResult::I8(samples) => first_band(samples, count, f32::from),
        DecodingResult::U16(samples) => first_band(samples, count, f32::from),
        DecodingResult::I16(samples) => first_band(samples, count, f32::from),
        DecodingResult::F16(samples) => first_band(samples, count, f32::from),
        DecodingResult::F32(samples) => first_band(samples, count, f32::from),
        DecodingResult::U32(samples) => first_band(samples, count, |sample| sample as f32),
        DecodingResult::I32(samples) => first_band(samples, count, |sample| sample as f32),
        DecodingResult::U64(samples) => first_band(samples, count, |sample| sample as f32),
        DecodingResult::I64(samples) => first_band(samples, count, |sample| sample as f32),
        DecodingResult::F64(samples) => first_band(samples, count, |sample| sample as f32),
    };
    if values.len() != count {
        return Err(HeightmapError::Damaged(format!(
            "it has {} samples, not {count}",
            values.len()
        )));
    }
    Ok(Heightmap::of_numbers(width, values, no_data))
}
