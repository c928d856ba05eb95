//! All of preparing a view that can fail: choosing its passes, and finding and filling its memory.

use ash::vk;

use super::State;
use crate::{
    error::{RenderError, Result},
    passes::{
        Mirror, OffscreenPass, Role, Variants, View, ViewMemory, ViewSlot, fit_image, hi_z_words,
        work_layout,
    },
    scene::{ArenaId, Kind, KindSet},
    settings::{Camera, Shading},
};

/// A scene that is fitted, and has fewer quads than this, is not worth an image for its occluders.
const FEW_QUADS: u64 = 10_000;

/// What is to be recorded for a view. A pass is given by its place in [`State::offscreen_passes`].
pub(super) struct Plan {
    pub(super) view: View,
    pub(super) cascades: usize,
    pub(super) occluder_pass: Option<usize>,
    pub(super) reflection: Option<(usize, Mirror)>,
}

impl State {
    /// Only once this has succeeded does the view count as used.
    pub(super) fn plan_view(&mut self, camera: &Camera, has_casters: bool) -> Result<Plan> {
        let frame = self.frame.filter(|_| self.blocks.is_some()).ok_or(RenderError::NoFrame)?;
        self.check_size(camera)?;
        let plan = Plan {
            view: self.next_view(frame)?,
            cascades: self.fit_shadows(frame, has_casters)?,
            occluder_pass: self.occluder_pass()?,
            reflection: self.reflection(camera)?,
        };
        self.list_props(&plan, camera)?;
        self.fit_memory(&plan, camera)?;
        self.fill_view(&plan, camera)?;
        Ok(plan)
    }

    fn check_size(&self, camera: &Camera) -> Result<()> {
        let [width, height] = camera.size;
        let limits = &self.context.limits;
        if width > limits.max_framebuffer_width || height > limits.max_framebuffer_height {
            return Err(RenderError::Camera("its picture is larger than the device allows"));
        }
        Ok(())
    }

    fn next_view(&mut self, frame: u64) -> Result<View> {
        let slot = self.slot_of(frame);
        let slot = &mut self.slots[slot];
        let index = slot.views_used;
        if index == slot.views.len() {
            slot.views.push(ViewSlot::new(&self.context, &self.layouts)?);
        }
        if index == self.view_memory.len() {
            self.view_memory.push(ViewMemory::default());
        }
        Ok(View { frame, index, calls: 0 })
    }

    /// Whether the current look and target need the sun and the water.
    fn is_lit(&self) -> bool {
        matches!(self.settings.look.shading, Shading::Shaded | Shading::Levels)
            && !self.pipelines().target.colors().is_empty()
    }

    /// Returns how many cascades the view uses.
    fn fit_shadows(&mut self, frame: u64, has_casters: bool) -> Result<usize> {
        let look = &self.settings.look;
        let distance = look.shadow_distance.min(look.fog_end);
        if !self.is_lit() || distance == 0.0 {
            return Ok(0);
        }
        let is_open = has_casters || self.settings.has_solid_props();
        let slot = self.slot_of(frame);
        self.shadows.fit(frame, &self.meshes, is_open, &mut self.slots[slot].deletion_queue)?;
        Ok(self.shadows.cascades_for(distance))
    }

    /// The pass with the current target's direction of depth. It is made on first use.
    fn offscreen_pass(&mut self, role: Role, samples: vk::SampleCountFlags) -> Result<usize> {
        let wanted = self.pipelines().target.samples(samples);
        let fits = |(own_role, pass): &(Role, OffscreenPass)| {
            *own_role == role && pass.pipelines.target.has_same_depth_samples(&wanted)
        };
        if let Some(index) = self.offscreen_passes.iter().position(fits) {
            return Ok(index);
        }
        let pass = OffscreenPass::new(&self.context, &self.layouts, role, samples, wanted.depth)?;
        self.offscreen_passes.push((role, pass));
        Ok(self.offscreen_passes.len() - 1)
    }

    fn occluder_pass(&mut self) -> Result<Option<usize>> {
        let samples = self.pipelines().target.samples;
        let is_possible = self.context.limits.sampled_image_depth_sample_counts.contains(samples);
        let least = if self.fits_scene && self.settings.props.is_empty() { FEW_QUADS } else { 1 };
        let is_wanted =
            self.settings.culling.occlusion && is_possible && self.meshes.quads >= least;
        is_wanted.then(|| self.offscreen_pass(Role::Occluders, samples)).transpose()
    }

    fn reflection(&mut self, camera: &Camera) -> Result<Option<(usize, Mirror)>> {
        let look = &self.settings.look;
        let is_possible = self.is_lit()
            && look.shading == Shading::Shaded
            && look.submerged == 0.0
            && !camera.is_orthographic();
        let effort = self.effort.reflection.filter(|_| is_possible);
        let Some(mirror) = effort.and_then(|effort| Mirror::find(&self.meshes, camera, effort))
        else {
            return Ok(None);
        };
        Ok(Some((self.offscreen_pass(Role::Reflection, vk::SampleCountFlags::TYPE_1)?, mirror)))
    }

    fn list_props(&mut self, plan: &Plan, camera: &Camera) -> Result<()> {
        let settings = &self.settings;
        let shows_grid_box = settings.look.shading != Shading::Albedo && self.grid_box.is_some();
        let table = settings.table.filter(|_| shows_grid_box);
        let shadow_reach = (plan.cascades > 0).then(|| self.shadows.prop_reach());
        let slot = self.slot_of(plan.view.frame);
        let data = &mut self.slots[slot].views[plan.view.index];
        data.props.build(settings, table, &self.meshes, camera, shadow_reach);
        if data.props.is_too_long(self.context.limits.max_storage_buffer_range) {
            return Err(RenderError::TooManyProps);
        }
        data.work_layout = work_layout(&self.meshes, &data.props);
        Ok(())
    }

    fn fit_memory(&mut self, plan: &Plan, camera: &Camera) -> Result<()> {
        let slot = self.slot_of(plan.view.frame);
        let slot = &mut self.slots[slot];
        let data = &slot.views[plan.view.index];
        let queue = &mut slot.deletion_queue;
        let memory = &mut self.view_memory[plan.view.index];

        let for_shadows = self.shadows.hi_z_size(&data.props).map_or(0, hi_z_words);
        memory.fit(
            &self.context,
            data.work_layout,
            hi_z_words(camera.size).max(for_shadows),
            queue,
        )?;
        if let Some(pass) = plan.occluder_pass {
            let (_, pass) = &self.offscreen_passes[pass];
            fit_image(&mut memory.occluders, "cuesta occluders", pass, camera.size, queue)?;
        }
        if let Some((pass, mirror)) = plan.reflection {
            let (_, pass) = &self.offscreen_passes[pass];
            fit_image(
                &mut memory.reflection,
                "cuesta reflection",
                pass,
                mirror.camera.size,
                queue,
            )?;
        }
        Ok(())
    }

    /// The variants of the shaders that will do for the current settings.
    fn variants(&self, shares_layers: bool) -> Variants {
        let settings = &self.settings;
        if !settings.look.is_plain() || settings.overlay.is_some() {
            return Variants::FULL;
        }
        let is_plain = |kind: Kind| {
            kind.info().has_variants && !(shares_layers && kind.info().arena == ArenaId::SolidQuads)
        };
        Variants {
            plain_kinds: KindSet::matching(is_plain),
            has_exceptions: self.meshes.tinted > 0 || settings.look.outline.is_some(),
            per_vertex_pixels: self.effort.per_vertex_pixels,
            stand_in: None,
        }
    }

    /// Writes a view's props and marks, and binds what it reads.
    fn fill_view(&mut self, plan: &Plan, camera: &Camera) -> Result<()> {
        let target = self.pipelines().target;
        let blocks = self.blocks.as_ref().ok_or(RenderError::NoFrame)?;
        let variants = self.variants(blocks.atlas.is_shared);
        let slot = self.slot_of(plan.view.frame);
        let slot = &mut self.slots[slot];
        let data = &mut slot.views[plan.view.index];
        data.write(&self.context, self.settings.overlay.as_ref())?;
        let memory = &self.view_memory[plan.view.index];
        data.bind(blocks, &self.meshes, memory, &self.shadows, plan.reflection.is_some());
        data.target = Some(target);
        data.size = camera.size;
        data.variants = variants;
        slot.views_used += 1;
        Ok(())
    }
}
