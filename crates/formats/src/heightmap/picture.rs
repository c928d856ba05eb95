//! PNG, JPEG and BMP: grey pictures, and elevation tiles that spread a height over R, G and B.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use super::{Encoding, Heightmap, check_picture_size};
use crate::HeightmapError;

pub(super) fn read(bytes: &[u8], encoding: Option<Encoding>) -> Result<Heightmap, HeightmapError> {
    let failed = |error: ImageError| match error {
        ImageError::Unsupported(_) => HeightmapError::Unsupported(
            "it is not a PNG, JPEG, BMP, TIFF or OpenEXR picture that can be read".to_owned(),
        ),
        other => HeightmapError::Damaged(other.to_string()),
    };
    let mut reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(|error| failed(error.into()))?;
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(failed)?;
    let (width, height) = decoder.dimensions();
    let width = check_picture_size(width, height, bytes.len())?;
    let image = DynamicImage::from_decoder(decoder).map_err(failed)?;
    let channels = image.color().channel_count().into();
    match image.as_flat_samples_u16() {
        Some(flat) => from_pixels(width, flat.samples, channels, 65_535.0, encoding),
        None => from_pixels(width, image.as_bytes(), channels, 255.0, encoding),
    }
}

/// Pixels of grey or RGB, with or without alpha. One that is wholly clear has no data.
pub(super) fn from_pixels<T: Copy + Into<f64>>(
    width: usize,
    samples: &[T],
    channels: usize,
    white: f64,
    encoding: Option<Encoding>,
) -> Result<Heightmap, HeightmapError> {
    let pixels = samples.chunks_exact(channels).map(opaque_rgb);
    let encoding = match encoding {
        Some(given) => given,
        None if is_grey(pixels.clone(), white) => Encoding::Brightness,
        None => return Err(HeightmapError::NeedsEncoding),
    };
    let values = pixels
        .map(|pixel| pixel.map_or(f32::NAN, |rgb| decode(rgb, white, encoding) as f32))
        .collect();
    Ok(match encoding {
        Encoding::Brightness => {
            Heightmap { white: Some(white as f32), ..Heightmap::new(width, values) }
        }
        Encoding::Terrarium | Encoding::Mapbox => Heightmap::from_elevations(width, values, None),
    })
}

/// A pixel's colour, unless it is wholly clear.
fn opaque_rgb<T: Copy + Into<f64>>(pixel: &[T]) -> Option<[f64; 3]> {
    match *pixel {
        [_, alpha] | [_, _, _, alpha] if alpha.into() == 0.0 => None,
        [r, g, b, ..] => Some([r.into(), g.into(), b.into()]),
        [grey, ..] => Some([grey.into(); 3]),
        [] => None,
    }
}

/// JPEG leaves a little colour in a grey picture, so the channels may differ by 2% on average.
fn is_grey(pixels: impl ExactSizeIterator<Item = Option<[f64; 3]>>, white: f64) -> bool {
    let allowed = 0.02 * white * pixels.len() as f64;
    let chroma = |[r, g, b]: [f64; 3]| r.max(g).max(b) - r.min(g).min(b);
    pixels.flatten().map(chroma).sum::<f64>() <= allowed
}

/// The value that a colour stands for.
fn decode(rgb: [f64; 3], white: f64, encoding: Encoding) -> f64 {
    let as_bytes = || rgb.map(|channel| (channel * 255.0 / white).round());
    match encoding {
        Encoding::Brightness => {
            // The weights of Rec. 709, as whole numbers so that a grey keeps its exact value.
            let [r, g, b] = rgb;
            (2126.0 * r + 7152.0 * g + 722.0 * b) / 10_000.0
        }
        Encoding::Terrarium => {
            let [r, g, b] = as_bytes();
            r * 256.0 + g + b / 256.0 - 32_768.0
        }
        Encoding::Mapbox => {
            let [r, g, b] = as_bytes();
            (r * 65_536.0 + g * 256.0 + b) / 10.0 - 10_000.0
        }
    }
}
