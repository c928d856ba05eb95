//! Records the draw calls of a view: into the host's passes, and into the renderer's own.
#![allow(unsafe_code, reason = "Vulkan calls")]

use ash::vk::{self, PipelineBindPoint as BindPoint};
use cuesta_layout::work;

use super::{
    CameraSlot, PipelineSet, Variants, ViewMemory, ViewSlot, pipeline_set::PipelineId,
    view::PROPS_AT,
};
use crate::{
    gpu::{DescriptorSet, Layouts, shader_data::Push},
    scene::{GridBoxMesh, Kind, KindSet, Meshes, PropCall, PropPipeline},
};

const COMMAND_BYTES: u32 = size_of::<vk::DrawIndexedIndirectCommand>() as u32;

/// A part of a view that the host can put its own drawing before or after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// Opaque and cut-out blocks. It writes depth.
    Opaque,
    /// The sky, wherever depth is still clear.
    Sky,
    /// Glass and water, blended from far to near. It writes no depth.
    Translucent,
}

impl Pass {
    /// Every pass, in the order in which to draw them.
    pub const ALL: [Self; 3] = [Self::Opaque, Self::Sky, Self::Translucent];
}

/// Records the draws of one view into one render pass.
#[derive(Clone, Copy)]
pub(crate) struct DrawRecorder<'a> {
    pub(crate) device: &'a ash::Device,
    pub(crate) layouts: &'a Layouts,
    pub(crate) pipelines: &'a PipelineSet,
    pub(crate) meshes: &'a Meshes,
    pub(crate) indices: vk::Buffer,
    pub(crate) grid_box: Option<&'a GridBoxMesh>,
    pub(crate) view: &'a ViewSlot,
    pub(crate) memory: &'a ViewMemory,
    pub(crate) cmd: vk::CommandBuffer,
    pub(crate) camera: CameraSlot,
    /// That camera's picture, in pixels.
    pub(crate) size: [u32; 2],
    /// The part of that which is drawn.
    pub(crate) scissor: vk::Rect2D,
    /// Those that culling was told of.
    pub(crate) variants: Variants,
    /// For `Push::cell_bits`.
    pub(crate) cell_bits: u32,
}

impl DrawRecorder<'_> {
    /// Those of the opaque and translucent passes.
    pub(crate) fn draw_calls(&self) -> usize {
        let of_kind = |kind| self.meshes.draws(kind).count() * self.variants.of(kind).count();
        let props = &self.view.props;
        Kind::all().map(of_kind).sum::<usize>()
            + props.calls.len()
            + usize::from(props.has_grid_box)
    }
}

/// # Safety
/// For all of these, the command buffer is recording within a pass that matches the pipelines, in the
/// frame of the view. All that is bound then lives until that frame has finished.
impl DrawRecorder<'_> {
    pub(crate) unsafe fn draw_pass(&self, pass: Pass) {
        // SAFETY: see above.
        unsafe {
            self.bind_view();
            match pass {
                Pass::Opaque => {
                    self.draw_meshlets(KindSet::solid());
                    self.draw_solid_props();
                }
                Pass::Sky => self.draw_sky(),
                Pass::Translucent => {
                    self.draw_meshlets(KindSet::translucent());
                    self.draw_props(|pipeline| pipeline != PropPipeline::Solid);
                }
            }
        }
    }

    /// Sets the state that every draw shares.
    pub(crate) unsafe fn bind_view(&self) {
        let Self { device, cmd, size: [width, height], .. } = *self;
        let viewport =
            vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        let layout = self.layouts.graphics.handle;
        let sets = [self.view.view_set.handle];
        let offsets = [self.camera.offset()];
        // SAFETY: see above.
        unsafe {
            device.cmd_set_viewport(cmd, 0, &[viewport]);
            device.cmd_set_scissor(cmd, 0, &[self.scissor]);
            device.cmd_bind_descriptor_sets(cmd, BindPoint::GRAPHICS, layout, 0, &sets, &offsets);
            device.cmd_bind_index_buffer(cmd, self.indices, 0, vk::IndexType::UINT16);
        }
    }

    /// Binds a pipeline and the page that it reads. Returns whether the target draws this at all.
    unsafe fn bind(&self, id: PipelineId, page: Option<&DescriptorSet>, push: Push) -> bool {
        let Self { device, cmd, .. } = *self;
        let Some(pipeline) = self.pipelines.get(id) else { return false };
        let layout = self.layouts.graphics.handle;
        // SAFETY: see above.
        unsafe {
            device.cmd_bind_pipeline(cmd, BindPoint::GRAPHICS, pipeline);
            self.layouts.push(cmd, layout, Push { output: self.pipelines.target.output(), ..push });
            if let Some(page) = page {
                let sets = [page.handle];
                device.cmd_bind_descriptor_sets(cmd, BindPoint::GRAPHICS, layout, 1, &sets, &[]);
            }
        }
        true
    }

    pub(super) unsafe fn draw_sky(&self) {
        // SAFETY: see above.
        unsafe {
            if self.bind(PipelineId::Sky, None, Push::default()) {
                self.device.cmd_draw(self.cmd, 3, 1, 0, 0);
            }
        }
    }

    /// One instanced draw for each kind, variant and page, whose command culling has written.
    pub(crate) unsafe fn draw_meshlets(&self, kinds: KindSet) {
        let push = Push { cell_bits: self.cell_bits, ..Push::default() };
        // SAFETY: see above.
        unsafe {
            self.device.cmd_bind_vertex_buffers(
                self.cmd,
                0,
                &[self.memory.instances().handle()],
                &[0],
            );
            for kind in kinds.iter() {
                for variant in self.variants.of(kind) {
                    for (draw, page) in self.meshes.draws(kind) {
                        if self.bind(
                            PipelineId::Meshlets(kind, variant.variant),
                            Some(&page.set),
                            push,
                        ) {
                            self.draw_indirect(work::COMMANDS, variant.first_command + draw);
                        }
                    }
                }
            }
        }
    }

    /// Draws one of the commands that start at a word of the work buffer.
    unsafe fn draw_indirect(&self, start: u32, command: u32) {
        let offset = 4 * u64::from(start) + u64::from(command) * u64::from(COMMAND_BYTES);
        let commands = self.memory.work().handle();
        // SAFETY: see above.
        unsafe {
            self.device.cmd_draw_indexed_indirect(self.cmd, commands, offset, 1, COMMAND_BYTES)
        };
    }

    /// The grid box is one of them.
    pub(crate) unsafe fn draw_solid_props(&self) {
        // SAFETY: see above.
        unsafe {
            if let Some(mesh) = self.grid_box
                && self.view.props.has_grid_box
            {
                self.draw_grid_box(mesh);
            }
            self.draw_props(|pipeline| pipeline == PropPipeline::Solid);
        }
    }

    unsafe fn draw_grid_box(&self, mesh: &GridBoxMesh) {
        let Self { device, cmd, .. } = *self;
        let push = Push { first: mesh.index_count, ..Push::default() };
        // SAFETY: see above. Its instance is the start of the first candidate.
        unsafe {
            if self.bind(PipelineId::GridBox, Some(&mesh.set), push) {
                device.cmd_bind_vertex_buffers(cmd, 0, &[self.view.buffer.handle()], &[PROPS_AT]);
                device.cmd_bind_index_buffer(cmd, mesh.buffer.handle(), 0, vk::IndexType::UINT32);
                device.cmd_draw_indexed(cmd, mesh.index_count, 1, 0, 0, 0);
                device.cmd_bind_index_buffer(cmd, self.indices, 0, vk::IndexType::UINT16);
            }
        }
    }

    unsafe fn draw_props(&self, is_wanted: impl Fn(PropPipeline) -> bool) {
        let alike = self.view.props.calls.chunk_by(PropCall::binds_as);
        // SAFETY: see above.
        unsafe {
            self.device.cmd_bind_vertex_buffers(
                self.cmd,
                0,
                &[self.memory.prop_instances().handle()],
                &[0],
            );
            for calls in alike.filter(|calls| is_wanted(calls[0].pipeline)) {
                let PropCall { pipeline, kind, page, origin, ref quads, .. } = calls[0];
                let page = self.meshes.page(kind, page).map(|page| &page.set);
                let push = Push {
                    origin,
                    first: quads.start,
                    count: quads.len() as u32,
                    ..Push::default()
                };
                if self.bind(PipelineId::Prop(pipeline), page, push) {
                    for command in calls.iter().flat_map(|call| call.commands.clone()) {
                        self.draw_indirect(self.view.work_layout.prop_commands_start, command);
                    }
                }
            }
        }
    }
}
