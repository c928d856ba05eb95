//! Copies from the CPU to device memory, gathered over a frame and recorded together.
//!
//! Each frame in flight has its own staging memory, so together they are a ring, and nothing waits.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};

use super::{Buffer, Context, DeletionQueue, Image, SetLayout, shader_data::SubmeshData};
use crate::error::Result;

/// Each staging buffer is four times the last, from the first size to the second. A larger copy gets one of
/// its own.
const STAGING_BYTES: [u64; 2] = [256 << 10, 4 << 20];

/// Bytes in staging memory.
#[derive(Clone, Copy)]
pub(crate) struct Staged {
    buffer: vk::Buffer,
    offset: u64,
    size: u64,
}

pub(crate) struct BufferCopy {
    pub(crate) from: Staged,
    pub(crate) to: vk::Buffer,
    pub(crate) offset: u64,
}

/// The texels of one mipmap level, for every layer in turn.
pub(crate) struct MipLevel {
    /// Its width and height.
    pub(crate) size: u32,
    pub(crate) texels: Staged,
}

struct ImageCopy {
    levels: Vec<MipLevel>,
    to: vk::Image,
    range: vk::ImageSubresourceRange,
}

/// A new buffer that starts as a copy of a smaller one, if there is one, and goes on with zeros.
pub(crate) struct Growth {
    pub(crate) from: Option<OldContents>,
    pub(crate) to: vk::Buffer,
}

pub(crate) struct OldContents {
    pub(crate) buffer: vk::Buffer,
    pub(crate) size: u64,
}

/// An entry of the table of submeshes. It goes in the command buffer itself, which cannot fail.
pub(crate) struct SubmeshUpdate {
    pub(crate) table: vk::Buffer,
    pub(crate) slot: u32,
    pub(crate) data: SubmeshData,
}

#[derive(Clone, Copy)]
pub(crate) struct StagingMark {
    buffers: usize,
    used: u64,
}

/// One frame's staging memory and copies. It is reused once that frame has finished.
#[derive(Default)]
pub(crate) struct Uploads {
    /// The last is being filled, up to `used`.
    staging: Vec<Buffer>,
    used: u64,
    pub(crate) growths: Vec<Growth>,
    pub(crate) buffer_copies: Vec<BufferCopy>,
    pub(crate) submesh_updates: Vec<SubmeshUpdate>,
    image_copies: Vec<ImageCopy>,
}

/// All that is needed to put something on the GPU in the current frame.
pub(crate) struct UploadContext<'a> {
    pub(crate) context: &'a Arc<Context>,
    /// Of the descriptor set of a buffer that vertex shaders read.
    pub(crate) page_layout: &'a SetLayout,
    pub(crate) uploads: &'a mut Uploads,
    pub(crate) deletion_queue: &'a mut DeletionQueue,
}

impl UploadContext<'_> {
    pub(crate) fn stage<T: bytemuck::Pod>(&mut self, values: &[T]) -> Result<Staged> {
        self.uploads.stage(self.context, values)
    }

    /// A new buffer on the device, with these contents. It must live until the copy has run.
    pub(crate) fn new_buffer<T: bytemuck::Pod>(
        &mut self,
        name: &str,
        values: &[T],
        usage: vk::BufferUsageFlags,
    ) -> Result<Buffer> {
        let from = self.stage(values)?;
        let buffer = Buffer::on_device(self.context, name, from.size, usage)?;
        self.uploads.buffer_copies.push(BufferCopy { from, to: buffer.handle(), offset: 0 });
        Ok(buffer)
    }

    /// Fills a new image, which must live until the copy has run.
    pub(crate) fn fill_image(&mut self, image: &Image, levels: Vec<MipLevel>) {
        let copy = ImageCopy { levels, to: image.image.handle, range: image.range };
        self.uploads.image_copies.push(copy);
    }
}

impl Uploads {
    /// Starts again, keeping the largest ordinary staging buffer.
    pub(crate) fn reset(&mut self) {
        self.staging.retain(|buffer| buffer.size <= STAGING_BYTES[1]);
        self.staging.sort_unstable_by_key(|buffer| std::cmp::Reverse(buffer.size));
        self.staging.truncate(1);
        self.used = 0;
    }

    /// How far staging has got.
    pub(crate) fn mark(&self) -> StagingMark {
        StagingMark { buffers: self.staging.len(), used: self.used }
    }

    /// Gives back the memory of all that was staged after a mark. None of that may be copied.
    pub(crate) fn rewind(&mut self, mark: StagingMark) {
        self.staging.truncate(mark.buffers);
        self.used = mark.used;
    }

    fn stage<T: bytemuck::Pod>(&mut self, context: &Arc<Context>, values: &[T]) -> Result<Staged> {
        // An image's source must be aligned to its texels; all sizes here are multiples of 4.
        let size = size_of_val(values) as u64;
        if self.staging.last().is_none_or(|buffer| self.used + size > buffer.size) {
            let usage = vk::BufferUsageFlags::TRANSFER_SRC;
            let [least, most] = STAGING_BYTES;
            let usual = self.staging.last().map_or(least, |last| most.min(4 * last.size));
            self.staging.push(Buffer::mapped(context, "cuesta staging", size.max(usual), usage)?);
            self.used = 0;
        }
        let buffer = self.staging.last_mut().expect("one was just made");
        let offset = self.used;
        self.used = buffer.write(offset, values);
        Ok(Staged { buffer: buffer.handle(), offset, size })
    }

    fn is_empty(&self) -> bool {
        self.growths.is_empty()
            && self.buffer_copies.is_empty()
            && self.submesh_updates.is_empty()
            && self.image_copies.is_empty()
    }

    /// Records the copies, and the barriers that put them between earlier and later draws.
    ///
    /// # Safety
    /// `cmd` is recording outside a pass, and every target is still alive.
    pub(crate) unsafe fn record(&mut self, context: &Context, cmd: vk::CommandBuffer) {
        if self.is_empty() {
            return;
        }
        let device = &context.device;
        let readers = Stage::COMPUTE_SHADER
            | Stage::VERTEX_INPUT
            | Stage::VERTEX_SHADER
            | Stage::FRAGMENT_SHADER;
        let copied = (Stage::TRANSFER, Access::TRANSFER_WRITE);
        let copying = (Stage::TRANSFER, Access::TRANSFER_READ | Access::TRANSFER_WRITE);
        // SAFETY: the caller's promise. Regions lie in ranges that were allocated for them.
        unsafe {
            context.barrier(cmd, (readers | Stage::TRANSFER, Access::TRANSFER_WRITE), copying);
            if !self.growths.is_empty() {
                self.growths.drain(..).for_each(|growth| growth.record(device, cmd));
                context.barrier(cmd, copied, copying);
            }
            for BufferCopy { from, to, offset } in self.buffer_copies.drain(..) {
                let region =
                    vk::BufferCopy { src_offset: from.offset, dst_offset: offset, size: from.size };
                device.cmd_copy_buffer(cmd, from.buffer, to, &[region]);
            }
            for SubmeshUpdate { table, slot, data } in self.submesh_updates.drain(..) {
                let offset = u64::from(slot) * size_of::<SubmeshData>() as u64;
                device.cmd_update_buffer(cmd, table, offset, bytemuck::bytes_of(&data));
            }
            self.image_copies.drain(..).for_each(|copy| copy.record(context, cmd));
            context.barrier(cmd, copied, (readers, Access::SHADER_READ | Access::INDEX_READ));
        }
    }
}

impl Growth {
    /// # Safety
    /// As [`Uploads::record`].
    unsafe fn record(self, device: &ash::Device, cmd: vk::CommandBuffer) {
        let copied = self.from.as_ref().map_or(0, |old| old.size);
        // SAFETY: the caller's promise, and the new buffer is the larger.
        unsafe {
            if let Some(old) = self.from {
                let region = vk::BufferCopy::default().size(old.size);
                device.cmd_copy_buffer(cmd, old.buffer, self.to, &[region]);
            }
            device.cmd_fill_buffer(cmd, self.to, copied, vk::WHOLE_SIZE, 0);
        }
    }
}

impl ImageCopy {
    /// # Safety
    /// As [`Uploads::record`].
    unsafe fn record(self, context: &Context, cmd: vk::CommandBuffer) {
        let Self { levels, to, range } = self;
        let writable = Layout::TRANSFER_DST_OPTIMAL;
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(range.aspect_mask)
            .layer_count(range.layer_count);
        // SAFETY: the caller's promise, and the image is new and has these levels.
        unsafe {
            context.transition(cmd, to, range, [Layout::UNDEFINED, writable]);
            for (level, MipLevel { size, texels }) in (0..).zip(levels) {
                let region = vk::BufferImageCopy::default()
                    .buffer_offset(texels.offset)
                    .image_subresource(layers.mip_level(level))
                    .image_extent(vk::Extent3D { width: size, height: size, depth: 1 });
                context.device.cmd_copy_buffer_to_image(
                    cmd,
                    texels.buffer,
                    to,
                    writable,
                    &[region],
                );
            }
            context.transition(cmd, to, range, [writable, Layout::SHADER_READ_ONLY_OPTIMAL]);
        }
    }
}
