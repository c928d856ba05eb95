//! The instruction sets that kernels are compiled for.
//!
//! `support` finds what this processor has. `lanes` is the trait that kernels are written over, with
//! its portable form, and `avx2` is the same in AVX2.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod lanes;
mod support;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
pub(crate) use lanes::{Lanes, Portable, Side, Vector};
pub use support::{Simd, SimdUnavailable};
