//! A minimal host: Vulkan 1.3, dynamic rendering, validation always on. Dropping it fails the test
//! if validation said anything or memory was leaked.

#![allow(unsafe_code, reason = "Vulkan calls")]

use std::{
    ffi::c_void,
    sync::{Arc, Mutex},
};

use cuesta_mesher::{MeshOptions, Pool, Remesher};
use cuesta_renderer::{
    Camera, Depth, Look, Pass, Quality, Renderer, RendererOptions, Shading, Target, View,
    ash::{self, vk},
    glam::Vec3,
    gpu_allocator::{MemoryLocation, vulkan::*},
};
use cuesta_world::{World, image::RgbaImage};

use crate::gpu::{self, Gpu};

pub(crate) const SIZE: [u32; 2] = [256, 192];
/// What shows where nothing is drawn.
pub(crate) const BACKGROUND: [u8; 4] = [255, 0, 255, 255];
const SHADOW_SIZE: u32 = 512;
pub(crate) const DEPTH: vk::Format = vk::Format::D32_SFLOAT;

#[derive(Clone, Copy)]
pub(crate) struct Setup {
    pub(crate) format: vk::Format,
    pub(crate) msaa: bool,
    pub(crate) shadows: bool,
    /// With one, memory is also fitted to the scene.
    pub(crate) quality: Option<Quality>,
    pub(crate) anisotropy: bool,
    pub(crate) depth: Depth,
    pub(crate) upload_budget: u64,
    pub(crate) memory_limit: u64,
    /// The renderer is told that the device is lost when it asks for a frame's times.
    pub(crate) loses_device: bool,
}

pub(crate) const PLAIN: Setup = Setup {
    format: vk::Format::R8G8B8A8_SRGB,
    msaa: false,
    shadows: false,
    quality: None,
    anisotropy: false,
    depth: Depth::Reversed,
    upload_budget: u64::MAX,
    memory_limit: u64::MAX,
    loses_device: false,
};

pub(crate) struct Host {
    renderer: Option<Renderer>,
    pub(crate) passes: &'static [Pass],
    /// How many colour attachments there are, and the image that is read back.
    colors: usize,
    /// Where the host has a small object that casts a shadow, from the camera.
    pub(crate) caster: Option<Vec3>,
    pub(crate) read_from: usize,
    pub(crate) expects_no_memory: bool,
    setup: Setup,
    frame: u64,
    /// The picture, the depth, the multisampled picture, and normals.
    images: Vec<(vk::Image, vk::ImageView, vk::ImageSubresourceRange, Allocation)>,
    readback: (vk::Buffer, Allocation),
    allocator: Option<Arc<Mutex<Allocator>>>,
    commands: (vk::CommandPool, vk::CommandBuffer),
    cache: vk::PipelineCache,
    gpu: Gpu,
}

impl Host {
    pub(crate) fn new(setup: Setup) -> Self {
        let features = Renderer::required_features().sampler_anisotropy(setup.anisotropy);
        let gpu = Gpu::new(&features);
        let Gpu { ref instance, physical_device, ref device, .. } = gpu;
        let _calls = gpu::calls();
        let samples =
            if setup.msaa { vk::SampleCountFlags::TYPE_4 } else { vk::SampleCountFlags::TYPE_1 };
        // SAFETY: plain Vulkan set-up, which the validation layer checks as it runs.
        unsafe {
            let mut allocator = Allocator::new(&AllocatorCreateDesc {
                instance: instance.clone(),
                device: device.clone(),
                physical_device,
                debug_settings: Default::default(),
                buffer_device_address: false,
                allocation_sizes: Default::default(),
            })
            .unwrap();
            let mut allocate = |requirements, location| {
                let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
                let linear = location == MemoryLocation::GpuToCpu;
                allocator
                    .allocate(&AllocationCreateDesc {
                        name: "host",
                        requirements,
                        location,
                        linear,
                        allocation_scheme,
                    })
                    .unwrap()
            };

            let image = |(format, samples)| {
                let (usage, aspect) = match format {
                    DEPTH => (
                        vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT
                            | vk::ImageUsageFlags::TRANSFER_SRC,
                        vk::ImageAspectFlags::DEPTH,
                    ),
                    _ => (
                        vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC,
                        vk::ImageAspectFlags::COLOR,
                    ),
                };
                let info = vk::ImageCreateInfo::default()
                    .image_type(vk::ImageType::TYPE_2D)
                    .extent(extent().into());
                let info =
                    info.format(format).mip_levels(1).array_layers(1).samples(samples).usage(usage);
                let image = device.create_image(&info, None).unwrap();
                let memory =
                    allocate(device.get_image_memory_requirements(image), MemoryLocation::GpuOnly);
                device.bind_image_memory(image, memory.memory(), memory.offset()).unwrap();
                let range = vk::ImageSubresourceRange::default()
                    .aspect_mask(aspect)
                    .level_count(1)
                    .layer_count(1);
                let info = vk::ImageViewCreateInfo::default()
                    .image(image)
                    .view_type(vk::ImageViewType::TYPE_2D);
                (
                    image,
                    device
                        .create_image_view(&info.format(format).subresource_range(range), None)
                        .unwrap(),
                    range,
                    memory,
                )
            };
            let images = [
                (setup.format, vk::SampleCountFlags::TYPE_1),
                (DEPTH, samples),
                (setup.format, samples),
                (vk::Format::R8G8B8A8_UNORM, samples),
            ]
            .map(image)
            .into();
            let info = vk::BufferCreateInfo::default().size((4 * SIZE[0] * SIZE[1]).into());
            let buffer = device
                .create_buffer(&info.usage(vk::BufferUsageFlags::TRANSFER_DST), None)
                .unwrap();
            let memory =
                allocate(device.get_buffer_memory_requirements(buffer), MemoryLocation::GpuToCpu);
            device.bind_buffer_memory(buffer, memory.memory(), memory.offset()).unwrap();
            let info = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let pool = device.create_command_pool(&info, None).unwrap();
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = (pool, device.allocate_command_buffers(&info).unwrap()[0]);

            let allocator = Arc::new(Mutex::new(allocator));
            let cache = device.create_pipeline_cache(&Default::default(), None).unwrap();
            let options = RendererOptions::new(
                Target::new(setup.format, DEPTH).samples(samples).depth(setup.depth),
            )
            .allocator(allocator.clone())
            .enabled_features(&features)
            .upload_budget(setup.upload_budget)
            .memory_limit(setup.memory_limit)
            .debug_names(true)
            .pipeline_cache(cache);
            let options = match setup.quality {
                Some(quality) => options.quality(quality).fit_to_scene(true),
                None => options,
            };
            let options = if setup.shadows { options.shadows(SHADOW_SIZE) } else { options };
            let lent = if setup.loses_device { losing(device) } else { device.clone() };
            let mut renderer = Renderer::new(instance, physical_device, &lent, options).unwrap();
            renderer.set_look(Look::new().shading(Shading::Albedo));
            Self {
                renderer: Some(renderer),
                passes: &[Pass::Opaque, Pass::Translucent],
                colors: 1,
                read_from: 0,
                caster: None,
                expects_no_memory: false,
                cache,
                setup,
                frame: 0,
                images,
                readback: (buffer, memory),
                allocator: Some(allocator),
                commands,
                gpu,
            }
        }
    }

    pub(crate) fn showing(setup: Setup, world: &mut World) -> Self {
        let mut host = Self::new(setup);
        host.renderer().set_blocks(world.registry());
        host.renderer().apply(
            Remesher::new(&Pool::new(0).unwrap(), MeshOptions::new()).finish(world).unwrap(),
        );
        host
    }

    pub(crate) fn renderer(&mut self) -> &mut Renderer {
        self.renderer.as_mut().unwrap()
    }

    pub(crate) fn set_target(&mut self, target: Target, colors: usize) {
        self.colors = colors;
        let _calls = gpu::calls();
        // SAFETY: the device has dynamic rendering.
        unsafe { self.renderer().set_target(target).unwrap() };
    }

    pub(crate) fn another_renderer(
        &self,
        features: &vk::PhysicalDeviceFeatures,
    ) -> Result<(), cuesta_renderer::RenderError> {
        let options =
            RendererOptions::new(Target::new(self.setup.format, DEPTH)).enabled_features(features);
        let _calls = gpu::calls();
        // SAFETY: the device has the required features, and the renderer records nothing.
        unsafe {
            Renderer::new(&self.gpu.instance, self.gpu.physical_device, &self.gpu.device, options)
                .map(|renderer| renderer.destroy())
        }
    }

    pub(crate) fn report(&mut self) -> cuesta_renderer::Report {
        let _calls = gpu::calls();
        // SAFETY: every submission was waited for.
        unsafe { self.renderer().reports_when_idle()[0] }
    }

    /// Records with `record`, given a new frame's number, then submits and waits.
    pub(crate) fn submit<R>(
        &mut self,
        record: impl FnOnce(&mut Self, vk::CommandBuffer, u64) -> R,
    ) -> R {
        let cmd = self.commands.1;
        self.frame += 1;
        let calls = gpu::calls();
        // SAFETY: the device is idle.
        unsafe { self.gpu.device.begin_command_buffer(cmd, &Default::default()).unwrap() };
        let result = record(self, cmd, self.frame);
        drop(calls);
        // SAFETY: `cmd` is recording, and the validation layer has checked it.
        unsafe { self.gpu.run(cmd) };
        result
    }

    pub(crate) fn draw(&mut self, camera: &Camera) -> (RgbaImage, View) {
        use vk::ImageLayout as Layout;

        let attachment = |index: usize, clear| {
            let info = vk::RenderingAttachmentInfo::default()
                .image_view(self.images[index].1)
                .image_layout(Layout::GENERAL);
            info.load_op(vk::AttachmentLoadOp::CLEAR).clear_value(clear)
        };
        let magenta =
            vk::ClearValue { color: vk::ClearColorValue { float32: [1.0, 0.0, 1.0, 1.0] } };
        let far = vk::ClearDepthStencilValue::default()
            .depth(if self.setup.depth == Depth::Reversed { 0.0 } else { 1.0 });
        let depth = attachment(1, vk::ClearValue { depth_stencil: far });
        let colors = [
            match self.setup.msaa {
                true => attachment(2, magenta)
                    .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                    .resolve_image_view(self.images[0].1)
                    .resolve_image_layout(Layout::GENERAL),
                false => attachment(0, magenta),
            },
            attachment(3, magenta),
        ];
        let colors = &colors[..self.colors];
        let pass = vk::RenderingInfo::default().render_area(extent().into()).layer_count(1);
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(self.images[self.read_from].2.aspect_mask)
            .layer_count(1);
        let region =
            vk::BufferImageCopy::default().image_subresource(layers).image_extent(extent().into());

        // SAFETY: `cmd` is recording, and the pass matches the renderer's target.
        let view = self.submit(|host, cmd, frame| unsafe {
            match host.renderer().cmd_upload(cmd, frame) {
                Err(cuesta_renderer::RenderError::OutOfMemory) if host.expects_no_memory => {}
                result => assert!(result.is_ok() && !host.expects_no_memory, "{result:?}"),
            }
            let device = &host.gpu.device;
            let renderer = host.renderer.as_mut().unwrap();
            let view = match host.caster {
                Some(at) => renderer.cmd_prepare_with_casters(cmd, camera, |cascade| {
                    cast(device, cmd, cascade.to_clip.project_point3(at))
                }),
                None => renderer.cmd_prepare(cmd, camera),
            };
            let view = view.unwrap();
            host.barrier(cmd, Layout::UNDEFINED);
            host.gpu
                .device
                .cmd_begin_rendering(cmd, &pass.color_attachments(colors).depth_attachment(&depth));
            for &pass in host.passes {
                host.renderer().cmd_draw(cmd, &view, pass).unwrap();
            }
            host.gpu.device.cmd_end_rendering(cmd);
            host.barrier(cmd, Layout::GENERAL);
            host.gpu.device.cmd_copy_image_to_buffer(
                cmd,
                host.images[host.read_from].0,
                Layout::GENERAL,
                host.readback.0,
                &[region],
            );
            view
        });
        let bytes = &self.readback.1.mapped_slice().unwrap()[..(4 * SIZE[0] * SIZE[1]) as usize];
        (RgbaImage::from_vec(SIZE[0], SIZE[1], bytes.to_vec()).unwrap(), view)
    }

    /// Orders all work on the host's images. It covers no buffer, so it cannot hide a barrier that
    /// the renderer lacks.
    fn barrier(&self, cmd: vk::CommandBuffer, from: vk::ImageLayout) {
        let (all, access) = (
            vk::PipelineStageFlags::ALL_COMMANDS,
            vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE,
        );
        for &(image, _, range, _) in &self.images {
            let barrier = vk::ImageMemoryBarrier::default().image(image).subresource_range(range);
            let barrier = barrier
                .old_layout(from)
                .new_layout(vk::ImageLayout::GENERAL)
                .src_access_mask(access)
                .dst_access_mask(access);
            // SAFETY: `cmd` is recording, outside a pass.
            unsafe {
                self.gpu.device.cmd_pipeline_barrier(
                    cmd,
                    all,
                    all,
                    Default::default(),
                    &[],
                    &[],
                    &[barrier],
                )
            };
        }
    }
}

/// The same device, answering queries as a lost one does. Lavapipe cannot really be lost.
fn losing(device: &ash::Device) -> ash::Device {
    extern "system" fn lost(
        _: vk::Device,
        _: vk::QueryPool,
        _: u32,
        _: u32,
        _: usize,
        _: *mut c_void,
        _: vk::DeviceSize,
        _: vk::QueryResultFlags,
    ) -> vk::Result {
        vk::Result::ERROR_DEVICE_LOST
    }
    ash::Device::from_parts_1_3(
        device.handle(),
        ash::DeviceFnV1_0 { get_query_pool_results: lost, ..device.fp_v1_0().clone() },
        device.fp_v1_1().clone(),
        device.fp_v1_2().clone(),
        device.fp_v1_3().clone(),
    )
}

/// Puts a square into a shadow map, which needs no pipeline.
fn cast(device: &ash::Device, cmd: vk::CommandBuffer, clip: Vec3) {
    let [x, y] = [clip.x, clip.y].map(|c| ((c + 1.0) / 2.0 * SHADOW_SIZE as f32) as i32 - 4);
    let square =
        vk::Rect2D { offset: vk::Offset2D { x, y }, extent: vk::Extent2D { width: 8, height: 8 } };
    let depth =
        vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: clip.z, stencil: 0 } };
    let clear =
        vk::ClearAttachment::default().aspect_mask(vk::ImageAspectFlags::DEPTH).clear_value(depth);
    // SAFETY: this is called within the shadow pass, and the square is inside the map.
    unsafe {
        device.cmd_clear_attachments(
            cmd,
            &[clear],
            &[vk::ClearRect::default().rect(square).layer_count(1)],
        )
    };
}

fn extent() -> vk::Extent2D {
    vk::Extent2D { width: SIZE[0], height: SIZE[1] }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _calls = gpu::calls();
        // SAFETY: every submission was waited for.
        let leaks = unsafe {
            self.renderer.take().unwrap().destroy();
            let mut allocator =
                Arc::into_inner(self.allocator.take().unwrap()).unwrap().into_inner().unwrap();
            for (image, view, _, memory) in self.images.drain(..) {
                self.gpu.device.destroy_image_view(view, None);
                self.gpu.device.destroy_image(image, None);
                allocator.free(memory).unwrap();
            }
            self.gpu.device.destroy_buffer(self.readback.0, None);
            allocator.free(std::mem::take(&mut self.readback.1)).unwrap();
            let leaks = allocator.generate_report().allocations.len();
            drop(allocator);
            self.gpu.device.destroy_pipeline_cache(self.cache, None);
            self.gpu.device.destroy_command_pool(self.commands.0, None);
            leaks
        };
        if !std::thread::panicking() {
            assert_eq!(leaks, 0);
        }
    }
}
