//! Culling on the GPU. `cull.wgsl` and `props.wgsl` have the algorithms; this has their dispatches.
//!
//! ```text
//! select the nearest solid meshlets ─► draw their depth ─► Hi-Z ─► select all that it does not hide
//! ```
//!
//! The occluders are real quads, drawn in this very frame at the picture's own size and samples. So
//! what they hide is hidden in the picture too. The last frame only says which of them are not worth
//! drawing, since they were hidden themselves, and so a cut cannot spoil the picture.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::{ops::Range, sync::Arc};

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use cuesta_layout::{cull, hi_z, work};
use cuesta_shaders as shaders;

use super::{CameraSlot, OffscreenImage, Variants, ViewMemory, ViewSlot, hi_z_words};
use crate::{
    error::Result,
    gpu::{
        Context, DescriptorSet, Layouts, Owned, compute_pipeline,
        shader_data::{Push, flag},
    },
    scene::KindSet,
    settings::Culling,
};

/// Which meshlets one run of culling selects.
#[derive(Clone, Copy)]
pub(crate) struct CullQuery(Push);

/// A part of a picture: its lowest x and y in clip space, and its highest.
pub(crate) type Region = [f32; 4];

impl CullQuery {
    fn new(kinds: KindSet, tests: u32, counter: u32) -> Self {
        let region = [-1.0, -1.0, 1.0, 1.0];
        Self(Push {
            kinds: kinds.bits(),
            tests,
            counter,
            region,
            nearest_share: 1.0,
            ..Push::default()
        })
    }

    /// All that a view may show.
    pub(crate) fn view(culling: Culling, variants: Variants) -> Self {
        let tests = flag(cull::FRUSTUM, culling.frustum)
            | flag(cull::FACING, culling.facing)
            | flag(cull::OCCLUSION, culling.occlusion);
        let Self(push) = Self::new(KindSet::all(), tests, work::QUADS_DRAWN);
        Self(Push {
            plain_kinds: variants.plain_kinds.bits(),
            per_vertex_pixels: variants.per_vertex_pixels,
            ..push
        })
    }

    /// The nearest fifth of what is in view, and all within `reach`. Further terrain hides less than it costs.
    pub(crate) fn occluders(reach: f32, skips_hidden: bool) -> Self {
        let tests = cull::FRUSTUM | cull::FACING | flag(cull::WAS_HIDDEN, skips_hidden);
        let Self(push) = Self::new(KindSet::occluders(), tests, work::QUADS_OCCLUDING);
        Self(Push { nearest_share: 0.2, nearest_reach: reach, ..push })
    }

    pub(super) fn shadow_casters(region: Region, cell_bits: u32) -> Self {
        let tests = cull::FRUSTUM | cull::FACING | cull::DEPTH_RANGE;
        let Self(push) = Self::new(KindSet::solid(), tests, work::QUADS_IN_SHADOWS);
        Self(Push { region, cell_bits, ..push })
    }

    pub(super) fn reflection(region: Region, coarse_pixels: f32) -> Self {
        let Self(push) =
            Self::new(KindSet::solid(), cull::FRUSTUM | cull::FACING, work::QUADS_REFLECTED);
        Self(Push { region, coarse_pixels, ..push })
    }

    pub(super) fn with_occlusion(self) -> Self {
        Self(Push { tests: self.0.tests | cull::OCCLUSION, ..self.0 })
    }
}

/// The compute pipelines, which every target shares.
pub(crate) struct CullPipelines {
    test_meshlets: Owned<vk::Pipeline>,
    sort_submeshes: Owned<vk::Pipeline>,
    write_instances: Owned<vk::Pipeline>,
    test_props: Owned<vk::Pipeline>,
    write_props: Owned<vk::Pipeline>,
    hi_z: Owned<vk::Pipeline>,
    hi_z_msaa: Owned<vk::Pipeline>,
    hi_z_shadows: Owned<vk::Pipeline>,
}

impl CullPipelines {
    pub(crate) fn new(context: &Arc<Context>, layouts: &Layouts) -> Result<Self> {
        let pipeline = |spirv, entry| compute_pipeline(context, layouts, spirv, entry);
        Ok(Self {
            test_meshlets: pipeline(shaders::CULL, c"test_meshlets")?,
            sort_submeshes: pipeline(shaders::CULL, c"sort_submeshes")?,
            write_instances: pipeline(shaders::CULL, c"write_instances")?,
            test_props: pipeline(shaders::CULL_PROPS, c"test_props")?,
            write_props: pipeline(shaders::CULL_PROPS, c"write_props")?,
            hi_z: pipeline(shaders::HI_Z, c"build_hi_z")?,
            hi_z_msaa: pipeline(shaders::HI_Z_MSAA, c"build_hi_z")?,
            hi_z_shadows: pipeline(shaders::HI_Z_SHADOWS, c"build_hi_z")?,
        })
    }
}

/// Records the dispatches of one view, for one of its cameras.
#[derive(Clone, Copy)]
pub(crate) struct CullRecorder<'a> {
    pub(crate) context: &'a Context,
    pub(crate) layouts: &'a Layouts,
    pub(crate) pipelines: &'a CullPipelines,
    pub(crate) memory: &'a ViewMemory,
    pub(crate) view: &'a ViewSlot,
    pub(crate) camera: CameraSlot,
    pub(crate) cmd: vk::CommandBuffer,
}

/// A pipeline, and its workgroups along x and y.
type Dispatch<'a> = (&'a Owned<vk::Pipeline>, [u32; 2]);

fn groups(threads: u32) -> [u32; 2] {
    [threads.div_ceil(cull::GROUP_SIZE), 1]
}

/// # Safety
/// For all of these, the command buffer is recording outside a pass, in the frame of the view, and
/// the memory was fitted to it.
impl CullRecorder<'_> {
    /// Clears the counters that all the runs of a view add to.
    pub(crate) unsafe fn begin(&self) {
        // SAFETY: see above.
        unsafe { self.run(0..work::RUN, &self.view.culling_set, Push::default(), &[]) };
    }

    /// Fills the meshlets' draw commands and their instances.
    pub(crate) unsafe fn select(&self, CullQuery(push): CullQuery) {
        let Self { pipelines, view, .. } = *self;
        let layout = view.work_layout;
        let is_view = push.counter == work::QUADS_DRAWN;
        let cleared =
            work::RUN..if is_view { layout.prop_bits_start } else { layout.hidden_bits_start };
        let dispatches = [
            (&pipelines.test_meshlets, groups(layout.meshlet_slots)),
            (&pipelines.sort_submeshes, groups(layout.submesh_slots)),
            (&pipelines.write_instances, groups(layout.meshlet_slots)),
        ];
        let dispatches = if layout.meshlet_slots > 0 { &dispatches[..] } else { &[] };
        // SAFETY: see above.
        unsafe { self.run(cleared, &view.culling_set, push, dispatches) };
    }

    /// The same for the props.
    pub(crate) unsafe fn select_props(&self, CullQuery(push): CullQuery) {
        let Self { pipelines, view, .. } = *self;
        let layout = view.work_layout;
        let dispatches = [
            (&pipelines.test_props, groups(layout.props)),
            (&pipelines.write_props, groups(layout.props.max(layout.prop_commands))),
        ];
        if layout.prop_commands > 0 {
            let bits = layout.prop_bits_start..layout.prop_commands_start;
            // SAFETY: see above.
            unsafe { self.run(bits, &view.props_set, push, &dispatches) };
        }
    }

    /// The occluders must have just been drawn.
    pub(crate) unsafe fn build_hi_z(&self, occluders: &OffscreenImage) {
        let has_msaa = occluders.samples != vk::SampleCountFlags::TYPE_1;
        let pipeline = if has_msaa { &self.pipelines.hi_z_msaa } else { &self.pipelines.hi_z };
        // SAFETY: see above.
        unsafe { self.reduce(pipeline, occluders.size, 0) };
    }

    /// The same from one of the shadow maps.
    pub(super) unsafe fn build_shadow_hi_z(&self, size: [u32; 2], layer: usize) {
        // SAFETY: see above.
        unsafe { self.reduce(&self.pipelines.hi_z_shadows, size, layer as u32) };
    }

    unsafe fn reduce(&self, pipeline: &Owned<vk::Pipeline>, size: [u32; 2], layer: u32) {
        let start = self.view.work_layout.hi_z_start;
        let groups = size.map(|pixels| pixels.div_ceil(hi_z::FINEST * hi_z::GROUP_SIDE));
        let push = Push { layer, ..Push::default() };
        // SAFETY: see above.
        unsafe {
            self.run(
                start..start + hi_z_words(size),
                &self.view.culling_set,
                push,
                &[(pipeline, groups)],
            )
        };
    }

    /// Clears some words of the work buffer and runs dispatches, each after all that came before.
    unsafe fn run(
        &self,
        cleared: Range<u32>,
        set: &DescriptorSet,
        push: Push,
        dispatches: &[Dispatch],
    ) {
        let Self { context, layouts, cmd, .. } = *self;
        let device = &context.device;
        let consumers = Stage::DRAW_INDIRECT | Stage::VERTEX_INPUT;
        let producers = Stage::COMPUTE_SHADER | Stage::TRANSFER;
        let writes = Access::SHADER_WRITE | Access::TRANSFER_WRITE;
        let reads =
            Access::INDIRECT_COMMAND_READ | Access::VERTEX_ATTRIBUTE_READ | Access::TRANSFER_READ;
        let bind_point = vk::PipelineBindPoint::COMPUTE;
        let layout = layouts.compute.handle;
        let sets = [self.view.view_set.handle, set.handle];
        let [start, end] = [cleared.start, cleared.end].map(|word| 4 * u64::from(word));
        // SAFETY: see above.
        unsafe {
            // The last run's results may still be in use, in this frame or an earlier one.
            context.barrier(cmd, (consumers | producers, writes), (producers, writes));
            device.cmd_fill_buffer(cmd, self.memory.work().handle(), start, end - start, 0);
            device.cmd_bind_descriptor_sets(
                cmd,
                bind_point,
                layout,
                0,
                &sets,
                &[self.camera.offset()],
            );
            layouts.push(cmd, layout, push);
            for &(pipeline, [x, y]) in dispatches {
                let computing = (Stage::COMPUTE_SHADER, Access::SHADER_READ | Access::SHADER_WRITE);
                context.barrier(cmd, (producers, writes), computing);
                device.cmd_bind_pipeline(cmd, bind_point, pipeline.handle);
                device.cmd_dispatch(cmd, x, y, 1);
            }
            context.barrier(cmd, (producers, writes), (consumers | Stage::TRANSFER, reads));
        }
    }
}
