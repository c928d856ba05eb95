//! What culling leaves of `hills`, and what frames cost with it and without.

use std::{sync::Arc, time::Duration};

use cuesta_renderer::{Camera, Culling};
use cuesta_terrain::{HeightSource, Hills};
use glam::{DVec3, dvec3};
use serde_json::{Value, json};

use crate::{
    cli::Options,
    commands::render::load,
    document::{self, Access},
    gpu::{Gpu, Instance, Offscreen, Shot},
    stage::Stage,
};

const WINDS: [DVec3; 4] =
    [dvec3(0.8, 0.0, 0.6), dvec3(-0.6, 0.0, 0.8), dvec3(-0.8, 0.0, -0.6), dvec3(0.6, 0.0, -0.8)];

struct Scene {
    size: [u32; 2],
    stage: Stage,
    offscreen: Offscreen,
    cameras: Vec<Camera>,
}

impl Scene {
    /// Level views to the four winds.
    fn new(
        gpu: &Arc<Gpu>,
        eye: DVec3,
        [distance, detail]: [f64; 2],
        options: &Options,
    ) -> anyhow::Result<Self> {
        let picture = &options.picture;
        let size =
            picture.size.unwrap_or(if gpu.is_software() { [1280, 720] } else { [1920, 1080] });
        let mut stage = Stage::new(
            document::open("hills".as_ref(), options, Access::Read)?,
            eye,
            options,
            false,
        )?;
        stage.distance = distance;
        stage.detail = detail;
        stage.restream()?;
        let cameras: Result<Vec<_>, _> = WINDS
            .iter()
            .map(|wind| Camera::looking_at(eye, eye + wind, picture.fov, size))
            .collect();
        let cameras = cameras?;
        let mut offscreen = Offscreen::new(gpu, size, gpu.samples(picture, true)?)?;
        let batches = load(&mut stage, eye)?;
        offscreen.draw(&stage, batches, &cameras[0])?;
        Ok(Self { size, stage, offscreen, cameras })
    }

    fn shots(&mut self, culling: Culling) -> anyhow::Result<Vec<Shot>> {
        self.stage.culling = culling;
        self.cameras
            .iter()
            .map(|camera| self.offscreen.draw(&self.stage, Vec::new(), camera))
            .collect()
    }

    /// Means over the four views.
    fn measure(&mut self) -> anyhow::Result<Value> {
        let culled = self.shots(Culling::ALL)?;
        let unculled = self.shots(Culling::NONE)?;
        let mean = |shots: &[Shot], figure: &dyn Fn(&Shot) -> f64| {
            shots.iter().map(figure).sum::<f64>() / 4.0
        };
        let ms =
            |time: fn(&Shot) -> Duration| mean(&culled, &|shot| 1e3 * time(shot).as_secs_f64());
        let count = |count: fn(&Shot) -> u64| mean(&culled, &|shot| count(shot) as f64);
        let resident = count(|s| s.stats.quads);
        let facing = count(|s| s.report.facing);
        let drawn = count(|s| s.report.drawn);
        let unculled_ms = mean(&unculled, &|shot| 1e3 * shot.time.as_secs_f64());
        Ok(json!({
            "draw_calls": culled[0].view.draw_calls(),
            "quads": resident,
            "in_frustum": count(|s| s.report.in_frustum) / resident,
            "facing": facing / resident,
            "drawn": drawn / resident,
            "occlusion_removes": 1.0 - drawn / facing,
            "same_picture": culled.iter().zip(&unculled).all(|(a, b)| a.image == b.image),
            "frame_ms": ms(|s| s.time),
            "unculled_frame_ms": unculled_ms,
            "speed": unculled_ms / ms(|s| s.time),
            "gpu_ms": {
                "occluders": ms(|s| s.report.times.occluders),
                "culling": ms(|s| s.report.times.culling),
                "opaque": ms(|s| s.report.times.opaque),
                "sky": ms(|s| s.report.times.sky),
                "translucent": ms(|s| s.report.times.translucent),
            },
        }))
    }

    /// Flies at 200 blocks a second and 60 frames a second, just over the trees. Every eighth frame is
    /// also drawn with no shadows.
    fn shadows(&mut self, hills: &Hills, frames: usize, fov: f32) -> anyhow::Result<Value> {
        let start = self.cameras[0].position();
        let reach = self.stage.shadow_distance;
        let mut with = 0.0;
        let mut without = 0.0;
        let mut in_maps = 0.0;
        for frame in 0..frames {
            let place = start + WINDS[0] * (frame as f64 * 200.0 / 60.0);
            let eye = place
                .with_y(f64::from(hills.height(place.x as i64, place.z as i64).max(0.0)) + 30.0);
            let camera = Camera::looking_at(eye, eye + WINDS[0], fov, self.size)?;
            let batches = load(&mut self.stage, eye)?;
            let shot = self.offscreen.frame(&self.stage, batches, &camera)?;
            with += 1e3 * shot.time.as_secs_f64() / frames as f64;
            in_maps += 1e3 * shot.report.times.shadows.as_secs_f64() / frames as f64;
            if frame % 8 == 4 {
                self.stage.shadow_distance = 0.0;
                without += 8e3
                    * self.offscreen.frame(&self.stage, Vec::new(), &camera)?.time.as_secs_f64()
                    / frames as f64;
                self.stage.shadow_distance = reach;
            }
        }
        Ok(
            json!({ "frames": frames, "detail": self.stage.detail, "frame_ms": with, "maps_ms": in_maps, "without_ms": without, "ratio": with / without }),
        )
    }

    fn recording_us(&mut self) -> anyhow::Result<f64> {
        Ok(self
            .shots(Culling::ALL)?
            .iter()
            .map(|shot| 1e6 * shot.recording.as_secs_f64())
            .fold(f64::MAX, f64::min))
    }
}

/// Of the dry places within 8 km, the one that lies deepest under the land 500 blocks round it.
fn valley(hills: &Hills, near: DVec3) -> [i64; 2] {
    let places = (0..63 * 63)
        .map(|i| [near.x as i64 + (i % 63 - 31) * 250, near.z as i64 + (i / 63 - 31) * 250]);
    let depth = |&[x, z]: &[i64; 2]| {
        let ring = (0..9)
            .filter(|&i| i != 4)
            .map(|i| hills.height(x + (i % 3 - 1) * 500, z + (i / 3 - 1) * 500));
        (ring.sum::<f32>() / 8.0 - hills.height(x, z)) as i32
    };
    places.filter(|&[x, z]| hills.height(x, z) > 2.0).max_by_key(depth).unwrap_or_default()
}

pub(super) fn run(options: &Options, rounds: usize) -> anyhow::Result<Value> {
    let gpu =
        Gpu::new(Instance::new(options.picture.validate, &[])?, options.picture.device.as_deref())?;
    let hills = Hills::new(options.world.seed, options.world.simd()?);
    let start = cuesta_terrain::fine_view(&hills).0;
    let standing_at = |[x, z]: [i64; 2]| {
        dvec3(x as f64 + 0.5, f64::from(hills.height(x, z).max(0.0)) + 2.2, z as f64 + 0.5)
    };
    let eye = standing_at([start.x as i64, start.z as i64]);
    let distance = options.world.distance.unwrap_or(32_768.0);
    let scene = |eye, distance, detail| {
        Scene::new(&gpu, eye, [distance, options.world.detail.unwrap_or(detail)], options)
    };
    let mut near = scene(eye, 256.0, 4.0)?;
    let mut far = scene(eye, distance, 4.0)?;
    let near_us = near.recording_us()?;
    let far_us = far.recording_us()?;
    // With less to draw in the view, the maps' fixed cost weighs more, so this flatters nothing.
    let flight_detail = if gpu.is_software() { 2.0 } else { 4.0 };
    let report = json!({
        "device": gpu.name,
        "standing": far.measure()?,
        "valley": scene(standing_at(valley(&hills, start)), distance, 4.0)?.measure()?,
        "recording": { "near_us": near_us, "far_us": far_us, "ratio": far_us / near_us },
        "shadows": scene(eye, distance, flight_detail)?.shadows(&hills, 16 * rounds, options.picture.fov)?,
    });
    drop((near, far));
    gpu.close().map(|()| report)
}
