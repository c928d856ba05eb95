//! The app's own pipeline. It knows nothing of Cuesta, but that depth is reversed.

use anyhow::Result;
use ash::vk;
use glam::Mat4;
use naga::{
    back::spv,
    valid::{ValidationFlags, Validator},
};

use crate::screen::{COLOR, DEPTH};

pub(crate) struct Cube {
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

fn compile(source: &str) -> Result<Vec<u32>> {
    let module = naga::front::wgsl::parse_str(source)?;
    let info =
        Validator::new(ValidationFlags::all(), spv::supported_capabilities()).validate(&module)?;
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        ..Default::default()
    };
    Ok(spv::write_vec(&module, &info, &options, None)?)
}

impl Cube {
    pub(crate) fn new(device: &ash::Device) -> Result<Self> {
        let code = compile(include_str!("cube.wgsl"))?;
        let push =
            [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::VERTEX).size(64)];
        // SAFETY: all that the infos point to outlives the calls.
        unsafe {
            let module = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
            let layout = device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&push),
                None,
            )?;
            let stages = [
                (vk::ShaderStageFlags::VERTEX, c"cube_vertex"),
                (vk::ShaderStageFlags::FRAGMENT, c"cube_fragment"),
            ]
            .map(|(stage, name)| {
                vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(name)
            });
            let blend = [vk::PipelineColorBlendAttachmentState::default()
                .color_write_mask(vk::ColorComponentFlags::RGBA)];
            let depth = vk::PipelineDepthStencilStateCreateInfo::default()
                .depth_test_enable(true)
                .depth_write_enable(true);
            let made = device.create_graphics_pipelines(
                vk::PipelineCache::null(),
                &[vk::GraphicsPipelineCreateInfo::default()
                    .layout(layout)
                    .stages(&stages)
                    .vertex_input_state(&Default::default())
                    .input_assembly_state(
                        &vk::PipelineInputAssemblyStateCreateInfo::default()
                            .topology(vk::PrimitiveTopology::TRIANGLE_LIST),
                    )
                    .viewport_state(
                        &vk::PipelineViewportStateCreateInfo::default()
                            .viewport_count(1)
                            .scissor_count(1),
                    )
                    .rasterization_state(
                        &vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0),
                    )
                    .multisample_state(
                        &vk::PipelineMultisampleStateCreateInfo::default()
                            .rasterization_samples(vk::SampleCountFlags::TYPE_1),
                    )
                    .depth_stencil_state(&depth.depth_compare_op(vk::CompareOp::GREATER))
                    .color_blend_state(
                        &vk::PipelineColorBlendStateCreateInfo::default().attachments(&blend),
                    )
                    .dynamic_state(
                        &vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
                            vk::DynamicState::VIEWPORT,
                            vk::DynamicState::SCISSOR,
                        ]),
                    )
                    .push_next(
                        &mut vk::PipelineRenderingCreateInfo::default()
                            .color_attachment_formats(&[COLOR])
                            .depth_attachment_format(DEPTH),
                    )],
                None,
            );
            device.destroy_shader_module(module, None);
            Ok(Self { layout, pipeline: made.map_err(|(_, error)| error)?[0] })
        }
    }

    /// # Safety
    /// `cmd` is recording within the screen's pass.
    pub(crate) unsafe fn draw(
        &self,
        device: &ash::Device,
        cmd: vk::CommandBuffer,
        [width, height]: [u32; 2],
        to_clip: Mat4,
    ) {
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_bind_pipeline(cmd, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            device.cmd_set_viewport(
                cmd,
                0,
                &[vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0)],
            );
            device.cmd_set_scissor(cmd, 0, &[vk::Extent2D { width, height }.into()]);
            device.cmd_push_constants(
                cmd,
                self.layout,
                vk::ShaderStageFlags::VERTEX,
                0,
                bytemuck::bytes_of(&to_clip),
            );
            device.cmd_draw(cmd, 36, 1, 0, 0);
        }
    }

    /// # Safety
    /// The device is idle.
    pub(crate) unsafe fn destroy(self, device: &ash::Device) {
        // SAFETY: the caller's promise.
        unsafe {
            device.destroy_pipeline(self.pipeline, None);
            device.destroy_pipeline_layout(self.layout, None);
        }
    }
}
