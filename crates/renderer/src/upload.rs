//! Copies from the CPU to device memory, gathered over a frame and recorded together.

#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk;

use crate::{
    error::Result,
    resources::{Buffer, Context, Texture},
};

/// The size of an ordinary staging buffer. A larger copy gets one of its own.
const BLOCK: u64 = 4 << 20;

/// One frame's staging memory. It is reused once that frame has finished.
#[derive(Default)]
pub(crate) struct Uploads {
    /// The last is being filled, up to `used`.
    staging: Vec<Buffer>,
    used: u64,
    to_buffers: Vec<(vk::Buffer, vk::Buffer, vk::BufferCopy)>,
    to_images: Vec<ImageCopy>,
}

struct ImageCopy {
    from: vk::Buffer,
    to: vk::Image,
    range: vk::ImageSubresourceRange,
    levels: Vec<vk::BufferImageCopy>,
}

impl Uploads {
    /// Starts again, keeping one ordinary staging buffer.
    pub(crate) fn reset(&mut self) {
        self.staging.retain(|buffer| buffer.size == BLOCK);
        self.staging.truncate(1);
        self.used = 0;
    }

    /// Makes sure that the next `bytes` of copies need no more memory, and so cannot fail.
    pub(crate) fn reserve(&mut self, context: &Arc<Context>, bytes: u64) -> Result<()> {
        // An image's source must be aligned to its texels; all sizes here are multiples of 4.
        if bytes > 0 && self.staging.last().is_none_or(|buffer| self.used + bytes > buffer.size) {
            let usage = vk::BufferUsageFlags::TRANSFER_SRC;
            self.staging.push(Buffer::mapped(context, "cuesta staging", bytes.max(BLOCK), usage)?);
            self.used = 0;
        }
        Ok(())
    }

    fn stage<T: bytemuck::Pod>(&mut self, values: &[T]) -> (vk::Buffer, u64) {
        let (buffer, start) = (self.staging.last_mut().expect("room was reserved"), self.used);
        self.used = buffer.write(start, values);
        (buffer.handle(), start)
    }

    pub(crate) fn copy_to_buffer<T: bytemuck::Pod>(
        &mut self,
        values: &[T],
        to: &Buffer,
        dst_offset: u64,
    ) {
        let (from, src_offset) = self.stage(values);
        let region = vk::BufferCopy { src_offset, dst_offset, size: size_of_val(values) as u64 };
        self.to_buffers.push((from, to.handle(), region));
    }

    /// Fills a new texture. Each level has its edge, and the texels of all its layers.
    pub(crate) fn copy_to_texture(&mut self, levels: &[(u32, Vec<[u8; 4]>)], to: &Texture) {
        let mut copy = ImageCopy {
            from: vk::Buffer::null(),
            to: to.image.handle,
            range: to.range,
            levels: Vec::new(),
        };
        for (level, (size, texels)) in (0..).zip(levels) {
            let offset;
            (copy.from, offset) = self.stage(texels);
            let layers = vk::ImageSubresourceLayers::default()
                .aspect_mask(vk::ImageAspectFlags::COLOR)
                .mip_level(level)
                .layer_count(to.range.layer_count);
            let extent = vk::Extent3D { width: *size, height: *size, depth: 1 };
            let region = vk::BufferImageCopy::default().buffer_offset(offset);
            copy.levels.push(region.image_subresource(layers).image_extent(extent));
        }
        self.to_images.push(copy);
    }

    /// Records the copies, and the barriers that put them between earlier and later draws.
    ///
    /// # Safety
    /// `cmd` is recording outside a pass, and every target is still alive.
    pub(crate) unsafe fn record(&mut self, device: &ash::Device, cmd: vk::CommandBuffer) {
        use vk::{AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};

        if self.to_buffers.is_empty() && self.to_images.is_empty() {
            return;
        }
        let draws = Stage::VERTEX_INPUT | Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER;
        let barrier = |stages: [Stage; 2], access: Access, layouts: [Layout; 2]| {
            let memory = vk::MemoryBarrier::default()
                .src_access_mask(Access::TRANSFER_WRITE)
                .dst_access_mask(access);
            let transition = |copy: &ImageCopy| {
                vk::ImageMemoryBarrier::default()
                    .src_access_mask(Access::TRANSFER_WRITE)
                    .dst_access_mask(access & !Access::INDEX_READ)
                    .old_layout(layouts[0])
                    .new_layout(layouts[1])
                    .image(copy.to)
                    .subresource_range(copy.range)
            };
            let images: Vec<_> = self.to_images.iter().map(transition).collect();
            let flags = vk::DependencyFlags::empty();
            // SAFETY: the caller's promise.
            unsafe {
                device.cmd_pipeline_barrier(
                    cmd,
                    stages[0],
                    stages[1],
                    flags,
                    &[memory],
                    &[],
                    &images,
                )
            };
        };

        let (writable, readable) = (Layout::TRANSFER_DST_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
        barrier(
            [draws | Stage::TRANSFER, Stage::TRANSFER],
            Access::TRANSFER_WRITE,
            [Layout::UNDEFINED, writable],
        );
        // SAFETY: the caller's promise. Regions lie in ranges that were allocated for them.
        unsafe {
            for &(from, to, region) in &self.to_buffers {
                device.cmd_copy_buffer(cmd, from, to, &[region]);
            }
            for copy in &self.to_images {
                device.cmd_copy_buffer_to_image(cmd, copy.from, copy.to, writable, &copy.levels);
            }
        }
        barrier(
            [Stage::TRANSFER, draws],
            Access::SHADER_READ | Access::INDEX_READ,
            [writable, readable],
        );
        self.to_buffers.clear();
        self.to_images.clear();
    }
}
