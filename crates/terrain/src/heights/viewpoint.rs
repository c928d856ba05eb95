//! Finds somewhere worth starting.

use cuesta_world::{
    Samples,
    glam::{DVec2, DVec3, dvec2},
};

use crate::HeightSource;

/// An eye and a target near the origin, for any endless land with a sea at y = 0: a place a little
/// above open ground, that looks over water at high land with the noon sun to one side.
pub fn fine_view(land: &dyn HeightSource) -> (DVec3, DVec3) {
    const SIDE: usize = 256;
    const SPACING: f64 = 256.0;
    /// Each line of sight is followed for this many samples.
    const REACH: usize = 36;

    let corner = -(SIDE as f64 / 2.0) * SPACING;
    let mut heights = vec![0.0; SIDE * SIDE];
    land.fill(
        Samples { origin: [corner as i64; 2], spacing: SPACING as u32, size: [SIDE; 2] },
        &mut heights,
    );
    let height =
        |cell: DVec2| f64::from(heights[(cell.y + 0.5) as usize * SIDE + (cell.x + 0.5) as usize]);

    let score = |&(cell, ahead): &(DVec2, DVec2)| {
        let eye = height(cell) + 40.0;
        let (mut water, mut skyline, mut peak, mut near_skyline) = (0.0, -1.0f64, 0.0f64, -1.0f64);
        for step in (1..REACH).map(|step| step as f64) {
            for turn in [-0.7, -0.3, 0.0, 0.3, 0.7] {
                let ground = height(cell + (ahead + turn * ahead.perp()) * step);
                let rise = (ground.max(0.0) - eye) / (step * SPACING);
                water += f64::from(u8::from(ground < 0.0 && step < 14.0));
                near_skyline = near_skyline.max(if step < 6.0 { rise } else { -1.0 });
                (skyline, peak) = (skyline.max(rise), peak.max(ground));
            }
        }
        let sun_behind = -ahead.dot(dvec2(0.5, 0.87));
        (0.2 - (skyline - 0.2).abs()) * 12.0
            + (peak / 1500.0).min(1.0) * 2.0
            + (1.0 - (water / 26.0 - 1.0).abs()).max(0.0) * 1.6
            - (near_skyline + 0.08).max(0.0) * 14.0
            - (sun_behind - 0.05).abs() * 1.6
            - (eye - 240.0).abs() / 200.0
    };
    let margin = 3 * REACH / 2;
    let cells = (margin..SIDE - margin)
        .step_by(3)
        .flat_map(|z| (margin..SIDE - margin).step_by(3).map(move |x| dvec2(x as f64, z as f64)));
    let compass = [(1.0, 0.0), (0.92, 0.39), (0.71, 0.71), (0.39, 0.92)].map(DVec2::from);
    let directions = compass.into_iter().flat_map(|d| [d, d.perp(), -d, -d.perp()]);
    let views = cells
        .filter(|&cell| (8.0..500.0).contains(&height(cell)))
        .flat_map(|cell| directions.clone().map(move |d| (cell, d)));
    let best = views.map(|view| (score(&view), view)).max_by(|a, b| a.0.total_cmp(&b.0));
    let (cell, ahead) =
        best.map_or((DVec2::splat(SIDE as f64 / 2.0), DVec2::NEG_Y), |(_, view)| view);

    // Clear the ground just ahead too, which the coarse map does not show.
    let place = cell * SPACING + corner;
    let ground = |step: i32| place + ahead * f64::from(step * 16);
    let clearance = |step| {
        f64::from(land.height(ground(step).x as i64, ground(step).y as i64)) - f64::from(step * 2)
    };
    let eye =
        DVec3::new(place.x, ((0..16).map(clearance).fold(0.0, f64::max) + 45.0).round(), place.y);
    (eye, eye + DVec3::new(ahead.x, -0.1, ahead.y) * 1000.0)
}
