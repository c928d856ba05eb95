//! Seeded noise and random numbers. Saved worlds depend on every bit of both.
//!
//! ```text
//! fbm      `Fbm`: the settings, and the sum of the octaves
//! octave   one octave of gradient noise, in portable code
//! kernel   the same octave, a vector of samples at a time
//! avx2     that kernel in AVX2
//! avx512   and in AVX-512
//! fbm3     `Fbm3`: the same settings in three dimensions
//! strip    the vectors that it works on
//! random   SplitMix64, as a sequence and as a hash
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod fbm;
mod fbm3;
#[cfg(target_arch = "x86_64")]
mod kernel;
mod octave;
mod random;
mod strip;

pub use fbm::{Fbm, FbmBuilder};
pub use fbm3::Fbm3;
pub(crate) use random::{SplitMix64, hash, position_key};
