//! The graphics pipelines of one target: under twenty, however many kinds of block there are.

use std::{ffi::CStr, sync::Arc};

use ash::vk;
use cuesta_shaders as shaders;

use super::Variant;
use crate::{
    error::Result,
    gpu::{Context, Fill, GraphicsPipeline, InstanceFormat, Layouts, Owned},
    scene::{Kind, PropPipeline},
    settings::Target,
};

/// Whose target it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Host,
    Occluders,
    Shadows,
    /// The shadows' pass in a renderer that has none, which a host may still make pipelines for.
    NoShadows,
    Reflection,
}

/// What a pipeline draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PipelineId {
    Meshlets(Kind, Variant),
    Prop(PropPipeline),
    GridBox,
    Sky,
}

/// The entry points of a pipeline's vertex shader, and of its fragment shader if it has one.
type EntryPoints = (&'static CStr, Option<&'static CStr>);

impl PipelineId {
    fn all() -> impl Iterator<Item = Self> {
        let variants = [Variant::Full, Variant::Plain, Variant::PerVertex, Variant::Silhouette];
        let of_kind = move |kind: Kind| {
            let count = if kind.info().has_variants { variants.len() } else { 1 };
            variants.into_iter().take(count).map(move |variant| Self::Meshlets(kind, variant))
        };
        Kind::all()
            .flat_map(of_kind)
            .chain(PropPipeline::ALL.map(Self::Prop))
            .chain([Self::GridBox, Self::Sky])
    }

    fn is_used_for(self, role: Role) -> bool {
        match (role, self) {
            (_, Self::Meshlets(kind, _)) if kind.is_translucent() && role != Role::Host => false,
            (Role::Occluders, Self::Meshlets(kind, Variant::Full)) => kind.info().is_occluder,
            (Role::Reflection, Self::Meshlets(kind, variant)) => {
                variant == Variant::PerVertex || kind == Kind::Smooth
            }
            (Role::Reflection, Self::Sky) | (Role::Shadows, _) => true,
            (Role::Host, _) => !matches!(self, Self::Meshlets(_, Variant::Silhouette)),
            _ => false,
        }
    }

    /// `None` for what the target does not draw.
    fn describe(self, target: Target) -> Option<GraphicsPipeline> {
        let (spirv, fill) = match self {
            Self::Meshlets(kind, _) => (kind.info().shader, kind.info().fill),
            Self::Prop(PropPipeline::Solid) => (shaders::PROP, Fill::Cutout),
            Self::Prop(PropPipeline::Translucent) => (shaders::PROP_TRANSLUCENT, Fill::Blended),
            Self::Prop(PropPipeline::GhostDepth) => (shaders::PROP, Fill::GhostDepth),
            Self::Prop(PropPipeline::Ghost) => (shaders::PROP, Fill::Blended),
            Self::GridBox => (shaders::GRID_BOX, Fill::Opaque),
            Self::Sky => (shaders::SKY, Fill::Sky),
        };
        let (instances, variant) = match self {
            Self::Meshlets(_, variant) => (InstanceFormat::Meshlet, variant),
            Self::Prop(_) | Self::GridBox => (InstanceFormat::Prop, Variant::Full),
            Self::Sky => (InstanceFormat::None, Variant::Full),
        };
        let (vertex, fragment) = match variant {
            Variant::Silhouette => (c"silhouette_vertex", None),
            _ if target.is_picture() => for_picture(fill, variant),
            Variant::Full => for_unlit_target(fill, target)?,
            _ => return None,
        };
        Some(GraphicsPipeline { spirv, vertex, fragment, instances, fill, target })
    }
}

fn for_picture(fill: Fill, variant: Variant) -> EntryPoints {
    let fragment = match (fill, variant) {
        (Fill::Opaque, Variant::PerVertex) => return (c"lit_vertex", Some(c"lit_opaque")),
        (Fill::Cutout, Variant::PerVertex) => return (c"lit_vertex", Some(c"lit_cutout")),
        (Fill::Blended, Variant::PerVertex) => {
            return (c"lit_liquid_vertex", Some(c"lit_translucent"));
        }
        (Fill::Opaque, Variant::Plain) => c"plain_opaque",
        (Fill::Cutout, Variant::Plain) => c"plain_cutout",
        (Fill::Blended, Variant::Plain) => c"plain_translucent",
        (Fill::Opaque | Fill::Sky, _) => c"opaque",
        (Fill::Cutout, _) => c"cutout",
        (Fill::Blended, _) => c"translucent",
        (Fill::GhostDepth, _) => c"ghost_depth",
    };
    (c"color_vertex", Some(fragment))
}

/// For depth alone, motion vectors, and a G-buffer.
fn for_unlit_target(fill: Fill, target: Target) -> Option<EntryPoints> {
    Some(match (target.colors().len(), fill) {
        (0, Fill::Opaque) => (c"depth_vertex", None),
        (0, Fill::Cutout) => (c"color_vertex", Some(c"cutout_depth")),
        (1, Fill::Opaque) => (c"motion_vertex", Some(c"opaque_motion")),
        (1, Fill::Cutout) => (c"motion_vertex", Some(c"cutout_motion")),
        (1, Fill::Sky) => (c"color_vertex", Some(c"opaque_motion")),
        (_, Fill::Opaque) => (c"color_vertex", Some(c"opaque_gbuffer")),
        (_, Fill::Cutout) => (c"color_vertex", Some(c"cutout_gbuffer")),
        _ => return None,
    })
}

pub(crate) struct PipelineSet {
    pub(crate) target: Target,
    pipelines: Vec<(PipelineId, Owned<vk::Pipeline>)>,
}

impl PipelineSet {
    pub(crate) fn new(
        context: &Arc<Context>,
        layouts: &Layouts,
        target: Target,
        role: Role,
    ) -> Result<Self> {
        context.check_target(&target)?;
        let mut pipelines = Vec::new();
        for id in PipelineId::all().filter(|id| id.is_used_for(role)) {
            if let Some(description) = id.describe(target) {
                let name = format!("cuesta {role:?} {id:?}");
                pipelines.push((id, description.create(context, layouts, &name)?));
            }
        }
        Ok(Self { target, pipelines })
    }

    /// `None` for what this target does not draw. The full variant stands in for any that it lacks.
    pub(super) fn get(&self, wanted: PipelineId) -> Option<vk::Pipeline> {
        let find = |wanted| self.pipelines.iter().find(|(id, _)| *id == wanted);
        let full = match wanted {
            PipelineId::Meshlets(kind, _) => PipelineId::Meshlets(kind, Variant::Full),
            other => other,
        };
        find(wanted).or_else(|| find(full)).map(|(_, pipeline)| pipeline.handle)
    }
}
