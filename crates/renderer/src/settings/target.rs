//! The attachments that the renderer draws into.

use ash::vk::{self, Format};
use cuesta_layout::output;

/// Which end of the depth range is near.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Depth {
    /// Near is 1, and depth is cleared to 0. With a float format, it is precise to the horizon.
    #[default]
    Reversed,
    /// Near is 0, and depth is cleared to 1.
    Standard,
}

/// The attachments of a pass. Each starts as dynamic rendering, with one sample and reversed depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Target {
    /// The first `count` are used.
    formats: [Format; 2],
    count: usize,
    pub(crate) depth_format: Format,
    pub(crate) has_stencil: bool,
    pub(crate) depth: Depth,
    pub(crate) samples: vk::SampleCountFlags,
    pub(crate) subpass: Option<(vk::RenderPass, u32)>,
    is_hdr: bool,
    pub(crate) is_motion: bool,
}

impl Target {
    /// A finished picture. An 8-bit or 10-bit UNORM format is given sRGB-encoded values, and any
    /// other linear ones.
    pub fn new(color: Format, depth: Format) -> Self {
        Self { formats: [color; 2], count: 1, ..Self::depth_only(depth) }
    }

    /// Only depth, as for a shadow map. The sky and what is translucent are not drawn.
    pub fn depth_only(depth: Format) -> Self {
        Self {
            formats: [Format::UNDEFINED; 2],
            count: 0,
            depth_format: depth,
            has_stencil: false,
            depth: Depth::Reversed,
            samples: vk::SampleCountFlags::TYPE_1,
            subpass: None,
            is_hdr: false,
            is_motion: false,
        }
    }

    /// Unlit surfaces, for deferred shading. The sky and what is translucent are not drawn.
    ///
    /// Attachment 0 gets linear albedo, and in alpha how open the point is to ambient light.
    /// Attachment 1 gets the normal in world space, halved and raised by a half in a UNORM format,
    /// and in alpha 1 for a block that glows.
    pub fn gbuffer(albedo: Format, normal: Format, depth: Format) -> Self {
        Self { formats: [albedo, normal], count: 2, ..Self::depth_only(depth) }
    }

    /// Motion vectors and depth, for temporal antialiasing. What is translucent is not drawn.
    ///
    /// The attachment needs two channels of floats. They get the pixel's place less where its surface was a frame
    /// ago, in a picture that is 1 wide and 1 high. [`Camera::after`](crate::Camera::after) and
    /// [`Prop::after`](crate::Prop::after) say what has moved. The depth is exactly that of any other target, so
    /// this can be your depth pre-pass.
    pub fn motion(format: Format, depth: Format) -> Self {
        Self { is_motion: true, ..Self::new(format, depth) }
    }

    /// Draws within a subpass of a render pass instead.
    pub fn subpass(self, render_pass: vk::RenderPass, index: u32) -> Self {
        Self { subpass: Some((render_pass, index)), ..self }
    }

    /// With dynamic rendering: the depth image is the stencil attachment too. Stencil is left alone.
    pub fn with_stencil(self) -> Self {
        Self { has_stencil: true, ..self }
    }

    /// The attachments' samples per pixel.
    pub fn samples(self, samples: vk::SampleCountFlags) -> Self {
        Self { samples, ..self }
    }

    /// Which end of the depth range is near. Cameras must agree with it.
    pub fn depth(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }

    /// Writes linear light as it is, with no tone mapping, for a host that has its own. White under
    /// the noon sun is a little over 1.
    pub fn linear_hdr(self) -> Self {
        Self { is_hdr: true, ..self }
    }

    pub(crate) fn colors(&self) -> &[Format] {
        &self.formats[..self.count]
    }

    /// Whether it takes a finished picture, and so is blended into.
    pub(crate) fn is_picture(&self) -> bool {
        self.count == 1 && !self.is_motion
    }

    /// Whether occluders that were drawn for one target hold for the other.
    pub(crate) fn has_same_depth_samples(&self, other: &Self) -> bool {
        self.samples == other.samples && self.depth == other.depth
    }

    /// The shaders' `push.output`.
    pub(crate) fn output(&self) -> u32 {
        let is_small_unorm = matches!(
            self.formats[1],
            Format::R8G8B8A8_UNORM
                | Format::B8G8R8A8_UNORM
                | Format::A8B8G8R8_UNORM_PACK32
                | Format::A2B10G10R10_UNORM_PACK32
                | Format::A2R10G10B10_UNORM_PACK32
        );
        match self.count {
            2 if is_small_unorm || self.formats[1] == Format::R16G16B16A16_UNORM => {
                output::UNSIGNED_NORMALS
            }
            1 if self.is_hdr => output::LINEAR_HDR,
            1 if is_small_unorm => output::ENCODE_SRGB,
            _ => 0,
        }
    }
}
