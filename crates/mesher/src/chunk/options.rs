//! The choices in how a chunk is meshed.

use std::fmt;

use cuesta_world::{BlockId, BlockKind, Registry};

use crate::Layer;

/// Whether neighbouring faces are merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Faces of the same block and occlusion become one quad.
    #[default]
    Greedy,
    /// One quad for each exposed face.
    Culled,
}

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

/// How to mesh. The default is greedy, with ambient occlusion, on the fastest kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct MeshOptions {
    pub(crate) mode: Mode,
    pub(crate) occlusion: bool,
    pub(crate) all_opaque: bool,
    pub(crate) simd: Simd,
}

impl MeshOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self { mode: Mode::Greedy, occlusion: true, all_opaque: false, simd: Simd::detect() }
    }

    /// Whether faces are merged.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Whether quads carry ambient occlusion. It keeps some faces from merging.
    pub fn ambient_occlusion(self, occlusion: bool) -> Self {
        Self { occlusion, ..self }
    }

    /// Whether every block but air counts as opaque, whatever its kind.
    pub fn all_opaque(self, all_opaque: bool) -> Self {
        Self { all_opaque, ..self }
    }

    /// Which kernel runs.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// The layer that a block is drawn in, or `None` for air and for what is not a cube.
    #[inline]
    pub(crate) fn layer(self, registry: &Registry, block: BlockId) -> Option<Layer> {
        match registry.kind(block) {
            BlockKind::Air => None,
            _ if self.all_opaque => Some(Layer::Opaque),
            BlockKind::Cross | BlockKind::Partial(_) => None,
            BlockKind::Cutout => Some(Layer::Cutout),
            BlockKind::Translucent | BlockKind::Liquid => Some(Layer::Translucent),
            _ => Some(Layer::Opaque),
        }
    }
}

impl Default for MeshOptions {
    fn default() -> Self {
        Self::new()
    }
}
