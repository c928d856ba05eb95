//! The values that a host hands to the renderer. Nothing here calls Vulkan.
//!
//! `options`, `quality` and `target` say how the renderer fits its host. `camera`, `look`, `culling`, `grid` and
//! `prop` say what a view shows.

mod camera;
mod culling;
mod grid;
mod look;
mod options;
mod prop;
mod quality;
mod target;

pub use camera::Camera;
pub use culling::Culling;
pub use grid::{GridStyle, Overlay, Table};
pub use look::{Look, Shading};
pub use options::RendererOptions;
pub use prop::Prop;
pub use quality::Quality;
pub(crate) use quality::{Effort, ReflectionEffort};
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
    /// Those that they replaced.
    old_props: Vec<Prop>,
    /// Goes up whenever the props or the table would cast other shadows.
    pub(crate) casters_revision: u64,
}

impl Settings {
    pub(crate) fn set_props(&mut self, props: impl IntoIterator<Item = Prop>) {
        std::mem::swap(&mut self.props, &mut self.old_props);
        self.props.clear();
        self.props.extend(props);
        self.props.sort_unstable_by_key(Prop::group);
        let [old, new] =
            [&self.old_props, &self.props].map(|props| props.iter().filter(|it| !it.is_ghost()));
        self.casters_revision += u64::from(old.ne(new));
    }

    pub(crate) fn set_table(&mut self, table: Option<Table>) {
        self.casters_revision += u64::from(self.table != table);
        self.table = table;
    }

    pub(crate) fn has_solid_props(&self) -> bool {
        self.props.iter().any(|prop| !prop.is_ghost())
    }
}
