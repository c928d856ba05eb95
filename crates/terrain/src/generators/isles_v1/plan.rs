//! The land as seen from above. Most fields are roughly distances in blocks, so that they can be compared.

use cuesta_mesher::Simd;
use cuesta_world::Samples;

use crate::{
    Fbm, HeightSource, TerrainError,
    gradient_noise::{hash, position_key},
};

/// How far inland the second plateau starts, and how much higher it is.
pub(super) const UPLAND_FROM: f32 = 120.0;
pub(super) const UPLAND_RISE: f32 = 62.0;
/// How far a cliff leans back for each block of its height.
pub(super) const LEAN: f32 = 0.1;

/// Floating islands of one size. Each square of a lattice has at most one, which stays within it.
struct Family {
    square: i64,
    /// In 256ths.
    chance: u8,
    radii: [f32; 2],
    /// Of their lowest points, over the sea or over the highest that the land may be.
    heights: [f32; 2],
}

const FAMILIES: [Family; 2] = [
    Family { square: 768, chance: 110, radii: [50.0, 135.0], heights: [25.0, 130.0] },
    Family { square: 320, chance: 26, radii: [14.0, 38.0], heights: [60.0, 220.0] },
];

#[derive(Clone, Debug)]
pub(super) struct Planner {
    pub(super) seed: u64,
    pub(super) simd: Simd,
    coast: Fbm,
    plateau: Fbm,
    fins: Fbm,
    tunnels: Fbm,
    bumps: Fbm,
    woods: Fbm,
}

/// One value of each for every sample of a grid.
pub(super) struct Plan {
    /// How far in from the foot of the cliffs it is, with the fins of rock that run out to sea and without.
    pub(super) inland: Vec<f32>,
    pub(super) mainland: Vec<f32>,
    /// The heights of the lower plateau and of the sea bed.
    pub(super) top: Vec<f32>,
    pub(super) bed: Vec<f32>,
    /// How far it is from the middle of a tunnel, half that tunnel's width, and 1 over its height.
    pub(super) from_tunnel: Vec<f32>,
    pub(super) tunnel_width: Vec<f32>,
    pub(super) per_tunnel_height: Vec<f32>,
    /// One for each family that has any island on the grid.
    pub(super) islands: Vec<Islands>,
}

pub(super) struct Islands {
    /// How far in from the rim it is.
    pub(super) inside: Vec<f32>,
    /// The heights of the rim and of the turf.
    pub(super) rim: Vec<f32>,
    pub(super) top: Vec<f32>,
    /// How far the underside draws in for each block down.
    pub(super) taper: Vec<f32>,
    /// How much of the crags it takes.
    pub(super) roughness: Vec<f32>,
}

/// One floating island.
#[derive(Clone, Copy)]
pub(super) struct Island {
    pub(super) centre: [i64; 2],
    pub(super) radius: f32,
    pub(super) rim: f32,
    /// It is narrower than a circle along z if this is positive, and along x if it is negative.
    stretch: f32,
}

#[inline(always)]
pub(super) fn least(a: f32, b: f32) -> f32 {
    // Unlike `f32::min`, this is one instruction.
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(super) fn within(value: f32, low: f32, high: f32) -> f32 {
    least(most(value, low), high)
}

/// From one end of a range to the other, as a random byte goes from 0 to 255.
pub(super) fn between([low, high]: [f32; 2], random: u8) -> f32 {
    low + (high - low) * f32::from(random) / 255.0
}

fn sample(noise: &Fbm, samples: Samples) -> Vec<f32> {
    let mut values = vec![0.0; samples.count()];
    noise.fill(samples, &mut values);
    values
}

/// About how far each sample is from where a noise is zero: its size over its slope.
#[inline(always)]
fn from_zero(noise: &Fbm, samples: Samples) -> Vec<f32> {
    const STEP: i64 = 8;
    let [x, z] = samples.origin;
    let [east, south] = [[x.wrapping_add(STEP), z], [x, z.wrapping_add(STEP)]]
        .map(|origin| sample(noise, Samples { origin, ..samples }));
    let mut values = sample(noise, samples);
    for ((value, east), south) in values.iter_mut().zip(east).zip(south) {
        let (east, south) = (east - *value, south - *value);
        *value = value.abs() * STEP as f32 / (east * east + south * south + 1.0).sqrt();
    }
    values
}

impl Planner {
    pub(super) fn new(seed: u64, simd: Simd) -> Result<Self, TerrainError> {
        let noise = |salt: u64, octaves, wavelength: f64, amplitude: f64| {
            let builder = Fbm::builder(hash(seed) ^ salt).simd(simd).octaves(octaves);
            builder.frequency(1.0 / wavelength).amplitude(amplitude)
        };
        Ok(Self {
            seed,
            simd,
            coast: noise(1, 6, 2800.0, 950.0).gain(0.5).build()?,
            plateau: noise(2, 3, 1000.0, 90.0).build()?,
            fins: noise(3, 2, 420.0, 300.0).gain(0.35).build()?,
            tunnels: noise(4, 2, 400.0, 240.0).gain(0.35).build()?,
            bumps: noise(5, 3, 70.0, 1.0).build()?,
            woods: noise(6, 3, 380.0, 1.0).gain(0.6).build()?,
        })
    }

    /// From about −1 to 1. Trees grow where it is high.
    pub(super) fn woods(&self, samples: Samples) -> Vec<f32> {
        sample(&self.woods, samples)
    }

    /// Things that are narrower than about `finest` blocks are left out.
    #[inline(always)]
    pub(super) fn plan(&self, samples: Samples, finest: u32) -> Plan {
        let count = samples.count();
        // What is far narrower than a column would only be noise.
        let unless_over = |spacing, noise, flat| {
            if finest > spacing { vec![flat; count] } else { sample(noise, samples) }
        };
        let [mut mainland, mut top] =
            [&self.coast, &self.plateau].map(|noise| sample(noise, samples));
        let mut inland = unless_over(32, &self.fins, 1000.0);
        let mut from_tunnel =
            if finest > 16 { vec![1000.0; count] } else { from_zero(&self.tunnels, samples) };
        let bumps = unless_over(32, &self.bumps, 0.0);
        let [mut bed, mut tunnel_width, mut per_tunnel_height] = [(); 3].map(|()| vec![0.0; count]);
        for i in 0..count {
            let coast = mainland[i] - 150.0;
            let plateau = most(98.0 + top[i], 10.0);
            // Where the plateau is low, it slopes down to a beach.
            let is_beach = within((48.0 - plateau) / 24.0, 0.0, 1.0);
            let cliff_top =
                plateau + 0.2 * least(coast, 0.0) + 0.06 * most(coast, 0.0) + 4.0 * bumps[i];
            top[i] = cliff_top + is_beach * least(0.11 * coast - cliff_top, 0.0);
            bed[i] = within(0.085 * coast - 5.0 + 2.5 * bumps[i] + 4.0 * is_beach, -30.0, 0.0);
            mainland[i] = coast;
            let fins_and_stacks = most(21.0 - inland[i].abs(), 70.0 * (bumps[i] - 0.45));
            inland[i] = most(coast, least(fins_and_stacks, 0.4 * (coast + 150.0)));

            // Tunnels widen into halls under the land, and end there.
            let hall = least(35.0 + 0.12 * most(coast, 0.0), 0.6 * (200.0 - coast));
            tunnel_width[i] = most(least(hall, top[i] - 26.0), 0.0);
            from_tunnel[i] += most(14.0 - tunnel_width[i], 0.0) * 3.0;
            per_tunnel_height[i] = 1.0 / most(0.82 * top[i] - 12.0, 4.0);
        }
        let islands =
            (0..FAMILIES.len()).filter_map(|family| self.islands(family, samples, finest, &bumps));
        let islands = islands.collect();
        Plan { inland, mainland, top, bed, from_tunnel, tunnel_width, per_tunnel_height, islands }
    }

    /// The island of a family in one of its squares.
    fn island(&self, family: usize, square: [i64; 2], least_radius: f32) -> Option<Island> {
        let Family { square: side, chance, radii, heights } = FAMILIES[family];
        let random = hash(hash(self.seed ^ family as u64) ^ position_key(square));
        let [for_any, for_x, for_z, for_size, for_height, for_stretch, ..] = random.to_le_bytes();
        let radius = between(radii, for_size);
        let margin = reach(radius);
        let place = |square: i64, random| {
            square
                .wrapping_mul(side)
                .wrapping_add(between([margin, side as f32 - margin], random) as i64)
        };
        let centre = [place(square[0], for_x), place(square[1], for_z)];
        (for_any < chance && radius >= least_radius).then(|| {
            let land = within(1.1 * (self.coast.height(centre[0], centre[1]) + 30.0), 0.0, 240.0);
            let rim = least(land + between(heights, for_height) + 1.1 * radius, 430.0);
            Island { centre, radius, rim, stretch: between([-0.45, 0.45], for_stretch) }
        })
    }

    /// The large islands within about a kilometre and a half of a place.
    pub(super) fn islands_near(&self, place: [i64; 2]) -> impl Iterator<Item = Island> {
        let [x, z] = place.map(|blocks| blocks.div_euclid(FAMILIES[0].square));
        (0..25).filter_map(move |index| self.island(0, [x + index % 5 - 2, z + index / 5 - 2], 0.0))
    }

    fn islands(
        &self,
        family: usize,
        samples: Samples,
        finest: u32,
        bumps: &[f32],
    ) -> Option<Islands> {
        let Family { square: side, radii, .. } = FAMILIES[family];
        let mut islands: Option<Islands> = None;
        // The square that the last sample was in: where it starts, and its island.
        let mut last: Option<([i64; 2], Option<Island>)> = None;
        for (row, bumps) in
            bumps.chunks(samples.size[0].max(1)).enumerate().filter(|_| radii[1] >= finest as f32)
        {
            for (column, &bump) in bumps.iter().enumerate() {
                let place = samples.place(column, row);
                let holds = |corner: [i64; 2]| {
                    (0..2).all(|i| (0..side).contains(&place[i].wrapping_sub(corner[i])))
                };
                let (_, island) =
                    *last.insert(last.filter(|(corner, _)| holds(*corner)).unwrap_or_else(|| {
                        let square = place.map(|blocks| blocks.div_euclid(side));
                        let island = self.island(family, square, finest as f32);
                        (square.map(|it| it.wrapping_mul(side)), island)
                    }));
                let Some(island) = island else { continue };
                let [x, z] = [0, 1].map(|i| place[i].wrapping_sub(island.centre[i]) as f32);
                let [x, z] =
                    [x * (1.0 + most(-island.stretch, 0.0)), z * (1.0 + most(island.stretch, 0.0))];
                if x * x + z * z < reach(island.radius) * reach(island.radius) {
                    let islands = islands.get_or_insert_with(|| Islands::none(samples.count()));
                    islands.set(
                        row * samples.size[0] + column,
                        island,
                        (x * x + z * z).sqrt(),
                        bump,
                    );
                }
            }
        }
        islands
    }
}

/// How far from an island's centre it can make any difference to the density.
fn reach(radius: f32) -> f32 {
    1.25 * radius + 32.0
}

impl Islands {
    fn none(count: usize) -> Self {
        let all = |value| vec![value; count];
        Self {
            inside: all(-1000.0),
            rim: all(0.0),
            top: all(0.0),
            taper: all(1.0),
            roughness: all(0.0),
        }
    }

    fn set(&mut self, index: usize, island: Island, distance: f32, bump: f32) {
        let bump = within(bump, -1.0, 1.0);
        let inside = island.radius * (1.0 + 0.25 * bump) - distance;
        self.inside[index] = inside;
        self.rim[index] = island.rim;
        self.top[index] = island.rim + 0.2 * least(inside, 80.0);
        // It hangs down in points where the bumps are high.
        self.taper[index] = most(1.1 - 0.9 * bump, 0.62);
        self.roughness[index] = least(island.radius / 80.0, 0.75);
    }
}
