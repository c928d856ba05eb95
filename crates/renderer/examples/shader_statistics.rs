//! Prints how many instructions a driver's compiler makes of each pipeline. It draws nothing, so it runs on
//! Mesa's stand-in for an AMD card; `docs/performance.md` has the command.
//!
//! The renderer hands out no pipelines. So it is lent a device that keeps the statistics of each, and an
//! instance through which naming one prints them.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::{
    error::Error,
    ffi::{CStr, c_char},
    sync::OnceLock,
};

use cuesta_renderer::{
    Renderer, RendererOptions, Target,
    ash::{self, khr::pipeline_executable_properties as executables, vk},
};

struct Driver {
    device: ash::Device,
    executables: executables::Device,
}

static DRIVER: OnceLock<Driver> = OnceLock::new();

unsafe extern "system" fn create_with_statistics(
    device: vk::Device,
    cache: vk::PipelineCache,
    _count: u32,
    info: *const vk::GraphicsPipelineCreateInfo<'_>,
    allocator: *const vk::AllocationCallbacks<'_>,
    pipeline: *mut vk::Pipeline,
) -> vk::Result {
    let create = DRIVER.wait().device.fp_v1_0().create_graphics_pipelines;
    // SAFETY: these are the arguments of a valid call, and the renderer makes one pipeline at a time.
    unsafe {
        let info = (*info).flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR);
        create(device, cache, 1, &info, allocator, pipeline)
    }
}

/// Of each stage.
fn instruction_counts(pipeline: vk::Pipeline) -> ash::prelude::VkResult<Vec<String>> {
    let executables = &DRIVER.wait().executables;
    let mut counts = Vec::new();
    // SAFETY: the pipeline was made to keep its statistics, and a count is an unsigned number.
    unsafe {
        let stages = executables.get_pipeline_executable_properties(
            &vk::PipelineInfoKHR::default().pipeline(pipeline),
        )?;
        for (index, stage) in (0..).zip(stages) {
            let info =
                vk::PipelineExecutableInfoKHR::default().pipeline(pipeline).executable_index(index);
            let statistics = executables.get_pipeline_executable_statistics(&info)?;
            let instructions =
                statistics.iter().filter(|it| it.name_as_c_str() == Ok(c"Instructions"));
            counts.extend(instructions.map(|it| format!("{:?} {}", stage.stages, it.value.u64)));
        }
    }
    counts.sort();
    Ok(counts)
}

unsafe extern "system" fn print_when_named(
    _: vk::Device,
    info: *const vk::DebugUtilsObjectNameInfoEXT<'_>,
) -> vk::Result {
    // SAFETY: this is the argument of a valid call.
    let (info, name) = unsafe { (*info, CStr::from_ptr((*info).p_object_name).to_string_lossy()) };
    if let (vk::ObjectType::PIPELINE, Some(name)) =
        (info.object_type, name.strip_prefix("cuesta Host "))
    {
        match instruction_counts(vk::Handle::from_raw(info.object_handle)) {
            Ok(counts) => println!("{name:<36}{}", counts.join("   ")),
            Err(error) => return error,
        }
        // That is the last, and the stand-in would crash on the image that the renderer makes next.
        if name == "Sky" {
            std::process::exit(0);
        }
    }
    vk::Result::SUCCESS
}

/// The renderer asks for no other function that it goes on to call.
unsafe extern "system" fn find_function(
    _: vk::Device,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    type Untyped = unsafe extern "system" fn();
    // SAFETY: the name is a C string, and the caller gives the function its type back.
    unsafe {
        let function =
            std::mem::transmute::<vk::PFN_vkSetDebugUtilsObjectNameEXT, Untyped>(print_when_named);
        (CStr::from_ptr(name) == c"vkSetDebugUtilsObjectNameEXT").then_some(function)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // SAFETY: plain Vulkan set-up. Nothing is recorded, and the process ends with it all alive.
    unsafe {
        let entry = cuesta_renderer::load_vulkan()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance = entry.create_instance(
            &vk::InstanceCreateInfo::default().application_info(&application),
            None,
        )?;
        let gpu =
            *instance.enumerate_physical_devices()?.first().ok_or("there is no Vulkan device")?;
        let features = Renderer::required_features();
        let mut newer = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
        let mut statistics = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [executables::NAME.as_ptr()];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut newer)
            .push_next(&mut statistics);
        let device = instance.create_device(gpu, &info, None)?;
        DRIVER.get_or_init(|| Driver {
            executables: executables::Device::new(&instance, &device),
            device: device.clone(),
        });

        let lent_device = ash::Device::from_parts_1_3(
            device.handle(),
            ash::DeviceFnV1_0 {
                create_graphics_pipelines: create_with_statistics,
                ..device.fp_v1_0().clone()
            },
            device.fp_v1_1().clone(),
            device.fp_v1_2().clone(),
            device.fp_v1_3().clone(),
        );
        let lent_instance = ash::Instance::from_parts_1_3(
            instance.handle(),
            ash::InstanceFnV1_0 {
                get_device_proc_addr: find_function,
                ..instance.fp_v1_0().clone()
            },
            instance.fp_v1_1().clone(),
            instance.fp_v1_3().clone(),
        );
        let target = Target::new(vk::Format::B8G8R8A8_SRGB, vk::Format::D32_SFLOAT)
            .samples(vk::SampleCountFlags::TYPE_4);
        Renderer::new(
            &lent_instance,
            gpu,
            &lent_device,
            RendererOptions::new(target).debug_names(true),
        )?;
    }
    Ok(())
}
