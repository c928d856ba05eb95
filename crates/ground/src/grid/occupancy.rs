//! Who covers which cell.
//!
//! Cells are kept in bricks of 8×8, one bit each, and only bricks with something in them exist. So
//! a question costs a lookup or four, however many footprints there are.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Cell, Footprint, Grid};

/// A brick's x and z, in bricks.
type Brick = [i32; 2];

/// Footprints on a grid, each under an id of the caller's choice. They may overlap: a cell's count
/// is the number that cover it. Cells off a board are not counted.
#[derive(Clone, Debug)]
pub struct Occupancy {
    grid: Grid,
    /// The cells that anything covers. It is apart from `owners` so that it stays in the cache.
    taken: FxHashMap<Brick, u64>,
    owners: FxHashMap<Brick, SmallVec<[(u64, u64); 6]>>,
    footprints: FxHashMap<u64, Footprint>,
}

/// What is in a footprint's way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Obstacles {
    /// Its cells that others cover, in order.
    pub cells: Vec<Cell>,
    /// The ids of those others, in order.
    pub ids: Vec<u64>,
}

fn cells_of([x, z]: Brick, mask: u64) -> impl Iterator<Item = (u32, Cell)> {
    (0..64u32)
        .filter(move |bit| mask >> bit & 1 == 1)
        .map(move |bit| (bit, Cell::new(8 * x + (bit % 8) as i32, 8 * z + (bit / 8) as i32)))
}

/// The bricks that a footprint reaches into on a grid, each with its cells as bits `8 * z + x`.
fn bricks(grid: &Grid, footprint: &Footprint) -> impl Iterator<Item = (Brick, u64)> + use<> {
    let ([first, last], footprint) = (grid.corners(), footprint.clone());
    let (low, high) = (footprint.min(), footprint.max());
    let (xs, zs) =
        ([low.x.max(first.x), high.x.min(last.x)], [low.z.max(first.z), high.z.min(last.z)]);
    let is_on_grid = xs[0] <= xs[1] && zs[0] <= zs[1];
    // The bits from the first to the last of some cells that are in a brick, `width` bits a cell.
    let run = |[first, last]: [i32; 2], brick: i32, width: i32| {
        let [first, last] = [first, last].map(|cell| cell.saturating_sub(8 * brick).clamp(0, 7));
        u64::MAX >> (64 - width * (last - first + 1)) << (width * first)
    };
    let row = move |z| (xs[0] >> 3..=xs[1] >> 3).map(move |x| [x, z]);
    let masked = move |brick: Brick| {
        let mut mask = (run(xs, brick[0], 1) * 0x0101_0101_0101_0101) & run(zs, brick[1], 8);
        if !footprint.is_rect() {
            let covered = cells_of(brick, mask).filter(|&(_, cell)| footprint.contains(cell));
            mask = covered.map(|(bit, _)| 1 << bit).sum();
        }
        (mask != 0).then_some((brick, mask))
    };
    (zs[0] >> 3..=zs[1] >> 3).filter(move |_| is_on_grid).flat_map(row).filter_map(masked)
}

impl Occupancy {
    /// A grid with nothing on it.
    pub fn new(grid: Grid) -> Self {
        let (taken, owners, footprints) = Default::default();
        Self { grid, taken, owners, footprints }
    }

    /// The grid.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Adds 1 to each cell of a footprint. If the id has a footprint already, it moves, and the old
    /// one is returned.
    pub fn insert(&mut self, id: u64, footprint: Footprint) -> Option<Footprint> {
        let old = self.remove(id);
        for (brick, mask) in bricks(&self.grid, &footprint) {
            *self.taken.entry(brick).or_default() |= mask;
            self.owners.entry(brick).or_default().push((id, mask));
        }
        self.footprints.insert(id, footprint);
        old
    }

    /// Takes 1 from each cell of an id's footprint, and returns that. An unknown id changes nothing.
    pub fn remove(&mut self, id: u64) -> Option<Footprint> {
        let footprint = self.footprints.remove(&id)?;
        for (brick, _) in bricks(&self.grid, &footprint) {
            let Entry::Occupied(mut owners) = self.owners.entry(brick) else { continue };
            owners.get_mut().retain(|owner| owner.0 != id);
            if owners.get().is_empty() {
                owners.remove();
                self.taken.remove(&brick);
            } else {
                self.taken.insert(brick, owners.get().iter().fold(0, |all, owner| all | owner.1));
            }
        }
        Some(footprint)
    }

    /// An id's footprint.
    pub fn get(&self, id: u64) -> Option<&Footprint> {
        self.footprints.get(&id)
    }

    /// The ids that cover a cell.
    pub fn at(&self, cell: Cell) -> impl Iterator<Item = u64> {
        let bit = 1 << (8 * (cell.z & 7) + (cell.x & 7));
        let owners = self.owners.get(&[cell.x >> 3, cell.z >> 3]);
        owners.into_iter().flatten().filter(move |owner| owner.1 & bit != 0).map(|owner| owner.0)
    }

    /// How many footprints cover a cell.
    pub fn count(&self, cell: Cell) -> usize {
        self.at(cell).count()
    }

    /// Whether a footprint is wholly on the grid, with nothing in its way.
    pub fn is_free(&self, footprint: &Footprint) -> bool {
        let is_clear = |(brick, mask)| self.taken.get(&brick).is_none_or(|taken| taken & mask == 0);
        self.grid.holds(footprint) && bricks(&self.grid, footprint).all(is_clear)
    }

    /// What is in a footprint's way, apart from the id that is `moving` there.
    pub fn obstacles(&self, footprint: &Footprint, moving: Option<u64>) -> Obstacles {
        let mut found = Obstacles::default();
        for (brick, mask) in bricks(&self.grid, footprint) {
            let mut shared = 0;
            for &(id, theirs) in self.owners.get(&brick).into_iter().flatten() {
                if theirs & mask != 0 && Some(id) != moving {
                    shared |= theirs & mask;
                    found.ids.push(id);
                }
            }
            found.cells.extend(cells_of(brick, shared).map(|(_, cell)| cell));
        }
        found.cells.sort_unstable();
        found.ids.sort_unstable();
        found.ids.dedup();
        found
    }

    /// The footprint, moved the shortest way to where it [is free](Self::is_free), by at most `reach`
    /// cells along each axis.
    pub fn nearest_free(&self, footprint: &Footprint, reach: u8) -> Option<Footprint> {
        let mut best: Option<(i32, Footprint)> = None;
        for ring in 0..=i32::from(reach) {
            // The corner of one ring can be further away than the side of a later one.
            if best.as_ref().is_some_and(|(squared, _)| *squared <= ring * ring) {
                break;
            }
            for [x, z] in
                (-ring..=ring).flat_map(|i| [[i, -ring], [i, ring], [-ring, i], [ring, i]])
            {
                let (squared, moved) = (x * x + z * z, footprint.at(Cell::new(x, z)));
                if best.as_ref().is_none_or(|best| squared < best.0) && self.is_free(&moved) {
                    best = Some((squared, moved));
                }
            }
        }
        best.map(|(_, footprint)| footprint)
    }
}
