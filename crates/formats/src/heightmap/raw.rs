//! Files that are only samples: RAW, R8, R16 and R32, which are little-endian, and SRTM's .hgt.

use super::{Heightmap, HeightmapError, check_size};

pub(super) fn read(
    bytes: &[u8],
    extension: &str,
    size: Option<[u32; 2]>,
) -> Result<Heightmap, HeightmapError> {
    // A square of one-byte samples is never a square of two-byte ones, so .raw can be either.
    let sample_sizes: &[u64] = match extension {
        "r8" => &[1],
        "r32" => &[4],
        "raw" if size.is_some() => &[2, 1, 4],
        "raw" => &[2, 1],
        _ => &[2],
    };
    let length = bytes.len() as u64;
    let fits = |&sample: &u64| {
        let [width, height] =
            size.map_or([(length / sample).isqrt(); 2], |size| size.map(u64::from));
        ((width * height).checked_mul(sample) == Some(length)).then_some((sample, width, height))
    };
    let (sample, width, height) = sample_sizes.iter().find_map(fits).ok_or_else(|| match size {
        Some([width, height]) => {
            HeightmapError::Damaged(format!("{length} bytes are not {width}×{height} samples"))
        }
        None => HeightmapError::NeedsSize { bytes: length },
    })?;
    let width = check_size(width, height)?;
    let values = match (sample, extension) {
        (1, _) => bytes.iter().map(|&byte| byte.into()).collect(),
        (2, "hgt") => {
            bytes.as_chunks().0.iter().map(|&pair| i16::from_be_bytes(pair).into()).collect()
        }
        (2, _) => bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair).into()).collect(),
        _ => bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect(),
    };
    Ok(Heightmap::of_numbers(width, values, None))
}
