//! What the host tells the renderer about itself.

use std::sync::{Arc, Mutex};

use ash::vk;
use gpu_allocator::vulkan::Allocator;

/// Which end of the depth range is near.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Depth {
    /// Near is 1, and depth is cleared to 0. With a float format, it is precise to the horizon.
    #[default]
    Reversed,
    /// Near is 0, and depth is cleared to 1.
    Standard,
}

/// The attachments that the renderer draws into: one colour and one depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Target {
    pub(crate) color: vk::Format,
    pub(crate) depth_format: vk::Format,
    pub(crate) depth: Depth,
    pub(crate) samples: vk::SampleCountFlags,
    pub(crate) subpass: Option<(vk::RenderPass, u32)>,
}

impl Target {
    /// Dynamic rendering into these formats, with one sample and reversed depth.
    ///
    /// An 8-bit or 10-bit UNORM colour format is given sRGB-encoded values, any other linear ones.
    pub fn new(color: vk::Format, depth: vk::Format) -> Self {
        let samples = vk::SampleCountFlags::TYPE_1;
        Self { color, depth_format: depth, depth: Depth::Reversed, samples, subpass: None }
    }

    /// Draws within a subpass of a render pass instead.
    pub fn subpass(self, render_pass: vk::RenderPass, index: u32) -> Self {
        Self { subpass: Some((render_pass, index)), ..self }
    }

    /// The attachments' samples per pixel.
    pub fn samples(self, samples: vk::SampleCountFlags) -> Self {
        Self { samples, ..self }
    }

    /// Which end of the depth range is near. Cameras must agree with it.
    pub fn depth(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }

    pub(crate) fn needs_encoding(self) -> bool {
        use vk::Format as F;
        matches!(
            self.color,
            F::R8G8B8A8_UNORM
                | F::B8G8R8A8_UNORM
                | F::A8B8G8R8_UNORM_PACK32
                | F::A2B10G10R10_UNORM_PACK32
                | F::A2R10G10B10_UNORM_PACK32
        )
    }
}

/// How a [`Renderer`](crate::Renderer) fits its host.
#[derive(Clone, Debug)]
#[must_use]
pub struct Config {
    pub(crate) target: Target,
    pub(crate) frames_in_flight: usize,
    pub(crate) allocator: Option<Arc<Mutex<Allocator>>>,
    pub(crate) anisotropy: bool,
    pub(crate) upload_budget: u64,
}

impl Config {
    /// Two frames in flight, an allocator of the renderer's own, and no optional feature.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            frames_in_flight: 2,
            allocator: None,
            anisotropy: false,
            upload_budget: 8 << 20,
        }
    }

    /// The host's promise that when it records frame n, frame n − `frames` and all before it have
    /// finished on the GPU. From 1 to 16.
    pub fn frames_in_flight(self, frames: usize) -> Self {
        Self { frames_in_flight: frames, ..self }
    }

    /// Takes memory from the host's allocator.
    pub fn allocator(self, allocator: Arc<Mutex<Allocator>>) -> Self {
        Self { allocator: Some(allocator), ..self }
    }

    /// The features that the device was made with. The renderer uses those of
    /// [`Renderer::optional_features`](crate::Renderer::optional_features) that are among them.
    pub fn enabled_features(self, features: &vk::PhysicalDeviceFeatures) -> Self {
        Self { anisotropy: features.sampler_anisotropy == vk::TRUE, ..self }
    }

    /// The bytes of meshes to upload in one frame; the default is 8 MiB. Batches that do not fit
    /// wait, whole, and one that is larger by itself goes alone.
    pub fn upload_budget(self, bytes: u64) -> Self {
        Self { upload_budget: bytes, ..self }
    }
}
