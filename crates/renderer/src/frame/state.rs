//! All that the renderer holds, and the bookkeeping of frames in flight.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk;
use cuesta_world::Registry;

use crate::{
    Culling, Look, Overlay, Prop, RenderError, RendererOptions, Report, Table, Target, View,
    arena::Supplies,
    blocks::Blocks,
    culling::Workspace,
    depth_pass::DepthPass,
    error::Result,
    grid::TableMesh,
    layouts::{self, Layouts},
    meshes::{Meshes, Resident, Transfer},
    pipelines::Pipelines,
    resources::{Buffer, Context, Trash},
    shadows::Shadows,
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
    /// Reading a report has shown that the device is lost, which it then stays.
    is_lost: bool,
    pub(crate) frame: Option<u64>,
    pub(crate) shadows: Shadows,
    /// The last frame in which a view has moved them.
    pub(crate) shadowed_frame: Option<u64>,
    upload_budget: u64,
    pub(crate) layouts: Layouts,
    pub(crate) depth_passes: Vec<DepthPass>,
    pub(crate) workspaces: Vec<Workspace>,
    /// These are made by uploads.
    indices: Option<Buffer>,
    pub(crate) blocks: Option<Blocks>,
    pub(crate) table: Option<TableMesh>,
    /// Frame n uses slot n modulo their number, when the frame before it there has finished.
    pub(crate) slots: Vec<FrameSlot>,
}

#[derive(Default)]
pub(crate) struct FrameSlot {
    frame: u64,
    uploads: Uploads,
    pub(crate) views: Vec<ViewSlot>,
    pub(crate) views_used: usize,
    /// What this frame replaced, which the frames before it may still be drawing.
    retired: Vec<Resident>,
    pub(crate) trash: Trash,
}

impl State {
    pub(crate) fn new(context: Arc<Context>, options: &RendererOptions) -> Result<Self> {
        let layouts = Layouts::new(&context, options.anisotropy())?;
        let mut state = Self {
            shadows: Shadows::new(&context, &layouts, options.shadows)?,
            shadowed_frame: None,
            layouts,
            context,
            settings: Settings::default(),
            registry: Registry::standard(),
            meshes: Meshes::new(),
            targets: Vec::new(),
            limbo: Vec::new(),
            reports: Vec::new(),
            frame: None,
            is_lost: false,
            upload_budget: options.upload_budget,
            depth_passes: Vec::new(),
            workspaces: Vec::new(),
            indices: None,
            blocks: None,
            table: None,
            slots: (0..options.frames_in_flight).map(|_| FrameSlot::default()).collect(),
        };
        state.set_target(options.target).map(|()| state)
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

    pub(crate) fn slot(&self, frame: u64) -> usize {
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
                    .map(|view| unsafe { view.meter.read(slot.frame, &mut self.is_lost) }),
            );
        }
    }

    /// # Safety
    /// As [`Renderer::cmd_upload`](crate::Renderer::cmd_upload).
    pub(crate) unsafe fn upload(&mut self, cmd: vk::CommandBuffer, frame: u64) -> Result<()> {
        if let Some(last) = self.frame.filter(|&last| frame <= last) {
            return Err(RenderError::FrameOrder { last, given: frame });
        }
        // SAFETY: the host's promise about frames in flight, and the shadow maps are new.
        unsafe {
            self.read_reports(frame);
            if self.is_lost {
                return Err(RenderError::DeviceLost);
            }
            if self.frame.is_none() {
                let (maps, layouts) = (
                    &self.shadows.image.image,
                    [vk::ImageLayout::UNDEFINED, vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL],
                );
                self.context.transition(cmd, maps.image.handle, maps.range, layouts);
            }
        }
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
            camera: 0,
            size: prepared.size,
        })
    }
}
