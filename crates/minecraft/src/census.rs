//! Counting the blocks of a world or a schematic.

use std::collections::BTreeMap;

use cuesta_world::{BlockBox, BlockId, Column, ColumnPos};

use crate::blocks::Blocks;

/// What a world or a schematic holds, air aside.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// How many blocks there are of each name.
    pub blocks: BTreeMap<String, u64>,
    /// Those names that have no look, built in or from a pack, such as a mod's.
    pub unknown: Vec<String>,
    /// The smallest box round them, if there are any.
    pub bounds: Option<BlockBox>,
    /// Minecraft's own chunks that are fully generated. A schematic has none.
    pub chunks: u64,
}

#[derive(Default)]
pub(crate) struct Tally {
    /// By id.
    counts: Vec<u64>,
    bounds: Option<BlockBox>,
}

impl Tally {
    pub(crate) fn add(&mut self, pos: ColumnPos, column: &Column) {
        self.counts.resize(1 << 16, 0);
        for y in column.stored() {
            let (mut low, mut high) = ([u8::MAX; 3], [0; 3]);
            for (local, block) in
                column.chunk(y).blocks().filter(|&(_, block)| block != BlockId::AIR)
            {
                self.counts[usize::from(block.0)] += 1;
                for (axis, at) in local.to_array().into_iter().enumerate() {
                    (low[axis], high[axis]) = (low[axis].min(at), high[axis].max(at));
                }
            }
            if low <= high {
                let origin = pos.chunk(y).origin();
                let [low, high] = [low, high].map(|corner| origin.offset(corner.map(i32::from)));
                self.bounds = self
                    .bounds
                    .into_iter()
                    .chain([BlockBox::new(low, high)])
                    .reduce(BlockBox::union);
            }
        }
    }

    pub(crate) fn finish(self, blocks: &Blocks, chunks: u64) -> Census {
        let (registry, mut unknown) = (blocks.registry(), blocks.unknown());
        let counted = registry.blocks().iter().zip(self.counts).filter(|&(_, count)| count > 0);
        let blocks: BTreeMap<_, _> =
            counted.map(|(block, count)| (block.name().to_owned(), count)).collect();
        unknown.retain(|name| blocks.contains_key(name));
        Census { blocks, unknown, bounds: self.bounds, chunks }
    }
}
