//! The device and the stage that the frame suite draws with.

use cuesta_benches::suites::{
    Settings,
    frame::{self, Screen, Shot, View},
};
use cuesta_renderer::{Camera, Culling};
use serde_json::Value;

use crate::{
    cli::Options,
    commands::render::load,
    document::{self, Access},
    gpu::{self, Gpu, Instance, Offscreen},
    source::Purpose,
    stage::Stage,
};

struct Hills {
    stage: Stage,
    offscreen: Offscreen,
}

impl View for Hills {
    fn still(&mut self, camera: &Camera, culling: Culling) -> anyhow::Result<Shot> {
        self.stage.culling = culling;
        self.offscreen.draw(&self.stage, Vec::new(), camera).map(figures)
    }

    fn next_frame(&mut self, camera: &Camera, has_shadows: bool) -> anyhow::Result<Shot> {
        let reach = self.stage.shadow_distance;
        let batches = load(&mut self.stage, camera.position())?;
        self.stage.shadow_distance = if has_shadows { reach } else { 0.0 };
        let shot = self.offscreen.frame(&self.stage, batches, camera);
        self.stage.shadow_distance = reach;
        shot.map(figures)
    }
}

fn figures(shot: gpu::Shot) -> Shot {
    Shot {
        time: shot.time,
        recording: shot.recording,
        draw_calls: shot.view.draw_calls() as u64,
        quads: shot.stats.quads,
        report: shot.report,
        pixels: shot.image.into_raw(),
    }
}

pub(super) fn run(settings: &Settings, options: &Options) -> anyhow::Result<Value> {
    let picture = &options.picture;
    let gpu = Gpu::new(Instance::new(picture.validate, &[])?, picture.device.as_deref())?;
    let screen = Screen {
        device: gpu.name.clone(),
        is_software: gpu.is_software(),
        size: picture.size.unwrap_or(if gpu.is_software() { [1280, 720] } else { [1920, 1080] }),
        fov: picture.fov,
        detail: options.world.detail,
    };
    let report = frame::run(settings, &screen, &|camera, distance, detail| {
        let document = document::open("hills".as_ref(), options, Access::Read, Purpose::View)?;
        let mut stage = Stage::new(document, camera.position(), options, false)?;
        stage.distance = distance;
        stage.detail = detail;
        stage.restream()?;
        let mut offscreen = Offscreen::new(&gpu, screen.size, gpu.samples(picture, true)?)?;
        let batches = load(&mut stage, camera.position())?;
        offscreen.draw(&stage, batches, camera)?;
        Ok(Box::new(Hills { stage, offscreen }))
    })?;
    gpu.close().map(|()| report)
}
