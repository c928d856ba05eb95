//! What grows on a [`Landscape`], and what is hollowed out under it.
//!
//! All of it is a pure function of the seed and the place, so it is whole across chunk borders, and
//! far tiles show the same trees without a chunk being made.
//!
//! ```text
//! climate      warmth and moisture, and from them the kind of grass and how thick the forest is
//! trees        each tree's position and crown
//! caves        tunnels in the hills, and caverns with lava deep down
//! blocks       all of that as the blocks of a column of chunks
//! far          all of that as the spans of a far tile
//! canopy       a forest that is too far away for single trees
//! far_colors   the mean colours of far ground and canopy
//! ```

mod blocks;
mod canopy;
mod caves;
mod climate;
mod far;
mod far_colors;
mod trees;

use cuesta_kernel::internal::vectorize;
use cuesta_mesher::Simd;
use cuesta_world::{BlockId, Registry, Samples};

use self::{
    caves::Caves,
    climate::{Climate, Region, Vegetation},
    trees::{Crown, Species},
};
use super::{Landscape, material::Material, surface::SurfaceMap};
use crate::{
    Fbm, HeightSource, TerrainError,
    error::require_block,
    gradient_noise::{hash, position_key},
};

#[derive(Clone, Debug)]
pub(super) struct Life {
    seed: u64,
    simd: Simd,
    climate: Climate,
    /// `None` if there are only plants. Their climate then goes by the land's own snow line.
    caves: Option<Caves>,
    dry_grass: Material,
    moss: Material,
    /// In the order of [`Species::ALL`].
    tree_blocks: Vec<TreeBlocks>,
    tall_grass: BlockId,
    dry_tuft: BlockId,
    flowers: [BlockId; 3],
}

#[derive(Clone, Copy, Debug)]
struct TreeBlocks {
    log: BlockId,
    leaves: Material,
}

/// The ground, the vegetation and the crowns of a grid, with a margin for the trees that lean in.
struct PaddedMaps {
    width: usize,
    margin: usize,
    surface: SurfaceMap,
    vegetation: Vegetation,
    /// Empty if single trees are not shown.
    crowns: Vec<Crown>,
}

impl PaddedMaps {
    /// Where a sample of the grid, without its margin, is in the maps.
    #[inline]
    fn index(&self, x: usize, z: usize) -> usize {
        (z + self.margin) * self.width + x + self.margin
    }
}

impl Life {
    pub(super) fn new(seed: u64, registry: &Registry, simd: Simd) -> Result<Self, TerrainError> {
        let block = |name| require_block(registry, name);
        let tree_blocks = |species: Species| {
            let traits = species.traits();
            Ok(TreeBlocks {
                log: block(traits.log)?,
                leaves: Material::new(registry, traits.leaves)?,
            })
        };
        Ok(Self {
            seed,
            simd,
            climate: Climate::new(seed, simd),
            caves: Some(Caves::new(seed, block("lava")?, simd)),
            dry_grass: Material::new(registry, "dry_grass")?,
            moss: Material::new(registry, "moss")?,
            tree_blocks: Species::ALL
                .into_iter()
                .map(tree_blocks)
                .collect::<Result<_, TerrainError>>()?,
            tall_grass: block("tall_grass")?,
            dry_tuft: block("dry_tuft")?,
            flowers: [block("poppy")?, block("daisy")?, block("cornflower")?],
        })
    }

    pub(super) fn plants_only(self) -> Self {
        Self { caves: None, ..self }
    }

    fn region(&self, land: &Landscape<impl HeightSource>) -> Region {
        match self.caves {
            Some(_) => Region::ENDLESS,
            None => Region::temperate(land.base_height, land.snow_line),
        }
    }

    #[inline]
    fn blocks_of(&self, species: Species) -> &TreeBlocks {
        &self.tree_blocks[species as usize]
    }

    #[inline]
    fn random_bytes(&self, position: [i64; 2]) -> [u8; 8] {
        hash(self.seed.rotate_left(17) ^ position_key(position)).to_le_bytes()
    }

    fn maps(
        &self,
        land: &Landscape<impl HeightSource>,
        samples: Samples,
        has_trees: bool,
    ) -> PaddedMaps {
        let margin =
            if has_trees { trees::REACH.div_ceil(samples.spacing as usize) + 1 } else { 0 };
        let padded = (0..margin).fold(samples, |samples, _| samples.grown());
        let mut surface = vectorize(
            self.simd,
            #[inline(always)]
            || land.surface_map(padded),
        );
        let vegetation = vectorize(
            self.simd,
            #[inline(always)]
            || self.climate.vegetation(padded, &mut surface, land.sea_height(), self.region(land)),
        );
        let crowns = if has_trees {
            trees::crowns(self.seed, padded, &surface, &vegetation)
        } else {
            Vec::new()
        };
        PaddedMaps { width: padded.size[0], margin, surface, vegetation, crowns }
    }
}

/// fBm from about −0.5 to 0.5. Each salt gives a seed another, unrelated noise.
fn salted_noise(seed: u64, salt: u64, wavelength: f64, octaves: u32, simd: Simd) -> Fbm {
    Fbm::builder(hash(seed ^ (salt << 56)))
        .frequency(1.0 / wavelength)
        .octaves(octaves)
        .amplitude(1.0)
        .simd(simd)
        .build()
        .expect("these are in range")
}
