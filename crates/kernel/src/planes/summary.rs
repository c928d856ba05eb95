//! Works out which palette entries each layer of a chunk holds.
//!
//! A summary has a bit for each of the first 32 indices, which five planes tell apart. Planes 2 to 4
//! sort a layer's blocks into groups of four indices, and planes 0 and 1 split each group.
//! Every step is the same for all 64 rows, so the compiler vectorizes it.

use super::{Plane, entry_bit};
use crate::{Simd, simd::vectorize};

/// A bit for each block of a layer.
type Blocks = [u64; 64];

/// The planes that tell apart the indices with a bit of their own in a summary.
const SUMMARIZED_PLANES: usize = 5;

/// Makes exact the summary of each layer that has its bit set in `layers`.
pub fn summarize_layers(simd: Simd, planes: &[Plane], layers: u64, summaries: &mut [u32; 64]) {
    vectorize(
        simd,
        #[inline(always)]
        || {
            for (y, summary) in summaries.iter_mut().enumerate() {
                if layers >> y & 1 == 1 {
                    *summary = summarize(planes, y);
                }
            }
        },
    );
}

#[inline(always)]
fn summarize(planes: &[Plane], y: usize) -> u32 {
    // What a plane that the chunk lacks would hold.
    const ZEROS: &Blocks = &[0; 64];
    let layer = |p: usize| planes.get(p).map_or(ZEROS, |plane| &plane.layer(y).as_chunks().0[0]);

    if planes.len() <= 2 {
        // The most common case, which these constants make several times as fast.
        return entries_in_group(&[layer(0), layer(1), ZEROS, ZEROS, ZEROS], ZEROS, 0);
    }

    let mut from_32_on = [0; 64];
    for p in SUMMARIZED_PLANES..planes.len() {
        for (blocks, row) in from_32_on.iter_mut().zip(layer(p)) {
            *blocks |= row;
        }
    }
    let has_any_from_32_on = from_32_on.iter().fold(0, |any, row| any | row) != 0;
    let mut summary = if has_any_from_32_on { entry_bit(32) } else { 0 };

    let low_planes = [layer(0), layer(1), layer(2), layer(3), layer(4)];
    let groups = 1 << (planes.len().min(SUMMARIZED_PLANES) - 2);
    for group in 0..groups {
        summary |= entries_in_group(&low_planes, &from_32_on, group) << (4 * group);
    }
    summary
}

/// Four bits: which of the four indices from `4 * group` on are among the blocks not `excluded`.
#[inline(always)]
fn entries_in_group(planes: &[&Blocks; SUMMARIZED_PLANES], excluded: &Blocks, group: u64) -> u32 {
    // What planes 2 to 4 hold in a row that is all of this group.
    let wanted_2 = (group & 1).wrapping_neg();
    let wanted_3 = (group >> 1 & 1).wrapping_neg();
    let wanted_4 = (group >> 2).wrapping_neg();
    let [plane_0, plane_1, plane_2, plane_3, plane_4] = planes;
    let mut found = [0; 4];
    for z in 0..64 {
        let others = (plane_2[z] ^ wanted_2) | (plane_3[z] ^ wanted_3) | (plane_4[z] ^ wanted_4);
        let blocks = !(others | excluded[z]);
        found[0] |= blocks & !plane_1[z] & !plane_0[z];
        found[1] |= blocks & !plane_1[z] & plane_0[z];
        found[2] |= blocks & plane_1[z] & !plane_0[z];
        found[3] |= blocks & plane_1[z] & plane_0[z];
    }
    found.iter().rfold(0, |entries, &blocks| entries << 1 | u32::from(blocks != 0))
}
