//! The rule of water and lava.
//!
//! A source never changes. Every other block of a liquid has the level that its neighbours give it: 1 under
//! any of the liquid, and otherwise one more than the least beside it that has a floor to spread on. With
//! nothing to feed them, levels count each other up until they are past the last, and that is drying up.

use super::DueBlock;
use crate::{BlockId, Registry};

const SIDES: [[i32; 3]; 4] = [[-1, 0, 0], [1, 0, 0], [0, 0, -1], [0, 0, 1]];
const DOWN: [i32; 3] = [0, -1, 0];

/// Whether a liquid or a falling block simply takes its place, as it does that of air and of flowers.
#[inline]
pub(super) fn is_washed_away(registry: &Registry, block: BlockId) -> bool {
    block == BlockId::AIR
        || registry.get(block).is_some_and(|block| block.is_plant() && !block.kind().is_solid())
}

pub(super) struct Liquid {
    /// The source, and then each level from 1.
    pub(super) levels: Vec<BlockId>,
}

impl Liquid {
    pub(super) fn new(registry: &Registry, source: BlockId) -> Self {
        let level = |level: u8| registry.with_state(source, "level", &level.to_string());
        Self { levels: [source].into_iter().chain((1..=15).map_while(level)).collect() }
    }

    pub(super) fn flow(&self, due: &mut DueBlock) {
        if due.block() != self.levels[0] {
            let block = self.block_for(due, [0; 3]);
            if block != due.block() {
                due.set([0; 3], block);
            }
        }
        let spreads = self.level_given(due, [0; 3]).is_some();
        for target in [DOWN].into_iter().chain(SIDES.into_iter().filter(|_| spreads)) {
            if due.get(target).is_some_and(|block| is_washed_away(due.registry(), block)) {
                let block = self.block_for(due, target);
                due.set(target, block);
            }
        }
    }

    #[inline]
    fn level_of(&self, block: Option<BlockId>) -> Option<usize> {
        let block = block.filter(|&block| block != BlockId::AIR)?;
        self.levels.iter().position(|&level| level == block)
    }

    /// What its neighbours make of a place: a level, or air.
    fn block_for(&self, due: &mut DueBlock, [x, y, z]: [i32; 3]) -> BlockId {
        let level = match self.level_of(due.get([x, y + 1, z])) {
            Some(_) => Some(1),
            None => {
                let sides = SIDES.into_iter().map(|[dx, _, dz]| [x + dx, y, z + dz]);
                sides.filter_map(|side| self.level_given(due, side)).min()
            }
        };
        level.and_then(|level| self.levels.get(level).copied()).unwrap_or(BlockId::AIR)
    }

    /// The level that a block gives those beside it, if it spreads.
    #[inline]
    fn level_given(&self, due: &mut DueBlock, [x, y, z]: [i32; 3]) -> Option<usize> {
        let own = self.level_of(due.get([x, y, z]))?;
        let below = due.get([x, y - 1, z]);
        let has_floor = match self.level_of(below) {
            // A sea spreads through a breach at any depth, but a stream that reaches it ends there.
            Some(level_below) => own == 0 && level_below == 0,
            None => !below.is_some_and(|block| is_washed_away(due.registry(), block)),
        };
        if !has_floor {
            return None;
        }
        // The foot of a waterfall spreads as far as a source does.
        let is_full = own == 0 || self.level_of(due.get([x, y + 1, z])).is_some();
        Some(if is_full { 1 } else { own + 1 }).filter(|&level| level < self.levels.len())
    }
}
