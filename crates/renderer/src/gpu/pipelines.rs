//! The graphics pipelines of one target: a dozen, however many kinds of block there are.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::{ffi::CStr, sync::Arc};

use ash::vk;
use cuesta_shaders as shaders;

use crate::{
    Depth, Target,
    clusters::Kind,
    error::Result,
    layouts::{Layouts, module},
    resources::{Context, Owned},
};

/// What a pipeline draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Job {
    Clusters(Kind),
    /// The same without the code that an ordinary view does not need.
    Plain(Kind),
    Sky,
    Prop,
    PropGlass,
    /// A model that is see-through as a whole: its depth, and then its colour.
    GhostDepth,
    Ghost,
    GridBox,
}

#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Opaque,
    Cutout,
    Blended,
    GhostDepth,
    Sky,
}

/// The format and number of an instance's attributes, each of 16 bytes.
type Attributes = &'static [vk::Format];
const DRAWN: Attributes = &[vk::Format::R32G32B32A32_SINT, vk::Format::R32G32B32A32_UINT];
const PLACED: Attributes = &[vk::Format::R32G32B32A32_SFLOAT; 5];

const RECIPES: [(Job, &[u8], Attributes, Fill); 15] = [
    (Job::Plain(Kind::Opaque), shaders::CHUNK, DRAWN, Fill::Opaque),
    (Job::Plain(Kind::Far), shaders::FAR, DRAWN, Fill::Opaque),
    (Job::Plain(Kind::Cutout), shaders::CHUNK, DRAWN, Fill::Cutout),
    (Job::Clusters(Kind::Opaque), shaders::CHUNK, DRAWN, Fill::Opaque),
    (Job::Clusters(Kind::Far), shaders::FAR, DRAWN, Fill::Opaque),
    (Job::Clusters(Kind::Smooth), shaders::SMOOTH, DRAWN, Fill::Cutout),
    (Job::Clusters(Kind::Cutout), shaders::CHUNK, DRAWN, Fill::Cutout),
    (Job::Clusters(Kind::FarTranslucent), shaders::FAR, DRAWN, Fill::Blended),
    (Job::Clusters(Kind::Translucent), shaders::GLASS, DRAWN, Fill::Blended),
    (Job::Sky, shaders::SKY, &[], Fill::Sky),
    (Job::Prop, shaders::PROP, PLACED, Fill::Cutout),
    (Job::PropGlass, shaders::PROP_GLASS, PLACED, Fill::Blended),
    (Job::GhostDepth, shaders::PROP, PLACED, Fill::GhostDepth),
    (Job::Ghost, shaders::PROP, PLACED, Fill::Blended),
    (Job::GridBox, shaders::GRID_BOX, PLACED, Fill::Opaque),
];

pub(crate) struct Pipelines {
    pub(crate) target: Target,
    made: Vec<(Job, Owned<vk::Pipeline>)>,
}

impl Pipelines {
    pub(crate) fn new(context: &Arc<Context>, layouts: &Layouts, target: Target) -> Result<Self> {
        context.check_target(&target)?;
        let mut made = Vec::new();
        for (job, spirv, attributes, fill) in RECIPES {
            let is_plain = matches!(job, Job::Plain(_));
            let fragment = match (target.colors().len(), fill) {
                (1, Fill::Opaque) if is_plain => Some(c"plain_opaque"),
                (1, Fill::Cutout) if is_plain => Some(c"plain_cutout"),
                _ if is_plain => continue,
                (0, Fill::Opaque) => None,
                (0, Fill::Cutout) => Some(c"cutout_depth"),
                (1, Fill::Opaque | Fill::Sky) => Some(c"opaque"),
                (1, Fill::Cutout) => Some(c"cutout"),
                (1, Fill::Blended) => Some(c"translucent"),
                (1, Fill::GhostDepth) => Some(c"ghost_depth"),
                (_, Fill::Opaque) => Some(c"opaque_gbuffer"),
                (_, Fill::Cutout) => Some(c"cutout_gbuffer"),
                _ => continue,
            };
            let name = format!("cuesta {job:?}");
            let module = module(context, spirv, &name)?;
            let handle =
                pipeline(context, layouts, target, (module.handle, fragment), attributes, fill)?;
            made.push((job, context.own(handle, &name)));
        }
        Ok(Self { target, made })
    }

    /// `None` for what this target does not draw.
    pub(crate) fn get(&self, job: Job) -> Option<vk::Pipeline> {
        self.made.iter().find(|made| made.0 == job).map(|made| made.1.handle)
    }
}

fn pipeline(
    context: &Context,
    layouts: &Layouts,
    target: Target,
    (module, fragment): (vk::ShaderModule, Option<&CStr>),
    formats: Attributes,
    fill: Fill,
) -> Result<vk::Pipeline> {
    let stage = |stage, name| {
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(name)
    };
    // No entry point may be called plain `vertex` or `fragment`, which are keywords of Metal.
    let vertex = fragment.map_or(c"depth_vertex", |_| c"color_vertex");
    let mut stages = vec![stage(vk::ShaderStageFlags::VERTEX, vertex)];
    stages.extend(fragment.map(|name| stage(vk::ShaderStageFlags::FRAGMENT, name)));

    let stride = 16 * formats.len() as u32;
    let bindings = [vk::VertexInputBindingDescription {
        binding: 0,
        stride,
        input_rate: vk::VertexInputRate::INSTANCE,
    }];
    let attribute = |(location, &format)| vk::VertexInputAttributeDescription {
        location,
        binding: 0,
        format,
        offset: 16 * location,
    };
    let attributes: Vec<_> = (0..).zip(formats).map(attribute).collect();
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&bindings[..formats.len().min(1)])
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default()
        .cull_mode(if fill == Fill::Sky {
            vk::CullModeFlags::NONE
        } else {
            vk::CullModeFlags::BACK
        })
        .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
        .line_width(1.0);
    let multisample =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(target.samples);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(!matches!(fill, Fill::Blended | Fill::Sky))
        .depth_compare_op(match target.depth {
            Depth::Reversed => vk::CompareOp::GREATER_OR_EQUAL,
            Depth::Standard => vk::CompareOp::LESS_OR_EQUAL,
        });
    let attachments = [vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(matches!(fill, Fill::Blended | Fill::GhostDepth))
        .src_color_blend_factor(vk::BlendFactor::SRC_ALPHA)
        .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .color_write_mask(vk::ColorComponentFlags::RGBA); 2];
    let blend = vk::PipelineColorBlendStateCreateInfo::default()
        .attachments(&attachments[..target.colors().len()]);
    let states = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&states);
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(target.colors())
        .depth_attachment_format(target.depth_format)
        .stencil_attachment_format(if target.has_stencil {
            target.depth_format
        } else {
            vk::Format::UNDEFINED
        });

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
        .layout(layouts.graphics.handle);
    let info = match target.subpass {
        Some((render_pass, subpass)) => info.render_pass(render_pass).subpass(subpass),
        None => info.push_next(&mut rendering),
    };
    // SAFETY: all that `info` points to outlives the call, and the host vouches for the target.
    let made = unsafe { context.device.create_graphics_pipelines(context.cache, &[info], None) };
    Ok(made.map_err(|(_, error)| error)?[0])
}
