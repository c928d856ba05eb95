//! From a camera and the host's settings to what the shaders read.

use cuesta_layout::view;
use cuesta_world::srgb;
use glam::IVec3;

use crate::{
    gpu::shader_data::{Lines, ViewData, flag},
    settings::{Camera, Depth, GridStyle, Settings, Shading, Target},
};

/// All but what depends on the scene, which is left zero.
pub(crate) fn view_data(camera: &Camera, settings: &Settings, target: Target) -> ViewData {
    let look = &settings.look;
    let overlay = settings.overlay.as_ref();
    let placement = overlay.and_then(|overlay| overlay.seen_from(camera.position()));
    let has_overlay = placement.is_some();
    let placement = placement.unwrap_or_default();
    ViewData {
        to_clip: camera.to_clip.to_cols_array(),
        from_clip: camera.to_clip.inverse().to_cols_array(),
        previous_to_clip: camera.previous_to_clip.to_cols_array(),
        eye: camera.eye().into(),
        pixel: camera.pixel(),
        far_depth: if target.depth == Depth::Reversed { 0.0 } else { 1.0 },
        flags: flag(view::ALBEDO, look.shading == Shading::Albedo)
            | flag(view::WIREFRAME, look.shading == Shading::Wireframe)
            | flag(view::LEVELS, look.shading == Shading::Levels)
            | flag(view::OVERLAY, has_overlay)
            | flag(view::ORTHOGRAPHIC, camera.is_orthographic()),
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
        cloud_threshold: look.clouds_over(camera.position()).threshold,
        overlay: placement.grid,
        overlay_bounds: placement.bounds,
        overlay_lines: lines(overlay.map_or_else(GridStyle::new, |overlay| overlay.style)),
        box_lines: lines(settings.table.map_or_else(GridStyle::new, |table| table.style)),
        ..bytemuck::Zeroable::zeroed()
    }
}

fn lines(style: GridStyle) -> Lines {
    let per_cell = f32::from(style.per_cell);
    let inner = if style.per_cell > 1 { style.inner_width.min(1.0 / per_cell) } else { 0.0 };
    Lines {
        color: srgb::decode(style.color).into(),
        border: style.border_width,
        inner,
        per_cell,
        spare: 0.0,
    }
}
