//! The values that a host hands to the renderer. Nothing here calls Vulkan.
//!
//! `options` and `target` say how the renderer fits its host. `camera`, `look`, `culling`, `grid` and
//! `prop` say what a view shows.

mod camera;
mod culling;
mod grid;
mod look;
mod options;
mod prop;
mod target;

pub use camera::Camera;
pub use culling::Culling;
pub use grid::{GridStyle, Overlay, Table};
pub use look::{Look, Shading};
pub use options::RendererOptions;
pub use prop::Prop;
pub use target::{Depth, Target};

/// What the host has said about the views that are prepared from now on.
#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) look: Look,
    pub(crate) culling: Culling,
    pub(crate) overlay: Option<Overlay>,
    pub(crate) table: Option<Table>,
    /// Sorted by [`Prop::group`].
    pub(crate) props: Vec<Prop>,
}
