//! Vulkan objects that release themselves, so that an early `?` leaks nothing.
//!
//! Dropping one is sound only once the GPU has finished with it. The renderer sees to that by
//! holding replaced objects in the frame that last used them, and by being destroyed explicitly.

#![allow(unsafe_code, reason = "Vulkan calls")]

use std::ffi::CString;
use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError,
    atomic::{AtomicU64, Ordering},
};

use ash::vk;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator},
};

use crate::{RenderError, Target, error::Result};

/// Things that are dropped once a frame has finished.
pub(crate) type Trash = Vec<Box<dyn Send + Sync>>;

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
    fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn own<T: Destroy>(self: &Arc<Self>, handle: T, name: &str) -> Owned<T> {
        self.name(handle, name);
        Owned { context: self.clone(), handle }
    }

    pub(crate) fn name(&self, handle: impl vk::Handle, name: &str) {
        if let Some((names, name)) =
            self.names.as_ref().and_then(|names| Some((names, CString::new(name).ok()?)))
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
        let needed = if target.colors().len() == 1 {
            Can::COLOR_ATTACHMENT_BLEND
        } else {
            Can::COLOR_ATTACHMENT
        };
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
        let memory =
            [vk::MemoryBarrier::default().src_access_mask(before.1).dst_access_mask(after.1)];
        // SAFETY: the caller's promise.
        unsafe {
            self.device.cmd_pipeline_barrier(
                cmd,
                before.0,
                after.0,
                Default::default(),
                &memory,
                &[],
                &[],
            )
        };
    }

    /// Changes the layout of a new image, with all work before and after kept apart.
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
        let (all, access) = (
            vk::PipelineStageFlags::ALL_COMMANDS,
            vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE,
        );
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

type Scope = (vk::PipelineStageFlags, vk::AccessFlags);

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

struct Memory {
    context: Arc<Context>,
    allocation: Allocation,
}

impl Memory {
    fn new(context: &Arc<Context>, description: &AllocationCreateDesc) -> Result<Self> {
        if context.bytes.load(Ordering::Relaxed) + description.requirements.size
            > context.memory_limit
        {
            return Err(RenderError::OutOfMemory);
        }
        let allocation = context.allocator().allocate(description)?;
        context.bytes.fetch_add(allocation.size(), Ordering::Relaxed);
        Ok(Self { context: context.clone(), allocation })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.context.bytes.fetch_sub(self.allocation.size(), Ordering::Relaxed);
        if let Err(error) = self.context.allocator().free(std::mem::take(&mut self.allocation)) {
            tracing::error!(%error, "GPU memory could not be freed");
        }
    }
}

pub(crate) struct Buffer {
    buffer: Owned<vk::Buffer>,
    memory: Memory,
    pub(crate) size: u64,
}

impl Buffer {
    /// A buffer that is filled by copies. It is never written through a mapping, even where it has
    /// one, so every device takes the path of a discrete GPU.
    pub(crate) fn on_device(
        context: &Arc<Context>,
        name: &str,
        size: u64,
        usage: vk::BufferUsageFlags,
    ) -> Result<Self> {
        Self::new(
            context,
            name,
            size,
            usage | vk::BufferUsageFlags::TRANSFER_DST,
            MemoryLocation::GpuOnly,
        )
    }

    /// A buffer that the CPU writes. Its memory is coherent.
    pub(crate) fn mapped(
        context: &Arc<Context>,
        name: &str,
        size: u64,
        usage: vk::BufferUsageFlags,
    ) -> Result<Self> {
        Self::new(context, name, size, usage, MemoryLocation::CpuToGpu)
    }

    /// A buffer that the GPU copies to and the CPU reads. Its memory is coherent.
    pub(crate) fn readable(context: &Arc<Context>, name: &str, size: u64) -> Result<Self> {
        Self::new(context, name, size, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuToCpu)
    }

    /// The start of a [`Buffer::readable`] that the GPU has finished writing.
    pub(crate) fn read<T: bytemuck::Pod>(&self) -> T {
        let mapped = self.memory.allocation.mapped_slice().expect("the buffer is mapped");
        bytemuck::pod_read_unaligned(&mapped[..size_of::<T>()])
    }

    fn new(
        context: &Arc<Context>,
        name: &str,
        size: u64,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        let (device, info) =
            (&context.device, vk::BufferCreateInfo::default().size(size).usage(usage));
        // SAFETY: the memory is made to the new buffer's requirements, and bound once.
        unsafe {
            let buffer = context.own(device.create_buffer(&info, None)?, name);
            let requirements = device.get_buffer_memory_requirements(buffer.handle);
            // A large buffer is given back to the system as soon as it is dropped.
            let allocation_scheme = match size >= 4 << 20 {
                true => AllocationScheme::DedicatedBuffer(buffer.handle),
                false => AllocationScheme::GpuAllocatorManaged,
            };
            let description = AllocationCreateDesc {
                name,
                requirements,
                location,
                linear: true,
                allocation_scheme,
            };
            let memory = Memory::new(context, &description)?;
            device.bind_buffer_memory(
                buffer.handle,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )?;
            Ok(Self { buffer, memory, size })
        }
    }

    pub(crate) fn handle(&self) -> vk::Buffer {
        self.buffer.handle
    }

    /// Writes to a [`Buffer::mapped`] that the GPU is not reading. Returns the offset of the end.
    pub(crate) fn write<T: bytemuck::Pod>(&mut self, offset: u64, values: &[T]) -> u64 {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let mapped = self.memory.allocation.mapped_slice_mut().expect("the buffer is mapped");
        mapped[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        offset + bytes.len() as u64
    }
}

/// An image that shaders read.
pub(crate) struct Image {
    pub(crate) view: Owned<vk::ImageView>,
    pub(crate) image: Owned<vk::Image>,
    pub(crate) range: vk::ImageSubresourceRange,
    _memory: Memory,
}

impl Image {
    /// An array of sRGB squares with mipmaps. The caller has checked the number of layers.
    pub(crate) fn tiles(
        context: &Arc<Context>,
        name: &str,
        size: u32,
        layers: u32,
    ) -> Result<Self> {
        let info =
            Self::info(vk::Format::R8G8B8A8_SRGB, [size; 2], vk::ImageUsageFlags::TRANSFER_DST);
        let info = info.mip_levels(size.ilog2() + 1).array_layers(layers);
        Self::new(
            context,
            name,
            &info,
            vk::ImageAspectFlags::COLOR,
            vk::ImageViewType::TYPE_2D_ARRAY,
        )
    }

    /// A depth attachment. The caller has checked the format, the size and the samples.
    pub(crate) fn depth(
        context: &Arc<Context>,
        name: &str,
        format: vk::Format,
        size: [u32; 2],
        samples: vk::SampleCountFlags,
        layers: u32,
    ) -> Result<Self> {
        let info = Self::info(format, size, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)
            .samples(samples);
        let view_type =
            if layers > 1 { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D };
        Self::new(context, name, &info.array_layers(layers), vk::ImageAspectFlags::DEPTH, view_type)
    }

    /// A view of one layer of an image of this format.
    pub(crate) fn layer(
        &self,
        name: &str,
        format: vk::Format,
        layer: u32,
    ) -> Result<Owned<vk::ImageView>> {
        let (context, range) =
            (&self.image.context, self.range.base_array_layer(layer).layer_count(1));
        let info = vk::ImageViewCreateInfo::default()
            .image(self.image.handle)
            .view_type(vk::ImageViewType::TYPE_2D);
        // SAFETY: the image has memory, and that layer.
        Ok(context.own(
            unsafe {
                context
                    .device
                    .create_image_view(&info.format(format).subresource_range(range), None)?
            },
            name,
        ))
    }

    fn info(
        format: vk::Format,
        [width, height]: [u32; 2],
        usage: vk::ImageUsageFlags,
    ) -> vk::ImageCreateInfo<'static> {
        vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::SAMPLED | usage)
    }

    fn new(
        context: &Arc<Context>,
        name: &str,
        info: &vk::ImageCreateInfo,
        aspect: vk::ImageAspectFlags,
        view_type: vk::ImageViewType,
    ) -> Result<Self> {
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect);
        let (device, range) =
            (&context.device, range.level_count(info.mip_levels).layer_count(info.array_layers));
        // SAFETY: the memory is made to the image's requirements, and bound before the view is made.
        unsafe {
            let image = context.own(device.create_image(info, None)?, name);
            let description = AllocationCreateDesc {
                name,
                requirements: device.get_image_memory_requirements(image.handle),
                location: MemoryLocation::GpuOnly,
                linear: false,
                allocation_scheme: AllocationScheme::DedicatedImage(image.handle),
            };
            let memory = Memory::new(context, &description)?;
            device.bind_image_memory(
                image.handle,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )?;
            let view = vk::ImageViewCreateInfo::default().image(image.handle).view_type(view_type);
            let view = device
                .create_image_view(&view.format(info.format).subresource_range(range), None)?;
            Ok(Self { view: context.own(view, name), image, range, _memory: memory })
        }
    }
}
