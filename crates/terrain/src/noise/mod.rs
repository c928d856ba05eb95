//! Seeded noise and random numbers. Saved worlds depend on every bit of both.
//!
//! ```text
//! fbm      `Fbm`: the settings, and the sum of the octaves
//! octave   one octave of gradient noise, in portable code
//! avx2     the same octave, eight samples at a time
//! random   SplitMix64, as a sequence and as a hash
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
mod fbm;
mod octave;
mod random;

pub use fbm::{Fbm, FbmBuilder};
pub(crate) use random::{SplitMix64, hash, position_key};
