//! What frames of `hills` cost: with culling and without, in a `flight` while the sun moves, and with `props`
//! that cannot be seen.

mod flight;
mod props;

use std::time::Duration;

use cuesta_mesher::Batch;
use cuesta_renderer::{Camera, Culling, Prop, Report};
use cuesta_terrain::{HeightSource, Hills};
use glam::{DVec3, dvec3};
use serde_json::{Value, json};

use super::Settings;

/// What is drawn with, and how.
#[derive(Clone, Debug)]
pub struct Screen {
    /// The name of the Vulkan device.
    pub device: String,
    /// The name of the preset.
    pub quality: String,
    /// The samples in a pixel.
    pub samples: u32,
    /// The size of a frame, in pixels.
    pub size: [u32; 2],
    /// The field of view, as [`Camera::looking_at`] takes it.
    pub fov: f32,
}

/// One frame, and what it took.
#[derive(Debug)]
pub struct Shot {
    /// The picture.
    pub pixels: Vec<u8>,
    /// From recording until the device had finished.
    pub time: Duration,
    /// The part of that spent on recording.
    pub recording: Duration,
    /// The draw calls of the view.
    pub draw_calls: u64,
    /// The quads on the device.
    pub quads: u64,
    /// What the device counted and timed.
    pub report: Report,
}

/// `hills`, streamed and drawn by a program that has a Vulkan device.
pub trait View {
    /// Draws what is loaded.
    fn still(&mut self, camera: &Camera, culling: Culling) -> anyhow::Result<Shot>;

    /// Loads all that the camera needs, and draws the next frame of a flight.
    fn next_frame(&mut self, camera: &Camera, has_shadows: bool) -> anyhow::Result<Shot>;

    /// Loads all that the camera needs, and brings every shadow map up to date.
    fn cut_to(&mut self, camera: &Camera) -> anyhow::Result<()>;

    /// Sets the time of day.
    fn set_hours(&mut self, hours: f32);

    /// Uploads models, and replaces the props.
    fn set_props(&mut self, models: Vec<Batch>, props: Vec<Prop>);

    /// The terrain's split factor.
    fn detail(&self) -> f64;
}

/// Makes a view that is loaded for a camera, to a distance, with the window's settings.
pub type NewView<'a> = &'a dyn Fn(&Camera, f64) -> anyhow::Result<Box<dyn View>>;

const WINDS: [DVec3; 4] =
    [dvec3(0.8, 0.0, 0.6), dvec3(-0.6, 0.0, 0.8), dvec3(-0.8, 0.0, -0.6), dvec3(0.6, 0.0, -0.8)];

struct Scene<'a> {
    screen: &'a Screen,
    view: Box<dyn View>,
    /// Level views to the four winds.
    cameras: Vec<Camera>,
}

impl Scene<'_> {
    fn shots(&mut self, culling: Culling) -> anyhow::Result<Vec<Shot>> {
        self.cameras.iter().map(|camera| self.view.still(camera, culling)).collect()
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
        let resident = count(|s| s.quads);
        let facing = count(|s| s.report.facing);
        let drawn = count(|s| s.report.drawn);
        let unculled_ms = mean(&unculled, &|shot| 1e3 * shot.time.as_secs_f64());
        Ok(json!({
            "draw_calls": culled[0].draw_calls,
            "quads": resident,
            "in_frustum": count(|s| s.report.in_frustum) / resident,
            "facing": facing / resident,
            "drawn": drawn / resident,
            "occlusion_removes": 1.0 - drawn / facing,
            "same_picture": culled.iter().zip(&unculled).all(|(a, b)| a.pixels == b.pixels),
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
    fn shadows(&mut self, hills: &Hills, frames: usize) -> anyhow::Result<Value> {
        let start = self.cameras[0].position();
        let mut with = 0.0;
        let mut without = 0.0;
        let mut in_maps = 0.0;
        for frame in 0..frames {
            let place = start + WINDS[0] * (frame as f64 * 200.0 / 60.0);
            let eye = place
                .with_y(f64::from(hills.height(place.x as i64, place.z as i64).max(0.0)) + 30.0);
            let camera =
                Camera::looking_at(eye, eye + WINDS[0], self.screen.fov, self.screen.size)?;
            let shot = self.view.next_frame(&camera, true)?;
            with += 1e3 * shot.time.as_secs_f64() / frames as f64;
            in_maps += 1e3 * shot.report.times.shadows.as_secs_f64() / frames as f64;
            if frame % 8 == 4 {
                without +=
                    8e3 * self.view.next_frame(&camera, false)?.time.as_secs_f64() / frames as f64;
            }
        }
        Ok(
            json!({ "frames": frames, "detail": self.view.detail(), "frame_ms": with, "maps_ms": in_maps, "without_ms": without, "ratio": with / without }),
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

/// Runs the suite.
pub fn run(settings: &Settings, screen: &Screen, new_view: NewView) -> anyhow::Result<Value> {
    let hills = Hills::new(settings.seed, settings.simd);
    let start = cuesta_terrain::fine_view(&hills).0;
    let standing_at = |[x, z]: [i64; 2]| {
        dvec3(x as f64 + 0.5, f64::from(hills.height(x, z).max(0.0)) + 2.2, z as f64 + 0.5)
    };
    let eye = standing_at([start.x as i64, start.z as i64]);
    let distance = settings.distance;
    let scene = |eye: DVec3, distance| -> anyhow::Result<Scene> {
        let camera = |wind| Camera::looking_at(eye, eye + wind, screen.fov, screen.size);
        let cameras = WINDS.into_iter().map(camera).collect::<Result<Vec<_>, _>>()?;
        Ok(Scene { screen, view: new_view(&cameras[0], distance)?, cameras })
    };
    let near_us = scene(eye, 256.0)?.recording_us()?;
    let mut far = scene(eye, distance)?;
    let far_us = far.recording_us()?;
    let standing = far.measure()?;
    let shadows = far.shadows(&hills, 8 * settings.rounds.div_ceil(4))?;
    drop(far);

    let (eye, target) = cuesta_terrain::fine_view(&hills);
    let route =
        flight::Route { screen, hills: &hills, eye, target, distance, frames: 4 * settings.rounds };
    let mut view = new_view(&route.camera(0)?, distance)?;
    let flight = flight::run(&route, &mut *view)?;
    let props = props::run(&route, &mut *view)?;
    let detail = view.detail();
    drop(view);
    Ok(json!({
        "device": screen.device,
        "quality": screen.quality,
        "size": format!("{}x{}", screen.size[0], screen.size[1]),
        "samples": screen.samples,
        "detail": detail,
        "standing": standing,
        "valley": scene(standing_at(valley(&hills, start)), distance)?.measure()?,
        "recording": { "near_us": near_us, "far_us": far_us, "ratio": far_us / near_us },
        "shadows": shadows,
        "flight": flight,
        "props": props,
    }))
}
