//! Buildings with rooms in them.

use super::plan::{Plan, Ridge, Roofing};

const RED: &str = "#a8402f";
const CANVAS: &str = "#efe6d0";

pub(super) fn house(plan: &mut Plan) {
    plan.walls([1, 0, 1], [10, 0, 6], "masonry");
    plan.storey([1, 1, 1], [10, 4, 6]);
    for z in [1, 6] {
        for x in [4, 7] {
            plan.fill([x, 1, z], [x, 3, z], "timber");
        }
        plan.fill([2, 2, z], [3, 2, z], "window");
        plan.fill([8, 2, z], [9, 2, z], "window");
    }
    plan.gable([0, 4, 0], [11, 7], Ridge::AlongX, Roofing::Tiles, "plaster");
    for x in [1, 10] {
        plan.fill([x, 2, 3], [x, 2, 4], "window");
        plan.fill([x, 5, 3], [x, 5, 4], "window");
    }
    plan.fill([5, 0, 6], [6, 1, 6], "planks");
    plan.fill([5, 2, 6], [6, 2, 6], "lamp");
    // A dormer over the door, and a chimney.
    plan.fill([5, 5, 5], [6, 6, 6], "plaster");
    plan.fill([5, 5, 6], [6, 5, 6], "window");
    plan.gable([4, 6, 4], [7, 7], Ridge::AlongZ, Roofing::Tiles, "plaster");
    plan.fill([8, 5, 2], [8, 9, 2], "masonry");
    for x in [2, 8] {
        plan.fill([x, 0, 7], [x + 1, 0, 7], "leaves");
    }
}

pub(super) fn cottage(plan: &mut Plan) {
    plan.storey([1, 0, 1], [6, 3, 6]);
    plan.gable([0, 3, 0], [7, 7], Ridge::AlongZ, Roofing::Thatch, "plaster");
    plan.fill([2, 0, 6], [2, 1, 6], "planks");
    for (low, high) in [([4, 1, 6], [5, 1, 6]), ([3, 4, 6], [4, 4, 6]), ([1, 1, 3], [1, 1, 4])] {
        plan.fill(low, high, "window");
    }
    plan.fill([3, 1, 1], [4, 1, 1], "window");
    plan.fill([6, 0, 3], [7, 2, 4], "masonry");
    plan.fill([6, 3, 3], [6, 7, 3], "masonry");
    plan.fill([4, 0, 7], [5, 0, 7], "leaves");
}

pub(super) fn hall(plan: &mut Plan) {
    // A stone floor, and a wider timber one that juts out over it.
    plan.walls([2, 0, 2], [17, 4, 9], "masonry");
    plan.fill([1, 4, 1], [18, 4, 10], "timber");
    plan.storey([1, 5, 1], [18, 8, 10]);
    for x in [3, 6, 12, 15] {
        for (stone, timber) in [(2, 1), (9, 10)] {
            plan.fill([x, 1, stone], [x + 1, 2, stone], "window");
            plan.fill([x, 6, timber], [x + 1, 6, timber], "window");
            for post in [x - 1, x + 2] {
                plan.fill([post, 5, timber], [post, 7, timber], "timber");
            }
        }
    }
    plan.gable([0, 8, 0], [19, 11], Ridge::AlongX, Roofing::Slate, "plaster");
    for x in [1, 18] {
        for (y, z) in [(6, 3), (6, 7), (10, 5)] {
            plan.fill([x, y, z], [x, y, z + 1], "window");
        }
    }
    // The porch tower, with its clock and belfry.
    plan.walls([7, 0, 6], [12, 15, 11], "masonry");
    plan.fill([9, 0, 11], [10, 2, 11], "air");
    plan.fill([8, 0, 10], [11, 3, 10], "planks");
    plan.fill([9, 6, 11], [10, 8, 11], "window");
    plan.fill([9, 12, 11], [10, 13, 11], "lamp");
    for x in [8, 11] {
        plan.set([x, 3, 11], "lamp");
    }
    plan.fill([7, 15, 6], [12, 15, 11], "timber");
    plan.posts([7, 16, 6], [12, 18, 11], "timber");
    plan.fill([9, 17, 8], [10, 18, 9], "#d9a832");
    plan.hip([7, 19, 6], [12, 11], 2, "tiles");
    plan.fill([9, 24, 8], [9, 27, 8], "timber");
    plan.fill([10, 26, 8], [12, 27, 8], RED);
}

pub(super) fn barn(plan: &mut Plan) {
    // The roof's height at each block in from the eaves: steep, and then shallow.
    const ROOF: [i32; 6] = [3, 5, 7, 8, 9, 9];
    plan.shape([0, 0, 0], [11, 9, 11], |[x, y, z]| {
        let inset = x.min(11 - x) as usize;
        let from_end = z.min(11 - z);
        let lowest = if inset == 0 { 3 } else { (ROOF[inset - 1] + 1).min(ROOF[inset]) };
        let is_wall = inset.min(from_end as usize) == 1;
        if y > ROOF[inset] {
            None
        } else if y >= lowest {
            Some(if from_end == 0 { CANVAS } else { "slate" })
        } else if is_wall {
            Some(if y == 0 { "masonry" } else { RED })
        } else {
            None
        }
    });
    plan.posts([1, 0, 1], [10, 3, 10], CANVAS);
    plan.fill([3, 0, 10], [8, 4, 10], CANVAS);
    plan.fill([4, 0, 10], [7, 3, 10], "planks");
    plan.fill([5, 6, 10], [6, 7, 10], "thatch");
    plan.fill([5, 6, 1], [6, 7, 1], "window");
    plan.fill([1, 0, 11], [2, 0, 11], "thatch");
    plan.fill([9, 0, 11], [9, 1, 11], "thatch");
}

pub(super) fn windmill(plan: &mut Plan) {
    let centre = [9.5, 5.0];
    for y in 0..13 {
        let name = if y < 3 {
            "masonry"
        } else if y == 3 || y == 12 {
            "timber"
        } else {
            "plaster"
        };
        plan.disc(centre, y, if y == 3 { 5.2 } else { 4.5 - 0.12 * y as f32 }, name);
    }
    for y in 13..18 {
        plan.disc(centre, y, 4.1 - 0.8 * (y - 13) as f32, "thatch");
    }
    plan.fill([9, 0, 8], [9, 1, 8], "planks");
    plan.shape([9, 7, 1], [9, 8, 8], |[_, _, z]| [1, 8].contains(&z).then_some("window"));
    plan.fill([9, 13, 7], [9, 13, 11], "wood");
    // Four spars, each with its sail on the trailing side.
    for [dx, dy] in [[1, 0], [0, 1], [-1, 0], [0, -1]] {
        for along in 1..=9 {
            let at = |aside: i32| [9 + dx * along - dy * aside, 13 + dy * along + dx * aside, 10];
            plan.set(at(0), "timber");
            if along > 2 {
                plan.set(at(1), CANVAS);
                plan.set(at(2), CANVAS);
            }
        }
    }
}
