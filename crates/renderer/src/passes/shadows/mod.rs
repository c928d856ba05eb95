//! The sun's cascaded shadow maps.
//!
//! Each is a square round the camera, five times as wide as the last, so turning changes nothing. A shader
//! takes the first that holds its point, so one that lags behind the camera is still right.
//!
//! `layout` says how many there are, and `placement` where one lies. `schedule` decides which of their `cells`
//! are drawn in a frame, and `record` draws them.

mod cells;
mod layout;
mod placement;
mod record;
mod schedule;

use std::sync::Arc;

use ash::vk;
use glam::{DVec3, Mat4};

pub(crate) use self::schedule::ShadowScene;
use self::{
    layout::Layout,
    schedule::{Job, Schedule},
};
use super::{CameraSlot, DEPTH_FORMAT, OffscreenImage, OffscreenPass, Role};
use crate::{
    error::{RenderError, Result},
    gpu::{Context, DeletionQueue, Layouts},
    scene::{Meshes, PropDraws},
    settings::{Camera, Depth, RendererOptions},
};

pub(crate) const CASCADES: usize = 5;
/// Props and a host's own objects are only in these, which are drawn again whenever those may have moved.
const LIVE_CASCADES: usize = 2;
/// Props with more quads than this are worth testing against the terrain in a map.
const MANY_PROP_QUADS: u64 = 200_000;

/// One shadow map that is being drawn, for a host to add its own objects to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cascade {
    /// From positions relative to the view's camera. Depth is reversed.
    pub to_clip: Mat4,
}

/// The renderer's shadow maps, for a host's own pipelines. They live as long as it does, but for the `view` of
/// those that are [fitted to the scene](crate::RendererOptions::fit_to_scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShadowMaps {
    /// A depth array in `SHADER_READ_ONLY_OPTIMAL`, which vertex and fragment shaders may read after a prepare.
    pub view: vk::ImageView,
    /// The comparing sampler for it. On MoltenVK, make it an immutable one in your layout.
    pub sampler: vk::Sampler,
    /// What they are drawn in: one subpass, with one `D32_SFLOAT` attachment of one sample.
    pub render_pass: vk::RenderPass,
}

/// Draws a host's own objects into a shadow map.
pub(crate) type Casters<'a> = Option<&'a mut dyn FnMut(Cascade)>;

/// An image of maps, which is in no layout until its first frame.
struct Maps {
    image: OffscreenImage,
    is_new: bool,
}

pub(crate) struct Shadows {
    pub(crate) pass: OffscreenPass,
    maps: Maps,
    /// Where a map's successor is drawn. It is made when it is first needed.
    spare: Option<Maps>,
    /// The most that the host has asked for, or `None` if it wants no shadows.
    full_layout: Option<Layout>,
    layout: Layout,
    fits_scene: bool,
    schedule: Schedule,
    /// The last frame in which a view has moved the cascades.
    planned_frame: Option<u64>,
}

impl OffscreenPass {
    fn new_maps(&self, size: u32, layers: usize) -> Result<Maps> {
        let image = self.new_image("cuesta shadows", [size; 2], Some(layers as u32))?;
        Ok(Maps { image, is_new: true })
    }
}

impl Shadows {
    pub(crate) fn new(
        context: &Arc<Context>,
        layouts: &Layouts,
        options: &RendererOptions,
    ) -> Result<Self> {
        let largest =
            context.limits.max_framebuffer_width.min(context.limits.max_framebuffer_height);
        RenderError::unless([
            ((1..=largest).contains(&options.shadows.unwrap_or(1)), "shadow maps of that size"),
            (context.can_draw_depth(DEPTH_FORMAT), "32-bit depth"),
        ])?;
        let samples = vk::SampleCountFlags::TYPE_1;
        let role = if options.shadows.is_some() { Role::Shadows } else { Role::NoShadows };
        let pass = OffscreenPass::new(context, layouts, role, samples, Depth::Reversed)?;
        let full_layout = options.shadows.map(|size| Layout::full(options.effort.cascades, size));
        // With no shadows yet, one texel gives the shaders something to bind.
        let layout = full_layout.filter(|_| !options.fits_scene).unwrap_or(Layout::full(1, 1));
        Ok(Self {
            maps: pass.new_maps(layout.size, layout.cascades)?,
            pass,
            spare: None,
            full_layout,
            layout,
            fits_scene: options.fits_scene,
            schedule: Schedule::new(),
            planned_frame: None,
        })
    }

    pub(crate) fn view(&self) -> vk::ImageView {
        self.maps.image.depth.view.handle
    }

    /// Of a map, in texels.
    pub(crate) fn size(&self) -> u32 {
        self.layout.size
    }

    /// A texel of the nearest cascade, in blocks.
    pub(crate) fn texel(&self) -> f32 {
        self.layout.texel()
    }

    /// How many cascades it takes for shadows to reach a distance.
    pub(crate) fn cascades_for(&self, distance: f32) -> usize {
        self.full_layout.map_or(0, |_| self.layout.cascades_for(distance))
    }

    /// How far from the sunbeam through the camera a prop can be in a map, however that lags.
    pub(crate) fn prop_reach(&self) -> f32 {
        1.6 * self.layout.radius(LIVE_CASCADES - 1)
    }

    /// The size of the Hi-Z that so many props are tested against, if they are.
    pub(crate) fn hi_z_size(&self, props: &PropDraws) -> Option<[u32; 2]> {
        (props.quads > MANY_PROP_QUADS).then_some(self.maps.image.size)
    }

    /// Sizes the maps for the scene, if they follow it. `is_open` says that there are casters beside its meshes.
    pub(crate) fn fit(
        &mut self,
        frame: u64,
        meshes: &Meshes,
        is_open: bool,
        deletion_queue: &mut DeletionQueue,
    ) -> Result<()> {
        let is_due = self.fits_scene && self.planned_frame != Some(frame);
        let Some(full) = self.full_layout.filter(|_| is_due) else { return Ok(()) };
        let layout = if is_open { full } else { full.fitted(meshes) };
        let image = &self.maps.image;
        if layout.size != image.size[0] || layout.cascades != image.layers() {
            let maps = self.pass.new_maps(layout.size, layout.cascades)?;
            deletion_queue.push((std::mem::replace(&mut self.maps, maps), self.spare.take()));
            self.schedule.forget_maps();
        } else if layout.texel() != self.layout.texel() {
            self.schedule.forget_maps();
        }
        self.layout = layout;
        Ok(())
    }

    pub(crate) fn forget_maps(&mut self) {
        self.schedule.forget_maps();
    }

    /// Takes note of what has changed in the meshes.
    pub(crate) fn follow(&mut self, meshes: &mut Meshes) {
        meshes.changed.drain(..).for_each(|bounds| self.schedule.mark(bounds));
    }

    /// Decides what is drawn for a view. Shadows follow the first view of a frame that has any, so later ones
    /// draw none.
    pub(crate) fn plan(&mut self, scene: &ShadowScene) {
        self.schedule.jobs.clear();
        if scene.cascades == 0 || self.planned_frame.replace(scene.frame) == Some(scene.frame) {
            return;
        }
        // With no memory for it, maps are drawn whole instead.
        let mut make_spare = || {
            self.spare = self.spare.take().or_else(|| self.pass.new_maps(self.layout.size, 1).ok());
            self.spare.is_some()
        };
        self.schedule.plan(scene, &self.layout, &mut make_spare);
    }

    pub(crate) fn has_jobs(&self) -> bool {
        !self.schedule.jobs.is_empty()
    }

    /// The cameras that this frame's jobs draw with, for positions relative to `eye`.
    pub(crate) fn cameras(&self, eye: DVec3) -> impl Iterator<Item = (CameraSlot, Camera)> {
        self.schedule.jobs.iter().filter_map(move |job| match *job {
            Job::Draw { cascade, is_spare, placement, .. } => {
                Some((slot_of(cascade, is_spare), placement.camera(eye)?))
            }
            _ => None,
        })
    }

    /// What sees a cascade as this frame leaves it.
    pub(crate) fn camera(&self, cascade: usize, eye: DVec3) -> Option<Camera> {
        self.schedule.placement(cascade)?.camera(eye)
    }
}

fn slot_of(cascade: usize, is_spare: bool) -> CameraSlot {
    if is_spare { CameraSlot::Spare } else { CameraSlot::Cascade(cascade) }
}
