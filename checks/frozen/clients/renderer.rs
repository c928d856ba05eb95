#![allow(unsafe_code, reason = "Vulkan calls")]

use cuesta_mesher::{MeshOptions, Pool, Remesher};
use cuesta_renderer::{
    Camera, Look, Pass, RenderError, Renderer, RendererOptions, Target,
    ash::{self, vk},
};
use cuesta_world::{BlockId, Registry, World};

#[test]
fn a_host_draws_a_block_with_no_attachment_bound() -> super::Outcome {
    let mut world = World::new(Registry::standard());
    world.set([0; 3], BlockId(1))?;
    // SAFETY: the device has what the renderer needs, and is idle before anything is destroyed.
    unsafe {
        let entry = ash::Entry::load()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance = entry.create_instance(
            &vk::InstanceCreateInfo::default().application_info(&application),
            None,
        )?;
        let (gpu, features) =
            (instance.enumerate_physical_devices()?[0], Renderer::required_features());
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let mut newer = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
        let info =
            vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&features);
        let device = instance.create_device(gpu, &info.push_next(&mut newer), None)?;
        let pool = device.create_command_pool(&Default::default(), None)?;
        let cmd = device.allocate_command_buffers(
            &vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1),
        )?[0];

        let target = Target::new(vk::Format::R8G8B8A8_SRGB, vk::Format::D32_SFLOAT);
        let options = RendererOptions::new(target)
            .frames_in_flight(1)
            .enabled_features(&features)
            .shadows(64);
        let mut renderer = Renderer::new(&instance, gpu, &device, options)?;
        renderer.set_look(Look::new().time(9.0).fog(999.0));
        renderer.set_blocks(world.registry());
        renderer.apply(Remesher::new(&Pool::new(0)?, MeshOptions::new()).finish(&mut world)?);
        device.begin_command_buffer(cmd, &Default::default())?;
        renderer.cmd_upload(cmd, 7)?;
        assert!(matches!(renderer.cmd_upload(cmd, 6), Err(RenderError::FrameOrder { .. })));
        let view =
            renderer.cmd_prepare(cmd, &Camera::looking_at([4.0; 3], [0.0; 3], 60.0, [16, 16])?)?;
        let (nothing, area) =
            ([vk::RenderingAttachmentInfo::default()], vk::Extent2D { width: 16, height: 16 });
        device.cmd_begin_rendering(
            cmd,
            &vk::RenderingInfo::default()
                .render_area(area.into())
                .layer_count(1)
                .color_attachments(&nothing),
        );
        Pass::ALL.into_iter().try_for_each(|pass| renderer.cmd_draw(cmd, &view, pass))?;
        device.cmd_end_rendering(cmd);
        device.end_command_buffer(cmd)?;
        device.queue_submit(
            device.get_device_queue(0, 0),
            &[vk::SubmitInfo::default().command_buffers(&[cmd])],
            vk::Fence::null(),
        )?;
        device.device_wait_idle()?;

        assert!(renderer.stats().quads == 6 && renderer.reports_when_idle()[0].drawn >= 3);
        renderer.destroy();
        device.destroy_command_pool(pool, None);
        device.destroy_device(None);
        instance.destroy_instance(None);
    }
    Ok(())
}
