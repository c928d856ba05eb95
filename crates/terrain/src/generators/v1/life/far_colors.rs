//! The mean colours of far ground, and of the canopy over it.
//!
//! They are mixed one channel at a time over the whole grid, so that a vector holds 16 or 32 samples.

use super::{
    Life, PaddedMaps,
    canopy::Canopy,
    trees::{MAPLE_CHANCE, Species},
};
use crate::{
    HeightSource,
    generators::v1::{
        Landscape,
        material::{Colors, mix_channel as mix},
    },
};

/// Under the top leaves it is dark, which the near forest shows by its shadows.
const SHADOW: [u8; 4] = [8, 20, 16, 255];
/// In 256ths, how much of that colour shaded leaves take.
const SHADOW_SHARE: u16 = 60;

impl Life {
    /// For each sample of the maps, the opaque RGBA from above and from the side, red in the low byte.
    #[inline(always)]
    pub(super) fn far_colors(
        &self,
        land: &Landscape<impl HeightSource>,
        maps: &PaddedMaps,
        canopy: Option<&Canopy>,
    ) -> Vec<[u32; 2]> {
        let count = maps.surface.heights.len();
        let mut channels = vec![0; 6 * count];
        for (values, channel) in channels.chunks_mut(count.max(1)).zip([0, 1, 2, 4, 5, 6]) {
            self.paint_ground(land, maps, channel, values);
            if let Some(canopy) = canopy {
                self.paint_canopy(maps, canopy, channel, values);
            }
        }

        let plane = |number: usize| &channels[number * count..][..count];
        let top = [plane(0), plane(1), plane(2)];
        let side = [plane(3), plane(4), plane(5)];
        let mut colors = vec![[0; 2]; count];
        for i in 0..count {
            let pack = |[red, green, blue]: [&[u16]; 3]| {
                u32::from(red[i]) | u32::from(green[i]) << 8 | u32::from(blue[i]) << 16 | 255 << 24
            };
            colors[i] = [pack(top), pack(side)];
        }
        colors
    }

    /// One channel of [`Landscape::ground_colors`], with the grass of each sample's climate.
    #[inline(always)]
    fn paint_ground(
        &self,
        land: &Landscape<impl HeightSource>,
        maps: &PaddedMaps,
        channel: usize,
        values: &mut [u16],
    ) {
        let grass = land.grass.colors.channel(channel);
        let dry_grass = self.dry_grass.colors.channel(channel);
        let moss = self.moss.colors.channel(channel);
        let sand = land.sand.colors.channel(channel);
        let rock = land.rock.colors.channel(channel);
        let snow = land.snow.colors.channel(channel);
        let steep_snow = land.snow.colors.with_side_of(land.rock.colors).channel(channel);

        // With every slice cut to one length, the loop has no bounds checks and vectorises.
        let count = values.len();
        let dry = &maps.vegetation.dry[..count];
        let cold = &maps.vegetation.cold[..count];
        let sandy = &maps.surface.sand[..count];
        let rocky = &maps.surface.rock[..count];
        let snowy = &maps.surface.snow[..count];
        let top_block_share = &maps.surface.top_block_share[..count];
        for i in 0..count {
            let grass = mix(mix(grass, dry_grass, dry[i]), moss, cold[i]);
            let snowless = mix(mix(grass, sand, sandy[i]), rock, rocky[i]);
            values[i] = mix(snowless, mix(steep_snow, snow, top_block_share[i]), snowy[i]);
        }
    }

    /// Mixes the leaves into one channel of the ground.
    #[inline(always)]
    fn paint_canopy(&self, maps: &PaddedMaps, canopy: &Canopy, channel: usize, values: &mut [u16]) {
        let temperate = half_shaded(self.temperate_leaves()).channel(channel);
        let savanna = half_shaded(self.leaves(Species::Acacia)).channel(channel);
        let taiga = half_shaded(self.leaves(Species::Pine)).channel(channel);
        let shadow = Colors::new(SHADOW, SHADOW).channel(channel);

        let count = values.len();
        let dry = &maps.vegetation.dry[..count];
        let cold = &maps.vegetation.cold[..count];
        let shade = &canopy.shade[..count];
        let cover = &canopy.cover[..count];
        for i in 0..count {
            let lit = mix(mix(temperate, savanna, dry[i]), taiga, cold[i]);
            let leaves = mix(lit, mix(lit, shadow, SHADOW_SHARE), shade[i]);
            values[i] = mix(values[i], leaves, cover[i]);
        }
    }

    /// The mean of oaks, birches and maples, by how common each is.
    fn temperate_leaves(&self) -> Colors {
        self.leaves(Species::Oak)
            .mix(self.leaves(Species::Birch), 64)
            .mix(self.leaves(Species::Maple), MAPLE_CHANCE)
    }
}

#[inline]
pub(super) fn half_shaded(leaves: Colors) -> Colors {
    leaves.mix(leaves.mix(Colors::new(SHADOW, SHADOW), SHADOW_SHARE), 128)
}

#[cfg(test)]
mod tests {
    use cuesta_mesher::Simd;
    use cuesta_world::{Registry, Samples};

    use super::*;
    use cuesta_kernel::internal::vectorize;

    use crate::Hills;

    #[test]
    fn mixing_by_channel_gives_the_colours_of_mixing_by_sample() {
        let registry = Registry::standard();
        let samples = Samples { origin: [-20_000, -20_000], spacing: 700, size: [61, 59] };
        for simd in Simd::available() {
            let land = Landscape::new(Hills::new(1, simd), &registry).unwrap();
            let life = Life::new(1, &registry, simd).unwrap();
            let maps = life.maps(&land, samples, false);
            let canopy = life.canopy(&maps, samples, false);
            assert!(canopy.cover.iter().any(|&cover| cover > 128));
            let found = vectorize(
                simd,
                #[inline(always)]
                || life.far_colors(&land, &maps, Some(&canopy)),
            );

            for (i, found) in found.into_iter().enumerate() {
                let by_climate = |temperate: Colors, dry, cold| {
                    temperate.mix(dry, maps.vegetation.dry[i]).mix(cold, maps.vegetation.cold[i])
                };
                let grass = by_climate(land.grass.colors, life.dry_grass.colors, life.moss.colors);
                let lit = by_climate(
                    half_shaded(life.temperate_leaves()),
                    half_shaded(life.leaves(Species::Acacia)),
                    half_shaded(life.leaves(Species::Pine)),
                );
                let shaded = lit.mix(Colors::new(SHADOW, SHADOW), SHADOW_SHARE);
                let leaves = lit.mix(shaded, canopy.shade[i]);
                let ground = land.ground_colors(&maps.surface, i, grass);
                let expected = ground.mix(leaves, canopy.cover[i]).opaque_span(0.0, 1.0);
                assert_eq!(found[0].to_le_bytes(), expected.color, "{simd}");
                assert_eq!(found[1].to_le_bytes()[..3], expected.side_color, "{simd}");
            }
        }
    }
}
