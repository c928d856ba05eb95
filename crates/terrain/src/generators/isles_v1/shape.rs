//! The density: about the distance into the ground, in blocks.

use std::ops::Range;

use cuesta_kernel::internal::vectorize;
use cuesta_world::Samples;

use super::plan::{Islands, LEAN, Plan, Planner, UPLAND_FROM, UPLAND_RISE, least, most, within};
use crate::{Density, Fbm, Fbm3, Samples3, TerrainError, gradient_noise::hash};

/// The most that crags move a wall, in blocks.
const CRAGS: f32 = 18.0;
/// The most that they eat into the very top of one, so that the trees there have ground under them.
pub(super) const RIM_LOSS: f32 = 3.0;

/// How far an island's side goes straight down.
const RIM_WALL: f32 = 9.0;

pub(super) struct Shape {
    planner: Planner,
    /// With three octaves, two and one: a wide grid has no use for the finer ones.
    crags: Vec<Fbm3>,
}

impl Shape {
    pub(super) fn new(planner: Planner) -> Result<Self, TerrainError> {
        let crags = Fbm::builder(hash(planner.seed) ^ 7).simd(planner.simd).gain(0.55);
        let crags = crags.frequency(1.0 / 84.0).amplitude(20.0);
        let crags = [3, 2, 1].into_iter().map(|octaves| crags.octaves(octaves).build_3d());
        Ok(Self { planner, crags: crags.collect::<Result<_, _>>()? })
    }

    /// Calls `add` for each layer that is within a step of some heights, with its y, its crags and its densities.
    #[inline(always)]
    fn for_layers(
        &self,
        grid: &mut Grid,
        heights: Range<f32>,
        add: impl Fn(f32, &[f32], &mut [f32]),
    ) {
        let samples = grid.samples;
        let layers = grid.open(heights);
        if layers.is_empty() {
            return;
        }
        let band = Samples3 {
            bottom: samples.height(layers.start) as i32,
            layers: layers.len(),
            ..samples
        };
        let count = samples.ground.count();
        let noise = match samples.ground.spacing {
            ..=2 => self.crags.first(),
            3..=4 => self.crags.get(1),
            5..=8 => self.crags.get(2),
            _ => None,
        };
        let mut crags = vec![0.0; if noise.is_some() { band.count() } else { count }];
        // With x and z doubled, crags are twice as tall as they are wide.
        let origin = band.ground.origin.map(|blocks| blocks.wrapping_mul(2));
        let ground =
            Samples { origin, spacing: band.ground.spacing.wrapping_mul(2), ..band.ground };
        noise.inspect(|noise| noise.fill(Samples3 { ground, ..band }, &mut crags));
        let layers = band.by_layer(&mut grid.values[layers.start * count..]);
        for ((y, layer), crags) in layers.zip(crags.chunks_exact(count).cycle()) {
            add(y as f32, crags, layer);
        }
    }

    #[inline(always)]
    fn fill_grid(&self, mut grid: Grid) {
        let samples = grid.samples;
        let plan = self.planner.plan(samples.ground, samples.ground.spacing);
        let under_water = grid.open(f32::MIN..0.0);
        for (y, layer) in samples.by_layer(grid.values).take(under_water.end) {
            layer
                .iter_mut()
                .zip(&plan.bed)
                .for_each(|(value, bed)| *value = most(*value, bed - y as f32));
        }
        let step = samples.step as f32;
        self.for_layers(
            &mut grid,
            plan.heights(step),
            #[inline(always)]
            |y, crags, layer| plan.add_land(y, crags, layer),
        );
        for islands in &plan.islands {
            self.for_layers(
                &mut grid,
                islands.heights(step),
                #[inline(always)]
                |y, crags, layer| islands.add(y, crags, layer),
            );
        }
    }
}

/// The densities that are being worked out. None is lower than minus a step, so whatever is further from
/// the ground than that can be left out.
struct Grid<'a> {
    samples: Samples3,
    values: &'a mut [f32],
    is_skipped: &'a mut [bool],
}

impl Grid<'_> {
    /// The layers within a step of some heights. Those that are new start as air.
    #[inline(always)]
    fn open(&mut self, heights: Range<f32>) -> Range<usize> {
        let Samples3 { ground, bottom, step, layers } = self.samples;
        let layer_at = |y: f32| (y - bottom as f32) / step as f32;
        let layers =
            layer_at(heights.start) as usize..((layer_at(heights.end) + 2.0) as usize).min(layers);
        for layer in layers.clone() {
            if std::mem::take(&mut self.is_skipped[layer]) {
                self.values[layer * ground.count()..][..ground.count()].fill(-(step as f32));
            }
        }
        layers
    }
}

impl Density for Shape {
    fn fill(&self, samples: Samples3, values: &mut [f32]) {
        values.fill(-(samples.step as f32));
        self.fill_sparse(samples, values, &mut vec![false; samples.layers]);
    }

    fn fill_sparse(&self, samples: Samples3, values: &mut [f32], is_skipped: &mut [bool]) {
        is_skipped.fill(true);
        vectorize(
            self.planner.simd,
            #[inline(always)]
            || self.fill_grid(Grid { samples, values, is_skipped }),
        );
    }
}

/// A plateau with a craggy wall round it. `inside` is how far in from that wall a place is, and `depth` how
/// far under the top.
#[inline(always)]
fn plateau(inside: f32, depth: f32, crag: f32) -> f32 {
    least(depth, inside + most(crag, -RIM_LOSS - 0.7 * most(depth, 0.0)))
}

impl Plan {
    /// The height of the land at a sample, crags and tunnels aside.
    pub(super) fn land_height(&self, index: usize) -> f32 {
        let (top, mainland) = (self.top[index], self.mainland[index]);
        let lower = least(top, self.inland[index] / LEAN);
        most(
            most(lower, least(upland_top(top, mainland), (mainland - UPLAND_FROM) / LEAN)),
            self.bed[index],
        )
    }

    /// The heights at which its cliffs can make any difference.
    #[inline(always)]
    fn heights(&self, step: f32) -> Range<f32> {
        let reach = CRAGS + step + 4.0;
        let mut highest = f32::MIN;
        for ((&inland, &mainland), &top) in self.inland.iter().zip(&self.mainland).zip(&self.top) {
            let top = if mainland > UPLAND_FROM - reach { upland_top(top, mainland) } else { top };
            highest = most(highest, if inland > -reach { top } else { f32::MIN });
        }
        -32.0..highest
    }

    #[inline(always)]
    fn add_land(&self, y: f32, crags: &[f32], values: &mut [f32]) {
        // With every slice cut to one length, the loop has no bounds checks and vectorises.
        let count = values.len();
        let [inland, mainland, top, from_tunnel, tunnel_width, per_tunnel_height, crags] = [
            &self.inland[..count],
            &self.mainland[..count],
            &self.top[..count],
            &self.from_tunnel[..count],
            &self.tunnel_width[..count],
            &self.per_tunnel_height[..count],
            &crags[..count],
        ];
        // The waves have cut a notch.
        let lost = LEAN * y + most(3.0 - 0.4 * (y - 2.0).abs(), 0.0);
        for i in 0..count {
            let crag = within(crags[i], -CRAGS, CRAGS);
            let lower = plateau(inland[i] - lost, top[i] - y, crag);
            let upper = plateau(
                mainland[i] - UPLAND_FROM - lost,
                upland_top(top[i], mainland[i]) - y,
                crag,
            );
            let up = y * per_tunnel_height[i];
            let arch = tunnel_width[i] * (1.0 - up * up * up.abs());
            let tunnel = from_tunnel[i] - arch + 0.45 * crag;
            values[i] = most(values[i], least(most(lower, upper), tunnel));
        }
    }
}

/// The height of the second plateau, which rises to hills further inland.
#[inline(always)]
pub(super) fn upland_top(top: f32, mainland: f32) -> f32 {
    let rise = UPLAND_RISE * within(top / 80.0, 0.0, 1.0);
    least(top + rise + 0.16 * most(mainland - UPLAND_FROM - 60.0, 0.0), 250.0)
}

impl Islands {
    /// The heights at which they can make any difference.
    #[inline(always)]
    fn heights(&self, step: f32) -> Range<f32> {
        let (mut lowest, mut highest) = (f32::MAX, f32::MIN);
        for i in 0..self.inside.len() {
            let reach = self.inside[i] + CRAGS * self.roughness[i] + step;
            lowest = least(
                lowest,
                if reach > 0.0 { self.rim[i] - RIM_WALL - reach / self.taper[i] } else { f32::MAX },
            );
            highest = most(highest, if reach > 0.0 { self.top[i] } else { f32::MIN });
        }
        lowest..highest
    }

    #[inline(always)]
    fn add(&self, y: f32, crags: &[f32], values: &mut [f32]) {
        let count = values.len();
        let [inside, rim, top, taper, roughness, crags] = [
            &self.inside[..count],
            &self.rim[..count],
            &self.top[..count],
            &self.taper[..count],
            &self.roughness[..count],
            &crags[..count],
        ];
        for i in 0..count {
            let inside = inside[i] - taper[i] * most(rim[i] - RIM_WALL - y, 0.0);
            let crag = roughness[i] * within(crags[i], -CRAGS, CRAGS);
            values[i] = most(values[i], plateau(inside, top[i] - y, crag));
        }
    }
}
