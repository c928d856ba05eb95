//! Vulkan objects that release themselves, so that an early `?` leaks nothing.
//!
//! Dropping one is sound only once the GPU has finished with it. The renderer sees to that by
//! putting replaced objects in a deletion queue, and by being destroyed explicitly.

#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk;

use super::Context;

pub(crate) trait Destroy: Copy + vk::Handle {
    /// # Safety
    /// The handle is this device's, and is not used again.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! destroy {
    ($($type:ident $function:ident,)*) => {$(
        impl Destroy for vk::$type {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$function(self, None) }
            }
        }
    )*};
}

destroy! {
    Buffer destroy_buffer,
    DescriptorPool destroy_descriptor_pool,
    DescriptorSetLayout destroy_descriptor_set_layout,
    Framebuffer destroy_framebuffer,
    QueryPool destroy_query_pool,
    RenderPass destroy_render_pass,
    Image destroy_image,
    ImageView destroy_image_view,
    Pipeline destroy_pipeline,
    PipelineLayout destroy_pipeline_layout,
    Sampler destroy_sampler,
    ShaderModule destroy_shader_module,
}

pub(crate) struct Owned<T: Destroy> {
    pub(crate) context: Arc<Context>,
    pub(crate) handle: T,
}

impl<T: Destroy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: this is the handle's only owner; see the module's note on the GPU.
        unsafe { self.handle.destroy(&self.context.device) }
    }
}
