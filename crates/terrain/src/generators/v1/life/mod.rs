//! What grows on a [`Landscape`](crate::Landscape), and what is hollowed out under it.
//!
//! All of it is a pure function of the seed and the place, so it is whole across chunk borders, and
//! far tiles show the same trees without a chunk being made.
//!
//! ```text
//! climate   warmth and moisture, and from them the turf and how thick the forest is
//! trees     each tree's place and crown
//! caves     tunnels in the hills, and caverns with lava deep down
//! ```

mod caves;
mod climate;
mod trees;

use cuesta_mesher::Simd;
use cuesta_world::{BlockId, Column, Registry, Samples, Span, Spans};

use self::{
    caves::Caves,
    climate::{Climate, Cover},
    trees::{Crown, SPECIES},
};
use crate::{
    Fbm, HeightSource, Landscape, TerrainError,
    error::block,
    fbm::split_mix,
    landscape::{Material, Spots, mix},
};

#[derive(Clone, Debug)]
pub(crate) struct Life {
    seed: u64,
    climate: Climate,
    caves: Caves,
    dry_grass: Material,
    moss: Material,
    /// The log and the leaves of each of [`SPECIES`].
    woods: Vec<(BlockId, Material)>,
    /// Green and dry grass, and then flowers.
    plants: Vec<BlockId>,
}

/// fBm from about −0.5 to 0.5, unlike any other of the seed's with another salt.
fn field(seed: u64, salt: u64, wavelength: f64, octaves: u32, simd: Simd) -> Fbm {
    let builder = Fbm::builder(split_mix(&mut (seed ^ salt << 56))).frequency(1.0 / wavelength);
    builder.octaves(octaves).amplitude(1.0).simd(simd).build().expect("these are in range")
}

fn sample(field: &Fbm, samples: Samples) -> Vec<f32> {
    let mut values = vec![0.0; samples.count()];
    field.fill(samples, &mut values);
    values
}

/// A grid with its ground, its climate and its crowns, and a margin for the trees that lean in.
struct Patch {
    width: usize,
    margin: usize,
    spots: Spots,
    cover: Cover,
    /// Empty if single trees are not shown.
    crowns: Vec<Crown>,
}

impl Patch {
    fn index(&self, column: usize, row: usize) -> usize {
        (row + self.margin) * self.width + column + self.margin
    }
}

impl Life {
    pub(crate) fn new(seed: u64, registry: &Registry, simd: Simd) -> Result<Self, TerrainError> {
        let wood = |species: &trees::Species| {
            Ok::<_, TerrainError>((
                block(registry, species.log)?,
                Material::new(registry, species.leaves)?,
            ))
        };
        let plants = ["tall_grass", "dry_tuft", "poppy", "daisy", "cornflower"]
            .map(|name| block(registry, name));
        Ok(Self {
            seed,
            climate: Climate::new(seed, simd),
            caves: Caves::new(seed, block(registry, "lava")?, simd),
            dry_grass: Material::new(registry, "dry_grass")?,
            moss: Material::new(registry, "moss")?,
            woods: SPECIES.iter().map(wood).collect::<Result<_, _>>()?,
            plants: plants.into_iter().collect::<Result<_, _>>()?,
        })
    }

    fn dice(&self, [x, z]: [i64; 2]) -> [u8; 8] {
        split_mix(&mut (self.seed.rotate_left(17) ^ (x << 32 ^ z) as u64)).to_le_bytes()
    }

    fn patch(
        &self,
        land: &Landscape<impl HeightSource>,
        samples: Samples,
        has_trees: bool,
    ) -> Patch {
        let margin =
            if has_trees { trees::REACH.div_ceil(samples.spacing as usize) + 1 } else { 0 };
        let grown = (0..margin).fold(samples, |samples, _| samples.grown());
        let mut spots = land.spots(grown);
        let cover = self.climate.cover(grown, &mut spots, land.sea());
        let crowns =
            if has_trees { trees::crowns(self.seed, grown, &spots, &cover) } else { Vec::new() };
        Patch { width: grown.size[0], margin, spots, cover, crowns }
    }

    pub(crate) fn generate(&self, land: &Landscape<impl HeightSource>, samples: Samples) -> Column {
        let (patch, hollows) = (self.patch(land, samples, true), self.caves.hollows(samples));
        let mut column = Column::from_stacks(land.below(), |x, z, stack| {
            let (x, z) = (usize::from(x), usize::from(z));
            let (at, dice) = (patch.index(x, z), self.dice(samples.place(x, z)));
            let Some(mut layers) = land.layers(&patch.spots, at, samples.place(x, z)) else {
                return;
            };
            let [_, _, _, (ground, turf)] = &mut layers;
            let (ground, is_grass, crown) = (*ground, *turf == land.grass.block, patch.crowns[at]);
            let [is_dry, is_cold] = [0, 1]
                .map(|die| i32::from(dice[die]) < [&patch.cover.dry, &patch.cover.cold][die][at]);
            match (is_grass, is_cold, is_dry) {
                (true, true, _) => *turf = self.moss.block,
                (true, _, true) => *turf = self.dry_grass.block,
                _ => {}
            }
            // A tree keeps the ground that it stands on.
            let tunnel = hollows.tunnel(64 * z + x, ground, land.sea());
            let tunnel =
                tunnel.start..if crown.is_trunk { tunnel.end.min(ground - 1) } else { tunnel.end };
            for (top, block) in layers {
                if !tunnel.is_empty() && top > tunnel.start {
                    stack.up_to(tunnel.start, block).up_to(tunnel.end.min(top), BlockId::AIR);
                }
                stack.up_to(top, block);
            }
            land.flood(stack);
            let (log, leaves) = self.woods[usize::from(crown.species)];
            if crown.is_trunk {
                stack.up_to(crown.bottom + (crown.top - crown.bottom) / 2, log);
            } else if is_grass && !tunnel.contains(&(ground - 1)) && dice[2] < 26 {
                let is_flower = !is_dry && !is_cold && dice[2] < 4 && patch.cover.forest[at] < 0.2;
                stack.up_to(
                    ground + 1,
                    self.plants
                        [if is_flower { 2 + usize::from(dice[3] % 3) } else { is_dry.into() }],
                );
            }
            if crown.top > crown.bottom.max(ground) {
                stack.up_to(crown.bottom, BlockId::AIR).up_to(crown.top, leaves.block);
            }
        });
        if land.below() != BlockId::AIR
            && patch.spots.heights.iter().all(|&height| height > caves::CEILING)
        {
            column.set_chunk(caves::CHUNK, hollows.caverns(land.below()));
        }
        column
    }

    /// The wider its columns, the less a tile shows of single trees: their crowns over the ground,
    /// then their crowns as the ground, and then only the mean height and colour of the forest.
    pub(crate) fn survey(
        &self,
        land: &Landscape<impl HeightSource>,
        samples: Samples,
        is_smooth: bool,
        spans: &mut Spans,
    ) {
        let has_trees = !is_smooth && (2..=4).contains(&samples.spacing);
        let (patch, leaves) =
            (self.patch(land, samples, has_trees), |species: usize| self.woods[species].1.colors);
        // Under the top leaves it is dark, which the near forest shows by its shadows.
        let shaded = |colors: [u16; 8]| mix(colors, [8, 20, 16, 255, 8, 20, 16, 255], 60);
        let temperate = mix(
            mix(leaves(trees::OAK), leaves(trees::BIRCH), 64),
            leaves(trees::MAPLE),
            trees::MAPLES.into(),
        );
        let [temperate, acacia, pine] = [temperate, leaves(trees::ACACIA), leaves(trees::PINE)]
            .map(|leaves| mix(leaves, shaded(leaves), 128));
        for (column, row) in (0..samples.size[1])
            .flat_map(|row| (0..samples.size[0]).map(move |column| (column, row)))
        {
            let at = patch.index(column, row);
            let (dry, cold, mut top) =
                (patch.cover.dry[at], patch.cover.cold[at], patch.spots.heights[at]);
            let turf =
                mix(mix(land.grass.colors, self.dry_grass.colors, dry), self.moss.colors, cold);
            let mut colors = land.ground_colors(&patch.spots, at, turf);
            let crown = patch
                .crowns
                .get(at)
                .filter(|crown| crown.top as f32 > top.max(crown.bottom as f32) + 0.5);
            if let Some(crown) = crown.filter(|_| samples.spacing > 2) {
                (top, colors) = (
                    crown.top as f32,
                    mix(leaves(crown.species.into()), shaded(leaves(crown.species.into())), 128),
                );
            } else if !has_trees && patch.cover.forest[at] > 0.0 {
                let density = patch.cover.forest[at];
                let share = density * (1.25 - 0.45 * density);
                // Seen from the side, trees hide more ground than they cover.
                let hidden = share * (1.9 - 0.9 * share);
                let bump = if is_smooth {
                    0.5
                } else {
                    f32::from(self.dice(samples.place(column, row))[0]) / 255.0
                };
                // A column stands for ever more trees, so it strays ever less from their mean.
                let stray = (bump - 0.5) * (9.0 / samples.spacing.max(8) as f32);
                let canopy = mix(mix(temperate, acacia, dry), pine, cold);
                let canopy = mix(canopy, shaded(canopy), (128.0 - 200.0 * stray) as i32);
                let hidden = (hidden + 4.0 * stray * hidden * (1.0 - hidden)).clamp(0.0, 1.0);
                colors = mix(colors, canopy, (256.0 * hidden) as i32);
                top += if samples.spacing > 1 { share * (4.0 + 6.0 * bump) } else { 0.0 };
            }
            land.push_ground(spans, top, colors);
            if let Some(crown) = crown.filter(|_| samples.spacing == 2) {
                let bottom = (crown.bottom as f32).max(top).max(land.sea());
                let span = Span {
                    bottom,
                    ..crate::landscape::solid(crown.top as f32, leaves(crown.species.into()))
                };
                spans.push(span);
            }
            spans.end_column();
        }
    }
}
