//! What a host of the renderer owns: the instance, device, attachments and frame loop.
//!
//! Each type here starts with null handles and destroys what it has when it is dropped, so a
//! failure halfway through making one leaks nothing.

#![allow(unsafe_code, reason = "Vulkan calls")]

mod attachments;
mod device;
mod instance;
mod offscreen;
mod painter;
mod panels;
mod readback;
mod selection;
mod swapchain;

pub(crate) use device::Gpu;
pub(crate) use instance::{Instance, NO_VALIDATION_LAYER};
pub(crate) use offscreen::{Offscreen, Shot};
pub(crate) use panels::Drawing;
pub(crate) use selection::{Candidate, choose, survey};
pub(crate) use swapchain::Screen;
