//! What every target shares: the descriptor set and pipeline layouts, and the samplers.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Type, ShaderStageFlags as Stages};

use super::{Context, Owned, SetLayout, shader_data::Push};
use crate::error::Result;

const GRAPHICS: Stages = Stages::from_raw(Stages::VERTEX.as_raw() | Stages::FRAGMENT.as_raw());
const ANY: Stages = Stages::from_raw(GRAPHICS.as_raw() | Stages::COMPUTE.as_raw());

pub(crate) struct Layouts {
    /// Set 0 of every pipeline, and set 1 of the graphics ones and of the compute ones.
    pub(crate) view: SetLayout,
    pub(crate) page: SetLayout,
    pub(crate) culling: SetLayout,
    pub(crate) graphics: Owned<vk::PipelineLayout>,
    pub(crate) compute: Owned<vk::PipelineLayout>,
    /// Both are fixed in the view's layout, as MoltenVK needs a comparing one to be.
    _atlas_sampler: Owned<vk::Sampler>,
    pub(crate) shadow_sampler: Owned<vk::Sampler>,
}

/// The storage buffers that vertex shaders see. Vulkan promises 4, and every device that has 1.2 has more.
pub(crate) const VERTEX_STORAGE_BUFFERS: u32 = 5;

/// The bindings at the end of `view.wgsl`.
const VIEW_BINDINGS: [(Type, Stages); 12] = [
    (Type::UNIFORM_BUFFER_DYNAMIC, ANY),      // view
    (Type::STORAGE_BUFFER, Stages::VERTEX),   // blocks
    (Type::SAMPLED_IMAGE, Stages::FRAGMENT),  // atlas
    (Type::SAMPLER, GRAPHICS),                // atlas_sampler
    (Type::STORAGE_BUFFER, Stages::FRAGMENT), // marks
    (Type::STORAGE_BUFFER, GRAPHICS),         // lights
    (Type::SAMPLED_IMAGE, ANY),               // shadow_map
    (Type::SAMPLER, GRAPHICS),                // shadow_sampler
    (Type::UNIFORM_BUFFER, GRAPHICS),         // lighting
    (Type::STORAGE_BUFFER, Stages::VERTEX),   // model_faces
    (Type::STORAGE_BUFFER, Stages::VERTEX),   // tiles
    (Type::SAMPLED_IMAGE, GRAPHICS),          // reflection
];
const PAGE_BINDINGS: [(Type, Stages); 1] = [(Type::STORAGE_BUFFER, Stages::VERTEX)];
const CULLING_BINDINGS: [(Type, Stages); 5] = [
    (Type::STORAGE_BUFFER, Stages::COMPUTE), // submeshes, or candidates
    (Type::STORAGE_BUFFER, Stages::COMPUTE), // meshlets, or commands
    (Type::STORAGE_BUFFER, Stages::COMPUTE), // work
    (Type::STORAGE_BUFFER, Stages::COMPUTE), // instances
    (Type::SAMPLED_IMAGE, Stages::COMPUTE),  // occluders
];

impl Layouts {
    pub(crate) fn new(context: &Arc<Context>, anisotropy: bool) -> Result<Self> {
        let atlas_sampler = atlas_sampler(context, anisotropy)?;
        let shadow_sampler = shadow_sampler(context)?;
        let samplers = [atlas_sampler.handle, shadow_sampler.handle];
        let view = SetLayout::new(context, "cuesta view", &VIEW_BINDINGS, &samplers)?;
        let page = SetLayout::new(context, "cuesta page", &PAGE_BINDINGS, &[])?;
        let culling = SetLayout::new(context, "cuesta culling", &CULLING_BINDINGS, &[])?;
        let graphics = pipeline_layout(context, "cuesta drawing", [&view, &page])?;
        let compute = pipeline_layout(context, "cuesta culling", [&view, &culling])?;
        Ok(Self {
            view,
            page,
            culling,
            graphics,
            compute,
            _atlas_sampler: atlas_sampler,
            shadow_sampler,
        })
    }

    /// # Safety
    /// `cmd` is recording.
    pub(crate) unsafe fn push(
        &self,
        cmd: vk::CommandBuffer,
        layout: vk::PipelineLayout,
        push: Push,
    ) {
        let device = &self.graphics.context.device;
        // SAFETY: the caller's promise, and both layouts have this range.
        unsafe { device.cmd_push_constants(cmd, layout, ANY, 0, bytemuck::bytes_of(&push)) };
    }
}

fn pipeline_layout(
    context: &Arc<Context>,
    name: &str,
    sets: [&SetLayout; 2],
) -> Result<Owned<vk::PipelineLayout>> {
    let sets = sets.map(|set| set.layout.handle);
    let push =
        [vk::PushConstantRange { stage_flags: ANY, offset: 0, size: size_of::<Push>() as u32 }];
    let info =
        vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
    // SAFETY: the set layouts are alive.
    Ok(context.own(unsafe { context.device.create_pipeline_layout(&info, None)? }, name))
}

fn atlas_sampler(context: &Arc<Context>, anisotropy: bool) -> Result<Owned<vk::Sampler>> {
    // The shader does the repeating. Clamping keeps the top of a tile from blending with its foot.
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(vk::Filter::LINEAR)
        .min_filter(vk::Filter::LINEAR)
        .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
        .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
        .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE)
        .anisotropy_enable(anisotropy)
        .max_anisotropy(context.limits.max_sampler_anisotropy.min(8.0))
        .max_lod(vk::LOD_CLAMP_NONE);
    // SAFETY: anisotropy is on only if the host enabled it, and within the device's limit.
    Ok(context.own(unsafe { context.device.create_sampler(&info, None)? }, "cuesta atlas"))
}

fn shadow_sampler(context: &Arc<Context>) -> Result<Owned<vk::Sampler>> {
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(vk::Filter::LINEAR)
        .min_filter(vk::Filter::LINEAR)
        .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
        .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE)
        .compare_enable(true)
        .compare_op(vk::CompareOp::GREATER_OR_EQUAL);
    // SAFETY: this is a plain comparing sampler.
    Ok(context.own(unsafe { context.device.create_sampler(&info, None)? }, "cuesta shadows"))
}
