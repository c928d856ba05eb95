//! The device, its queue, and the allocator that the demo shares with the renderer.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::Ordering};

use anyhow::{Context, ensure};
use ash::{khr, vk};
use cuesta_renderer::{Quality, Renderer};
use gpu_allocator::{
    AllocationSizes, MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc},
};

use super::{Instance, choose, survey};
use crate::cli::{PictureOptions, ViewChoice};

/// Fields are dropped in order: the allocator, then the device, then the instance.
pub(crate) struct Gpu {
    pub(crate) name: String,
    pub(super) physical: vk::PhysicalDevice,
    pub(super) properties: vk::PhysicalDeviceProperties,
    pub(super) features: vk::PhysicalDeviceFeatures,
    pub(super) queue_family: u32,
    pub(super) queue: vk::Queue,
    pub(super) allocator: Arc<Mutex<Allocator>>,
    pub(super) device: Device,
    pub(super) instance: Instance,
}

pub(super) struct Device(ash::Device);

impl std::ops::Deref for Device {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.0
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: everything made from the device holds the `Gpu`, so it has all been dropped.
        unsafe { self.0.destroy_device(None) };
    }
}

impl Gpu {
    /// Opens the best device whose name contains `wanted`.
    pub(crate) fn new(instance: Instance, wanted: Option<&str>) -> anyhow::Result<Arc<Self>> {
        let surface = Some(instance.surface).filter(|&surface| surface != vk::SurfaceKHR::null());
        let candidates = survey(&instance, surface)?;
        let chosen = choose(&candidates, wanted)?;
        let physical = chosen.handle;
        let queue_family = chosen.queue_family;
        let is_software = chosen.properties.device_type == vk::PhysicalDeviceType::CPU;

        // SAFETY: the device is this instance's, and is asked only for what it was found to have.
        let (device, queue, features) = unsafe {
            let supported = instance.handle.get_physical_device_features(physical);
            // In software, anisotropic filtering costs more than the rest of the frame.
            let anisotropy = supported.sampler_anisotropy == vk::TRUE && !is_software;
            let features = Renderer::required_features().sampler_anisotropy(anisotropy);

            let mut extensions: Vec<_> =
                surface.iter().map(|_| khr::swapchain::NAME.as_ptr()).collect();
            let available = instance.handle.enumerate_device_extension_properties(physical)?;
            if available
                .iter()
                .any(|e| e.extension_name_as_c_str() == Ok(khr::portability_subset::NAME))
            {
                extensions.push(khr::portability_subset::NAME.as_ptr());
            }
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(queue_family)
                .queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .enabled_features(&features);
            let device = instance.handle.create_device(physical, &info, None);
            let device =
                Device(device.with_context(|| format!("{}: it could not be opened", chosen.name))?);
            let queue = device.get_device_queue(queue_family, 0);
            (device, queue, features)
        };
        let allocator = Arc::new(Mutex::new(Allocator::new(&AllocatorCreateDesc {
            instance: instance.handle.clone(),
            device: device.0.clone(),
            physical_device: physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(4 << 20, 4 << 20),
        })?));
        let name = chosen.name.clone();
        let properties = chosen.properties;
        Ok(Arc::new(Self {
            name,
            physical,
            properties,
            features,
            queue_family,
            queue,
            allocator,
            device,
            instance,
        }))
    }

    pub(crate) fn is_software(&self) -> bool {
        self.properties.device_type == vk::PhysicalDeviceType::CPU
    }

    /// The preset that the options ask for, or else the one for this kind of device.
    pub(crate) fn quality(&self, picture: &PictureOptions) -> Quality {
        picture.quality().unwrap_or(Quality::for_device(self.properties.device_type))
    }

    /// The samples per pixel that the options ask for, or else the preset's.
    pub(crate) fn samples(
        &self,
        picture: &PictureOptions,
        quality: Quality,
    ) -> anyhow::Result<vk::SampleCountFlags> {
        let usual = if picture.view == ViewChoice::Albedo { 1 } else { quality.samples().as_raw() };
        let count = picture.msaa.unwrap_or(usual);
        let limits = &self.properties.limits;
        let supported = (limits.framebuffer_color_sample_counts
            & limits.framebuffer_depth_sample_counts)
            .as_raw();
        let choices: Vec<u32> =
            (0..7).map(|bit| 1 << bit).filter(|count| supported & count != 0).collect();
        ensure!(
            choices.contains(&count),
            "{}: --msaa can be one of {choices:?}, not {count}",
            self.name
        );
        Ok(vk::SampleCountFlags::from_raw(count))
    }

    fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn allocate(
        &self,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        allocation_scheme: AllocationScheme,
    ) -> anyhow::Result<Allocation> {
        let description =
            AllocationCreateDesc { name, requirements, location, linear: false, allocation_scheme };
        let allocation = self.allocator().allocate(&description);
        allocation.with_context(|| {
            format!("{}: there is no room for the {name}; try a smaller --size", self.name)
        })
    }

    pub(super) fn free(&self, allocation: &mut Allocation) {
        // What cannot be freed is reported as a leak when the device closes.
        let _ = self.allocator().free(std::mem::take(allocation));
    }

    pub(super) fn wait_idle(&self) {
        // SAFETY: only this thread uses the queue. A lost device counts as idle.
        let _ = unsafe { self.device.device_wait_idle() };
    }

    /// Destroys the device, and fails if memory was leaked or validation had anything to say.
    pub(crate) fn close(self: Arc<Self>) -> anyhow::Result<()> {
        let leaks = self.allocator().generate_report().allocations;
        let messages = self.instance.messages.clone();
        drop(Arc::into_inner(self).context("the device is still in use")?);
        let names: Vec<&str> = leaks.iter().map(|leak| leak.name.as_str()).collect();
        ensure!(names.is_empty(), "GPU memory was leaked: {}", names.join(", "));
        let count = messages.load(Ordering::Relaxed);
        ensure!(count == 0, "Vulkan validation gave {count} messages");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::readback::Readback;

    #[test]
    fn two_writes_with_no_barrier_between_them_fail_a_validated_run() {
        let gpu = Gpu::new(Instance::new(true, &[]).unwrap(), None).unwrap();
        let target = Readback::new(&gpu, vk::Extent2D { width: 4, height: 4 }).unwrap();
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family);
        // SAFETY: the commands are only recorded; their hazard never runs.
        unsafe {
            let pool = gpu.device.create_command_pool(&info, None).unwrap();
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let cmd = gpu.device.allocate_command_buffers(&info).unwrap()[0];
            gpu.device.begin_command_buffer(cmd, &Default::default()).unwrap();
            gpu.device.cmd_fill_buffer(cmd, target.buffer, 0, 64, 1);
            gpu.device.cmd_fill_buffer(cmd, target.buffer, 0, 64, 2);
            gpu.device.destroy_command_pool(pool, None);
        }
        drop(target);
        assert_eq!(gpu.close().unwrap_err().to_string(), "Vulkan validation gave 1 messages");
    }

    #[test]
    fn memory_that_is_not_freed_fails_the_run() {
        let gpu = Gpu::new(Instance::new(false, &[]).unwrap(), None).unwrap();
        let needs = vk::MemoryRequirements { size: 64, alignment: 4, memory_type_bits: !0 };
        let scheme = AllocationScheme::GpuAllocatorManaged;
        let _never_freed = gpu.allocate("stray", needs, MemoryLocation::GpuOnly, scheme).unwrap();
        assert_eq!(gpu.close().unwrap_err().to_string(), "GPU memory was leaked: stray");
    }
}
