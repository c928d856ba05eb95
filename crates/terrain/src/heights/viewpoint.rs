//! Finds somewhere worth starting.

use cuesta_world::{
    Samples,
    glam::{DVec2, DVec3, dvec2},
};

use super::HeightSource;

/// The search runs on a coarse map of this many samples a side, centred on the origin.
const SIDE: usize = 256;
/// The blocks between its samples.
const SPACING: f64 = 256.0;
/// The x and z of its first sample.
const CORNER: f64 = -(SIDE as f64 / 2.0) * SPACING;
/// Each line of sight is followed for this many samples.
const REACH: usize = 36;

/// An eye and a target near the origin, for any endless land with a sea at y = 0: a place a little
/// above open ground, that looks over water at high land with the noon sun to one side.
pub fn fine_view(land: &dyn HeightSource) -> (DVec3, DVec3) {
    let view = CoarseMap::of(land).best_view();
    let position = view.position * SPACING + CORNER;

    // Clear the ground just ahead too, which the coarse map does not show.
    let mut clearance: f64 = 0.0;
    for step in 0..16 {
        let point = position + view.direction * f64::from(step * 16);
        let ground = f64::from(land.height(point.x as i64, point.y as i64));
        clearance = clearance.max(ground - f64::from(step * 2));
    }
    let eye = DVec3::new(position.x, (clearance + 45.0).round(), position.y);
    let target = eye + DVec3::new(view.direction.x, -0.1, view.direction.y) * 1000.0;
    (eye, target)
}

#[derive(Clone, Copy)]
struct View {
    /// In samples of the coarse map.
    position: DVec2,
    direction: DVec2,
}

struct CoarseMap {
    heights: Vec<f32>,
}

impl CoarseMap {
    fn of(land: &dyn HeightSource) -> Self {
        let samples =
            Samples { origin: [CORNER as i64; 2], spacing: SPACING as u32, size: [SIDE; 2] };
        let mut heights = vec![0.0; SIDE * SIDE];
        land.fill(samples, &mut heights);
        Self { heights }
    }

    /// The height of the nearest sample.
    fn height(&self, position: DVec2) -> f64 {
        let column = (position.x + 0.5) as usize;
        let row = (position.y + 0.5) as usize;
        f64::from(self.heights[row * SIDE + column])
    }

    /// Tries 16 directions from every third sample that is on low, dry land.
    fn best_view(&self) -> View {
        let margin = 3 * REACH / 2;
        let steps = || (margin..SIDE - margin).step_by(3).map(|step| step as f64);
        let positions = steps().flat_map(|z| steps().map(move |x| dvec2(x, z)));
        let quadrant = [(1.0, 0.0), (0.92, 0.39), (0.71, 0.71), (0.39, 0.92)].map(DVec2::from);
        let directions = quadrant.into_iter().flat_map(|d| [d, d.perp(), -d, -d.perp()]);

        let best = positions
            .filter(|&position| (8.0..500.0).contains(&self.height(position)))
            .flat_map(|position| {
                directions.clone().map(move |direction| View { position, direction })
            })
            .map(|view| (self.score(view), view))
            .max_by(|(score, _), (other, _)| score.total_cmp(other));
        match best {
            Some((_, view)) => view,
            None => View { position: DVec2::splat(SIDE as f64 / 2.0), direction: DVec2::NEG_Y },
        }
    }

    /// How good a view is, judged along a fan of five lines of sight.
    fn score(&self, View { position, direction }: View) -> f64 {
        let eye = self.height(position) + 40.0;
        let mut water_samples: f64 = 0.0;
        let mut peak: f64 = 0.0;
        // The steepest slopes from the eye up to the ground: anywhere, and close by.
        let mut skyline: f64 = -1.0;
        let mut near_skyline: f64 = -1.0;
        for step in (1..REACH).map(|step| step as f64) {
            for aside in [-0.7, -0.3, 0.0, 0.3, 0.7] {
                let ground = self.height(position + (direction + aside * direction.perp()) * step);
                let slope = (ground.max(0.0) - eye) / (step * SPACING);
                if ground < 0.0 && step < 14.0 {
                    water_samples += 1.0;
                }
                if step < 6.0 {
                    near_skyline = near_skyline.max(slope);
                }
                skyline = skyline.max(slope);
                peak = peak.max(ground);
            }
        }
        let sun_behind = -direction.dot(dvec2(0.5, 0.87));

        let good_skyline = (0.2 - (skyline - 0.2).abs()) * 12.0;
        let high_peak = (peak / 1500.0).min(1.0) * 2.0;
        let some_water = (1.0 - (water_samples / 26.0 - 1.0).abs()).max(0.0) * 1.6;
        let blocked = (near_skyline + 0.08).max(0.0) * 14.0;
        let flat_light = (sun_behind - 0.05).abs() * 1.6;
        let wrong_altitude = (eye - 240.0).abs() / 200.0;
        good_skyline + high_peak + some_water - blocked - flat_light - wrong_altitude
    }
}
