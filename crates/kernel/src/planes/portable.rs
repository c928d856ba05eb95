//! The steps of packing and unpacking in plain Rust. The SIMD kernels give the same chunks.

use super::{
    batch::{BATCH_ROWS, Batch, BatchBits, Id},
    cache::IndexCache,
};
use crate::BlockId;

/// The lowest bit of each of a word's eight bytes.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// Starts to load a cache line. It is only a hint, and plain Rust cannot give it.
pub(super) fn prefetch<T>(_: &T) {}

/// Writes the palette index of each id that is in the cache, and returns the misses, whose indices
/// are left to the caller. Without a byte shuffle the cache saves nothing, so here all ids miss.
pub(super) fn look_up_indices<T: Id>(_: &IndexCache, _: &Batch<T>, _: &mut Batch<u8>) -> BatchBits {
    [u64::MAX; BATCH_ROWS]
}

/// Gathers one bit of every byte into `rows`.
pub(super) fn extract_bit(bytes: &Batch<u8>, bit: usize, rows: &mut BatchBits) {
    for (row, bytes) in rows.iter_mut().zip(bytes) {
        let words = bytes.as_chunks().0;
        let gather = |i: usize| gather_low_bits(u64::from_le_bytes(words[i]) >> bit);
        *row = u64::from_le_bytes(std::array::from_fn(gather));
    }
}

/// The reverse of [`extract_bit`]. That bit of every byte must be clear.
pub(super) fn insert_bit(rows: &BatchBits, bit: usize, bytes: &mut Batch<u8>) {
    for (row, bytes) in rows.iter().zip(bytes) {
        for (bits, word) in row.to_le_bytes().into_iter().zip(bytes.as_chunks_mut().0) {
            *word = (u64::from_le_bytes(*word) | spread_to_low_bits(bits) << bit).to_le_bytes();
        }
    }
}

/// Writes the id of each index. All are below `_used`.
pub(super) fn look_up_ids(
    palette: &[BlockId; 256],
    _used: usize,
    indices: &Batch<u8>,
    ids: &mut Batch<u16>,
) {
    for (id, &index) in ids.as_flattened_mut().iter_mut().zip(indices.as_flattened()) {
        *id = palette[usize::from(index)].0;
    }
}

/// A movemask by multiplication, which adds up eight shifted copies of the word.
///
/// ```text
/// word    .......h .......g  …  .......b .......a
/// result  hgfedcba
/// ```
fn gather_low_bits(word: u64) -> u8 {
    ((word & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// The reverse of [`gather_low_bits`].
///
/// ```text
/// copies   hgfedcba hgfedcba  …  hgfedcba hgfedcba
/// own bit  h....... .g......  …  ......b. .......a   adding 0x7f carries each to its byte's top
/// result   .......h .......g  …  .......b .......a
/// ```
fn spread_to_low_bits(bits: u8) -> u64 {
    let copies = u64::from(bits) * LOW_BITS;
    let own_bit = copies & 0x8040_2010_0804_0201;
    (own_bit + 0x7f * LOW_BITS) >> 7 & LOW_BITS
}
