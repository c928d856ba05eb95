//! Walls and towers. Walls join up on every side.

use super::plan::Plan;

pub(super) fn wall(plan: &mut Plan) {
    plan.fill([0, 0, 0], [3, 3, 3], "masonry");
    plan.posts([0, 4, 0], [3, 4, 3], "masonry");
}

pub(super) fn gate(plan: &mut Plan) {
    plan.fill([0, 0, 0], [11, 6, 3], "masonry");
    plan.fill([4, 0, 0], [7, 3, 3], "air");
    plan.fill([5, 4, 0], [6, 4, 3], "air");
    plan.fill([4, 3, 1], [7, 4, 1], "timber");
    for x in [0, 8] {
        plan.fill([x, 7, 0], [x + 3, 7, 3], "masonry");
        plan.posts([x, 8, 0], [x + 3, 8, 3], "masonry");
    }
    for z in [0, 3] {
        for (banner, lamp) in [(1, 3), (9, 8)] {
            plan.fill([banner, 3, z], [banner + 1, 6, z], "#2f5fa8");
            plan.set([lamp, 2, z], "lamp");
        }
    }
}

pub(super) fn tower(plan: &mut Plan) {
    let centre = [4.0, 4.0];
    for y in 0..12 {
        plan.disc(centre, y, if (2..10).contains(&y) { 3.4 } else { 4.2 }, "masonry");
    }
    plan.disc(centre, 12, 3.4, "plaster");
    plan.disc(centre, 13, 3.4, "plaster");
    for y in [6, 13] {
        for (low, high) in [([3, 1], [4, 1]), ([3, 6], [4, 6]), ([1, 3], [1, 4]), ([6, 3], [6, 4])]
        {
            plan.fill([low[0], y - 1, low[1]], [high[0], y, high[1]], "window");
        }
    }
    for y in 14..22 {
        plan.disc(centre, y, 4.3 - 0.5 * (y - 14) as f32, "slate");
    }
    plan.fill([3, 0, 7], [4, 1, 7], "air");
    plan.fill([3, 0, 6], [4, 2, 6], "planks");
    plan.fill([3, 22, 3], [3, 25, 3], "timber");
    plan.fill([4, 24, 3], [6, 25, 3], "#2f5fa8");
}
