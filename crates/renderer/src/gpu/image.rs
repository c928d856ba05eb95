//! Images, with their memory and a view.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{AllocationCreateDesc, AllocationScheme},
};

use super::{Context, Owned, memory::Memory};
use crate::error::Result;

/// An image that shaders read.
pub(crate) struct Image {
    pub(crate) view: Owned<vk::ImageView>,
    pub(crate) image: Owned<vk::Image>,
    pub(crate) range: vk::ImageSubresourceRange,
    _memory: Memory,
}

impl Image {
    /// An array of sRGB squares with mipmaps. The caller has checked the number of layers.
    pub(crate) fn tiles(
        context: &Arc<Context>,
        name: &str,
        size: u32,
        layers: u32,
    ) -> Result<Self> {
        let info =
            Self::info(vk::Format::R8G8B8A8_SRGB, [size; 2], vk::ImageUsageFlags::TRANSFER_DST);
        let info = info.mip_levels(size.ilog2() + 1).array_layers(layers);
        Self::new(
            context,
            name,
            &info,
            vk::ImageAspectFlags::COLOR,
            vk::ImageViewType::TYPE_2D_ARRAY,
        )
    }

    /// An attachment, which shaders see as an array if it has a number of `layers`. The caller has checked the
    /// format, the size and the samples.
    pub(crate) fn attachment(
        context: &Arc<Context>,
        name: &str,
        format: vk::Format,
        size: [u32; 2],
        samples: vk::SampleCountFlags,
        layers: Option<u32>,
    ) -> Result<Self> {
        use vk::{ImageAspectFlags as Aspect, ImageUsageFlags as Usage, ImageViewType as Type};
        let (usage, aspect) = match format {
            vk::Format::D32_SFLOAT => (Usage::DEPTH_STENCIL_ATTACHMENT, Aspect::DEPTH),
            _ => (Usage::COLOR_ATTACHMENT, Aspect::COLOR),
        };
        let (usage, view_type) = match layers {
            Some(_) => (usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST, Type::TYPE_2D_ARRAY),
            None => (usage, Type::TYPE_2D),
        };
        let info =
            Self::info(format, size, usage).samples(samples).array_layers(layers.unwrap_or(1));
        Self::new(context, name, &info, aspect, view_type)
    }

    /// A view of one layer of an image of this format.
    pub(crate) fn layer(
        &self,
        name: &str,
        format: vk::Format,
        layer: u32,
    ) -> Result<Owned<vk::ImageView>> {
        let context = &self.image.context;
        let range = self.range.base_array_layer(layer).layer_count(1);
        let info = vk::ImageViewCreateInfo::default()
            .image(self.image.handle)
            .view_type(vk::ImageViewType::TYPE_2D);
        // SAFETY: the image has memory, and that layer.
        Ok(context.own(
            unsafe {
                context
                    .device
                    .create_image_view(&info.format(format).subresource_range(range), None)?
            },
            name,
        ))
    }

    fn info(
        format: vk::Format,
        [width, height]: [u32; 2],
        usage: vk::ImageUsageFlags,
    ) -> vk::ImageCreateInfo<'static> {
        vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::SAMPLED | usage)
    }

    fn new(
        context: &Arc<Context>,
        name: &str,
        info: &vk::ImageCreateInfo,
        aspect: vk::ImageAspectFlags,
        view_type: vk::ImageViewType,
    ) -> Result<Self> {
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect);
        let device = &context.device;
        let range = range.level_count(info.mip_levels).layer_count(info.array_layers);
        // SAFETY: the memory is made to the image's requirements, and bound before the view is made.
        unsafe {
            let image = context.own(device.create_image(info, None)?, name);
            let description = AllocationCreateDesc {
                name,
                requirements: device.get_image_memory_requirements(image.handle),
                location: MemoryLocation::GpuOnly,
                linear: false,
                allocation_scheme: AllocationScheme::DedicatedImage(image.handle),
            };
            let memory = Memory::new(context, &description)?;
            device.bind_image_memory(
                image.handle,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )?;
            let view = vk::ImageViewCreateInfo::default().image(image.handle).view_type(view_type);
            let view = device
                .create_image_view(&view.format(info.format).subresource_range(range), None)?;
            Ok(Self { view: context.own(view, name), image, range, _memory: memory })
        }
    }
}
