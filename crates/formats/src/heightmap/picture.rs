//! PNG, JPEG and BMP: grey pictures, and elevation tiles that spread a height over R, G and B.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use super::{Encoding, Heightmap, HeightmapError, check_picture};

pub(super) fn read(bytes: &[u8], encoding: Option<Encoding>) -> Result<Heightmap, HeightmapError> {
    let failed = |error: ImageError| match error {
        ImageError::Unsupported(_) => HeightmapError::Unsupported(
            "it is not a PNG, JPEG, BMP or TIFF that can be read".to_owned(),
        ),
        other => HeightmapError::Damaged(other.to_string()),
    };
    let mut reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(|error| failed(error.into()))?;
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(failed)?;
    let width = check_picture(decoder.dimensions(), bytes)?;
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
    let pixels = samples.chunks_exact(channels).map(|pixel| {
        let is_clear = channels.is_multiple_of(2) && pixel[channels - 1].into() == 0.0;
        (!is_clear).then(|| [0, 1, 2].map(|c| pixel[if channels < 3 { 0 } else { c }].into()))
    });
    // JPEG leaves a little colour in a grey picture.
    let spread = |[r, g, b]: [f64; 3]| r.max(g).max(b) - r.min(g).min(b);
    let is_grey =
        || pixels.clone().flatten().map(spread).sum::<f64>() <= 0.02 * white * pixels.len() as f64;
    let encoding = encoding
        .or_else(|| is_grey().then_some(Encoding::Brightness))
        .ok_or(HeightmapError::NeedsEncoding)?;

    let value = |rgb: [f64; 3]| {
        let [r, g, b] = rgb.map(|channel| (channel * 255.0 / white).round());
        match encoding {
            Encoding::Brightness => (2126.0 * rgb[0] + 7152.0 * rgb[1] + 722.0 * rgb[2]) / 10_000.0,
            Encoding::Terrarium => r * 256.0 + g + b / 256.0 - 32_768.0,
            Encoding::Mapbox => (r * 65_536.0 + g * 256.0 + b) / 10.0 - 10_000.0,
        }
    };
    let values = pixels.map(|pixel| pixel.map_or(f32::NAN, |rgb| value(rgb) as f32)).collect();
    Ok(match encoding {
        Encoding::Brightness => Heightmap { width, values, white: Some(white as f32) },
        _ => Heightmap::of_numbers(width, values, None),
    })
}
