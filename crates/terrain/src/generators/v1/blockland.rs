//! A finite world in which almost no two neighbouring faces can merge.

use cuesta_world::{BlockBox, BlockId, Chunk, Column, ColumnPos, Generator, Registry, Samples};
use noise::{Fbm, MultiFractal, Perlin};

use crate::{HeightSource, NoiseHeights, TerrainError, error::block, fbm::split_mix};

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
        let id = |name| block(registry, name);
        // The crate adds each octave's number to the seed, so leave room for that.
        let noise = Fbm::<Perlin>::new((split_mix(&mut { seed }) >> 33) as u32).set_octaves(4);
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
        let origin = [pos.x, pos.z].map(|c| i64::from(c) * 64);
        self.relief.fill(Samples { origin, spacing: 1, size: [64; 2] }, &mut relief);
        let mut random =
            split_mix(&mut { self.seed }) ^ split_mix(&mut ((4 * pos.z + pos.x) as u64));
        for height in 0..4 {
            let chunk = Chunk::from_fn(|local| {
                let [x, y, z] = local.to_array().map(usize::from);
                match ((64 * height + y) as f32) < 128.0 + relief[64 * z + x] {
                    true => self.blocks[(split_mix(&mut random) >> 62) as usize],
                    false => BlockId::AIR,
                }
            });
            column.set_chunk(height as i32, chunk);
        }
        column
    }

    fn bounds(&self) -> Option<BlockBox> {
        Some(BlockBox::new([0; 3], [255; 3]))
    }
}
