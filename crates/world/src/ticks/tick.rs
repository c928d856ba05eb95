//! One tick, which may be spread over many updates.
//!
//! ```text
//! take what is due ─► run its rules, which only ask ─► write what they asked for, rule by rule
//! ```
//!
//! Since nothing is written until every rule has run, neither their order nor the budget matters.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{
    rules::{Cursor, DueBlock, NotLoaded, Rules, Write},
    schedule::{Schedule, TakenChunk},
};
use crate::{BlockPos, EditError, LocalPos, World};

/// What to do at a column that is not loaded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unloaded {
    Wait,
    Load,
}

/// The most writes in one batch, which keeps its set of places in the processor's cache.
const BATCH: usize = 8192;

/// What the rules have asked for.
#[derive(Default)]
struct Requests {
    /// For each rule.
    writes: Vec<Vec<Write>>,
    /// Each with the tick in which it ends.
    timers: Vec<(BlockPos, u64)>,
    /// The blocks that wait for a column.
    waiting: Vec<BlockPos>,
}

pub(super) struct Tick {
    number: u64,
    /// It is kept until the first write, so that the tick can be given up.
    taken: Vec<TakenChunk>,
    /// How many of those have been begun, and what is left of the last.
    begun: usize,
    places: VecDeque<LocalPos>,
    requests: Requests,
    /// What is yet to be written, once every rule has run.
    unwritten: Option<VecDeque<Write>>,
}

impl Tick {
    pub(super) fn new(schedule: &mut Schedule, world: &World, unloaded: Unloaded) -> Self {
        Self {
            number: schedule.now,
            taken: schedule.take(|pos| unloaded == Unloaded::Load || world.column(pos).is_some()),
            begun: 0,
            places: VecDeque::new(),
            requests: Requests::default(),
            unwritten: None,
        }
    }

    pub(super) fn is_writing(&self) -> bool {
        self.unwritten.is_some()
    }

    pub(super) fn has_ended(&self) -> bool {
        self.unwritten.as_ref().is_some_and(VecDeque::is_empty)
    }

    /// The blocks that it has taken, until they have all been asked.
    pub(super) fn due(&self) -> u64 {
        self.taken.iter().map(|chunk| chunk.blocks.len()).sum()
    }

    /// It must not be writing yet.
    pub(super) fn give_up(self, schedule: &mut Schedule) {
        schedule.put_back(self.taken);
    }

    /// Runs rules and makes writes, as many in all as the budget. Returns how many blocks changed.
    pub(super) fn advance(
        &mut self,
        world: &mut World,
        rules: &Rules,
        schedule: &mut Schedule,
        mut budget: usize,
        unloaded: Unloaded,
    ) -> Result<u64, EditError> {
        self.requests.writes.resize(rules.list.len(), Vec::new());
        while !self.is_writing() && budget > 0 {
            if self.places.is_empty() {
                self.begin_next_chunk(world, schedule, unloaded);
            } else if let Err(NotLoaded(column)) = self.ask(world, rules, &mut budget, unloaded) {
                world.load_temporarily(column)?;
            }
        }
        let mut changed = 0;
        while let Some(unwritten) = &mut self.unwritten
            && !unwritten.is_empty()
            && budget > 0
        {
            let writes = next_batch(unwritten.make_contiguous(), budget.min(BATCH));
            changed += write_batch(writes, world, schedule, unloaded)?;
            let count = writes.len();
            budget = budget.saturating_sub(count);
            unwritten.drain(..count);
        }
        Ok(changed)
    }

    /// After the last, the writing begins.
    fn begin_next_chunk(&mut self, world: &mut World, schedule: &mut Schedule, unloaded: Unloaded) {
        if let Some(chunk) = self.taken.get(self.begun) {
            if unloaded == Unloaded::Load {
                world.drop_surplus_columns();
            }
            self.places.extend(chunk.blocks.places());
            self.begun += 1;
            return;
        }
        let Requests { writes, timers, waiting } = std::mem::take(&mut self.requests);
        timers.into_iter().for_each(|(pos, tick)| schedule.set_timer(pos, tick));
        schedule.wake_each(waiting);
        self.taken.clear();
        self.unwritten = Some(writes.concat().into());
    }

    /// Runs the rules of the chunk that has been begun. It stops at a block that needs a column to be loaded.
    fn ask(
        &mut self,
        world: &World,
        rules: &Rules,
        budget: &mut usize,
        unloaded: Unloaded,
    ) -> Result<(), NotLoaded> {
        let chunk = &self.taken[self.begun - 1];
        let mut cursor = Cursor::new(world);
        while let Some(&place) = self.places.front().filter(|_| *budget > 0) {
            let pos = chunk.pos.block(place);
            let is_timed = chunk.timed.contains(&place);
            match self.requests.ask(&mut cursor, rules, pos, self.number, is_timed) {
                Ok(()) => {}
                Err(missing) if unloaded == Unloaded::Load => return Err(missing),
                Err(_) if is_timed => self.requests.timers.push((pos, self.number)),
                Err(_) => self.requests.waiting.push(pos),
            }
            self.places.pop_front();
            *budget -= 1;
        }
        Ok(())
    }
}

impl Requests {
    /// Runs one block's rule, if it has one.
    #[inline]
    fn ask(
        &mut self,
        cursor: &mut Cursor,
        rules: &Rules,
        pos: BlockPos,
        tick: u64,
        has_timer_ended: bool,
    ) -> Result<(), NotLoaded> {
        let Some(block) = cursor.get(pos)? else { return Ok(()) };
        let Some(rule) = rules.number_of(block) else { return Ok(()) };
        let writes = &mut self.writes[rule];
        let start = writes.len();
        let mut due = DueBlock {
            cursor,
            writes,
            pos,
            block,
            tick,
            has_timer_ended,
            timer: None,
            missing: None,
        };
        rules.list[rule](&mut due);
        if let Some(column) = due.missing {
            due.writes.truncate(start);
            return Err(NotLoaded(column));
        }
        if let Some(ticks) = due.timer {
            self.timers.push((pos, tick.saturating_add(ticks)));
        }
        Ok(())
    }
}

/// So many of the first writes, and any that go together with the last of those.
fn next_batch(writes: &[Write], count: usize) -> &[Write] {
    let count = count.min(writes.len());
    &writes[..count + writes[count..].iter().take_while(|write| write.follows).count()]
}

/// Makes each group of writes whose blocks are still as its rule saw them. Returns how many changed.
fn write_batch(
    writes: &[Write],
    world: &mut World,
    schedule: &mut Schedule,
    unloaded: Unloaded,
) -> Result<u64, EditError> {
    if unloaded == Unloaded::Load {
        world.drop_surplus_columns();
        for same in writes.chunk_by(|a, b| a.pos.chunk() == b.pos.chunk()) {
            world.load_temporarily(same[0].pos.chunk().column())?;
        }
    }
    let mut cursor = Cursor::new(world);
    let mut claimed = FxHashSet::with_capacity_and_hasher(writes.len(), Default::default());
    let mut accepted = Vec::with_capacity(writes.len());
    let mut refused = Vec::new();
    for group in writes.chunk_by(|_, next| next.follows) {
        let is_as_seen = |write: &Write| {
            !claimed.contains(&write.pos)
                && cursor.get(write.pos).is_ok_and(|block| block == Some(write.old))
        };
        if group.iter().all(is_as_seen) {
            claimed.extend(group.iter().map(|write| write.pos));
            accepted.extend(group.iter().map(|write| (write.pos, write.new)));
        } else {
            refused.push(group[0].by);
        }
    }
    let changed = world.set_many_direct(accepted)?;
    schedule.wake_each(refused);
    Ok(changed)
}
