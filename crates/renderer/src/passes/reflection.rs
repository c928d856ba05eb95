//! Land in the water: a small picture from a camera under the surface, which `water.wgsl` reads.
//!
//! It has coarse copies of all but the nearest terrain, shaded per vertex, and no props. Only one level of water
//! gets it, and only the part of the picture that that covers is drawn.
#![allow(unsafe_code, reason = "Vulkan calls")]

use ash::vk;
use glam::{DVec3, Vec2, Vec4Swizzles};

use super::{CameraSlot, CullQuery, CullRecorder, DrawRecorder, OffscreenPass, Variant, Variants};
use crate::{
    scene::{KindSet, Meshes, Water},
    settings::{Camera, ReflectionEffort},
};

/// Water that looks smaller than this, in steradians, is not worth a picture.
const LEAST_SOLID_ANGLE: f32 = 2e-4;
/// Ripples make a pixel read the picture up to this far from its own place, in clip space.
const MARGIN: f32 = 0.08;

/// The level of water that a view's reflection is for.
#[derive(Clone, Copy)]
pub(crate) struct Mirror {
    pub(crate) height: f64,
    pub(crate) camera: Camera,
    /// The lowest and the highest corner of the water, in that camera's clip space.
    corners: [Vec2; 2],
    coarse_pixels: f32,
}

/// The water at one height, as a camera sees it.
#[derive(Clone, Copy)]
struct Level {
    height: f64,
    solid_angle: f32,
    corners: [Vec2; 2],
}

impl Level {
    fn of(water: &Water, camera: &Camera) -> Option<Self> {
        let bounds = water.bounds;
        let centre = (bounds.centre() - camera.position()).as_vec3();
        if centre.y >= 0.0 || !camera.sees(centre, bounds.half_size()) {
            return None;
        }
        let distance = centre.length().max(bounds.half_size().x);
        let mut corners = [Vec2::MAX, Vec2::MIN];
        for [x, z] in [bounds.low.x, bounds.high.x]
            .into_iter()
            .flat_map(|x| [[x, bounds.low.z], [x, bounds.high.z]])
        {
            let position = DVec3::new(x, bounds.low.y, z) - camera.position();
            let clip = camera.to_clip * position.as_vec3().extend(1.0);
            let [low, high] =
                if clip.w > 0.0 { [clip.xy() / clip.w; 2] } else { [Vec2::NEG_ONE, Vec2::ONE] };
            corners = [corners[0].min(low), corners[1].max(high)];
        }
        Some(Self {
            height: bounds.low.y,
            solid_angle: water.area * -centre.y / distance.powi(3),
            corners,
        })
    }

    fn join(&mut self, other: Self) {
        self.solid_angle += other.solid_angle;
        self.corners =
            [self.corners[0].min(other.corners[0]), self.corners[1].max(other.corners[1])];
    }
}

impl Mirror {
    /// For the level that covers most of a view, if any covers enough.
    pub(crate) fn find(meshes: &Meshes, camera: &Camera, effort: ReflectionEffort) -> Option<Self> {
        // With more levels than these, a new one takes the place of the smallest.
        let mut levels: [Option<Level>; 8] = [None; _];
        let size_of = |level: &Option<Level>| level.map_or(0.0, |it| it.solid_angle);
        for new in meshes.waters.values().filter_map(|water| Level::of(water, camera)) {
            if let Some(same) = levels.iter_mut().flatten().find(|it| it.height == new.height) {
                same.join(new);
            } else if let Some(least) =
                levels.iter_mut().min_by(|a, b| size_of(a).total_cmp(&size_of(b)))
                && size_of(least) < new.solid_angle
            {
                *least = Some(new);
            }
        }
        let level = levels.into_iter().max_by(|a, b| size_of(a).total_cmp(&size_of(b)))??;
        let [low, high] = level.corners;
        let upside_down = [Vec2::new(low.x, -high.y) - MARGIN, Vec2::new(high.x, -low.y) + MARGIN];
        (level.solid_angle >= LEAST_SOLID_ANGLE).then(|| Self {
            height: level.height,
            camera: camera
                .mirrored(level.height, camera.size.map(|pixels| pixels.div_ceil(effort.divisor))),
            corners: upside_down.map(|corner| corner.clamp(Vec2::NEG_ONE, Vec2::ONE)),
            coarse_pixels: effort.coarse_pixels,
        })
    }

    fn scissor(&self) -> vk::Rect2D {
        let size = Vec2::from(self.camera.size.map(|pixels| pixels as f32));
        let [low, high] = self.corners.map(|corner| (0.5 + 0.5 * corner) * size);
        let extent = (high.ceil() - low.floor()).as_uvec2();
        vk::Rect2D {
            offset: vk::Offset2D { x: low.x as i32, y: low.y as i32 },
            extent: vk::Extent2D { width: extent.x, height: extent.y },
        }
    }

    /// # Safety
    /// The command buffer is recording outside a pass, and the view has this camera and an image for it.
    pub(crate) unsafe fn record(
        &self,
        pass: &OffscreenPass,
        draws: DrawRecorder,
        culling: CullRecorder,
    ) {
        let Some(image) = &draws.memory.reflection else { return };
        let camera = CameraSlot::Mirrored;
        let draws = DrawRecorder {
            pipelines: &pass.pipelines,
            camera,
            size: self.camera.size,
            scissor: self.scissor(),
            variants: Variants::only(Variant::PerVertex),
            ..draws
        };
        let [low, high] = self.corners;
        let query = CullQuery::reflection([low.x, low.y, high.x, high.y], self.coarse_pixels);
        // SAFETY: the caller's promise, and the draws are within the pass of their pipelines.
        unsafe {
            CullRecorder { camera, ..culling }.select(query);
            pass.record(draws.cmd, image.whole(), || {
                draws.bind_view();
                draws.draw_meshlets(KindSet::solid());
                draws.draw_sky();
            });
        }
    }
}
