//! The sheets that far tiles are made from, in a world that has only chunks. Regions are read as tiles
//! need them, and their sheets are kept until a share of the budget is full.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use cuesta_mesher::Priority;
use cuesta_world::{
    BlockBox, ChangeSet, ColumnChange, TilePos, World,
    internal::{Region, Sheet, SheetView, SurveyJob},
};
use rustc_hash::FxHashMap;

use super::{
    FarCache,
    workers::{Task, Workers},
};

/// A region that is being edited is read again this often.
const REFRESH: Duration = Duration::from_millis(250);
/// About what the sheets of one region take, from level 1 on.
const BYTES_PER_JOB: usize = 640 << 10;

#[derive(Debug)]
struct Kept {
    /// `None` if its source has panicked.
    sheet: Option<Arc<Sheet>>,
    /// The round in which it was last needed.
    round: u64,
}

impl Kept {
    fn bytes(&self) -> usize {
        64 + self.sheet.as_deref().map_or(0, Sheet::bytes)
    }
}

#[derive(Debug)]
pub(super) struct Surveys {
    pub(super) cache: Option<FarCache>,
    kept: FxHashMap<(Region, u8), Kept>,
    bytes: usize,
    pub(super) limit: usize,
    round: u64,
    was_asked: bool,
    running: usize,
    /// The box round the edits in each region that its sheets do not show.
    edited: FxHashMap<Region, BlockBox>,
    next_refresh: Instant,
}

impl Surveys {
    pub(super) fn new(limit: usize, cache: Option<FarCache>) -> Self {
        Self {
            cache,
            kept: FxHashMap::default(),
            bytes: 0,
            limit,
            round: 0,
            was_asked: false,
            running: 0,
            edited: FxHashMap::default(),
            next_refresh: Instant::now(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// When edits are next due to be shown, if there are any.
    pub(super) fn next_refresh(&self) -> Option<Instant> {
        (!self.edited.is_empty()).then_some(self.next_refresh)
    }

    /// Whether no more regions can be read at once. A quarter of its memory is for their results.
    pub(super) fn is_busy(&self, workers: &Workers) -> bool {
        self.running >= (self.limit / 4 / BYTES_PER_JOB).clamp(2, workers.jobs_per_update() / 2)
    }

    /// All that a tile is made from. If some is missing, it starts reading that, down to the level that
    /// `finest` says any tile will want.
    pub(super) fn gather(
        &mut self,
        world: &mut World,
        tile: TilePos,
        finest: &dyn Fn(Region) -> u8,
        priority: Priority,
        workers: &mut Workers,
    ) -> Option<SheetView> {
        self.was_asked = true;
        let level = tile.level();
        let mut is_whole = true;
        for region in Region::under(SheetView::blocks(tile)) {
            let task = Task::Survey(region);
            if let Some(kept) = self.kept.get_mut(&(region, level)) {
                kept.round = self.round;
            } else if !region.is_empty_in(world) {
                is_whole = false;
                if !self.is_busy(workers) && workers.can_start(task) {
                    let job = SurveyJob::new(world, region);
                    workers.survey(
                        job,
                        finest(region).clamp(1, level),
                        self.cache.clone(),
                        priority,
                    );
                    self.running += 1;
                }
            }
        }
        is_whole
            .then(|| SheetView::new(tile, |region| self.kept.get(&(region, level))?.sheet.clone()))
    }

    /// A job has ended with no result.
    pub(super) fn failed(&mut self) {
        self.running -= 1;
    }

    /// A job has ended. With no sheets, its region is left empty.
    pub(super) fn insert(&mut self, region: Region, sheets: Vec<Sheet>) {
        self.running -= 1;
        if sheets.is_empty() {
            (1..=Sheet::MAX_LEVEL).for_each(|level| self.replace(region, level, Some(None)));
        }
        for sheet in sheets {
            self.replace(region, sheet.level(), Some(Some(Arc::new(sheet))));
        }
        // However often it is edited, there is time to build a tile from it.
        if self.edited.contains_key(&region) {
            self.next_refresh = Instant::now() + REFRESH;
        }
    }

    fn replace(&mut self, region: Region, level: u8, sheet: Option<Option<Arc<Sheet>>>) {
        self.bytes -= self.kept.remove(&(region, level)).map_or(0, |old| old.bytes());
        if let Some(sheet) = sheet {
            let new = Kept { sheet, round: self.round };
            self.bytes += new.bytes();
            self.kept.insert((region, level), new);
        }
    }

    /// Drops the sheets that have gone unused longest, if there are too many. Those that were asked for in
    /// this round stay, so the most urgent tile always gets all of its own.
    pub(super) fn end_round(&mut self) {
        if self.bytes > self.limit / 4 * 3 {
            let unused = self
                .kept
                .iter()
                .filter(|(_, kept)| kept.round + u64::from(!self.was_asked) < self.round);
            let mut unused: Vec<_> = unused.map(|(&key, kept)| (kept.round, key)).collect();
            unused.sort_unstable();
            for (_, (region, level)) in unused {
                if self.bytes > self.limit / 8 * 5 {
                    self.replace(region, level, None);
                }
            }
        }
        self.round += u64::from(std::mem::take(&mut self.was_asked));
    }

    /// Takes note of edits. Returns the boxes that now need new sheets, and so new tiles.
    pub(super) fn follow(
        &mut self,
        world: &World,
        changes: &ChangeSet,
        workers: &Workers,
    ) -> Vec<BlockBox> {
        let replaced =
            changes.columns.iter().filter(|(_, change)| *change == ColumnChange::Replaced);
        let stored = cuesta_world::internal::edited_box(world).filter(|_| changes.is_far_reset);
        let written = changes.chunks.iter().map(|change| change.region);
        for blocks in written.chain(replaced.map(|(pos, _)| pos.blocks())) {
            Region::under(blocks).for_each(|region| self.mark_edited(region, blocks));
        }
        if let Some(blocks) = stored {
            let running = workers.jobs.keys().filter_map(|task| match task {
                Task::Survey(region) => Some(*region),
                _ => None,
            });
            let known: Vec<Region> =
                self.kept.keys().map(|(region, _)| *region).chain(running).collect();
            for region in known {
                blocks
                    .intersection(region.blocks())
                    .into_iter()
                    .for_each(|it| self.mark_edited(region, it));
            }
        }

        if self.edited.is_empty() || Instant::now() < self.next_refresh {
            return Vec::new();
        }
        self.next_refresh = Instant::now() + REFRESH;
        let due: Vec<_> = self
            .edited
            .extract_if(|&region, _| !workers.jobs.contains(&Task::Survey(region)))
            .collect();
        for &(region, _) in &due {
            (1..=Sheet::MAX_LEVEL).for_each(|level| self.replace(region, level, None));
        }
        due.into_iter().map(|(_, blocks)| blocks).collect()
    }

    fn mark_edited(&mut self, region: Region, blocks: BlockBox) {
        self.edited.entry(region).and_modify(|all| *all = all.union(blocks)).or_insert(blocks);
    }
}
