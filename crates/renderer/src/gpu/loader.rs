//! Finding the system's Vulkan loader.
#![allow(unsafe_code, reason = "loading a library")]

use std::{env, ffi::OsString, path::PathBuf};

/// [`ash::Entry::load`], which on macOS also looks where the Vulkan SDK and Homebrew put the loader. ash asks for
/// a bare `libvulkan.dylib`, and current versions of macOS search none of those places for that.
///
/// # Errors
/// That of ash, if there is no loader.
///
/// # Safety
/// As [`ash::Entry::load`]: it runs the library's code, and the entry must outlive all that is made from it.
pub unsafe fn load_vulkan() -> Result<ash::Entry, ash::LoadingError> {
    let elsewhere =
        if cfg!(target_os = "macos") { macos_paths(env::var_os("VULKAN_SDK")) } else { Vec::new() };
    // SAFETY: the caller's promise.
    unsafe {
        ash::Entry::load().or_else(|error| {
            elsewhere.iter().find_map(|path| ash::Entry::load_from(path).ok()).ok_or(error)
        })
    }
}

/// The SDK that has been set up comes first. MoltenVK by itself, with no loader and so no layers, comes last.
fn macos_paths(sdk: Option<OsString>) -> Vec<PathBuf> {
    let prefixes =
        sdk.map(PathBuf::from).into_iter().chain(["/usr/local".into(), "/opt/homebrew".into()]);
    let folders: Vec<PathBuf> = prefixes.map(|prefix| prefix.join("lib")).collect();
    let in_each = |name| folders.iter().map(move |folder| folder.join(name));
    in_each("libvulkan.1.dylib").chain(in_each("libMoltenVK.dylib")).collect()
}
