//! Drawing to a window, whose size can change at any moment.

use std::sync::Arc;

use anyhow::Context;
use ash::{khr, vk};
use cuesta_renderer::{Camera, Quality, RenderError, Renderer};
use winit::window::Window;

use super::{
    Gpu,
    attachments::{Attachments, RenderPass},
    painter::{FRAMES_IN_FLIGHT, Painter},
    panels::{Drawing, Panels},
    readback::Readback,
};
use crate::stage::Stage;

pub(crate) struct Screen {
    panels: Panels,
    painter: Painter,
    swapchains: khr::swapchain::Device,
    swapchain: vk::SwapchainKHR,
    /// `None` when the swapchain must be made again. For the world, and for the panels.
    attachments: Option<[Attachments; 2]>,
    /// The window's size when it was last made, and whether it waits for the display.
    made_for: ([u32; 2], bool),
    /// One for each frame in flight.
    acquired: Vec<vk::Semaphore>,
    /// One for each image, since only acquiring an image again shows that its present has waited.
    drawn: Vec<vk::Semaphore>,
    /// The images, if they can be copied from.
    pictures: Vec<vk::Image>,
    /// Set this to have the next frame, without its panels, left in `shot`.
    pub(crate) wants_shot: bool,
    pub(crate) shot: Option<anyhow::Result<image::RgbImage>>,
}

impl Screen {
    pub(crate) fn new(
        gpu: &Arc<Gpu>,
        samples: vk::SampleCountFlags,
        quality: Quality,
    ) -> anyhow::Result<Self> {
        // SAFETY: the device was chosen because it can present to this surface.
        let formats = unsafe {
            gpu.instance
                .surfaces()
                .get_physical_device_surface_formats(gpu.physical, gpu.instance.surface)?
        };
        let offered = |&format: &vk::Format| {
            formats.contains(&vk::SurfaceFormatKHR {
                format,
                color_space: vk::ColorSpaceKHR::SRGB_NONLINEAR,
            })
        };
        let format =
            [vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB].into_iter().find(offered);
        let format =
            format.with_context(|| format!("{}: this window has no sRGB format", gpu.name))?;
        Ok(Self {
            painter: Painter::new(
                gpu,
                RenderPass::new(gpu, format, samples, vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)?,
                quality,
            )?,
            panels: Panels::new(gpu, format)?,
            swapchains: khr::swapchain::Device::new(&gpu.instance.handle, &gpu.device),
            swapchain: vk::SwapchainKHR::null(),
            attachments: None,
            made_for: ([0; 2], true),
            acquired: Vec::new(),
            drawn: Vec::new(),
            pictures: Vec::new(),
            wants_shot: false,
            shot: None,
        })
    }

    pub(crate) fn renderer(&mut self) -> &mut Renderer {
        self.painter.renderer()
    }

    /// Draws and presents a frame. Returns false if the window could not take one just now; the
    /// renderer's uploads then simply wait.
    pub(crate) fn draw(
        &mut self,
        wanted: ([u32; 2], bool),
        stage: &Stage,
        camera_for: impl FnOnce([u32; 2]) -> Result<Camera, RenderError>,
        drawing: &Drawing,
        window: &Window,
    ) -> anyhow::Result<bool> {
        let gpu = self.painter.gpu.clone();
        self.panels.update_textures(&gpu, self.painter.pool, drawing)?;
        if self.attachments.is_none() || self.made_for != wanted {
            self.rebuild(wanted)?;
        }
        let Some([attachments, over]) = &self.attachments else { return Ok(false) };
        let extent = attachments.extent;
        let camera = camera_for([extent.width, extent.height])?;

        let acquired = [self.acquired[self.painter.wait_for_slot()?]];
        // SAFETY: the last frame that waited on this semaphore has finished.
        let image = unsafe {
            self.swapchains.acquire_next_image(
                self.swapchain,
                100_000_000,
                acquired[0],
                vk::Fence::null(),
            )
        };
        let index = match image {
            Ok((index, _)) => index,
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => return Ok(false),
            Err(error) => return self.after(error),
        };

        let cmd = self.painter.begin(stage)?;
        self.painter.paint(cmd, (attachments, index as usize), stage, &camera)?;
        let copy = std::mem::take(&mut self.wants_shot).then(|| {
            let picture =
                self.pictures.get(index as usize).context("this window cannot be read back")?;
            Readback::new(&gpu, extent).inspect(|readback| readback.record(cmd, *picture))
        });
        self.panels.record(&gpu, cmd, (over, index as usize), drawing, wanted.0[0])?;
        let drawn = [self.drawn[index as usize]];
        let info = vk::SubmitInfo::default()
            .wait_semaphores(&acquired)
            .wait_dst_stage_mask(&[vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT])
            .signal_semaphores(&drawn);
        self.painter.submit(cmd, info)?;
        if let Some(copy) = copy {
            gpu.wait_idle();
            self.shot = Some(copy.and_then(|copy| copy.image(self.painter.pass.format)));
        }

        let swapchains = [self.swapchain];
        let indices = [index];
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&drawn)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // On Wayland, presenting to a hidden window would block. After this call, winit asks for no
        // further frame until the compositor wants one.
        window.pre_present_notify();
        // SAFETY: the image was acquired, and the frame that signals `drawn` has been submitted.
        match unsafe { self.swapchains.queue_present(gpu.queue, &info) } {
            // A swapchain that is only suboptimal still works, and a resize event will follow.
            Ok(_) => Ok(true),
            Err(error) => self.after(error).map(|_| true),
        }
    }

    /// An out-of-date swapchain is made again for the next frame. Any other error is the end.
    fn after(&mut self, error: vk::Result) -> anyhow::Result<bool> {
        anyhow::ensure!(
            error == vk::Result::ERROR_OUT_OF_DATE_KHR,
            "the window cannot be drawn to: {error}"
        );
        self.painter.gpu.wait_idle();
        self.attachments = None;
        Ok(false)
    }

    fn rebuild(&mut self, (size, vsync): ([u32; 2], bool)) -> anyhow::Result<()> {
        let gpu = self.painter.gpu.clone();
        gpu.wait_idle();
        self.attachments = None;
        self.made_for = (size, vsync);

        // SAFETY: the device is idle, and the swapchain is made within the surface's capabilities.
        unsafe {
            let surface = gpu.instance.surface;
            let can = gpu
                .instance
                .surfaces()
                .get_physical_device_surface_capabilities(gpu.physical, surface)?;
            let extent = match can.current_extent.width {
                // The surface takes its size from the swapchain.
                u32::MAX => vk::Extent2D {
                    width: size[0].clamp(can.min_image_extent.width, can.max_image_extent.width),
                    height: size[1].clamp(can.min_image_extent.height, can.max_image_extent.height),
                },
                _ => can.current_extent,
            };
            if size.contains(&0) || extent.width == 0 || extent.height == 0 {
                return Ok(());
            }
            let most_images = if can.max_image_count == 0 { u32::MAX } else { can.max_image_count };
            let modes = gpu
                .instance
                .surfaces()
                .get_physical_device_surface_present_modes(gpu.physical, surface)?;
            let unpaced = [vk::PresentModeKHR::IMMEDIATE, vk::PresentModeKHR::MAILBOX];
            let mode = unpaced.into_iter().find(|mode| !vsync && modes.contains(mode));
            let copyable = can.supported_usage_flags & vk::ImageUsageFlags::TRANSFER_SRC;
            // The lowest bit is "opaque", if the surface has that.
            let alphas = can.supported_composite_alpha.as_raw();
            let info = vk::SwapchainCreateInfoKHR::default()
                .surface(surface)
                .min_image_count((can.min_image_count + 1).min(most_images))
                .image_format(self.painter.pass.format)
                .image_extent(extent)
                .image_array_layers(1)
                .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | copyable)
                .pre_transform(can.current_transform)
                .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(
                    alphas & alphas.wrapping_neg(),
                ))
                .present_mode(mode.unwrap_or(vk::PresentModeKHR::FIFO))
                .clipped(false)
                .old_swapchain(self.swapchain);
            let made = self.swapchains.create_swapchain(&info, None);
            self.swapchains.destroy_swapchain(std::mem::take(&mut self.swapchain), None);
            self.swapchain = match made {
                Ok(swapchain) => swapchain,
                Err(error) => return self.after(error).map(drop),
            };

            let images = self.swapchains.get_swapchain_images(self.swapchain)?;
            for (semaphores, count) in
                [(&mut self.acquired, FRAMES_IN_FLIGHT), (&mut self.drawn, images.len())]
            {
                semaphores
                    .drain(..)
                    .for_each(|semaphore| gpu.device.destroy_semaphore(semaphore, None));
                for _ in 0..count {
                    semaphores.push(gpu.device.create_semaphore(&Default::default(), None)?);
                }
            }
            let mut attachments = Attachments::new(&gpu, extent)?;
            attachments.add_framebuffers(&self.painter.pass, &images)?;
            let mut over = Attachments::new(&gpu, extent)?;
            over.add_with(&self.panels.pass, &images, vec![vk::ImageView::null()])?;
            self.attachments = Some([attachments, over]);
            self.pictures = if copyable.is_empty() { Vec::new() } else { images };
        }
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let gpu = &self.painter.gpu;
        gpu.wait_idle();
        self.attachments = None;
        // SAFETY: the device is idle.
        unsafe {
            self.swapchains.destroy_swapchain(self.swapchain, None);
            self.acquired
                .iter()
                .chain(&self.drawn)
                .for_each(|&semaphore| gpu.device.destroy_semaphore(semaphore, None));
        }
    }
}
