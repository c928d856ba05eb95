//! Compiles plain loops once for each instruction set, and picks one at run time.

#![allow(unsafe_code, reason = "the entry to SIMD kernels")]

use cuesta_mesher::Simd;

/// Runs `loops` with the widest vectors that `simd` allows. The results are the same on all of them,
/// since the compiler never fuses or reorders float arithmetic.
///
/// Only code that is inlined gains, so mark the closure and all that it calls `#[inline(always)]`.
#[inline]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables, reason = "there is no choice"))]
pub(crate) fn vectorize<R>(simd: Simd, loops: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if simd.is_avx512() {
        // SAFETY: such a `Simd` exists only on a processor that has these parts of AVX-512.
        return unsafe { with_avx512(loops) };
    } else if simd.is_avx2() {
        // SAFETY: such a `Simd` exists only on a processor that has AVX2.
        return unsafe { with_avx2(loops) };
    }
    loops()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
fn with_avx512<R>(loops: impl FnOnce() -> R) -> R {
    loops()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2<R>(loops: impl FnOnce() -> R) -> R {
    loops()
}
