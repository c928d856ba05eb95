//! The sun's cascaded shadow maps: where each lies, and when it is drawn again.
//!
//! Each is a square round the camera, five times as wide as the last, so turning changes nothing.
//! It moves by whole texels, so edges do not crawl. A shader takes the first that holds its point, so
//! one that lags behind the camera is still right, and the far ones are kept for many frames.
#![allow(unsafe_code, reason = "Vulkan calls")]

use std::sync::Arc;

use ash::vk;
use glam::{DVec3, Mat3, Mat4, Vec3, camera::rh};

use super::{
    CameraSlot, CullQuery, CullRecorder, DrawRecorder,
    depth::{self, DepthImage, DepthPass},
};
use crate::{
    error::{RenderError, Result},
    gpu::{Context, Layouts},
    scene::KindSet,
    settings::{Camera, Depth},
};

pub(crate) const CASCADES: usize = 5;
/// Half the width of the nearest, in blocks.
const NEAREST: f32 = 30.0;
/// The fewest frames between drawings of each.
const MIN_INTERVALS: [u64; CASCADES] = [1, 5, 20, 60, 160];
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

/// Draws a host's own objects into a shadow map.
pub(crate) type Casters<'a> = Option<&'a mut dyn FnMut(Cascade)>;

/// All that decides what a shadow map holds, in one frame.
#[derive(Clone, Copy)]
pub(crate) struct ShadowScene {
    pub(crate) eye: DVec3,
    pub(crate) to_sun: Vec3,
    pub(crate) frame: u64,
    pub(crate) mesh_revision: u64,
    /// Whether there are props, or objects of the host's.
    pub(crate) has_moving_casters: bool,
}

/// How a cascade was last drawn.
#[derive(Clone, Copy)]
struct DrawnCascade {
    centre: DVec3,
    scene: ShadowScene,
}

/// How soon a cascade must be drawn again.
enum Urgency {
    None,
    /// It is a little out of date, and its interval has passed.
    Soon,
    /// What it holds is of no use.
    Now,
}

pub(crate) struct Shadows {
    pub(crate) pass: DepthPass,
    pub(crate) image: DepthImage,
    pub(crate) is_on: bool,
    drawn: [Option<DrawnCascade>; CASCADES],
    /// Texels are counted from here, which keeps the arithmetic the same anywhere in the world.
    anchor: DVec3,
    /// The last frame in which a view has moved the cascades.
    planned_frame: Option<u64>,
}

/// Half the width of a cascade, in blocks.
pub(crate) fn cascade_radius(cascade: usize) -> f32 {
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
            (context.can_draw_depth(depth::FORMAT), "32-bit depth"),
        ])?;
        let pass = DepthPass::new(context, layouts, vk::SampleCountFlags::TYPE_1, Depth::Reversed)?;
        let image = pass.new_image("cuesta shadows", [size.unwrap_or(1); 2], CASCADES as u32)?;
        Ok(Self {
            pass,
            image,
            is_on: size.is_some(),
            drawn: [None; _],
            anchor: DVec3::INFINITY,
            planned_frame: None,
        })
    }

    /// A texel of the nearest cascade, in blocks.
    pub(crate) fn texel(&self) -> f32 {
        2.0 * NEAREST / self.image.size[0] as f32
    }

    /// Decides which of the first `count` cascades are drawn for a view, moves those, and gives their
    /// cameras. Shadows follow the first view of a frame that has any, so later ones draw none.
    pub(crate) fn plan(&mut self, count: usize, scene: ShadowScene) -> [Option<Camera>; CASCADES] {
        if self.anchor.distance(scene.eye) > 1e6 {
            self.anchor = (scene.eye / 512.0).floor() * 512.0;
        }
        let mut cameras = [None; CASCADES];
        if count == 0 || self.planned_frame == Some(scene.frame) {
            return cameras;
        }
        self.planned_frame = Some(scene.frame);

        // Of the far cascades that can wait, a frame draws only one.
        let mut has_far_turn = true;
        for (cascade, camera) in cameras.iter_mut().enumerate().take(count) {
            let is_due = match self.urgency(cascade, &scene) {
                Urgency::None => false,
                Urgency::Soon => cascade < LIVE_CASCADES || std::mem::take(&mut has_far_turn),
                Urgency::Now => true,
            };
            if is_due {
                let centre = self.snapped_centre(cascade, &scene);
                self.drawn[cascade] = Some(DrawnCascade { centre, scene });
                *camera = self.camera(cascade, scene.eye);
            }
        }
        cameras
    }

    fn urgency(&self, cascade: usize, now: &ShadowScene) -> Urgency {
        let Some(DrawnCascade { centre, scene: then }) = self.drawn[cascade] else {
            return Urgency::Now;
        };
        let drift = centre.distance(now.eye) as f32 / cascade_radius(cascade);
        let has_moving_casters =
            cascade < LIVE_CASCADES && (now.has_moving_casters || then.has_moving_casters);
        if drift > 0.9 || then.to_sun.dot(now.to_sun) < 0.998 || has_moving_casters {
            return Urgency::Now;
        }
        let is_stale =
            drift > 0.1 || then.to_sun != now.to_sun || then.mesh_revision != now.mesh_revision;
        if is_stale && now.frame - then.frame >= MIN_INTERVALS[cascade] {
            Urgency::Soon
        } else {
            Urgency::None
        }
    }

    /// The eye, rounded to a cascade's texels as the sun sees them.
    fn snapped_centre(&self, cascade: usize, scene: &ShadowScene) -> DVec3 {
        let to_sun_space = Mat3::from_mat4(rotation(scene.to_sun)).as_dmat3();
        let texel = f64::from(self.texel() * cascade_radius(cascade) / NEAREST);
        let texels = (to_sun_space * (scene.eye - self.anchor) / texel).round();
        self.anchor + to_sun_space.inverse() * (texels * texel)
    }

    /// Lets the maps be bound before any has been drawn.
    ///
    /// # Safety
    /// `cmd` is recording outside a pass, and the maps are new.
    pub(crate) unsafe fn make_readable(&self, context: &Context, cmd: vk::CommandBuffer) {
        let maps = &self.image.image;
        let layouts = [vk::ImageLayout::UNDEFINED, vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL];
        // SAFETY: the caller's promise.
        unsafe { context.transition(cmd, maps.image.handle, maps.range, layouts) };
    }

    /// Culls and draws each cascade that has a camera.
    ///
    /// # Safety
    /// The command buffer is recording outside a pass, and the view holds these cameras.
    pub(crate) unsafe fn record(
        &self,
        draws: DrawRecorder,
        culling: &CullRecorder,
        cameras: &[Option<Camera>],
        mut casters: Casters,
    ) {
        for (cascade, camera) in cameras.iter().enumerate() {
            let Some(camera) = camera else { continue };
            let draws = DrawRecorder {
                pipelines: &self.pass.pipelines,
                camera: CameraSlot::Cascade(cascade),
                size: camera.size,
                ..draws
            };
            // The finest tiles, round the camera, are far smaller than a far cascade's texels.
            let min_distance = if cascade > 2 { cascade_radius(cascade) / 16.0 } else { 0.0 };
            // SAFETY: the caller's promise, and the draws are within the pass of their pipelines.
            unsafe {
                culling.bind_camera(draws.camera);
                culling.select(CullQuery::shadow_casters(min_distance));
                self.pass.record(draws.cmd, &self.image, cascade, || {
                    draws.bind_view();
                    draws.draw_meshlets(KindSet::solid());
                    if cascade < LIVE_CASCADES {
                        draws.draw_solid_props();
                        if let Some(draw) = &mut casters {
                            draw(Cascade { to_clip: camera.to_clip });
                        }
                    }
                });
            }
        }
    }

    /// What sees a cascade as it was last drawn, with positions relative to `eye`.
    pub(crate) fn camera(&self, cascade: usize, eye: DVec3) -> Option<Camera> {
        let DrawnCascade { centre, scene } = self.drawn[cascade]?;
        let to_sun = scene.to_sun;
        let half = cascade_radius(cascade);
        let shift =
            Mat4::from_translation(rotation(to_sun).transform_vector3((eye - centre).as_vec3()));
        let projection =
            rh::proj::vulkan::orthographic(-half, half, -half, half, half, -half - TOWARDS_SUN);
        Camera::new(eye, rotation(to_sun), projection * shift, self.image.size).ok()
    }
}
