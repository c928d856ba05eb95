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

mod arena;
mod blocks;
mod camera;
mod clusters;
mod culling;
mod depth_pass;
mod descriptors;
mod error;
mod grid;
mod layouts;
mod lighting;
mod look;
mod meshes;
mod mipmaps;
mod options;
mod pipelines;
mod prepare;
mod props;
mod queue;
mod ranges;
mod renderer;
mod report;
mod resources;
mod shadows;
mod shared;
mod state;
mod target;
mod uniforms;
mod upload;
mod views;

pub use camera::Camera;
pub use culling::Culling;
pub use error::RenderError;
pub use grid::{GridStyle, Overlay, Table};
pub use lighting::Lighting;
pub use look::{Look, Shading};
pub use options::RendererOptions;
pub use props::Prop;
pub use renderer::{Pass, Renderer, RendererStats};
pub use report::{Report, Times};
pub use shadows::{Cascade, ShadowMaps};
pub use target::{Depth, Target};
pub use views::View;
pub use {ash, glam, gpu_allocator};
