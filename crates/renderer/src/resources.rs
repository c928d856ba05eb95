//! Vulkan objects that release themselves, so that an early `?` leaks nothing.
//!
//! Dropping one is sound only once the GPU has finished with it. The renderer sees to that by
//! holding replaced objects in the frame that last used them, and by being destroyed explicitly.

#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError,
    atomic::{AtomicU64, Ordering},
};

use ash::vk;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator},
};

use crate::error::Result;

/// The host's device, and the allocator on it.
pub(crate) struct Context {
    pub(crate) device: ash::Device,
    pub(crate) limits: vk::PhysicalDeviceLimits,
    pub(crate) allocator: Arc<Mutex<Allocator>>,
    /// The size of everything that the renderer has allocated.
    pub(crate) bytes: AtomicU64,
}

impl Context {
    fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn own<T: Destroy>(self: &Arc<Self>, handle: T) -> Owned<T> {
        Owned { context: self.clone(), handle }
    }
}

pub(crate) trait Destroy: Copy {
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
    Image destroy_image,
    ImageView destroy_image_view,
    Pipeline destroy_pipeline,
    PipelineLayout destroy_pipeline_layout,
    Sampler destroy_sampler,
    ShaderModule destroy_shader_module,
}

pub(crate) struct Owned<T: Destroy> {
    context: Arc<Context>,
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
            let buffer = context.own(device.create_buffer(&info, None)?);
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

/// An array of 2D images with mipmaps, for sampling.
pub(crate) struct Texture {
    pub(crate) view: Owned<vk::ImageView>,
    pub(crate) image: Owned<vk::Image>,
    pub(crate) range: vk::ImageSubresourceRange,
    _memory: Memory,
}

impl Texture {
    pub(crate) fn new(context: &Arc<Context>, name: &str, size: u32, layers: u32) -> Result<Self> {
        let (device, format) = (&context.device, vk::Format::R8G8B8A8_SRGB);
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .level_count(size.ilog2() + 1)
            .layer_count(layers);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size, height: size, depth: 1 })
            .mip_levels(range.level_count)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST);
        // SAFETY: every device can sample this format; the caller has checked the layer count; the
        // memory is made to the image's requirements, and bound before the view is made.
        unsafe {
            let image = context.own(device.create_image(&info, None)?);
            let description = AllocationCreateDesc {
                name,
                requirements: device.get_image_memory_requirements(image.handle),
                location: MemoryLocation::GpuOnly,
                linear: false,
                allocation_scheme: AllocationScheme::GpuAllocatorManaged,
            };
            let memory = Memory::new(context, &description)?;
            device.bind_image_memory(
                image.handle,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )?;
            let info = vk::ImageViewCreateInfo::default()
                .image(image.handle)
                .view_type(vk::ImageViewType::TYPE_2D_ARRAY)
                .format(format)
                .subresource_range(range);
            let view = context.own(device.create_image_view(&info, None)?);
            Ok(Self { view, image, range, _memory: memory })
        }
    }
}

/// A descriptor set layout with one descriptor at each binding.
pub(crate) struct SetLayout {
    pub(crate) layout: Owned<vk::DescriptorSetLayout>,
    types: &'static [vk::DescriptorType],
}

/// What a binding refers to.
pub(crate) enum Binding<'a> {
    /// The first so many bytes of a buffer.
    Buffer(&'a Buffer, u64),
    Texture(&'a Texture),
    Sampler(vk::Sampler),
}

/// A descriptor set in a pool of its own. There are only a few: one a view and one a page of quads.
pub(crate) struct DescriptorSet {
    pool: Owned<vk::DescriptorPool>,
    pub(crate) handle: vk::DescriptorSet,
    types: &'static [vk::DescriptorType],
}

impl SetLayout {
    pub(crate) fn new(
        context: &Arc<Context>,
        types: &'static [vk::DescriptorType],
    ) -> Result<Self> {
        let binding = |(binding, &kind)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT)
        };
        let bindings: Vec<_> = (0..).zip(types).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the bindings are numbered without repeats.
        let layout =
            context.own(unsafe { context.device.create_descriptor_set_layout(&info, None)? });
        Ok(Self { layout, types })
    }

    pub(crate) fn new_set(&self) -> Result<DescriptorSet> {
        let (context, layouts) = (&self.layout.context, [self.layout.handle]);
        let sizes: Vec<_> = self
            .types
            .iter()
            .map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 })
            .collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: the pool is sized for exactly one set of this layout.
        unsafe {
            let pool = context.own(context.device.create_descriptor_pool(&info, None)?);
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool.handle)
                .set_layouts(&layouts);
            let handle = context.device.allocate_descriptor_sets(&info)?[0];
            Ok(DescriptorSet { pool, handle, types: self.types })
        }
    }
}

impl DescriptorSet {
    /// Points the bindings at these, in order. The GPU must not be using the set.
    pub(crate) fn write(&mut self, bindings: &[Binding]) {
        for ((index, binding), &kind) in (0..).zip(bindings).zip(self.types) {
            let (mut buffer, mut image) =
                ([vk::DescriptorBufferInfo::default()], [vk::DescriptorImageInfo::default()]);
            let write = vk::WriteDescriptorSet::default()
                .dst_set(self.handle)
                .dst_binding(index)
                .descriptor_type(kind);
            let write = match binding {
                Binding::Buffer(target, bytes) => {
                    buffer[0] = buffer[0].buffer(target.handle()).range(*bytes);
                    write.buffer_info(&buffer)
                }
                Binding::Texture(texture) => {
                    let layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
                    image[0] = image[0].image_view(texture.view.handle).image_layout(layout);
                    write.image_info(&image)
                }
                Binding::Sampler(sampler) => {
                    image[0].sampler = *sampler;
                    write.image_info(&image)
                }
            };
            // SAFETY: the write is of the binding's own type, and the set is not in use.
            unsafe { self.pool.context.device.update_descriptor_sets(&[write], &[]) };
        }
    }
}
