//! Descriptor sets, and their layouts.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk;

use crate::{
    error::Result,
    resources::{Buffer, Context, Owned},
};

/// The type of each binding, and the stages that see it.
type Shape = &'static [(vk::DescriptorType, vk::ShaderStageFlags)];

/// A descriptor set layout with one descriptor at each binding.
pub(crate) struct SetLayout {
    pub(crate) layout: Owned<vk::DescriptorSetLayout>,
    shape: Shape,
}

/// What a binding refers to.
pub(crate) enum Binding {
    Buffer(vk::DescriptorBufferInfo),
    Image(vk::ImageView),
    /// The sampler that the layout has.
    Fixed,
}

impl Binding {
    pub(crate) fn whole(buffer: &Buffer) -> Self {
        Self::part(buffer, 0, buffer.size)
    }

    pub(crate) fn part(buffer: &Buffer, offset: u64, range: u64) -> Self {
        Self::Buffer(vk::DescriptorBufferInfo { buffer: buffer.handle(), offset, range })
    }
}

/// A descriptor set in a pool of its own. There are only a few: two a view and one a page of quads.
pub(crate) struct DescriptorSet {
    pool: Owned<vk::DescriptorPool>,
    pub(crate) handle: vk::DescriptorSet,
    shape: Shape,
}

impl SetLayout {
    /// `samplers` has one for each binding of that type. They must outlive the layout's sets.
    pub(crate) fn new(
        context: &Arc<Context>,
        name: &str,
        shape: Shape,
        samplers: &[vk::Sampler],
    ) -> Result<Self> {
        let mut samplers = samplers.chunks(1);
        let binding = |(binding, &(kind, stages))| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(binding);
            let binding = binding.descriptor_type(kind).descriptor_count(1).stage_flags(stages);
            let fixed = (kind == vk::DescriptorType::SAMPLER).then(|| samplers.next()).flatten();
            fixed.map_or(binding, |sampler| binding.immutable_samplers(sampler))
        };
        let bindings: Vec<_> = (0..).zip(shape).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the bindings are numbered without repeats.
        let layout = unsafe { context.device.create_descriptor_set_layout(&info, None)? };
        Ok(Self { layout: context.own(layout, name), shape })
    }

    pub(crate) fn new_set(&self, name: &str) -> Result<DescriptorSet> {
        let (context, layouts) = (&self.layout.context, [self.layout.handle]);
        let size = |&(ty, _)| vk::DescriptorPoolSize { ty, descriptor_count: 1 };
        let sizes: Vec<_> = self.shape.iter().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: the pool is sized for exactly one set of this layout.
        unsafe {
            let pool = context.own(context.device.create_descriptor_pool(&info, None)?, name);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.handle);
            let handle = context.device.allocate_descriptor_sets(&info.set_layouts(&layouts))?[0];
            context.name(handle, name);
            Ok(DescriptorSet { pool, handle, shape: self.shape })
        }
    }
}

impl DescriptorSet {
    /// Points one binding somewhere. The GPU must not be using the set.
    pub(crate) fn write(&mut self, index: usize, binding: Binding) {
        let write =
            vk::WriteDescriptorSet::default().dst_set(self.handle).dst_binding(index as u32);
        let (write, image) =
            (write.descriptor_type(self.shape[index].0), vk::DescriptorImageInfo::default());
        let images = [match binding {
            Binding::Buffer(_) => image,
            Binding::Image(view) => {
                image.image_view(view).image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)
            }
            Binding::Fixed => return,
        }];
        let write = match binding {
            Binding::Buffer(ref buffer) => write.buffer_info(std::slice::from_ref(buffer)),
            _ => write.image_info(&images),
        };
        // SAFETY: the write is of the binding's own type, and the set is not in use.
        unsafe { self.pool.context.device.update_descriptor_sets(&[write], &[]) };
    }
}
