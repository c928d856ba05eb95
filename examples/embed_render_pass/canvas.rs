//! The app's render pass, its attachments, and a buffer that two pictures are copied to.

use anyhow::{Context, Result};
use ash::vk::{
    self, AccessFlags as Access, ImageLayout as Layout, ImageUsageFlags as Usage,
    PipelineStageFlags as Stage,
};
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator},
};

pub(crate) const COLOR: vk::Format = vk::Format::R8G8B8A8_UNORM;
pub(crate) const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;
pub(crate) const SIZE: [u32; 2] = [640, 360];
const EXTENT: vk::Extent2D = vk::Extent2D { width: SIZE[0], height: SIZE[1] };
const BYTES: usize = 4 * (SIZE[0] * SIZE[1]) as usize;

pub(crate) struct Canvas {
    device: ash::Device,
    pub(crate) pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
    /// The samples, the depth, and the resolved picture.
    images: Vec<(vk::Image, vk::ImageView, Allocation)>,
    readback: (vk::Buffer, Allocation),
}

impl Canvas {
    pub(crate) fn new(
        device: &ash::Device,
        allocator: &mut Allocator,
        depth: vk::Format,
    ) -> Result<Self> {
        let color = vk::ImageAspectFlags::COLOR;
        let both = vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL;
        let kinds = [
            (COLOR, SAMPLES, Usage::COLOR_ATTACHMENT, color, Layout::COLOR_ATTACHMENT_OPTIMAL),
            (
                depth,
                SAMPLES,
                Usage::DEPTH_STENCIL_ATTACHMENT,
                both,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ),
            (
                COLOR,
                vk::SampleCountFlags::TYPE_1,
                Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC,
                color,
                Layout::TRANSFER_SRC_OPTIMAL,
            ),
        ];
        let mut allocate = |requirements, location| {
            let linear = location == MemoryLocation::GpuToCpu;
            let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
            allocator.allocate(&AllocationCreateDesc {
                name: "canvas",
                requirements,
                location,
                linear,
                allocation_scheme,
            })
        };
        let attachments = kinds.map(|(format, samples, _, _, layout)| {
            let cleared = vk::AttachmentDescription::default()
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .stencil_load_op(vk::AttachmentLoadOp::CLEAR);
            cleared.format(format).samples(samples).final_layout(layout)
        });
        let [colors, depths, resolves] = [0, 1, 2].map(|index| {
            [vk::AttachmentReference { attachment: index as u32, layout: kinds[index % 2].4 }]
        });
        let subpasses = [vk::SubpassDescription::default()
            .color_attachments(&colors)
            .depth_stencil_attachment(&depths[0])
            .resolve_attachments(&resolves)];
        let drawing = Stage::COLOR_ATTACHMENT_OUTPUT
            | Stage::EARLY_FRAGMENT_TESTS
            | Stage::LATE_FRAGMENT_TESTS;
        let writes = Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE;
        let drawn = vk::SubpassDependency::default().src_access_mask(writes);
        let dependencies = [
            drawn
                .src_subpass(vk::SUBPASS_EXTERNAL)
                .src_stage_mask(drawing | Stage::TRANSFER)
                .dst_stage_mask(drawing)
                .dst_access_mask(writes),
            drawn
                .dst_subpass(vk::SUBPASS_EXTERNAL)
                .src_stage_mask(drawing)
                .dst_stage_mask(Stage::TRANSFER)
                .dst_access_mask(Access::TRANSFER_READ),
        ];
        // SAFETY: memory is made to each object's needs, and the views match the pass.
        unsafe {
            let mut images = Vec::new();
            for (format, samples, usage, aspect, _) in kinds {
                let info = vk::ImageCreateInfo::default()
                    .image_type(vk::ImageType::TYPE_2D)
                    .format(format)
                    .extent(EXTENT.into());
                let image = device.create_image(
                    &info.mip_levels(1).array_layers(1).samples(samples).usage(usage),
                    None,
                )?;
                let memory =
                    allocate(device.get_image_memory_requirements(image), MemoryLocation::GpuOnly)?;
                device.bind_image_memory(image, memory.memory(), memory.offset())?;
                let range = vk::ImageSubresourceRange::default()
                    .aspect_mask(aspect)
                    .level_count(1)
                    .layer_count(1);
                let info = vk::ImageViewCreateInfo::default()
                    .image(image)
                    .view_type(vk::ImageViewType::TYPE_2D)
                    .format(format);
                images.push((
                    image,
                    device.create_image_view(&info.subresource_range(range), None)?,
                    memory,
                ));
            }
            let info =
                vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
            let pass = device.create_render_pass(&info.dependencies(&dependencies), None)?;
            let views: Vec<_> = images.iter().map(|image| image.1).collect();
            let info = vk::FramebufferCreateInfo::default()
                .render_pass(pass)
                .attachments(&views)
                .width(SIZE[0])
                .height(SIZE[1]);
            let framebuffer = device.create_framebuffer(&info.layers(1), None)?;
            let buffer = device.create_buffer(
                &vk::BufferCreateInfo::default()
                    .size(2 * BYTES as u64)
                    .usage(vk::BufferUsageFlags::TRANSFER_DST),
                None,
            )?;
            let memory =
                allocate(device.get_buffer_memory_requirements(buffer), MemoryLocation::GpuToCpu)?;
            device.bind_buffer_memory(buffer, memory.memory(), memory.offset())?;
            Ok(Self {
                device: device.clone(),
                pass,
                framebuffer,
                images,
                readback: (buffer, memory),
            })
        }
    }

    /// Calls `draw` within the pass, and copies the result to picture 0 or 1.
    ///
    /// # Safety
    /// `cmd` is recording, outside a pass.
    pub(crate) unsafe fn paint<R>(
        &self,
        cmd: vk::CommandBuffer,
        index: usize,
        draw: impl FnOnce() -> R,
    ) -> R {
        let far =
            vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        let clears = [vk::ClearValue::default(), far, vk::ClearValue::default()];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(self.pass)
            .framebuffer(self.framebuffer)
            .render_area(EXTENT.into());
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .layer_count(1);
        let region = vk::BufferImageCopy::default()
            .buffer_offset((index * BYTES) as u64)
            .image_subresource(layers);
        let copied = vk::MemoryBarrier::default()
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_access_mask(Access::HOST_READ | Access::TRANSFER_WRITE);
        // SAFETY: the caller's promise.
        unsafe {
            self.device.cmd_begin_render_pass(
                cmd,
                &info.clear_values(&clears),
                vk::SubpassContents::INLINE,
            );
            let result = draw();
            self.device.cmd_end_render_pass(cmd);
            self.device.cmd_copy_image_to_buffer(
                cmd,
                self.images[2].0,
                Layout::TRANSFER_SRC_OPTIMAL,
                self.readback.0,
                &[region.image_extent(EXTENT.into())],
            );
            self.device.cmd_pipeline_barrier(
                cmd,
                Stage::TRANSFER,
                Stage::HOST | Stage::TRANSFER,
                Default::default(),
                &[copied],
                &[],
                &[],
            );
            result
        }
    }

    pub(crate) fn picture(&self, index: usize) -> Result<&[u8]> {
        Ok(&self.readback.1.mapped_slice().context("the buffer is not mapped")?[index * BYTES..]
            [..BYTES])
    }

    /// # Safety
    /// The device is idle.
    pub(crate) unsafe fn destroy(self, allocator: &mut Allocator) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            self.device.destroy_framebuffer(self.framebuffer, None);
            self.device.destroy_render_pass(self.pass, None);
            self.device.destroy_buffer(self.readback.0, None);
            for (image, view, memory) in self.images {
                self.device.destroy_image_view(view, None);
                self.device.destroy_image(image, None);
                allocator.free(memory)?;
            }
        }
        Ok(allocator.free(self.readback.1)?)
    }
}
