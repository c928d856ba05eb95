//! The pipelines: one for each kind of mesh and one for the sky, however many kinds of block there are.

#![allow(unsafe_code, reason = "Vulkan calls")]

use std::{ffi::CStr, io::Cursor, sync::Arc};

use ash::vk;

use crate::{
    Config, Depth, Target,
    draws::Instance,
    error::Result,
    resources::{Context, Owned, SetLayout},
};

pub(crate) struct Pipelines {
    /// In the order of `Kind`.
    pub(crate) kinds: [Owned<vk::Pipeline>; 6],
    pub(crate) sky: Owned<vk::Pipeline>,
    pub(crate) layout: Owned<vk::PipelineLayout>,
    pub(crate) view_set: SetLayout,
    pub(crate) page_set: SetLayout,
    pub(crate) sampler: Owned<vk::Sampler>,
}

/// What differs between the pipelines.
#[derive(Clone, Copy)]
struct Recipe {
    module: vk::ShaderModule,
    vertex: &'static CStr,
    fragment: &'static CStr,
    instanced: bool,
    writes_depth: bool,
    blends: bool,
}

impl Pipelines {
    pub(crate) fn new(context: &Arc<Context>, config: &Config) -> Result<Self> {
        use vk::DescriptorType as Type;

        let view_types =
            &[Type::UNIFORM_BUFFER, Type::STORAGE_BUFFER, Type::SAMPLED_IMAGE, Type::SAMPLER];
        let view_set = SetLayout::new(context, view_types)?;
        let page_set = SetLayout::new(context, &[Type::STORAGE_BUFFER])?;
        let sets = [view_set.layout.handle, page_set.layout.handle];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        // SAFETY: the set layouts are alive.
        let layout = context.own(unsafe { context.device.create_pipeline_layout(&info, None)? });

        let (quads, sky) =
            (module(context, cuesta_shaders::QUADS)?, module(context, cuesta_shaders::SKY)?);
        let (far, smooth) =
            (module(context, cuesta_shaders::FAR)?, module(context, cuesta_shaders::SMOOTH)?);
        let make = |recipe| pipeline(context, config.target, layout.handle, recipe);
        let opaque = Recipe {
            module: quads.handle,
            vertex: c"vertex",
            fragment: c"opaque",
            instanced: true,
            writes_depth: true,
            blends: false,
        };
        let translucent =
            Recipe { fragment: c"translucent", writes_depth: false, blends: true, ..opaque };
        Ok(Self {
            kinds: [
                make(opaque)?,
                make(Recipe { module: far.handle, ..opaque })?,
                make(Recipe { module: smooth.handle, ..opaque })?,
                make(Recipe { fragment: c"cutout", ..opaque })?,
                make(Recipe { module: far.handle, vertex: c"liquid_vertex", ..translucent })?,
                make(translucent)?,
            ],
            sky: make(Recipe {
                module: sky.handle,
                instanced: false,
                writes_depth: false,
                ..opaque
            })?,
            sampler: sampler(context, config.anisotropy)?,
            layout,
            view_set,
            page_set,
        })
    }
}

fn module(context: &Arc<Context>, spirv: &[u8]) -> Result<Owned<vk::ShaderModule>> {
    let code = ash::util::read_spv(&mut Cursor::new(spirv)).expect("the build wrote SPIR-V");
    let info = vk::ShaderModuleCreateInfo::default().code(&code);
    // SAFETY: naga validated the code when it was built.
    Ok(context.own(unsafe { context.device.create_shader_module(&info, None)? }))
}

fn sampler(context: &Arc<Context>, anisotropy: bool) -> Result<Owned<vk::Sampler>> {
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
    Ok(context.own(unsafe { context.device.create_sampler(&info, None)? }))
}

fn pipeline(
    context: &Arc<Context>,
    target: Target,
    layout: vk::PipelineLayout,
    recipe: Recipe,
) -> Result<Owned<vk::Pipeline>> {
    let stage = |stage, name| {
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(recipe.module).name(name)
    };
    let stages = [
        stage(vk::ShaderStageFlags::VERTEX, recipe.vertex),
        stage(vk::ShaderStageFlags::FRAGMENT, recipe.fragment),
    ];

    let stride = size_of::<Instance>() as u32;
    let bindings = [vk::VertexInputBindingDescription {
        binding: 0,
        stride,
        input_rate: vk::VertexInputRate::INSTANCE,
    }];
    let attributes =
        [vk::VertexInputAttributeDescription::default().format(vk::Format::R32G32B32A32_SINT)];
    let mut input = vk::PipelineVertexInputStateCreateInfo::default();
    if recipe.instanced {
        input =
            input.vertex_binding_descriptions(&bindings).vertex_attribute_descriptions(&attributes);
    }
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default()
        .cull_mode(if recipe.instanced { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE })
        .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
        .line_width(1.0);
    let multisample =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(target.samples);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(recipe.writes_depth)
        .depth_compare_op(match target.depth {
            Depth::Reversed => vk::CompareOp::GREATER_OR_EQUAL,
            Depth::Standard => vk::CompareOp::LESS_OR_EQUAL,
        });
    let attachments = [vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(recipe.blends)
        .src_color_blend_factor(vk::BlendFactor::SRC_ALPHA)
        .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
    let states = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&states);

    let colors = [target.color];
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&colors)
        .depth_attachment_format(target.depth_format);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&multisample)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout);
    let info = match target.subpass {
        Some((render_pass, subpass)) => info.render_pass(render_pass).subpass(subpass),
        None => info.push_next(&mut rendering),
    };
    // SAFETY: all that `info` points to outlives the call, and the host vouches for the target.
    let made = unsafe {
        context.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
    };
    Ok(context.own(made.map_err(|(_, error)| error)?[0]))
}
