//! The few calls that a host makes.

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
    error::{RenderError, Result},
    frame::State,
    gpu::{Context, VERTEX_STORAGE_BUFFERS},
    passes::{Cascade, Lighting, Pass, Report, ShadowMaps, Step, View},
    settings::{Camera, Culling, Look, Overlay, Prop, RendererOptions, Table, Target},
};

/// What the renderer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RendererStats {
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

impl Renderer {
    /// The features that the device must be made with, on Vulkan 1.2 or later. A target without a
    /// render pass also needs `dynamicRendering`.
    pub fn required_features() -> vk::PhysicalDeviceFeatures {
        vk::PhysicalDeviceFeatures::default().draw_indirect_first_instance(true)
    }

    /// The features that it can use. Tell it which are on with [`RendererOptions::enabled_features`].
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
        let storage_buffers = properties.limits.max_per_stage_descriptor_storage_buffers;
        RenderError::unless([
            (properties.api_version >= vk::API_VERSION_1_2, "Vulkan 1.2"),
            (storage_buffers >= VERTEX_STORAGE_BUFFERS, "five storage buffers in a shader"),
        ])?;
        check_features(&features)
    }

    /// Makes the pipelines. It starts with the blocks of [`Registry::standard`], and no meshes.
    ///
    /// # Errors
    /// If the device is not suitable, a setting is out of range, or Vulkan fails.
    ///
    /// # Safety
    /// `device` was made from `physical_device` with [`Renderer::required_features`], supports the
    /// configured target, and outlives the renderer, as does the instance.
    pub unsafe fn new(
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &ash::Device,
        options: RendererOptions,
    ) -> Result<Self> {
        if !(1..=16).contains(&options.frames_in_flight) {
            return Err(RenderError::FramesInFlight(options.frames_in_flight));
        }
        options.features.as_ref().map_or(Ok(()), check_features)?;
        // SAFETY: the caller's promise.
        let limits = unsafe {
            Self::check_device(instance, physical_device)?;
            instance.get_physical_device_properties(physical_device).limits
        };
        let allocator = match &options.allocator {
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
        let context = Context {
            device: device.clone(),
            instance: instance.clone(),
            physical_device,
            cache: options.cache,
            names: options
                .debug_names
                .then(|| ash::ext::debug_utils::Device::new(instance, device)),
            memory_limit: options.memory_limit,
            limits,
            allocator,
            bytes: 0.into(),
        };
        Ok(Self(ManuallyDrop::new(State::new(Arc::new(context), &options)?)))
    }

    /// Changes the attachments that views are prepared for and drawn into from now on. A target's
    /// pipelines are made the first time and kept, so switching in every frame costs nothing.
    ///
    /// # Errors
    /// If the device lacks a format or the samples, or Vulkan fails. The target is then as it was.
    ///
    /// # Safety
    /// A target's render pass is alive, and without one the device has `dynamicRendering`.
    pub unsafe fn set_target(&mut self, target: Target) -> Result<()> {
        self.0.set_target(target)
    }

    /// Lets go of the pipelines of every target but the current one. Call it after destroying a
    /// render pass, since Vulkan may give another the same handle.
    pub fn forget_targets(&mut self) {
        let state = &mut *self.0;
        let old: Vec<_> = state.targets.drain(..state.targets.len() - 1).collect();
        state.next_deletion_queue.push(old);
    }

    /// Says how blocks look, from the next upload on. It costs nothing unless the registry has
    /// changed, so call it every frame. A block that the registry lacks is drawn magenta.
    pub fn set_blocks(&mut self, registry: &Registry) {
        self.0.registry = registry.clone();
    }

    /// Sets the light and air of the views that are prepared from now on.
    pub fn set_look(&mut self, look: Look) {
        self.0.settings.look = look;
    }

    /// Sets the stages of culling for the views that are prepared from now on.
    pub fn set_culling(&mut self, culling: Culling) {
        self.0.settings.culling = culling;
    }

    /// Lays a grid over the terrain, or takes it away. Albedo and wireframe views leave it out.
    pub fn set_overlay(&mut self, overlay: Option<Overlay>) {
        self.0.settings.overlay = overlay;
    }

    /// Shows a grid box from the next upload on, or takes it away. Albedo views leave it out.
    pub fn set_table(&mut self, table: Option<Table>) {
        self.0.settings.set_table(table);
    }

    /// Replaces the props of the views that are prepared from now on. Those of one model are drawn
    /// together, and moving one uploads no mesh.
    pub fn set_props(&mut self, props: impl IntoIterator<Item = Prop>) {
        self.0.settings.set_props(props);
    }

    /// Has the next view draw every shadow map whole, as for a photograph. Otherwise the far ones take some
    /// frames to follow the terrain, the camera and the sun, unless one of those two has jumped.
    pub fn redraw_shadows(&mut self) {
        self.0.shadows.forget_maps();
    }

    /// Drops the batches that are waiting, and at the next upload every mesh, as for a new world.
    pub fn clear(&mut self) {
        self.0.meshes.clear();
    }

    /// A report for each view of the newest frame that is known to have finished, in the order in
    /// which they were prepared. That is as many frames ago as there are in flight.
    pub fn reports(&self) -> &[Report] {
        &self.0.reports
    }

    /// The same for the last frame, for a host that has waited for it.
    ///
    /// # Safety
    /// The GPU has finished every command that the renderer recorded.
    pub unsafe fn reports_when_idle(&mut self) -> &[Report] {
        if let Some(frame) = self.0.frame {
            // SAFETY: the caller's promise.
            unsafe { self.0.read_reports(frame) };
        }
        self.reports()
    }

    /// Queues changes to the meshes. They show once an upload has taken them. If batches pile up, as
    /// while a window is hidden, those that replace each other are merged, so the queue never holds much
    /// more than four times the scene.
    pub fn apply(&mut self, batches: impl IntoIterator<Item = Batch>) {
        batches.into_iter().for_each(|batch| self.0.meshes.enqueue(batch));
    }

    /// What the renderer holds.
    pub fn stats(&self) -> RendererStats {
        let State { meshes, context, .. } = &*self.0;
        RendererStats {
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
    /// If `frame` is not higher than the last one, the device is lost, a batch is
    /// [malformed](RenderError::WrongMeshData), or memory runs out. In the last two cases the frame has
    /// still begun. A batch that did not fit waits for the next, and later ones that free memory go ahead
    /// of it.
    ///
    /// # Safety
    /// `cmd` is recording, outside any pass, and is going to be submitted, even after an error. All
    /// frames go to one graphics queue, in order, and keep the promise of
    /// [`RendererOptions::frames_in_flight`].
    pub unsafe fn cmd_upload(&mut self, cmd: vk::CommandBuffer, frame: u64) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.0.upload(cmd, frame) }
    }

    /// Records the shadows, the reflection and the culling of a view, with its barriers. Call it for each view,
    /// after the upload and before the pass. It dispatches compute shaders and draws in render passes of its own, so it
    /// changes all that [`Renderer::cmd_draw`] does, and the compute pipeline and its sets 0 and 1.
    ///
    /// # Errors
    /// If no frame has begun, the picture is larger than the device allows, too many props are in sight, or memory runs out.
    /// Nothing has then been recorded.
    ///
    /// # Safety
    /// `cmd` is recording, outside any pass, as a part of the current frame and after its upload.
    /// It is going to be submitted, to a queue that can draw and compute.
    pub unsafe fn cmd_prepare(&mut self, cmd: vk::CommandBuffer, camera: &Camera) -> Result<View> {
        // SAFETY: the caller's promise.
        unsafe { self.0.prepare(cmd, camera, None) }
    }

    /// The same, for a host whose own objects cast shadows. `draw` is called within the render pass
    /// of [`Renderer::shadow_maps`], with the viewport and scissor set, for each of the two cascades
    /// that reach 150 blocks. Shadows follow the first view of a frame.
    ///
    /// # Errors
    /// As [`Renderer::cmd_prepare`].
    ///
    /// # Safety
    /// As [`Renderer::cmd_prepare`].
    pub unsafe fn cmd_prepare_with_casters(
        &mut self,
        cmd: vk::CommandBuffer,
        camera: &Camera,
        mut draw: impl FnMut(Cascade),
    ) -> Result<View> {
        // SAFETY: the caller's promise.
        unsafe { self.0.prepare(cmd, camera, Some(&mut draw)) }
    }

    /// The sun's shadow maps. Without [`RendererOptions::shadows`] they are there to be bound, but not read.
    pub fn shadow_maps(&self) -> ShadowMaps {
        let shadows = &self.0.shadows;
        ShadowMaps {
            view: shadows.view(),
            sampler: self.0.layouts.shadow_sampler.handle,
            render_pass: shadows.pass.pass.handle,
        }
    }

    /// A view's light, for a host's own shaders.
    ///
    /// # Errors
    /// If the view is from another frame.
    pub fn lighting(&self, view: &View) -> Result<Lighting> {
        Ok(self.0.recorder(vk::CommandBuffer::null(), view, self.0.pipelines())?.view.lighting)
    }

    /// Draws one pass of a view, into the top left of the attachments. It changes the graphics
    /// pipeline, viewport, scissor, push constants, index buffer, vertex buffer 0, and descriptor
    /// sets 0 and 1, and needs none of them.
    ///
    /// # Errors
    /// If the view is from another frame, or was prepared for a target with other samples or depth.
    ///
    /// # Safety
    /// `cmd` is recording as a part of the current frame, after the view's preparation, within a
    /// pass that matches the current target and is at least as large as the camera's picture.
    pub unsafe fn cmd_draw(&self, cmd: vk::CommandBuffer, view: &View, pass: Pass) -> Result<()> {
        let recorder = self.0.recorder(cmd, view, self.0.pipelines())?;
        let target = recorder.pipelines.target;
        if recorder.view.target.is_some_and(|prepared| !prepared.has_same_depth_samples(&target)) {
            return Err(RenderError::WrongTarget);
        }
        let step = match pass {
            Pass::Opaque => Step::Opaque,
            Pass::Sky => Step::Sky,
            Pass::Translucent => Step::Translucent,
        };
        // SAFETY: the caller's promise, and the view was just found to be this frame's.
        unsafe { recorder.view.queries.time(cmd, step, || recorder.draw_pass(pass)) };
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

fn check_features(features: &vk::PhysicalDeviceFeatures) -> Result<()> {
    RenderError::unless([(
        features.draw_indirect_first_instance == vk::TRUE,
        "drawIndirectFirstInstance",
    )])
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Renderer").field(&self.stats()).finish()
    }
}
