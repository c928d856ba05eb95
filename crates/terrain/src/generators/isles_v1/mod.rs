//! Version 1 of `isles`. A saved seed must give the same blocks for ever, so none of this may change them.
//! It uses only adding, multiplying, dividing and square roots, which are exact on every machine.
//!
//! ```text
//! plan        the land as seen from above: coasts, plateaus, tunnels and floating islands
//! shape       the density, from that and 3D noise
//! trees       where they stand, and their crowns
//! plants      puts trees and flowers into chunks
//! far         puts them into far columns
//! viewpoint   finds an arch to look at
//! ```

mod far;
mod plan;
mod plants;
mod shape;
mod trees;
mod viewpoint;

use std::{fmt, ops::Range};

use cuesta_mesher::Simd;
use cuesta_world::{
    BlockId, Column, ColumnPos, FarGenerator, Generator, GeneratorId, Registry, glam::DVec3,
};

use self::{far::FarForest, plan::Planner, plants::Plants, shape::Shape};
use crate::{Spot, TerrainError, Volume, error::require_block};

const HEIGHTS: Range<i32> = -32..480;

/// Endless land of sea cliffs, arches, great caves and floating islands, with the sea at y = 0. It is a
/// [`Volume`] with trees on it.
pub struct Isles {
    planner: Planner,
    volume: Box<dyn Generator>,
    plants: Plants,
    far_forest: FarForest,
}

impl Isles {
    /// The isles of a seed. They are the same whichever kernels run.
    ///
    /// # Errors
    /// If the registry lacks one of the standard blocks that they are made of.
    pub fn new(seed: u64, registry: &Registry, simd: Simd) -> Result<Self, TerrainError> {
        let planner = Planner::new(seed, simd)?;
        let rock = require_block(registry, "rock")?;
        let volume = Volume::new(Shape::new(planner.clone())?, HEIGHTS, rule(registry)?, registry)?
            .with_step(4)
            .with_bedrock(rock)
            .with_sea(0, require_block(registry, "water")?);
        let plants = Plants::new(registry)?;
        Ok(Self {
            planner,
            volume: Box::new(volume),
            far_forest: FarForest::new(&plants, registry)?,
            plants,
        })
    }

    /// An eye and a target near the origin: over the sea, facing an arch with islands in the sky behind it.
    pub fn good_view(seed: u64, simd: Simd) -> (DVec3, DVec3) {
        viewpoint::find(&Planner::new(seed, simd).expect("its settings are in range"))
    }
}

/// Turf on soil on beds of rock, with sand at the sea.
fn rule(registry: &Registry) -> Result<impl Fn(Spot) -> BlockId + use<>, TerrainError> {
    let block = |name| require_block(registry, name);
    let [grass, moss, soil, sand, rock] = ["grass", "moss", "soil", "sand", "rock"].map(block);
    let (grass, moss, soil, sand, rock) = (grass?, moss?, soil?, sand?, rock?);
    let (pale, dark) = (sand, block("path")?);
    // A bit for each block of height, which is set in the pale beds.
    const BEDS: u64 = 0xcfff_f87f_fe7f_ffe0;
    Ok(move |spot: Spot| {
        let is_bare = spot.depth > 2 || spot.slope > 1 || spot.headroom.is_some_and(|gap| gap < 8);
        match spot.depth {
            _ if is_bare && spot.pos.y < 4 => rock,
            _ if is_bare && BEDS >> (spot.pos.y & 63) & 1 == 1 => pale,
            _ if is_bare => dark,
            _ if spot.pos.y < 2 => sand,
            0 if spot.headroom.is_some_and(|gap| gap < 48) => moss,
            0 => grass,
            _ => soil,
        }
    })
}

impl Generator for Isles {
    fn generate(&self, column: ColumnPos) -> Column {
        self.plants.grow(&self.planner, column, self.volume.generate(column))
    }

    fn far(&self) -> Option<&dyn FarGenerator> {
        Some(self)
    }

    fn identity(&self) -> Option<GeneratorId> {
        Some(GeneratorId::new(format!("isles {}", self.planner.seed), 1))
    }
}

impl fmt::Debug for Isles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Isles").field("seed", &self.planner.seed).finish_non_exhaustive()
    }
}
