//! The steps of `portable.rs` in AVX-512, a row of 64 voxels at a time.

use std::arch::x86_64::*;

use bytemuck::{bytes_of, cast, pod_read_unaligned};

pub(super) use super::avx2::prefetch;
use super::{
    avx2::prefetch_ahead,
    batch::{BATCH_ROWS, Batch, BatchBits, Id},
    cache::{IndexCache, Way},
};
use crate::BlockId;

#[target_feature(enable = "avx512bw,avx512vbmi")]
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

#[target_feature(enable = "avx512bw,avx512vbmi")]
fn look_up_in<T: Id, const WAYS: usize>(
    ways: [&Way; WAYS],
    ids: &Batch<T>,
    indices: &mut Batch<u8>,
) -> BatchBits {
    let mut misses = [0; BATCH_ROWS];
    for ((ids, indices), misses) in ids.iter().zip(indices).zip(&mut misses) {
        prefetch_ahead(ids);
        prefetch_ahead(&ids[32..]);
        let (low, high) = load_low_and_high_bytes(ids);
        let set = set_of(low, high);
        let mut index = _mm512_setzero_si512();
        let mut hits = 0;
        for way in ways {
            let low_matches = _mm512_cmpeq_epi8_mask(shuffle(way.id_low, set), low);
            let hit = _mm512_mask_cmpeq_epi8_mask(low_matches, shuffle(way.id_high, set), high);
            index = _mm512_mask_mov_epi8(index, hit, shuffle(way.index, set));
            hits |= hit;
        }
        *indices = cast(index);
        *misses = !hits;
    }
    misses
}

#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn load_low_and_high_bytes<T: Id>(ids: &[T; 64]) -> (__m512i, __m512i) {
    if size_of::<T>() == 1 {
        return (pod_read_unaligned(bytes_of(ids)), _mm512_setzero_si512());
    }
    let [first, second]: [__m512i; 2] = pod_read_unaligned(bytes_of(ids));
    let even_bytes: [u8; 64] = std::array::from_fn(|i| 2 * i as u8);
    let odd_bytes: [u8; 64] = std::array::from_fn(|i| 2 * i as u8 + 1);
    (
        _mm512_permutex2var_epi8(first, cast(even_bytes), second),
        _mm512_permutex2var_epi8(first, cast(odd_bytes), second),
    )
}

/// The cache's hash, for 64 sets. A shuffle ignores the two bits above those.
#[inline]
#[target_feature(enable = "avx512bw")]
fn set_of(low: __m512i, high: __m512i) -> __m512i {
    let folded = _mm512_xor_si512(low, high);
    let upper_nibble = _mm512_and_si512(_mm512_srli_epi16::<4>(folded), _mm512_set1_epi8(15));
    _mm512_xor_si512(folded, upper_nibble)
}

/// Looks each byte up in a table.
#[inline]
#[target_feature(enable = "avx512vbmi")]
fn shuffle(table: [u8; 64], places: __m512i) -> __m512i {
    _mm512_permutexvar_epi8(places, cast(table))
}

#[target_feature(enable = "avx512bw")]
pub(super) fn extract_bit(bytes: &Batch<u8>, bit: usize, rows: &mut BatchBits) {
    let value = _mm512_set1_epi8(1 << bit);
    for (row, &bytes) in rows.iter_mut().zip(bytes) {
        *row = _mm512_test_epi8_mask(cast(bytes), value);
    }
}

#[target_feature(enable = "avx512bw")]
pub(super) fn insert_bit(rows: &BatchBits, bit: usize, bytes: &mut Batch<u8>) {
    let value = _mm512_set1_epi8(1 << bit);
    for (&row, bytes) in rows.iter().zip(bytes) {
        *bytes = cast(_mm512_mask_add_epi8(cast(*bytes), row, cast(*bytes), value));
    }
}

#[target_feature(enable = "avx512bw")]
pub(super) fn look_up_ids(
    palette: &[BlockId; 256],
    used: usize,
    indices: &Batch<u8>,
    ids: &mut Batch<u16>,
) {
    // A shuffle of two registers covers 64 entries.
    let tables = &palette.as_chunks::<64>().0[..used.div_ceil(64)];
    let indices = indices.as_flattened().as_chunks::<32>().0;
    for (ids, &indices) in ids.as_flattened_mut().as_chunks_mut::<32>().0.iter_mut().zip(indices) {
        let indices = _mm512_cvtepu8_epi16(cast(indices));
        let mut found = _mm512_setzero_si512();
        for (number, &table) in tables.iter().enumerate() {
            let [first, second]: [__m512i; 2] = cast(table);
            let from_here_on =
                _mm512_cmpge_epu16_mask(indices, _mm512_set1_epi16(64 * number as i16));
            let entries = _mm512_permutex2var_epi16(first, indices, second);
            found = _mm512_mask_mov_epi16(found, from_here_on, entries);
        }
        *ids = cast(found);
    }
}
