//! From wgpu's objects to the Vulkan handles under them.

use anyhow::{Context, Result};
use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use cuesta_renderer::{Camera, Pass, Renderer, RendererOptions, Target};
use wgpu::hal::api::Vulkan;

use crate::SIZE;

/// A renderer, and a render pass that goes on drawing in wgpu's colour and depth textures.
pub(crate) struct Bridge {
    pub(crate) renderer: Renderer,
    device: ash::Device,
    pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
    frame: u64,
}

impl Bridge {
    pub(crate) fn new(device: &wgpu::Device, views: &[wgpu::TextureView; 2]) -> Result<Self> {
        // These are the layouts that wgpu keeps attachments in.
        let kinds = [
            (vk::Format::R8G8B8A8_SRGB, vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL),
            (vk::Format::D32_SFLOAT, vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL),
        ];
        let loaded = vk::AttachmentDescription::default().samples(vk::SampleCountFlags::TYPE_1);
        let attachments = kinds.map(|(format, layout)| {
            loaded.format(format).initial_layout(layout).final_layout(layout)
        });
        let [color, depth] = [0, 1].map(|index| {
            [vk::AttachmentReference { attachment: index as u32, layout: kinds[index].1 }]
        });
        let subpasses = [vk::SubpassDescription::default()
            .color_attachments(&color)
            .depth_stencil_attachment(&depth[0])];
        // wgpu does not know of this pass, so it orders itself after wgpu's and before.
        let ordered = vk::SubpassDependency::default()
            .src_stage_mask(Stage::ALL_GRAPHICS)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_stage_mask(Stage::ALL_GRAPHICS)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE);
        let dependencies =
            [ordered.src_subpass(vk::SUBPASS_EXTERNAL), ordered.dst_subpass(vk::SUBPASS_EXTERNAL)];
        let info = vk::RenderPassCreateInfo::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&dependencies);
        // SAFETY: the handles are only borrowed, and the app keeps their owners until `destroy`.
        unsafe {
            let hal = device.as_hal::<Vulkan>().context("wgpu is not running on Vulkan")?;
            let device = hal.raw_device().clone();
            let instance = hal.shared_instance().raw_instance();
            let views: Vec<_> = views
                .iter()
                .filter_map(|view| Some(view.as_hal::<Vulkan>()?.raw_handle()))
                .collect();
            let pass = device.create_render_pass(&info, None)?;
            let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views);
            let framebuffer = device
                .create_framebuffer(&info.width(SIZE.width).height(SIZE.height).layers(1), None)?;
            let options =
                RendererOptions::new(Target::new(kinds[0].0, kinds[1].0).subpass(pass, 0))
                    .frames_in_flight(1);
            let renderer = Renderer::new(instance, hal.raw_physical_device(), &device, options)?;
            Ok(Self { renderer, device, pass, framebuffer, frame: 0 })
        }
    }

    /// # Safety
    /// The encoder is new, and is submitted after a pass of wgpu's on both textures. The last frame
    /// has finished.
    pub(crate) unsafe fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        camera: &Camera,
    ) -> Result<()> {
        let area = vk::Extent2D { width: SIZE.width, height: SIZE.height };
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(self.pass)
            .framebuffer(self.framebuffer)
            .render_area(area.into());
        self.frame += 1;
        // SAFETY: the caller's promise.
        unsafe {
            encoder.as_hal_mut::<Vulkan, _, _>(|encoder| {
                let cmd = encoder.context("wgpu is not running on Vulkan")?.raw_handle();
                self.renderer.cmd_upload(cmd, self.frame)?;
                let view = self.renderer.cmd_prepare(cmd, camera)?;
                self.device.cmd_begin_render_pass(cmd, &info, vk::SubpassContents::INLINE);
                let drawn = Pass::ALL
                    .into_iter()
                    .try_for_each(|pass| self.renderer.cmd_draw(cmd, &view, pass));
                self.device.cmd_end_render_pass(cmd);
                Ok(drawn?)
            })
        }
    }

    /// # Safety
    /// The device is idle.
    pub(crate) unsafe fn destroy(self) {
        // SAFETY: the caller's promise.
        unsafe {
            self.renderer.destroy();
            self.device.destroy_framebuffer(self.framebuffer, None);
            self.device.destroy_render_pass(self.pass, None);
        }
    }
}
