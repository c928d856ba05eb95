//! Which blocks are due, and the notes that keep that with the world. `docs/saves.md` has their layout.

use std::collections::{BTreeMap, BTreeSet};

use super::block_set::BlockSet;
use crate::{
    BlockBox, BlockPos, Chunk, ChunkPos, ColumnPos, LocalPos, Registry, StoreError, World,
    persist::{
        record::{Reader, Writer, malformed},
        store::or_damage,
    },
    storage::selection::Selection,
};

const CLOCK_NOTE: &str = "ticks/now";
const CHUNK_NOTES: &str = "ticks/due/";
/// A timer on every block, and a run for every row.
const NOTE_LIMIT: usize = 14 * Chunk::VOLUME as usize;

/// What is due in one chunk.
#[derive(Clone, Debug, Default)]
struct DueChunk {
    /// Those that are due in the next tick.
    blocks: BlockSet,
    /// The tick in which each block's timer ends.
    timers: BTreeMap<LocalPos, u64>,
    /// The earliest of those.
    first_timer: Option<u64>,
}

impl DueChunk {
    fn set_timer(&mut self, place: LocalPos, tick: u64) {
        self.timers.entry(place).and_modify(|old| *old = tick.min(*old)).or_insert(tick);
        self.first_timer = Some(self.first_timer.map_or(tick, |first| first.min(tick)));
    }

    fn has_timer_by(&self, now: u64) -> bool {
        self.first_timer.is_some_and(|first| first <= now)
    }

    fn take_ended_timers(&mut self, now: u64) -> BTreeSet<LocalPos> {
        if !self.has_timer_by(now) {
            return BTreeSet::new();
        }
        let ended = self.timers.extract_if(.., |_, tick| *tick <= now);
        let ended = ended.map(|(place, _)| place).collect();
        self.first_timer = self.timers.values().copied().min();
        ended
    }

    fn to_note(&self, registry: &Registry) -> Vec<u8> {
        let mut record = Writer::default();
        self.blocks.write(&mut record);
        for (place, &tick) in &self.timers {
            place.to_array().into_iter().for_each(|coordinate| record.number(coordinate));
            record.number(tick);
        }
        record.finish(registry)
    }

    fn from_note(note: &[u8], registry: &Registry) -> Result<Self, StoreError> {
        let mut record = Reader::new(note, NOTE_LIMIT, registry)?;
        let mut chunk = Self { blocks: BlockSet::read(&mut record)?, ..Self::default() };
        while !record.is_at_end() {
            let place = LocalPos::new(record.number()?, record.number()?, record.number()?);
            chunk.set_timer(place, record.number()?);
        }
        Ok(chunk)
    }
}

/// The blocks of one chunk that a tick has taken off the schedule.
#[derive(Debug)]
pub(super) struct TakenChunk {
    pub(super) pos: ChunkPos,
    pub(super) blocks: BlockSet,
    /// Those of them whose timers have ended.
    pub(super) timed: BTreeSet<LocalPos>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// How many ticks have ended.
    pub(super) now: u64,
    /// By column and then height, so that a tick visits each column once.
    chunks: BTreeMap<(ColumnPos, i32), DueChunk>,
    unsaved: BTreeSet<ChunkPos>,
    saved_now: u64,
}

impl Schedule {
    fn chunk_mut(&mut self, pos: ChunkPos) -> &mut DueChunk {
        self.unsaved.insert(pos);
        self.chunks.entry((pos.column(), pos.y)).or_default()
    }

    pub(super) fn wake(&mut self, pos: ChunkPos, blocks: BlockSet) {
        if !blocks.is_empty() {
            self.chunk_mut(pos).blocks.add(blocks);
        }
    }

    /// Forgets the due blocks of a chunk that no longer have a rule.
    pub(super) fn retain(&mut self, pos: ChunkPos, with_rules: &Selection) {
        let key = (pos.column(), pos.y);
        let Some(chunk) = self.chunks.get_mut(&key) else { return };
        chunk.blocks.retain(with_rules);
        if chunk.blocks.is_empty() && chunk.timers.is_empty() {
            self.chunks.remove(&key);
        }
        self.unsaved.insert(pos);
    }

    pub(super) fn wake_each(&mut self, mut blocks: Vec<BlockPos>) {
        blocks.sort_unstable_by_key(|pos| pos.chunk());
        for in_chunk in blocks.chunk_by(|a, b| a.chunk() == b.chunk()) {
            let places = in_chunk.iter().map(|pos| pos.local());
            self.wake(in_chunk[0].chunk(), BlockSet::from_places(places));
        }
    }

    /// A block that has a timer already keeps the earlier.
    pub(super) fn set_timer(&mut self, pos: BlockPos, tick: u64) {
        self.chunk_mut(pos.chunk()).set_timer(pos.local(), tick);
    }

    /// Takes what is due now, in the columns that can have their turn.
    pub(super) fn take(&mut self, is_ready: impl Fn(ColumnPos) -> bool) -> Vec<TakenChunk> {
        let mut taken = Vec::new();
        self.chunks.retain(|&(column, y), chunk| {
            if (!chunk.blocks.is_empty() || chunk.has_timer_by(self.now)) && is_ready(column) {
                let timed = chunk.take_ended_timers(self.now);
                let mut blocks = std::mem::take(&mut chunk.blocks);
                blocks.add(BlockSet::from_places(timed.iter().copied()));
                taken.push(TakenChunk { pos: column.chunk(y), blocks, timed });
                self.unsaved.insert(column.chunk(y));
            }
            !chunk.blocks.is_empty() || !chunk.timers.is_empty()
        });
        taken
    }

    /// The reverse, for a tick that is given up.
    pub(super) fn put_back(&mut self, taken: Vec<TakenChunk>) {
        for TakenChunk { pos, blocks, timed } in taken {
            self.wake(pos, blocks);
            timed.into_iter().for_each(|place| self.set_timer(pos.block(place), self.now));
        }
    }

    /// The first tick in which anything is due.
    pub(super) fn next_busy_tick(&self) -> Option<u64> {
        let first = |chunk: &DueChunk| match chunk.blocks.is_empty() {
            true => chunk.first_timer,
            false => Some(self.now),
        };
        self.chunks.values().filter_map(first).min().map(|tick| tick.max(self.now))
    }

    pub(super) fn len(&self) -> u64 {
        self.chunks.values().map(|chunk| chunk.blocks.len() + chunk.timers.len() as u64).sum()
    }

    /// Writes the notes of what has changed since the last call.
    pub(super) fn store(&mut self, world: &mut World) {
        for pos in std::mem::take(&mut self.unsaved) {
            let note =
                self.chunks.get(&(pos.column(), pos.y)).map(|it| it.to_note(world.registry()));
            let name = format!("{CHUNK_NOTES}{}/{}/{}", pos.x, pos.z, pos.y);
            world.pin_note(&name, note.as_deref());
        }
        if std::mem::replace(&mut self.saved_now, self.now) != self.now {
            world.pin_note(CLOCK_NOTE, Some(self.now.to_string().as_bytes()));
        }
    }

    /// Where a chunk's note is damaged, all its blocks are due, and so nothing that was moving is left hanging.
    pub(super) fn read(world: &World) -> Result<Self, StoreError> {
        let mut schedule = Self::default();
        for name in world.note_names(CHUNK_NOTES)? {
            let Some(pos) = chunk_of(&name) else { continue };
            let parse = |note: &[u8]| DueChunk::from_note(note, world.registry());
            let all_due = || DueChunk { blocks: BlockSet::all(), ..DueChunk::default() };
            if let Some(chunk) = read_note(world, &name, parse, all_due)? {
                schedule.chunks.insert((pos.column(), pos.y), chunk);
            }
        }
        let parse = |note: &[u8]| {
            str::from_utf8(note).ok().and_then(|text| text.parse().ok()).ok_or_else(malformed)
        };
        let first_timer = || schedule.chunks.values().filter_map(|it| it.first_timer).min();
        let now = read_note(world, CLOCK_NOTE, parse, || first_timer().unwrap_or(0))?.unwrap_or(0);
        Ok(Self { now, saved_now: now, ..schedule })
    }
}

fn read_note<T>(
    world: &World,
    name: &str,
    parse: impl Fn(&[u8]) -> Result<T, StoreError>,
    if_damaged: impl Fn() -> T,
) -> Result<Option<T>, StoreError> {
    let Some(note) = or_damage(world.note(name))?.transpose() else { return Ok(None) };
    Ok(Some(note.and_then(|note| parse(&note)).unwrap_or_else(|error| {
        tracing::warn!(note = name, %error, "what was due is damaged, and is worked out again");
        if_damaged()
    })))
}

fn chunk_of(note: &str) -> Option<ChunkPos> {
    let mut numbers = note.strip_prefix(CHUNK_NOTES)?.split('/').map(|number| number.parse().ok());
    let pos = ColumnPos::new(numbers.next()??, numbers.next()??).chunk(numbers.next()??);
    BlockBox::WORLD.contains(pos.origin()).then_some(pos)
}
