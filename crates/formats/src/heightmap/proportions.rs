//! How large to build a map in blocks.

use cuesta_terrain::{HeightField, TerrainError};

use super::Heightmap;

/// A map is built at least this many blocks across, so that it has a shape.
const MIN_ACROSS: f64 = 256.0;

/// 1, 2 and 5 times each power of ten, from a millionth up.
fn round_numbers() -> impl DoubleEndedIterator<Item = f64> {
    let power = |exponent: i32| 10f64.powi(exponent.abs());
    let scaled = move |digit: f64, exponent| {
        if exponent < 0 { digit / power(exponent) } else { digit * power(exponent) }
    };
    (-6..12).flat_map(move |exponent| [1.0, 2.0, 5.0].map(|digit| scaled(digit, exponent)))
}

impl Heightmap {
    /// A round size of block, in metres, for a map that states its spacing: one metre, or what keeps
    /// the land from 256 to `max_across` blocks along its longer side.
    pub fn good_block_size(&self, max_across: u32) -> Option<f64> {
        let spacing = self.spacing?;
        let [across, down] = [0, 1].map(|axis| (self.size()[axis] - 1) as f64 * spacing[axis]);
        let metres = across.max(down);
        let is_fine_enough = |size: &f64| *size <= 1.0 && metres / size >= MIN_ACROSS;
        let finest = round_numbers().rfind(is_fine_enough).unwrap_or(1.0);
        round_numbers().find(|&size| size >= finest && metres / size <= max_across.into())
    }

    /// The land in blocks of `block_size` metres, north up, with its heights times `exaggeration`.
    /// At 1 it has its true proportions. It is `None` if the map does not state its spacing, or is a
    /// [plain picture](Heightmap::is_picture).
    ///
    /// # Errors
    /// If the land does not fit in a world at that size.
    pub fn into_field(
        self,
        block_size: f64,
        exaggeration: f64,
    ) -> Result<Option<HeightField>, TerrainError> {
        let Some(spacing) = self.spacing.filter(|_| !self.is_picture()) else { return Ok(None) };
        let width = self.width;
        let scale = exaggeration * self.metres_per_unit / block_size;
        let spacing = spacing.map(|metres| metres / block_size);
        HeightField::with_spacing(width, self.into_heights(scale, 1.0), spacing).map(Some)
    }
}
