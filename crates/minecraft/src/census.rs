//! Counting the blocks of a world or a schematic.

use std::collections::BTreeMap;

use cuesta_world::{BlockBox, BlockId, BlockPos, Registry};

use crate::{blocks::State, look};

/// What a world or a schematic holds, air aside.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// How many blocks there are of each name.
    pub blocks: BTreeMap<String, u64>,
    /// Those names that have no built-in look, such as a mod's.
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
    pub(crate) fn add(&mut self, pos: BlockPos, block: BlockId) {
        if block == BlockId::AIR {
            return;
        }
        let id = usize::from(block.0);
        self.counts.resize(self.counts.len().max(id + 1), 0);
        self.counts[id] += 1;
        let place = BlockBox::new(pos, pos);
        self.bounds = Some(self.bounds.map_or(place, |bounds| bounds.union(place)));
    }

    pub(crate) fn finish(self, registry: &Registry, chunks: u64) -> Census {
        let counted = registry.blocks().iter().zip(self.counts).filter(|&(_, count)| count > 0);
        let blocks: BTreeMap<_, _> =
            counted.map(|(block, count)| (block.name().to_owned(), count)).collect();
        let unknown =
            blocks.keys().filter(|name| !look::is_known(&State::parse(name))).cloned().collect();
        Census { blocks, unknown, bounds: self.bounds, chunks }
    }
}
