//! What 10,000 props cost when they are buried round the camera, and when they are beyond the fog.

use cuesta_mesher::{Batch, MeshOptions};
use cuesta_renderer::Prop;
use cuesta_terrain::HeightSource;
use cuesta_world::{Model, Registry};
use glam::{DVec3, IVec3};
use serde_json::{Value, json};

use super::{View, flight::Route};

/// They stand in a square of this many a side, this many blocks apart.
const SIDE: i32 = 100;
const SPACING: f64 = 8.0;
/// Each case flies this much of the route, in turn with the others.
const FRAMES: usize = 4;
const TURNS: usize = 2;

/// A ball with dents, of about a thousand quads.
fn model() -> anyhow::Result<Batch> {
    let registry = Registry::standard();
    let rock =
        registry.find("rock").ok_or_else(|| anyhow::anyhow!("the standard blocks have no rock"))?;
    let places =
        (0..12 * 12 * 12).map(|index| IVec3::new(index % 12, index / 12 % 12, index / 144) - 6);
    let blocks = places.filter(|place| place.length_squared() < 32 && place.element_sum() % 5 != 0);
    let model = Model::new(blocks.map(|place| (place.to_array().into(), rock)))?;
    Ok(Batch::from_model(0, &model, &registry, MeshOptions::new()))
}

fn square(centre: DVec3, height: impl Fn(DVec3) -> f64) -> Vec<Prop> {
    let offset = |index: i32| {
        IVec3::new(index % SIDE - SIDE / 2, 0, index / SIDE - SIDE / 2).as_dvec3() * SPACING
    };
    let places = (0..SIDE * SIDE).map(|index| centre + offset(index));
    places.map(|place| Prop::new(0, place.with_y(height(place)))).collect()
}

pub(super) fn run(route: &Route, view: &mut dyn View) -> anyhow::Result<Value> {
    let ahead = (route.target - route.eye).with_y(0.0).normalize();
    let under_ground =
        |place: DVec3| f64::from(route.hills.height(place.x as i64, place.z as i64)) - 40.0;
    let cases = [
        Vec::new(),
        square(route.eye, under_ground),
        square(route.eye + ahead * (route.distance + 1000.0), |_| 0.0),
    ];
    view.set_props(vec![model()?], Vec::new());

    let mut best_ms = [[f64::INFINITY; FRAMES]; 3];
    let mut drawn = 0;
    for _ in 0..TURNS {
        for (props, best_ms) in cases.iter().zip(&mut best_ms) {
            view.set_props(Vec::new(), props.clone());
            route.start(view)?;
            for (frame, best) in (1..).zip(best_ms) {
                let shot = route.fly(view, frame)?;
                *best = best.min(1e3 * shot.time.as_secs_f64());
                drawn = drawn.max(shot.report.props);
            }
        }
    }
    let [without, buried, in_fog] =
        best_ms.map(|frames| frames.iter().sum::<f64>() / FRAMES as f64);
    Ok(json!({
        "count": SIDE * SIDE,
        "drawn_max": drawn,
        "without_ms": without,
        "buried_ratio": buried / without,
        "beyond_fog_ratio": in_fog / without,
    }))
}
