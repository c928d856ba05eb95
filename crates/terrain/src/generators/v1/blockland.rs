//! A finite world in which almost no two neighbouring faces can merge.

use cuesta_world::{BlockBox, BlockId, Chunk, Column, ColumnPos, Generator, Registry};
use noise::{Fbm, MultiFractal, Perlin};

use super::math::samples_of;
use crate::{
    HeightSource, NoiseHeights, TerrainError,
    error::require_block,
    gradient_noise::{SplitMix64, hash},
};

/// A 256³ world of fBm relief, whose every solid block is grass, soil, rock or lava at random.
#[derive(Clone, Debug)]
pub struct Blockland {
    seed: u64,
    relief: NoiseHeights<Fbm<Perlin>>,
    blocks: [BlockId; 4],
}

impl Blockland {
    /// The world of a seed.
    ///
    /// # Errors
    /// If the registry lacks one of the four blocks.
    pub fn new(seed: u64, registry: &Registry) -> Result<Self, TerrainError> {
        let id = |name| require_block(registry, name);
        // The crate adds each octave's number to the seed, so leave room for that.
        let noise = Fbm::<Perlin>::new((hash(seed) >> 33) as u32).set_octaves(4);
        Ok(Self {
            seed,
            relief: NoiseHeights::new(noise, 1.0 / 160.0, 64.0),
            blocks: [id("grass")?, id("soil")?, id("rock")?, id("lava")?],
        })
    }
}

impl Generator for Blockland {
    fn generate(&self, pos: ColumnPos) -> Column {
        let mut column = Column::EMPTY;
        if !(0..4).contains(&pos.x) || !(0..4).contains(&pos.z) {
            return column;
        }
        let mut relief = [0.0; 64 * 64];
        self.relief.fill(samples_of(pos), &mut relief);
        let column_number = (4 * pos.z + pos.x) as u64;
        let mut random = SplitMix64::new(hash(self.seed) ^ hash(column_number));
        for chunk_y in 0..4 {
            let chunk = Chunk::from_fn(|local| {
                let [x, y, z] = local.to_array().map(usize::from);
                let is_solid = ((64 * chunk_y + y) as f32) < 128.0 + relief[64 * z + x];
                if is_solid {
                    self.blocks[(random.next_u64() >> 62) as usize]
                } else {
                    BlockId::AIR
                }
            });
            column.set_chunk(chunk_y as i32, chunk);
        }
        column
    }

    fn bounds(&self) -> Option<BlockBox> {
        Some(BlockBox::new([0; 3], [255; 3]))
    }
}
