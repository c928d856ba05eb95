//! The blocks of a column of chunks, with its plants, trees and caves.

use std::ops::Range;

use cuesta_world::{BlockId, Column, Samples, Stack};

use super::{Life, caves};
use crate::{
    HeightSource,
    generators::v1::{Landscape, math::happens, surface::Strata},
};

/// In 256ths, the chance that a block of grass has a plant on it, and that it has a flower.
const PLANT_CHANCE: u16 = 26;
const FLOWER_CHANCE: u16 = 4;

impl Life {
    pub(in crate::generators::v1) fn generate(
        &self,
        land: &Landscape<impl HeightSource>,
        samples: Samples,
    ) -> Column {
        let maps = self.maps(land, samples, true);
        let cave_map = self.caves.as_ref().map(|caves| caves.map(samples));
        let mut column = Column::from_stacks(land.bottom_block(), |x, z, stack| {
            let x = usize::from(x);
            let z = usize::from(z);
            let index = maps.index(x, z);
            let position = samples.place(x, z);
            let Some(mut strata) = land.strata(&maps.surface, index, position) else { return };
            let ground = strata.height;
            let crown = maps.crowns[index];

            let [for_dry, for_cold, for_plant, for_flower, ..] = self.random_bytes(position);
            let is_grass = strata.surface == land.grass.block;
            let is_dry = happens(maps.vegetation.dry[index], for_dry);
            let is_cold = happens(maps.vegetation.cold[index], for_cold);
            if is_grass && is_cold {
                strata.surface = self.moss.block;
            } else if is_grass && is_dry {
                strata.surface = self.dry_grass.block;
            }

            let mut tunnel = cave_map
                .as_ref()
                .map_or(0..0, |caves| caves.tunnel(64 * z + x, ground, land.sea_height()));
            if crown.has_trunk {
                // A tree keeps the ground that it stands on.
                tunnel.end = tunnel.end.min(ground - 1);
            }
            stack_ground(stack, strata, &tunnel);
            land.add_sea(stack);

            let tree = self.blocks_of(crown.species);
            if crown.has_trunk {
                stack.up_to(crown.bottom + (crown.top - crown.bottom) / 2, tree.log);
            } else if is_grass
                && !tunnel.contains(&(ground - 1))
                && happens(PLANT_CHANCE, for_plant)
            {
                let is_meadow = !is_dry && !is_cold && maps.vegetation.forest[index] < 0.2;
                let plant = if is_meadow && happens(FLOWER_CHANCE, for_plant) {
                    self.flowers[usize::from(for_flower % 3)]
                } else if is_dry {
                    self.dry_tuft
                } else {
                    self.tall_grass
                };
                stack.up_to(ground + 1, plant);
            }
            if crown.top > crown.bottom.max(ground) {
                stack.up_to(crown.bottom, BlockId::AIR).up_to(crown.top, tree.leaves.block);
            }
        });

        let is_endless = land.bottom_block() != BlockId::AIR;
        if let Some(cave_map) = cave_map
            && is_endless
            && maps.surface.heights.iter().all(|&height| height > caves::MIN_GROUND_HEIGHT)
        {
            column.set_chunk(caves::CAVERN_CHUNK_Y, cave_map.caverns(land.bottom_block()));
        }
        column
    }
}

/// Stacks the strata, with air at the heights of the tunnel.
#[inline]
fn stack_ground(stack: &mut Stack, strata: Strata, tunnel: &Range<i32>) {
    if tunnel.is_empty() {
        for stratum in strata.bottom_up() {
            stack.up_to(stratum.top, stratum.block);
        }
        return;
    }
    for stratum in strata.bottom_up() {
        if stratum.top > tunnel.start {
            stack.up_to(tunnel.start, stratum.block);
            stack.up_to(tunnel.end.min(stratum.top), BlockId::AIR);
        }
        stack.up_to(stratum.top, stratum.block);
    }
}
