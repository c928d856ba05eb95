//! The graphics pipelines of one target: a dozen, however many kinds of block there are.

use std::{ffi::CStr, sync::Arc};

use ash::vk;
use cuesta_shaders as shaders;

use crate::{
    error::Result,
    gpu::{Context, Fill, GraphicsPipeline, InstanceFormat, Layouts, Owned},
    scene::{Kind, PropPipeline},
    settings::Target,
};

/// What a pipeline draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PipelineId {
    Meshlets(Kind),
    /// The same without the code that an ordinary view does not need.
    PlainMeshlets(Kind),
    Prop(PropPipeline),
    GridBox,
    Sky,
}

impl PipelineId {
    fn all() -> impl Iterator<Item = Self> {
        let plain = Kind::all().filter(|kind| kind.info().has_plain_variant);
        plain
            .map(Self::PlainMeshlets)
            .chain(Kind::all().map(Self::Meshlets))
            .chain(PropPipeline::ALL.map(Self::Prop))
            .chain([Self::GridBox, Self::Sky])
    }

    /// `None` for what the target does not draw.
    fn describe(self, target: Target) -> Option<GraphicsPipeline> {
        let (spirv, fill) = match self {
            Self::Meshlets(kind) | Self::PlainMeshlets(kind) => {
                (kind.info().shader, kind.info().fill)
            }
            Self::Prop(PropPipeline::Solid) => (shaders::PROP, Fill::Cutout),
            Self::Prop(PropPipeline::Translucent) => (shaders::PROP_TRANSLUCENT, Fill::Blended),
            Self::Prop(PropPipeline::GhostDepth) => (shaders::PROP, Fill::GhostDepth),
            Self::Prop(PropPipeline::Ghost) => (shaders::PROP, Fill::Blended),
            Self::GridBox => (shaders::GRID_BOX, Fill::Opaque),
            Self::Sky => (shaders::SKY, Fill::Sky),
        };
        let instances = match self {
            Self::Meshlets(_) | Self::PlainMeshlets(_) => InstanceFormat::Meshlet,
            Self::Prop(_) | Self::GridBox => InstanceFormat::Prop,
            Self::Sky => InstanceFormat::None,
        };
        let is_plain = matches!(self, Self::PlainMeshlets(_));
        let fragment = match (target.colors().len(), fill) {
            // A finished picture.
            (1, _) => Some(shaded_entry_point(fill, is_plain)),
            _ if is_plain => return None,
            // Depth alone.
            (0, Fill::Opaque) => None,
            (0, Fill::Cutout) => Some(c"cutout_depth"),
            // A G-buffer.
            (_, Fill::Opaque) => Some(c"opaque_gbuffer"),
            (_, Fill::Cutout) => Some(c"cutout_gbuffer"),
            _ => return None,
        };
        Some(GraphicsPipeline { spirv, fragment, instances, fill, target })
    }
}

fn shaded_entry_point(fill: Fill, is_plain: bool) -> &'static CStr {
    match fill {
        Fill::Opaque if is_plain => c"plain_opaque",
        Fill::Cutout if is_plain => c"plain_cutout",
        Fill::Opaque | Fill::Sky => c"opaque",
        Fill::Cutout => c"cutout",
        Fill::Blended => c"translucent",
        Fill::GhostDepth => c"ghost_depth",
    }
}

pub(crate) struct PipelineSet {
    pub(crate) target: Target,
    pipelines: Vec<(PipelineId, Owned<vk::Pipeline>)>,
}

impl PipelineSet {
    pub(crate) fn new(context: &Arc<Context>, layouts: &Layouts, target: Target) -> Result<Self> {
        context.check_target(&target)?;
        let mut pipelines = Vec::new();
        for id in PipelineId::all() {
            if let Some(description) = id.describe(target) {
                pipelines
                    .push((id, description.create(context, layouts, &format!("cuesta {id:?}"))?));
            }
        }
        Ok(Self { target, pipelines })
    }

    /// `None` for what this target does not draw.
    pub(super) fn get(&self, wanted: PipelineId) -> Option<vk::Pipeline> {
        let (_, pipeline) = self.pipelines.iter().find(|(id, _)| *id == wanted)?;
        Some(pipeline.handle)
    }
}
