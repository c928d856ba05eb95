//! The renderer's own render passes, which draw an image for a shader to read afterwards.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};

use super::{PipelineSet, Role};
use crate::{
    error::Result,
    gpu::{Context, Image, Layouts, Owned},
    settings::{Depth, Target},
};

pub(crate) const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
/// Of a reflection. Every device can draw it and filter it.
const COLOR_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

pub(crate) struct OffscreenPass {
    pub(crate) pipelines: PipelineSet,
    /// It clears its area. For shadows, the rest of the image stays as it was.
    pub(crate) pass: Owned<vk::RenderPass>,
    /// For shadows, the same without clearing.
    resumed: Option<Owned<vk::RenderPass>>,
}

/// An image for an [`OffscreenPass`] to draw in.
pub(crate) struct OffscreenImage {
    layers: Vec<Framebuffer>,
    pub(crate) depth: Image,
    pub(crate) color: Option<Image>,
    pub(crate) size: [u32; 2],
    pub(crate) samples: vk::SampleCountFlags,
}

/// One layer of an [`OffscreenImage`].
struct Framebuffer {
    framebuffer: Owned<vk::Framebuffer>,
    _depth: Owned<vk::ImageView>,
}

/// Where a pass draws.
#[derive(Clone, Copy)]
pub(crate) struct Area<'a> {
    pub(crate) image: &'a OffscreenImage,
    pub(crate) layer: usize,
    pub(crate) rect: vk::Rect2D,
}

impl OffscreenImage {
    pub(crate) fn whole(&self) -> Area<'_> {
        let [width, height] = self.size;
        Area { image: self, layer: 0, rect: vk::Extent2D { width, height }.into() }
    }

    pub(crate) fn layers(&self) -> usize {
        self.layers.len()
    }
}

/// Attachment 0 is depth, and a reflection has its colour after that. All are left ready for shaders to read.
fn render_pass(
    context: &Arc<Context>,
    role: Role,
    samples: vk::SampleCountFlags,
    load_op: vk::AttachmentLoadOp,
) -> Result<Owned<vk::RenderPass>> {
    let readable = Layout::SHADER_READ_ONLY_OPTIMAL;
    let depth = vk::AttachmentDescription::default()
        .format(DEPTH_FORMAT)
        .samples(samples)
        .load_op(load_op)
        .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
        .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
        .initial_layout(if role == Role::Shadows { readable } else { Layout::UNDEFINED })
        .final_layout(readable);
    let attachments = [depth, depth.format(COLOR_FORMAT)];
    let color_count = usize::from(role == Role::Reflection);
    let as_depth =
        vk::AttachmentReference { attachment: 0, layout: Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL };
    let as_color =
        [vk::AttachmentReference { attachment: 1, layout: Layout::COLOR_ATTACHMENT_OPTIMAL }];
    let subpasses = [vk::SubpassDescription::default()
        .depth_stencil_attachment(&as_depth)
        .color_attachments(&as_color[..color_count])];

    let drawing =
        Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS | Stage::COLOR_ATTACHMENT_OUTPUT;
    let readers = Stage::COMPUTE_SHADER | Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER;
    let writes = Access::DEPTH_STENCIL_ATTACHMENT_WRITE | Access::COLOR_ATTACHMENT_WRITE;
    let written = vk::SubpassDependency::default().src_access_mask(writes);
    let dependencies = [
        written
            .src_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(drawing | readers)
            .dst_stage_mask(drawing)
            .dst_access_mask(Access::DEPTH_STENCIL_ATTACHMENT_READ | writes),
        written
            .dst_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(drawing)
            .dst_stage_mask(readers)
            .dst_access_mask(Access::SHADER_READ),
    ];
    let info = vk::RenderPassCreateInfo::default()
        .attachments(&attachments[..1 + color_count])
        .subpasses(&subpasses)
        .dependencies(&dependencies);
    // SAFETY: each reference is to an attachment in the list.
    let pass = unsafe { context.device.create_render_pass(&info, None)? };
    Ok(context.own(pass, &format!("cuesta {role:?}")))
}

impl OffscreenPass {
    pub(crate) fn new(
        context: &Arc<Context>,
        layouts: &Layouts,
        role: Role,
        samples: vk::SampleCountFlags,
        depth: Depth,
    ) -> Result<Self> {
        let pass = render_pass(context, role, samples, vk::AttachmentLoadOp::CLEAR)?;
        let resume = || render_pass(context, role, samples, vk::AttachmentLoadOp::LOAD);
        let resumed = (role == Role::Shadows).then(resume).transpose()?;
        let target = match role {
            Role::Reflection => Target::new(COLOR_FORMAT, DEPTH_FORMAT).linear_hdr(),
            _ => Target::depth_only(DEPTH_FORMAT),
        };
        let target = target.samples(samples).depth(depth).subpass(pass.handle, 0);
        Ok(Self { pipelines: PipelineSet::new(context, layouts, target, role)?, pass, resumed })
    }

    /// With a number of `layers`, shaders see it as an array.
    pub(crate) fn new_image(
        &self,
        name: &str,
        size: [u32; 2],
        layers: Option<u32>,
    ) -> Result<OffscreenImage> {
        let context = &self.pass.context;
        let target = &self.pipelines.target;
        let samples = target.samples;
        let attachment = |&format| Image::attachment(context, name, format, size, samples, layers);
        let depth = attachment(&DEPTH_FORMAT)?;
        let color = target.colors().first().map(attachment).transpose()?;
        let framebuffer = |layer| {
            let view = depth.layer(name, DEPTH_FORMAT, layer)?;
            let views: Vec<_> =
                std::iter::once(view.handle).chain(color.iter().map(|it| it.view.handle)).collect();
            let info = vk::FramebufferCreateInfo::default()
                .render_pass(self.pass.handle)
                .attachments(&views)
                .width(size[0])
                .height(size[1])
                .layers(1);
            // SAFETY: the images are of the pass's formats and samples, and of this size.
            let framebuffer = unsafe { context.device.create_framebuffer(&info, None)? };
            Ok(Framebuffer { framebuffer: context.own(framebuffer, name), _depth: view })
        };
        let layers = (0..layers.unwrap_or(1)).map(framebuffer).collect::<Result<_>>()?;
        Ok(OffscreenImage { layers, depth, color, size, samples })
    }

    /// Clears an area and calls `draw` within the pass.
    ///
    /// # Safety
    /// `cmd` is recording outside a pass, and the image was made by a pass of this role and these samples.
    pub(crate) unsafe fn record(&self, cmd: vk::CommandBuffer, area: Area, draw: impl FnOnce()) {
        // SAFETY: the caller's promise.
        unsafe { self.record_in(&self.pass, cmd, area, draw) };
    }

    /// The same without clearing, for shadows.
    ///
    /// # Safety
    /// As [`OffscreenPass::record`].
    pub(crate) unsafe fn resume(&self, cmd: vk::CommandBuffer, area: Area, draw: impl FnOnce()) {
        let pass = self.resumed.as_ref().expect("only shadows are resumed");
        // SAFETY: the caller's promise, and the two passes are compatible.
        unsafe { self.record_in(pass, cmd, area, draw) };
    }

    unsafe fn record_in(
        &self,
        pass: &Owned<vk::RenderPass>,
        cmd: vk::CommandBuffer,
        area: Area,
        draw: impl FnOnce(),
    ) {
        let device = &pass.context.device;
        let depth = if self.pipelines.target.depth == Depth::Reversed { 0.0 } else { 1.0 };
        let depth_stencil = vk::ClearDepthStencilValue { depth, stencil: 0 };
        let clears = [vk::ClearValue { depth_stencil }, vk::ClearValue::default()];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(pass.handle)
            .framebuffer(area.image.layers[area.layer].framebuffer.handle)
            .render_area(area.rect)
            .clear_values(&clears[..1 + usize::from(area.image.color.is_some())]);
        // SAFETY: as for the callers.
        unsafe {
            device.cmd_begin_render_pass(cmd, &info, vk::SubpassContents::INLINE);
            draw();
            device.cmd_end_render_pass(cmd);
        }
    }
}
