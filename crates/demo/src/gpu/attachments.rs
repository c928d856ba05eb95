//! The images that a frame is drawn in, and the render pass over them.

use std::sync::Arc;

use anyhow::ensure;
use ash::vk;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationScheme},
};

use super::Gpu;

/// Every desktop device has this, and reversed depth needs its floats.
pub(super) const DEPTH: vk::Format = vk::Format::D32_SFLOAT;

/// Attachment 0 is the picture and 1 the depth. With MSAA, 2 is drawn in and resolved to 0.
pub(super) struct RenderPass {
    gpu: Arc<Gpu>,
    pub(super) handle: vk::RenderPass,
    pub(super) format: vk::Format,
    pub(super) samples: vk::SampleCountFlags,
}

impl RenderPass {
    /// The picture ends in `final_layout`, ready to be drawn over or copied.
    pub(super) fn new(
        gpu: &Arc<Gpu>,
        format: vk::Format,
        samples: vk::SampleCountFlags,
        final_layout: vk::ImageLayout,
    ) -> anyhow::Result<Self> {
        use vk::{AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};

        let resolves = samples != vk::SampleCountFlags::TYPE_1;
        let as_color = Layout::COLOR_ATTACHMENT_OPTIMAL;
        let as_depth = Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
        let scratch = vk::AttachmentDescription::default()
            .samples(samples)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .store_op(vk::AttachmentStoreOp::DONT_CARE)
            .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
            .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE);
        let picture = scratch
            .format(format)
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(if resolves {
                vk::AttachmentLoadOp::DONT_CARE
            } else {
                vk::AttachmentLoadOp::CLEAR
            })
            .store_op(vk::AttachmentStoreOp::STORE)
            .final_layout(final_layout);
        let attachments = [
            picture,
            scratch.format(DEPTH).final_layout(as_depth),
            scratch.format(format).final_layout(as_color),
        ];

        let reference = |attachment, layout| [vk::AttachmentReference { attachment, layout }];
        let picture = reference(0, as_color);
        let [depth] = reference(1, as_depth);
        let multisampled = reference(2, as_color);
        let subpass = vk::SubpassDescription::default().depth_stencil_attachment(&depth);
        let subpasses = [match resolves {
            true => subpass.color_attachments(&multisampled).resolve_attachments(&picture),
            false => subpass.color_attachments(&picture),
        }];

        // Frames in flight share the depth and MSAA images, so each waits for the one before.
        let stages = Stage::COLOR_ATTACHMENT_OUTPUT
            | Stage::EARLY_FRAGMENT_TESTS
            | Stage::LATE_FRAGMENT_TESTS;
        let writes = Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE;
        let reads = Access::COLOR_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_READ;
        let after_writes =
            vk::SubpassDependency::default().src_stage_mask(stages).src_access_mask(writes);
        let dependencies = [
            after_writes
                .src_subpass(vk::SUBPASS_EXTERNAL)
                .dst_stage_mask(stages)
                .dst_access_mask(reads | writes),
            after_writes
                .dst_subpass(vk::SUBPASS_EXTERNAL)
                .dst_stage_mask(Stage::TRANSFER | stages)
                .dst_access_mask(Access::TRANSFER_READ | reads | writes),
        ];
        let info = vk::RenderPassCreateInfo::default()
            .attachments(&attachments[..2 + usize::from(resolves)])
            .subpasses(&subpasses)
            .dependencies(&dependencies);
        // SAFETY: every reference is to an attachment in the list.
        let handle = unsafe { gpu.device.create_render_pass(&info, None)? };
        Ok(Self { gpu: gpu.clone(), handle, format, samples })
    }

    /// A pass with no depth, which draws over a finished picture and leaves it ready to present.
    pub(super) fn over_picture(gpu: &Arc<Gpu>, format: vk::Format) -> anyhow::Result<Self> {
        let samples = vk::SampleCountFlags::TYPE_1;
        let layout = vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
        let picture = vk::AttachmentDescription::default().format(format).samples(samples);
        let attachments =
            [picture.initial_layout(layout).final_layout(vk::ImageLayout::PRESENT_SRC_KHR)];
        let colors = [vk::AttachmentReference { attachment: 0, layout }];
        let subpasses = [vk::SubpassDescription::default().color_attachments(&colors)];
        let info =
            vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        // SAFETY: the one reference is to the one attachment.
        let handle = unsafe { gpu.device.create_render_pass(&info, None)? };
        Ok(Self { gpu: gpu.clone(), handle, format, samples })
    }
}

impl Drop for RenderPass {
    fn drop(&mut self) {
        // SAFETY: its owner has waited for the device.
        unsafe { self.gpu.device.destroy_render_pass(self.handle, None) };
    }
}

/// The framebuffers of one size, and the images and views that they are made of.
pub(super) struct Attachments {
    gpu: Arc<Gpu>,
    pub(super) extent: vk::Extent2D,
    pub(super) framebuffers: Vec<vk::Framebuffer>,
    views: Vec<vk::ImageView>,
    images: Vec<(vk::Image, Allocation)>,
}

impl Attachments {
    pub(super) fn new(gpu: &Arc<Gpu>, extent: vk::Extent2D) -> anyhow::Result<Self> {
        let limits = &gpu.properties.limits;
        let width = limits.max_framebuffer_width;
        let height = limits.max_framebuffer_height;
        ensure!(
            extent.width <= width && extent.height <= height,
            "{}: pictures can be at most {width}x{height}",
            gpu.name
        );
        Ok(Self {
            gpu: gpu.clone(),
            extent,
            framebuffers: Vec::new(),
            views: Vec::new(),
            images: Vec::new(),
        })
    }

    /// Makes a framebuffer for each picture, with depth and MSAA images that they all share.
    pub(super) fn add_framebuffers(
        &mut self,
        pass: &RenderPass,
        pictures: &[vk::Image],
    ) -> anyhow::Result<()> {
        let depth =
            self.image(DEPTH, pass.samples, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)?;
        let mut views = vec![vk::ImageView::null(), self.view(depth, DEPTH)?];
        if pass.samples != vk::SampleCountFlags::TYPE_1 {
            let multisampled =
                self.image(pass.format, pass.samples, vk::ImageUsageFlags::COLOR_ATTACHMENT)?;
            views.push(self.view(multisampled, pass.format)?);
        }
        self.add_with(pass, pictures, views)
    }

    /// Makes a framebuffer of each picture and the other `views`, whose first is a placeholder.
    pub(super) fn add_with(
        &mut self,
        pass: &RenderPass,
        pictures: &[vk::Image],
        mut views: Vec<vk::ImageView>,
    ) -> anyhow::Result<()> {
        for &picture in pictures {
            views[0] = self.view(picture, pass.format)?;
            let info = vk::FramebufferCreateInfo::default()
                .render_pass(pass.handle)
                .attachments(&views)
                .width(self.extent.width)
                .height(self.extent.height)
                .layers(1);
            // SAFETY: the views match the pass's attachments, and are all of this size.
            self.framebuffers.push(unsafe { self.gpu.device.create_framebuffer(&info, None)? });
        }
        Ok(())
    }

    pub(super) fn image(
        &mut self,
        format: vk::Format,
        samples: vk::SampleCountFlags,
        usage: vk::ImageUsageFlags,
    ) -> anyhow::Result<vk::Image> {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(self.extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(samples)
            .usage(usage);
        let device = &self.gpu.device;
        // SAFETY: the memory is made to the new image's requirements, and bound once.
        unsafe {
            let image = device.create_image(&info, None)?;
            let (_, memory) = self.images.push_mut((image, Allocation::default()));
            let needs = device.get_image_memory_requirements(image);
            let scheme = AllocationScheme::DedicatedImage(image);
            *memory = self.gpu.allocate("attachment", needs, MemoryLocation::GpuOnly, scheme)?;
            device.bind_image_memory(image, memory.memory(), memory.offset())?;
            Ok(image)
        }
    }

    fn view(&mut self, image: vk::Image, format: vk::Format) -> anyhow::Result<vk::ImageView> {
        let aspect =
            if format == DEPTH { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(
                vk::ImageSubresourceRange::default()
                    .aspect_mask(aspect)
                    .level_count(1)
                    .layer_count(1),
            );
        // SAFETY: the image has memory, and this format.
        Ok(*self.views.push_mut(unsafe { self.gpu.device.create_image_view(&info, None)? }))
    }
}

impl Drop for Attachments {
    fn drop(&mut self) {
        let device = &self.gpu.device;
        // SAFETY: its owner has waited for the device.
        unsafe {
            self.framebuffers
                .iter()
                .for_each(|&framebuffer| device.destroy_framebuffer(framebuffer, None));
            self.views.iter().for_each(|&view| device.destroy_image_view(view, None));
            for (image, memory) in &mut self.images {
                device.destroy_image(*image, None);
                self.gpu.free(memory);
            }
        }
    }
}
