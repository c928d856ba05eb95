//! Colours that change from place to place, such as a biome's.

use cuesta_kernel::{ChunkTints, PlaceTint};

use crate::ColumnPos;

/// The colour of each [`PlaceTint`] all over a world. It is called on worker threads.
///
/// It is asked at every fourth block along x and z, and blended between those. Any closure
/// `|tint: PlaceTint, x: i64, z: i64| -> [u8; 3]` is one.
pub trait Tints: Send + Sync {
    /// An sRGB colour. The same place must always give the same one.
    fn color(&self, tint: PlaceTint, x: i64, z: i64) -> [u8; 3];
}

impl<F: Fn(PlaceTint, i64, i64) -> [u8; 3] + Send + Sync> Tints for F {
    fn color(&self, tint: PlaceTint, x: i64, z: i64) -> [u8; 3] {
        self(tint, x, z)
    }
}

/// The tints over one column.
pub(crate) fn sample(tints: &dyn Tints, column: ColumnPos) -> ChunkTints {
    let [west, north] = [column.x, column.z].map(|chunks| 64 * i64::from(chunks));
    ChunkTints::from_fn(|tint, x, z| tints.color(tint, west + i64::from(x), north + i64::from(z)))
}
