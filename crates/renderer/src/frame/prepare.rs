//! Preparing a view: its data, the shadows that are due, and its culling.
#![allow(unsafe_code, reason = "Vulkan calls")]

use ash::vk;

use crate::{
    Camera, Cascade, Culling, Lighting, Pass, RenderError, Shading, Target, View,
    clusters::Kind,
    culling::{Culler, OCCLUDERS, Sizes, Workspace},
    depth_pass::DepthPass,
    error::Result,
    report::Timed,
    shadows::{self, CASCADES, LIVE_CASCADES},
    shared::Push,
    state::State,
    uniforms,
    views::{Painter, ViewSlot},
};

/// Draws a host's own objects into a shadow map.
pub(crate) type Casters<'a> = Option<&'a mut dyn FnMut(Cascade)>;

impl State {
    /// The pass for the occluders of the current target, made on first use, if the device can.
    fn occluder_pass(&mut self) -> Result<Option<usize>> {
        let Target { samples, depth, .. } = self.pipelines().target;
        let is_possible = self.context.limits.sampled_image_depth_sample_counts.contains(samples);
        if !self.settings.culling.occlusion || !is_possible || self.meshes.quads == 0 {
            return Ok(None);
        }
        let fits = |pass: &DepthPass| {
            (pass.pipelines.target.samples, pass.pipelines.target.depth) == (samples, depth)
        };
        if !self.depth_passes.iter().any(fits) {
            self.depth_passes.push(DepthPass::new(&self.context, &self.layouts, samples, depth)?);
        }
        Ok(self.depth_passes.iter().position(fits))
    }

    /// How many cascades the current look and target use.
    fn cascades(&self) -> usize {
        let look = &self.settings.look;
        let is_lit = matches!(look.shading, Shading::Shaded | Shading::Levels)
            && !self.pipelines().target.colors().is_empty();
        let reach =
            if self.shadows.is_on && is_lit { look.shadow_distance.min(look.fog_end) } else { 0.0 };
        (0..CASCADES)
            .take_while(|&cascade| reach > cascade.checked_sub(1).map_or(0.0, shadows::radius))
            .count()
    }

    /// # Safety
    /// As [`Renderer::cmd_prepare`](crate::Renderer::cmd_prepare).
    pub(crate) unsafe fn prepare(
        &mut self,
        cmd: vk::CommandBuffer,
        camera: &Camera,
        casters: Casters,
    ) -> Result<View> {
        let frame = self.frame.filter(|_| self.blocks.is_some()).ok_or(RenderError::NoFrame)?;
        let limits = &self.context.limits;
        if camera.size[0] > limits.max_framebuffer_width
            || camera.size[1] > limits.max_framebuffer_height
        {
            return Err(RenderError::Camera("its picture is larger than the device allows"));
        }
        let (occluder_pass, slot) = (self.occluder_pass()?, self.slot(frame));
        let (target, cascades) = (self.pipelines().target, self.cascades());
        let Self { context, layouts, meshes, settings, shadows, .. } = self;
        let (slot, sizes) = (&mut self.slots[slot], Sizes::of(meshes));
        let index = slot.views_used;
        if index == slot.views.len() {
            slot.views.push(ViewSlot::new(context, layouts)?);
        }
        self.workspaces.resize_with(self.workspaces.len().max(index + 1), Workspace::default);
        let (view, workspace) = (&mut slot.views[index], &mut self.workspaces[index]);
        workspace.fit(
            context,
            sizes,
            (camera.size, occluder_pass.map(|pass| &self.depth_passes[pass])),
            &mut slot.trash,
        )?;

        let table = settings
            .table
            .filter(|_| settings.look.shading != Shading::Albedo && self.table.is_some());
        let table = table.and_then(|table| table.as_prop().placed(camera));
        // What is just out of sight may still cast a shadow into it.
        let margin = if cascades > 0 { shadows::radius(LIVE_CASCADES - 1) } else { 0.0 };
        view.props.build(&settings.props, meshes, (camera, margin), table);
        view.write(context, settings.overlay.as_ref())?;
        view.bind(self.blocks.as_ref().ok_or(RenderError::NoFrame)?, meshes, workspace, shadows);
        (view.has_table, view.target, view.size) = (table.is_some(), Some(target), camera.size);
        view.is_plain = settings.look.is_plain() && settings.overlay.is_none();
        slot.views_used += 1;

        // The first view of a frame that has shadows is the one that they follow.
        let is_first = cascades > 0 && self.shadowed_frame.replace(frame) != Some(frame);
        let revision = (meshes.revision, casters.is_some() || view.props.cast_shadows());
        let due = shadows.plan(
            if is_first { cascades } else { 0 },
            camera.position(),
            settings.look.to_light(),
            frame,
            revision,
        );
        let suns: [_; CASCADES] = std::array::from_fn(|cascade| {
            shadows.camera(cascade, camera.position()).filter(|_| due[cascade])
        });
        view.write_lighting(Lighting::new(&settings.look, camera, shadows, cascades));
        view.write_camera(0, uniforms::of(camera, settings, target, sizes));
        for (number, sun) in
            (1..).zip(&suns).filter_map(|(number, sun)| Some((number, sun.as_ref()?)))
        {
            view.write_camera(
                number,
                uniforms::of(sun, settings, shadows.pass.pipelines.target, sizes),
            );
        }

        let cluster_calls: usize =
            Kind::ALL.into_iter().map(|kind| meshes.calls(kind).count()).sum();
        let view = View {
            frame,
            index,
            calls: cluster_calls + view.props.calls.len() + usize::from(view.has_table),
        };
        let painter = self.painter(cmd, &view, &self.shadows.pass.pipelines)?;
        let culler = Culler {
            context: &self.context,
            layouts: &self.layouts,
            workspace: painter.workspace,
            sizes,
            cmd,
        };
        // SAFETY: the caller's promise, and the view has just been written and bound.
        unsafe {
            painter.view.meter.reset(cmd);
            if due.contains(&true) {
                painter.view.meter.time(cmd, Timed::Shadows, || {
                    self.draw_shadows(painter, &culler, &suns, casters)
                });
            }
            self.cull(painter, &culler, occluder_pass.map(|pass| &self.depth_passes[pass]));
        }
        Ok(view)
    }

    unsafe fn draw_shadows(
        &self,
        painter: Painter,
        culler: &Culler,
        suns: &[Option<Camera>],
        mut casters: Casters,
    ) {
        for (cascade, sun) in
            suns.iter().enumerate().filter_map(|(cascade, sun)| Some((cascade, sun.as_ref()?)))
        {
            let painter = Painter { camera: 1 + cascade as u32, size: sun.size, ..painter };
            // The finest tiles, round the camera, are far smaller than a far cascade's texels.
            let beyond = if cascade > 2 { shadows::radius(cascade) / 16.0 } else { 0.0 };
            // SAFETY: the command buffer is recording outside a pass.
            unsafe {
                painter.bind_for_culling();
                culler.select(Push {
                    beyond,
                    ..Culling { occlusion: false, ..Culling::ALL }.of(false)
                });
                self.shadows.pass.record(painter.cmd, &self.shadows.image, cascade, || {
                    painter.begin();
                    painter.clusters(|kind| !kind.is_translucent());
                    if cascade < LIVE_CASCADES {
                        painter.props(Pass::Opaque);
                        casters.iter_mut().for_each(|draw| draw(Cascade { to_clip: sun.to_clip }));
                    }
                });
            }
        }
    }

    unsafe fn cull(&self, painter: Painter, culler: &Culler, pass: Option<&DepthPass>) {
        let (cmd, meter) = (painter.cmd, &painter.view.meter);
        // SAFETY: `cmd` is recording outside a pass.
        unsafe {
            painter.bind_for_culling();
            if let Some((pass, image)) = pass.zip(painter.workspace.occluders.as_ref()) {
                let painter = Painter { pipelines: &pass.pipelines, ..painter };
                meter.time(cmd, Timed::Occluders, || {
                    culler.select(OCCLUDERS);
                    pass.record(cmd, image, 0, || {
                        painter.begin();
                        painter.clusters(|kind| OCCLUDERS.kinds >> kind as u32 & 1 == 1);
                    });
                    culler.build_pyramid(image);
                });
            }
            let culling = Culling { occlusion: pass.is_some(), ..self.settings.culling };
            meter.time(cmd, Timed::Culling, || culler.select(culling.of(true)));
            meter.copy_counters(&self.context, cmd, painter.workspace.work());
        }
    }
}
