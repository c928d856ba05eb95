//! What the host tells the renderer about itself.

use std::sync::{Arc, Mutex};

use ash::vk;
use gpu_allocator::vulkan::Allocator;

use super::{Effort, Quality, Target};

/// How a [`Renderer`](crate::Renderer) fits its host.
#[derive(Clone, Debug)]
#[must_use]
pub struct RendererOptions {
    pub(crate) target: Target,
    pub(crate) frames_in_flight: usize,
    pub(crate) allocator: Option<Arc<Mutex<Allocator>>>,
    pub(crate) features: Option<vk::PhysicalDeviceFeatures>,
    pub(crate) cache: vk::PipelineCache,
    pub(crate) debug_names: bool,
    pub(crate) memory_limit: u64,
    pub(crate) shadows: Option<u32>,
    pub(crate) effort: Effort,
    pub(crate) fits_scene: bool,
    pub(crate) upload_budget: u64,
}

impl RendererOptions {
    /// Two frames in flight, an allocator of the renderer's own, and no optional feature.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            frames_in_flight: 2,
            allocator: None,
            features: None,
            cache: vk::PipelineCache::null(),
            debug_names: false,
            memory_limit: u64::MAX,
            shadows: None,
            effort: Effort::DEFAULT,
            fits_scene: false,
            upload_budget: 4 << 20,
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

    /// The features that the device was made with. The renderer checks that those which it needs
    /// are among them, and uses those of
    /// [`Renderer::optional_features`](crate::Renderer::optional_features) that are among them.
    pub fn enabled_features(self, features: &vk::PhysicalDeviceFeatures) -> Self {
        Self { features: Some(*features), ..self }
    }

    pub(crate) fn anisotropy(&self) -> bool {
        self.features.is_some_and(|features| features.sampler_anisotropy == vk::TRUE)
    }

    /// Gives the sun shadows, in five maps of this many texels a side. 2,048 is sharp at 1080p, and
    /// takes 80 MiB, and 16 more once the camera or the sun moves. By default there are none.
    pub fn shadows(self, size: u32) -> Self {
        Self { shadows: Some(size), ..self }
    }

    /// Takes a preset's shadows, reflections and shading. A later [`RendererOptions::shadows`] changes the size
    /// of its maps.
    pub fn quality(self, quality: Quality) -> Self {
        Self { shadows: Some(quality.shadow_size()), effort: quality.effort(), ..self }
    }

    /// Takes only the memory that the scene needs: a small model gets one small shadow map, and no image for
    /// occlusion culling. The view of [`Renderer::shadow_maps`](crate::Renderer::shadow_maps) may then change
    /// in any prepare, so a host that binds it must ask for it after each.
    pub fn fit_to_scene(self, fits_scene: bool) -> Self {
        Self { fits_scene, ..self }
    }

    /// Makes pipelines through the host's cache, which must outlive the renderer.
    pub fn pipeline_cache(self, cache: vk::PipelineCache) -> Self {
        Self { cache, ..self }
    }

    /// Names every Vulkan object, for debuggers. The instance must have `VK_EXT_debug_utils`.
    pub fn debug_names(self, debug_names: bool) -> Self {
        Self { debug_names, ..self }
    }

    /// The most memory that the renderer allocates through Vulkan. Reaching it is
    /// [`RenderError::OutOfMemory`](crate::RenderError::OutOfMemory), as if the device had no more.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// The bytes of meshes to upload in one frame; the default is 4 MiB. Batches that do not fit
    /// wait, whole, and one that is larger by itself goes alone.
    pub fn upload_budget(self, bytes: u64) -> Self {
        Self { upload_budget: bytes, ..self }
    }
}
