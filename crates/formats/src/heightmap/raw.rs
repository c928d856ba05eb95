//! Files that are only samples: RAW, R8, R16 and R32, which are little-endian, and SRTM's .hgt.

use super::{Heightmap, check_size};
use crate::HeightmapError;

/// How a file's bytes divide into samples.
struct Shape {
    sample_bytes: u64,
    width: u64,
    height: u64,
}

pub(super) fn read(
    bytes: &[u8],
    extension: &str,
    size: Option<[u32; 2]>,
) -> Result<Heightmap, HeightmapError> {
    let shape = find_shape(bytes.len() as u64, extension, size)?;
    let width = check_size(shape.width, shape.height)?;
    let values = match shape.sample_bytes {
        1 => decode(bytes, |[byte]| byte.into()),
        2 if extension == "hgt" => decode(bytes, |sample| i16::from_be_bytes(sample).into()),
        2 => decode(bytes, |sample| u16::from_le_bytes(sample).into()),
        _ => decode(bytes, f32::from_le_bytes),
    };
    Ok(Heightmap::from_elevations(width, values, None))
}

/// The first shape that fills a file exactly. With no size given, the map is square.
fn find_shape(
    length: u64,
    extension: &str,
    size: Option<[u32; 2]>,
) -> Result<Shape, HeightmapError> {
    // A square of one-byte samples is never a square of two-byte ones, so .raw can be either.
    let sample_sizes: &[u64] = match extension {
        "r8" => &[1],
        "r32" => &[4],
        "raw" if size.is_some() => &[2, 1, 4],
        "raw" => &[2, 1],
        _ => &[2],
    };
    for &sample_bytes in sample_sizes {
        let [width, height] = match size {
            Some(size) => size.map(u64::from),
            None => [(length / sample_bytes).isqrt(); 2],
        };
        if (width * height).checked_mul(sample_bytes) == Some(length) {
            return Ok(Shape { sample_bytes, width, height });
        }
    }
    Err(match size {
        Some([width, height]) => {
            HeightmapError::Damaged(format!("{length} bytes are not {width}×{height} samples"))
        }
        None => HeightmapError::NeedsSize { bytes: length },
    })
}

fn decode<const N: usize>(bytes: &[u8], value_of: impl Fn([u8; N]) -> f32) -> Vec<f32> {
    let (samples, _) = bytes.as_chunks();
    samples.iter().map(|&sample| value_of(sample)).collect()
}
