//! Records the draw calls of a view: into the host's passes, the shadow maps, and the occluders' depth.
#![allow(unsafe_code, reason = "Vulkan calls")]

use ash::vk::{self, PipelineBindPoint as BindPoint};

use super::{
    CameraSlot, CullingBuffers, PipelineSet, ViewSlot, pipeline_set::PipelineId, view::PROPS_AT,
};
use crate::{
    gpu::{DescriptorSet, Layouts, shader_data::Push},
    scene::{GridBoxMesh, KindSet, MAX_QUADS, Meshes, PropCall, PropPipeline},
};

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
    pub(crate) culling: &'a CullingBuffers,
    pub(crate) cmd: vk::CommandBuffer,
    pub(crate) camera: CameraSlot,
    /// That camera's picture, in pixels.
    pub(crate) size: [u32; 2],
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
                    self.draw_blended_props();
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
            device.cmd_set_scissor(cmd, 0, &[vk::Extent2D { width, height }.into()]);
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

    unsafe fn draw_sky(&self) {
        // SAFETY: see above.
        unsafe {
            if self.bind(PipelineId::Sky, None, Push::default()) {
                self.device.cmd_draw(self.cmd, 3, 1, 0, 0);
            }
        }
    }

    /// One instanced draw for each kind and page, whose command culling has written.
    pub(crate) unsafe fn draw_meshlets(&self, kinds: KindSet) {
        const STRIDE: u32 = size_of::<vk::DrawIndexedIndirectCommand>() as u32;
        let Self { device, cmd, .. } = *self;
        let commands = self.culling.work().handle();
        // SAFETY: see above.
        unsafe {
            device.cmd_bind_vertex_buffers(cmd, 0, &[self.culling.instances().handle()], &[0]);
            for kind in kinds.iter() {
                let plain = PipelineId::PlainMeshlets(kind);
                let can_be_plain = self.view.is_plain && self.pipelines.get(plain).is_some();
                let pipeline = if can_be_plain { plain } else { PipelineId::Meshlets(kind) };
                for (draw, page) in self.meshes.draws(kind) {
                    if self.bind(pipeline, Some(&page.set), Push::default()) {
                        let offset = u64::from(draw * STRIDE);
                        device.cmd_draw_indexed_indirect(cmd, commands, offset, 1, STRIDE);
                    }
                }
            }
        }
    }

    /// The grid box is one of them.
    pub(crate) unsafe fn draw_solid_props(&self) {
        let calls =
            self.view.props.calls.iter().filter(|call| call.pipeline == PropPipeline::Solid);
        // SAFETY: see above.
        unsafe {
            self.bind_prop_instances();
            if let Some(mesh) = self.grid_box
                && self.view.has_grid_box
            {
                self.draw_grid_box(mesh);
            }
            calls.for_each(|call| self.draw_prop(call));
        }
    }

    unsafe fn draw_blended_props(&self) {
        let calls =
            self.view.props.calls.iter().filter(|call| call.pipeline != PropPipeline::Solid);
        // SAFETY: see above.
        unsafe {
            self.bind_prop_instances();
            calls.for_each(|call| self.draw_prop(call));
        }
    }

    unsafe fn bind_prop_instances(&self) {
        let buffers = [self.view.buffer.handle()];
        // SAFETY: see above.
        unsafe { self.device.cmd_bind_vertex_buffers(self.cmd, 0, &buffers, &[PROPS_AT]) };
    }

    unsafe fn draw_grid_box(&self, mesh: &GridBoxMesh) {
        let Self { device, cmd, .. } = *self;
        let push = Push { first: mesh.index_count, ..Push::default() };
        // SAFETY: see above.
        unsafe {
            if self.bind(PipelineId::GridBox, Some(&mesh.set), push) {
                device.cmd_bind_index_buffer(cmd, mesh.buffer.handle(), 0, vk::IndexType::UINT32);
                device.cmd_draw_indexed(cmd, mesh.index_count, 1, 0, 0, 0);
                device.cmd_bind_index_buffer(cmd, self.indices, 0, vk::IndexType::UINT16);
            }
        }
    }

    unsafe fn draw_prop(&self, call: &PropCall) {
        let Self { device, cmd, .. } = *self;
        let count = call.quads.len() as u32;
        let instances = call.instances.len() as u32;
        let page = self.meshes.page(call.kind, call.page).map(|page| &page.set);
        let push = Push { origin: call.origin, first: call.quads.start, count, ..Push::default() };
        // SAFETY: see above.
        unsafe {
            if !self.bind(PipelineId::Prop(call.pipeline), page, push) {
                return;
            }
            for start in (0..count).step_by(MAX_QUADS as usize) {
                let indices = 6 * MAX_QUADS.min(count - start);
                let first_vertex = 4 * start as i32;
                device.cmd_draw_indexed(
                    cmd,
                    indices,
                    instances,
                    0,
                    first_vertex,
                    call.instances.start,
                );
            }
        }
    }
}
