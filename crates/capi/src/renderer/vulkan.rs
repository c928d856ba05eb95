//! Vulkan's handles, under the very names that its own header gives them, so that a host needs no casts.

#![allow(non_camel_case_types, reason = "they are Vulkan's names")]

use std::ffi::c_char;

/// A VkInstance points to this.
#[derive(Debug)]
pub struct VkInstance_T;
/// A VkPhysicalDevice points to this.
#[derive(Debug)]
pub struct VkPhysicalDevice_T;
/// A VkDevice points to this.
#[derive(Debug)]
pub struct VkDevice_T;
/// A VkRenderPass points to this.
#[derive(Debug)]
pub struct VkRenderPass_T;
/// A VkCommandBuffer points to this.
#[derive(Debug)]
pub struct VkCommandBuffer_T;

/// The same type as PFN_vkVoidFunction.
pub type CuestaVoidFunction = Option<unsafe extern "C" fn()>;
/// The same type as PFN_vkGetInstanceProcAddr.
pub type CuestaGetInstanceProcAddr = Option<
    unsafe extern "C" fn(instance: *mut VkInstance_T, name: *const c_char) -> CuestaVoidFunction,
>;
