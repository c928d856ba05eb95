//! Cuesta inside wgpu, which owns the instance, the device, the textures and the queue.
//!
//! `cargo run --release --example embed_wgpu` writes `wgpu.png`. A frame is three command buffers,
//! since wgpu does not let one mix its own commands with raw ones:
//!
//! ```text
//! wgpu clears and draws a triangle ─► Cuesta draws through raw handles ─► wgpu copies the picture
//! ```
#![allow(unsafe_code, reason = "Vulkan calls")]

mod bridge;

use anyhow::Result;
use cuesta_mesher::Pool;
use cuesta_renderer::{Camera, Look};
use cuesta_terrain::{Landscape, Terrain, TerrainOptions};
use cuesta_world::{Registry, World};

use self::bridge::Bridge;

const EYE: [f64; 3] = [0.0, 150.0, 0.0];
const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 640, height: 360, depth_or_array_layers: 1 };
const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// An orange triangle, 300 blocks from the camera: behind the near land, and before the far.
const SHADER: &str = "
    @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(0.1 * f32(i) - 0.1, select(-0.6, 0.8, i == 1u), 0.05 / 300.0, 1.0);
    }
    @fragment fn fragment() -> @location(0) vec4f {
        return vec4f(1.0, 0.2, 0.0, 1.0);
    }";

fn triangle(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(SHADER.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOR.into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn main() -> Result<()> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::VULKAN,
        flags: wgpu::InstanceFlags::ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let wanted = wgpu::DeviceDescriptor {
        required_features: wgpu::Features::INDIRECT_FIRST_INSTANCE,
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;
    let textures = [COLOR, DEPTH].map(|format| {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let dimension = wgpu::TextureDimension::D2;
        device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: SIZE,
            mip_level_count: 1,
            sample_count: 1,
            dimension,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    });
    let views = textures.each_ref().map(|texture| texture.create_view(&Default::default()));
    let size = (4 * SIZE.width * SIZE.height).into();
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let readback = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    });
    let pipeline = triangle(&device);
    let mut bridge = Bridge::new(&device, &views)?;

    let registry = Registry::standard();
    let landscape = Landscape::hills(6, &registry)?;
    let mut world = World::generated(registry, landscape);
    let mut terrain = Terrain::new(
        &world,
        &Pool::new(Pool::default_workers())?,
        TerrainOptions::new().detail(2.0),
    )?;
    let camera = Camera::looking_at(EYE, [100.0, 110.0, -100.0], 60.0, [SIZE.width, SIZE.height])?;
    bridge.renderer.set_look(Look::new().fog(32_768.0).clouds(6));
    bridge.renderer.set_blocks(world.registry());
    while !terrain.is_settled() {
        bridge.renderer.apply(terrain.update(&mut world, &[EYE])?);
        terrain.wait();
    }

    while bridge.renderer.stats().waiting_batches > 0 {
        let [mut own, mut raw, mut copy] =
            [(); 3].map(|()| device.create_command_encoder(&Default::default()));
        let ops = Default::default();
        let far = wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store };
        let mut pass = own.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &views[0],
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &views[1],
                depth_ops: Some(far),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.draw(0..3, 0..1);
        drop(pass);
        // SAFETY: the pass above leaves both textures as attachments, and every frame is waited for.
        unsafe { bridge.record(&mut raw, &camera)? };
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * SIZE.width),
            ..Default::default()
        };
        copy.copy_texture_to_buffer(
            textures[0].as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &readback, layout },
            SIZE,
        );
        queue.submit([own, raw, copy].map(wgpu::CommandEncoder::finish));
        device.poll(wgpu::PollType::wait_indefinitely())?;
    }

    readback.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    // SAFETY: the device is idle.
    unsafe { bridge.destroy() };
    Ok(image::save_buffer(
        "wgpu.png",
        &readback.get_mapped_range(..)?,
        SIZE.width,
        SIZE.height,
        image::ColorType::Rgba8,
    )?)
}
