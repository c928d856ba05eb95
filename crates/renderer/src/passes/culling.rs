//! Culling on the GPU. `cull.wgsl` has the algorithm; this has its memory and its dispatches.
//!
//! ```text
//! select the nearest solid meshlets ─► draw their depth ─► Hi-Z ─► select all that it does not hide
//! ```
//!
//! The occluders are real quads, drawn in this very frame at the picture's own size and samples. So
//! what they hide is hidden in the picture too, and nothing is carried over that a cut could spoil.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use cuesta_layout::{cull, hi_z, work};
use cuesta_shaders as shaders;

use super::{CameraSlot, DepthPass, ViewSlot, depth::DepthImage};
use crate::{
    error::Result,
    gpu::{
        Buffer, Context, DeletionQueue, InstanceFormat, Layouts, Owned, compute_pipeline,
        shader_data::{Push, flag},
    },
    scene::{ArenaId, KindSet, Meshes},
    settings::Culling,
};

/// Which meshlets one run of culling selects.
pub(crate) struct CullQuery {
    kinds: KindSet,
    tests: Culling,
    /// The share of what passes the tests that is kept, from the nearest.
    nearest_share: f32,
    /// What lies wholly nearer than this is left out.
    min_distance: f32,
}

impl CullQuery {
    const WITHOUT_HI_Z: Culling = Culling { occlusion: false, ..Culling::ALL };

    /// All that a view may show.
    pub(crate) fn view(tests: Culling) -> Self {
        Self { kinds: KindSet::all(), tests, nearest_share: 1.0, min_distance: 0.0 }
    }

    /// The nearest fifth of what is in view. Further terrain hides little more than it costs.
    pub(crate) fn occluders() -> Self {
        Self { kinds: KindSet::occluders(), nearest_share: 0.2, ..Self::view(Self::WITHOUT_HI_Z) }
    }

    pub(super) fn shadow_casters(min_distance: f32) -> Self {
        Self { kinds: KindSet::solid(), min_distance, ..Self::view(Self::WITHOUT_HI_Z) }
    }

    fn push_constants(&self) -> Push {
        Push {
            kinds: self.kinds.bits(),
            tests: flag(cull::FRUSTUM, self.tests.frustum)
                | flag(cull::FACING, self.tests.facing)
                | flag(cull::OCCLUSION, self.tests.occlusion),
            nearest_share: self.nearest_share,
            min_distance: self.min_distance,
            ..Push::default()
        }
    }
}

/// The slots in the tables that culling reads, which settle the layout of its work buffer.
#[derive(Clone, Copy)]
pub(crate) struct TableSizes {
    pub(super) submeshes: u32,
    pub(super) meshlets: u32,
}

impl TableSizes {
    pub(crate) fn of(meshes: &Meshes) -> Self {
        let submeshes = meshes.arenas[ArenaId::Submeshes].capacity(0);
        // Testing a meshlet reads its submesh, so without that table none may be tested.
        let meshlets =
            if submeshes == 0 { 0 } else { meshes.arenas[ArenaId::Meshlets].capacity(0) };
        Self { submeshes, meshlets }
    }

    /// The word of the work buffer at which the Hi-Z starts.
    pub(super) fn hi_z_start(self) -> u32 {
        work::ARRAYS + work::ARRAY_COUNT * self.submeshes + self.meshlets.div_ceil(32)
    }
}

/// The device memory of a frame's nth view. Barriers let all frames in flight share it.
#[derive(Default)]
pub(crate) struct CullingBuffers {
    work: Option<Buffer>,
    instances: Option<Buffer>,
    pub(crate) occluders: Option<DepthImage>,
}

impl CullingBuffers {
    /// The draw commands, and then culling's scratch memory.
    pub(crate) fn work(&self) -> &Buffer {
        self.work.as_ref().expect("it was fitted")
    }

    pub(crate) fn instances(&self) -> &Buffer {
        self.instances.as_ref().expect("it was fitted")
    }

    /// Makes room for a view of this many pixels.
    pub(crate) fn fit(
        &mut self,
        context: &Arc<Context>,
        sizes: TableSizes,
        [width, height]: [u32; 2],
        deletion_queue: &mut DeletionQueue,
    ) -> Result<()> {
        use vk::BufferUsageFlags as Usage;
        let mut fit = |buffer: &mut Option<Buffer>, name, bytes: u32, usage| -> Result<()> {
            let bytes = u64::from(bytes);
            // One that is far too large is replaced too, to give its memory back.
            if buffer.as_ref().is_none_or(|buffer| !(bytes..=4 * bytes).contains(&buffer.size)) {
                let new = Buffer::on_device(context, name, bytes, Usage::STORAGE_BUFFER | usage)?;
                deletion_queue.push(buffer.replace(new));
            }
            Ok(())
        };
        let coarsest_cells = width.div_ceil(hi_z::COARSEST) * height.div_ceil(hi_z::COARSEST);
        let work_bytes = 4 * (sizes.hi_z_start() + hi_z::CELLS_PER_COARSEST * coarsest_cells);
        let work_usage = Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC;
        fit(&mut self.work, "cuesta culling", work_bytes, work_usage)?;
        let instance_bytes = InstanceFormat::Meshlet.bytes() * sizes.meshlets.max(1);
        fit(&mut self.instances, "cuesta instances", instance_bytes, Usage::VERTEX_BUFFER)
    }

    /// Makes sure of an image for a pass to draw the view's occluders in.
    pub(crate) fn fit_occluders(
        &mut self,
        pass: &DepthPass,
        size: [u32; 2],
        deletion_queue: &mut DeletionQueue,
    ) -> Result<()> {
        let samples = pass.pipelines.target.samples;
        if self.occluders.as_ref().is_none_or(|old| old.size != size || old.samples != samples) {
            let image = pass.new_image("cuesta occluders", size, 1)?;
            deletion_queue.push(self.occluders.replace(image));
        }
        Ok(())
    }
}

/// The compute pipelines, which every target shares.
pub(crate) struct CullPipelines {
    test_meshlets: Owned<vk::Pipeline>,
    sort_submeshes: Owned<vk::Pipeline>,
    write_instances: Owned<vk::Pipeline>,
    hi_z: Owned<vk::Pipeline>,
    hi_z_msaa: Owned<vk::Pipeline>,
}

impl CullPipelines {
    pub(crate) fn new(context: &Arc<Context>, layouts: &Layouts) -> Result<Self> {
        let pipeline = |spirv, entry| compute_pipeline(context, layouts, spirv, entry);
        Ok(Self {
            test_meshlets: pipeline(shaders::CULL, c"test_meshlets")?,
            sort_submeshes: pipeline(shaders::CULL, c"sort_submeshes")?,
            write_instances: pipeline(shaders::CULL, c"write_instances")?,
            hi_z: pipeline(shaders::HI_Z, c"build_hi_z")?,
            hi_z_msaa: pipeline(shaders::HI_Z_MSAA, c"build_hi_z")?,
        })
    }
}

/// Records the dispatches of one view.
pub(crate) struct CullRecorder<'a> {
    pub(crate) context: &'a Context,
    pub(crate) layouts: &'a Layouts,
    pub(crate) pipelines: &'a CullPipelines,
    pub(crate) buffers: &'a CullingBuffers,
    pub(crate) view: &'a ViewSlot,
    pub(crate) sizes: TableSizes,
    pub(crate) cmd: vk::CommandBuffer,
}

const COMPUTING: (Stage, Access) = (
    Stage::COMPUTE_SHADER,
    Access::from_raw(Access::SHADER_READ.as_raw() | Access::SHADER_WRITE.as_raw()),
);

/// # Safety
/// For all of these, the command buffer is recording outside a pass, in the frame of the view, and
/// the buffers were fitted to the sizes. All but the first need a camera to be bound.
impl CullRecorder<'_> {
    pub(crate) unsafe fn bind_camera(&self, camera: CameraSlot) {
        let device = &self.context.device;
        let bind_point = vk::PipelineBindPoint::COMPUTE;
        let layout = self.layouts.compute.handle;
        let sets = [self.view.view_set.handle, self.view.culling_set.handle];
        // SAFETY: see above.
        unsafe {
            device.cmd_bind_descriptor_sets(
                self.cmd,
                bind_point,
                layout,
                0,
                &sets,
                &[camera.offset()],
            )
        };
    }

    /// Fills the draw commands and their instances. Unless it tests against the Hi-Z, it clears that too.
    pub(crate) unsafe fn select(&self, query: CullQuery) {
        let Self { context, layouts, pipelines, sizes, cmd, .. } = *self;
        let consumers = Stage::DRAW_INDIRECT | Stage::VERTEX_INPUT | Stage::TRANSFER;
        let reads =
            Access::INDIRECT_COMMAND_READ | Access::VERTEX_ATTRIBUTE_READ | Access::TRANSFER_READ;
        let producers = Stage::COMPUTE_SHADER | Stage::TRANSFER;
        let writes = Access::SHADER_WRITE | Access::TRANSFER_WRITE;
        let cleared =
            if query.tests.occlusion { 4 * u64::from(sizes.hi_z_start()) } else { vk::WHOLE_SIZE };
        let groups = |threads: u32| [threads.div_ceil(cull::GROUP_SIZE), 1];
        // SAFETY: see above.
        unsafe {
            // The last run's results may still be in use, in this frame or an earlier one.
            context.barrier(
                cmd,
                (consumers | producers, writes),
                (producers, writes | Access::SHADER_READ),
            );
            context.device.cmd_fill_buffer(cmd, self.buffers.work().handle(), 0, cleared, 0);
            layouts.push(cmd, layouts.compute.handle, query.push_constants());
            if sizes.meshlets > 0 {
                context.barrier(cmd, (Stage::TRANSFER, Access::TRANSFER_WRITE), COMPUTING);
                self.dispatch(&pipelines.test_meshlets, groups(sizes.meshlets));
                context.barrier(cmd, COMPUTING, COMPUTING);
                self.dispatch(&pipelines.sort_submeshes, groups(sizes.submeshes));
                context.barrier(cmd, COMPUTING, COMPUTING);
                self.dispatch(&pipelines.write_instances, groups(sizes.meshlets));
            }
            context.barrier(cmd, (producers, writes), (consumers, reads));
        }
    }

    /// The occluders must have just been drawn.
    pub(crate) unsafe fn build_hi_z(&self, occluders: &DepthImage) {
        let has_msaa = occluders.samples != vk::SampleCountFlags::TYPE_1;
        let pipeline = if has_msaa { &self.pipelines.hi_z_msaa } else { &self.pipelines.hi_z };
        let groups = occluders.size.map(|pixels| pixels.div_ceil(hi_z::FINEST * hi_z::GROUP_SIDE));
        let selected = (Stage::COMPUTE_SHADER | Stage::DRAW_INDIRECT, Access::SHADER_WRITE);
        // SAFETY: see above.
        unsafe {
            self.context.barrier(self.cmd, selected, COMPUTING);
            self.dispatch(pipeline, groups);
        }
    }

    unsafe fn dispatch(&self, pipeline: &Owned<vk::Pipeline>, [x, y]: [u32; 2]) {
        let device = &self.context.device;
        // SAFETY: see above.
        unsafe {
            device.cmd_bind_pipeline(self.cmd, vk::PipelineBindPoint::COMPUTE, pipeline.handle);
            device.cmd_dispatch(self.cmd, x, y, 1);
        }
    }
}
