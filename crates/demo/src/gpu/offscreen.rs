//! Drawing to an image that is read back.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use ash::vk;
use cuesta_mesher::Batch;
use cuesta_renderer::{Camera, Quality, RendererStats, Report, View};
use image::RgbImage;

use super::{
    Gpu,
    attachments::{Attachments, RenderPass},
    painter::Painter,
    readback::Readback,
};
use crate::stage::Stage;

pub(crate) struct Shot {
    pub(crate) image: RgbImage,
    pub(crate) view: View,
    pub(crate) stats: RendererStats,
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
        quality: Quality,
    ) -> anyhow::Result<Self> {
        let pass = RenderPass::new(
            gpu,
            vk::Format::R8G8B8A8_SRGB,
            samples,
            vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
        )?;
        let mut attachments = Attachments::new(gpu, vk::Extent2D { width, height })?;
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        let picture = attachments.image(pass.format, vk::SampleCountFlags::TYPE_1, usage)?;
        attachments.add_framebuffers(&pass, &[picture])?;
        let readback = Readback::new(gpu, attachments.extent)?;
        Ok(Self { painter: Painter::new(gpu, pass, quality)?, attachments, picture, readback })
    }

    pub(crate) fn redraw_shadows(&mut self) {
        self.painter.renderer().redraw_shadows();
    }

    /// Uploads all the batches, in as many frames as that takes, and then draws one.
    pub(crate) fn draw(
        &mut self,
        stage: &Stage,
        batches: Vec<Batch>,
        camera: &Camera,
    ) -> anyhow::Result<Shot> {
        self.painter.renderer().apply(batches);
        while self.painter.renderer().stats().waiting_batches > 0 {
            let cmd = self.painter.begin(stage)?;
            self.painter.submit(cmd, vk::SubmitInfo::default())?;
        }
        self.frame(stage, Vec::new(), camera)
    }

    /// One frame, as a window would draw it: batches that are over its budget wait.
    pub(crate) fn frame(
        &mut self,
        stage: &Stage,
        batches: Vec<Batch>,
        camera: &Camera,
    ) -> anyhow::Result<Shot> {
        let gpu = self.painter.gpu.clone();
        self.painter.renderer().apply(batches);
        gpu.wait_idle();

        let start = Instant::now();
        let cmd = self.painter.begin(stage)?;
        let view = self.painter.paint(cmd, (&self.attachments, 0), stage, camera)?;
        let recording = start.elapsed();
        self.readback.record(cmd, self.picture);
        self.painter.submit(cmd, vk::SubmitInfo::default())?;
        // SAFETY: only this thread uses the queue.
        unsafe { gpu.device.device_wait_idle()? };
        let time = start.elapsed();
        let image = self.readback.image(self.painter.pass.format)?;
        // SAFETY: the device is idle.
        let report = unsafe { self.painter.renderer().reports_when_idle() }
            .first()
            .copied()
            .unwrap_or_default();
        Ok(Shot { image, view, report, recording, stats: self.painter.renderer().stats(), time })
    }
}
