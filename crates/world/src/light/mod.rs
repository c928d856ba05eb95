//! Sky light and coloured block light.
//!
//! Light falls by one of its 15 levels with each step, so in any box it depends only on the blocks
//! within 15 of it, and on what is overhead. It is therefore never stored with the world or passed
//! from chunk to chunk, but worked out afresh, an octant of a chunk at a time: 32 blocks and a margin
//! of 16 on each side are exactly one 64-bit row. The order of loading cannot matter.
//!
//! ```text
//! masks    the blocks round an octant, as rows of bits
//! flood    each level as one step of growth of a mask, 64 cells an instruction
//! bricks   levels at the corners of cells, kept only where they vary
//! depths   how deep the water is under its surface
//! ```
//!
//! What is drawn also has soft shade, which reaches much further, but only through tall air:
//!
//! ```text
//! gaps     how it spreads, on a grid of any spacing
//! shelter  the gaps round a column of chunks
//! soft     from those to single blocks
//! far      the gaps of a far tile, and the rest of its light
//! ```

mod bricks;
mod depths;
mod far;
mod flood;
mod gaps;
mod masks;
mod shelter;
mod soft;

use std::sync::Arc;

use cuesta_layout::light::{
    BRICKS_PER_SIDE, DEPTHS_AT, KNOWN, OPEN_SKY, WATER_AT, WATER_DEEP, WATER_MAPPED, WATER_NONE,
};

pub(crate) use self::far::FarLighting;
pub use self::{bricks::OctantLight, shelter::Shelter};
use self::{flood::Levels, masks::Neighborhood};
use crate::{
    BlockBox, BlockPos, Chunk, Column, ColumnPos, Light, LocalPos, Registry, Snapshot,
    space::octants::Octants,
    storage::{air::AirBricks, selection::Selection},
};

/// How far light spreads, in blocks.
pub(crate) const REACH: u16 = 15;

/// The light on one chunk's faces. Clones share their memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChunkLight {
    parts: LightParts,
}

/// A chunk's light in the pieces that can be worked out apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LightParts {
    /// `None` is open sky with no lamp, or has no face to light.
    pub octants: [Option<Arc<OctantLight>>; 8],
    /// Row by row, if there is a surface of water; empty if all of it is deep.
    pub depths: Option<Arc<[u8]>>,
}

/// All that the light of one chunk depends on, frozen at one moment.
#[derive(Clone, Debug)]
pub struct LightSnapshot {
    near: Snapshot,
    /// The chunk's y.
    height: i32,
    /// What may shade those: the chunks higher up that are not air, each with its offset from this one.
    overhead: Vec<([i32; 3], Chunk)>,
    shelter: Option<Arc<Shelter>>,
}

fn is_clear(registry: &Registry, block: crate::BlockId) -> bool {
    !registry.shape(block).blocks_light
}

/// The box in which light may have changed after a write within `written`, in one chunk of a column.
pub(crate) fn reach(column: &Column, registry: &Registry, written: BlockBox) -> BlockBox {
    let [x, _, z] = written.min().local().to_array();
    let [across, _, down] = written.size();
    // Follow the written columns of blocks down, for as long as the sky could shine through any.
    let mut open =
        vec![u64::MAX >> (64 - across.min(64)) << x; down.min(64 - u64::from(z)) as usize];
    let mut y = written.min().y;
    while y > 64 * column.stored().start && open.iter().any(|&row| row != 0) {
        let chunk = column.chunk((y - 1) >> 6);
        let is_all_clear = chunk.as_uniform().is_some_and(|block| is_clear(registry, block));
        y = if is_all_clear { (y - 1) & !63 } else { y - 1 };
        let clear =
            Selection::new(chunk, |block| is_clear(registry, block)).layer((y & 63) as usize);
        open.iter_mut().zip(&clear[z.into()..]).for_each(|(open, clear)| *open &= clear);
    }
    // A corner's light is the mean of the blocks on both sides of it.
    BlockBox::new(BlockPos { y, ..written.min() }, written.max()).grown(REACH + 1)
}

impl LightSnapshot {
    /// `columns` are the nine round the chunk, x running fastest, and `height` is its y.
    pub(crate) fn new(near: Snapshot, columns: [&Column; 9], height: i32) -> Self {
        let mut overhead = Vec::new();
        for (index, column) in (0..).zip(columns) {
            let first = height.saturating_add(2).max(column.stored().start - 1);
            for y in first..column.stored().end {
                let chunk = column.chunk(y);
                let only_block = chunk.as_uniform();
                if only_block.is_some_and(|block| is_clear(near.registry(), block)) {
                    continue;
                }
                overhead.push(([index % 3 - 1, y - height, index / 3 - 1], chunk.clone()));
                // Nothing above a solid chunk matters.
                if only_block.is_some() {
                    break;
                }
            }
        }
        Self { near, height, overhead, shelter: None }
    }

    /// Gives it soft shade, which it needs if it [is sheltered](Self::is_sheltered).
    #[must_use]
    pub fn with_shelter(self, shelter: Option<Arc<Shelter>>) -> Self {
        Self { shelter, ..self }
    }

    /// Whether it has been given a shelter.
    pub fn has_shelter(&self) -> bool {
        self.shelter.is_some()
    }

    /// The chunk's bricks of air. Its blocks can change soft shade only by changing these.
    pub fn air_bricks(&self) -> AirBricks {
        self.near.chunk([0; 3]).air_bricks()
    }

    /// The octants that hold only air. They have no face, but props may be there.
    pub fn air_octants(&self) -> Octants {
        /// The bricks of a layer that are in its first octant.
        const QUARTER: u64 = 0x0f0f_0f0f;
        let air = self.air_bricks();
        let is_air = |&octant: &usize| {
            let quarter = QUARTER << (4 * (octant & 1) + 32 * (octant >> 2));
            air[4 * (octant >> 1 & 1)..][..4].iter().all(|layer| layer & quarter == quarter)
        };
        (0..8).filter(is_air).fold(Octants::NONE, |all, octant| all | Octants::only(octant))
    }

    /// A number that changes with the chunk's soft shade.
    pub fn shade_fingerprint(&self) -> u64 {
        self.shelter.as_ref().map_or(0, |shelter| shelter.shade().fingerprint(self.height))
    }

    /// The columns that are not loaded, and may let more light in once they are.
    pub fn missing_columns(&self) -> &[ColumnPos] {
        self.shelter.as_ref().map_or(&[], |shelter| &shelter.shade().missing)
    }

    /// The chunk and its neighbours, for meshing it.
    pub fn blocks(&self) -> &Snapshot {
        &self.near
    }

    pub(crate) fn light_at(&self, pos: LocalPos) -> Light {
        let pos = pos.to_array().map(usize::from);
        let around = Neighborhood::new(self, pos.map(|coordinate| coordinate / 32));
        let within = pos.map(|coordinate| coordinate % 32 + 16);
        let [sky, block @ ..] = Levels::new(&around, &around.clear()).at(within);
        Light { sky, block }
    }

    /// Works out the light of some octants, and the depth of the water.
    pub fn flood(&self, octants: Octants) -> LightParts {
        let mut parts = LightParts { depths: depths::of(&self.near), ..LightParts::default() };
        let air = self.air_octants();
        for octant in octants.iter() {
            let around = Neighborhood::new(self, [octant & 1, octant >> 1 & 1, octant >> 2]);
            let light = if air.contains(octant) { OctantLight::of_air } else { OctantLight::new };
            parts.octants[octant] = light(&around).map(Arc::new);
        }
        parts
    }
}

impl ChunkLight {
    /// Its size on a GPU: 0 for a chunk under the open sky, with no lamp and no water.
    pub fn bytes(&self) -> usize {
        let corners: usize =
            self.parts.octants.iter().flatten().map(|octant| octant.corners.len()).sum();
        if *self == Self::default() {
            0
        } else {
            4 * (DEPTHS_AT as usize + corners) + self.parts.depths.as_ref().map_or(0, |d| d.len())
        }
    }

    /// The light at a corner of one of a block's visible faces, each step of `corner` being 0 or 1.
    /// It is the mean of the clear blocks that meet there, in eighths of a level: sky, red, green, blue.
    /// Under an island or a wide overhang, the sky's is raised to that of soft shade.
    pub fn corner(&self, block: LocalPos, corner: [u8; 3]) -> [u8; 4] {
        (self.parts.corner(block, corner) & !KNOWN).to_le_bytes()
    }
}

impl LightParts {
    /// The word of [`cuesta_layout::light`] at a corner of a block.
    pub fn corner(&self, block: LocalPos, corner: [u8; 3]) -> u32 {
        let [x, y, z] = block.to_array().map(usize::from);
        let octant = self.octants[x >> 5 | y >> 5 << 1 | z >> 5 << 2].as_ref();
        octant.map_or(OPEN_SKY, |octant| {
            octant.corner([x % 32, y % 32, z % 32], corner.map(|step| step.min(1)))
        })
    }

    /// The pieces of a chunk's light.
    pub fn of(light: &ChunkLight) -> &Self {
        &light.parts
    }

    /// The pieces as one light.
    pub fn assemble(self) -> ChunkLight {
        ChunkLight { parts: self }
    }

    /// The words that `light_bricks.wgsl` reads, laid out as [`cuesta_layout::light`] says.
    pub fn to_words(&self) -> Vec<u32> {
        let mut words = vec![OPEN_SKY; DEPTHS_AT as usize];
        words[WATER_AT as usize] = match self.depths.as_deref() {
            None => WATER_NONE,
            Some([]) => WATER_DEEP,
            Some(_) => WATER_MAPPED,
        };
        let depths = self.depths.iter().flat_map(|depths| depths.as_chunks().0);
        words.extend(depths.map(|&four| u32::from_le_bytes(four)));
        for (number, octant) in self.octants.iter().enumerate() {
            let Some(octant) = octant else { continue };
            let start = words.len() as u32;
            for (brick, &entry) in octant.table.iter().enumerate() {
                let [x, y, z] =
                    [0, 1, 2].map(|axis| 4 * (number >> axis & 1) + (brick >> (2 * axis) & 3));
                let is_even = entry & KNOWN != 0;
                let side = BRICKS_PER_SIDE as usize;
                words[x + side * (y + side * z)] = if is_even { entry } else { start + entry };
            }
            words.extend(&octant.corners);
        }
        words
    }
}
