//! The steps of `portable.rs` in AVX2, 32 voxels at a time.

use std::arch::x86_64::*;

use bytemuck::{bytes_of, cast, pod_read_unaligned};

use super::{
    batch::{BATCH_ROWS, Batch, BatchBits, Id},
    cache::{IndexCache, Way},
    portable,
};
use crate::BlockId;

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn prefetch<T>(place: &T) {
    _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(place).cast());
}

#[target_feature(enable = "avx2")]
pub(super) fn look_up_indices<T: Id>(
    cache: &IndexCache,
    ids: &Batch<T>,
    indices: &mut Batch<u8>,
) -> BatchBits {
    // With a constant number of ways, their tables stay in registers.
    match cache.ways() {
        [a] => look_up_in([a], ids, indices),
        [a, b] => look_up_in([a, b], ids, indices),
        [a, b, c] => look_up_in([a, b, c], ids, indices),
        [a, b, c, d] => look_up_in([a, b, c, d], ids, indices),
        _ => unreachable!("a cache has one to four ways"),
    }
}

#[target_feature(enable = "avx2")]
fn look_up_in<T: Id, const WAYS: usize>(
    ways: [&Way; WAYS],
    ids: &Batch<T>,
    indices: &mut Batch<u8>,
) -> BatchBits {
    let mut misses = [0u32; 2 * BATCH_ROWS];
    let ids = ids.as_flattened().as_chunks::<32>().0;
    let indices = indices.as_flattened_mut().as_chunks_mut::<32>().0;
    for ((ids, indices), misses) in ids.iter().zip(indices).zip(&mut misses) {
        prefetch_ahead(ids);
        let (low, high) = load_low_and_high_bytes(ids);
        let set = set_of(low, high);
        let mut index = _mm256_setzero_si256();
        let mut hits = _mm256_setzero_si256();
        for way in ways {
            let low_matches = _mm256_cmpeq_epi8(shuffle(&way.id_low, set), low);
            let high_matches = _mm256_cmpeq_epi8(shuffle(&way.id_high, set), high);
            let hit = _mm256_and_si256(low_matches, high_matches);
            index = _mm256_or_si256(index, _mm256_and_si256(hit, shuffle(&way.index, set)));
            hits = _mm256_or_si256(hits, hit);
        }
        *indices = cast(index);
        *misses = !_mm256_movemask_epi8(hits) as u32;
    }
    cast(misses)
}

/// Starts to fetch the same place in the next batch, so that memory is busy during the other steps.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn prefetch_ahead<T>(ids: &[T]) {
    _mm_prefetch::<_MM_HINT_T0>(ids.as_ptr().wrapping_add(64 * BATCH_ROWS).cast());
}

#[inline]
#[target_feature(enable = "avx2")]
fn load_low_and_high_bytes<T: Id>(ids: &[T; 32]) -> (__m256i, __m256i) {
    let bytes = bytes_of(ids);
    if size_of::<T>() == 1 {
        return (pod_read_unaligned(bytes), _mm256_setzero_si256());
    }
    // Packing works within 128-bit lanes, so the halves go in as [0, 2] and [1, 3].
    let quarters: [__m128i; 4] = pod_read_unaligned(bytes);
    let even = _mm256_set_m128i(quarters[2], quarters[0]);
    let odd = _mm256_set_m128i(quarters[3], quarters[1]);
    let low_byte = _mm256_set1_epi16(0xff);
    (
        _mm256_packus_epi16(_mm256_and_si256(even, low_byte), _mm256_and_si256(odd, low_byte)),
        _mm256_packus_epi16(_mm256_srli_epi16::<8>(even), _mm256_srli_epi16::<8>(odd)),
    )
}

/// The cache's hash, for 16 sets.
#[inline]
#[target_feature(enable = "avx2")]
fn set_of(low: __m256i, high: __m256i) -> __m256i {
    let folded = _mm256_xor_si256(low, high);
    let nibbles = _mm256_xor_si256(folded, _mm256_srli_epi16::<4>(folded));
    _mm256_and_si256(nibbles, _mm256_set1_epi8(15))
}

/// Looks each byte up in the first 16 of a table. A byte with its top bit set gives 0.
#[inline]
#[target_feature(enable = "avx2")]
fn shuffle(table: &[u8], places: __m256i) -> __m256i {
    _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(pod_read_unaligned(&table[..16])), places)
}

#[target_feature(enable = "avx2")]
pub(super) fn extract_bit(bytes: &Batch<u8>, bit: usize, rows: &mut BatchBits) {
    let to_top_bit = _mm256_set1_epi32(7 - bit as i32);
    let half_rows: &mut [u32] = bytemuck::cast_slice_mut(rows);
    for (half_row, &bytes) in half_rows.iter_mut().zip(bytes.as_flattened().as_chunks::<32>().0) {
        *half_row = _mm256_movemask_epi8(_mm256_sllv_epi32(cast(bytes), to_top_bit)) as u32;
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn insert_bit(rows: &BatchBits, bit: usize, bytes: &mut Batch<u8>) {
    // Voxel i has bit i % 8 of byte i / 8.
    let own_byte: __m256i = cast([[0u8; 8], [1; 8], [2; 8], [3; 8]]);
    let own_bit: __m256i = cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 4]);
    let value = _mm256_set1_epi8(1 << bit);
    let half_rows: &[i32] = bytemuck::cast_slice(rows);
    for (&half_row, bytes) in half_rows.iter().zip(bytes.as_flattened_mut().as_chunks_mut::<32>().0)
    {
        let copies = _mm256_shuffle_epi8(_mm256_set1_epi32(half_row), own_byte);
        let is_set = _mm256_cmpeq_epi8(_mm256_and_si256(copies, own_bit), own_bit);
        *bytes = cast(_mm256_or_si256(cast(*bytes), _mm256_and_si256(is_set, value)));
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn look_up_ids(
    palette: &[BlockId; 256],
    used: usize,
    indices: &Batch<u8>,
    ids: &mut Batch<u16>,
) {
    /// A shuffle covers 16 entries. With more than this many, one load an id is as fast.
    const MAX_SHUFFLED: usize = 128;

    if used > MAX_SHUFFLED {
        return portable::look_up_ids(palette, used, indices, ids);
    }
    let low_table: [u8; MAX_SHUFFLED] = std::array::from_fn(|i| palette[i].0 as u8);
    let high_table: [u8; MAX_SHUFFLED] = std::array::from_fn(|i| (palette[i].0 >> 8) as u8);
    let indices = indices.as_flattened().as_chunks::<32>().0;
    for (ids, &indices) in ids.as_flattened_mut().as_chunks_mut::<32>().0.iter_mut().zip(indices) {
        // Unpacking works within 128-bit lanes, so the quarters go in as [0, 2, 1, 3].
        let mut indices = _mm256_permute4x64_epi64::<0b11_01_10_00>(cast(indices));
        let mut low = _mm256_setzero_si256();
        let mut high = _mm256_setzero_si256();
        for start in (0..used).step_by(16) {
            // This sets the top bit of every index that is not among these 16 entries.
            let places = _mm256_adds_epu8(indices, _mm256_set1_epi8(0x70));
            low = _mm256_or_si256(low, shuffle(&low_table[start..], places));
            high = _mm256_or_si256(high, shuffle(&high_table[start..], places));
            indices = _mm256_sub_epi8(indices, _mm256_set1_epi8(16));
        }
        *ids = cast([_mm256_unpacklo_epi8(low, high), _mm256_unpackhi_epi8(low, high)]);
    }
}
