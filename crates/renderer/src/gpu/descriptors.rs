//! Descriptor sets, and their layouts.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk;

use super::{Buffer, Context, Owned};
use crate::error::Result;

/// The type of each binding, and the stages that see it.
type Bindings = &'static [(vk::DescriptorType, vk::ShaderStageFlags)];

/// A descriptor set layout with one descriptor at each binding.
pub(crate) struct SetLayout {
    pub(crate) layout: Owned<vk::DescriptorSetLayout>,
    types: Bindings,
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
        Self::range(buffer, 0, buffer.size)
    }

    pub(crate) fn range(buffer: &Buffer, offset: u64, range: u64) -> Self {
        Self::Buffer(vk::DescriptorBufferInfo { buffer: buffer.handle(), offset, range })
    }
}

/// A descriptor set in a pool of its own. There are only a few: three a view and one a page of quads.
pub(crate) struct DescriptorSet {
    pool: Owned<vk::DescriptorPool>,
    pub(crate) handle: vk::DescriptorSet,
    types: Bindings,
}

impl SetLayout {
    /// `samplers` has one for each binding of that type. They must outlive the layout's sets.
    pub(crate) fn new(
        context: &Arc<Context>,
        name: &str,
        types: Bindings,
        samplers: &[vk::Sampler],
    ) -> Result<Self> {
        let mut samplers = samplers.chunks(1);
        let binding = |(binding, &(kind, stages))| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(binding);
            let binding = binding.descriptor_type(kind).descriptor_count(1).stage_flags(stages);
            let fixed = (kind == vk::DescriptorType::SAMPLER).then(|| samplers.next()).flatten();
            fixed.map_or(binding, |sampler| binding.immutable_samplers(sampler))
        };
        let bindings: Vec<_> = (0..).zip(types).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the bindings are numbered without repeats.
        let layout = unsafe { context.device.create_descriptor_set_layout(&info, None)? };
        Ok(Self { layout: context.own(layout, name), types })
    }

    pub(crate) fn new_set(&self, name: &str) -> Result<DescriptorSet> {
        let context = &self.layout.context;
        let layouts = [self.layout.handle];
        let size = |&(ty, _)| vk::DescriptorPoolSize { ty, descriptor_count: 1 };
        let sizes: Vec<_> = self.types.iter().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: the pool is sized for exactly one set of this layout.
        unsafe {
            let pool = context.own(context.device.create_descriptor_pool(&info, None)?, name);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.handle);
            let handle = context.device.allocate_descriptor_sets(&info.set_layouts(&layouts))?[0];
            context.name(handle, name);
            Ok(DescriptorSet { pool, handle, types: self.types })
        }
    }
}

impl DescriptorSet {
    /// Points every binding somewhere, in order. The GPU must not be using the set.
    pub(crate) fn write_all(&mut self, bindings: impl IntoIterator<Item = Binding>) {
        for (index, binding) in bindings.into_iter().enumerate() {
            self.write(index, binding);
        }
    }

    /// Points one binding somewhere. The GPU must not be using the set.
    pub(crate) fn write(&mut self, index: usize, binding: Binding) {
        let (descriptor_type, _) = self.types[index];
        let write = vk::WriteDescriptorSet::default()
            .dst_set(self.handle)
            .dst_binding(index as u32)
            .descriptor_type(descriptor_type);
        let image;
        let write = match &binding {
            Binding::Buffer(buffer) => write.buffer_info(std::slice::from_ref(buffer)),
            Binding::Image(view) => {
                image = [vk::DescriptorImageInfo::default()
                    .image_view(*view)
                    .image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)];
                write.image_info(&image)
            }
            Binding::Fixed => return,
        };
        // SAFETY: the write is of the binding's own type, and the set is not in use.
        unsafe { self.pool.context.device.update_descriptor_sets(&[write], &[]) };
    }
}
