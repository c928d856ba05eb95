//! The loader, the instance, and validation.

use std::{
    ffi::{CStr, c_char, c_void},
    io::Write,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use anyhow::{Context, anyhow, ensure};
use ash::{ext::debug_utils, khr, vk};
use winit::{
    raw_window_handle::{HasDisplayHandle, HasWindowHandle},
    window::Window,
};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
pub(crate) const NO_VALIDATION_LAYER: &str = "the Vulkan validation layer, which --validate needs, is not \
    installed; get vulkan-validationlayers (Debian, Ubuntu) or the Vulkan SDK";

const GET_LOADER: &str = if cfg!(target_os = "macos") {
    "install the Vulkan SDK, which brings MoltenVK"
} else if cfg!(windows) {
    "install your graphics card's current driver"
} else {
    "install libvulkan1 (Debian, Ubuntu) or vulkan-loader"
};
pub(super) const GET_DRIVER: &str = if cfg!(target_os = "linux") {
    "install your graphics card's Vulkan driver, or mesa-vulkan-drivers, which also works without a GPU"
} else {
    GET_LOADER
};

pub(crate) struct Instance {
    pub(super) handle: ash::Instance,
    pub(super) entry: ash::Entry,
    messenger: vk::DebugUtilsMessengerEXT,
    /// Null, unless there is a window.
    pub(super) surface: vk::SurfaceKHR,
    /// Counts validation messages. It outlives the instance, whose end can cause some.
    pub(super) messages: Arc<AtomicUsize>,
}

fn load() -> anyhow::Result<ash::Entry> {
    // SAFETY: this runs the system's Vulkan loader, which is what a Vulkan program is for.
    unsafe { cuesta_renderer::load_vulkan() }
        .map_err(|_| anyhow!("the Vulkan loader was not found; {GET_LOADER}"))
}

impl Instance {
    pub(crate) fn has_validation_layer() -> bool {
        // SAFETY: a query with no arguments.
        let layers = load()
            .ok()
            .and_then(|entry| unsafe { entry.enumerate_instance_layer_properties() }.ok());
        layers.iter().flatten().any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER))
    }

    pub(crate) fn new(validate: bool, window_extensions: &[*const c_char]) -> anyhow::Result<Self> {
        use vk::{
            DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
        };

        let entry = load()?;
        // SAFETY: a query about no layer.
        let available =
            unsafe { entry.enumerate_instance_extension_properties(None) }.unwrap_or_default();
        let application = vk::ApplicationInfo::default()
            .application_name(c"cuesta")
            .api_version(vk::API_VERSION_1_2);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let mut extensions = window_extensions.to_vec();

        // Without this, the loader hides MoltenVK.
        if available
            .iter()
            .any(|e| e.extension_name_as_c_str() == Ok(khr::portability_enumeration::NAME))
        {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }

        let messages = Arc::new(AtomicUsize::new(0));
        let messenger_info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(on_message))
            .user_data(Arc::as_ptr(&messages).cast_mut().cast());
        let layers = [VALIDATION_LAYER.as_ptr()];
        let mut lifetime_messenger = messenger_info;
        let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&[
            vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION,
        ]);
        if validate {
            ensure!(Self::has_validation_layer(), NO_VALIDATION_LAYER);
            extensions
                .extend([debug_utils::NAME.as_ptr(), ash::ext::validation_features::NAME.as_ptr()]);
            info = info
                .enabled_layer_names(&layers)
                .push_next(&mut features)
                .push_next(&mut lifetime_messenger);
        }

        // SAFETY: all that `info` points to outlives the call, and `messages` outlives the instance.
        unsafe {
            let handle = entry.create_instance(&info.enabled_extension_names(&extensions), None);
            let handle = handle.map_err(|error| {
                anyhow!("no Vulkan driver could be started ({error:?}); {GET_DRIVER}")
            })?;
            let (messenger, surface) = Default::default();
            let mut instance = Self { handle, entry, messenger, surface, messages };
            if validate {
                instance.messenger =
                    instance.debug().create_debug_utils_messenger(&messenger_info, None)?;
            }
            Ok(instance)
        }
    }

    /// An instance with a surface on a window, which must outlive it.
    pub(crate) fn for_window(validate: bool, window: &Window) -> anyhow::Result<Self> {
        let display = window.display_handle()?.as_raw();
        let handle = window.window_handle()?.as_raw();
        let mut instance =
            Self::new(validate, ash_window::enumerate_required_extensions(display)?)?;
        // SAFETY: the instance has this display's extensions, and the caller keeps the window.
        let surface = unsafe {
            ash_window::create_surface(&instance.entry, &instance.handle, display, handle, None)
        };
        instance.surface = surface.context("Vulkan cannot draw to this window")?;
        Ok(instance)
    }

    pub(super) fn validates(&self) -> bool {
        self.messenger != vk::DebugUtilsMessengerEXT::null()
    }

    fn debug(&self) -> debug_utils::Instance {
        debug_utils::Instance::new(&self.entry, &self.handle)
    }

    pub(super) fn surfaces(&self) -> khr::surface::Instance {
        khr::surface::Instance::new(&self.entry, &self.handle)
    }
}

unsafe extern "system" fn on_message(
    _severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _kind: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid data, and the counter that `Instance::new` gave it.
    let (text, messages) =
        unsafe { ((*data).message_as_c_str(), &*messages.cast::<AtomicUsize>()) };
    messages.fetch_add(1, Ordering::Relaxed);
    let _ =
        writeln!(std::io::stderr(), "validation: {}", text.unwrap_or_default().to_string_lossy());
    vk::FALSE
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: a `Gpu` owns its instance, and has destroyed the device by now.
        unsafe {
            if self.surface != vk::SurfaceKHR::null() {
                self.surfaces().destroy_surface(self.surface, None);
            }
            if self.validates() {
                self.debug().destroy_debug_utils_messenger(self.messenger, None);
            }
            self.handle.destroy_instance(None);
        }
    }
}
