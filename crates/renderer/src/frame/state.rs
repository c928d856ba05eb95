//! All that the renderer holds, and the bookkeeping of frames in flight.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk;
use cuesta_world::Registry;

use crate::{
    error::{RenderError, Result},
    gpu::{Buffer, Context, DeletionQueue, Layouts, Uploads},
    passes::{
        CameraSlot, CullPipelines, DrawRecorder, OffscreenPass, PipelineSet, Report, Role, Shadows,
        View, ViewMemory, ViewSlot,
    },
    scene::{Blocks, GridBoxMesh, Meshes, ResidentMesh},
    settings::{Effort, RendererOptions, Settings, Target},
};

pub(crate) struct State {
    pub(crate) context: Arc<Context>,
    pub(crate) settings: Settings,
    pub(crate) registry: Registry,
    pub(crate) meshes: Meshes,
    /// Of every target so far. The last is the current one.
    pub(crate) targets: Vec<PipelineSet>,
    /// What has been dropped between frames. It joins the deletion queue of the next.
    pub(crate) next_deletion_queue: DeletionQueue,
    pub(crate) reports: Vec<Report>,
    /// Reading a report has shown that the device is lost, which it then stays.
    pub(super) is_lost: bool,
    pub(crate) frame: Option<u64>,
    pub(crate) shadows: Shadows,
    pub(super) upload_budget: u64,
    pub(crate) layouts: Layouts,
    pub(super) cull_pipelines: CullPipelines,
    pub(super) effort: Effort,
    pub(super) fits_scene: bool,
    /// For occluders and for reflections: one for each number of samples and direction of depth so far.
    pub(super) offscreen_passes: Vec<(Role, OffscreenPass)>,
    /// One for each view of a frame.
    pub(super) view_memory: Vec<ViewMemory>,
    /// These are made by uploads.
    pub(super) indices: Option<Buffer>,
    pub(crate) blocks: Option<Blocks>,
    pub(crate) grid_box: Option<GridBoxMesh>,
    /// Frame n uses slot n modulo their number, when the frame before it there has finished.
    pub(crate) slots: Vec<FrameSlot>,
}

/// What one frame in flight holds on to.
#[derive(Default)]
pub(crate) struct FrameSlot {
    pub(super) frame: u64,
    pub(super) uploads: Uploads,
    pub(crate) views: Vec<ViewSlot>,
    pub(crate) views_used: usize,
    /// What this frame replaced, which the frames before it may still be drawing.
    pub(super) retired: Vec<ResidentMesh>,
    pub(crate) deletion_queue: DeletionQueue,
}

impl State {
    pub(crate) fn new(context: Arc<Context>, options: &RendererOptions) -> Result<Self> {
        let layouts = Layouts::new(&context, options.anisotropy())?;
        Ok(Self {
            targets: vec![PipelineSet::new(&context, &layouts, options.target, Role::Host)?],
            shadows: Shadows::new(&context, &layouts, options)?,
            cull_pipelines: CullPipelines::new(&context, &layouts)?,
            layouts,
            context,
            settings: Settings::default(),
            registry: Registry::standard(),
            meshes: Meshes::new(),
            next_deletion_queue: DeletionQueue::default(),
            reports: Vec::new(),
            frame: None,
            is_lost: false,
            upload_budget: options.upload_budget,
            effort: options.effort,
            fits_scene: options.fits_scene,
            offscreen_passes: Vec::new(),
            view_memory: Vec::new(),
            indices: None,
            blocks: None,
            grid_box: None,
            slots: (0..options.frames_in_flight).map(|_| FrameSlot::default()).collect(),
        })
    }

    pub(crate) fn set_target(&mut self, target: Target) -> Result<()> {
        let pipelines = match self.targets.iter().position(|known| known.target == target) {
            Some(index) => self.targets.remove(index),
            None => PipelineSet::new(&self.context, &self.layouts, target, Role::Host)?,
        };
        self.targets.push(pipelines);
        Ok(())
    }

    pub(crate) fn pipelines(&self) -> &PipelineSet {
        self.targets.last().expect("the current target is never forgotten")
    }

    pub(crate) fn slot_of(&self, frame: u64) -> usize {
        (frame % self.slots.len() as u64) as usize
    }

    /// # Safety
    /// The frame that last used the slot of `frame` has finished.
    pub(crate) unsafe fn read_reports(&mut self, frame: u64) {
        let slot = &self.slots[self.slot_of(frame)];
        if slot.views_used > 0
            && self.reports.first().is_none_or(|newest| newest.frame < slot.frame)
        {
            self.reports.clear();
            for view in &slot.views[..slot.views_used] {
                // SAFETY: the caller's promise.
                self.reports.push(unsafe { view.queries.read(slot.frame, &mut self.is_lost) });
            }
        }
    }

    /// What records a view's draws, if the view is of the current frame.
    pub(crate) fn recorder<'a>(
        &'a self,
        cmd: vk::CommandBuffer,
        view: &View,
        pipelines: &'a PipelineSet,
    ) -> Result<DrawRecorder<'a>> {
        let slot = &self.slots[self.slot_of(view.frame)];
        let prepared = slot.views[..slot.views_used]
            .get(view.index)
            .filter(|_| self.frame == Some(view.frame));
        let (prepared, indices) =
            prepared.zip(self.indices.as_ref()).ok_or(RenderError::StaleView)?;
        Ok(DrawRecorder {
            device: &self.context.device,
            layouts: &self.layouts,
            pipelines,
            meshes: &self.meshes,
            indices: indices.handle(),
            grid_box: self.grid_box.as_ref(),
            view: prepared,
            memory: &self.view_memory[view.index],
            cmd,
            camera: CameraSlot::Main,
            size: prepared.size,
            scissor: vk::Extent2D { width: prepared.size[0], height: prepared.size[1] }.into(),
            variants: prepared.variants,
            cell_bits: 0,
        })
    }
}
