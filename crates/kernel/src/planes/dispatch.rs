//! Chooses the kernel for each step. Those in `portable.rs` say what the steps do.

#![allow(unsafe_code, reason = "calls the SIMD kernels")]

#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};
use super::{
    batch::{Batch, BatchBits, Id},
    cache::IndexCache,
    portable,
};
use crate::{BlockId, Simd};

/// Calls the function of this name in the best module that `simd` allows.
macro_rules! call_kernel {
    ($simd:expr, $kernel:ident($($argument:expr),*)) => {
        match $simd {
            // SAFETY: a `Simd` is proof that the processor has the features that the kernel enables.
            #[cfg(target_arch = "x86_64")]
            simd if simd.is_avx512() => unsafe { avx512::$kernel($($argument),*) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            simd if simd.is_avx2() => unsafe { avx2::$kernel($($argument),*) },
            _ => portable::$kernel($($argument),*),
        }
    };
}

#[inline]
pub(super) fn prefetch<T>(simd: Simd, place: &T) {
    call_kernel!(simd, prefetch(place))
}

pub(super) fn look_up_indices<T: Id>(
    simd: Simd,
    cache: &IndexCache,
    ids: &Batch<T>,
    indices: &mut Batch<u8>,
) -> BatchBits {
    call_kernel!(simd, look_up_indices(cache, ids, indices))
}

pub(super) fn extract_bit(simd: Simd, bytes: &Batch<u8>, bit: usize, rows: &mut BatchBits) {
    call_kernel!(simd, extract_bit(bytes, bit, rows))
}

pub(super) fn insert_bit(simd: Simd, rows: &BatchBits, bit: usize, bytes: &mut Batch<u8>) {
    call_kernel!(simd, insert_bit(rows, bit, bytes))
}

pub(super) fn look_up_ids(
    simd: Simd,
    palette: &[BlockId; 256],
    used: usize,
    indices: &Batch<u8>,
    ids: &mut Batch<u16>,
) {
    call_kernel!(simd, look_up_ids(palette, used, indices, ids))
}
