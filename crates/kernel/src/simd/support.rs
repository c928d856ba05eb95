//! Which instructions this processor has.

use std::fmt;

/// The instructions that kernels use. Every choice gives the same results.
///
/// A value is proof that this processor has those instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd {
    level: Level,
}

/// Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Portable,
    Avx2,
    Avx512,
}

/// The processor lacks the instructions that were asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this processor lacks {lacking}")]
#[non_exhaustive]
pub struct SimdUnavailable {
    lacking: &'static str,
}

/// Whether this is an x86-64 processor with all of these features.
macro_rules! has {
    ($($feature:tt),*) => {{
        #[cfg(target_arch = "x86_64")]
        let has_all = $(is_x86_feature_detected!($feature))&&*;
        #[cfg(not(target_arch = "x86_64"))]
        let has_all = false;
        has_all
    }};
}

impl Simd {
    /// Plain Rust, which runs everywhere.
    pub const PORTABLE: Self = Self { level: Level::Portable };

    /// AVX2, with BMI1, BMI2, LZCNT and POPCNT: x86-64 since 2013.
    ///
    /// # Errors
    /// If this processor lacks any of them.
    pub fn avx2() -> Result<Self, SimdUnavailable> {
        if has!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt") {
            return Ok(Self { level: Level::Avx2 });
        }
        Err(SimdUnavailable { lacking: "AVX2, or the BMI instructions that go with it" })
    }

    /// AVX-512 as Intel has had it since Ice Lake, and AMD since Zen 4: F, BW, CD, DQ, VL, VBMI,
    /// VBMI2, BITALG, VPOPCNTDQ and GFNI, and all of [`Simd::avx2`].
    ///
    /// # Errors
    /// If this processor lacks any of them.
    pub fn avx512() -> Result<Self, SimdUnavailable> {
        let has_first_parts = has!("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl");
        let has_later_parts =
            has!("avx512vbmi", "avx512vbmi2", "avx512bitalg", "avx512vpopcntdq", "gfni");
        if Self::avx2().is_ok() && has_first_parts && has_later_parts {
            return Ok(Self { level: Level::Avx512 });
        }
        Err(SimdUnavailable {
            lacking: "AVX-512, or the parts of it that came with Ice Lake and Zen 4",
        })
    }

    /// The fastest that this processor has.
    pub fn detect() -> Self {
        Self::avx512().or(Self::avx2()).unwrap_or(Self::PORTABLE)
    }

    /// All that this processor has, from the slowest to the fastest.
    pub fn available() -> impl Iterator<Item = Self> {
        [Ok(Self::PORTABLE), Self::avx2(), Self::avx512()].into_iter().flatten()
    }

    /// Whether AVX2 may be used: this is [`Simd::avx2`] or [`Simd::avx512`].
    pub fn is_avx2(self) -> bool {
        self.level >= Level::Avx2
    }

    /// Whether this is [`Simd::avx512`].
    pub fn is_avx512(self) -> bool {
        self.level == Level::Avx512
    }
}

impl Default for Simd {
    fn default() -> Self {
        Self::detect()
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.level {
            Level::Portable => "portable",
            Level::Avx2 => "avx2",
            Level::Avx512 => "avx512",
        })
    }
}
