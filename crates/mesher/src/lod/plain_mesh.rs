//! The quads of a plain tile, the same as `blocky` makes one column at a time.
//!
//! Each face is a comparison of two heights, and on a slope that is a coin toss. So the faces of a row
//! that show are found as a mask, without a branch, and only then made into quads.

use std::ops::Range;

use cuesta_world::Face;

use super::{
    blocky::index,
    columns::{FLAT, FLOOR},
    far_mesh::{FarQuad, Material, RANGE, TALLEST},
    plain::{PlainTile, Sea, beside, row},
    row_mask::{columns_where, each_column, run_length},
    sorted_builder::SortedBuilder,
};

impl PlainTile {
    /// The lowest and highest y that its quads reach, unless they are too far apart for one mesh.
    pub(super) fn heights(&self) -> Option<Range<i32>> {
        let mut lowest_own = i32::MAX;
        let mut highest_own = i32::MIN;
        for z in 0..64 {
            for &ground in row(&self.grounds, index([0, z])) {
                lowest_own = lowest_own.min(ground);
                highest_own = highest_own.max(ground);
            }
        }
        // A wall goes down to the ground beside the tile.
        let outside = (0..64).flat_map(|i| {
            let west = beside(index([0, i]), Face::NegX);
            let east = beside(index([63, i]), Face::PosX);
            let north = beside(index([i, 0]), Face::NegZ);
            let south = beside(index([i, 63]), Face::PosZ);
            [west, east, north, south].map(|index| self.grounds[index])
        });
        let low =
            if self.has_underside() { self.floor } else { outside.fold(lowest_own, i32::min) };
        // If the sea is only beside the tile, all the tile's ground is as high.
        let high = highest_own.max(self.sea_level());
        (high - low <= RANGE).then_some(low..high)
    }

    /// Adds every quad, in the order of a mesh.
    pub(super) fn mesh(&self, builder: &mut SortedBuilder) {
        for face in Face::ALL {
            for z in 0..64 {
                match face {
                    Face::PosY => self.add_tops(z, builder),
                    Face::NegY => self.add_undersides(z, builder),
                    side => self.add_walls(side, z, builder),
                }
            }
            builder.end_group();
        }
        for face in Face::ALL {
            if let (Face::PosY, Some(sea)) = (face, self.sea) {
                (0..64).for_each(|z| self.add_sea(sea, z, builder));
            }
            builder.end_group();
        }
    }

    fn sea_level(&self) -> i32 {
        self.sea.map_or(FLOOR, |sea| sea.level)
    }

    fn has_underside(&self) -> bool {
        self.floor > FLOOR
    }

    fn add_tops(&self, z: usize, builder: &mut SortedBuilder) {
        let first = index([0, z]);
        let grounds = row(&self.grounds, first);
        let material = self.materials(Face::PosY, first);
        let starts = run_starts(&self.grounds, first, |ground| ground)
            | run_starts(&self.top_colors, first, |color| color)
            | run_starts(&self.slopes, first, |slope| slope);
        let base = builder.base();
        builder.add(each_column(starts).map(|x| {
            FarQuad::new(Face::PosY, [x, z], run_length(starts, x), material(x))
                .at_y(grounds[x] - base)
        }));
    }

    fn add_undersides(&self, z: usize, builder: &mut SortedBuilder) {
        if !self.has_underside() {
            return;
        }
        let first = index([0, z]);
        let material = self.materials(Face::NegY, first);
        let starts = run_starts(&self.side_colors, first, |color| color);
        let y = self.floor - builder.base();
        builder.add(each_column(starts).map(|x| {
            let material = Material { detail: FLAT, ..material(x) };
            FarQuad::new(Face::NegY, [x, z], run_length(starts, x), material).at_y(y)
        }));
    }

    fn add_sea(&self, sea: Sea, z: usize, builder: &mut SortedBuilder) {
        let first = index([0, z]);
        let grounds = row(&self.grounds, first);
        let wet = columns_where(|x| grounds[x] < sea.level);
        if wet == 0 {
            return;
        }
        let depths = self.depths(sea, first);
        let starts = 1 | columns_where(|x| depths[x] != depths[x.saturating_sub(1)]);
        let y = sea.level - builder.base();
        builder.add(each_column(starts & wet).map(|x| {
            let water = Material::liquid(sea.color, sea.alpha, depths[x]);
            FarQuad::new(Face::PosY, [x, z], run_length(starts, x), water).at_y(y)
        }));
    }

    fn add_walls(&self, side: Face, z: usize, builder: &mut SortedBuilder) {
        let first = index([0, z]);
        let own = row(&self.grounds, first);
        let other = row(&self.grounds, beside(first, side));
        let material = self.materials(side, first);
        let walled = columns_where(|x| own[x] > other[x]);
        let is_any_too_tall = (0..64).fold(false, |any, x| any | (own[x] - other[x] > TALLEST));
        if is_any_too_tall {
            for x in each_column(walled) {
                builder.wall(side, [x, z], other[x]..own[x], material(x));
            }
        } else {
            let base = builder.base();
            builder.add(each_column(walled).map(|x| {
                FarQuad::new(side, [x, z], own[x] - other[x], material(x)).at_y(other[x] - base)
            }));
        }
    }
}

/// In the row from `first` on: the first column, and each whose key differs from the one before it.
#[inline(always)]
fn run_starts<T: Copy + PartialEq>(values: &[T], first: usize, key: impl Fn(T) -> T) -> u64 {
    let own = row(values, first);
    let before = row(values, first - 1);
    1 | columns_where(|x| key(own[x]) != key(before[x]))
}
