//! Which devices there are, and which one to use.

use anyhow::{anyhow, bail};
use ash::vk;
use cuesta_renderer::Renderer;

use super::{Instance, instance::GET_DRIVER};

/// The kinds of device, fastest first.
const KINDS: [(vk::PhysicalDeviceType, &str); 4] = [
    (vk::PhysicalDeviceType::DISCRETE_GPU, "discrete GPU"),
    (vk::PhysicalDeviceType::INTEGRATED_GPU, "integrated GPU"),
    (vk::PhysicalDeviceType::VIRTUAL_GPU, "virtual GPU"),
    (vk::PhysicalDeviceType::CPU, "software"),
];

pub(crate) struct Candidate {
    pub(crate) name: String,
    /// Why the device cannot be used, if it cannot.
    pub(crate) lack: Option<String>,
    pub(super) handle: vk::PhysicalDevice,
    pub(super) properties: vk::PhysicalDeviceProperties,
    pub(super) queue_family: u32,
}

impl Candidate {
    fn rank(&self) -> usize {
        KINDS.iter().position(|kind| kind.0 == self.properties.device_type).unwrap_or(KINDS.len())
    }

    pub(crate) fn kind(&self) -> &'static str {
        KINDS.get(self.rank()).map_or("other", |kind| kind.1)
    }

    pub(crate) fn version(&self) -> String {
        let version = self.properties.api_version;
        format!("{}.{}", vk::api_version_major(version), vk::api_version_minor(version))
    }
}

/// Every device. With a surface, one that cannot present to it is not usable.
pub(crate) fn survey(
    instance: &Instance,
    surface: Option<vk::SurfaceKHR>,
) -> anyhow::Result<Vec<Candidate>> {
    // SAFETY: these are queries about the instance's own devices, their queue families and its surface.
    unsafe {
        let handles = instance.handle.enumerate_physical_devices();
        let handles = handles
            .map_err(|error| anyhow!("no Vulkan device was found ({error:?}); {GET_DRIVER}"))?;
        let describe = |handle| {
            let properties = instance.handle.get_physical_device_properties(handle);
            let families = instance.handle.get_physical_device_queue_family_properties(handle);
            let presents = |index, surface| {
                instance.surfaces().get_physical_device_surface_support(handle, index, surface)
            };
            let family = (0..).zip(families).find(|(index, family)| {
                family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
                    && surface.is_none_or(|surface| presents(*index, surface) == Ok(true))
            });
            let lack = Renderer::check_device(&instance.handle, handle)
                .err()
                .map(|error| error.to_string());
            Candidate {
                name: properties
                    .device_name_as_c_str()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
                lack: lack.or(family.is_none().then(|| {
                    "it has no one queue that can draw, compute and present here".to_owned()
                })),
                handle,
                properties,
                queue_family: family.map_or(0, |(index, _)| index),
            }
        };
        Ok(handles.into_iter().map(describe).collect())
    }
}

/// The fastest kind of usable device, among those whose name contains `wanted`.
pub(crate) fn choose<'a>(
    all: &'a [Candidate],
    wanted: Option<&str>,
) -> anyhow::Result<&'a Candidate> {
    let part = wanted.unwrap_or_default().to_lowercase();
    let named = all.iter().filter(|device| device.name.to_lowercase().contains(&part));
    match named.min_by_key(|device| (device.lack.is_some(), device.rank())) {
        Some(device @ Candidate { lack: None, .. }) => Ok(device),
        Some(Candidate { name, lack: Some(lack), .. }) => bail!("{name}: {lack}; {GET_DRIVER}"),
        None if all.is_empty() => bail!("no Vulkan device was found; {GET_DRIVER}"),
        None => {
            let names: Vec<&str> = all.iter().map(|device| device.name.as_str()).collect();
            bail!("no Vulkan device has {part:?} in its name; there is: {}", names.join("; "))
        }
    }
}
