//! A flight from the first view while the sun moves, timed frame by frame.

use cuesta_renderer::Camera;
use cuesta_terrain::{HeightSource, Hills};
use glam::DVec3;
use serde_json::{Value, json};

use super::{Screen, Shot, View};

/// At 60 frames a second, these are 200 blocks and half an hour a second.
const BLOCKS_PER_FRAME: f64 = 200.0 / 60.0;
const HOURS_PER_FRAME: f32 = 0.5 / 60.0;
const FIRST_HOUR: f32 = 14.5;
/// Each frame's best of these counts, after one more as a warm-up.
const FLIGHTS: usize = 3;

pub(super) struct Route<'a> {
    pub(super) screen: &'a Screen,
    pub(super) hills: &'a Hills,
    pub(super) eye: DVec3,
    pub(super) target: DVec3,
    /// How far the view reaches.
    pub(super) distance: f64,
    pub(super) frames: usize,
}

impl Route<'_> {
    /// It flies level, and climbs only to clear the trees.
    pub(super) fn camera(&self, frame: usize) -> anyhow::Result<Camera> {
        let ahead = self.target - self.eye;
        let place = self.eye + ahead.with_y(0.0).normalize() * (frame as f64 * BLOCKS_PER_FRAME);
        let ground = f64::from(self.hills.height(place.x as i64, place.z as i64));
        let eye = place.with_y(place.y.max(ground + 30.0));
        Ok(Camera::looking_at(eye, eye + ahead, self.screen.fov, self.screen.size)?)
    }

    /// Goes to the start, and leaves nothing there to upload or to draw again. That is a cut, and is not timed.
    pub(super) fn start(&self, view: &mut dyn View) -> anyhow::Result<()> {
        let camera = self.camera(0)?;
        view.set_hours(FIRST_HOUR);
        view.cut_to(&camera)
    }

    pub(super) fn fly(&self, view: &mut dyn View, frame: usize) -> anyhow::Result<Shot> {
        view.set_hours(FIRST_HOUR + frame as f32 * HOURS_PER_FRAME);
        view.next_frame(&self.camera(frame)?, true)
    }
}

pub(super) fn run(route: &Route, view: &mut dyn View) -> anyhow::Result<Value> {
    let mut best_ms = vec![f64::INFINITY; route.frames];
    let mut view_quads = 0;
    let mut shadow_quads = 0;
    for flight in 0..=FLIGHTS {
        route.start(view)?;
        for (frame, best) in (1..).zip(&mut best_ms) {
            let shot = route.fly(view, frame)?;
            if flight > 0 {
                *best = best.min(1e3 * shot.time.as_secs_f64());
                view_quads = view_quads.max(shot.report.drawn);
                shadow_quads = shadow_quads.max(shot.report.in_shadows);
            }
        }
    }
    best_ms.sort_by(f64::total_cmp);
    let median = best_ms[route.frames / 2];
    let max = best_ms[route.frames - 1];
    Ok(json!({
        "frames": route.frames,
        "frame_ms_median": median,
        "frame_ms_max": max,
        "max_over_median": max / median,
        "view_quads_max": view_quads,
        "shadow_quads_max": shadow_quads,
    }))
}
