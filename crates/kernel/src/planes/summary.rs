//! Works out which palette entries each layer of a chunk holds.
//!
//! A summary has a bit for each of the first 32 indices, which five planes tell apart. Planes 2 to 4
//! sort a layer's blocks into groups of four indices, and planes 0 and 1 split each group that has
//! any blocks. Every step is the same for all 64 rows, so the compiler vectorizes it.

use super::{Plane, dispatch::vectorized, entry_bit};
use crate::Simd;

/// A bit for each block of a layer.
type Blocks = [u64; 64];

/// The planes that tell apart the indices with a bit of their own in a summary.
const SUMMARIZED_PLANES: usize = 5;

/// Makes exact the summary of each layer that has its bit set in `layers`.
pub fn summarize_layers(simd: Simd, planes: &[Plane], layers: u64, summaries: &mut [u32; 64]) {
    vectorized(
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

    let mut summary = 0;
    let mut below_32 = [u64::MAX; 64];
    for p in SUMMARIZED_PLANES..planes.len() {
        below_32 = with_bit(&below_32, layer(p), 0);
        if any(layer(p)) {
            summary = entry_bit(32);
        }
    }
    if planes.len() <= 2 {
        return entries_in_group(&below_32, layer(0), layer(1));
    }
    let groups = 1 << (planes.len().min(SUMMARIZED_PLANES) - 2);
    for group in 0..groups {
        let blocks = with_bit(&below_32, layer(2), group & 1);
        let blocks = with_bit(&blocks, layer(3), group >> 1 & 1);
        let blocks = with_bit(&blocks, layer(4), group >> 2);
        if any(&blocks) {
            summary |= entries_in_group(&blocks, layer(0), layer(1)) << (4 * group);
        }
    }
    summary
}

/// Those of `blocks` whose bit in a plane is `bit`.
#[inline(always)]
fn with_bit(blocks: &Blocks, plane: &Blocks, bit: usize) -> Blocks {
    let flip = if bit == 1 { 0 } else { u64::MAX };
    let mut kept = [0; 64];
    for z in 0..64 {
        kept[z] = blocks[z] & (plane[z] ^ flip);
    }
    kept
}

#[inline(always)]
fn any(blocks: &Blocks) -> bool {
    blocks.iter().fold(0, |any, row| any | row) != 0
}

/// Four bits: which values the lowest two bits of the index take among `blocks`.
#[inline(always)]
fn entries_in_group(blocks: &Blocks, plane_0: &Blocks, plane_1: &Blocks) -> u32 {
    let mut found = [0; 4];
    for z in 0..64 {
        found[0] |= blocks[z] & !plane_1[z] & !plane_0[z];
        found[1] |= blocks[z] & !plane_1[z] & plane_0[z];
        found[2] |= blocks[z] & plane_1[z] & !plane_0[z];
        found[3] |= blocks[z] & plane_1[z] & plane_0[z];
    }
    found.iter().rfold(0, |entries, &blocks| entries << 1 | u32::from(blocks != 0))
}
