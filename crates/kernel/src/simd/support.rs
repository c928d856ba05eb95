//! Which instructions this processor has.

use std::fmt;

/// The instructions that kernels use. Every choice gives the same results.
///
/// A value is proof that this processor has those instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd {
    avx2: bool,
}

/// The processor lacks the instructions that were asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this processor lacks AVX2, or the BMI instructions that go with it")]
#[non_exhaustive]
pub struct SimdUnavailable;

impl Simd {
    /// Plain Rust, which runs everywhere.
    pub const PORTABLE: Self = Self { avx2: false };

    /// AVX2, with BMI1, BMI2, LZCNT and POPCNT: x86-64 since 2013.
    ///
    /// # Errors
    /// If this processor lacks any of them.
    pub fn avx2() -> Result<Self, SimdUnavailable> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            return Ok(Self { avx2: true });
        }
        Err(SimdUnavailable)
    }

    /// The fastest that this processor has.
    pub fn detect() -> Self {
        Self::avx2().unwrap_or(Self::PORTABLE)
    }

    /// Whether this is [`Simd::avx2`].
    pub fn is_avx2(self) -> bool {
        self.avx2
    }
}

impl Default for Simd {
    fn default() -> Self {
        Self::detect()
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.avx2 { "avx2" } else { "portable" })
    }
}
