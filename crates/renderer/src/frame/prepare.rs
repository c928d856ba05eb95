//! Preparing a view: its data, the shadows that are due, and its culling.
#![allow(unsafe_code, reason = "Vulkan calls")]

use ash::vk;

use super::State;
use crate::{
    error::{RenderError, Result},
    passes::{
        CASCADES, CameraSlot, Casters, CullQuery, CullRecorder, CullingBuffers, DepthPass,
        DrawRecorder, LIVE_CASCADES, Lighting, ShadowScene, Step, TableSizes, View, ViewSlot,
        cascade_radius, view_data,
    },
    scene::{Kind, KindSet, PropInstance},
    settings::{Camera, Culling, Shading},
};

/// The camera of each cascade that is to be drawn.
type ShadowCameras = [Option<Camera>; CASCADES];

impl State {
    /// # Safety
    /// As [`Renderer::cmd_prepare`](crate::Renderer::cmd_prepare).
    pub(crate) unsafe fn prepare(
        &mut self,
        cmd: vk::CommandBuffer,
        camera: &Camera,
        casters: Casters,
    ) -> Result<View> {
        let frame = self.frame.filter(|_| self.blocks.is_some()).ok_or(RenderError::NoFrame)?;
        self.check_size(camera)?;
        let occluder_pass = self.occluder_pass()?;
        let mut view = self.reserve_view(frame, camera, occluder_pass)?;
        self.fill_view(&view, camera)?;
        let shadow_cameras = self.plan_shadows(&view, camera, casters.is_some());
        self.write_uniforms(&view, camera, &shadow_cameras);

        let draws = self.recorder(cmd, &view, self.pipelines())?;
        view.calls = draw_calls(&draws);
        let culling = CullRecorder {
            context: &self.context,
            layouts: &self.layouts,
            pipelines: &self.cull_pipelines,
            buffers: draws.culling,
            view: draws.view,
            sizes: TableSizes::of(&self.meshes),
            cmd,
        };
        let queries = &draws.view.queries;
        // SAFETY: the caller's promise, and the view has just been written and bound.
        unsafe {
            queries.reset(cmd);
            if shadow_cameras.iter().any(Option::is_some) {
                queries.time(cmd, Step::Shadows, || {
                    self.shadows.record(draws, &culling, &shadow_cameras, casters)
                });
            }
            self.cull(draws, &culling, occluder_pass.map(|pass| &self.occluder_passes[pass]));
        }
        Ok(view)
    }

    fn check_size(&self, camera: &Camera) -> Result<()> {
        let [width, height] = camera.size;
        let limits = &self.context.limits;
        if width > limits.max_framebuffer_width || height > limits.max_framebuffer_height {
            return Err(RenderError::Camera("its picture is larger than the device allows"));
        }
        Ok(())
    }

    /// Which pass draws the occluders of the current target, if any are drawn. It is made on first use.
    fn occluder_pass(&mut self) -> Result<Option<usize>> {
        let target = self.pipelines().target;
        let is_possible =
            self.context.limits.sampled_image_depth_sample_counts.contains(target.samples);
        if !self.settings.culling.occlusion || !is_possible || self.meshes.quads == 0 {
            return Ok(None);
        }
        let fits = |pass: &DepthPass| pass.pipelines.target.has_same_depth_samples(&target);
        if !self.occluder_passes.iter().any(fits) {
            let pass = DepthPass::new(&self.context, &self.layouts, target.samples, target.depth)?;
            self.occluder_passes.push(pass);
        }
        Ok(self.occluder_passes.iter().position(fits))
    }

    /// How many cascades the current look and target use.
    fn cascades(&self) -> usize {
        let look = &self.settings.look;
        let is_lit = matches!(look.shading, Shading::Shaded | Shading::Levels)
            && !self.pipelines().target.colors().is_empty();
        if !self.shadows.is_on || !is_lit {
            return 0;
        }
        let reach = look.shadow_distance.min(look.fog_end);
        let start = |cascade: usize| cascade.checked_sub(1).map_or(0.0, cascade_radius);
        (0..CASCADES).take_while(|&cascade| reach > start(cascade)).count()
    }

    /// Makes sure of the memory for the frame's next view.
    fn reserve_view(
        &mut self,
        frame: u64,
        camera: &Camera,
        occluder_pass: Option<usize>,
    ) -> Result<View> {
        let slot = self.slot_of(frame);
        let slot = &mut self.slots[slot];
        let index = slot.views_used;
        if index == slot.views.len() {
            slot.views.push(ViewSlot::new(&self.context, &self.layouts)?);
        }
        if index == self.culling_buffers.len() {
            self.culling_buffers.push(CullingBuffers::default());
        }
        let buffers = &mut self.culling_buffers[index];
        buffers.fit(
            &self.context,
            TableSizes::of(&self.meshes),
            camera.size,
            &mut slot.deletion_queue,
        )?;
        if let Some(pass) = occluder_pass {
            buffers.fit_occluders(
                &self.occluder_passes[pass],
                camera.size,
                &mut slot.deletion_queue,
            )?;
        }
        Ok(View { frame, index, calls: 0 })
    }

    /// Writes a view's props and marks, and binds what it reads. Only then does it count as used.
    fn fill_view(&mut self, view: &View, camera: &Camera) -> Result<()> {
        let settings = &self.settings;
        let target = self.pipelines().target;
        let shows_grid_box = settings.look.shading != Shading::Albedo && self.grid_box.is_some();
        let table = settings.table.filter(|_| shows_grid_box);
        let grid_box = table.and_then(|table| PropInstance::new(&table.as_prop(), camera));
        // What is just out of sight may still cast a shadow into it.
        let margin = if self.cascades() > 0 { cascade_radius(LIVE_CASCADES - 1) } else { 0.0 };
        let blocks = self.blocks.as_ref().ok_or(RenderError::NoFrame)?;

        let slot = self.slot_of(view.frame);
        let slot = &mut self.slots[slot];
        let data = &mut slot.views[view.index];
        data.props.build(&settings.props, &self.meshes, camera, margin, grid_box);
        data.write(&self.context, settings.overlay.as_ref())?;
        data.bind(blocks, &self.meshes, &self.culling_buffers[view.index], &self.shadows);
        data.has_grid_box = grid_box.is_some();
        data.target = Some(target);
        data.size = camera.size;
        data.is_plain = settings.look.is_plain() && settings.overlay.is_none();
        slot.views_used += 1;
        Ok(())
    }

    fn plan_shadows(&mut self, view: &View, camera: &Camera, has_casters: bool) -> ShadowCameras {
        let cascades = self.cascades();
        let props = &self.slots[self.slot_of(view.frame)].views[view.index].props;
        let scene = ShadowScene {
            eye: camera.position(),
            to_sun: self.settings.look.to_light(),
            frame: view.frame,
            mesh_revision: self.meshes.revision,
            has_moving_casters: has_casters || props.cast_shadows(),
        };
        self.shadows.plan(cascades, scene)
    }

    fn write_uniforms(&mut self, view: &View, camera: &Camera, shadow_cameras: &ShadowCameras) {
        let settings = &self.settings;
        let sizes = TableSizes::of(&self.meshes);
        let target = self.pipelines().target;
        let shadow_target = self.shadows.pass.pipelines.target;
        let lighting = Lighting::new(&settings.look, camera, &self.shadows, self.cascades());

        let slot = self.slot_of(view.frame);
        let data = &mut self.slots[slot].views[view.index];
        data.write_lighting(lighting);
        let mut main = view_data(camera, settings, target, sizes);
        main.daylight_at_eye =
            self.meshes.lights.at(camera.position()).map_or(1.0, |light| light.x);
        data.write_camera(CameraSlot::Main, main);
        for (cascade, camera) in shadow_cameras.iter().enumerate() {
            if let Some(camera) = camera {
                let uniforms = view_data(camera, settings, shadow_target, sizes);
                data.write_camera(CameraSlot::Cascade(cascade), uniforms);
            }
        }
    }

    /// Builds the Hi-Z, if there is a pass for its occluders, and then selects what the view draws.
    ///
    /// # Safety
    /// The command buffer is recording outside a pass.
    unsafe fn cull(&self, draws: DrawRecorder, culling: &CullRecorder, pass: Option<&DepthPass>) {
        let cmd = draws.cmd;
        let queries = &draws.view.queries;
        let tests = Culling { occlusion: pass.is_some(), ..self.settings.culling };
        // SAFETY: the caller's promise.
        unsafe {
            culling.bind_camera(CameraSlot::Main);
            if let Some(pass) = pass
                && let Some(image) = &draws.culling.occluders
            {
                let draws = DrawRecorder { pipelines: &pass.pipelines, ..draws };
                queries.time(cmd, Step::Occluders, || {
                    culling.select(CullQuery::occluders());
                    pass.record(cmd, image, 0, || {
                        draws.bind_view();
                        draws.draw_meshlets(KindSet::occluders());
                    });
                    culling.build_hi_z(image);
                });
            }
            queries.time(cmd, Step::Culling, || culling.select(CullQuery::view(tests)));
            queries.copy_counters(&self.context, cmd, draws.culling.work());
        }
    }
}

/// Those of the opaque and translucent passes.
fn draw_calls(draws: &DrawRecorder) -> usize {
    let indirect: usize = Kind::all().map(|kind| draws.meshes.draws(kind).count()).sum();
    indirect + draws.view.props.calls.len() + usize::from(draws.view.has_grid_box)
}
