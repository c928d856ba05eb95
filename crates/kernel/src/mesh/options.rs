//! The choices in how a chunk is meshed.

use crate::Simd;

/// Whether neighbouring faces are merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Neighbouring faces of one block merge, along directions in which their occlusion is constant.
    #[default]
    Greedy,
    /// One quad for each exposed face.
    Culled,
}

/// How to mesh. The default is greedy, with ambient occlusion, on the fastest kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct MeshOptions {
    pub(crate) mode: Mode,
    pub(crate) occlusion: bool,
    pub(crate) all_opaque: bool,
    pub(crate) meshlets: bool,
    pub(crate) simd: Simd,
}

impl MeshOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self {
            mode: Mode::Greedy,
            occlusion: true,
            all_opaque: false,
            meshlets: false,
            simd: Simd::detect(),
        }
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

    /// Whether a `Remesher` or a `Terrain` also has its workers cut each mesh into the meshlets that
    /// `cuesta-renderer` draws. Otherwise the renderer does that itself, on the thread that uploads. The
    /// picture is the same, and no other renderer needs them.
    pub fn meshlets(self, meshlets: bool) -> Self {
        Self { meshlets, ..self }
    }

    /// Which kernel runs.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }
}

impl Default for MeshOptions {
    fn default() -> Self {
        Self::new()
    }
}
