//! Why a heightmap could not be read.

/// The most samples along a side of a heightmap.
pub(crate) const MAX_HEIGHTMAP_SIDE: u64 = 16_384;
/// The most bytes that a heightmap in an archive may unpack to.
pub(crate) const MAX_UNPACKED: u64 = 512 << 20;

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
    /// A side is over [`Heightmap::MAX_SIDE`](crate::Heightmap::MAX_SIDE).
    #[error(
        "the map is {width}×{height} samples or more, but the limit is {MAX_HEIGHTMAP_SIDE} a side"
    )]
    TooLarge {
        /// In samples.
        width: u64,
        /// In samples.
        height: u64,
    },
    /// Every sample is missing.
    #[error("the map has no heights")]
    Empty,
    /// Set [`HeightmapOptions::encoding`](crate::HeightmapOptions::encoding).
    #[error("the picture is in colour, not grey, so its encoding must be given")]
    NeedsEncoding,
    /// Set [`HeightmapOptions::raw_size`](crate::HeightmapOptions::raw_size).
    #[error("{bytes} bytes are not a square of samples, so the size must be given")]
    NeedsSize {
        /// The file's length.
        bytes: u64,
    },
    /// Set [`HeightmapOptions::header`](crate::HeightmapOptions::header).
    #[error(
        "the first row counts up like a header, but could be heights, so which it is must be given"
    )]
    NeedsHeader,
    /// Set [`HeightmapOptions::index_column`](crate::HeightmapOptions::index_column).
    #[error(
        "the first column counts up like an index, but could be heights, so which it is must be given"
    )]
    NeedsIndex,
    /// It is a kind of file that GDAL reads, and that Cuesta does once it has been converted.
    #[error("{0}, so it must be converted by gdal_translate")]
    NeedsConversion(String),
    /// It unpacks to over [`Heightmap::MAX_UNPACKED`](crate::Heightmap::MAX_UNPACKED).
    #[error("it unpacks to more than the limit of {} MiB; unpack it first", MAX_UNPACKED >> 20)]
    ArchiveTooLarge,
}
