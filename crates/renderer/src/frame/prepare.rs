//! Preparing a view: its uniforms, the shadows that are due, its reflection, and its culling.
#![allow(unsafe_code, reason = "Vulkan calls")]

use ash::vk;
use cuesta_layout::view;

use super::{State, plan::Plan};
use crate::{
    error::Result,
    gpu::shader_data::ViewData,
    passes::{
        CameraSlot, Casters, CullQuery, CullRecorder, DrawRecorder, Lighting, OffscreenPass,
        ShadowScene, Step, Variants, View, view_data,
    },
    scene::KindSet,
    settings::{Camera, Culling},
};

/// The far shadow maps may draw this share of what the view does, in each frame.
const SHADOW_SHARE: f32 = 0.1;
/// But always so many quads.
const LEAST_SHADOW_QUADS: f32 = 20_000.0;

impl State {
    /// # Safety
    /// As [`Renderer::cmd_prepare`](crate::Renderer::cmd_prepare).
    pub(crate) unsafe fn prepare(
        &mut self,
        cmd: vk::CommandBuffer,
        camera: &Camera,
        casters: Casters,
    ) -> Result<View> {
        let plan = self.plan_view(camera, casters.is_some())?;
        self.plan_shadows(&plan, camera, casters.is_some());
        self.write_uniforms(&plan, camera);
        let knows_hidden = self.note_hidden_bits(&plan);
        // SAFETY: the caller's promise.
        unsafe { self.shadows.make_readable(&self.context, cmd) };

        let draws = self.recorder(cmd, &plan.view, self.pipelines())?;
        let culling = CullRecorder {
            context: &self.context,
            layouts: &self.layouts,
            pipelines: &self.cull_pipelines,
            memory: draws.memory,
            view: draws.view,
            camera: CameraSlot::Main,
            cmd,
        };
        let pass = |index: usize| &self.offscreen_passes[index].1;
        let queries = &draws.view.queries;
        let tests = Culling { occlusion: plan.occluder_pass.is_some(), ..self.settings.culling };
        let query = CullQuery::view(tests, draws.variants);
        // SAFETY: the caller's promise, and the view has just been written and bound.
        unsafe {
            queries.reset(cmd);
            culling.begin();
            if self.shadows.has_jobs() {
                queries.time(cmd, Step::Shadows, || {
                    self.shadows.record(draws, culling, camera.position(), casters)
                });
            }
            if let Some((index, mirror)) = plan.reflection {
                queries.time(cmd, Step::Reflection, || mirror.record(pass(index), draws, culling));
            }
            if let Some(index) = plan.occluder_pass {
                queries.time(cmd, Step::Occluders, || {
                    draw_occluders(pass(index), draws, culling, knows_hidden)
                });
            }
            queries.time(cmd, Step::Culling, || {
                culling.select(query);
                culling.select_props(query);
            });
            queries.copy_counters(&self.context, cmd, draws.memory.work());
        }
        Ok(View { calls: draws.draw_calls(), ..plan.view })
    }

    fn plan_shadows(&mut self, plan: &Plan, camera: &Camera, has_host_casters: bool) {
        let settings = &self.settings;
        let last_drawn = self.reports.get(plan.view.index).map_or(0, |report| report.drawn);
        let has_props = settings.has_solid_props();
        self.shadows.plan(&ShadowScene {
            meshes: &self.meshes,
            frame: plan.view.frame,
            eye: camera.position(),
            sun: settings.look.to_sun,
            to_light: settings.look.to_light(),
            cascades: plan.cascades,
            budget: (SHADOW_SHARE * last_drawn as f32).max(LEAST_SHADOW_QUADS),
            casters_revision: settings.casters_revision
                + if has_props { self.meshes.models_revision } else { 0 },
            has_props,
            has_host_casters,
        });
    }

    fn write_uniforms(&mut self, plan: &Plan, camera: &Camera) {
        let eye = camera.position();
        let host_target = self.pipelines().target;
        let slot = self.slot_of(plan.view.frame);
        let data = &mut self.slots[slot].views[plan.view.index];
        data.write_lighting(Lighting::new(
            &self.settings.look,
            camera,
            &self.shadows,
            plan.cascades,
        ));

        let work = data.work_layout;
        let atlas_side = self.blocks.as_ref().map_or(1.0, |blocks| blocks.atlas.side as f32);
        let daylight_at_eye = self.meshes.lights.at(eye).map_or(1.0, |light| light.x);
        let uniforms = |camera: &Camera, target| ViewData {
            work,
            atlas_side,
            shadow_reads: self.effort.shadow_reads,
            shadow_texel: 1.0 / self.shadows.size() as f32,
            daylight_at_eye,
            ..view_data(camera, &self.settings, target)
        };
        for (slot, camera) in self.shadows.cameras(eye) {
            data.write_camera(slot, uniforms(&camera, self.shadows.pass.pipelines.target));
        }
        let mut main = uniforms(camera, host_target);
        if let Some((pass, mirror)) = plan.reflection {
            main.flags |= view::HAS_REFLECTION;
            main.mirror_y = (mirror.height - eye.y) as f32;
            let mut mirrored =
                uniforms(&mirror.camera, self.offscreen_passes[pass].1.pipelines.target);
            mirrored.flags = view::MIRRORED;
            mirrored.marker = [0.0; 4];
            mirrored.mirror_y = -main.mirror_y;
            mirrored.lighting_y = 2.0 * main.mirror_y;
            data.write_camera(CameraSlot::Mirrored, mirrored);
        }
        data.write_camera(CameraSlot::Main, main);
    }

    /// Notes where this view will leave its hidden bits. Returns whether the last one left them there too.
    fn note_hidden_bits(&mut self, plan: &Plan) -> bool {
        let layout = self.slots[self.slot_of(plan.view.frame)].views[plan.view.index].work_layout;
        let words = [layout.hidden_bits_start, layout.prop_bits_start];
        self.view_memory[plan.view.index].hidden_bits.replace(words) == Some(words)
    }
}

/// Draws the nearest solid meshlets, and builds the Hi-Z from them.
///
/// # Safety
/// The command buffer is recording outside a pass, and the view has an image for this one.
unsafe fn draw_occluders(
    pass: &OffscreenPass,
    draws: DrawRecorder,
    culling: CullRecorder,
    knows_hidden: bool,
) {
    let Some(image) = &draws.memory.occluders else { return };
    let draws = DrawRecorder { pipelines: &pass.pipelines, variants: Variants::FULL, ..draws };
    // Props that are a good part of the scene are worth all the terrain that could hide them.
    let props = &draws.view.props;
    let reach = if props.quads > draws.meshes.quads / 16 { props.reach + 48.0 } else { 0.0 };
    // SAFETY: the caller's promise, and the draws are within the pass of their pipelines.
    unsafe {
        culling.select(CullQuery::occluders(reach, knows_hidden));
        pass.record(draws.cmd, image.whole(), || {
            draws.bind_view();
            draws.draw_meshlets(KindSet::occluders());
        });
        culling.build_hi_z(image);
    }
}
