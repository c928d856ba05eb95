//! Who covers which cell.
//!
//! Cells are kept in bricks of 8×8, one bit each, and only bricks with something in them exist. So
//! a question costs a lookup or four, however many footprints there are.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    Cell, Footprint, Grid,
    brick::{self, Brick},
};

/// Footprints on a grid, each under an id of the caller's choice. They may overlap: a cell's count
/// is the number that cover it. Cells off a board are not counted.
#[derive(Clone, Debug)]
pub struct Occupancy {
    grid: Grid,
    /// The cells that anything covers. It is apart from `owners` so that it stays in the cache.
    taken: FxHashMap<Brick, u64>,
    owners: FxHashMap<Brick, SmallVec<[Owner; 6]>>,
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

/// The cells of one brick that one footprint covers.
#[derive(Clone, Copy, Debug)]
struct Owner {
    id: u64,
    mask: u64,
}

impl Occupancy {
    /// A grid with nothing on it.
    pub fn new(grid: Grid) -> Self {
        Self {
            grid,
            taken: FxHashMap::default(),
            owners: FxHashMap::default(),
            footprints: FxHashMap::default(),
        }
    }

    /// The grid.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Adds 1 to each cell of a footprint. If the id has a footprint already, it moves, and the old
    /// one is returned.
    pub fn insert(&mut self, id: u64, footprint: Footprint) -> Option<Footprint> {
        let old = self.remove(id);
        for (brick, mask) in brick::covered_by(&footprint, &self.grid) {
            *self.taken.entry(brick).or_default() |= mask;
            self.owners.entry(brick).or_default().push(Owner { id, mask });
        }
        self.footprints.insert(id, footprint);
        old
    }

    /// Takes 1 from each cell of an id's footprint, and returns that. An unknown id changes nothing.
    pub fn remove(&mut self, id: u64) -> Option<Footprint> {
        let footprint = self.footprints.remove(&id)?;
        for (brick, _) in brick::covered_by(&footprint, &self.grid) {
            let Entry::Occupied(mut owners) = self.owners.entry(brick) else { continue };
            owners.get_mut().retain(|owner| owner.id != id);
            if owners.get().is_empty() {
                owners.remove();
                self.taken.remove(&brick);
            } else {
                self.taken
                    .insert(brick, owners.get().iter().fold(0, |all, owner| all | owner.mask));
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
        let bit = Brick::cell_mask(cell);
        let owners = self.owners.get(&Brick::containing(cell));
        owners
            .into_iter()
            .flatten()
            .filter(move |owner| owner.mask & bit != 0)
            .map(|owner| owner.id)
    }

    /// How many footprints cover a cell.
    pub fn count(&self, cell: Cell) -> usize {
        self.at(cell).count()
    }

    /// Whether a footprint is wholly on the grid, with nothing in its way.
    pub fn is_free(&self, footprint: &Footprint) -> bool {
        let is_clear = |(brick, mask)| self.taken.get(&brick).is_none_or(|taken| taken & mask == 0);
        self.grid.holds(footprint) && brick::covered_by(footprint, &self.grid).all(is_clear)
    }

    /// What is in a footprint's way, apart from the id that is `moving` there.
    pub fn obstacles(&self, footprint: &Footprint, moving: Option<u64>) -> Obstacles {
        let mut found = Obstacles::default();
        for (brick, mask) in brick::covered_by(footprint, &self.grid) {
            let mut shared = 0;
            for owner in self.owners.get(&brick).into_iter().flatten() {
                if owner.mask & mask != 0 && Some(owner.id) != moving {
                    shared |= owner.mask & mask;
                    found.ids.push(owner.id);
                }
            }
            found.cells.extend(brick.cells(shared));
        }
        found.cells.sort_unstable();
        found.ids.sort_unstable();
        found.ids.dedup();
        found
    }

    /// The footprint, moved the shortest way to where it [is free](Self::is_free), by at most `reach`
    /// cells along each axis.
    pub fn nearest_free(&self, footprint: &Footprint, reach: u8) -> Option<Footprint> {
        let mut best = None;
        let mut best_distance_squared = i32::MAX;
        // Square rings of offsets, from the inside out.
        for ring in 0..=i32::from(reach) {
            // The corner of one ring can be further away than the side of a later one.
            if best_distance_squared <= ring * ring {
                break;
            }
            for along in -ring..=ring {
                for [x, z] in [[along, -ring], [along, ring], [-ring, along], [ring, along]] {
                    let distance_squared = x * x + z * z;
                    let moved = footprint.at(Cell::new(x, z));
                    if distance_squared < best_distance_squared && self.is_free(&moved) {
                        best = Some(moved);
                        best_distance_squared = distance_squared;
                    }
                }
            }
        }
        best
    }
}
