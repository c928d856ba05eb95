//! Beginning a frame: freeing what finished frames were using, and uploading what is new.
#![allow(unsafe_code, reason = "Vulkan calls")]

use ash::vk;

use super::State;
use crate::{
    error::{RenderError, Result},
    gpu::UploadContext,
    scene::{Blocks, GridBoxMesh, index_buffer},
};

impl State {
    /// # Safety
    /// As [`Renderer::cmd_upload`](crate::Renderer::cmd_upload).
    pub(crate) unsafe fn upload(&mut self, cmd: vk::CommandBuffer, frame: u64) -> Result<()> {
        if let Some(last) = self.frame.filter(|&last| frame <= last) {
            return Err(RenderError::FrameOrder { last, given: frame });
        }
        // SAFETY: the host's promise about frames in flight.
        unsafe { self.read_reports(frame) };
        if self.is_lost {
            return Err(RenderError::DeviceLost);
        }
        // SAFETY: the caller's promise.
        unsafe { self.shadows.make_readable(&self.context, cmd) };
        self.frame = Some(frame);
        self.recycle_slot(frame);

        // What was staged before an error is still recorded.
        let index = self.slot_of(frame);
        let result = self.stage(index);
        self.shadows.follow(&mut self.meshes);
        let slot = &mut self.slots[index];
        slot.retired.append(&mut self.meshes.retired);
        self.meshes.flush(&mut slot.uploads);
        // SAFETY: the caller's promise. A copy's target is retired no sooner than this frame.
        unsafe { slot.uploads.record(&self.context, cmd) };
        result
    }

    /// Takes over the slot of a frame that has finished, and frees what that frame kept alive.
    fn recycle_slot(&mut self, frame: u64) {
        let index = self.slot_of(frame);
        let slot = &mut self.slots[index];
        slot.frame = frame;
        slot.views_used = 0;
        slot.deletion_queue.flush();
        slot.deletion_queue.append(&mut self.next_deletion_queue);
        slot.retired.drain(..).for_each(|mesh| self.meshes.free(mesh));
        self.meshes.trim(&mut slot.deletion_queue);
        slot.uploads.reset();
    }

    /// Stages all that is to be uploaded in a frame. Meshes come last, since they are what runs out.
    fn stage(&mut self, slot: usize) -> Result<()> {
        let slot = &mut self.slots[slot];
        let upload = &mut UploadContext {
            context: &self.context,
            page_layout: &self.layouts.page,
            uploads: &mut slot.uploads,
            deletion_queue: &mut slot.deletion_queue,
        };
        if self.indices.is_none() {
            self.indices = Some(index_buffer(upload)?);
        }
        if self.blocks.as_ref().is_none_or(|blocks| !blocks.is_for(&self.registry)) {
            let blocks = Blocks::new(upload, &self.registry, self.blocks.as_ref())?;
            upload.deletion_queue.push(self.blocks.replace(blocks));
        }
        let shape = self.settings.table.map(|table| table.shape);
        if shape != self.grid_box.as_ref().map(|mesh| mesh.shape) {
            let mesh = shape.map(|shape| GridBoxMesh::new(upload, shape)).transpose()?;
            upload.deletion_queue.push(std::mem::replace(&mut self.grid_box, mesh));
        }
        self.meshes.upload(upload, self.upload_budget)
    }
}
