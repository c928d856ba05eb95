//! Meshed models that are drawn any number of times, each with a transform.

use glam::{Affine3A, DVec3};

/// One appearance of a model whose meshes were given to the renderer as
/// [`MeshId::Model`](cuesta_mesher::MeshId::Model).
///
/// All of it takes the sky light and the lamplight that the world has at the centre of its box. It is left out
/// of the picture where it would be smaller than a pixel, or beyond the fog.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Prop {
    pub(crate) model: u32,
    pub(crate) position: DVec3,
    pub(crate) transform: Affine3A,
    pub(crate) tint: [u8; 4],
    /// Its position and transform a frame ago, if it has moved.
    pub(crate) previous: Option<(DVec3, Affine3A)>,
}

impl Prop {
    /// A model with its origin at a place in the world.
    pub fn new(model: u32, position: impl Into<DVec3>) -> Self {
        Self {
            model,
            position: position.into(),
            transform: Affine3A::IDENTITY,
            tint: [255; 4],
            previous: None,
        }
    }

    /// Turns, scales, mirrors or shifts the model before it is placed. With a transform that has no
    /// inverse, it is not drawn.
    pub fn transform(self, transform: Affine3A) -> Self {
        Self { transform, ..self }
    }

    /// Multiplies its colours: sRGB bytes, then alpha. With an alpha under 255 it is a ghost, which
    /// is drawn last in the translucent pass and does write depth.
    pub fn tint(self, tint: [u8; 4]) -> Self {
        Self { tint, ..self }
    }

    /// Says where it was a frame ago, for [`Target::motion`](crate::Target::motion).
    pub fn after(self, previous: &Self) -> Self {
        Self { previous: Some((previous.position, previous.transform)), ..self }
    }

    pub(crate) fn is_ghost(&self) -> bool {
        self.tint[3] < 255
    }

    /// Props that agree on this are drawn together.
    pub(crate) fn group(&self) -> (u32, bool) {
        (self.model, self.is_ghost())
    }
}
