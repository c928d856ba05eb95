//! Finds an arch to look at, from the sea, with islands in the sky behind it.

use cuesta_world::{
    Samples,
    glam::{DVec2, DVec3, dvec3},
};

use super::plan::{Plan, Planner};

/// The search runs on a map of this many samples a side, centred on the origin.
const SIDE: usize = 512;
const SPACING: f64 = 16.0;
const CORNER: f64 = -(SIDE as f64 / 2.0) * SPACING;
/// How far from the arch the eye is, and how high.
const DISTANCE: f64 = 340.0;
const EYE_HEIGHT: f64 = 160.0;

struct Map<'a> {
    planner: &'a Planner,
    plan: Plan,
}

/// An eye and a target.
pub(super) fn find(planner: &Planner) -> (DVec3, DVec3) {
    let samples = Samples { origin: [CORNER as i64; 2], spacing: SPACING as u32, size: [SIDE; 2] };
    let map = Map { planner, plan: planner.plan(samples, samples.spacing) };
    let arches = (0..SIDE * SIDE).filter(|&index| map.is_an_arch(index));
    let arches = arches
        .map(|index| DVec2::new((index % SIDE) as f64, (index / SIDE) as f64) * SPACING + CORNER);
    let directions = (0..25)
        .filter_map(|i| DVec2::new(f64::from(i % 5 - 2), f64::from(i / 5 - 2)).try_normalize());
    // The noon sun is in the south, which is +z, and should light the cliffs that face the eye.
    let directions = directions.filter(|ahead| ahead.y < -0.4);
    let views = arches.flat_map(|arch| directions.clone().map(move |ahead| (arch, ahead)));
    let scored = views.filter_map(|(arch, ahead)| Some((map.score(arch, ahead)?, arch, ahead)));
    let Some((_, arch, ahead)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return (dvec3(0.0, 460.0, 0.0), dvec3(0.0, 260.0, -1000.0));
    };
    let eye = (arch - ahead * DISTANCE).round();
    let eye = dvec3(eye.x, EYE_HEIGHT, eye.y);
    (eye, eye + dvec3(ahead.x, -0.03, ahead.y) * 1000.0)
}

impl Map<'_> {
    fn is_an_arch(&self, index: usize) -> bool {
        let plan = &self.plan;
        plan.mainland[index] < -30.0
            && plan.inland[index] > 14.0
            && plan.from_tunnel[index] < 7.0
            && plan.top[index] > 80.0
    }

    /// The sample nearest to a place. `None` is off the map.
    fn index(&self, place: DVec2) -> Option<usize> {
        let [x, z] = ((place - CORNER) / SPACING).round().to_array();
        let is_on_map = [x, z].iter().all(|it| (0.0..SIDE as f64).contains(it));
        is_on_map.then(|| z as usize * SIDE + x as usize)
    }

    /// The height of the rock at a place, tunnels aside, or 0 over the sea.
    fn height(&self, place: DVec2) -> Option<f64> {
        let index = self.index(place)?;
        Some(if self.plan.inland[index] > 0.0 { self.plan.top[index].max(0.0).into() } else { 0.0 })
    }

    fn score(&self, arch: DVec2, ahead: DVec2) -> Option<f64> {
        let eye = arch - ahead * DISTANCE;
        let along = |steps: i32, aside: f64| {
            self.height(eye + (ahead + ahead.perp() * aside) * SPACING * f64::from(steps))
        };
        // The way to the arch is clear, and so is the way through it.
        let mut score = 0.0;
        for steps in (4..=18).chain(25..32) {
            if along(steps, 0.0)? > 0.0 {
                return None;
            }
        }
        for beyond in [-24.0, 24.0] {
            score -= f64::from(self.plan.from_tunnel[self.index(arch + ahead * beyond)?]) / 5.0;
        }
        // It stands on two legs.
        for leg in [-60.0, 60.0].map(|aside| arch + ahead.perp() * aside) {
            let stands = self.height(leg)? > 0.0 && self.plan.from_tunnel[self.index(leg)?] > 42.0;
            score += if stands { 2.5 } else { 0.0 };
        }
        for aside in [-0.8, -0.4, 0.4, 0.8] {
            // Open water is wanted, most of all in front.
            for steps in (2..60).step_by(4) {
                score += along(steps, aside)? * if steps < 20 { -0.006 } else { -0.0004 };
            }
        }
        for island in self.planner.islands_near(eye.as_i64vec2().into()) {
            let to = DVec2::from(island.centre.map(|it| it as f64)) - eye;
            let depth = to.dot(ahead);
            if to.length() < 2.5 * f64::from(island.radius) {
                return None;
            } else if depth > 450.0
                && f64::from(island.rim) - EYE_HEIGHT < 0.4 * depth
                && to.perp_dot(ahead).abs() < 0.75 * depth
            {
                score += 24.0 * f64::from(island.radius) / depth;
            }
        }
        Some(score + self.height(arch)?.min(100.0) / 30.0)
    }
}
