//! Copying a picture to where the CPU can read it.

use std::sync::Arc;

use anyhow::Context;
use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationScheme},
};
use image::RgbImage;

use super::Gpu;

pub(super) struct Readback {
    gpu: Arc<Gpu>,
    pub(super) buffer: vk::Buffer,
    memory: Allocation,
    extent: vk::Extent2D,
}

impl Readback {
    pub(super) fn new(gpu: &Arc<Gpu>, extent: vk::Extent2D) -> anyhow::Result<Self> {
        let size = 4 * u64::from(extent.width) * u64::from(extent.height);
        let info =
            vk::BufferCreateInfo::default().size(size).usage(vk::BufferUsageFlags::TRANSFER_DST);
        // SAFETY: the memory is made to the new buffer's requirements, and bound once.
        unsafe {
            let buffer = gpu.device.create_buffer(&info, None)?;
            let mut this = Self { gpu: gpu.clone(), buffer, memory: Allocation::default(), extent };
            let needs = gpu.device.get_buffer_memory_requirements(buffer);
            let scheme = AllocationScheme::DedicatedBuffer(buffer);
            this.memory = gpu.allocate("picture", needs, MemoryLocation::GpuToCpu, scheme)?;
            gpu.device.bind_buffer_memory(buffer, this.memory.memory(), this.memory.offset())?;
            Ok(this)
        }
    }

    /// Copies a picture of its size that has just been drawn, and leaves that as an attachment.
    pub(super) fn record(&self, cmd: vk::CommandBuffer, picture: vk::Image) {
        let device = &self.gpu.device;
        let color = vk::ImageAspectFlags::COLOR;
        let drawn = Layout::COLOR_ATTACHMENT_OPTIMAL;
        let copied = Layout::TRANSFER_SRC_OPTIMAL;
        let barrier = |old, new| {
            let any = Access::MEMORY_READ | Access::MEMORY_WRITE;
            let range = vk::ImageSubresourceRange::default().aspect_mask(color);
            let image = vk::ImageMemoryBarrier::default()
                .image(picture)
                .subresource_range(range.level_count(1).layer_count(1));
            let image =
                [image.old_layout(old).new_layout(new).src_access_mask(any).dst_access_mask(any)];
            let to_host = [vk::MemoryBarrier::default()
                .src_access_mask(Access::TRANSFER_WRITE)
                .dst_access_mask(any)];
            // SAFETY: `cmd` is recording outside a pass, and the picture is in the old layout.
            unsafe {
                device.cmd_pipeline_barrier(
                    cmd,
                    Stage::ALL_COMMANDS,
                    Stage::ALL_COMMANDS | Stage::HOST,
                    Default::default(),
                    &to_host,
                    &[],
                    &image,
                )
            };
        };
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(color).layer_count(1);
        let region = vk::BufferImageCopy::default()
            .image_subresource(layers)
            .image_extent(self.extent.into());
        barrier(drawn, copied);
        // SAFETY: the buffer is of the picture's size.
        unsafe { device.cmd_copy_image_to_buffer(cmd, picture, copied, self.buffer, &[region]) };
        barrier(copied, drawn);
    }

    /// The copy must have finished.
    pub(super) fn image(&self, format: vk::Format) -> anyhow::Result<RgbImage> {
        let bytes = self.memory.mapped_slice().context("the picture cannot be read back")?;
        let vk::Extent2D { width, height } = self.extent;
        let order = if format == vk::Format::B8G8R8A8_SRGB { [2, 1, 0] } else { [0, 1, 2] };
        let rgb = bytes
            .chunks_exact(4)
            .take(width as usize * height as usize)
            .flat_map(|pixel| order.map(|i| pixel[i]));
        RgbImage::from_vec(width, height, rgb.collect()).context("the picture is incomplete")
    }
}

impl Drop for Readback {
    fn drop(&mut self) {
        // SAFETY: its owner has waited for the device.
        unsafe { self.gpu.device.destroy_buffer(self.buffer, None) };
        self.gpu.free(&mut self.memory);
    }
}
