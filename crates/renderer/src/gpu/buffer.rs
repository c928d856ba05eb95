//! Buffers, with their memory.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{AllocationCreateDesc, AllocationScheme},
};

use super::{Context, Owned, memory::Memory};
use crate::error::Result;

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
        let device = &context.device;
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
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
