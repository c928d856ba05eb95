//! What was built and dug in one far column, and how four of those become one.

use smallvec::SmallVec;

use super::lamps::Lamps;
use crate::{
    BlockBox, BlockId, StoreError,
    persist::record::{Reader, Writer, malformed},
};

/// The most runs of one kind in a cell. Past it, the two that are most alike become one.
const MAX_RUNS: usize = 6;
/// A stored cell starts with its number of built runs. From format 2 on, it may start with this and its
/// lamps before that.
const HAS_LAMPS: u8 = 127;

/// Some heights, at each of which `area` of the cell's blocks have been changed, most to `block`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Run {
    pub(super) bottom: i32,
    pub(super) top: i32,
    pub(super) area: u32,
    pub(super) block: BlockId,
}

impl Run {
    fn height(self) -> u64 {
        self.top.abs_diff(self.bottom).into()
    }

    fn volume(self) -> u64 {
        self.height() * u64::from(self.area)
    }

    /// One run for this and the one above it, and the volume that it gets wrong.
    fn joined(self, above: Self) -> (Self, u64) {
        let block = if self.volume() > above.volume() { self.block } else { above.block };
        let mut both = Self { top: above.top, block, ..self };
        both.area = (self.volume() + above.volume()).div_ceil(both.height()) as u32;
        let gap = Self { bottom: self.top, top: above.bottom, area: 0, block };
        let wrong = |run: Self| run.height() * u64::from(run.area.abs_diff(both.area));
        let recolored = u64::from(self.block != above.block) * self.volume().min(above.volume());
        (both, 4 * (wrong(self) + wrong(gap) + wrong(above)) + recolored)
    }
}

/// From the bottom up, with no overlap.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Runs(pub(super) SmallVec<[Run; 1]>);

impl Runs {
    /// Adds a run above the others.
    pub(super) fn push(&mut self, run: Run) {
        let runs = &mut self.0;
        match runs.last_mut() {
            Some(last)
                if (last.top, last.area, last.block) == (run.bottom, run.area, run.block) =>
            {
                last.top = run.top;
            }
            _ => runs.push(run),
        }
        if runs.len() > MAX_RUNS {
            let pairs = (0..MAX_RUNS).map(|i| (i, runs[i].joined(runs[i + 1])));
            if let Some((i, (both, _))) = pairs.min_by_key(|(_, (_, wrong))| *wrong) {
                runs[i] = both;
                runs.remove(i + 1);
            }
        }
    }

    /// The runs of neighbouring cells, with their areas added up at every height.
    fn sum<'a>(lists: impl Iterator<Item = &'a Self>) -> Self {
        let runs: SmallVec<[Run; 4 * MAX_RUNS]> =
            lists.flat_map(|list| list.0.iter().copied()).collect();
        let mut ends: SmallVec<[i32; 8 * MAX_RUNS]> =
            runs.iter().flat_map(|run| [run.bottom, run.top]).collect();
        ends.sort_unstable();
        ends.dedup();
        let mut sum = Self::default();
        for &[bottom, top] in ends.array_windows() {
            let here = runs.iter().filter(|run| run.bottom <= bottom && top <= run.top);
            if let Some(widest) = here.clone().max_by_key(|run| run.area) {
                let area = here.fold(0, |area, run| run.area.saturating_add(area));
                sum.push(Run { bottom, top, area, block: widest.block });
            }
        }
        sum
    }

    fn write(&self, record: &mut Writer) {
        record.number(self.0.len() as u64);
        for run in &self.0 {
            record.signed(run.bottom);
            record.number(run.height());
            record.number(run.area);
            record.block(run.block);
        }
    }

    fn read(count: u8, record: &mut Reader) -> Result<Self, StoreError> {
        let mut runs = Self::default();
        let mut floor = BlockBox::WORLD.min().y;
        for _ in 0..count {
            let bottom = record.signed()?;
            let top = bottom.saturating_add(record.number()?);
            let is_in_order = floor <= bottom && bottom < top && top <= BlockBox::WORLD.max().y + 1;
            if !is_in_order || runs.0.len() == MAX_RUNS {
                return Err(malformed());
            }
            // Not joined to the run below, so that a cell reads back exactly as it was written.
            runs.0.push(Run { bottom, top, area: record.number()?, block: record.block()? });
            floor = top;
        }
        Ok(runs)
    }
}

/// The edits in a square of block columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Cell {
    /// What is no longer air. Solid blocks that only replace the ground's are left out.
    pub(super) built: Runs,
    /// What is no longer solid.
    pub(super) dug: Runs,
    /// How many of the columns have edits, and the mean height of their generated ground.
    pub(super) columns: u32,
    pub(super) ground: i32,
    /// The most that is built in one piece in any of them.
    pub(super) tallest: u32,
    /// How many look different from above, and the block that most of those show.
    pub(super) cover: u32,
    pub(super) top: BlockId,
    pub(super) lamps: Lamps,
}

impl Cell {
    /// The cell of the level above, or `None` if its quarters have no edits.
    pub(super) fn merge<'a>(quarters: impl Iterator<Item = &'a Self> + Clone) -> Option<Self> {
        let each = || quarters.clone();
        let top = each().max_by_key(|cell| cell.cover)?.top;
        let columns: i64 = each().map(|cell| i64::from(cell.columns)).sum();
        let grounds: i64 = each().map(|c| i64::from(c.ground) * i64::from(c.columns)).sum();
        Some(Self {
            built: Runs::sum(each().map(|cell| &cell.built)),
            dug: Runs::sum(each().map(|cell| &cell.dug)),
            columns: columns.try_into().unwrap_or(u32::MAX),
            ground: (grounds / columns.max(1)) as i32,
            tallest: each().fold(0, |tallest, cell| cell.tallest.max(tallest)),
            cover: each().fold(0, |cover, cell| cell.cover.saturating_add(cover)),
            top,
            lamps: each().fold(Lamps::default(), |all, cell| all.and(cell.lamps)),
        })
    }

    pub(super) fn write(&self, record: &mut Writer) {
        if self.lamps.count > 0 {
            record.number(HAS_LAMPS);
            self.lamps.write(record);
        }
        self.built.write(record);
        self.dug.write(record);
        record.number(self.columns);
        record.signed(self.ground);
        record.number(self.tallest);
        record.number(self.cover);
        record.block(self.top);
    }

    pub(super) fn read(record: &mut Reader) -> Result<Self, StoreError> {
        let world = BlockBox::WORLD;
        let (lamps, built_runs) = match record.number()? {
            HAS_LAMPS => (Lamps::read(record)?, record.number()?),
            count => (Lamps::default(), count),
        };
        Ok(Self {
            lamps,
            built: Runs::read(built_runs, record)?,
            dug: Runs::read(record.number()?, record)?,
            columns: record.number()?,
            ground: record.signed()?.clamp(world.min().y, world.max().y),
            tallest: record.number()?,
            cover: record.number()?,
            top: record.block()?,
        })
    }
}
