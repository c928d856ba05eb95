//! The few calls that a host makes, and the bookkeeping of frames in flight.

#![allow(unsafe_code, reason = "Vulkan calls")]

use std::{
    fmt,
    mem::ManuallyDrop,
    sync::{Arc, Mutex, atomic::Ordering},
};

use ash::vk;
use cuesta_mesher::Batch;
use cuesta_world::Registry;
use gpu_allocator::{
    AllocationSizes,
    vulkan::{Allocator, AllocatorCreateDesc},
};

use crate::{
    Camera, Config, Look, RenderError, View,
    blocks::Blocks,
    draws,
    error::Result,
    meshes::{Meshes, Resident, Transfer},
    pipelines::Pipelines,
    resources::{Buffer, Context},
    upload::Uploads,
    views::{self, Scene, ViewSlot},
};

/// A part of a view that the host can put its own drawing before or after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// Opaque and cut-out blocks. It writes depth.
    Opaque,
    /// The sky, wherever depth is still clear.
    Sky,
    /// Glass and water, blended from far chunks to near ones. It writes no depth.
    Translucent,
}

impl Pass {
    /// Every pass, in the order in which to draw them.
    pub const ALL: [Self; 3] = [Self::Opaque, Self::Sky, Self::Translucent];
}

/// What the renderer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Meshes on the GPU.
    pub meshes: usize,
    /// Their quads.
    pub quads: u64,
    /// Batches that have not been uploaded yet.
    pub waiting_batches: usize,
    /// All the memory that the renderer has allocated through Vulkan.
    pub gpu_bytes: u64,
}

/// Keeps meshes on the GPU and records the commands that draw them.
///
/// End it with [`Renderer::destroy`]. Merely dropping it leaks its Vulkan objects, because it cannot
/// know whether the GPU still uses them.
pub struct Renderer(ManuallyDrop<State>);

struct State {
    context: Arc<Context>,
    config: Config,
    pipelines: Pipelines,
    meshes: Meshes,
    registry: Registry,
    look: Look,
    /// These two are made by the first upload.
    indices: Option<Buffer>,
    blocks: Option<Blocks>,
    /// Frame n uses slot n modulo their number, when the frame before it there has finished.
    slots: Vec<FrameSlot>,
    frame: Option<u64>,
}

#[derive(Default)]
struct FrameSlot {
    uploads: Uploads,
    views: Vec<ViewSlot>,
    views_used: usize,
    /// What this frame replaced, which the frames before it may still be drawing.
    retired_meshes: Vec<Resident>,
    retired_blocks: Option<Blocks>,
}

impl Renderer {
    /// The features that the device must be made with, on Vulkan 1.2 or later. A target without a
    /// render pass also needs `dynamicRendering`.
    pub fn required_features() -> vk::PhysicalDeviceFeatures {
        vk::PhysicalDeviceFeatures::default()
            .multi_draw_indirect(true)
            .draw_indirect_first_instance(true)
    }

    /// The features that it can use. Tell it which are on with [`Config::enabled_features`].
    pub fn optional_features() -> vk::PhysicalDeviceFeatures {
        vk::PhysicalDeviceFeatures::default().sampler_anisotropy(true)
    }

    /// Checks that a device has what the renderer needs.
    ///
    /// # Errors
    /// [`RenderError::Unsupported`], with the first thing that it lacks.
    ///
    /// # Safety
    /// The device is one of this instance's.
    pub unsafe fn check_device(instance: &ash::Instance, device: vk::PhysicalDevice) -> Result<()> {
        // SAFETY: the caller's promise.
        let (properties, features) = unsafe {
            (
                instance.get_physical_device_properties(device),
                instance.get_physical_device_features(device),
            )
        };
        let needs = [
            (properties.api_version >= vk::API_VERSION_1_2, "Vulkan 1.2"),
            (features.multi_draw_indirect == vk::TRUE, "multiDrawIndirect"),
            (features.draw_indirect_first_instance == vk::TRUE, "drawIndirectFirstInstance"),
        ];
        needs
            .iter()
            .find(|(has, _)| !has)
            .map_or(Ok(()), |(_, what)| Err(RenderError::Unsupported(what)))
    }

    /// Makes the pipelines. It starts with the blocks of [`Registry::standard`], and no meshes.
    ///
    /// # Errors
    /// If the device is not suitable, a setting is out of range, or Vulkan fails.
    ///
    /// # Safety
    /// `device` was made from `physical_device` with [`Renderer::required_features`], supports the
    /// configured target, and outlives the renderer.
    pub unsafe fn new(
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &ash::Device,
        config: Config,
    ) -> Result<Self> {
        if !(1..=16).contains(&config.frames_in_flight) {
            return Err(RenderError::FramesInFlight(config.frames_in_flight));
        }
        // SAFETY: the caller's promise.
        let limits = unsafe {
            Self::check_device(instance, physical_device)?;
            instance.get_physical_device_properties(physical_device).limits
        };
        let allocator = match &config.allocator {
            Some(allocator) => allocator.clone(),
            None => Arc::new(Mutex::new(Allocator::new(&AllocatorCreateDesc {
                instance: instance.clone(),
                device: device.clone(),
                physical_device,
                debug_settings: Default::default(),
                buffer_device_address: false,
                allocation_sizes: AllocationSizes::new(4 << 20, 4 << 20),
            })?)),
        };
        let context =
            Arc::new(Context { device: device.clone(), limits, allocator, bytes: 0.into() });
        Ok(Self(ManuallyDrop::new(State {
            pipelines: Pipelines::new(&context, &config)?,
            meshes: Meshes::new(),
            registry: Registry::standard(),
            look: Look::new(),
            indices: None,
            blocks: None,
            slots: (0..config.frames_in_flight).map(|_| FrameSlot::default()).collect(),
            frame: None,
            context,
            config,
        })))
    }

    /// Says how blocks look, from the next upload on. It costs nothing unless the registry has
    /// changed, so call it every frame. A block that the registry lacks is drawn magenta.
    pub fn set_blocks(&mut self, registry: &Registry) {
        self.0.registry = registry.clone();
    }

    /// Sets the light and air of the views that are prepared from now on.
    pub fn set_look(&mut self, look: Look) {
        self.0.look = look;
    }

    /// Queues changes to the meshes. They show once an upload has taken them.
    pub fn apply(&mut self, batches: impl IntoIterator<Item = Batch>) {
        self.0.meshes.waiting.extend(batches);
    }

    /// What the renderer holds.
    pub fn stats(&self) -> Stats {
        let State { meshes, context, .. } = &*self.0;
        Stats {
            meshes: meshes.resident.len(),
            quads: meshes.quads,
            waiting_batches: meshes.waiting.len(),
            gpu_bytes: context.bytes.load(Ordering::Relaxed),
        }
    }

    /// Begins a frame: frees what finished frames were using, and records the copies of waiting
    /// batches, with their barriers.
    ///
    /// # Errors
    /// If `frame` is not higher than the last one, or memory runs out. In the second case the frame
    /// has still begun, and the batch that did not fit waits for the next.
    ///
    /// # Safety
    /// `cmd` is recording, outside any pass, and is going to be submitted, even after an error. All
    /// frames go to one graphics queue, in order, and keep the promise of
    /// [`Config::frames_in_flight`].
    pub unsafe fn cmd_upload(&mut self, cmd: vk::CommandBuffer, frame: u64) -> Result<()> {
        let state = &mut *self.0;
        if let Some(last) = state.frame.filter(|&last| frame <= last) {
            return Err(RenderError::FrameOrder { last, given: frame });
        }
        state.frame = Some(frame);
        let index = state.slot(frame);
        let result = state.stage(index);
        // SAFETY: the caller's promise. A copy's target is retired no sooner than this frame.
        unsafe { state.slots[index].uploads.record(&state.context.device, cmd) };
        result
    }

    /// Finds what a camera sees. Call it for each view, after the upload and before the pass.
    ///
    /// # Errors
    /// If no frame has begun, the picture is larger than the device allows, or memory runs out.
    ///
    /// # Safety
    /// The command buffer is recording, outside any pass, as a part of the current frame.
    pub unsafe fn cmd_prepare(&mut self, _cmd: vk::CommandBuffer, camera: &Camera) -> Result<View> {
        let state = &mut *self.0;
        let current =
            state.blocks.as_ref().filter(|blocks| blocks.reaches(state.meshes.highest_block));
        let (Some(frame), Some(blocks)) = (state.frame, current) else {
            return Err(RenderError::NoFrame);
        };
        let (context, index) = (&state.context, state.slot(frame));
        if (0..2).any(|axis| camera.size[axis] > context.limits.max_viewport_dimensions[axis]) {
            return Err(RenderError::Camera("its picture is larger than the device allows"));
        }
        let slot = &mut state.slots[index];
        if slot.views_used == slot.views.len() {
            slot.views.push(ViewSlot::new(context, &state.pipelines)?);
        }
        let (index, view) = (slot.views_used, &mut slot.views[slot.views_used]);
        view.draws.build(&state.meshes, camera, context.limits.max_draw_indirect_count);
        let uniforms = views::uniforms(camera, &state.look, state.config.target);
        view.write(context, uniforms, camera.size, blocks, state.pipelines.sampler.handle)?;
        slot.views_used += 1;
        Ok(View { frame, index, quads: view.draws.quads, calls: view.draws.calls.len() })
    }

    /// Draws one pass of a view, into the top left of the attachments. It changes the pipeline,
    /// viewport, scissor, index buffer, vertex buffer 0, and descriptor sets 0 and 1.
    ///
    /// # Errors
    /// If the view is from another frame.
    ///
    /// # Safety
    /// `cmd` is recording as a part of the current frame, within a pass that matches the target and
    /// is at least as large as the camera's picture.
    pub unsafe fn cmd_draw(&self, cmd: vk::CommandBuffer, view: &View, pass: Pass) -> Result<()> {
        let state = &*self.0;
        let slot = &state.slots[state.slot(view.frame)];
        let prepared = slot.views[..slot.views_used]
            .get(view.index)
            .filter(|_| state.frame == Some(view.frame));
        let (Some(prepared), Some(indices)) = (prepared, &state.indices) else {
            return Err(RenderError::StaleView);
        };
        let (device, pipelines, meshes) = (&state.context.device, &state.pipelines, &state.meshes);
        // SAFETY: the caller's promise, and the view was just found to be this frame's.
        unsafe {
            prepared.record(
                &Scene { device, pipelines, meshes, indices: indices.handle() },
                cmd,
                pass,
            )
        };
        Ok(())
    }

    /// Releases every Vulkan object and all memory.
    ///
    /// # Safety
    /// The GPU has finished every command that the renderer recorded.
    pub unsafe fn destroy(self) {
        drop(ManuallyDrop::into_inner(self.0));
    }
}

impl State {
    fn slot(&self, frame: u64) -> usize {
        (frame % self.slots.len() as u64) as usize
    }

    /// Recycles a frame's slot, and stages all that is to be uploaded in it.
    fn stage(&mut self, slot: usize) -> Result<()> {
        let (context, slot) = (&self.context, &mut self.slots[slot]);
        slot.retired_meshes.drain(..).for_each(|mesh| self.meshes.free(mesh));
        slot.retired_blocks = None;
        slot.views_used = 0;
        slot.uploads.reset();

        if self.indices.is_none() {
            let (indices, usage) = (draws::indices(), vk::BufferUsageFlags::INDEX_BUFFER);
            let buffer =
                Buffer::on_device(context, "cuesta indices", size_of_val(&*indices) as u64, usage)?;
            slot.uploads.reserve(context, buffer.size)?;
            slot.uploads.copy_to_buffer(&indices, &buffer, 0);
            self.indices = Some(buffer);
        }

        let (uploads, retired) = (&mut slot.uploads, &mut slot.retired_meshes);
        let mut transfer = Transfer { context, layout: &self.pipelines.page_set, uploads, retired };
        let result = self.meshes.upload(&mut transfer, self.config.upload_budget);

        let highest = self.meshes.highest_block;
        if !self
            .blocks
            .as_ref()
            .is_some_and(|blocks| blocks.reaches(highest) && blocks.is_for(&self.registry))
        {
            let blocks = Blocks::new(
                context,
                &mut slot.uploads,
                &self.registry,
                highest,
                self.blocks.as_ref(),
            )?;
            slot.retired_blocks = self.blocks.replace(blocks);
        }
        result
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Renderer").field(&self.stats()).finish()
    }
}
