//! The life of every column of chunks. This is its one owner, and only an [`Event`] moves it on.
//!
//! ```text
//! Wanted ─► Loading ─► Loaded ─► Meshing ─► Meshed ─► Shown
//!    ▲─────────┘          ▲─────────┴─────────┴─────────┘
//!     the store failed      released, or a neighbour was dropped
//! ```
//!
//! A column is kept while a viewer needs it, while the host has pinned it, and for a while after an
//! edit that no viewer was shown.

use std::collections::VecDeque;

use cuesta_mesher::{Batch, JobPanic, Priority, Remesher};
use cuesta_world::{ChangeSet, Column, ColumnChange, ColumnPos, World, glam::DVec3};
use rustc_hash::FxHashMap;

use super::workers::{Task, Workers};

/// An edit keeps its column for this many updates, so that a simulation far from any viewer does not
/// have it generated again in every tick.
const KEPT_AFTER_AN_EDIT: u64 = 120;
/// Giving memory back to the system is slow, so only this many columns are dropped in one update.
const DROPPED_AT_ONCE: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Life {
    Wanted,
    Loading,
    Loaded,
    /// The remesher is making its meshes, and holds them back.
    Meshing,
    Meshed,
    Shown,
}

#[derive(Clone, Copy, Debug)]
enum Event {
    Wanted,
    Unwanted,
    LoadStarted,
    LoadFailed,
    Loaded,
    Dropped,
    MeshingStarted,
    Meshed,
    Shown,
    Released,
}

/// A column's life after an event. `None` is one that is neither wanted nor loaded.
fn after(life: Option<Life>, event: Event) -> Option<Life> {
    let is_loaded = life >= Some(Life::Loaded);
    match event {
        Event::Wanted if life.is_none() => Some(Life::Wanted),
        Event::Unwanted if !is_loaded => None,
        Event::LoadStarted if !is_loaded => Some(Life::Loading),
        Event::LoadFailed if life == Some(Life::Loading) => Some(Life::Wanted),
        Event::Loaded if !is_loaded => Some(Life::Loaded),
        Event::Dropped if is_loaded => None,
        Event::MeshingStarted if life < Some(Life::Meshing) => Some(Life::Meshing),
        Event::Meshed if life == Some(Life::Meshing) => Some(Life::Meshed),
        Event::Shown if life == Some(Life::Meshed) => Some(Life::Shown),
        Event::Released if is_loaded => Some(Life::Loaded),
        _ => life,
    }
}

#[derive(Debug)]
struct Entry {
    life: Life,
    /// Of its chunks.
    bytes: usize,
    /// The update until which an edit keeps it.
    kept_until: u64,
}

/// What the change feed has meant for the columns.
#[derive(Debug, Default)]
pub(super) struct News {
    /// Columns that were shown, and cannot be any more, since the host has unloaded them or a neighbour.
    pub(super) lost: Vec<ColumnPos>,
    /// Whether what is to be kept, dropped or meshed may have changed, though no viewer has moved.
    pub(super) needs_review: bool,
}

#[derive(Debug)]
pub(super) struct Columns {
    entries: FxHashMap<ColumnPos, Entry>,
    /// Wanted columns that are loaded whatever the memory budget says, in order.
    queue: VecDeque<ColumnPos>,
    remesher: Remesher,
    bytes: usize,
    /// Whether `bytes` counts against the budget.
    counts_chunks: bool,
    /// The number of updates so far, and the one at which a column that only an edit keeps may go.
    clock: u64,
    next_expiry: Option<u64>,
}

impl Columns {
    pub(super) fn new(remesher: Remesher) -> Self {
        let entries = FxHashMap::default();
        Self {
            entries,
            queue: VecDeque::new(),
            remesher,
            bytes: 0,
            counts_chunks: true,
            clock: 0,
            next_expiry: None,
        }
    }

    pub(super) fn life(&self, pos: ColumnPos) -> Option<Life> {
        self.entries.get(&pos).map(|entry| entry.life)
    }

    pub(super) fn remesher(&self) -> &Remesher {
        &self.remesher
    }

    /// The memory of the loaded chunks and their meshes.
    pub(super) fn bytes(&self) -> usize {
        self.remesher.bytes() + if self.counts_chunks { self.bytes } else { 0 }
    }

    /// Stops loading and meshing the whole world. Returns the columns that stay on show.
    pub(super) fn switch_to_requests(
        &mut self,
        world: &mut World,
        batch: &mut Batch,
    ) -> Vec<ColumnPos> {
        self.want_only(world, std::iter::empty());
        // What cannot be dropped would only take the detail away.
        self.counts_chunks = world.generator().is_some();
        let shown = self.remesher.switch_to_requests(batch);
        for &pos in &shown {
            for event in [Event::MeshingStarted, Event::Meshed, Event::Shown] {
                self.apply(pos, event);
            }
        }
        shown
    }

    /// The columns and chunks that are waiting for a job, or for one of the remesher's to end.
    pub(super) fn pending(&self) -> usize {
        self.queue.len() + self.remesher.pending()
    }

    fn apply(&mut self, pos: ColumnPos, event: Event) {
        match after(self.life(pos), event) {
            Some(life) => {
                self.entries.entry(pos).or_insert(Entry { life, bytes: 0, kept_until: 0 }).life =
                    life;
            }
            None => self.bytes -= self.entries.remove(&pos).map_or(0, |entry| entry.bytes),
        }
    }

    /// Makes sure that a column is loaded, or will be.
    pub(super) fn want(&mut self, world: &mut World, pos: ColumnPos) {
        if world.column(pos).is_some() {
            // If an edit loaded it, the world must no longer drop it by itself.
            world.load(pos);
        } else if self.life(pos).is_none() {
            self.apply(pos, Event::Wanted);
            self.queue.push_back(pos);
        }
    }

    /// Replaces the queue by these columns, in order, after those that are pinned.
    pub(super) fn want_only(&mut self, world: &mut World, wanted: impl Iterator<Item = ColumnPos>) {
        for pos in std::mem::take(&mut self.queue) {
            if world.is_pinned(pos) {
                self.queue.push_back(pos);
            } else if self.life(pos) == Some(Life::Wanted) {
                self.apply(pos, Event::Unwanted);
            }
        }
        wanted.for_each(|pos| self.want(world, pos));
    }

    pub(super) fn start_loading(
        &mut self,
        world: &World,
        pos: ColumnPos,
        priority: Priority,
        workers: &mut Workers,
    ) {
        self.apply(pos, Event::LoadStarted);
        workers.load(world, pos, priority);
    }

    /// Starts loading the columns that have been [wanted](Self::want), as far as there is room.
    pub(super) fn load_wanted(
        &mut self,
        world: &World,
        workers: &mut Workers,
        priority: impl Fn(ColumnPos) -> Priority,
    ) {
        let mut put_off = Vec::new();
        while workers.has_room()
            && let Some(pos) = self.queue.pop_front()
        {
            match self.life(pos) {
                Some(Life::Wanted) if workers.is_put_off(pos) => put_off.push(pos),
                Some(Life::Wanted) => self.start_loading(world, pos, priority(pos), workers),
                _ => {}
            }
        }
        self.queue.extend(put_off);
    }

    pub(super) fn load_failed(&mut self, pos: ColumnPos) {
        self.apply(pos, Event::LoadFailed);
        self.queue.push_back(pos);
    }

    /// Takes the events of one update from the change feed.
    pub(super) fn follow(
        &mut self,
        world: &mut World,
        changes: &ChangeSet,
        batch: &mut Batch,
    ) -> News {
        self.clock += 1;
        let has_expired = self.next_expiry.take_if(|&mut expiry| expiry <= self.clock).is_some();
        let mut news = News { lost: Vec::new(), needs_review: has_expired };
        for &(pos, change) in &changes.columns {
            if change == ColumnChange::Dropped {
                // One that this has dropped itself is forgotten already.
                news.needs_review |= self.life(pos) >= Some(Life::Loaded);
                self.dropped(pos, batch, &mut news.lost);
            } else {
                news.needs_review |= self.life(pos).is_none();
                self.loaded(world, pos);
            }
        }
        for pos in changes.chunks.iter().map(|change| change.pos.column()) {
            if world.column(pos).is_some() {
                self.loaded(world, pos);
                // One that is meshed for a viewer stays as long as the viewer does.
                if let Some(entry) = self.entries.get_mut(&pos).filter(|it| it.life < Life::Meshing)
                {
                    entry.kept_until = self.clock + KEPT_AFTER_AN_EDIT;
                }
            }
        }
        for &(pos, is_pinned) in &changes.pins {
            if is_pinned {
                self.want(world, pos);
            } else {
                news.needs_review = true;
            }
        }
        news
    }

    fn loaded(&mut self, world: &World, pos: ColumnPos) {
        self.apply(pos, Event::Loaded);
        if let Some(entry) = self.entries.get_mut(&pos) {
            self.bytes -= entry.bytes;
            entry.bytes = world.column(pos).map_or(0, Column::bytes);
            self.bytes += entry.bytes;
        }
    }

    /// A column's meshes need its neighbours too.
    fn dropped(&mut self, pos: ColumnPos, batch: &mut Batch, lost: &mut Vec<ColumnPos>) {
        for near in pos.with_neighbors() {
            if self.life(near) == Some(Life::Shown) {
                lost.push(near);
            }
            self.release(near, batch);
        }
        self.apply(pos, Event::Dropped);
    }

    /// Starts meshing a column, if it and its neighbours are loaded.
    pub(super) fn start_meshing(&mut self, world: &mut World, pos: ColumnPos) {
        if world.surface(pos).is_some() {
            pos.with_neighbors().into_iter().for_each(|near| self.want(world, near));
            self.apply(pos, Event::MeshingStarted);
            self.remesher.hold(pos);
        }
    }

    /// Returns the new meshes of the columns that are shown.
    pub(super) fn update_meshes(
        &mut self,
        world: &mut World,
        focus: DVec3,
    ) -> Result<Vec<Batch>, JobPanic> {
        let batches = self.remesher.update(world, focus)?;
        for pos in self.remesher.take_meshed() {
            self.apply(pos, Event::Meshed);
        }
        Ok(batches)
    }

    /// Adds a meshed column's meshes to a batch.
    pub(super) fn show(&mut self, pos: ColumnPos, batch: &mut Batch) {
        self.apply(pos, Event::Shown);
        self.remesher.reveal(pos, batch);
    }

    /// Stops meshing a column, and adds the removal of what it showed to a batch.
    pub(super) fn release(&mut self, pos: ColumnPos, batch: &mut Batch) {
        if self.life(pos) >= Some(Life::Meshing) {
            self.apply(pos, Event::Released);
            self.remesher.release(pos, batch);
        }
    }

    /// Stops meshing the columns that are not shown and will not be.
    pub(super) fn release_unless(&mut self, will_be_shown: impl Fn(ColumnPos) -> bool) {
        let is_hidden = |entry: &Entry| matches!(entry.life, Life::Meshing | Life::Meshed);
        let hidden = self.entries.iter().filter(|(_, entry)| is_hidden(entry)).map(|(&pos, _)| pos);
        for pos in hidden.filter(|&pos| !will_be_shown(pos)).collect::<Vec<_>>() {
            self.release(pos, &mut Batch::default());
        }
    }

    /// Cancels or drops the columns that no viewer needs and nothing else keeps. Returns whether more are
    /// left for the next time.
    pub(super) fn drop_unless(
        &mut self,
        world: &mut World,
        workers: &mut Workers,
        is_needed: impl Fn(ColumnPos) -> bool,
    ) -> bool {
        let mut unneeded = Vec::new();
        self.next_expiry = None;
        for (&pos, entry) in self.entries.iter().filter(|(pos, _)| !is_needed(**pos)) {
            if entry.kept_until > self.clock {
                self.next_expiry = self.next_expiry.max(Some(entry.kept_until));
            } else if !world.is_pinned(pos) {
                unneeded.push((pos, entry.life));
            }
        }
        let mut dropped = 0;
        for (pos, life) in unneeded {
            workers.jobs.cancel(&Task::Load(pos));
            if life < Life::Loaded {
                self.apply(pos, Event::Unwanted);
            } else if dropped < DROPPED_AT_ONCE && world.unload(pos) {
                self.apply(pos, Event::Dropped);
                dropped += 1;
            } else if dropped < DROPPED_AT_ONCE
                && world.column(pos).is_some_and(|it| it.bytes() == 0)
            {
                // It is outside a finite world, where there is nothing to unload.
                self.apply(pos, Event::Dropped);
            }
        }
        dropped == DROPPED_AT_ONCE
    }
}
