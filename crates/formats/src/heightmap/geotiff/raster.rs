//! The samples of one image in a TIFF, whatever their type, layout and compression.

use exr::prelude::f16;
use tiff_reader::{
    ByteOrder, ColorModel, ExtraSample, Ifd, RasterLayout, TiffError, TiffFile,
    constants::{Compression, SampleFormat, TAG_NEW_SUBFILE_TYPE},
};

use super::file::{Tiff, failure, not_read};
use crate::{
    HeightmapError,
    heightmap::{check_picture_size, check_size},
};

/// A tile may be larger than its image, if it decodes to no more than this.
const MAX_OVERSIZED_BLOCK_BYTES: usize = 64 << 20;
/// Rows are decoded at least this many at a time.
const MIN_ROWS: usize = 256;
/// The `NewSubfileType` of a mask at full resolution.
const MASK: u32 = 4;

pub(super) struct Raster<'a> {
    file: &'a TiffFile,
    pub(super) tags: &'a Ifd,
    pub(super) colors: ColorModel,
    layout: RasterLayout,
}

impl<'a> Raster<'a> {
    pub(super) fn first(tiff: &'a Tiff) -> Result<Self, HeightmapError> {
        let mut raster = Self::new(&tiff.file, tiff.file.ifd(0).map_err(failure)?)?;
        if tiff.has_half_floats {
            raster.layout.sample_format = SampleFormat::Float.to_code();
        }
        Ok(raster)
    }

    fn new(file: &'a TiffFile, tags: &'a Ifd) -> Result<Self, HeightmapError> {
        check_size(tags.width().into(), tags.height().into())?;
        let layout = tags.raster_layout().map_err(failure)?;
        let raster = Self { file, tags, colors: tags.color_model().map_err(failure)?, layout };
        raster.check_is_readable()?;
        Ok(raster)
    }

    fn check_is_readable(&self) -> Result<(), HeightmapError> {
        use Compression::{Deflate, DeflateOld, Lerc, Lzw, PackBits, Zstd};
        let code = self.tags.compression();
        match Compression::from_code(code) {
            // Writers differ on the order of the bytes inside it.
            Some(Lerc) if self.file.byte_order() == ByteOrder::BigEndian => {
                return Err(not_read("big-endian LERC compression"));
            }
            // These, and sparse files, can hold any amount of flat land in a few bytes.
            Some(Zstd | Lerc) => {}
            Some(Compression::None | Lzw | Deflate | DeflateOld | PackBits) => {
                if !self.block_is_absent().contains(&true) {
                    let length = self.file.source().len() as usize;
                    check_picture_size(self.tags.width(), self.tags.height(), length)?;
                }
            }
            _ => return Err(failure(TiffError::UnsupportedCompression(code))),
        }
        if let ColorModel::Cmyk { .. }
        | ColorModel::Separated { .. }
        | ColorModel::YCbCr { .. }
        | ColorModel::CieLab { .. } = self.colors
        {
            return Err(not_read("colours that are neither grey nor RGB"));
        }
        let pixel_bytes = self.bands() * self.layout.bytes_per_sample;
        let bytes = |[width, height]: [usize; 2]| (width * height).saturating_mul(pixel_bytes);
        if !(1..=bytes(self.size()).max(MAX_OVERSIZED_BLOCK_BYTES)).contains(&bytes(self.block())) {
            return Err(HeightmapError::Damaged("its tiles have an absurd size".to_owned()));
        }
        Ok(())
    }

    /// The image in the same file that is 0 wherever this one has no data.
    pub(super) fn mask(&self) -> Result<Option<Self>, HeightmapError> {
        let kind = |tags: &Ifd| tags.tag(TAG_NEW_SUBFILE_TYPE)?.value.as_u32();
        // A mask after another full picture is that picture's.
        let own_images = self.file.ifds()[1..].iter().take_while(|tags| kind(tags) > Some(0));
        let mask = own_images.into_iter().find(|tags| kind(tags) == Some(MASK));
        mask.map(|tags| Self::new(self.file, tags)).transpose()
    }

    pub(super) fn size(&self) -> [usize; 2] {
        [self.layout.width, self.layout.height]
    }

    pub(super) fn bands(&self) -> usize {
        self.layout.samples_per_pixel
    }

    /// The size of a tile or a strip.
    fn block(&self) -> [usize; 2] {
        match self.tags.tile_width().zip(self.tags.tile_height()) {
            Some((width, height)) => [width as usize, height as usize],
            None => {
                [self.layout.width, self.layout.height.min(self.tags.rows_per_strip() as usize)]
            }
        }
    }

    fn format(&self) -> Option<SampleFormat> {
        SampleFormat::from_code(self.layout.sample_format)
    }

    /// The highest value, if the samples are of a type that pictures have.
    pub(super) fn white(&self) -> Option<u16> {
        let bits = self.layout.bits_per_sample;
        (self.format() == Some(SampleFormat::Uint) && bits <= 16).then(|| u16::MAX >> (16 - bits))
    }

    pub(super) fn alpha_band(&self) -> Option<usize> {
        let extras = self.tags.extra_samples().ok()?;
        let is_alpha = |extra: &ExtraSample| {
            matches!(extra, ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha)
        };
        self.bands().checked_sub(extras.len() - extras.iter().position(is_alpha)?)
    }

    /// A value as a sample would hold it.
    pub(super) fn nearest_sample(&self, value: f64) -> f64 {
        match (self.format(), self.layout.bytes_per_sample) {
            (Some(SampleFormat::Float), 2) => f16::from_f64(value).into(),
            (Some(SampleFormat::Float), 4) => (value as f32).into(),
            _ => value,
        }
    }

    /// Goes through a band row by row, and takes memory for only a few rows at a time.
    pub(super) fn for_each_sample(
        &self,
        band: usize,
        mut visit: impl FnMut(f64),
    ) -> Result<(), HeightmapError> {
        let [width, height] = self.size();
        let stride = MIN_ROWS.next_multiple_of(self.block()[1]);
        for top in (0..height).step_by(stride) {
            let rows = stride.min(height - top);
            let bytes =
                self.file.read_band_window_bytes_from_ifd(self.tags, band, top, 0, rows, width);
            self.convert(&bytes.map_err(failure)?, &mut visit)?;
        }
        Ok(())
    }

    fn convert(&self, bytes: &[u8], visit: impl FnMut(f64)) -> Result<(), HeightmapError> {
        use SampleFormat::{Float, Int, Uint};
        fn each<const N: usize>(
            bytes: &[u8],
            visit: impl FnMut(f64),
            value: impl Fn([u8; N]) -> f64,
        ) {
            bytes.as_chunks().0.iter().copied().map(value).for_each(visit);
        }
        match (self.format(), self.layout.bytes_per_sample) {
            (Some(Uint), 1) => each(bytes, visit, |sample| u8::from_ne_bytes(sample).into()),
            (Some(Uint), 2) => each(bytes, visit, |sample| u16::from_ne_bytes(sample).into()),
            (Some(Uint), 4) => each(bytes, visit, |sample| u32::from_ne_bytes(sample).into()),
            (Some(Uint), 8) => each(bytes, visit, |sample| u64::from_ne_bytes(sample) as f64),
            (Some(Int), 1) => each(bytes, visit, |sample| i8::from_ne_bytes(sample).into()),
            (Some(Int), 2) => each(bytes, visit, |sample| i16::from_ne_bytes(sample).into()),
            (Some(Int), 4) => each(bytes, visit, |sample| i32::from_ne_bytes(sample).into()),
            (Some(Int), 8) => each(bytes, visit, |sample| i64::from_ne_bytes(sample) as f64),
            (Some(Float), 2) => each(bytes, visit, |sample| f16::from_ne_bytes(sample).into()),
            (Some(Float), 4) => each(bytes, visit, |sample| f32::from_ne_bytes(sample).into()),
            (Some(Float), 8) => each(bytes, visit, f64::from_ne_bytes),
            _ => return Err(not_read("a rare type of sample")),
        }
        Ok(())
    }

    /// The first four bands of a picture, pixel by pixel.
    pub(super) fn interleaved_integers(&self) -> Result<Vec<u16>, HeightmapError> {
        let channels = self.bands().min(4);
        let mut samples = Vec::new();
        for band in 0..channels {
            let mut index = band;
            self.for_each_sample(band, |sample| {
                if band == 0 {
                    samples.resize(index + channels, 0);
                }
                samples[index] = sample as u16;
                index += channels;
            })?;
        }
        Ok(samples)
    }

    /// For each tile or strip, whether a sparse file has left it out. The first band's come first.
    fn block_is_absent(&self) -> Vec<bool> {
        let offsets = self.tags.tile_offsets().or_else(|| self.tags.strip_offsets());
        let lengths = self.tags.tile_byte_counts().or_else(|| self.tags.strip_byte_counts());
        let blocks = offsets.into_iter().flatten().zip(lengths.into_iter().flatten());
        blocks.map(|(offset, length)| offset == 0 || length == 0).collect()
    }

    /// Sets the values of the first band to NaN where a sparse file has left them out.
    pub(super) fn erase_absent_blocks(&self, values: &mut [f32]) {
        let is_absent = self.block_is_absent();
        let [block_width, block_height] = self.block();
        let blocks_across = self.layout.width.div_ceil(block_width);
        for (row, values) in values.chunks_mut(self.layout.width).enumerate() {
            let blocks = is_absent.iter().skip(row / block_height * blocks_across);
            for (values, _) in values.chunks_mut(block_width).zip(blocks).filter(|(_, gap)| **gap) {
                values.fill(f32::NAN);
            }
        }
    }
}
