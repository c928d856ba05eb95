//! Cuesta in a headless Vulkan 1.2 app that does everything the other way: a classic render pass,
//! standard depth with stencil, 4× MSAA, a UNORM target, three frames in flight, the app's own
//! allocator, two views a frame, and no optional feature.
//!
//! `cargo run --release --example embed_render_pass` writes `ahead.png` and `behind.png`.
#![allow(unsafe_code, reason = "Vulkan calls")]

mod canvas;

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use ash::vk;
use cuesta_mesher::Pool;
use cuesta_renderer::{Camera, Depth, Look, Pass, Quality, Renderer, RendererOptions, Target};
use cuesta_terrain::{Landscape, Terrain, TerrainOptions};
use cuesta_world::{Registry, World};
use glam::{DVec3, Vec3, camera::rh, dvec3, vec3};
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use self::canvas::{COLOR, Canvas, SAMPLES, SIZE};

const EYE: DVec3 = dvec3(0.0, 150.0, 0.0);
const FRAMES: usize = 3;

fn camera(direction: Vec3) -> Result<Camera> {
    let projection = rh::proj::vulkan::perspective(
        60f32.to_radians(),
        SIZE[0] as f32 / SIZE[1] as f32,
        8.0,
        50_000.0,
    );
    Ok(Camera::new(
        EYE,
        rh::view::look_to_mat4(Vec3::ZERO, direction.normalize(), Vec3::Y),
        projection,
        SIZE,
    )?)
}

fn main() -> Result<()> {
    let registry = Registry::standard();
    let landscape = Landscape::hills(6, &registry)?;
    let mut world = World::generated(registry, landscape);
    let mut terrain = Terrain::new(
        &world,
        &Pool::new(Pool::default_workers())?,
        TerrainOptions::new().detail(2.0),
    )?;
    let cameras = [camera(vec3(1.0, -0.4, -1.0))?, camera(vec3(-1.0, -0.4, 1.0))?];

    // SAFETY: plain Vulkan. Each slot's fence is waited for before its commands are recorded again,
    // and the device is idle before anything is destroyed.
    unsafe {
        let entry = cuesta_renderer::load_vulkan()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // MoltenVK is only a "portability" driver, which must be asked for.
        let [mut for_instance, mut for_device] = [Vec::new(), Vec::new()];
        if cfg!(target_os = "macos") {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
            for_instance.push(ash::khr::portability_enumeration::NAME.as_ptr());
            for_device.push(ash::khr::portability_subset::NAME.as_ptr());
        }
        let instance = entry.create_instance(&info.enabled_extension_names(&for_instance), None)?;
        let is_fit = |&gpu: &vk::PhysicalDevice| Renderer::check_device(&instance, gpu).is_ok();
        let physical_device = instance
            .enumerate_physical_devices()?
            .into_iter()
            .find(is_fit)
            .context("no device is fit")?;
        let features = Renderer::required_features();
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_features(&features)
            .enabled_extension_names(&for_device);
        let device = instance.create_device(physical_device, &info, None)?;
        let mut allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: device.clone(),
            physical_device,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: Default::default(),
        })?;

        // Every device has one of these two.
        let is_depth = |&format: &vk::Format| {
            let can = instance
                .get_physical_device_format_properties(physical_device, format)
                .optimal_tiling_features;
            can.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT)
        };
        let formats = [vk::Format::D24_UNORM_S8_UINT, vk::Format::D32_SFLOAT_S8_UINT];
        let depth = formats.into_iter().find(is_depth).context("there is no stencil")?;
        let canvas = Canvas::new(&device, &mut allocator, depth)?;
        let allocator = Arc::new(Mutex::new(allocator));
        let target = Target::new(COLOR, depth)
            .subpass(canvas.pass, 0)
            .samples(SAMPLES)
            .depth(Depth::Standard);
        let options = RendererOptions::new(target)
            .quality(Quality::High)
            .frames_in_flight(FRAMES)
            .allocator(allocator.clone())
            .enabled_features(&features);
        let mut renderer = Renderer::new(&instance, physical_device, &device, options)?;
        renderer.set_look(Look::new().fog(32_768.0).clouds(6).shadow_distance(0.0));
        renderer.set_blocks(world.registry());
        while !terrain.is_settled() {
            renderer.apply(terrain.update(&mut world, &[EYE])?);
            terrain.wait();
        }

        let resettable = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
        let pool = device.create_command_pool(&resettable, None)?;
        let cmds = device.allocate_command_buffers(
            &vk::CommandBufferAllocateInfo::default()
                .command_pool(pool)
                .command_buffer_count(FRAMES as u32),
        )?;
        let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        let fences = (0..FRAMES)
            .map(|_| device.create_fence(&signalled, None))
            .collect::<Result<Vec<_>, _>>()?;
        // Uploads have a budget, so the land takes some frames to arrive.
        for frame in 0.. {
            let cmd = cmds[frame % FRAMES];
            let fence = fences[frame % FRAMES];
            device.wait_for_fences(&[fence], true, u64::MAX)?;
            device.reset_fences(&[fence])?;
            device.begin_command_buffer(cmd, &Default::default())?;
            renderer.cmd_upload(cmd, frame as u64)?;
            let views =
                [renderer.cmd_prepare(cmd, &cameras[0])?, renderer.cmd_prepare(cmd, &cameras[1])?];
            for (index, view) in views.iter().enumerate() {
                canvas.paint(cmd, index, || {
                    Pass::ALL.into_iter().try_for_each(|pass| renderer.cmd_draw(cmd, view, pass))
                })?;
            }
            device.end_command_buffer(cmd)?;
            device.queue_submit(
                device.get_device_queue(0, 0),
                &[vk::SubmitInfo::default().command_buffers(&[cmd])],
                fence,
            )?;
            if frame > FRAMES && renderer.stats().waiting_batches == 0 {
                break;
            }
        }
        device.device_wait_idle()?;
        for (index, (name, report)) in
            ["ahead.png", "behind.png"].iter().zip(renderer.reports_when_idle()).enumerate()
        {
            image::save_buffer(
                name,
                canvas.picture(index)?,
                SIZE[0],
                SIZE[1],
                image::ColorType::Rgba8,
            )?;
            println!("{name}: {} quads", report.drawn);
        }

        renderer.destroy();
        let mut allocator = Arc::into_inner(allocator)
            .and_then(|shared| shared.into_inner().ok())
            .context("the allocator is still shared")?;
        canvas.destroy(&mut allocator)?;
        ensure!(allocator.generate_report().allocations.is_empty(), "memory was leaked");
        drop(allocator);
        fences.into_iter().for_each(|fence| device.destroy_fence(fence, None));
        device.destroy_command_pool(pool, None);
        device.destroy_device(None);
        instance.destroy_instance(None);
    }
    Ok(())
}
