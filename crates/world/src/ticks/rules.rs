//! The rules, and what one is given.

use crate::{BlockBox, BlockId, BlockPos, Chunk, ChunkPos, ColumnPos, Registry, World};

pub(super) type Rule = Box<dyn Fn(&mut DueBlock) + Send + Sync>;

#[derive(Default)]
pub(super) struct Rules {
    pub(super) list: Vec<Rule>,
    /// By the id of a block, its rule's place in the list.
    by_block: Vec<Option<usize>>,
}

impl Rules {
    pub(super) fn add(&mut self, blocks: impl IntoIterator<Item = BlockId>, rule: Rule) {
        for block in blocks.into_iter().filter(|&block| block != BlockId::AIR) {
            let id = usize::from(block.0);
            self.by_block.resize(self.by_block.len().max(id + 1), None);
            self.by_block[id] = Some(self.list.len());
        }
        self.list.push(rule);
    }

    #[inline]
    pub(super) fn number_of(&self, block: BlockId) -> Option<usize> {
        *self.by_block.get(usize::from(block.0))?
    }

    pub(super) fn has(&self, block: BlockId) -> bool {
        self.number_of(block).is_some()
    }
}

/// Reads blocks, most of them in the same chunk as the last.
pub(super) struct Cursor<'a> {
    world: &'a World,
    /// Nothing moves outside this.
    limits: BlockBox,
    last: Option<(ChunkPos, &'a Chunk)>,
}

/// The column that a read needs first.
pub(super) struct NotLoaded(pub(super) ColumnPos);

impl<'a> Cursor<'a> {
    pub(super) fn new(world: &'a World) -> Self {
        let limits = world.limits();
        // Or what left the edge of a board would fall for 131,072 ticks.
        let floor = world.extent().map_or(limits.min().y, |extent| extent.min().y);
        let low = BlockPos { y: floor.max(limits.min().y), ..limits.min() };
        Self { world, limits: BlockBox::new(low, limits.max()), last: None }
    }

    /// `None` outside the limits, and in a damaged chunk.
    #[inline]
    pub(super) fn get(&mut self, pos: BlockPos) -> Result<Option<BlockId>, NotLoaded> {
        if !self.limits.contains(pos) {
            return Ok(None);
        }
        let chunk = match self.last {
            Some((last, chunk)) if last == pos.chunk() => Some(chunk),
            _ => self.move_to(pos.chunk())?,
        };
        Ok(chunk.map(|chunk| chunk.get(pos.local())))
    }

    fn move_to(&mut self, pos: ChunkPos) -> Result<Option<&'a Chunk>, NotLoaded> {
        let chunk = self.world.chunk(pos).ok_or(NotLoaded(pos.column()))?;
        if self.world.damage_at(pos).is_some() {
            return Ok(None);
        }
        self.last = Some((pos, chunk));
        Ok(Some(chunk))
    }
}

/// A change to one block that a rule has asked for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Write {
    pub(super) pos: BlockPos,
    pub(super) old: BlockId,
    pub(super) new: BlockId,
    /// The block whose rule it was.
    pub(super) by: BlockPos,
    /// Whether it is made only together with the one before.
    pub(super) follows: bool,
}

/// A block that is due, as its rule is given it.
///
/// The rule sees the world as it was when the tick began. Its writes are made once every rule has run.
pub struct DueBlock<'a, 'w> {
    pub(super) cursor: &'a mut Cursor<'w>,
    pub(super) writes: &'a mut Vec<Write>,
    pub(super) pos: BlockPos,
    pub(super) block: BlockId,
    pub(super) tick: u64,
    pub(super) has_timer_ended: bool,
    /// In how many ticks it wants to be due again.
    pub(super) timer: Option<u64>,
    /// A column that it needed. All that it asked for is then forgotten.
    pub(super) missing: Option<ColumnPos>,
}

impl<'w> DueBlock<'_, 'w> {
    /// Where it is.
    pub fn pos(&self) -> BlockPos {
        self.pos
    }

    /// What it is.
    pub fn block(&self) -> BlockId {
        self.block
    }

    /// The number of this tick, counted from 0 over the whole life of a saved world. With the position, it
    /// makes a seed for chance that is the same in every run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Whether it is due because its [timer](DueBlock::wake_after) has ended.
    pub fn has_timer_ended(&self) -> bool {
        self.has_timer_ended
    }

    /// The kinds of block.
    pub fn registry(&self) -> &'w Registry {
        self.cursor.world.registry()
    }

    /// The block at an offset from this one. Take `None` for a wall: it is outside the world, under all of a
    /// finite one, or damaged.
    ///
    /// It is also `None` in a column that is not loaded. The rule then has no effect, and is run again in the
    /// next tick.
    #[inline]
    pub fn get(&mut self, offset: [i32; 3]) -> Option<BlockId> {
        self.cursor.get(self.pos.offset(offset)).unwrap_or_else(|NotLoaded(column)| {
            self.missing = Some(column);
            None
        })
    }

    /// Changes the block at an offset from this one, unless that is a wall or something else changes it first.
    /// In the second case, this block is due again in the next tick.
    pub fn set(&mut self, offset: [i32; 3], block: BlockId) {
        self.set_together([(offset, block)]);
    }

    /// The same for several different blocks, all or none. That is how to move a block without losing it.
    pub fn set_together(&mut self, blocks: impl IntoIterator<Item = ([i32; 3], BlockId)>) {
        let start = self.writes.len();
        for (offset, new) in blocks {
            let Some(old) = self.get(offset) else { return self.writes.truncate(start) };
            if old != new {
                let follows = self.writes.len() > start;
                let pos = self.pos.offset(offset);
                self.writes.push(Write { pos, old, new, by: self.pos, follows });
            }
        }
    }

    /// Sets a timer that makes this place due so many ticks on, and at least 1. A place has one timer: if it
    /// is set twice, the earlier holds.
    pub fn wake_after(&mut self, ticks: u64) {
        self.timer = Some(self.timer.unwrap_or(ticks).min(ticks).max(1));
    }
}
