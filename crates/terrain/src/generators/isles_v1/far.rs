//! The isles' far columns: the volume's, with trees. The wider their spacing, the less they show of each:
//!
//! ```text
//! 2        each crown is a span of its own, over the ground
//! 3 or 4   each crown is drawn as raised ground
//! others   turf takes the mean height and colour of its forest
//! ```

use cuesta_world::{FarGenerator, Registry, Samples, Span, Spans};

use super::{
    Isles,
    plan::between,
    plants::Plants,
    trees::{Species, Turf, forest_cover, turf_near},
};
use crate::{
    TerrainError,
    error::require_block,
    gradient_noise::{hash, position_key},
};

/// How bright a forest is, against its leaves in the open.
const IN_SHADE: f32 = 0.82;

/// The most bare trunk that a tree has. Crowns that are further apart are on different ground.
const TALL_TREE: i32 = 12;

/// The colours that far columns need.
pub(super) struct FarForest {
    grass: Span,
    sand: Span,
    water: Span,
    /// By [`Species`].
    leaves: Vec<Span>,
}

/// The leaves over one sample. Where crowns meet they are one, of the species of the highest.
#[derive(Clone, Copy)]
struct Crown {
    sample: usize,
    bottom: i32,
    top: i32,
    species: Species,
}

impl FarGenerator for Isles {
    fn survey(&self, samples: Samples, spans: &mut Spans) {
        let Some(volume) = self.volume.far() else { return };
        if samples.spacing <= 1 {
            return volume.survey(samples, spans);
        }
        let mut bare = Spans::default();
        volume.survey(samples, &mut bare);
        if samples.spacing <= 4 {
            self.far_forest.add_crowns(&bare, &self.crowns(samples), samples.spacing, spans);
        } else {
            self.far_forest.add_canopy(&bare, &self.planner.woods(samples), samples, spans);
        }
    }

    /// A smooth surface has one height, so it is the land's, with no tunnels and no islands.
    fn survey_smooth(&self, samples: Samples, spans: &mut Spans) {
        let plan = self.planner.plan(samples, samples.spacing);
        let FarForest { grass, sand, water, .. } = self.far_forest;
        for top in (0..samples.count()).map(|index| plan.land_height(index)) {
            spans.push(Span {
                bottom: f32::NEG_INFINITY,
                top,
                ..if top < 2.0 { sand } else { grass }
            });
            if top < 0.0 {
                spans.push(Span { bottom: top, top: 0.0, ..water });
            }
            spans.end_column();
        }
    }

    fn needs_lighting(&self) -> bool {
        true
    }
}

impl Isles {
    /// In the order of their samples.
    fn crowns(&self, samples: Samples) -> Vec<Crown> {
        let mut crowns = Vec::new();
        let spacing = i64::from(samples.spacing);
        for tree in turf_near(&self.planner, samples).iter().filter_map(Turf::tree) {
            let reach = tree.reach();
            let [columns, rows] = [0, 1].map(|axis| {
                let offset = tree.trunk[axis] - samples.origin[axis];
                let first = (offset - reach + spacing - 1).div_euclid(spacing).max(0);
                first as usize
                    ..((offset + reach).div_euclid(spacing) + 1).clamp(0, samples.size[axis] as i64)
                        as usize
            });
            for (column, row) in
                rows.flat_map(|row| columns.clone().map(move |column| (column, row)))
            {
                let [x, z] = samples.place(column, row);
                let clumps = tree.leaves_at(x - tree.trunk[0], z - tree.trunk[1]);
                if let Some(all) = clumps.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) {
                    let sample = row * samples.size[0] + column;
                    crowns.push(Crown {
                        sample,
                        bottom: all.start,
                        top: all.end,
                        species: tree.species,
                    });
                }
            }
        }
        crowns.sort_by_key(|crown| (crown.sample, crown.top));
        crowns
    }
}

fn mix<const N: usize>(from: [u8; N], to: [u8; N], share: f32, shade: f32) -> [u8; N] {
    std::array::from_fn(|channel| {
        let [from, to] = [from[channel], to[channel]].map(f32::from);
        if channel == 3 { 255 } else { (from + (to * shade - from) * share) as u8 }
    })
}

impl FarForest {
    pub(super) fn new(plants: &Plants, registry: &Registry) -> Result<Self, TerrainError> {
        let look = |&block| Span::from_block(registry, block, 0, 0);
        Ok(Self {
            grass: look(&plants.grass),
            sand: look(&require_block(registry, "sand")?),
            water: look(&require_block(registry, "water")?),
            leaves: plants.leaves.iter().map(look).collect(),
        })
    }

    fn add_crowns(&self, bare: &Spans, mut crowns: &[Crown], spacing: u32, spans: &mut Spans) {
        for (sample, column) in bare.columns().enumerate() {
            let own;
            (own, crowns) =
                crowns.split_at(crowns.iter().take_while(|it| it.sample == sample).count());
            for (index, &span) in column.iter().enumerate() {
                let ceiling = column.get(index + 1).map_or(f32::MAX, |next| next.bottom);
                let is_over =
                    |crown: &&Crown| (span.top + 1.0..ceiling).contains(&(crown.top as f32));
                let mut over = own.iter().filter(is_over).peekable();
                spans.push(span);
                let mut floor = span.top;
                while let Some(mut crown) = over.next().copied() {
                    while let Some(higher) = over.next_if(|it| it.bottom <= crown.top + TALL_TREE) {
                        crown = Crown { bottom: crown.bottom.min(higher.bottom), ..*higher };
                    }
                    let is_ground = spacing > 2 && crown.bottom as f32 - floor < TALL_TREE as f32;
                    let bottom = if is_ground { floor } else { floor.max(crown.bottom as f32) };
                    floor = crown.top as f32;
                    spans.push(Span { bottom, top: floor, ..self.leaves[crown.species as usize] });
                }
            }
            spans.end_column();
        }
    }

    fn add_canopy(&self, bare: &Spans, woods: &[f32], samples: Samples, spans: &mut Spans) {
        // The more trees a sample stands for, the less it differs from their mean.
        let variety = 8.0 / samples.spacing.max(8) as f32;
        for (sample, column) in bare.columns().enumerate() {
            for (index, &span) in column.iter().enumerate() {
                if span.color != self.grass.color || span.top < 5.0 {
                    spans.push(span);
                    continue;
                }
                let place = samples.place(sample % samples.size[0], sample / samples.size[0]);
                let [for_any, for_species, for_height, ..] =
                    hash(position_key(place)).to_le_bytes();
                let mean = forest_cover(woods[sample]);
                let cover = mean + variety * (f32::from(f32::from(for_any) < 256.0 * mean) - mean);
                let usual = Species::growing_at(span.top, woods[sample], 128);
                let own = Species::growing_at(span.top, woods[sample], for_species);
                let [usual, own] = [usual, own].map(|species| self.leaves[species as usize].color);
                let leaves @ [red, green, blue, _] = mix(usual, own, variety, 1.0);

                let ceiling = column.get(index + 1).map_or(f32::MAX, |next| next.bottom);
                let top = ceiling.min(span.top + cover * between([7.0, 13.0], for_height));
                let hidden = cover * (2.0 - cover);
                let is_turf = span.side_color == self.grass.side_color;
                let side_color = mix(
                    span.side_color,
                    [red, green, blue],
                    if is_turf { hidden } else { 0.0 },
                    IN_SHADE,
                );
                spans.push(Span {
                    top,
                    color: mix(span.color, leaves, hidden, IN_SHADE),
                    side_color,
                    ..span
                });
            }
            spans.end_column();
        }
    }
}
