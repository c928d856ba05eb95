//! The Vulkan that every app has already: a device, a swapchain, a depth buffer and a frame loop.

use anyhow::{Context, Result};
use ash::{khr, vk};
use winit::{
    raw_window_handle::{HasDisplayHandle, HasWindowHandle},
    window::Window,
};

pub(crate) const COLOR: vk::Format = vk::Format::B8G8R8A8_SRGB;
pub(crate) const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
pub(crate) const FRAMES: usize = 2;

pub(crate) struct Screen {
    pub(crate) instance: ash::Instance,
    pub(crate) physical_device: vk::PhysicalDevice,
    pub(crate) device: ash::Device,
    surfaces: khr::surface::Instance,
    swapchains: khr::swapchain::Device,
    surface: vk::SurfaceKHR,
    queue: vk::Queue,
    pool: vk::CommandPool,
    /// For each frame in flight: its commands, its end, and its image's arrival.
    slots: Vec<(vk::CommandBuffer, vk::Fence, vk::Semaphore)>,
    sized: Option<Sized>,
    _entry: ash::Entry,
}

/// All that is made again when the window's size changes.
struct Sized {
    wanted: [u32; 2],
    extent: vk::Extent2D,
    swapchain: vk::SwapchainKHR,
    /// Each with the semaphore that its present waits for.
    images: Vec<(vk::Image, vk::ImageView, vk::Semaphore)>,
    depth: (vk::Image, vk::ImageView, vk::DeviceMemory),
}

pub(crate) struct Frame {
    pub(crate) cmd: vk::CommandBuffer,
    pub(crate) size: [u32; 2],
    index: u32,
}

fn whole(aspect: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1)
}

impl Screen {
    pub(crate) fn new(window: &Window, features: &vk::PhysicalDeviceFeatures) -> Result<Self> {
        let display = window.display_handle()?.as_raw();
        let handle = window.window_handle()?.as_raw();
        // SAFETY: plain Vulkan set-up. The window outlives the surface.
        unsafe {
            let entry = cuesta_renderer::load_vulkan()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let mut info = vk::InstanceCreateInfo::default().application_info(&application);
            let mut for_instance = ash_window::enumerate_required_extensions(display)?.to_vec();
            let mut for_device = vec![khr::swapchain::NAME.as_ptr()];
            if cfg!(target_os = "macos") {
                info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
                for_instance.push(khr::portability_enumeration::NAME.as_ptr());
                for_device.push(khr::portability_subset::NAME.as_ptr());
            }
            let instance =
                entry.create_instance(&info.enabled_extension_names(&for_instance), None)?;
            let surface = ash_window::create_surface(&entry, &instance, display, handle, None)?;
            let surfaces = khr::surface::Instance::new(&entry, &instance);
            // On desktop drivers, the first queue family can draw, compute and present.
            let presents = |&gpu: &vk::PhysicalDevice| {
                instance.get_physical_device_properties(gpu).api_version >= vk::API_VERSION_1_3
                    && surfaces.get_physical_device_surface_support(gpu, 0, surface) == Ok(true)
            };
            let physical_device = instance
                .enumerate_physical_devices()?
                .into_iter()
                .find(presents)
                .context("no Vulkan 1.3 device can draw to this window")?;
            let device = instance.create_device(
                physical_device,
                &vk::DeviceCreateInfo::default()
                    .queue_create_infos(&[
                        vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])
                    ])
                    .enabled_extension_names(&for_device)
                    .enabled_features(features)
                    .push_next(
                        &mut vk::PhysicalDeviceVulkan13Features::default()
                            .dynamic_rendering(true)
                            .synchronization2(true),
                    ),
                None,
            )?;
            let resettable = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let pool = device.create_command_pool(&resettable, None)?;
            let mut slots = Vec::new();
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool)
                .command_buffer_count(FRAMES as u32);
            for cmd in device.allocate_command_buffers(&info)? {
                let fence = device.create_fence(
                    &vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED),
                    None,
                )?;
                slots.push((cmd, fence, device.create_semaphore(&Default::default(), None)?));
            }
            let swapchains = khr::swapchain::Device::new(&instance, &device);
            let queue = device.get_device_queue(0, 0);
            Ok(Self {
                instance,
                physical_device,
                device,
                surfaces,
                swapchains,
                surface,
                queue,
                pool,
                slots,
                sized: None,
                _entry: entry,
            })
        }
    }

    fn resize(&mut self, wanted: [u32; 2]) -> Result<()> {
        self.drop_sized();
        let device = &self.device;
        // SAFETY: all is made within the surface's capabilities, and the memory to the image's needs.
        unsafe {
            let can = self
                .surfaces
                .get_physical_device_surface_capabilities(self.physical_device, self.surface)?;
            let [width, height] = wanted;
            let extent = if can.current_extent.width == u32::MAX {
                vk::Extent2D { width, height }
            } else {
                can.current_extent
            };
            if extent.width == 0 || extent.height == 0 {
                return Ok(());
            }
            let info = vk::SwapchainCreateInfoKHR::default()
                .surface(self.surface)
                .min_image_count(can.min_image_count)
                .image_format(COLOR)
                .image_extent(extent)
                .image_array_layers(1)
                .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
                .pre_transform(can.current_transform)
                .composite_alpha(vk::CompositeAlphaFlagsKHR::OPAQUE)
                .present_mode(vk::PresentModeKHR::FIFO);
            let swapchain = self.swapchains.create_swapchain(&info, None)?;
            let view = |image, format, aspect| {
                let info = vk::ImageViewCreateInfo::default()
                    .image(image)
                    .view_type(vk::ImageViewType::TYPE_2D);
                device
                    .create_image_view(&info.format(format).subresource_range(whole(aspect)), None)
            };
            let mut images = Vec::new();
            for image in self.swapchains.get_swapchain_images(swapchain)? {
                images.push((
                    image,
                    view(image, COLOR, vk::ImageAspectFlags::COLOR)?,
                    device.create_semaphore(&Default::default(), None)?,
                ));
            }
            let info = vk::ImageCreateInfo::default()
                .image_type(vk::ImageType::TYPE_2D)
                .format(DEPTH)
                .extent(extent.into());
            let info = info.mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1);
            let image = device
                .create_image(&info.usage(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT), None)?;
            let needs = device.get_image_memory_requirements(image);
            let kinds = self.instance.get_physical_device_memory_properties(self.physical_device);
            let is_local = |&kind: &u32| {
                kinds.memory_types[kind as usize]
                    .property_flags
                    .contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
            };
            let kind = (0..32)
                .filter(|kind| needs.memory_type_bits >> kind & 1 == 1)
                .find(is_local)
                .context("no memory suits depth")?;
            let memory = device.allocate_memory(
                &vk::MemoryAllocateInfo::default()
                    .allocation_size(needs.size)
                    .memory_type_index(kind),
                None,
            )?;
            device.bind_image_memory(image, memory, 0)?;
            let depth = (image, view(image, DEPTH, vk::ImageAspectFlags::DEPTH)?, memory);
            self.sized = Some(Sized { wanted, extent, swapchain, images, depth });
        }
        Ok(())
    }

    fn drop_sized(&mut self) {
        let (Some(sized), device) = (self.sized.take(), &self.device) else { return };
        // SAFETY: nothing is destroyed until the device is idle.
        unsafe {
            let _ = device.device_wait_idle();
            for (_, view, semaphore) in sized.images {
                device.destroy_image_view(view, None);
                device.destroy_semaphore(semaphore, None);
            }
            device.destroy_image_view(sized.depth.1, None);
            device.destroy_image(sized.depth.0, None);
            device.free_memory(sized.depth.2, None);
            self.swapchains.destroy_swapchain(sized.swapchain, None);
        }
    }

    /// Starts a command buffer, unless the window cannot take a frame just now.
    pub(crate) fn begin(&mut self, size: [u32; 2]) -> Result<Option<Frame>> {
        if !size.contains(&0) && self.sized.as_ref().is_none_or(|sized| sized.wanted != size) {
            self.resize(size)?;
        }
        let Some(Sized { swapchain, extent, .. }) = self.sized else { return Ok(None) };
        let (cmd, fence, acquired) = self.slots[0];
        // SAFETY: the slot's last frame has finished before its commands and semaphore are used again.
        unsafe {
            self.device.wait_for_fences(&[fence], true, u64::MAX)?;
            let Ok((index, _)) = self.swapchains.acquire_next_image(
                swapchain,
                u64::MAX,
                acquired,
                vk::Fence::null(),
            ) else {
                self.drop_sized();
                return Ok(None);
            };
            self.device.begin_command_buffer(cmd, &Default::default())?;
            Ok(Some(Frame { cmd, size: [extent.width, extent.height], index }))
        }
    }

    unsafe fn transition(
        &self,
        cmd: vk::CommandBuffer,
        image: vk::Image,
        aspect: vk::ImageAspectFlags,
        [old, new]: [vk::ImageLayout; 2],
    ) {
        let all = vk::PipelineStageFlags2::ALL_GRAPHICS;
        let access = vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE;
        let barrier = vk::ImageMemoryBarrier2::default()
            .image(image)
            .subresource_range(whole(aspect))
            .old_layout(old)
            .new_layout(new);
        let barriers = [barrier
            .src_stage_mask(all)
            .src_access_mask(access)
            .dst_stage_mask(all)
            .dst_access_mask(access)];
        // SAFETY: `cmd` is recording, outside a pass.
        unsafe {
            self.device.cmd_pipeline_barrier2(
                cmd,
                &vk::DependencyInfo::default().image_memory_barriers(&barriers),
            )
        };
    }

    /// Clears the picture, and the depth to 0, which is far.
    ///
    /// # Safety
    /// The frame is the one that `begin` has just given.
    pub(crate) unsafe fn begin_pass(&self, frame: &Frame) {
        let Some(Sized { images, depth, extent, .. }) = &self.sized else { return };
        let picture = images[frame.index as usize];
        let layouts = [vk::ImageLayout::UNDEFINED, vk::ImageLayout::ATTACHMENT_OPTIMAL];
        let cleared = vk::RenderingAttachmentInfo::default()
            .image_layout(layouts[1])
            .load_op(vk::AttachmentLoadOp::CLEAR);
        let colors = [cleared.image_view(picture.1)];
        let depths = cleared.image_view(depth.1);
        let info = vk::RenderingInfo::default().render_area((*extent).into()).layer_count(1);
        // SAFETY: the caller's promise.
        unsafe {
            self.transition(frame.cmd, picture.0, vk::ImageAspectFlags::COLOR, layouts);
            self.transition(frame.cmd, depth.0, vk::ImageAspectFlags::DEPTH, layouts);
            self.device.cmd_begin_rendering(
                frame.cmd,
                &info.color_attachments(&colors).depth_attachment(&depths),
            );
        }
    }

    /// # Safety
    /// The frame's pass has begun.
    pub(crate) unsafe fn present(&mut self, Frame { cmd, index, .. }: Frame) -> Result<()> {
        let sized = self.sized.as_ref().context("there is no swapchain")?;
        let (image, _, drawn) = sized.images[index as usize];
        let (_, fence, acquired) = self.slots[0];
        let cmds = [cmd];
        let acquired = [acquired];
        let drawn = [drawn];
        let swapchains = [sized.swapchain];
        let indices = [index];
        let submit = vk::SubmitInfo::default()
            .command_buffers(&cmds)
            .wait_semaphores(&acquired)
            .signal_semaphores(&drawn);
        let present = vk::PresentInfoKHR::default()
            .wait_semaphores(&drawn)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: the caller's promise.
        unsafe {
            self.device.cmd_end_rendering(cmd);
            self.transition(
                cmd,
                image,
                vk::ImageAspectFlags::COLOR,
                [vk::ImageLayout::ATTACHMENT_OPTIMAL, vk::ImageLayout::PRESENT_SRC_KHR],
            );
            self.device.end_command_buffer(cmd)?;
            self.device.reset_fences(&[fence])?;
            self.device.queue_submit(
                self.queue,
                &[submit.wait_dst_stage_mask(&[vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT])],
                fence,
            )?;
            if self.swapchains.queue_present(self.queue, &present).is_err() {
                self.drop_sized();
            }
        }
        self.slots.rotate_left(1);
        Ok(())
    }

    /// # Safety
    /// The device is idle, and all else that was made from it has been destroyed.
    pub(crate) unsafe fn destroy(mut self) {
        self.drop_sized();
        // SAFETY: the caller's promise.
        unsafe {
            for (_, fence, semaphore) in self.slots {
                self.device.destroy_fence(fence, None);
                self.device.destroy_semaphore(semaphore, None);
            }
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
            self.surfaces.destroy_surface(self.surface, None);
            self.instance.destroy_instance(None);
        }
    }
}
