//! One view's data for one frame: its uniforms, its draws, and the recording of them.

#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk;
use glam::IVec3;

use crate::{
    Camera, Depth, Look, Pass, Shading, Target,
    blocks::Blocks,
    draws::{Command, Draws},
    error::Result,
    meshes::Meshes,
    pipelines::Pipelines,
    resources::{Binding, Buffer, Context, DescriptorSet},
    shared::{self, ViewData},
};

/// A camera's view, prepared for drawing in the current frame.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub(crate) frame: u64,
    pub(crate) index: usize,
    pub(crate) quads: u64,
    pub(crate) calls: usize,
}

impl View {
    /// The quads that are left after culling.
    pub fn quads(&self) -> u64 {
        self.quads
    }

    /// The draw calls that they take. The sky is one more.
    pub fn draw_calls(&self) -> usize {
        self.calls
    }
}

/// Where the instances start in a slot's buffer, after the uniforms.
const INSTANCES: u64 = size_of::<ViewData>() as u64;

pub(crate) struct ViewSlot {
    pub(crate) draws: Draws,
    set: DescriptorSet,
    /// The uniforms, the instances, and from `commands_at` the commands.
    buffer: Buffer,
    commands_at: u64,
    size: [u32; 2],
}

/// What recording needs from the rest of the renderer.
pub(crate) struct Scene<'a> {
    pub(crate) device: &'a ash::Device,
    pub(crate) pipelines: &'a Pipelines,
    pub(crate) meshes: &'a Meshes,
    pub(crate) indices: vk::Buffer,
}

fn buffer(context: &Arc<Context>, bytes: u64) -> Result<Buffer> {
    use vk::BufferUsageFlags as Usage;
    let usage = Usage::UNIFORM_BUFFER | Usage::VERTEX_BUFFER | Usage::INDIRECT_BUFFER;
    Buffer::mapped(context, "cuesta view", bytes.next_power_of_two(), usage)
}

impl ViewSlot {
    pub(crate) fn new(context: &Arc<Context>, pipelines: &Pipelines) -> Result<Self> {
        let (set, buffer) = (pipelines.view_set.new_set()?, buffer(context, 1 << 14)?);
        Ok(Self { draws: Draws::default(), set, buffer, commands_at: 0, size: [0; 2] })
    }

    /// Writes `draws` and the uniforms. The slot's last frame must have finished.
    pub(crate) fn write(
        &mut self,
        context: &Arc<Context>,
        data: ViewData,
        size: [u32; 2],
        blocks: &Blocks,
        sampler: vk::Sampler,
    ) -> Result<()> {
        let (instances, commands) =
            (self.draws.instances.as_slice(), self.draws.commands.as_slice());
        let bytes = INSTANCES + (size_of_val(instances) + size_of_val(commands)) as u64;
        if bytes > self.buffer.size {
            self.buffer = buffer(context, bytes)?;
        }
        self.buffer.write(0, &[data]);
        self.commands_at = self.buffer.write(INSTANCES, instances);
        self.buffer.write(self.commands_at, commands);
        self.size = size;
        self.set.write(&[
            Binding::Buffer(&self.buffer, INSTANCES),
            Binding::Buffer(&blocks.table, blocks.table.size),
            Binding::Texture(&blocks.atlas),
            Binding::Sampler(sampler),
        ]);
        Ok(())
    }

    /// # Safety
    /// `cmd` is recording within a pass that matches the target, in the frame of this view.
    pub(crate) unsafe fn record(&self, scene: &Scene, cmd: vk::CommandBuffer, pass: Pass) {
        const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;
        const STRIDE: u32 = size_of::<Command>() as u32;

        let (Scene { device, pipelines, .. }, [width, height]) = (scene, self.size);
        let layout = pipelines.layout.handle;
        let viewport =
            vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        // SAFETY: the caller's promise. All that is bound lives until the frame has finished, and
        // the commands name only quads that are resident.
        unsafe {
            device.cmd_set_viewport(cmd, 0, &[viewport]);
            device.cmd_set_scissor(cmd, 0, &[vk::Extent2D { width, height }.into()]);
            device.cmd_bind_descriptor_sets(cmd, GRAPHICS, layout, 0, &[self.set.handle], &[]);
            if pass == Pass::Sky {
                device.cmd_bind_pipeline(cmd, GRAPHICS, pipelines.sky.handle);
                return device.cmd_draw(cmd, 3, 1, 0, 0);
            }
            device.cmd_bind_index_buffer(cmd, scene.indices, 0, vk::IndexType::UINT16);
            device.cmd_bind_vertex_buffers(cmd, 0, &[self.buffer.handle()], &[INSTANCES]);
            for call in self.draws.calls.iter().filter(|call| call.kind.pass() == pass) {
                let page = scene.meshes.arena(call.kind).page(call.page);
                let offset = self.commands_at + u64::from(call.commands.start * STRIDE);
                device.cmd_bind_pipeline(cmd, GRAPHICS, pipelines.kinds[call.kind as usize].handle);
                device.cmd_bind_descriptor_sets(cmd, GRAPHICS, layout, 1, &[page.set.handle], &[]);
                device.cmd_draw_indexed_indirect(
                    cmd,
                    self.buffer.handle(),
                    offset,
                    call.commands.len() as u32,
                    STRIDE,
                );
            }
        }
    }
}

pub(crate) fn uniforms(camera: &Camera, look: &Look, target: Target) -> ViewData {
    let (daylight, flag) = (look.daylight(), |flag: u32, on: bool| if on { flag } else { 0 });
    ViewData {
        to_clip: camera.to_clip.to_cols_array(),
        from_clip: camera.to_clip.inverse().to_cols_array(),
        eye: camera.eye().into(),
        pixel: camera.pixel(),
        to_sun: look.to_sun.into(),
        fog_end: look.fog_end,
        sunlight: daylight.sunlight.into(),
        haze: look.haze(),
        zenith: daylight.zenith.into(),
        far_depth: if target.depth == Depth::Reversed { 0.0 } else { 1.0 },
        horizon: daylight.horizon.into(),
        flags: flag(shared::ALBEDO, look.shading == Shading::Albedo)
            | flag(shared::WIREFRAME, look.shading == Shading::Wireframe)
            | flag(shared::LEVELS, look.shading == Shading::Levels)
            | flag(shared::ENCODE_SRGB, target.needs_encoding())
            | flag(shared::ORTHOGRAPHIC, camera.is_orthographic()),
        block: (IVec3::from(camera.block()) & (shared::PERIOD - 1)).into(),
        altitude: camera.position().y as f32,
        marker: (look.marker.and_then(|point| (point - camera.position()).try_normalize()))
            .map_or([0.0; 4], |direction| direction.as_vec3().extend(1.0).into()),
        outline: look.outline.map_or([0.0; 4], |block| {
            (IVec3::from(block).as_dvec3() - camera.position()).as_vec3().extend(1.0).into()
        }),
    }
}
