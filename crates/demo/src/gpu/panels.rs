//! Draws egui's panels over a finished picture.
//!
//! egui's renderer takes one sample a pixel and the first subpass, so it has a render pass of its own.

use std::{collections::HashMap, sync::Arc};

use ash::vk;
use egui::{ColorImage, ImageData, epaint::ImageDelta};
use egui_ash_renderer::{Options, RenderMode, Renderer, allocator::GpuAllocator};

use super::{
    Gpu,
    attachments::{Attachments, RenderPass},
    painter::FRAMES_IN_FLIGHT,
};

/// What egui made of one frame.
#[derive(Default)]
pub(crate) struct Drawing {
    pub(crate) primitives: Vec<egui::ClippedPrimitive>,
    pub(crate) pixels_per_point: f32,
    pub(crate) textures: egui::TexturesDelta,
}

impl Drop for Drawing {
    fn drop(&mut self) {
        self.textures.clear();
    }
}

pub(super) struct Panels {
    renderer: Renderer<GpuAllocator>,
    pub(super) pass: RenderPass,
    /// egui's renderer patches a texture through an undefined layout, in which a GPU may lose the rest
    /// of it. So they are patched here, and uploaded whole.
    images: HashMap<egui::TextureId, Arc<ColorImage>>,
    /// Textures that the last frame was the last to use.
    unused: Vec<egui::TextureId>,
}

impl Panels {
    pub(super) fn new(gpu: &Arc<Gpu>, format: vk::Format) -> anyhow::Result<Self> {
        let pass = RenderPass::over_picture(gpu, format)?;
        let options = Options {
            in_flight_frames: FRAMES_IN_FLIGHT,
            srgb_framebuffer: true,
            ..Options::default()
        };
        let mode = RenderMode::RenderPass(pass.handle);
        let renderer = Renderer::with_gpu_allocator(
            gpu.allocator.clone(),
            (*gpu.device).clone(),
            mode,
            options,
        )?;
        Ok(Self { renderer, pass, images: HashMap::new(), unused: Vec::new() })
    }

    /// Textures change rarely, so it simply waits for the frames that may be using them.
    pub(super) fn update_textures(
        &mut self,
        gpu: &Gpu,
        pool: vk::CommandPool,
        drawing: &Drawing,
    ) -> anyhow::Result<()> {
        if !drawing.textures.set.is_empty() || !self.unused.is_empty() {
            gpu.wait_idle();
        }
        for id in self.unused.drain(..) {
            self.images.remove(&id);
            self.renderer.free_texture(id)?;
        }
        for (&id, deltas) in &drawing.textures.set {
            let Some(last) = deltas.last() else { continue };
            let image = self.images.entry(id).or_default();
            deltas.iter().for_each(|delta| patch(image, delta));
            let whole = ImageDelta::full(ImageData::Color(image.clone()), last.options);
            self.renderer.set_texture(gpu.queue, pool, id, &whole)?;
        }
        self.unused.extend(&drawing.textures.free);
        Ok(())
    }

    pub(super) fn record(
        &mut self,
        gpu: &Gpu,
        cmd: vk::CommandBuffer,
        (attachments, index): (&Attachments, usize),
        drawing: &Drawing,
        window_width: u32,
    ) -> anyhow::Result<()> {
        // After a move between a Retina display and another, macOS leaves the surface at its old scale.
        let stretch = attachments.extent.width as f32 / window_width.max(1) as f32;
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(self.pass.handle)
            .framebuffer(attachments.framebuffers[index])
            .render_area(attachments.extent.into());
        // SAFETY: `cmd` is recording, and the framebuffer is of this pass.
        unsafe {
            gpu.device.cmd_begin_render_pass(cmd, &info, vk::SubpassContents::INLINE);
            let drawn = self.renderer.cmd_draw(
                cmd,
                attachments.extent,
                drawing.pixels_per_point * stretch,
                &drawing.primitives,
            );
            gpu.device.cmd_end_render_pass(cmd);
            Ok(drawn?)
        }
    }
}

fn patch(image: &mut Arc<ColorImage>, delta: &ImageDelta) {
    let ImageData::Color(new) = &delta.image;
    let Some([x, y]) = delta.pos else { return image.clone_from(new) };
    let width = image.width();
    let image = Arc::make_mut(image);
    for (y, row) in (y..).zip(new.pixels.chunks(new.width().max(1))) {
        image.pixels[y * width + x..][..row.len()].copy_from_slice(row);
    }
}
