//! One view's data for one frame, and the recording of its draws.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk;

use crate::{
    Lighting, Overlay, Pass, Target,
    blocks::Blocks,
    clusters::Kind,
    culling::Workspace,
    descriptors::{Binding, DescriptorSet},
    error::Result,
    grid::TableMesh,
    layouts::{Layouts, MAX_QUADS},
    meshes::{CLUSTERS, LIGHTS, Meshes, PARTS},
    pipelines::{Job, Pipelines},
    props::PropDraws,
    report::Meter,
    resources::{Buffer, Context},
    shadows::Shadows,
    shared::{MARKS, Push, ViewData},
};

/// A camera's view, prepared for drawing in the current frame.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub(crate) frame: u64,
    pub(crate) index: usize,
    pub(crate) calls: usize,
}

impl View {
    /// The draw calls of its opaque and translucent passes. The sky is one more.
    pub fn draw_calls(&self) -> usize {
        self.calls
    }
}

/// A slot's buffer has its camera and those of the cascades, the lighting, the marks and then the
/// props. Every device allows these offsets.
const CAMERA_BYTES: u32 = 1024;
const LIGHTING_AT: u64 = 7168;
const MARKS_AT: u64 = 8192;
const PROPS_AT: u64 = MARKS_AT + 4 * (MARKS * MARKS) as u64;

pub(crate) struct ViewSlot {
    pub(crate) props: PropDraws,
    pub(crate) meter: Meter,
    /// What it was prepared for.
    pub(crate) target: Option<Target>,
    pub(crate) lighting: Lighting,
    pub(crate) has_table: bool,
    /// Whether it needs none of what `Job::Plain` leaves out.
    pub(crate) is_plain: bool,
    pub(crate) size: [u32; 2],
    view_set: DescriptorSet,
    work_set: DescriptorSet,
    buffer: Buffer,
    /// The marks that are in the buffer.
    marks: Option<Arc<Vec<[u8; 4]>>>,
}

fn buffer(context: &Arc<Context>, prop_bytes: u64) -> Result<Buffer> {
    use vk::BufferUsageFlags as Usage;
    let usage = Usage::UNIFORM_BUFFER | Usage::VERTEX_BUFFER | Usage::STORAGE_BUFFER;
    Buffer::mapped(context, "cuesta view", PROPS_AT + prop_bytes.next_power_of_two(), usage)
}

impl ViewSlot {
    pub(crate) fn new(context: &Arc<Context>, layouts: &Layouts) -> Result<Self> {
        Ok(Self {
            props: PropDraws::default(),
            meter: Meter::new(context)?,
            target: None,
            lighting: bytemuck::Zeroable::zeroed(),
            has_table: false,
            is_plain: false,
            size: [0; 2],
            view_set: layouts.view.new_set("cuesta view")?,
            work_set: layouts.work.new_set("cuesta culling")?,
            buffer: buffer(context, 1 << 12)?,
            marks: None,
        })
    }

    /// Writes the marks and `props`. The slot's last frame must have finished.
    pub(crate) fn write(
        &mut self,
        context: &Arc<Context>,
        overlay: Option<&Overlay>,
    ) -> Result<()> {
        let prop_bytes = size_of_val(self.props.instances.as_slice()) as u64;
        if PROPS_AT + prop_bytes > self.buffer.size {
            (self.buffer, self.marks) = (buffer(context, prop_bytes)?, None);
        }
        self.buffer.write(PROPS_AT, &self.props.instances);
        if let Some((_, marks)) = overlay.and_then(|overlay| overlay.marks.as_ref())
            && self.marks.replace(marks.clone()).is_none_or(|old| !Arc::ptr_eq(&old, marks))
        {
            self.buffer.write(MARKS_AT, marks);
        }
        Ok(())
    }

    /// Number 0 is the view's own, and the cascades' follow.
    pub(crate) fn write_camera(&mut self, number: u32, data: ViewData) {
        self.buffer.write((number * CAMERA_BYTES).into(), &[data]);
    }

    pub(crate) fn write_lighting(&mut self, lighting: Lighting) {
        self.lighting = lighting;
        self.buffer.write(LIGHTING_AT, &[lighting]);
    }

    /// Points its descriptors at what is current. The slot's last frame must have finished.
    pub(crate) fn bind(
        &mut self,
        blocks: &Blocks,
        meshes: &Meshes,
        workspace: &Workspace,
        shadows: &Shadows,
    ) {
        // Where there is no table or image, nothing reads one.
        let table =
            |table: usize| meshes.arenas[table].page(0).map_or(&blocks.table, |page| &page.buffer);
        let view = [
            Binding::part(&self.buffer, 0, size_of::<ViewData>() as u64),
            Binding::whole(&blocks.table),
            Binding::Image(blocks.atlas.view.handle),
            Binding::Fixed,
            Binding::part(&self.buffer, MARKS_AT, PROPS_AT - MARKS_AT),
            Binding::whole(table(LIGHTS)),
            Binding::Image(shadows.image.image.view.handle),
            Binding::Fixed,
            Binding::part(&self.buffer, LIGHTING_AT, size_of::<Lighting>() as u64),
        ];
        (0..).zip(view).for_each(|(index, binding)| self.view_set.write(index, binding));
        let buffers = [table(PARTS), table(CLUSTERS), workspace.work(), workspace.instances()];
        (0..)
            .zip(buffers)
            .for_each(|(index, buffer)| self.work_set.write(index, Binding::whole(buffer)));
        let occluders =
            workspace.occluders.as_ref().map_or(&*blocks.atlas, |occluders| &occluders.image);
        self.work_set.write(4, Binding::Image(occluders.view.handle));
    }
}

/// Records the draws of one view into one pass.
#[derive(Clone, Copy)]
pub(crate) struct Painter<'a> {
    pub(crate) device: &'a ash::Device,
    pub(crate) layouts: &'a Layouts,
    pub(crate) pipelines: &'a Pipelines,
    pub(crate) meshes: &'a Meshes,
    pub(crate) indices: vk::Buffer,
    pub(crate) table: Option<&'a TableMesh>,
    pub(crate) view: &'a ViewSlot,
    pub(crate) workspace: &'a Workspace,
    pub(crate) cmd: vk::CommandBuffer,
    /// Which of the view's cameras, and its picture.
    pub(crate) camera: u32,
    pub(crate) size: [u32; 2],
}

const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;

/// # Safety
/// For all of these, the command buffer is recording within a pass that matches the pipelines, in the
/// frame of the view. All that is bound then lives until that frame has finished.
impl Painter<'_> {
    /// This one needs no pass.
    pub(crate) unsafe fn bind_for_culling(&self) {
        let (sets, layout) =
            ([self.view.view_set.handle, self.view.work_set.handle], self.layouts.compute.handle);
        let offsets = [self.camera * CAMERA_BYTES];
        // SAFETY: see above.
        unsafe {
            self.device.cmd_bind_descriptor_sets(
                self.cmd,
                vk::PipelineBindPoint::COMPUTE,
                layout,
                0,
                &sets,
                &offsets,
            )
        };
    }

    pub(crate) unsafe fn begin(&self) {
        let (device, cmd, [width, height]) = (self.device, self.cmd, self.size);
        let viewport =
            vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        // SAFETY: see above.
        unsafe {
            device.cmd_set_viewport(cmd, 0, &[viewport]);
            device.cmd_set_scissor(cmd, 0, &[vk::Extent2D { width, height }.into()]);
            device.cmd_bind_descriptor_sets(
                cmd,
                GRAPHICS,
                self.layouts.graphics.handle,
                0,
                &[self.view.view_set.handle],
                &[self.camera * CAMERA_BYTES],
            );
            device.cmd_bind_index_buffer(cmd, self.indices, 0, vk::IndexType::UINT16);
        }
    }

    /// Returns whether the target draws this at all.
    unsafe fn bind(&self, job: Job, set: Option<&DescriptorSet>, push: Push) -> bool {
        let Some(pipeline) = self.pipelines.get(job) else { return false };
        let (cmd, layout) = (self.cmd, self.layouts.graphics.handle);
        // SAFETY: see above.
        unsafe {
            self.device.cmd_bind_pipeline(cmd, GRAPHICS, pipeline);
            self.layouts.push(cmd, layout, Push { output: self.pipelines.target.output(), ..push });
            if let Some(set) = set {
                self.device.cmd_bind_descriptor_sets(cmd, GRAPHICS, layout, 1, &[set.handle], &[]);
            }
        }
        true
    }

    pub(crate) unsafe fn pass(&self, pass: Pass) {
        // SAFETY: see above.
        unsafe {
            self.begin();
            if pass != Pass::Sky {
                self.clusters(|kind| kind.is_translucent() == (pass == Pass::Translucent));
                self.props(pass);
            } else if self.bind(Job::Sky, None, Push::default()) {
                self.device.cmd_draw(self.cmd, 3, 1, 0, 0);
            }
        }
    }

    /// One instanced draw for each kind and page, whose count culling has written.
    pub(crate) unsafe fn clusters(&self, is_wanted: impl Fn(Kind) -> bool) {
        const STRIDE: u32 = size_of::<vk::DrawIndexedIndirectCommand>() as u32;
        let (device, cmd, commands) = (self.device, self.cmd, self.workspace.work().handle());
        // SAFETY: see above.
        unsafe {
            device.cmd_bind_vertex_buffers(cmd, 0, &[self.workspace.instances().handle()], &[0]);
            for kind in Kind::ALL.into_iter().filter(|&kind| is_wanted(kind)) {
                for (command, page) in self.meshes.calls(kind) {
                    let bind = |job| self.bind(job, Some(&page.set), Push::default());
                    if self.view.is_plain && bind(Job::Plain(kind)) || bind(Job::Clusters(kind)) {
                        device.cmd_draw_indexed_indirect(
                            cmd,
                            commands,
                            (command * STRIDE).into(),
                            1,
                            STRIDE,
                        );
                    }
                }
            }
        }
    }

    pub(crate) unsafe fn props(&self, pass: Pass) {
        let (device, cmd, is_opaque) = (self.device, self.cmd, pass == Pass::Opaque);
        // SAFETY: see above.
        unsafe {
            device.cmd_bind_vertex_buffers(cmd, 0, &[self.view.buffer.handle()], &[PROPS_AT]);
            if let Some(table) = self.table.filter(|_| is_opaque && self.view.has_table)
                && self.bind(
                    Job::GridBox,
                    Some(&table.set),
                    Push { first: table.indices, ..Push::default() },
                )
            {
                device.cmd_bind_index_buffer(cmd, table.buffer.handle(), 0, vk::IndexType::UINT32);
                device.cmd_draw_indexed(cmd, table.indices, 1, 0, 0, 0);
                device.cmd_bind_index_buffer(cmd, self.indices, 0, vk::IndexType::UINT16);
            }
            for call in
                self.view.props.calls.iter().filter(|call| (call.job == Job::Prop) == is_opaque)
            {
                let (first, count) = (call.quads.start, call.quads.len() as u32);
                let set = self.meshes.page(call.kind, call.page).map(|page| &page.set);
                if self.bind(
                    call.job,
                    set,
                    Push { origin: call.origin, first, count, ..Push::default() },
                ) {
                    for start in (0..count).step_by(MAX_QUADS as usize) {
                        let (indices, instances) =
                            (6 * MAX_QUADS.min(count - start), &call.instances);
                        device.cmd_draw_indexed(
                            cmd,
                            indices,
                            instances.len() as u32,
                            0,
                            4 * start as i32,
                            instances.start,
                        );
                    }
                }
            }
        }
    }
}
