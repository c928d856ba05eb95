//! A Vulkan 1.3 device with validation on. Dropping it fails the test if validation said anything.

#![allow(unsafe_code, reason = "Vulkan calls")]

use std::{
    ffi::c_void,
    sync::{Arc, LazyLock, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard},
};

use cuesta_renderer::ash::{self, ext::debug_utils, vk};

static ENTRY: LazyLock<ash::Entry> = LazyLock::new(|| {
    // SAFETY: the system's loader, which stays loaded to the end.
    unsafe { cuesta_renderer::load_vulkan() }
        .expect("these tests need Vulkan; scripts/test installs it")
});

/// The validation layer keeps all of a process's instances and devices in one table, which Debian 12's
/// does not lock. A call in one test can crash while another test creates or destroys its device.
static LAYER_TABLE: RwLock<()> = RwLock::new(());

/// Hold this round every Vulkan call. A thread may hold only one, and cannot make or drop a [`Gpu`] meanwhile.
pub(crate) fn calls() -> RwLockReadGuard<'static, ()> {
    LAYER_TABLE.read().unwrap_or_else(PoisonError::into_inner)
}

fn no_other_calls() -> RwLockWriteGuard<'static, ()> {
    LAYER_TABLE.write().unwrap_or_else(PoisonError::into_inner)
}

type Messages = Mutex<Vec<String>>;

pub(crate) struct Gpu {
    pub(crate) instance: ash::Instance,
    pub(crate) physical_device: vk::PhysicalDevice,
    pub(crate) device: ash::Device,
    messenger: vk::DebugUtilsMessengerEXT,
    messages: Arc<Messages>,
}

impl Gpu {
    pub(crate) fn new(features: &vk::PhysicalDeviceFeatures) -> Self {
        let _alone = no_other_calls();
        let instance = create_instance();
        let messages = Arc::new(Messages::default());
        let listener = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(
                vk::DebugUtilsMessageSeverityFlagsEXT::WARNING
                    | vk::DebugUtilsMessageSeverityFlagsEXT::ERROR,
            )
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(note))
            .user_data(Arc::as_ptr(&messages).cast_mut().cast());
        let mut newer = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let subset = [ash::khr::portability_subset::NAME.as_ptr()];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&subset[..usize::from(cfg!(target_os = "macos"))])
            .enabled_features(features)
            .push_next(&mut newer);
        // SAFETY: the messages outlive the messenger, and the validation layer checks the rest.
        unsafe {
            let messenger = debug_utils::Instance::new(&ENTRY, &instance)
                .create_debug_utils_messenger(&listener, None)
                .unwrap();
            let physical_device = instance.enumerate_physical_devices().unwrap()[0];
            let device = instance.create_device(physical_device, &info, None).unwrap();
            Self { instance, physical_device, device, messenger, messages }
        }
    }

    /// Ends a command buffer that is recording, submits it, and waits. It waits a little at a time, so
    /// that other tests can make their devices meanwhile.
    pub(crate) unsafe fn run(&self, cmd: vk::CommandBuffer) {
        const WAIT_NANOSECONDS: u64 = 5_000_000;

        let Self { device, .. } = self;
        let mut held = calls();
        // SAFETY: only this thread uses the queue, and the fence outlives its submission.
        unsafe {
            device.end_command_buffer(cmd).unwrap();
            let done = device.create_fence(&Default::default(), None).unwrap();
            let queue = device.get_device_queue(0, 0);
            device
                .queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[cmd])], done)
                .unwrap();
            while device.wait_for_fences(&[done], true, WAIT_NANOSECONDS)
                == Err(vk::Result::TIMEOUT)
            {
                drop(held);
                held = calls();
            }
            device.device_wait_idle().unwrap();
            device.destroy_fence(done, None);
        }
    }
}

fn create_instance() -> ash::Instance {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let mut checks = vk::ValidationFeaturesEXT::default()
        .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
    let mut layers = vec![c"VK_LAYER_KHRONOS_validation".as_ptr()];
    // Wine has no layers.
    layers.retain(|_| std::env::var_os("CUESTA_NO_VALIDATION_LAYER").is_none());
    let mut extensions = vec![debug_utils::NAME.as_ptr()];
    let mut info =
        vk::InstanceCreateInfo::default().application_info(&application).push_next(&mut checks);
    if cfg!(target_os = "macos") {
        extensions.push(ash::khr::portability_enumeration::NAME.as_ptr());
        info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
    }
    let info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
    // SAFETY: every name is a C string that outlives the call.
    unsafe { ENTRY.create_instance(&info, None) }
        .expect("these tests need a driver and the validation layer")
}

unsafe extern "system" fn note(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid data, and the list that `Gpu::new` gave it.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    messages.lock().unwrap().push(format!("{text:?}"));
    vk::FALSE
}

impl Drop for Gpu {
    fn drop(&mut self) {
        let _alone = no_other_calls();
        // SAFETY: its host has waited for every submission.
        unsafe {
            self.device.destroy_device(None);
            debug_utils::Instance::new(&ENTRY, &self.instance)
                .destroy_debug_utils_messenger(self.messenger, None);
            self.instance.destroy_instance(None);
        }
        if !std::thread::panicking() {
            assert_eq!(*self.messages.lock().unwrap(), Vec::<String>::new());
        }
    }
}
