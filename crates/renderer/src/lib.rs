//! Draws Cuesta's meshes into a Vulkan command buffer that you own.
//!
//! The host keeps the instance, device, queues, attachments and frame loop. The [`Renderer`] never
//! submits, waits or presents. It needs Vulkan 1.2 and [`Renderer::required_features`].
//!
//! ```no_run
//! # use cuesta_renderer::{Camera, Pass, RenderError, Renderer, ash::vk};
//! # fn frame(
//! #     renderer: &mut Renderer, registry: &cuesta_world::Registry,
//! #     batches: Vec<cuesta_mesher::Batch>, cmd: vk::CommandBuffer, frame: u64,
//! # ) -> Result<(), RenderError> {
//! let camera = Camera::looking_at([0.0, 80.0, 0.0], [100.0, 40.0, 0.0], 60.0, [1280, 720])?;
//! renderer.set_blocks(registry);
//! renderer.apply(batches);
//! // SAFETY: `cmd` is recording, and will be submitted as frame number `frame`.
//! unsafe {
//!     renderer.cmd_upload(cmd, frame)?;
//!     let view = renderer.cmd_prepare(cmd, &camera)?;
//!     // Begin your pass here, and draw your own things.
//!     for pass in Pass::ALL {
//!         renderer.cmd_draw(cmd, &view, pass)?;
//!     }
//! }
//! # Ok(()) }
//! ```

// Each imports only those after it: renderer, frame, passes, scene, gpu, settings, error.
mod error;
mod frame;
mod gpu;
mod passes;
mod renderer;
mod scene;
mod settings;

pub use error::RenderError;
pub use gpu::load_vulkan;
pub use passes::{Cascade, Lighting, Pass, Report, ShadowMaps, Times, View};
pub use renderer::{Renderer, RendererStats};
pub use settings::{
    Camera, Culling, Depth, GridStyle, Look, Overlay, Prop, Quality, RendererOptions, Shading,
    Table, Target,
};
pub use {ash, glam, gpu_allocator};
