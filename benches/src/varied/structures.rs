//! What is built and what grows: mines, houses, ruins, trees and plants.

use fastrand::Rng;
use glam::{IVec3, ivec3, vec3};

use super::{
    canvas::{Canvas, cells, ellipsoid},
    ground::{Land, SEA_LEVEL},
    kinds::{Biome, Style},
};
use crate::scenes::{AIR, EDGE};

/// Straight galleries that turn at right angles, with a frame at every fourth block.
pub(super) fn dig_mines(land: &Land, canvas: &mut Canvas, rng: &mut Rng) {
    for style in &land.kinds.styles {
        let mut pos = land.underground(rng).with_y(rng.i32(20..SEA_LEVEL - 30));
        for turn in 0..6 {
            let axes = [IVec3::X, IVec3::Z];
            let along = axes[turn % 2] * if rng.bool() { 1 } else { -1 };
            let across = axes[1 - turn % 2];
            for step in 0..rng.u32(12..32) {
                for cell in cells(pos - across, pos + across + 3 * IVec3::Y) {
                    let is_rim = cell.y == pos.y + 3 || cell.with_y(pos.y) != pos;
                    let block = match cell.y - pos.y {
                        0 => style.floor,
                        _ if is_rim && step % 4 == 0 => style.frame,
                        _ => AIR,
                    };
                    canvas.set(cell, block);
                }
                pos += along;
            }
        }
    }
}

/// Houses on dry land, and ruins on it, on the sea bed and under the ground.
pub(super) fn raise_buildings(land: &Land, canvas: &mut Canvas, rng: &mut Rng) {
    for style in land.kinds.styles.iter().cycle().take(48) {
        let column = ivec3(rng.i32(0..EDGE - 12), 0, rng.i32(0..EDGE - 12));
        let min = column.with_y(land.height(column) - 1);
        let is_ruin = min.y < SEA_LEVEL || rng.u32(..4) == 0;
        build(canvas, rng, style, min, is_ruin);
    }
    for style in land.kinds.styles.iter().cycle().take(72) {
        let min = land.underground(rng);
        build(canvas, rng, style, min, true);
    }
}

/// A room with windows and furniture. A ruin has gaps in its walls, and no glass or roof.
fn build(canvas: &mut Canvas, rng: &mut Rng, style: &Style, min: IVec3, is_ruin: bool) {
    let max = min + ivec3(rng.i32(5..12), rng.i32(4..8), rng.i32(5..12));
    for pos in cells(min, max) {
        let in_x_wall = pos.x == min.x || pos.x == max.x;
        let in_z_wall = pos.z == min.z || pos.z == max.z;
        let in_wall = in_x_wall || in_z_wall;
        let is_window = (pos.y - min.y) % 4 == 2 && (pos.x + pos.z) % 3 != 0;
        let block = match pos.y - min.y {
            0 => style.floor,
            _ if in_wall && is_ruin && rng.u32(..4) == 0 => continue,
            _ if in_x_wall && in_z_wall => style.frame,
            _ if in_wall && is_window && !is_ruin => style.glass,
            _ if in_wall => style.walls[usize::from(rng.u32(..4) == 0)],
            1 if rng.u32(..8) == 0 => style.furniture[rng.usize(..2)],
            _ => AIR,
        };
        canvas.set(pos, block);
    }
    if !is_ruin {
        for course in 0..=(max.x - min.x) / 2 + 1 {
            let y = max.y + course;
            for x in [min.x - 1 + course, max.x + 1 - course] {
                for pos in cells(ivec3(x, y, min.z - 1), ivec3(x, y, max.z + 1)) {
                    canvas.set(pos, style.roof);
                }
            }
        }
    }
}

/// Some biomes are forests, and others nearly bare.
pub(super) fn grow_plants(land: &Land, canvas: &mut Canvas, rng: &mut Rng) {
    const COLUMNS_A_TREE: [u32; 6] = [35, 600, 60, 250, 45, 1500];

    for column in cells(IVec3::ZERO, Canvas::MAX.with_y(0)) {
        let pos = column.with_y(land.height(column));
        let soil = canvas.get(pos - IVec3::Y);
        let mut biomes = land.kinds.biomes.iter().zip(COLUMNS_A_TREE);
        let Some((biome, sparseness)) = biomes.find(|(biome, _)| biome.top == soil) else {
            continue;
        };
        if rng.u32(..sparseness) == 0 {
            grow_tree(canvas, rng, biome, pos);
        } else if rng.u32(..10) == 0 {
            canvas.replace(pos, AIR, biome.plants[usize::from(rng.u32(..6) == 0)]);
        }
    }
}

fn grow_tree(canvas: &mut Canvas, rng: &mut Rng, biome: &Biome, root: IVec3) {
    let top = root + rng.i32(4..9) * IVec3::Y;
    let radius = 2.2 + 1.3 * rng.f32();
    for pos in ellipsoid(top.as_vec3(), vec3(radius, 2.4, radius)) {
        if rng.u32(..12) != 0 {
            canvas.replace(pos, AIR, biome.leaves);
        }
    }
    for pos in cells(root, top) {
        canvas.set(pos, biome.log);
    }
}
