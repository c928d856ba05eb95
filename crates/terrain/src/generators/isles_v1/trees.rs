//! Where trees stand, and their crowns as ranges of heights at each x and z.

use std::ops::Range;

use cuesta_world::Samples;

use super::{
    plan::{LEAN, Plan, Planner, UPLAND_FROM, between, within},
    shape::{RIM_LOSS, upland_top},
};
use crate::gradient_noise::{hash, position_key};

/// The ground is divided into square plots of this many blocks a side, each with at most one tree.
pub(super) const PLOT: i64 = 8;
/// The furthest that a leaf is from the middle of its plot.
const REACH: i64 = 16;
/// How far a plot's middle must be from the edge of its plateau or island.
const CLEARANCE: f32 = RIM_LOSS + 7.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Species {
    Oak,
    Birch,
    Maple,
    Pine,
    Acacia,
}

impl Species {
    /// Each with the names of its trunk and its leaves.
    pub(super) const ALL: [(&str, &str); 5] = [
        ("log", "leaves"),
        ("birch_log", "birch_leaves"),
        ("log", "maple_leaves"),
        ("log", "needles"),
        ("log", "acacia_leaves"),
    ];

    /// Acacias by the sea, pines in the heart of a wood, maples in the sky, and a mixture elsewhere.
    pub(super) fn growing_at(ground: f32, woods: f32, random: u8) -> Self {
        let mixed = woods + between([-0.12, 0.12], random.reverse_bits());
        match random {
            _ if ground < 16.0 => Self::Acacia,
            ..110 if ground > 260.0 => Self::Maple,
            _ if mixed > 0.36 => Self::Pine,
            ..14 => Self::Maple,
            14..70 => Self::Birch,
            _ => Self::Oak,
        }
    }
}

/// The share of the plots that have a tree.
pub(super) fn forest_cover(woods: f32) -> f32 {
    within(0.42 + 3.0 * woods, 0.06, 0.85)
}

/// Level turf in a plot. A plot has several where islands float over the land.
pub(super) struct Turf {
    /// The x and z of the plot's middle.
    pub(super) middle: [i64; 2],
    pub(super) height: f32,
    pub(super) woods: f32,
    pub(super) random: u64,
}

/// All the turf whose trees may reach over a grid.
pub(super) fn turf_near(planner: &Planner, samples: Samples) -> Vec<Turf> {
    let (first, last) = (samples.origin, samples.place(samples.size[0], samples.size[1]));
    // Far outside any world there are no trees, and so nothing here overflows.
    if first.iter().any(|blocks| blocks.unsigned_abs() > 1 << 40) {
        return Vec::new();
    }
    let origin = first.map(|blocks| (blocks - REACH).div_euclid(PLOT) * PLOT + PLOT / 2);
    let size = [0, 1].map(|axis| ((last[axis] + REACH - origin[axis]) / PLOT + 1) as usize);
    let plots = Samples { origin, spacing: PLOT as u32, size };
    let plan = planner.plan(plots, 1);
    let mut turf = Vec::new();
    for (index, woods) in planner.woods(plots).into_iter().enumerate() {
        let middle = plots.place(index % size[0], index / size[0]);
        let afloat = plan.islands.iter().filter(|islands| islands.inside[index] > CLEARANCE);
        let afloat = afloat.map(|islands| (islands.top[index], woods + 0.08));
        for (height, woods) in
            plan.turf(index).map(|height| (height, woods)).into_iter().chain(afloat)
        {
            let random =
                hash(planner.seed.rotate_left(41) ^ position_key(middle) ^ (height as u64) << 20);
            turf.push(Turf { middle, height, woods, random });
        }
    }
    turf
}

impl Plan {
    /// The height of the land at a sample, if it is well away from any cliff and from the beach.
    fn turf(&self, index: usize) -> Option<f32> {
        let (top, mainland) = (self.top[index], self.mainland[index]);
        let upland = upland_top(top, mainland);
        if mainland - UPLAND_FROM - LEAN * upland > CLEARANCE {
            return Some(upland);
        }
        let is_clear = self.inland[index] - LEAN * top > CLEARANCE
            && mainland - UPLAND_FROM - LEAN * top < -4.0;
        (is_clear && top > 4.0).then_some(top)
    }
}

/// A part of a crown.
#[derive(Clone, Copy, Default)]
struct Clump {
    /// From the foot of the trunk.
    offset: [f32; 2],
    bottom: f32,
    height: f32,
    radius: f32,
}

pub(super) struct Tree {
    pub(super) trunk: [i64; 2],
    pub(super) ground: i32,
    pub(super) trunk_height: i32,
    /// A giant's trunk is two blocks wide.
    pub(super) is_giant: bool,
    pub(super) species: Species,
    clumps: [Clump; 3],
    random: u64,
}

impl Turf {
    pub(super) fn tree(&self) -> Option<Tree> {
        let [for_any, for_x, for_z, for_species, for_size, for_trunk, for_turn, for_giant] =
            self.random.to_le_bytes();
        if f32::from(for_any) >= 256.0 * forest_cover(self.woods) {
            return None;
        }
        let species = Species::growing_at(self.height, self.woods, for_species);
        let is_giant = for_giant < 9 && species != Species::Birch && species != Species::Acacia;
        let scale = between(if is_giant { [1.8, 2.1] } else { [0.7, 1.35] }, for_size);
        // The bare trunk, and the height and the radius of the main clump.
        let [bare, height, radius] = match species {
            Species::Oak | Species::Maple => [4.0, 6.0, 3.5],
            Species::Birch => [5.0, 9.0, 2.4],
            Species::Pine => [2.5, 17.0, 3.9],
            Species::Acacia => [6.0, 2.2, 4.2],
        }
        .map(|length| length * scale);
        let bottom = bare * between([0.75, 1.4], for_trunk);
        let main = Clump { offset: [0.0; 2], bottom, height, radius };

        // Broad crowns have two lower clumps, on roughly opposite sides.
        let [x, z] =
            [for_turn, for_turn.rotate_left(4)].map(|it| between([-0.8, 0.8], it) * radius);
        let bough = |offset, sink: f32| match species {
            Species::Pine | Species::Birch => Clump::default(),
            _ => Clump {
                offset,
                bottom: bottom - sink * scale,
                height: 0.7 * height,
                radius: 0.7 * radius,
            },
        };
        Some(Tree {
            trunk: [
                self.middle[0] + i64::from(for_x % 7) - 3,
                self.middle[1] + i64::from(for_z % 7) - 3,
            ],
            ground: self.height as i32,
            trunk_height: (bottom + 0.55 * height) as i32,
            is_giant,
            species,
            clumps: [main, bough([x, z], 1.2), bough([0.4 * z - x, -0.4 * x - z], 0.3)],
            random: self.random,
        })
    }
}

impl Tree {
    /// The furthest that a leaf is from the trunk, along x or z.
    pub(super) fn reach(&self) -> i64 {
        let reach = |clump: &Clump| clump.offset[0].abs().max(clump.offset[1].abs()) + clump.radius;
        (self.clumps.iter().map(reach).fold(0.0, f32::max) as i64).min(REACH - 4)
    }

    /// The heights of its leaves at so many blocks from the trunk, for each clump that is there.
    #[inline]
    pub(super) fn leaves_at(&self, x: i64, z: i64) -> impl Iterator<Item = Range<i32>> {
        self.clumps.iter().filter_map(move |clump| {
            let [dx, dz] = [x as f32 - clump.offset[0], z as f32 - clump.offset[1]];
            let squared = dx * dx + dz * dz;
            if squared >= clump.radius * clump.radius {
                return None;
            }
            // From 0 to 1, to make the outline ragged.
            let jitter = (hash(self.random ^ (64 * x + z) as u64) >> 56) as f32 / 256.0;
            let out = squared.sqrt() / (clump.radius - 0.6 * jitter).max(0.1);
            let (bottom, top) = if self.species == Species::Pine {
                (0.08 * (1.0 - out), (1.0 - out).min(0.92))
            } else {
                let dome = (1.0 - out * out).max(0.0).sqrt();
                (0.4 - 0.4 * dome, 0.4 + 0.6 * dome)
            };
            let [bottom, top] = [bottom, top]
                .map(|share| self.ground + (clump.bottom + clump.height * share + jitter) as i32);
            (out < 1.0).then(|| bottom..top.max(bottom + 1))
        })
    }
}
