//! Makes graphics and compute pipelines.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::{ffi::CStr, io::Cursor, sync::Arc};

use ash::vk::{self, ShaderStageFlags as Stages};

use super::{Context, Layouts, Owned};
use crate::{
    error::Result,
    settings::{Depth, Target},
};

/// How a pipeline's fragments reach the target.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fill {
    Opaque,
    /// Opaque, but for the clear texels, which are discarded.
    Cutout,
    /// Blended, without writing depth.
    Blended,
    /// Writes depth, and leaves the colour as it is.
    GhostDepth,
    /// Only where depth is still clear.
    Sky,
}

/// What a pipeline reads for each instance. Vertices are always pulled by the shader.
#[derive(Clone, Copy)]
pub(crate) enum InstanceFormat {
    None,
    /// The `Instance` of `meshlet_instance.wgsl`.
    Meshlet,
    /// That of `prop_instance.wgsl`.
    Prop,
}

impl InstanceFormat {
    const ATTRIBUTE_BYTES: u32 = 16;

    const fn formats(self) -> &'static [vk::Format] {
        match self {
            Self::None => &[],
            Self::Meshlet => &[vk::Format::R32G32B32A32_SINT, vk::Format::R32G32B32A32_UINT],
            Self::Prop => &[vk::Format::R32G32B32A32_SFLOAT; 9],
        }
    }

    /// The size of one instance.
    pub(crate) const fn bytes(self) -> u32 {
        Self::ATTRIBUTE_BYTES * self.formats().len() as u32
    }

    fn bindings(self) -> Vec<vk::VertexInputBindingDescription> {
        let input_rate = vk::VertexInputRate::INSTANCE;
        match self.bytes() {
            0 => Vec::new(),
            stride => vec![vk::VertexInputBindingDescription { binding: 0, stride, input_rate }],
        }
    }

    fn attributes(self) -> Vec<vk::VertexInputAttributeDescription> {
        let attribute = |(location, &format)| {
            let offset = Self::ATTRIBUTE_BYTES * location;
            vk::VertexInputAttributeDescription { location, binding: 0, format, offset }
        };
        (0..).zip(self.formats()).map(attribute).collect()
    }
}

/// What differs from one graphics pipeline to the next.
pub(crate) struct GraphicsPipeline {
    pub(crate) spirv: &'static [u8],
    pub(crate) vertex: &'static CStr,
    /// The fragment shader's entry point. With none, it draws only depth.
    pub(crate) fragment: Option<&'static CStr>,
    pub(crate) instances: InstanceFormat,
    pub(crate) fill: Fill,
    pub(crate) target: Target,
}

impl GraphicsPipeline {
    pub(crate) fn create(
        &self,
        context: &Arc<Context>,
        layouts: &Layouts,
        name: &str,
    ) -> Result<Owned<vk::Pipeline>> {
        let target = &self.target;
        let module = shader_module(context, self.spirv, name)?;
        let stages = self.stages(module.handle);
        let bindings = self.instances.bindings();
        let attributes = self.instances.attributes();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = self.raster_state();
        let multisample =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(target.samples);
        let depth = self.depth_state();
        let attachments = vec![self.blend_state(); target.colors().len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let states = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&states);
        let mut rendering = self.rendering_info();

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
        let made =
            unsafe { context.device.create_graphics_pipelines(context.cache, &[info], None) };
        Ok(context.own(made.map_err(|(_, error)| error)?[0], name))
    }

    fn stages(&self, module: vk::ShaderModule) -> Vec<vk::PipelineShaderStageCreateInfo<'static>> {
        let stage = |stage, entry| {
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(entry)
        };
        let fragment = self.fragment.map(|entry| stage(Stages::FRAGMENT, entry));
        std::iter::once(stage(Stages::VERTEX, self.vertex)).chain(fragment).collect()
    }

    fn raster_state(&self) -> vk::PipelineRasterizationStateCreateInfo<'static> {
        let culled =
            if self.fill == Fill::Sky { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK };
        vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(culled)
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .line_width(1.0)
    }

    fn depth_state(&self) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
        vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(!matches!(self.fill, Fill::Blended | Fill::Sky))
            .depth_compare_op(match self.target.depth {
                Depth::Reversed => vk::CompareOp::GREATER_OR_EQUAL,
                Depth::Standard => vk::CompareOp::LESS_OR_EQUAL,
            })
    }

    fn blend_state(&self) -> vk::PipelineColorBlendAttachmentState {
        vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(matches!(self.fill, Fill::Blended | Fill::GhostDepth))
            .src_color_blend_factor(vk::BlendFactor::SRC_ALPHA)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .color_write_mask(vk::ColorComponentFlags::RGBA)
    }

    fn rendering_info(&self) -> vk::PipelineRenderingCreateInfo<'_> {
        let target = &self.target;
        let stencil = if target.has_stencil { target.depth_format } else { vk::Format::UNDEFINED };
        vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(target.colors())
            .depth_attachment_format(target.depth_format)
            .stencil_attachment_format(stencil)
    }
}

pub(crate) fn compute_pipeline(
    context: &Arc<Context>,
    layouts: &Layouts,
    spirv: &[u8],
    entry: &CStr,
) -> Result<Owned<vk::Pipeline>> {
    let name = format!("cuesta {}", entry.to_string_lossy());
    let module = shader_module(context, spirv, &name)?;
    let stage = vk::PipelineShaderStageCreateInfo::default()
        .stage(Stages::COMPUTE)
        .module(module.handle)
        .name(entry);
    let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layouts.compute.handle);
    // SAFETY: the module has that entry point, and uses only what the layout has.
    let made = unsafe { context.device.create_compute_pipelines(context.cache, &[info], None) };
    Ok(context.own(made.map_err(|(_, error)| error)?[0], &name))
}

fn shader_module(
    context: &Arc<Context>,
    spirv: &[u8],
    name: &str,
) -> Result<Owned<vk::ShaderModule>> {
    let code = ash::util::read_spv(&mut Cursor::new(spirv)).expect("the build wrote SPIR-V");
    let info = vk::ShaderModuleCreateInfo::default().code(&code);
    // SAFETY: naga validated the code when it was built.
    Ok(context.own(unsafe { context.device.create_shader_module(&info, None)? }, name))
}
