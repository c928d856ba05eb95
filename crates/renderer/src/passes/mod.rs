//! The recording of a view's commands. In the order in which they run:
//!
//! ```text
//! shadows ─► occluders' depth ─► Hi-Z ─► culling ─► opaque ─► sky ─► translucent
//! ```
//!
//! `shadows` and `culling` record the first four, with the render pass in `depth`. `draw` records
//! every draw call, with a `pipeline_set`. `view` holds one view's buffers, which `uniforms` and
//! `lighting` fill, and `report` reads its times and counts back.

mod culling;
mod depth;
mod draw;
mod lighting;
mod pipeline_set;
mod report;
mod shadows;
mod uniforms;
mod view;

pub(crate) use culling::{CullPipelines, CullQuery, CullRecorder, CullingBuffers, TableSizes};
pub(crate) use depth::DepthPass;
pub(crate) use draw::DrawRecorder;
pub use draw::Pass;
pub use lighting::Lighting;
pub(crate) use pipeline_set::PipelineSet;
pub(crate) use report::Step;
pub use report::{Report, Times};
pub(crate) use shadows::{CASCADES, Casters, LIVE_CASCADES, ShadowScene, Shadows, cascade_radius};
pub use shadows::{Cascade, ShadowMaps};
pub(crate) use uniforms::view_data;
pub use view::View;
pub(crate) use view::{CameraSlot, ViewSlot};
