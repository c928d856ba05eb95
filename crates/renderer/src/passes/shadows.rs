//! The sun's cascaded shadow maps: where each lies, and when it is drawn again.
//!
//! Each is a square round the camera, five times as wide as the last, so turning changes nothing.
//! It moves by whole texels, so edges do not crawl. A shader takes the first that holds its point, so
//! one that lags behind the camera is still right, and the far ones are kept for many frames.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk;
use glam::{DVec3, Mat3, Mat4, Vec3, camera::rh};

use crate::{
    Camera, Depth, RenderError,
    depth_pass::{self, DepthImage, DepthPass},
    error::Result,
    layouts::Layouts,
    resources::Context,
};

pub(crate) const CASCADES: usize = 5;
/// Half the width of the nearest, in blocks.
const NEAREST: f32 = 30.0;
/// The fewest frames between drawings of each.
const RESTS: [u64; CASCADES] = [1, 5, 20, 60, 160];
/// Props and a host's own objects move, so they are only in these, which are then drawn in every frame.
pub(crate) const LIVE_CASCADES: usize = 2;
/// How far towards the sun something can be and still cast a shadow.
const TOWARDS_SUN: f32 = 12_000.0;

/// One shadow map that is being drawn, for a host to add its own objects to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cascade {
    /// From positions relative to the view's camera. Depth is reversed.
    pub to_clip: Mat4,
}

/// The renderer's shadow maps, for a host's own pipelines. They live as long as it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShadowMaps {
    /// A depth array in `SHADER_READ_ONLY_OPTIMAL`, which fragment shaders may read after a prepare.
    pub view: vk::ImageView,
    /// The comparing sampler for it. On MoltenVK, make it an immutable one in your layout.
    pub sampler: vk::Sampler,
    /// What they are drawn in: one subpass, with one `D32_SFLOAT` attachment of one sample.
    pub render_pass: vk::RenderPass,
}

/// How a cascade was last drawn.
#[derive(Clone, Copy)]
struct Drawn {
    centre: DVec3,
    to_sun: Vec3,
    frame: u64,
    /// Of the meshes, and whether there was anything that moves.
    revision: (u64, bool),
}

pub(crate) struct Shadows {
    pub(crate) pass: DepthPass,
    pub(crate) image: DepthImage,
    pub(crate) is_on: bool,
    drawn: [Option<Drawn>; CASCADES],
    /// Texels are counted from here, which keeps the arithmetic the same anywhere in the world.
    anchor: DVec3,
}

pub(crate) fn radius(cascade: usize) -> f32 {
    NEAREST * 5f32.powi(cascade as i32)
}

fn rotation(to_sun: Vec3) -> Mat4 {
    rh::view::look_to_mat4(
        Vec3::ZERO,
        -to_sun,
        if to_sun.y.abs() > 0.999 { Vec3::Z } else { Vec3::Y },
    )
}

impl Shadows {
    /// With no size, the maps are one texel each, so that the shaders still have something bound.
    pub(crate) fn new(
        context: &Arc<Context>,
        layouts: &Layouts,
        size: Option<u32>,
    ) -> Result<Self> {
        let fits =
            (1..=context.limits.max_framebuffer_width.min(context.limits.max_framebuffer_height))
                .contains(&size.unwrap_or(1));
        RenderError::unless([
            (fits, "shadow maps of that size"),
            (context.can_draw_depth(depth_pass::FORMAT), "32-bit depth"),
        ])?;
        let pass = DepthPass::new(context, layouts, vk::SampleCountFlags::TYPE_1, Depth::Reversed)?;
        let image = pass.new_image("cuesta shadows", [size.unwrap_or(1); 2], CASCADES as u32)?;
        Ok(Self { pass, image, is_on: size.is_some(), drawn: [None; _], anchor: DVec3::INFINITY })
    }

    /// A texel of the nearest cascade, in blocks.
    pub(crate) fn texel(&self) -> f32 {
        2.0 * NEAREST / self.image.size[0] as f32
    }

    /// Decides which of the first `count` cascades are drawn in this frame, and moves those.
    pub(crate) fn plan(
        &mut self,
        count: usize,
        eye: DVec3,
        to_sun: Vec3,
        frame: u64,
        revision: (u64, bool),
    ) -> [bool; CASCADES] {
        if self.anchor.distance(eye) > 1e6 {
            self.anchor = (eye / 512.0).floor() * 512.0;
        }
        let mut has_far_turn = true;
        std::array::from_fn(|cascade| {
            let is_due = cascade < count
                && self.drawn[cascade].is_none_or(|old| {
                    let (drift, is_live) = (
                        old.centre.distance(eye) as f32 / radius(cascade),
                        cascade < LIVE_CASCADES,
                    );
                    let is_useless = drift > 0.9
                        || old.to_sun.dot(to_sun) < 0.998
                        || is_live && (revision.1 || old.revision.1);
                    let is_stale =
                        drift > 0.1 || old.to_sun != to_sun || old.revision.0 != revision.0;
                    is_useless
                        || is_stale
                            && frame - old.frame >= RESTS[cascade]
                            && (is_live || std::mem::take(&mut has_far_turn))
                });
            if is_due {
                let turn = Mat3::from_mat4(rotation(to_sun)).as_dmat3();
                let texel = f64::from(self.texel() * radius(cascade) / NEAREST);
                let centre = self.anchor
                    + turn.inverse() * ((turn * (eye - self.anchor) / texel).round() * texel);
                self.drawn[cascade] = Some(Drawn { centre, to_sun, frame, revision });
            }
            is_due
        })
    }

    /// What sees a cascade as it was last drawn, with positions relative to `eye`.
    pub(crate) fn camera(&self, cascade: usize, eye: DVec3) -> Option<Camera> {
        let (Drawn { centre, to_sun, .. }, half) = (self.drawn[cascade]?, radius(cascade));
        let shift =
            Mat4::from_translation(rotation(to_sun).transform_vector3((eye - centre).as_vec3()));
        let projection =
            rh::proj::vulkan::orthographic(-half, half, -half, half, half, -half - TOWARDS_SUN);
        Camera::new(eye, rotation(to_sun), projection * shift, self.image.size).ok()
    }
}
