//! Culling on the GPU. `cull.wgsl` has the tests; this has their memory and their order.
//!
//! ```text
//! select the nearest solid clusters ─► draw their depth ─► pyramid ─► select all that it does not hide
//! ```
//!
//! The occluders are real quads, drawn in this very frame at the picture's own size and samples. So
//! what they hide is hidden in the picture too, and nothing is carried over that a cut could spoil.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};

use crate::{
    clusters::Kind,
    depth_pass::{DepthImage, DepthPass},
    error::Result,
    layouts::Layouts,
    meshes::{CLUSTERS, Meshes, PARTS},
    resources::{Buffer, Context, Trash},
    shared::{self, GROUP, Push, WORK_PARTS},
};

/// The stages of culling. None changes the picture, so switch one off only to measure it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Culling {
    /// Leaves out what is outside the view.
    pub frustum: bool,
    /// Leaves out what looks away from the camera.
    pub facing: bool,
    /// Leaves out what nearer terrain hides.
    pub occlusion: bool,
}

impl Culling {
    /// Every stage, which is the default.
    pub const ALL: Self = Self { frustum: true, facing: true, occlusion: true };
    /// No stage.
    pub const NONE: Self = Self { frustum: false, facing: false, occlusion: false };

    /// What selects the clusters of a view, or of every solid kind.
    pub(crate) fn of(self, with_translucent: bool) -> Push {
        let flag = |flag: u32, on: bool| if on { flag } else { 0 };
        let stages = flag(shared::BY_FRUSTUM, self.frustum)
            | flag(shared::BY_FACING, self.facing)
            | flag(shared::BY_OCCLUSION, self.occlusion);
        let kinds = if with_translucent { !0 } else { (1 << Kind::FarTranslucent as u32) - 1 };
        Push { kinds, stages, share: 1.0, ..Push::default() }
    }
}

impl Default for Culling {
    fn default() -> Self {
        Self::ALL
    }
}

/// The occluders are the nearest fifth of what is in view. Further terrain hides little more than it
/// costs, and leaves hide nothing for certain.
pub(crate) const OCCLUDERS: Push = Push {
    kinds: (1 << Kind::Cutout as u32) - 1,
    stages: shared::BY_FRUSTUM | shared::BY_FACING,
    share: 0.2,
    origin: [0; 3],
    first: 0,
    count: 0,
    output: 0,
    beyond: 0.0,
    spare: [0; 2],
};

/// The slots in the tables, and where in `work` the pyramid starts.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sizes {
    pub(crate) parts: u32,
    pub(crate) clusters: u32,
    pub(crate) pyramid: u32,
}

impl Sizes {
    pub(crate) fn of(meshes: &Meshes) -> Self {
        let [parts, clusters] = [PARTS, CLUSTERS].map(|table| meshes.arenas[table].capacity(0));
        let clusters = if parts == 0 { 0 } else { clusters };
        Self { parts, clusters, pyramid: WORK_PARTS + 4 * parts + clusters.div_ceil(32) }
    }
}

/// The device memory of a frame's nth view. Barriers let all frames in flight share it.
#[derive(Default)]
pub(crate) struct Workspace {
    /// `work` and `instances` of the shaders.
    buffers: [Option<Buffer>; 2],
    pub(crate) occluders: Option<DepthImage>,
}

impl Workspace {
    pub(crate) fn work(&self) -> &Buffer {
        self.buffers[0].as_ref().expect("it was fitted")
    }

    pub(crate) fn instances(&self) -> &Buffer {
        self.buffers[1].as_ref().expect("it was fitted")
    }

    /// Makes room for a view of this size, and its occluders if it has a pass for them.
    pub(crate) fn fit(
        &mut self,
        context: &Arc<Context>,
        sizes: Sizes,
        (size, pass): ([u32; 2], Option<&DepthPass>),
        trash: &mut Trash,
    ) -> Result<()> {
        use vk::BufferUsageFlags as Usage;
        // 256 + 16 + 1 cells for every 64×64 pixels.
        let cells = 273 * size[0].div_ceil(64) * size[1].div_ceil(64);
        let needs = [
            (
                "cuesta culling",
                4 * (sizes.pyramid + cells),
                Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC,
            ),
            ("cuesta instances", 32 * sizes.clusters.max(1), Usage::VERTEX_BUFFER),
        ];
        for (buffer, (name, bytes, usage)) in self.buffers.iter_mut().zip(needs) {
            let bytes = u64::from(bytes);
            if buffer.as_ref().is_none_or(|buffer| !(bytes..=4 * bytes).contains(&buffer.size)) {
                let new = Buffer::on_device(context, name, bytes, usage | Usage::STORAGE_BUFFER)?;
                trash.push(Box::new(buffer.replace(new)));
            }
        }
        if let Some(pass) = pass
            && self
                .occluders
                .as_ref()
                .is_none_or(|old| (old.size, old.samples) != (size, pass.pipelines.target.samples))
        {
            trash.push(Box::new(self.occluders.replace(pass.new_image(
                "cuesta occluders",
                size,
                1,
            )?)));
        }
        Ok(())
    }
}

/// Records the dispatches of one view. Its descriptor sets are bound already.
pub(crate) struct Culler<'a> {
    pub(crate) context: &'a Context,
    pub(crate) layouts: &'a Layouts,
    pub(crate) workspace: &'a Workspace,
    pub(crate) sizes: Sizes,
    pub(crate) cmd: vk::CommandBuffer,
}

const COMPUTING: (Stage, Access) = (
    Stage::COMPUTE_SHADER,
    Access::from_raw(Access::SHADER_READ.as_raw() | Access::SHADER_WRITE.as_raw()),
);

impl Culler<'_> {
    /// Fills the draw commands and their instances. Unless it tests against the pyramid, it clears
    /// that too.
    ///
    /// # Safety
    /// The command buffer is recording outside a pass.
    pub(crate) unsafe fn select(&self, push: Push) {
        let (Self { context, layouts, sizes, .. }, cmd) = (self, self.cmd);
        let draws = Stage::DRAW_INDIRECT | Stage::VERTEX_INPUT | Stage::TRANSFER;
        let (writes, clearing) = (
            Access::SHADER_WRITE | Access::TRANSFER_WRITE,
            (Stage::TRANSFER, Access::TRANSFER_WRITE),
        );
        let keeps_pyramid = push.stages & shared::BY_OCCLUSION != 0;
        let cleared = if keeps_pyramid { 4 * u64::from(sizes.pyramid) } else { vk::WHOLE_SIZE };
        // SAFETY: the caller's promise, and the workspace was fitted to these sizes.
        unsafe {
            let next = (Stage::TRANSFER | COMPUTING.0, Access::TRANSFER_WRITE | COMPUTING.1);
            context.barrier(cmd, (draws | Stage::COMPUTE_SHADER, writes), next);
            context.device.cmd_fill_buffer(cmd, self.workspace.work().handle(), 0, cleared, 0);
            layouts.push(cmd, layouts.compute.handle, push);
            let threads = [sizes.clusters, sizes.parts, sizes.clusters];
            for (index, (pipeline, threads)) in layouts.cull.iter().zip(threads).enumerate() {
                if sizes.clusters > 0 {
                    context.barrier(cmd, if index == 0 { clearing } else { COMPUTING }, COMPUTING);
                    context.device.cmd_bind_pipeline(
                        cmd,
                        vk::PipelineBindPoint::COMPUTE,
                        pipeline.handle,
                    );
                    context.device.cmd_dispatch(cmd, threads.div_ceil(GROUP), 1, 1);
                }
            }
            let reads = Access::INDIRECT_COMMAND_READ
                | Access::VERTEX_ATTRIBUTE_READ
                | Access::TRANSFER_READ;
            context.barrier(cmd, (Stage::COMPUTE_SHADER | Stage::TRANSFER, writes), (draws, reads));
        }
    }

    /// # Safety
    /// The command buffer is recording outside a pass, and the occluders have just been drawn.
    pub(crate) unsafe fn build_pyramid(&self, occluders: &DepthImage) {
        let (context, cmd, [width, height]) = (self.context, self.cmd, occluders.size);
        let pipeline =
            &self.layouts.pyramid[usize::from(occluders.samples != vk::SampleCountFlags::TYPE_1)];
        // SAFETY: the caller's promise.
        unsafe {
            context.barrier(
                cmd,
                (Stage::COMPUTE_SHADER | Stage::DRAW_INDIRECT, Access::SHADER_WRITE),
                COMPUTING,
            );
            context.device.cmd_bind_pipeline(cmd, vk::PipelineBindPoint::COMPUTE, pipeline.handle);
            context.device.cmd_dispatch(cmd, width.div_ceil(32), height.div_ceil(32), 1);
        }
    }
}
