//! The land and what is under it: strata, ores, caves and water.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{IVec3, Vec3, ivec3, vec3};
use noise::{Fbm, MultiFractal, NoiseFn, Perlin};

use super::{
    canvas::{Canvas, cells, ellipsoid},
    kinds::{Biome, Kinds},
};
use crate::scenes::{AIR, EDGE};

pub(super) const SEA_LEVEL: i32 = 140;
const DEEP_STONE_LEVEL: i32 = 64;
const LAVA_LEVEL: i32 = 10;
const BANDS_LEVEL: i32 = 172;

pub(super) struct Land<'a> {
    pub(super) kinds: &'a Kinds,
    /// The y of the first block above the ground, with x running fastest.
    heights: Vec<i32>,
    noise: Perlin,
}

impl<'a> Land<'a> {
    pub(super) fn new(kinds: &'a Kinds) -> Self {
        let relief = Fbm::<Perlin>::new(4).set_octaves(5).set_frequency(1.0 / 170.0);
        let height = |index: i32| {
            let raw = relief.get([f64::from(index % EDGE), f64::from(index / EDGE)]);
            // Lowlands are gentle, and mountains steep.
            SEA_LEVEL + 7 + (34.0 * raw + 70.0 * raw.max(0.0).powi(2)) as i32
        };
        Self { kinds, heights: (0..EDGE * EDGE).map(height).collect(), noise: Perlin::new(5) }
    }

    /// The y of the first block above the ground at this x and z.
    pub(super) fn height(&self, pos: IVec3) -> i32 {
        let pos = pos.clamp(IVec3::ZERO, Canvas::MAX);
        self.heights[(pos.x + EDGE * pos.z) as usize]
    }

    /// Biomes lie in a grid of three by two, with wavy borders.
    pub(super) fn biome(&self, pos: IVec3) -> &'a Biome {
        let wave = |layer| (25.0 * self.wave(pos.with_y(layer), 40.0)) as i32;
        let wavy = (pos + ivec3(wave(0), 0, wave(500))).clamp(IVec3::ZERO, Canvas::MAX);
        &self.kinds.biomes[(3 * wavy.x / EDGE + 3 * (2 * wavy.z / EDGE)) as usize]
    }

    /// Smooth noise from −1 to 1, whose features are about `size` blocks wide.
    fn wave(&self, pos: IVec3, size: f64) -> f64 {
        self.noise.get(((pos.as_dvec3() + 0.5) / size).to_array())
    }

    /// A place somewhere under the ground.
    pub(super) fn underground(&self, rng: &mut Rng) -> IVec3 {
        let column = ivec3(rng.i32(0..EDGE), 0, rng.i32(0..EDGE));
        column.with_y(rng.i32(4..self.height(column)))
    }

    pub(super) fn lay_strata(&self, canvas: &mut Canvas) {
        let mut rng = Rng::with_seed(1);
        for column in cells(IVec3::ZERO, Canvas::MAX.with_y(0)) {
            let height = self.height(column);
            let (top, soil) = self.cover(column);
            let soil_depth = 4 + (2.0 * self.wave(column, 6.0)) as i32;
            for y in 0..height.max(SEA_LEVEL) {
                let block = match height - y {
                    ..=0 => self.kinds.water,
                    1 => top,
                    depth if depth <= soil_depth && y < BANDS_LEVEL => soil,
                    _ => self.stratum(y, &mut rng),
                };
                canvas.set(column.with_y(y), block);
            }
        }
    }

    /// A column's top block, and the soil under it.
    fn cover(&self, column: IVec3) -> (u16, u16) {
        let patchiness = self.wave(column, 9.0);
        if self.height(column) <= SEA_LEVEL + 1 {
            let bed = self.kinds.sea_beds[(1.5 + 2.0 * patchiness).clamp(0.0, 2.0) as usize];
            return (bed, bed);
        }
        let biome = self.biome(column);
        (if patchiness > 0.35 { biome.patch } else { biome.top }, biome.soil)
    }

    /// The lower strata fade into one another, block by block at random.
    fn stratum(&self, y: i32, rng: &mut Rng) -> u16 {
        let Kinds { bedrock, deep_stone, stone, bands, .. } = *self.kinds;
        if y <= rng.i32(0..5) {
            bedrock
        } else if y < DEEP_STONE_LEVEL + rng.i32(0..8) {
            deep_stone
        } else if y < BANDS_LEVEL {
            stone
        } else {
            bands[(y / 2) as usize % bands.len()]
        }
    }

    pub(super) fn scatter_stones_and_ores(&self, canvas: &mut Canvas, rng: &mut Rng) {
        let Kinds { stone, deep_stone, blobs, ores, .. } = self.kinds;
        for _ in 0..7_000 {
            let blob = blobs[rng.usize(..blobs.len())];
            let radii = Vec3::from_array([(); 3].map(|()| 2.0 + 3.5 * rng.f32()));
            for pos in ellipsoid(self.underground(rng).as_vec3(), radii) {
                canvas.replace(pos, *stone, blob);
                canvas.replace(pos, *deep_stone, blob);
            }
        }
        for _ in 0..28_000 {
            // The first ores are the common ones.
            let ore = &ores[rng.usize(..ores.len()).min(rng.usize(..ores.len()))];
            let mut pos = self.underground(rng);
            for _ in 0..rng.u32(2..16) {
                canvas.replace(pos, *stone, ore.in_stone);
                canvas.replace(pos, *deep_stone, ore.in_deep_stone);
                pos[rng.usize(..3)] += rng.i32(-1..=1);
            }
        }
    }

    /// Wide, rough halls, well below the surface.
    pub(super) fn carve_caverns(&self, canvas: &mut Canvas) {
        for pos in cells(ivec3(0, 5, 0), Canvas::MAX.with_y(SEA_LEVEL - 25)) {
            let hall = self.wave(pos * ivec3(1, 2, 1), 44.0);
            if hall > 0.25 && hall + 0.2 * self.wave(pos, 7.0) > 0.45 {
                self.carve(canvas, pos);
            }
        }
    }

    pub(super) fn carve_tunnels_and_ravines(&self, canvas: &mut Canvas, rng: &mut Rng) {
        for _ in 0..170 {
            let radii = Vec3::splat(1.5 + 2.0 * rng.f32());
            self.carve_winding(canvas, rng, radii, 0.5);
        }
        for _ in 0..5 {
            self.carve_winding(canvas, rng, vec3(3.5, 16.0, 3.5), 0.12);
        }
    }

    /// Drags an ellipsoid along a random walk, which turns by up to `bend` radians a step.
    fn carve_winding(&self, canvas: &mut Canvas, rng: &mut Rng, radii: Vec3, bend: f32) {
        let mut centre = self.underground(rng).as_vec3();
        let mut heading = TAU * rng.f32();
        let mut slope = 0.0;
        for _ in 0..rng.u32(60..160) {
            for pos in ellipsoid(centre, radii * (0.8 + 0.4 * rng.f32())) {
                self.carve(canvas, pos);
            }
            heading += bend * (2.0 * rng.f32() - 1.0);
            slope = 0.9 * slope + bend * (rng.f32() - 0.5);
            centre += vec3(heading.cos(), slope, heading.sin());
        }
    }

    /// Hollows out one block. The deepest caves fill with lava, and some others with water.
    fn carve(&self, canvas: &mut Canvas, pos: IVec3) {
        let Kinds { water, lava, bedrock, .. } = *self.kinds;
        if [AIR, water, bedrock].contains(&canvas.get(pos)) {
            return;
        }
        let is_under_sea = self.height(pos) < SEA_LEVEL && pos.y > SEA_LEVEL - 30;
        let is_aquifer = pos.y < 90 && pos.y % 45 < 28 && self.wave(pos.with_y(900), 70.0) > 0.2;
        let filling = match pos.y {
            ..LAVA_LEVEL => lava,
            _ if is_under_sea || is_aquifer => water,
            _ => AIR,
        };
        canvas.set(pos, filling);
    }

    /// Covers parts of the caves' floors, and stands spikes on them.
    pub(super) fn line_caves(&self, canvas: &mut Canvas, rng: &mut Rng) {
        let floors = &self.kinds.cave_floors;
        for pos in cells(ivec3(0, LAVA_LEVEL, 0), Canvas::MAX.with_y(SEA_LEVEL - 10)) {
            let is_rock = [self.kinds.stone, self.kinds.deep_stone].contains(&canvas.get(pos));
            if !is_rock || canvas.get(pos + IVec3::Y) != AIR || self.wave(pos, 30.0) < 0.0 {
                continue;
            }
            let floor = floors[rng.usize(..4) + if pos.y < DEEP_STONE_LEVEL { 4 } else { 0 }];
            canvas.set(pos, floor);
            if rng.u32(..12) == 0 {
                for up in 1..rng.i32(2..5) {
                    canvas.replace(pos + up * IVec3::Y, AIR, floor);
                }
            }
        }
    }
}
