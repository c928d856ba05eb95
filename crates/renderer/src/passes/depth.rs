//! A render pass of the renderer's own, which draws depth for a shader to read afterwards.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};

use super::PipelineSet;
use crate::{
    error::Result,
    gpu::{Context, Image, Layouts, Owned},
    settings::{Depth, Target},
};

pub(crate) const FORMAT: vk::Format = vk::Format::D32_SFLOAT;

pub(crate) struct DepthPass {
    pub(crate) pipelines: PipelineSet,
    pub(crate) pass: Owned<vk::RenderPass>,
}

/// An image for a [`DepthPass`] to draw in.
pub(crate) struct DepthImage {
    layers: Vec<Attachment>,
    pub(crate) image: Image,
    pub(crate) size: [u32; 2],
    pub(crate) samples: vk::SampleCountFlags,
}

/// One layer of a [`DepthImage`].
struct Attachment {
    framebuffer: Owned<vk::Framebuffer>,
    _view: Owned<vk::ImageView>,
}

/// It clears depth, and leaves it ready for shaders to read.
fn render_pass(
    context: &Arc<Context>,
    samples: vk::SampleCountFlags,
) -> Result<Owned<vk::RenderPass>> {
    let attachments = [vk::AttachmentDescription::default()
        .format(FORMAT)
        .samples(samples)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
        .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
        .final_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)];
    let reference = vk::AttachmentReference {
        attachment: 0,
        layout: vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    };
    let subpasses = [vk::SubpassDescription::default().depth_stencil_attachment(&reference)];
    let tests = Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS;
    let readers = Stage::COMPUTE_SHADER | Stage::FRAGMENT_SHADER;
    let written =
        vk::SubpassDependency::default().src_access_mask(Access::DEPTH_STENCIL_ATTACHMENT_WRITE);
    let dependencies = [
        written
            .src_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(tests | readers)
            .dst_stage_mask(tests)
            .dst_access_mask(
                Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
            ),
        written
            .dst_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(tests)
            .dst_stage_mask(readers)
            .dst_access_mask(Access::SHADER_READ),
    ];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    // SAFETY: the one reference is to the one attachment.
    let pass =
        unsafe { context.device.create_render_pass(&info.dependencies(&dependencies), None)? };
    Ok(context.own(pass, "cuesta depth"))
}

impl DepthPass {
    pub(crate) fn new(
        context: &Arc<Context>,
        layouts: &Layouts,
        samples: vk::SampleCountFlags,
        depth: Depth,
    ) -> Result<Self> {
        let pass = render_pass(context, samples)?;
        let target =
            Target::depth_only(FORMAT).samples(samples).depth(depth).subpass(pass.handle, 0);
        Ok(Self { pipelines: PipelineSet::new(context, layouts, target)?, pass })
    }

    pub(crate) fn new_image(&self, name: &str, size: [u32; 2], layers: u32) -> Result<DepthImage> {
        let context = &self.pass.context;
        let samples = self.pipelines.target.samples;
        let image = Image::depth(context, name, FORMAT, size, samples, layers)?;
        let layer = |layer| {
            let view = image.layer(name, FORMAT, layer)?;
            let info = vk::FramebufferCreateInfo::default()
                .render_pass(self.pass.handle)
                .width(size[0])
                .height(size[1]);
            // SAFETY: the image is of the pass's format and samples, and of this size.
            let framebuffer = unsafe {
                context
                    .device
                    .create_framebuffer(&info.layers(1).attachments(&[view.handle]), None)?
            };
            Ok(Attachment { framebuffer: context.own(framebuffer, name), _view: view })
        };
        Ok(DepthImage {
            layers: (0..layers).map(layer).collect::<Result<_>>()?,
            image,
            size,
            samples,
        })
    }

    /// Clears a layer of an image and calls `draw` within the pass.
    ///
    /// # Safety
    /// `cmd` is recording outside a pass, and the image has the pass's samples.
    pub(crate) unsafe fn record(
        &self,
        cmd: vk::CommandBuffer,
        image: &DepthImage,
        layer: usize,
        draw: impl FnOnce(),
    ) {
        let device = &self.pass.context.device;
        let [width, height] = image.size;
        let depth = if self.pipelines.target.depth == Depth::Reversed { 0.0 } else { 1.0 };
        let clears =
            [vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } }];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(self.pass.handle)
            .framebuffer(image.layers[layer].framebuffer.handle)
            .render_area(vk::Extent2D { width, height }.into())
            .clear_values(&clears);
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_begin_render_pass(cmd, &info, vk::SubpassContents::INLINE);
            draw();
            device.cmd_end_render_pass(cmd);
        }
    }
}
