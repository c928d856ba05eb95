//! Opening a TIFF, and its decoder's errors in plain words.

use tiff_reader::{
    ByteOrder, Ifd, OpenOptions, TiffError, TiffFile,
    constants::{SampleFormat, TAG_SAMPLE_FORMAT},
};

use crate::HeightmapError;

/// The most bytes that one tile or strip, or one row of tiles, may decode to.
const MAX_BLOCK_BYTES: usize = 2 << 30;

pub(super) struct Tiff {
    pub(super) file: TiffFile,
    /// Whether the 16-bit integers of its first image are the bits of floats.
    pub(super) has_half_floats: bool,
}

impl Tiff {
    pub(super) fn open(bytes: Vec<u8>) -> Result<Self, HeightmapError> {
        let file = parse(bytes)?;
        // The decoder's own support for these needs an old version of `half`, which cannot be built
        // beside the one that naga needs.
        let disguised = file.ifds().first().filter(|tags| has_half_floats(tags));
        Ok(match disguised.and_then(|tags| without_sample_format(&file, tags)) {
            Some(bytes) => Self { file: parse(bytes)?, has_half_floats: true },
            None => Self { file, has_half_floats: false },
        })
    }
}

fn parse(bytes: Vec<u8>) -> Result<TiffFile, HeightmapError> {
    // Each block is read once, so a cache would only take memory.
    let options = OpenOptions {
        block_cache_bytes: 0,
        decode_output_bytes: MAX_BLOCK_BYTES,
        ..OpenOptions::default()
    };
    TiffFile::from_bytes_with_options(bytes, options).map_err(failure)
}

fn has_half_floats(tags: &Ifd) -> bool {
    tags.bits_per_sample().is_ok_and(|bits| bits.first() == Some(&16))
        && tags.sample_format().is_ok_and(|codes| codes.contains(&SampleFormat::Float.to_code()))
}

/// The file with that tag renamed to one that means nothing, which leaves unsigned integers.
fn without_sample_format(file: &TiffFile, tags: &Ifd) -> Option<Vec<u8>> {
    let (count_bytes, entry_bytes) = if file.is_bigtiff() { (8, 20) } else { (2, 12) };
    let code = match file.byte_order() {
        ByteOrder::LittleEndian => TAG_SAMPLE_FORMAT.to_le_bytes(),
        ByteOrder::BigEndian => TAG_SAMPLE_FORMAT.to_be_bytes(),
    };
    let mut bytes = file.raw_bytes()?.to_vec();
    let entries = bytes.get_mut(tags.offset() as usize + count_bytes..)?;
    let entry = entries.chunks_exact_mut(entry_bytes).find(|entry| entry.starts_with(&code))?;
    entry[..2].fill(0xff);
    Some(bytes)
}

pub(super) fn failure(error: TiffError) -> HeightmapError {
    let damaged = |problem: &str| HeightmapError::Damaged(problem.to_owned());
    match error {
        TiffError::UnsupportedCompression(code) => not_read(match code {
            2..=4 => "fax compression",
            6 | 7 => "JPEG compression",
            34_712 => "JPEG 2000 compression",
            34_925 => "LZMA compression",
            50_001 => "WebP compression",
            50_002 | 52_546 => "JPEG XL compression",
            _ => "a rare kind of compression",
        }),
        TiffError::UnsupportedPredictor(_) => not_read("a rare kind of predictor"),
        TiffError::UnsupportedBitsPerSample(_) | TiffError::UnsupportedSampleFormat(_) => {
            not_read("a rare type of sample")
        }
        TiffError::DecodeOutputTooLarge { .. } => not_read("tiles or strips of over 2 GiB"),
        TiffError::DecompressionFailed { .. } => damaged("a tile or strip cannot be decompressed"),
        TiffError::Truncated { .. } | TiffError::OffsetOutOfBounds { .. } => {
            damaged("it is cut short")
        }
        _ => damaged("its tags do not describe a picture"),
    }
}

pub(super) fn not_read(what: &str) -> HeightmapError {
    HeightmapError::NeedsConversion(format!("a TIFF with {what} is not read"))
}
