//! From a camera and the host's settings to what the shaders read.

use glam::IVec3;

use crate::{
    Camera, Depth, GridStyle, Shading, Target,
    culling::Sizes,
    shared::{self, ViewData},
    state::Settings,
};

pub(crate) fn of(camera: &Camera, settings: &Settings, target: Target, sizes: Sizes) -> ViewData {
    let (look, flag) = (&settings.look, |flag: u32, on: bool| if on { flag } else { 0 });
    let overlay =
        settings.overlay.as_ref().and_then(|overlay| overlay.seen_from(camera.position()));
    ViewData {
        to_clip: camera.to_clip.to_cols_array(),
        from_clip: camera.to_clip.inverse().to_cols_array(),
        eye: camera.eye().into(),
        pixel: camera.pixel(),
        far_depth: if target.depth == Depth::Reversed { 0.0 } else { 1.0 },
        flags: flag(shared::ALBEDO, look.shading == Shading::Albedo)
            | flag(shared::WIREFRAME, look.shading == Shading::Wireframe)
            | flag(shared::LEVELS, look.shading == Shading::Levels)
            | flag(shared::OVERLAY, overlay.is_some())
            | flag(shared::ORTHOGRAPHIC, camera.is_orthographic()),
        camera: camera.block().to_array(),
        outline: look.outline.map_or([0.0; 4], |block| {
            (IVec3::from(block).as_dvec3() - camera.position()).as_vec3().extend(1.0).into()
        }),
        marker: (look.marker.and_then(|point| (point - camera.position()).try_normalize()))
            .map_or([0.0; 4], |direction| direction.as_vec3().extend(1.0).into()),
        ahead: camera.ahead.into(),
        seconds: look.seconds,
        size: camera.size,
        samples: target.samples.as_raw(),
        parts: sizes.parts,
        clusters: sizes.clusters,
        pyramid: sizes.pyramid,
        spare: 0,
        overlay: overlay.unwrap_or_default()[0],
        overlay_bounds: overlay.unwrap_or_default()[1],
        overlay_lines: settings
            .overlay
            .as_ref()
            .map_or_else(GridStyle::new, |overlay| overlay.style)
            .lines(),
        box_lines: settings.table.map_or_else(GridStyle::new, |table| table.style).lines(),
    }
}
