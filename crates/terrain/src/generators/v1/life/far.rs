//! The spans of a far tile. The wider its spacing, the less it shows of single trees:
//!
//! ```text
//! 2        each crown is a span of its own, over the ground
//! 3 or 4   each crown is drawn as raised ground
//! others   the ground takes the mean height and colour of the forest
//! ```

use cuesta_world::{Samples, Spans};

use super::{
    Life,
    trees::{MAPLE_CHANCE, Species},
};
use crate::{
    HeightSource,
    generators::v1::{Landscape, material::Colors},
};

/// The top of a far sample.
#[derive(Clone, Copy)]
struct Top {
    height: f32,
    colors: Colors,
}

/// A forest at one sample, where it is too far away for single trees.
struct Canopy {
    /// From 0 to 1.
    density: f32,
    colors: Colors,
    /// From 0 to 1: how tall these trees are among their neighbours.
    bump: f32,
}

impl Life {
    pub(in crate::generators::v1) fn far_spans(
        &self,
        land: &Landscape<impl HeightSource>,
        samples: Samples,
        is_smooth: bool,
        spans: &mut Spans,
    ) {
        let has_trees = !is_smooth && (2..=4).contains(&samples.spacing);
        let maps = self.maps(land, samples, has_trees);
        let temperate = half_shaded(self.temperate_leaves());
        let savanna = half_shaded(self.leaves(Species::Acacia));
        let taiga = half_shaded(self.leaves(Species::Pine));

        let [width, rows] = samples.size;
        for z in 0..rows {
            for x in 0..width {
                let index = maps.index(x, z);
                let dry = maps.vegetation.dry[index];
                let cold = maps.vegetation.cold[index];
                let density = maps.vegetation.forest[index];
                let grass =
                    land.grass.colors.mix(self.dry_grass.colors, dry).mix(self.moss.colors, cold);
                let mut top = Top {
                    height: maps.surface.heights[index],
                    colors: land.ground_colors(&maps.surface, index, grass),
                };
                let crown = maps.crowns.get(index).filter(|crown| crown.shows_over(top.height));

                if let Some(crown) = crown
                    && samples.spacing > 2
                {
                    top = Top {
                        height: crown.top as f32,
                        colors: half_shaded(self.leaves(crown.species)),
                    };
                } else if !has_trees && density > 0.0 {
                    let colors = temperate.mix(savanna, dry).mix(taiga, cold);
                    let bump = if is_smooth { 0.5 } else { self.bump(samples.place(x, z)) };
                    top = Canopy { density, colors, bump }.cover(top, samples.spacing);
                }
                land.push_ground(spans, top.height, top.colors);
                if let Some(crown) = crown
                    && samples.spacing == 2
                {
                    let bottom = (crown.bottom as f32).max(top.height).max(land.sea_height());
                    spans.push(self.leaves(crown.species).opaque_span(bottom, crown.top as f32));
                }
                spans.end_column();
            }
        }
    }

    #[inline]
    fn leaves(&self, species: Species) -> Colors {
        self.blocks_of(species).leaves.colors
    }

    /// The mean of oaks, birches and maples, by how common each is.
    fn temperate_leaves(&self) -> Colors {
        self.leaves(Species::Oak)
            .mix(self.leaves(Species::Birch), 64)
            .mix(self.leaves(Species::Maple), MAPLE_CHANCE)
    }

    #[inline]
    fn bump(&self, position: [i64; 2]) -> f32 {
        let [random, ..] = self.random_bytes(position);
        f32::from(random) / 255.0
    }
}

impl Canopy {
    /// Raises and tints the ground under it.
    #[inline]
    fn cover(&self, ground: Top, spacing: u32) -> Top {
        let covered = self.density * (1.25 - 0.45 * self.density);
        // Seen from the side, trees hide more ground than they cover.
        let hidden = covered * (1.9 - 0.9 * covered);
        // The more trees a sample stands for, the less it differs from their mean.
        let deviation = (self.bump - 0.5) * (9.0 / spacing.max(8) as f32);
        let hidden = (hidden + 4.0 * deviation * hidden * (1.0 - hidden)).clamp(0.0, 1.0);
        let leaves = self.colors.mix(shaded(self.colors), (128.0 - 200.0 * deviation) as i32);
        let rise = if spacing > 1 { covered * (4.0 + 6.0 * self.bump) } else { 0.0 };
        Top {
            height: ground.height + rise,
            colors: ground.colors.mix(leaves, (256.0 * hidden) as i32),
        }
    }
}

/// Under the top leaves it is dark, which the near forest shows by its shadows.
#[inline]
fn shaded(leaves: Colors) -> Colors {
    const SHADOW: [u8; 4] = [8, 20, 16, 255];
    leaves.mix(Colors::new(SHADOW, SHADOW), 60)
}

#[inline]
fn half_shaded(leaves: Colors) -> Colors {
    leaves.mix(shaded(leaves), 128)
}
