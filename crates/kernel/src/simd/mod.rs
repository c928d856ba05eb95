//! The instruction sets that kernels are compiled for.
//!
//! `support` finds what this processor has. `lanes` holds the traits that the mesher is written
//! over, and `portable`, `avx2` and `avx512` implement them.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod lanes;
mod portable;
mod support;

pub(crate) use lanes::{ByteSet, Gather, Id, Lanes, PIECE, Rows, Words};
pub(crate) use portable::Portable;
pub use support::{Simd, SimdUnavailable};
#[cfg(target_arch = "x86_64")]
pub(crate) use {avx2::Avx2, avx512::Avx512};

/// Runs a block with `$lanes` as the widest [`Lanes`] that a [`Simd`] allows.
macro_rules! with_lanes {
    ($simd:expr, |$lanes:ident| $body:block) => {{
        #[cfg(target_arch = "x86_64")]
        if let Some($lanes) = $crate::simd::Avx512::new($simd) {
            $body
        } else if let Some($lanes) = $crate::simd::Avx2::new($simd) {
            $body
        } else {
            let $lanes = $crate::simd::Portable;
            $body
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            let (_, $lanes) = ($simd, $crate::simd::Portable);
            $body
        }
    }};
}

pub(crate) use with_lanes;

/// Runs plain loops with the widest vectors that `simd` allows. The results are the same on all of
/// them, since the compiler never fuses or reorders float arithmetic.
///
/// Only code that is inlined gains, so mark the closure and all that it calls `#[inline(always)]`.
#[inline]
pub fn vectorize<R>(simd: Simd, loops: impl FnOnce() -> R) -> R {
    with_lanes!(simd, |lanes| { lanes.run(loops) })
}
