//! Blocks that move by themselves.
//!
//! ```text
//! wake        from the change feed to the blocks that are due
//! schedule    what is due, and how it is saved; `block_set` holds one chunk's
//! tick        running the rules, and making their writes
//! rules       what a rule is given
//! falling     the rule of sand; `liquid` has that of water
//! ```

mod block_set;
mod falling;
mod liquid;
mod rules;
mod schedule;
mod tick;
mod wake;

use std::fmt;

pub use self::rules::DueBlock;
use self::{
    liquid::Liquid,
    rules::Rules,
    schedule::Schedule,
    tick::{Tick, Unloaded},
};
use crate::{
    BlockBox, BlockId, BlockPos, EditError, FeedDetail, FeedReader, Registry, StoreError, World,
};

/// Gives the blocks that are due to their rules, so that water flows and sand falls.
///
/// A block is due when it or one of the 26 round it has changed, or its timer has ended. Nothing else is
/// looked at, so an untouched sea costs nothing. The same edits and ticks always give the same blocks. Its
/// writes are [direct](World::set_direct): saved, and never undone.
///
/// ```
/// use cuesta_world::{BlockBox, Registry, Ticks, World};
///
/// let mut world = World::new(Registry::standard());
/// world.registry_mut().add_extras()?;
/// let [rock, sand] = ["rock", "sand"].map(|name| world.registry().find(name).unwrap());
/// let mut ticks = Ticks::standard(world.registry());
/// ticks.follow(&mut world)?;
///
/// world.set([0, 0, 0], rock)?;
/// world.set([0, 9, 0], sand)?;
/// ticks.run(&mut world, 20)?;
/// assert_eq!((world.get([0, 1, 0]), ticks.due()), (Some(sand), 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Ticks {
    rules: Rules,
    reader: Option<FeedReader>,
    schedule: Schedule,
    under_way: Option<Tick>,
}

/// What one [`Ticks::update`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TickProgress {
    /// How many blocks it changed.
    pub changed: u64,
    /// Whether the tick has ended. If not, the next update goes on with it.
    pub has_ended: bool,
}

impl Ticks {
    /// With no rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// With rules for whichever of these a registry has: `sand` and `gravel` fall, and `water` and `lava` flow.
    /// The levels that a liquid needs for that are among the [extra blocks](Registry::add_extras).
    pub fn standard(registry: &Registry) -> Self {
        let mut ticks = Self::new();
        ticks.add_falling(["sand", "gravel"].into_iter().filter_map(|name| registry.find(name)));
        for source in ["water", "lava"].into_iter().filter_map(|name| registry.find(name)) {
            ticks.add_liquid(registry, source);
        }
        ticks
    }

    /// Gives some kinds of block a rule, in place of any that they had. Air can have none. Where two rules
    /// write to one block in a tick, the one that was added first wins.
    ///
    /// A rule should depend on nothing but what it is given. It may be run twice for one block in one tick.
    pub fn add_rule(
        &mut self,
        blocks: impl IntoIterator<Item = BlockId>,
        rule: impl Fn(&mut DueBlock) + Send + Sync + 'static,
    ) {
        self.rules.add(blocks, Box::new(rule));
    }

    /// Makes blocks fall by one in each tick, through air, liquids and small plants.
    pub fn add_falling(&mut self, blocks: impl IntoIterator<Item = BlockId>) {
        let blocks: Vec<BlockId> = blocks.into_iter().collect();
        self.add_rule(blocks.clone(), move |due| falling::fall(due, &blocks));
    }

    /// Makes a block the source of a liquid, which flows by one in each tick. It spreads as many blocks as it
    /// has [levels](crate::Block::levels) in the registry, and dries up without a source.
    pub fn add_liquid(&mut self, registry: &Registry, source: BlockId) {
        let liquid = Liquid::new(registry, source);
        if liquid.levels.len() > 1 {
            self.add_rule(liquid.levels.clone(), move |due| liquid.flow(due));
        }
    }

    /// Takes note of what has changed in a world, and moves nothing. The first call reads what was due when
    /// the world was saved, so it comes after [`World::attach`]. Edits from before it make nothing due.
    ///
    /// Every other method that takes the world starts with this.
    ///
    /// # Errors
    /// If it is the first call, and the store fails.
    pub fn follow(&mut self, world: &mut World) -> Result<(), StoreError> {
        if let Some(changes) = self.reader.as_ref().and_then(|reader| world.read_changes(reader)) {
            wake::wake_around(&changes.chunks, world, &self.rules, &mut self.schedule);
            return Ok(());
        }
        self.schedule = Schedule::read(world)?;
        self.under_way = None;
        self.reader = Some(world.subscribe(FeedDetail::Blocks));
        Ok(())
    }

    /// Works on one tick, for a game's frame. The budget counts the blocks that are given to rules and those
    /// that are written, and does not change the result. Blocks wait while a column that they need is not loaded.
    ///
    /// # Errors
    /// If a write is refused, as when the store fails. The next update tries it again.
    pub fn update(&mut self, world: &mut World, budget: usize) -> Result<TickProgress, EditError> {
        self.advance(world, budget.max(1), Unloaded::Wait)
    }

    /// Runs whole ticks at once, after any that is under way, and [loads](World::load_temporarily) the columns
    /// that they need. Returns how many times a block changed.
    ///
    /// # Errors
    /// If a column cannot be loaded or a write is refused. All these ticks are then taken back.
    pub fn run(&mut self, world: &mut World, ticks: u64) -> Result<u64, EditError> {
        self.follow(world)?;
        let finished = match self.under_way {
            Some(_) => self.advance(world, usize::MAX, Unloaded::Load)?.changed,
            None => 0,
        };
        let before = self.schedule.clone();
        let result = world.direct_transaction(|world| self.run_until_error(world, ticks));
        if result.is_err() {
            // What has been written and taken back is no change.
            drop(self.reader.as_ref().and_then(|reader| world.read_changes(reader)));
            self.schedule = before;
            self.under_way = None;
        }
        Ok(finished + result?)
    }

    fn run_until_error(&mut self, world: &mut World, ticks: u64) -> Result<u64, EditError> {
        let end = self.schedule.now.saturating_add(ticks);
        let mut changed = 0;
        while let Some(busy) = self.schedule.next_busy_tick().filter(|&busy| busy < end) {
            self.schedule.now = busy;
            changed += self.advance(world, usize::MAX, Unloaded::Load)?.changed;
        }
        self.schedule.now = end;
        Ok(changed)
    }

    fn advance(
        &mut self,
        world: &mut World,
        budget: usize,
        unloaded: Unloaded,
    ) -> Result<TickProgress, EditError> {
        self.follow(world)?;
        let Self { rules, schedule, under_way, .. } = self;
        let tick = under_way.get_or_insert_with(|| Tick::new(schedule, world, unloaded));
        let changed = tick.advance(world, rules, schedule, budget, unloaded)?;
        let has_ended = under_way.take_if(|tick| tick.has_ended()).is_some();
        schedule.now = schedule.now.saturating_add(has_ended.into());
        self.follow(world)?;
        Ok(TickProgress { changed, has_ended })
    }

    /// Sets a block's [timer](DueBlock::wake_after) from outside a rule. With 1, it is due in the next tick.
    ///
    /// # Errors
    /// If it is outside the world; or as [`Ticks::follow`].
    pub fn wake_after(
        &mut self,
        world: &mut World,
        pos: impl Into<BlockPos>,
        ticks: u64,
    ) -> Result<(), EditError> {
        let pos = pos.into();
        World::check_region(BlockBox::new(pos, pos))?;
        self.follow(world)?;
        let next = self.schedule.now.saturating_add(self.under_way.is_some().into());
        self.schedule.set_timer(pos, next.saturating_add(ticks.saturating_sub(1)));
        Ok(())
    }

    /// How many blocks are due or have a timer, as of the last call that took the world. Beside a change, all
    /// the blocks of a column that was not loaded count, until they have had their turn.
    pub fn due(&self) -> u64 {
        self.schedule.len() + self.under_way.as_ref().map_or(0, Tick::due)
    }

    /// Writes what is due into the world's notes. Call it just before [`World::save`]. A tick that is under way
    /// is finished if it has begun to write, and otherwise starts again with the next update.
    ///
    /// # Errors
    /// As [`Ticks::update`].
    pub fn store(&mut self, world: &mut World) -> Result<(), EditError> {
        if self.reader.is_none() {
            return Ok(());
        }
        self.follow(world)?;
        if let Some(tick) = self.under_way.take_if(|tick| !tick.is_writing()) {
            tick.give_up(&mut self.schedule);
        }
        let finished = match self.under_way {
            Some(_) => self.advance(world, usize::MAX, Unloaded::Wait).map(drop),
            None => Ok(()),
        };
        self.schedule.store(world);
        finished
    }
}

impl fmt::Debug for Ticks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ticks").field("due", &self.due()).finish_non_exhaustive()
    }
}
