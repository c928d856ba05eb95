//! Drawing to an image that is read back.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Context;
use ash::vk;
use cuesta_mesher::Batch;
use cuesta_renderer::{Camera, Report, Stats, View};
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationScheme},
};
use image::RgbImage;

use super::{
    Gpu,
    attachments::{Attachments, RenderPass},
    painter::Painter,
};
use crate::stage::Stage;

pub(crate) struct Shot {
    pub(crate) image: RgbImage,
    pub(crate) view: View,
    pub(crate) stats: Stats,
    pub(crate) report: Report,
    /// The CPU's time in the renderer's calls.
    pub(crate) recording: Duration,
    /// From the start of recording until the GPU had finished.
    pub(crate) time: Duration,
}

/// The painter is dropped first, and waits for the device.
pub(crate) struct Offscreen {
    painter: Painter,
    attachments: Attachments,
    picture: vk::Image,
    readback: Readback,
}

impl Offscreen {
    pub(crate) fn new(
        gpu: &Arc<Gpu>,
        [width, height]: [u32; 2],
        samples: vk::SampleCountFlags,
    ) -> anyhow::Result<Self> {
        let pass = RenderPass::new(
            gpu,
            vk::Format::R8G8B8A8_SRGB,
            samples,
            vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
        )?;
        let mut attachments = Attachments::new(gpu, vk::Extent2D { width, height })?;
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        let picture = attachments.image(pass.format, vk::SampleCountFlags::TYPE_1, usage)?;
        attachments.add_framebuffers(&pass, &[picture])?;
        let readback = Readback::new(gpu, 4 * u64::from(width) * u64::from(height))?;
        Ok(Self { painter: Painter::new(gpu, pass)?, attachments, picture, readback })
    }

    /// Uploads all the batches, in as many frames as that takes, and then draws one.
    pub(crate) fn draw(
        &mut self,
        stage: &Stage,
        batches: Vec<Batch>,
        camera: &Camera,
    ) -> anyhow::Result<Shot> {
        let gpu = self.painter.gpu.clone();
        self.painter.renderer().apply(batches);
        while self.painter.renderer().stats().waiting_batches > 0 {
            let cmd = self.painter.begin(stage)?;
            self.painter.submit(cmd, vk::SubmitInfo::default())?;
        }
        gpu.wait_idle();

        let (start, extent) = (Instant::now(), self.attachments.extent);
        let cmd = self.painter.begin(stage)?;
        let view = self.painter.paint(cmd, (&self.attachments, 0), stage, camera)?;
        let recording = start.elapsed();
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .layer_count(1);
        let region =
            vk::BufferImageCopy::default().image_subresource(layers).image_extent(extent.into());
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let (layout, from, to) = (
            vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
            vk::PipelineStageFlags::TRANSFER,
            vk::PipelineStageFlags::HOST,
        );
        // SAFETY: the render pass left the picture in this layout, and the buffer is of its size.
        unsafe {
            gpu.device.cmd_copy_image_to_buffer(
                cmd,
                self.picture,
                layout,
                self.readback.buffer,
                &[region],
            );
            gpu.device.cmd_pipeline_barrier(
                cmd,
                from,
                to,
                Default::default(),
                &[to_host],
                &[],
                &[],
            );
            self.painter.submit(cmd, vk::SubmitInfo::default())?;
            gpu.device.device_wait_idle()?;
        }
        let time = start.elapsed();

        let rgba =
            self.readback.memory.mapped_slice().context("the picture cannot be read back")?;
        let rgb = rgba
            .chunks_exact(4)
            .take(extent.width as usize * extent.height as usize)
            .flat_map(|p| [p[0], p[1], p[2]]);
        let image = RgbImage::from_vec(extent.width, extent.height, rgb.collect())
            .context("the picture is incomplete")?;
        // SAFETY: the device is idle.
        let report = unsafe { self.painter.renderer().reports_when_idle() }
            .first()
            .copied()
            .unwrap_or_default();
        Ok(Shot { image, view, report, recording, stats: self.painter.renderer().stats(), time })
    }
}

/// A buffer that the GPU copies to and the CPU reads.
pub(super) struct Readback {
    gpu: Arc<Gpu>,
    pub(super) buffer: vk::Buffer,
    memory: Allocation,
}

impl Readback {
    pub(super) fn new(gpu: &Arc<Gpu>, size: u64) -> anyhow::Result<Self> {
        let info =
            vk::BufferCreateInfo::default().size(size).usage(vk::BufferUsageFlags::TRANSFER_DST);
        // SAFETY: the memory is made to the new buffer's requirements, and bound once.
        unsafe {
            let buffer = gpu.device.create_buffer(&info, None)?;
            let mut this = Self { gpu: gpu.clone(), buffer, memory: Allocation::default() };
            let (needs, scheme) = (
                gpu.device.get_buffer_memory_requirements(buffer),
                AllocationScheme::DedicatedBuffer(buffer),
            );
            this.memory = gpu.allocate("picture", needs, MemoryLocation::GpuToCpu, scheme)?;
            gpu.device.bind_buffer_memory(buffer, this.memory.memory(), this.memory.offset())?;
            Ok(this)
        }
    }
}

impl Drop for Readback {
    fn drop(&mut self) {
        // SAFETY: its owner has waited for the device.
        unsafe { self.gpu.device.destroy_buffer(self.buffer, None) };
        self.gpu.free(&mut self.memory);
    }
}
