//! The far columns of one region at one level, and their bytes.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::stretches::Stretch;
use crate::{BlockBox, ColumnPos, lod::lamps::Lamps};

/// A square of 4×4 columns of chunks, counted in such squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region {
    /// Along x.
    pub x: i32,
    /// Along z.
    pub z: i32,
}

impl Region {
    /// Those that a box reaches into.
    pub fn under(blocks: BlockBox) -> impl Iterator<Item = Self> + Clone {
        let (min, max) = (blocks.min(), blocks.max());
        (min.z >> 8..=max.z >> 8)
            .flat_map(move |z| (min.x >> 8..=max.x >> 8).map(move |x| Self { x, z }))
    }

    /// All its blocks.
    pub fn blocks(self) -> BlockBox {
        let [first, .., last] = self.columns();
        first.blocks().union(last.blocks())
    }

    /// Its columns, row by row.
    pub fn columns(self) -> [ColumnPos; 16] {
        std::array::from_fn(|i| {
            ColumnPos::new(4 * self.x + i as i32 % 4, 4 * self.z + i as i32 / 4)
        })
    }
}

/// A wall that is at least this high has a colour of its own. A lower one is a step of a slope.
pub(super) const CLIFF: u8 = 4;

/// A stretch of a far column, with its colours.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Run {
    pub(super) bottom: i32,
    pub(super) top: i32,
    /// From above. An alpha under 255 makes it a liquid.
    pub(super) color: [u8; 4],
    /// The side of its top block.
    pub(super) lip: [u8; 3],
    /// 1 if it is drawn wider than it is.
    pub(super) is_swollen: u8,
    /// The side of its highest wall, and how high that is: 0 with no wall, and 1 if it is only a guess.
    pub(super) wall: [u8; 3],
    pub(super) wall_height: u8,
}

impl Run {
    #[inline]
    pub(super) fn new(
        stretch: &Stretch,
        [red, green, blue]: [u8; 3],
        alpha: u8,
        lip: [u8; 3],
    ) -> Self {
        let &Stretch { bottom, top, is_liquid } = stretch;
        let color = [red, green, blue, if is_liquid { alpha.min(254) } else { 255 }];
        Self { bottom, top, color, lip, is_swollen: 0, wall: lip, wall_height: 0 }
    }

    #[inline]
    pub(super) fn is_liquid(&self) -> bool {
        self.color[3] < 255
    }

    /// The longest part of it that can be seen beside a column with these solids. It may be empty.
    #[inline]
    pub(super) fn wall_beside(&self, solids: impl Iterator<Item = Range<i32>>) -> Range<i32> {
        let mut longest = self.top..self.top;
        let mut from = self.bottom;
        for solid in solids.chain(std::iter::once(i32::MAX..i32::MAX)) {
            let gap = from..solid.start.min(self.top);
            if gap.len() >= longest.len() {
                longest = gap;
            }
            from = from.max(solid.end);
        }
        longest
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct CellLamps {
    cell: u32,
    lamps: Lamps,
}

/// The far columns of a [`Region`] at one level. Its cells go by column of chunks, and in each, row by row.
#[derive(Debug)]
pub struct Sheet {
    level: u8,
    runs: Vec<Run>,
    /// Where the runs of each cell start, and then where those of the last end.
    starts: Vec<u32>,
    /// In the order of their cells.
    lamps: Vec<CellLamps>,
}

impl Sheet {
    /// The coarsest level, at which a column of chunks is one cell.
    pub const MAX_LEVEL: u8 = 6;

    pub(super) fn new(level: u8) -> Self {
        Self { level, runs: Vec::new(), starts: vec![0], lamps: Vec::new() }
    }

    fn cells(level: u8) -> usize {
        (256usize >> level).pow(2)
    }

    /// From 1 to [`Sheet::MAX_LEVEL`].
    pub fn level(&self) -> u8 {
        self.level
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.runs)
            + size_of_val(&*self.starts)
            + size_of_val(&*self.lamps)
    }

    /// The cells along a column of chunks.
    pub(super) fn column_side(&self) -> usize {
        64 >> self.level
    }

    /// The cell that holds an x and a z of the world.
    #[inline]
    pub(super) fn cell_at(&self, place: [i64; 2]) -> usize {
        let [x, z] = place.map(|blocks| blocks as usize & 255);
        let side = self.column_side();
        ((4 * (z / 64) + x / 64) * side + ((z % 64) >> self.level)) * side
            + ((x % 64) >> self.level)
    }

    #[inline]
    pub(super) fn push(&mut self, run: Run) -> &mut Run {
        self.runs.push_mut(run)
    }

    #[inline]
    pub(super) fn end_cell(&mut self, lamps: Lamps) {
        if lamps.count > 0 {
            self.lamps.push(CellLamps { cell: self.starts.len() as u32 - 1, lamps });
        }
        self.starts.push(self.runs.len() as u32);
    }

    /// The rows of cells that it has so far.
    pub(super) fn rows(&self) -> usize {
        (self.starts.len() - 1) / self.column_side()
    }

    pub(super) fn clear(&mut self) {
        self.runs.clear();
        self.starts.truncate(1);
        self.lamps.clear();
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.runs.shrink_to_fit();
        self.lamps.shrink_to_fit();
    }

    /// From the bottom up.
    #[inline]
    pub(super) fn runs(&self, cell: usize) -> &[Run] {
        &self.runs[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    pub(super) fn has_lamps(&self) -> bool {
        !self.lamps.is_empty()
    }

    #[inline]
    pub(super) fn lamps(&self, cell: usize) -> Lamps {
        let found = self.lamps.binary_search_by_key(&(cell as u32), |it| it.cell);
        found.map_or_else(|_| Lamps::default(), |index| self.lamps[index].lamps)
    }

    /// Its memory as it is, for a cache on this machine.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let starts: &[u8] = bytemuck::cast_slice(&self.starts);
        [starts, bytemuck::cast_slice(&self.runs), bytemuck::cast_slice(&self.lamps)].concat()
    }

    /// `None` if the bytes are not a sheet of that level.
    pub(super) fn from_bytes(level: u8, bytes: &[u8]) -> Option<Self> {
        let (starts, rest) = bytes.split_at_checked(size_of::<u32>() * (Self::cells(level) + 1))?;
        let starts: Vec<u32> = bytemuck::pod_collect_to_vec(starts);
        let (runs, lamps) =
            rest.split_at_checked(size_of::<Run>().checked_mul(*starts.last()? as usize)?)?;
        let sheet = Self {
            level,
            runs: bytemuck::pod_collect_to_vec(runs),
            starts,
            lamps: bytemuck::pod_collect_to_vec(lamps),
        };
        let is_sound =
            sheet.starts.is_sorted() && sheet.runs.iter().all(|run| run.bottom < run.top);
        is_sound.then_some(sheet)
    }
}
