//! Switches for the stages of culling.

/// The stages of culling. None changes the picture, so switch one off only to measure it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Culling {
    /// Leaves out what is outside the view.
    pub frustum: bool,
    /// Leaves out what looks away from the camera.
    pub facing: bool,
    /// Leaves out the terrain and the props that nearer terrain hides.
    pub occlusion: bool,
}

impl Culling {
    /// Every stage, which is the default.
    pub const ALL: Self = Self { frustum: true, facing: true, occlusion: true };
    /// No stage.
    pub const NONE: Self = Self { frustum: false, facing: false, occlusion: false };
}

impl Default for Culling {
    fn default() -> Self {
        Self::ALL
    }
}
