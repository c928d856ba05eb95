//! Copies from the CPU to device memory, gathered over a frame and recorded together.
//!
//! Each frame in flight has its own staging memory, so together they are a ring, and nothing waits.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};

use crate::{
    error::Result,
    resources::{Buffer, Context, Image},
    shared::PartData,
};

/// The size of an ordinary staging buffer. A larger copy gets one of its own.
const BLOCK: u64 = 4 << 20;

/// Bytes in staging memory.
#[derive(Clone, Copy)]
pub(crate) struct Staged {
    buffer: vk::Buffer,
    offset: u64,
    size: u64,
}

/// Each mipmap level's edge, and the texels of all its layers.
type Levels = Vec<(u32, Staged)>;

/// A new buffer that starts as a copy of a smaller one, of this size, and then zeros.
pub(crate) struct Growth {
    pub(crate) from: Option<(vk::Buffer, u64)>,
    pub(crate) to: vk::Buffer,
}

/// One frame's staging memory. It is reused once that frame has finished.
#[derive(Default)]
pub(crate) struct Uploads {
    /// The last is being filled, up to `used`.
    staging: Vec<Buffer>,
    used: u64,
    pub(crate) growths: Vec<Growth>,
    /// Entries of the table of parts. They go in the command buffer itself, which cannot fail.
    pub(crate) parts: Vec<(vk::Buffer, u32, PartData)>,
    to_buffers: Vec<(Staged, vk::Buffer, u64)>,
    to_images: Vec<(vk::Image, vk::ImageSubresourceRange, Levels)>,
}

impl Uploads {
    /// Starts again, keeping one ordinary staging buffer.
    pub(crate) fn reset(&mut self) {
        self.staging.retain(|buffer| buffer.size == BLOCK);
        self.staging.truncate(1);
        self.used = 0;
    }

    pub(crate) fn stage<T: bytemuck::Pod>(
        &mut self,
        context: &Arc<Context>,
        values: &[T],
    ) -> Result<Staged> {
        // An image's source must be aligned to its texels; all sizes here are multiples of 4.
        let size = size_of_val(values) as u64;
        if self.staging.last().is_none_or(|buffer| self.used + size > buffer.size) {
            let usage = vk::BufferUsageFlags::TRANSFER_SRC;
            self.staging.push(Buffer::mapped(context, "cuesta staging", size.max(BLOCK), usage)?);
            self.used = 0;
        }
        let (buffer, offset) = (self.staging.last_mut().expect("one was just made"), self.used);
        self.used = buffer.write(offset, values);
        Ok(Staged { buffer: buffer.handle(), offset, size })
    }

    pub(crate) fn copy_to_buffer(&mut self, from: Staged, to: vk::Buffer, offset: u64) {
        self.to_buffers.push((from, to, offset));
    }

    /// A new buffer on the device, with these contents.
    pub(crate) fn new_buffer<T: bytemuck::Pod>(
        &mut self,
        context: &Arc<Context>,
        name: &str,
        values: &[T],
        usage: vk::BufferUsageFlags,
    ) -> Result<Buffer> {
        let staged = self.stage(context, values)?;
        let buffer = Buffer::on_device(context, name, staged.size, usage)?;
        self.copy_to_buffer(staged, buffer.handle(), 0);
        Ok(buffer)
    }

    /// Fills a new image.
    pub(crate) fn copy_to_image(&mut self, levels: Levels, to: &Image) {
        self.to_images.push((to.image.handle, to.range, levels));
    }

    /// Records the copies, and the barriers that put them between earlier and later draws.
    ///
    /// # Safety
    /// `cmd` is recording outside a pass, and every target is still alive.
    pub(crate) unsafe fn record(&mut self, context: &Context, cmd: vk::CommandBuffer) {
        if self.to_buffers.len() + self.to_images.len() + self.growths.len() + self.parts.len() == 0
        {
            return;
        }
        let device = &context.device;
        let readers = Stage::COMPUTE_SHADER
            | Stage::VERTEX_INPUT
            | Stage::VERTEX_SHADER
            | Stage::FRAGMENT_SHADER;
        let (copied, copying) = (
            (Stage::TRANSFER, Access::TRANSFER_WRITE),
            Access::TRANSFER_READ | Access::TRANSFER_WRITE,
        );
        // SAFETY: the caller's promise. Regions lie in ranges that were allocated for them.
        unsafe {
            context.barrier(
                cmd,
                (readers | Stage::TRANSFER, Access::TRANSFER_WRITE),
                (Stage::TRANSFER, copying),
            );
            for Growth { from, to } in &self.growths {
                if let Some((from, size)) = *from {
                    device.cmd_copy_buffer(cmd, from, *to, &[vk::BufferCopy::default().size(size)]);
                }
                device.cmd_fill_buffer(
                    cmd,
                    *to,
                    from.map_or(0, |(_, size)| size),
                    vk::WHOLE_SIZE,
                    0,
                );
            }
            if !std::mem::take(&mut self.growths).is_empty() {
                context.barrier(cmd, copied, (Stage::TRANSFER, copying));
            }
            for (Staged { buffer, offset, size }, to, dst_offset) in self.to_buffers.drain(..) {
                device.cmd_copy_buffer(
                    cmd,
                    buffer,
                    to,
                    &[vk::BufferCopy { src_offset: offset, dst_offset, size }],
                );
            }
            for (table, slot, data) in self.parts.drain(..) {
                let offset = u64::from(slot) * size_of::<PartData>() as u64;
                device.cmd_update_buffer(cmd, table, offset, bytemuck::bytes_of(&data));
            }
            for (image, range, levels) in self.to_images.drain(..) {
                let writable = Layout::TRANSFER_DST_OPTIMAL;
                context.transition(cmd, image, range, [Layout::UNDEFINED, writable]);
                for (level, (size, staged)) in (0..).zip(levels) {
                    let layers =
                        vk::ImageSubresourceLayers::default().aspect_mask(range.aspect_mask);
                    let region = vk::BufferImageCopy::default()
                        .buffer_offset(staged.offset)
                        .image_subresource(layers.mip_level(level).layer_count(range.layer_count))
                        .image_extent(vk::Extent3D { width: size, height: size, depth: 1 });
                    device.cmd_copy_buffer_to_image(cmd, staged.buffer, image, writable, &[region]);
                }
                context.transition(cmd, image, range, [writable, Layout::SHADER_READ_ONLY_OPTIMAL]);
            }
            context.barrier(cmd, copied, (readers, Access::SHADER_READ | Access::INDEX_READ));
        }
    }
}
