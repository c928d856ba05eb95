//! A renderer's handle: making it on a host's device, and what it keeps between frames.

mod frame;
mod settings;
mod vulkan;

use std::{
    ffi::{CStr, c_void},
    mem::MaybeUninit,
};

use cuesta_renderer::{
    Look, Quality, Renderer, RendererOptions, View,
    ash::{
        self,
        vk::{self, Handle},
    },
};

pub use self::{frame::*, settings::*, vulkan::*};
use crate::{
    arguments::{choice, given, growable, handle_slot},
    error::{CuestaStatus, Result, guard, invalid},
    world::Pairing,
};

/// Keeps a world's meshes on your GPU, and records the commands that draw them. It never submits, waits or
/// presents.
#[derive(Debug)]
pub struct CuestaRenderer {
    renderer: Renderer,
    /// As the host gave it; 0 leaves it to the world.
    distance: f64,
    detail: f64,
    look: Look,
    /// What the world adds to the look: how far it is drawn, and how deep the first viewer is in its water.
    fog: f32,
    submerged: f32,
    pairing: Pairing,
    /// How many frames have begun.
    frames: u64,
    /// Those of this frame, and how many there were in all before them.
    views: Vec<View>,
    earlier_views: u64,
}

fn handle<H: Handle, T>(pointer: *mut T, name: &str) -> Result<H> {
    given((!pointer.is_null()).then(|| H::from_raw(pointer as u64)), name)
}

impl CuestaRendererSettings {
    /// # Safety
    /// The instance is one that the function knows.
    unsafe fn load_instance(&self) -> Result<ash::Instance> {
        let get = given(self.get_instance_proc_addr, "get_instance_proc_addr")?;
        let instance = handle(self.instance, "instance")?;
        let find = |name: &CStr| {
            // SAFETY: the caller's promise.
            unsafe { get(self.instance, name.as_ptr()) }
                .map_or(std::ptr::null(), |found| found as *const c_void)
        };
        // Calling a function that is missing would end the program.
        if [c"vkGetDeviceProcAddr", c"vkGetPhysicalDeviceProperties"]
            .into_iter()
            .any(|name| find(name).is_null())
        {
            return Err(invalid("`get_instance_proc_addr` does not find Vulkan's functions"));
        }
        // SAFETY: the caller's promise.
        Ok(unsafe { ash::Instance::load_with(find, instance) })
    }

    /// # Safety
    /// Its pointers and handles are as the header says.
    unsafe fn create(&self) -> Result<CuestaRenderer> {
        const QUALITIES: [Option<Quality>; 4] =
            [None, Some(Quality::Low), Some(Quality::Medium), Some(Quality::High)];
        let quality = choice(self.quality, &QUALITIES, "quality")?;
        let gpu: vk::PhysicalDevice = handle(self.physical_device, "physical_device")?;
        let device: vk::Device = handle(self.device, "device")?;
        // SAFETY: the caller's promise.
        let (target, instance) =
            unsafe { (growable(self.target, "target")?.to_target()?, self.load_instance()?) };
        // SAFETY: the caller's promise.
        let (kind, device) = unsafe {
            (
                instance.get_physical_device_properties(gpu).device_type,
                ash::Device::load(instance.fp_v1_0(), device),
            )
        };
        let quality = quality.unwrap_or(Quality::for_device(kind));
        let mut options = RendererOptions::new(target).quality(quality).enabled_features(
            &Renderer::required_features().sampler_anisotropy(self.has_anisotropy != 0),
        );
        if self.frames_in_flight != 0 {
            options = options.frames_in_flight(self.frames_in_flight as usize);
        }
        if self.upload_mib != 0 {
            options = options.upload_budget(u64::from(self.upload_mib) << 20);
        }
        Ok(CuestaRenderer {
            // SAFETY: the caller's promise.
            renderer: unsafe { Renderer::new(&instance, gpu, &device, options) }?,
            distance: self.distance,
            detail: if self.detail == 0.0 { quality.detail() } else { self.detail },
            look: Look::new(),
            fog: f32::INFINITY,
            submerged: 0.0,
            pairing: Pairing::default(),
            frames: 0,
            views: Vec::new(),
            earlier_views: 0,
        })
    }
}

/// Makes a renderer, with its pipelines, on your device.
///
/// Threads: any. Lifetimes: it lasts until cuesta_renderer_destroy. Your instance, device and render pass must
/// outlive it. The settings are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_renderer_create(
    settings: *const CuestaRendererSettings,
    renderer: Option<&mut MaybeUninit<*mut CuestaRenderer>>,
) -> CuestaStatus {
    guard(|| {
        let slot = handle_slot(renderer, "renderer")?;
        // SAFETY: the caller's promise.
        *slot = Box::into_raw(Box::new(unsafe { growable(settings, "settings")?.create() }?));
        Ok(())
    })
}

/// Frees a renderer, and all its Vulkan objects. Null does nothing.
///
/// Threads: the renderer's. Lifetimes: it ends the renderer's. The GPU must have finished all that it recorded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_renderer_destroy(renderer: Option<Box<CuestaRenderer>>) {
    let _ = guard(|| {
        if let Some(handle) = renderer {
            // SAFETY: the caller's promise.
            unsafe { handle.renderer.destroy() };
        }
        Ok(())
    });
}

/// Changes the attachments that views are prepared for and drawn into. Each target's pipelines are made once and
/// kept, so switching in every frame costs nothing. A new size needs no new target.
///
/// Threads: the renderer's. Lifetimes: a render pass must outlive the renderer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_renderer_set_target(
    renderer: Option<&mut CuestaRenderer>,
    target: *const CuestaTarget,
) -> CuestaStatus {
    guard(|| {
        let renderer = &mut given(renderer, "renderer")?.renderer;
        // SAFETY: the caller's promise.
        Ok(unsafe { renderer.set_target(growable(target, "target")?.to_target()?) }?)
    })
}

/// Sets the light of the views that are prepared from now on. At first it is noon.
///
/// Threads: the renderer's. Lifetimes: `look` is not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesta_renderer_set_look(
    renderer: Option<&mut CuestaRenderer>,
    look: *const CuestaLook,
) -> CuestaStatus {
    guard(|| {
        // SAFETY: the caller's promise.
        given(renderer, "renderer")?.look = unsafe { growable(look, "look") }?.to_look()?;
        Ok(())
    })
}

/// Says whether every mesh that the renderer has been given is uploaded.
///
/// Threads: the renderer's. Lifetimes: nothing is kept.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_renderer_is_uploaded(
    renderer: Option<&CuestaRenderer>,
    is_uploaded: Option<&mut MaybeUninit<bool>>,
) -> CuestaStatus {
    guard(|| {
        let waiting = given(renderer, "renderer")?.renderer.stats().waiting_batches;
        given(is_uploaded, "is_uploaded")?.write(waiting == 0);
        Ok(())
    })
}
