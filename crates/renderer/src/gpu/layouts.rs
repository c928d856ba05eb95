//! What every target shares: the layouts, the samplers, and the compute pipelines.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::{ffi::CStr, io::Cursor, sync::Arc};

use ash::vk::{self, DescriptorType as Type, ShaderStageFlags as Stages};
use cuesta_mesher::HeightGrid;

use crate::{
    descriptors::SetLayout,
    error::Result,
    resources::{Context, Owned},
    shared::{CLUSTER, Push, STRIP_INDICES},
};

/// The most quads in a draw of a model, so that its indices fit 16 bits and stop short of 0xFFFF,
/// which Metal reserves.
pub(crate) const MAX_QUADS: u32 = STRIP_INDICES / 6 - 1;

const GRAPHICS: Stages = Stages::from_raw(Stages::VERTEX.as_raw() | Stages::FRAGMENT.as_raw());
const ANY: Stages = Stages::from_raw(GRAPHICS.as_raw() | Stages::COMPUTE.as_raw());

pub(crate) struct Layouts {
    /// Set 0 of every pipeline, and set 1 of the graphics ones and of the compute ones.
    pub(crate) view: SetLayout,
    pub(crate) page: SetLayout,
    pub(crate) work: SetLayout,
    pub(crate) graphics: Owned<vk::PipelineLayout>,
    pub(crate) compute: Owned<vk::PipelineLayout>,
    /// Both are fixed in the view's layout, as MoltenVK needs a comparing one to be.
    _atlas_sampler: Owned<vk::Sampler>,
    pub(crate) shadow_sampler: Owned<vk::Sampler>,
    /// The three dispatches of `cull.wgsl`.
    pub(crate) cull: [Owned<vk::Pipeline>; 3],
    /// Without MSAA and with.
    pub(crate) pyramid: [Owned<vk::Pipeline>; 2],
}

/// The indices of enough quads, and then of a strip of a height grid. Every draw uses the
/// start of one or the other.
pub(crate) fn indices() -> Vec<u16> {
    let quads = (0..=MAX_QUADS).flat_map(|quad| [0, 1, 2, 2, 3, 0].map(|corner| 4 * quad + corner));
    let strip = HeightGrid::new([CLUSTER, 1], 1.0).expect("a strip is a valid grid").indices();
    quads.chain(strip).map(|index| index as u16).collect()
}

pub(crate) fn module(
    context: &Arc<Context>,
    spirv: &[u8],
    name: &str,
) -> Result<Owned<vk::ShaderModule>> {
    let code = ash::util::read_spv(&mut Cursor::new(spirv)).expect("the build wrote SPIR-V");
    let info = vk::ShaderModuleCreateInfo::default().code(&code);
    // SAFETY: naga validated the code when it was built.
    Ok(context.own(unsafe { context.device.create_shader_module(&info, None)? }, name))
}

impl Layouts {
    pub(crate) fn new(context: &Arc<Context>, anisotropy: bool) -> Result<Self> {
        const VIEW: [(Type, Stages); 9] = [
            (Type::UNIFORM_BUFFER_DYNAMIC, ANY),
            (Type::STORAGE_BUFFER, Stages::VERTEX),
            (Type::SAMPLED_IMAGE, Stages::FRAGMENT),
            (Type::SAMPLER, Stages::FRAGMENT),
            (Type::STORAGE_BUFFER, Stages::FRAGMENT),
            (Type::STORAGE_BUFFER, Stages::FRAGMENT),
            (Type::SAMPLED_IMAGE, Stages::FRAGMENT),
            (Type::SAMPLER, Stages::FRAGMENT),
            (Type::UNIFORM_BUFFER, Stages::FRAGMENT),
        ];
        const TABLE: (Type, Stages) = (Type::STORAGE_BUFFER, Stages::COMPUTE);
        const WORK: [(Type, Stages); 5] =
            [TABLE, TABLE, TABLE, TABLE, (Type::SAMPLED_IMAGE, Stages::COMPUTE)];
        let (atlas, shadows) = (atlas_sampler(context, anisotropy)?, shadow_sampler(context)?);
        let view = SetLayout::new(context, "cuesta view", &VIEW, &[atlas.handle, shadows.handle])?;
        let page =
            SetLayout::new(context, "cuesta page", &[(Type::STORAGE_BUFFER, Stages::VERTEX)], &[])?;
        let work = SetLayout::new(context, "cuesta culling", &WORK, &[])?;

        let layout = |second: &SetLayout, name| -> Result<_> {
            let sets = [view.layout.handle, second.layout.handle];
            let push = [vk::PushConstantRange {
                stage_flags: ANY,
                offset: 0,
                size: size_of::<Push>() as u32,
            }];
            let info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(&sets)
                .push_constant_ranges(&push);
            // SAFETY: the set layouts are alive.
            Ok(context.own(unsafe { context.device.create_pipeline_layout(&info, None)? }, name))
        };
        let (graphics, compute) =
            (layout(&page, "cuesta drawing")?, layout(&work, "cuesta culling")?);
        let pipeline = |spirv, entry: &CStr| -> Result<_> {
            let name = format!("cuesta {}", entry.to_string_lossy());
            let module = module(context, spirv, &name)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(Stages::COMPUTE)
                .module(module.handle);
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(stage.name(entry))
                .layout(compute.handle);
            // SAFETY: the module has that entry point, and uses only what the layout has.
            let made =
                unsafe { context.device.create_compute_pipelines(context.cache, &[info], None) };
            Ok(context.own(made.map_err(|(_, error)| error)?[0], &name))
        };
        let cull = |entry| pipeline(cuesta_shaders::CULL, entry);
        Ok(Self {
            cull: [cull(c"test")?, cull(c"place")?, cull(c"emit")?],
            pyramid: [
                pipeline(cuesta_shaders::PYRAMID, c"reduce")?,
                pipeline(cuesta_shaders::PYRAMID_MSAA, c"reduce")?,
            ],
            _atlas_sampler: atlas,
            shadow_sampler: shadows,
            view,
            page,
            work,
            graphics,
            compute,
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
