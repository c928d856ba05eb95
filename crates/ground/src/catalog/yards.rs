//! What stands in the open.

use super::plan::{Plan, Ridge, Roofing, random_at};

pub(super) fn farm(plan: &mut Plan) {
    plan.shape([1, 0, 1], [10, 0, 10], |[x, y, z]| match x {
        ..=7 => (z % 4 != 3).then_some("crop"),
        9.. if z % 3 != 0 => {
            Some(if random_at([x, y, z]) < 0.4 { "#e08a1e" } else { "tall_grass" })
        }
        _ => None,
    });
    // A low wall, with a gap at the front.
    plan.walls([0, 0, 0], [11, 0, 11], "plank_slab");
    plan.fill([8, 0, 11], [8, 0, 11], "air");
    plan.posts([0, 0, 0], [11, 1, 11], "timber");
    // A scarecrow.
    plan.fill([4, 0, 6], [4, 2, 6], "timber");
    plan.fill([3, 3, 6], [5, 3, 6], "#2f5fa8");
    plan.set([4, 4, 6], "thatch");
}

pub(super) fn market(plan: &mut Plan) {
    plan.posts([1, 0, 1], [6, 4, 6], "timber");
    plan.fill([2, 0, 6], [5, 0, 6], "planks");
    plan.fill([2, 0, 1], [5, 1, 1], "planks");
    for (x, goods) in (2..).zip(["#c8372d", "#e08a1e", "leaves", "wheat"]) {
        plan.set([x, 1, 6], goods);
    }
    plan.fill([0, 0, 3], [0, 0, 4], "wood");
    plan.set([7, 0, 2], "thatch");
    plan.shape([0, 4, 0], [7, 6, 7], |[x, y, z]| {
        let stripe = if x % 2 == 0 { "#c8372d" } else { "#efe6d0" };
        (y == 4 + (z.min(7 - z) + 1) / 2).then_some(stripe)
    });
}

pub(super) fn well(plan: &mut Plan) {
    plan.fill([0, 0, 0], [3, 0, 3], "masonry");
    plan.fill([1, 0, 1], [2, 0, 2], "water");
    plan.posts([0, 1, 0], [3, 3, 3], "timber");
    plan.gable([0, 4, 0], [3, 3], Ridge::AlongX, Roofing::Tiles, "timber");
    plan.set([1, 3, 1], "wood");
}

pub(super) fn lantern(plan: &mut Plan) {
    plan.set([0, 0, 0], "masonry");
    plan.fill([0, 1, 0], [0, 3, 0], "timber");
    plan.set([0, 4, 0], "lamp");
    plan.set([0, 5, 0], "plank_slab");
}

pub(super) fn oak(plan: &mut Plan) {
    plan.shape([0, 3, 0], [7, 11, 7], |[x, y, z]| {
        let [dx, dy, dz] = [x as f32 - 3.5, 1.1 * (y as f32 - 6.6), z as f32 - 3.5];
        (dx * dx + dy * dy + dz * dz < 12.0 + 8.0 * random_at([x, y, z])).then_some("leaves")
    });
    plan.fill([3, 0, 4], [3, 6, 4], "wood");
}

pub(super) fn pine(plan: &mut Plan) {
    for y in 2..14 {
        let radius = 3.9 - 0.29 * (y - 2) as f32 - 1.1 * (y % 2) as f32;
        plan.disc([3.5, 3.5], y, radius.max(0.5), "needles");
    }
    plan.fill([3, 0, 3], [3, 9, 3], "wood");
}
