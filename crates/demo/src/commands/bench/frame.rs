//! The device and the stage that the frame suite draws with.

use cuesta_benches::suites::{
    Settings,
    frame::{self, Screen, Shot, View},
};
use cuesta_mesher::Batch;
use cuesta_renderer::{Camera, Culling, Prop};
use serde_json::Value;

use crate::{
    cli::Options,
    commands::render::load,
    document::{self, Access},
    gpu::{self, Gpu, Instance, Offscreen},
    source::{Pose, Purpose},
    stage::Stage,
};

struct Hills {
    stage: Stage,
    offscreen: Offscreen,
    /// Those that have yet to be uploaded.
    models: Vec<Batch>,
}

impl View for Hills {
    fn still(&mut self, camera: &Camera, culling: Culling) -> anyhow::Result<Shot> {
        let usual = std::mem::replace(&mut self.stage.culling, culling);
        let shot = self.offscreen.draw(&self.stage, Vec::new(), camera);
        self.stage.culling = usual;
        shot.map(figures)
    }

    fn next_frame(&mut self, camera: &Camera, has_shadows: bool) -> anyhow::Result<Shot> {
        let reach = self.stage.shadow_distance;
        let batches = load(&mut self.stage, camera.position())?;
        self.stage.shadow_distance = if has_shadows { reach } else { 0.0 };
        let shot = self.offscreen.frame(&self.stage, batches, camera);
        self.stage.shadow_distance = reach;
        shot.map(figures)
    }

    fn cut_to(&mut self, camera: &Camera) -> anyhow::Result<()> {
        let mut batches = load(&mut self.stage, camera.position())?;
        batches.append(&mut self.models);
        self.offscreen.redraw_shadows();
        self.offscreen.draw(&self.stage, batches, camera).map(drop)
    }

    fn set_hours(&mut self, hours: f32) {
        self.stage.hours = hours;
    }

    fn set_props(&mut self, models: Vec<Batch>, props: Vec<Prop>) {
        self.models.extend(models);
        self.stage.props = props;
    }

    fn detail(&self) -> f64 {
        self.stage.engine.terrain().stats().detail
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
    let quality = gpu.quality(picture);
    let samples = gpu.samples(picture, quality)?;
    let screen = Screen {
        device: gpu.name.clone(),
        quality: format!("{quality:?}").to_lowercase(),
        samples: samples.as_raw(),
        size: picture.size.unwrap_or(if gpu.is_software() { [1280, 720] } else { [1920, 1080] }),
        fov: picture.fov,
    };
    let report = frame::run(settings, &screen, &|camera, distance| {
        let document = document::open("hills".as_ref(), options, Access::Read, Purpose::View)?;
        let eye = camera.position();
        let mut stage = Stage::new(document, eye, options, quality)?;
        stage.distance = distance;
        stage.restream()?;
        let ahead = camera.ray(screen.size.map(|pixels| pixels as f32 / 2.0));
        stage.look_through(Pose { eye, target: eye + ahead }, screen.fov, screen.size);
        let offscreen = Offscreen::new(&gpu, screen.size, samples, quality)?;
        let mut hills = Hills { stage, offscreen, models: Vec::new() };
        hills.cut_to(camera)?;
        Ok(Box::new(hills))
    })?;
    gpu.close().map(|()| report)
}
