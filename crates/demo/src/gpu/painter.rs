//! The frame loop round the renderer, which is the same for a window and for a file.

use std::sync::Arc;

use ash::vk;
use cuesta_renderer::{Camera, Quality, Renderer, RendererOptions, Target, View};

use super::{
    Gpu,
    attachments::{Attachments, DEPTH, RenderPass},
};
use crate::stage::Stage;

pub(super) const FRAMES_IN_FLIGHT: usize = 2;

pub(super) struct Painter {
    pub(super) gpu: Arc<Gpu>,
    pub(super) pass: RenderPass,
    /// `None` only while it is being destroyed.
    renderer: Option<Renderer>,
    pub(super) pool: vk::CommandPool,
    commands: Vec<vk::CommandBuffer>,
    fences: Vec<vk::Fence>,
    frame: u64,
}

impl Painter {
    pub(super) fn new(gpu: &Arc<Gpu>, pass: RenderPass, quality: Quality) -> anyhow::Result<Self> {
        let target = Target::new(pass.format, DEPTH).samples(pass.samples).subpass(pass.handle, 0);
        let options = RendererOptions::new(target)
            .frames_in_flight(FRAMES_IN_FLIGHT)
            .quality(quality)
            .fit_to_scene(true)
            .allocator(gpu.allocator.clone())
            .enabled_features(&gpu.features)
            .debug_names(gpu.instance.validates());
        // SAFETY: `Gpu` enabled the required features, and outlives the painter.
        unsafe {
            let renderer =
                Some(Renderer::new(&gpu.instance.handle, gpu.physical, &gpu.device, options)?);
            let (pool, commands, fences) = Default::default();
            let mut painter =
                Self { gpu: gpu.clone(), pass, renderer, pool, commands, fences, frame: 0 };

            let flags = vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER;
            let info = vk::CommandPoolCreateInfo::default()
                .queue_family_index(gpu.queue_family)
                .flags(flags);
            painter.pool = gpu.device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(painter.pool);
            painter.commands = gpu
                .device
                .allocate_command_buffers(&info.command_buffer_count(FRAMES_IN_FLIGHT as u32))?;
            for _ in 0..FRAMES_IN_FLIGHT {
                let info = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
                painter.fences.push(gpu.device.create_fence(&info, None)?);
            }
            Ok(painter)
        }
    }

    pub(super) fn renderer(&mut self) -> &mut Renderer {
        self.renderer.as_mut().expect("the painter is alive")
    }

    /// Waits until the next frame's slot is free, and returns its number.
    pub(super) fn wait_for_slot(&self) -> anyhow::Result<usize> {
        let slot = self.frame as usize % FRAMES_IN_FLIGHT;
        // SAFETY: the fence is signalled, or has been submitted.
        unsafe { self.gpu.device.wait_for_fences(&[self.fences[slot]], true, u64::MAX)? };
        Ok(slot)
    }

    /// Starts a frame's command buffer with the renderer's uploads.
    pub(super) fn begin(&mut self, stage: &Stage) -> anyhow::Result<vk::CommandBuffer> {
        let cmd = self.commands[self.wait_for_slot()?];
        let frame = self.frame;
        stage.describe(self.renderer());
        let info = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the slot's last frame has finished. After an error the program draws no more.
        unsafe {
            self.gpu.device.begin_command_buffer(cmd, &info)?;
            self.renderer().cmd_upload(cmd, frame)?;
        }
        Ok(cmd)
    }

    /// Records the render pass into one of the framebuffers.
    pub(super) fn paint(
        &mut self,
        cmd: vk::CommandBuffer,
        (attachments, index): (&Attachments, usize),
        stage: &Stage,
        camera: &Camera,
    ) -> anyhow::Result<View> {
        let [r, g, b] = stage.background.unwrap_or_default();
        let float32 = cuesta_world::srgb::decode([r, g, b, 255]).into();
        let color = vk::ClearValue { color: vk::ClearColorValue { float32 } };
        let clears = [color, vk::ClearValue { depth_stencil: Default::default() }, color];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(self.pass.handle)
            .framebuffer(attachments.framebuffers[index])
            .render_area(attachments.extent.into())
            .clear_values(&clears);
        // SAFETY: `cmd` came from `begin`, and the renderer was made for this render pass.
        unsafe {
            let view = self.renderer().cmd_prepare(cmd, camera)?;
            self.gpu.device.cmd_begin_render_pass(cmd, &info, vk::SubpassContents::INLINE);
            for &pass in stage.passes() {
                self.renderer().cmd_draw(cmd, &view, pass)?;
            }
            self.gpu.device.cmd_end_render_pass(cmd);
            Ok(view)
        }
    }

    /// Ends and submits the frame. `info` has the semaphores, if there are any.
    pub(super) fn submit(
        &mut self,
        cmd: vk::CommandBuffer,
        info: vk::SubmitInfo,
    ) -> anyhow::Result<()> {
        let fence = self.fences[self.frame as usize % FRAMES_IN_FLIGHT];
        self.frame += 1;
        // SAFETY: `cmd` came from `begin`, which waited for this fence.
        unsafe {
            self.gpu.device.end_command_buffer(cmd)?;
            self.gpu.device.reset_fences(&[fence])?;
            Ok(self.gpu.device.queue_submit(
                self.gpu.queue,
                &[info.command_buffers(&[cmd])],
                fence,
            )?)
        }
    }
}

impl Drop for Painter {
    fn drop(&mut self) {
        self.gpu.wait_idle();
        // SAFETY: the device is idle.
        unsafe {
            self.gpu.device.destroy_command_pool(self.pool, None);
            self.fences.iter().for_each(|&fence| self.gpu.device.destroy_fence(fence, None));
            self.renderer.take().into_iter().for_each(|renderer| renderer.destroy());
        }
    }
}
