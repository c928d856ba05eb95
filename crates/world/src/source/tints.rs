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

/// The tints over one column. Its last samples are the first of the next, so that the two blend.
pub(crate) fn sample(tints: &dyn Tints, column: ColumnPos) -> ChunkTints {
    sample_up_to(64, tints, column)
}

/// The same from within the column alone, since a source on disk would have to read the next for them.
pub(crate) fn sample_within(tints: &dyn Tints, column: ColumnPos) -> ChunkTints {
    sample_up_to(63, tints, column)
}

fn sample_up_to(last: u8, tints: &dyn Tints, column: ColumnPos) -> ChunkTints {
    let place = |chunks: i32, blocks: u8| 64 * i64::from(chunks) + i64::from(blocks.min(last));
    ChunkTints::from_fn(|tint, x, z| tints.color(tint, place(column.x, x), place(column.z, z)))
}
