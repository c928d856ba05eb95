//! The host's device: what it can do, and the barriers that are recorded on it.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::ffi::CString;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::AtomicU64};

use ash::vk;
use gpu_allocator::vulkan::Allocator;

use super::owned::{Destroy, Owned};
use crate::{
    error::{RenderError, Result},
    settings::Target,
};

/// The host's device, and the allocator on it.
pub(crate) struct Context {
    pub(crate) device: ash::Device,
    pub(crate) instance: ash::Instance,
    pub(crate) physical_device: vk::PhysicalDevice,
    pub(crate) cache: vk::PipelineCache,
    pub(crate) names: Option<ash::ext::debug_utils::Device>,
    pub(crate) memory_limit: u64,
    pub(crate) limits: vk::PhysicalDeviceLimits,
    pub(crate) allocator: Arc<Mutex<Allocator>>,
    /// The size of everything that the renderer has allocated.
    pub(crate) bytes: AtomicU64,
}

impl Context {
    pub(super) fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn own<T: Destroy>(self: &Arc<Self>, handle: T, name: &str) -> Owned<T> {
        self.name(handle, name);
        Owned { context: self.clone(), handle }
    }

    pub(crate) fn name(&self, handle: impl vk::Handle, name: &str) {
        if let Some(names) = &self.names
            && let Ok(name) = CString::new(name)
        {
            let info =
                vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
            // SAFETY: the host has the extension, and the object is new. A name is only a help.
            let _ = unsafe { names.set_debug_utils_object_name(&info) };
        }
    }

    fn supports(&self, format: vk::Format, features: vk::FormatFeatureFlags) -> bool {
        // SAFETY: a query about the instance's own device.
        let properties = unsafe {
            self.instance.get_physical_device_format_properties(self.physical_device, format)
        };
        properties.optimal_tiling_features.contains(features)
    }

    pub(crate) fn can_draw_depth(&self, format: vk::Format) -> bool {
        self.supports(format, vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT)
    }

    pub(crate) fn check_target(&self, target: &Target) -> Result<()> {
        use vk::FormatFeatureFlags as Can;
        let needed =
            if target.is_picture() { Can::COLOR_ATTACHMENT_BLEND } else { Can::COLOR_ATTACHMENT };
        let samples = self.limits.framebuffer_color_sample_counts
            & self.limits.framebuffer_depth_sample_counts;
        RenderError::unless([
            (
                target.colors().iter().all(|&format| self.supports(format, needed)),
                "the target's colour format",
            ),
            (self.can_draw_depth(target.depth_format), "the target's depth format"),
            (
                target.samples.as_raw().is_power_of_two() && samples.contains(target.samples),
                "the target's samples",
            ),
        ])
    }

    /// Puts what follows after what came before, each as its stages and its accesses.
    ///
    /// # Safety
    /// `cmd` is recording outside a pass.
    pub(crate) unsafe fn barrier(&self, cmd: vk::CommandBuffer, before: Scope, after: Scope) {
        let (src_stages, src_access) = before;
        let (dst_stages, dst_access) = after;
        let memory =
            [vk::MemoryBarrier::default().src_access_mask(src_access).dst_access_mask(dst_access)];
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the caller's promise.
        unsafe {
            self.device.cmd_pipeline_barrier(cmd, src_stages, dst_stages, flags, &memory, &[], &[])
        };
    }

    /// Changes the layout of some of an image, with all work before and after kept apart.
    ///
    /// # Safety
    /// `cmd` is recording outside a pass, and the image is in the first layout.
    pub(crate) unsafe fn transition(
        &self,
        cmd: vk::CommandBuffer,
        image: vk::Image,
        range: vk::ImageSubresourceRange,
        [old, new]: [vk::ImageLayout; 2],
    ) {
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let barrier = vk::ImageMemoryBarrier::default().image(image).subresource_range(range);
        let barrier = [barrier
            .old_layout(old)
            .new_layout(new)
            .src_access_mask(access)
            .dst_access_mask(access)];
        // SAFETY: the caller's promise.
        unsafe {
            self.device.cmd_pipeline_barrier(cmd, all, all, Default::default(), &[], &[], &barrier)
        };
    }
}

/// One side of a barrier.
type Scope = (vk::PipelineStageFlags, vk::AccessFlags);
