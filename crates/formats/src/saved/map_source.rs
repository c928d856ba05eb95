//! A map of heights with its sea, its climate and its plants.

use cuesta_mesher::Simd;
use cuesta_terrain::{HeightField, HeightSource, Landscape, TerrainError};
use cuesta_world::Registry;

/// The least climb, in metres, over which real land goes from grass to rock and snow.
const MIN_CLIMB_TO_SNOW: f64 = 2400.0;

/// A map of heights as the source of a world.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct MapSource {
    /// The heights, in blocks.
    pub field: HeightField,
    /// The surface of the sea, if there is one.
    pub sea_level: Option<i32>,
    /// The metres in a block, if the map is of real land. Its cover then changes with height, and
    /// only real mountains have snow.
    pub block_size: Option<f64>,
    /// The seed of its climates, forests and grass, if it has any.
    pub life: Option<u64>,
}

impl MapSource {
    /// Bare land with no sea.
    pub fn new(field: HeightField) -> Self {
        Self { field, sea_level: None, block_size: None, life: None }
    }

    /// Floods it up to a height.
    pub fn sea_level(self, y: i32) -> Self {
        Self { sea_level: Some(y), ..self }
    }

    /// Says how many metres a block stands for. It does not change the heights.
    pub fn block_size(self, metres: f64) -> Self {
        Self { block_size: Some(metres), ..self }
    }

    /// Grows forests and grass on it.
    pub fn life(self, seed: u64) -> Self {
        Self { life: Some(seed), ..self }
    }

    pub(super) fn landscape(
        &self,
        registry: &Registry,
        simd: Simd,
    ) -> Result<Landscape<HeightField>, TerrainError> {
        let mut land = Landscape::new(self.field.clone(), registry)?.with_sea_level(self.sea_level);
        if let Some((metres, bounds)) = self.block_size.zip(self.field.bounds()) {
            let relief = bounds.size()[1] as f64;
            land = land.with_uplands(relief.max(MIN_CLIMB_TO_SNOW / metres) as f32, registry)?;
        }
        match self.life {
            Some(seed) => land.with_plants(seed, registry, simd),
            None => Ok(land),
        }
    }
}
