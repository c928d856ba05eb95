//! The recording of a view's commands. In the order in which they run:
//!
//! ```text
//! shadows ─► reflection ─► occluders' depth ─► Hi-Z ─► culling ─► opaque ─► sky ─► translucent
//! ```
//!
//! `shadows`, `reflection` and `culling` record the first five, with the render passes in `offscreen`. `draw`
//! records every draw call, with a `pipeline_set` that has the `variants` of each shader. `view` holds what
//! the CPU writes for one view, which `uniforms` and `lighting` fill, and `view_memory` what the GPU does.
//! `report` reads its times and counts back.

mod culling;
mod draw;
mod lighting;
mod offscreen;
mod pipeline_set;
mod reflection;
mod report;
mod shadows;
mod uniforms;
mod variants;
mod view;
mod view_memory;

pub(crate) use culling::{CullPipelines, CullQuery, CullRecorder, Region};
pub(crate) use draw::DrawRecorder;
pub use draw::Pass;
pub use lighting::Lighting;
pub(crate) use offscreen::{Area, DEPTH_FORMAT, OffscreenImage, OffscreenPass};
pub(crate) use pipeline_set::{PipelineSet, Role};
pub(crate) use reflection::Mirror;
pub(crate) use report::Step;
pub use report::{Report, Times};
pub(crate) use shadows::{CASCADES, Casters, ShadowScene, Shadows};
pub use shadows::{Cascade, ShadowMaps};
pub(crate) use uniforms::view_data;
pub(crate) use variants::{Variant, Variants};
pub use view::View;
pub(crate) use view::{CameraSlot, ViewSlot};
pub(crate) use view_memory::{ViewMemory, fit_image, hi_z_words, work_layout};
