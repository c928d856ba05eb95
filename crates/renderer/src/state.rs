//! All that the renderer holds, and the bookkeeping of frames in flight.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk;
use cuesta_world::Registry;

use crate::{
    Camera, Config, Culling, Look, Overlay, Prop, RenderError, Report, Shading, Table, Target,
    View,
    arena::Supplies,
    blocks::Blocks,
    clusters::Kind,
    culling::{Culler, OCCLUDERS, Sizes, Workspace},
    depth_pass::{self, DepthPass},
    error::Result,
    grid::TableMesh,
    layouts::{self, Layouts},
    meshes::{Meshes, Resident, Transfer},
    pipelines::Pipelines,
    report::Timed,
    resources::{Buffer, Context, Trash},
    uniforms,
    upload::Uploads,
    views::{Painter, ViewSlot},
};

/// What the host has said about the views that are prepared from now on.
#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) look: Look,
    pub(crate) culling: Culling,
    pub(crate) overlay: Option<Overlay>,
    pub(crate) table: Option<Table>,
    pub(crate) props: Vec<Prop>,
}

pub(crate) struct State {
    pub(crate) context: Arc<Context>,
    pub(crate) settings: Settings,
    pub(crate) registry: Registry,
    pub(crate) meshes: Meshes,
    /// Of every target so far. The last is the current one.
    pub(crate) targets: Vec<Pipelines>,
    /// What is no longer wanted, and goes with the next frame's trash.
    pub(crate) limbo: Trash,
    pub(crate) reports: Vec<Report>,
    pub(crate) frame: Option<u64>,
    upload_budget: u64,
    layouts: Layouts,
    depth_passes: Vec<DepthPass>,
    workspaces: Vec<Workspace>,
    /// These are made by uploads.
    indices: Option<Buffer>,
    blocks: Option<Blocks>,
    table: Option<TableMesh>,
    /// Frame n uses slot n modulo their number, when the frame before it there has finished.
    slots: Vec<FrameSlot>,
}

#[derive(Default)]
struct FrameSlot {
    frame: u64,
    uploads: Uploads,
    views: Vec<ViewSlot>,
    views_used: usize,
    /// What this frame replaced, which the frames before it may still be drawing.
    retired: Vec<Resident>,
    trash: Trash,
}

impl State {
    pub(crate) fn new(context: Arc<Context>, config: &Config) -> Result<Self> {
        let mut state = Self {
            layouts: Layouts::new(&context, config.anisotropy())?,
            context,
            settings: Settings::default(),
            registry: Registry::standard(),
            meshes: Meshes::new(),
            targets: Vec::new(),
            limbo: Vec::new(),
            reports: Vec::new(),
            frame: None,
            upload_budget: config.upload_budget,
            depth_passes: Vec::new(),
            workspaces: Vec::new(),
            indices: None,
            blocks: None,
            table: None,
            slots: (0..config.frames_in_flight).map(|_| FrameSlot::default()).collect(),
        };
        state.set_target(config.target).map(|()| state)
    }

    pub(crate) fn set_target(&mut self, target: Target) -> Result<()> {
        let pipelines = match self.targets.iter().position(|known| known.target == target) {
            Some(index) => self.targets.remove(index),
            None => Pipelines::new(&self.context, &self.layouts, target)?,
        };
        self.targets.push(pipelines);
        Ok(())
    }

    pub(crate) fn pipelines(&self) -> &Pipelines {
        self.targets.last().expect("the current target is never forgotten")
    }

    fn slot(&self, frame: u64) -> usize {
        (frame % self.slots.len() as u64) as usize
    }

    /// # Safety
    /// The frame that last used the slot of `frame` has finished.
    pub(crate) unsafe fn read_reports(&mut self, frame: u64) {
        let slot = &self.slots[self.slot(frame)];
        if slot.views_used > 0
            && self.reports.first().is_none_or(|newest| newest.frame < slot.frame)
        {
            self.reports.clear();
            // SAFETY: the caller's promise.
            self.reports.extend(
                slot.views[..slot.views_used]
                    .iter()
                    .map(|view| unsafe { view.meter.read(slot.frame) }),
            );
        }
    }

    /// # Safety
    /// As [`Renderer::cmd_upload`](crate::Renderer::cmd_upload).
    pub(crate) unsafe fn upload(&mut self, cmd: vk::CommandBuffer, frame: u64) -> Result<()> {
        if let Some(last) = self.frame.filter(|&last| frame <= last) {
            return Err(RenderError::FrameOrder { last, given: frame });
        }
        // SAFETY: the host's promise about frames in flight.
        unsafe { self.read_reports(frame) };
        let index = self.slot(frame);
        let slot = &mut self.slots[index];
        (self.frame, slot.frame, slot.views_used) = (Some(frame), frame, 0);
        slot.trash.clear();
        slot.trash.append(&mut self.limbo);
        slot.retired.drain(..).for_each(|mesh| self.meshes.free(mesh));
        self.meshes.trim(&mut slot.trash);
        slot.uploads.reset();

        let result = self.stage(index);
        let uploads = &mut self.slots[index].uploads;
        self.meshes.flush(uploads);
        // SAFETY: the caller's promise. A copy's target is retired no sooner than this frame.
        unsafe { uploads.record(&self.context, cmd) };
        result
    }

    /// Stages all that is to be uploaded in a frame. Meshes come last, since they are what runs out.
    fn stage(&mut self, slot: usize) -> Result<()> {
        let (context, FrameSlot { uploads, retired, trash, .. }) =
            (&self.context, &mut self.slots[slot]);
        if self.indices.is_none() {
            let usage = vk::BufferUsageFlags::INDEX_BUFFER;
            self.indices =
                Some(uploads.new_buffer(context, "cuesta indices", &layouts::indices(), usage)?);
        }
        if self.blocks.as_ref().is_none_or(|blocks| !blocks.is_for(&self.registry)) {
            let blocks = Blocks::new(context, uploads, &self.registry, self.blocks.as_ref())?;
            trash.push(Box::new(self.blocks.replace(blocks)));
        }
        let shape = self.settings.table.map(|table| table.shape);
        if shape != self.table.as_ref().map(|table| table.shape) {
            let table =
                shape.map(|shape| TableMesh::new(context, &self.layouts.page, uploads, shape));
            trash.push(Box::new(std::mem::replace(&mut self.table, table.transpose()?)));
        }
        let supplies = Supplies { context, layout: &self.layouts.page, trash };
        self.meshes.upload(&mut Transfer { supplies, uploads, retired }, self.upload_budget)
    }

    /// The pass for the occluders of the current target, made on first use, if the device can.
    fn occluder_pass(&mut self) -> Result<Option<usize>> {
        let Target { samples, depth, .. } = self.pipelines().target;
        let is_possible = self.context.limits.sampled_image_depth_sample_counts.contains(samples)
            && self.context.can_draw_depth(depth_pass::FORMAT);
        if !self.settings.culling.occlusion || !is_possible || self.meshes.quads == 0 {
            return Ok(None);
        }
        let fits = |pass: &DepthPass| {
            (pass.pipelines.target.samples, pass.pipelines.target.depth) == (samples, depth)
        };
        if !self.depth_passes.iter().any(fits) {
            self.depth_passes.push(DepthPass::new(&self.context, &self.layouts, samples, depth)?);
        }
        Ok(self.depth_passes.iter().position(fits))
    }

    /// # Safety
    /// As [`Renderer::cmd_prepare`](crate::Renderer::cmd_prepare).
    pub(crate) unsafe fn prepare(
        &mut self,
        cmd: vk::CommandBuffer,
        camera: &Camera,
    ) -> Result<View> {
        let frame = self.frame.filter(|_| self.blocks.is_some()).ok_or(RenderError::NoFrame)?;
        let limits = &self.context.limits;
        if camera.size[0] > limits.max_framebuffer_width
            || camera.size[1] > limits.max_framebuffer_height
        {
            return Err(RenderError::Camera("its picture is larger than the device allows"));
        }
        let (occluder_pass, slot, target) =
            (self.occluder_pass()?, self.slot(frame), self.pipelines().target);
        let Self { context, layouts, meshes, settings, .. } = self;
        let (slot, sizes) = (&mut self.slots[slot], Sizes::of(meshes));
        let index = slot.views_used;
        if index == slot.views.len() {
            slot.views.push(ViewSlot::new(context, layouts)?);
        }
        self.workspaces.resize_with(self.workspaces.len().max(index + 1), Workspace::default);
        let (view, workspace) = (&mut slot.views[index], &mut self.workspaces[index]);
        workspace.fit(
            context,
            sizes,
            (camera.size, occluder_pass.map(|pass| &self.depth_passes[pass])),
            &mut slot.trash,
        )?;

        let table = settings
            .table
            .filter(|_| settings.look.shading != Shading::Albedo && self.table.is_some());
        let table = table.and_then(|table| table.as_prop().placed(camera));
        view.props.build(&settings.props, meshes, camera, table);
        view.write(
            context,
            uniforms::of(camera, settings, target, sizes),
            settings.overlay.as_ref(),
        )?;
        view.bind(layouts, self.blocks.as_ref().ok_or(RenderError::NoFrame)?, meshes, workspace);
        (view.has_table, view.target) = (table.is_some(), Some(target));
        slot.views_used += 1;

        let cluster_calls: usize =
            Kind::ALL.into_iter().map(|kind| meshes.calls(kind).count()).sum();
        let view = View {
            frame,
            index,
            calls: cluster_calls + view.props.calls.len() + usize::from(view.has_table),
        };
        // SAFETY: the caller's promise.
        unsafe { self.cull(cmd, &view, sizes, occluder_pass.map(|pass| &self.depth_passes[pass])) }
            .map(|()| view)
    }

    unsafe fn cull(
        &self,
        cmd: vk::CommandBuffer,
        view: &View,
        sizes: Sizes,
        pass: Option<&DepthPass>,
    ) -> Result<()> {
        let painter =
            self.painter(cmd, view, pass.map_or(self.pipelines(), |pass| &pass.pipelines))?;
        let (context, workspace, meter) = (&*self.context, painter.workspace, &painter.view.meter);
        let culler = Culler { context, layouts: &self.layouts, workspace, sizes, cmd };
        let culling = Culling { occlusion: pass.is_some(), ..self.settings.culling };
        // SAFETY: `cmd` is recording outside a pass, and the view has just been written and bound.
        unsafe {
            meter.reset(cmd);
            painter.view.bind_for_culling(&context.device, &self.layouts, cmd);
            if let Some((pass, image)) = pass.zip(workspace.occluders.as_ref()) {
                meter.time(cmd, Timed::Occluders, || {
                    culler.select(OCCLUDERS);
                    pass.record(cmd, image, || {
                        painter.begin();
                        painter.clusters(|kind| OCCLUDERS.kinds >> kind as u32 & 1 == 1);
                    });
                    culler.build_pyramid(image);
                });
            }
            meter.time(cmd, Timed::Culling, || culler.select(culling.of(true)));
            meter.copy_counters(context, cmd, workspace.work());
        }
        Ok(())
    }

    pub(crate) fn painter<'a>(
        &'a self,
        cmd: vk::CommandBuffer,
        view: &View,
        pipelines: &'a Pipelines,
    ) -> Result<Painter<'a>> {
        let slot = &self.slots[self.slot(view.frame)];
        let prepared = slot.views[..slot.views_used]
            .get(view.index)
            .filter(|_| self.frame == Some(view.frame));
        let (prepared, indices) =
            prepared.zip(self.indices.as_ref()).ok_or(RenderError::StaleView)?;
        Ok(Painter {
            device: &self.context.device,
            layouts: &self.layouts,
            pipelines,
            meshes: &self.meshes,
            indices: indices.handle(),
            table: self.table.as_ref(),
            view: prepared,
            workspace: &self.workspaces[view.index],
            cmd,
        })
    }
}
