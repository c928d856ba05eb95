//! Stage three: greedy merging, with no search.
//!
//! Faces join along u into runs. A run then merges with the run one step back along v if that has
//! the same two ends and the same block. Both questions are masks, so all faces answer at once:
//!
//! ```text
//!          u →                      A quad is found at its anchor, the last face of its first run.
//!   v   a a a A . b B               Its width is the length of the chain of joins behind the
//!   ↓   a a a a . c c C             anchor, and its height that of the chain of merges after it.
//!       a a a a . c c c
//! ```
//!
//! For y and z faces u is x, so a run lies within a word. For x faces a word crosses 64 separate
//! planes, and u is y: the same steps are taken from layer to layer, in all 64 planes together.

use crate::{Face, planes::Plane};

use super::{
    cells::{self, Rows},
    exposure::Groups,
    grid::{Grid, LAYER, slot, step},
    occupancy::Occupancy,
};
use crate::{
    mesh::quad::{self, U_SHIFT, V_SHIFT},
    simd::{Lanes, Vector},
};

/// What the faces of one direction are linked to. Between directions, all of it is zero.
#[derive(bytemuck::Zeroable)]
pub(super) struct Links {
    /// Faces whose occlusion lets them merge along u (kept for x faces only), and along v.
    free_u: Grid,
    free_v: Grid,
    /// Faces that continue the run of the face before them along u.
    joins: Grid,
    /// For y and z faces, the ends of the runs that merge with the run before them along v.
    /// For x faces, the faces whose run has matched that run so far.
    merges: Grid,
}

impl Links {
    /// Fills the grids in. For y and z faces it also replaces each group's faces with its anchors.
    pub(super) fn link<L: Lanes, const FACE: usize, const OCCLUSION: bool>(
        &mut self,
        simd: L,
        groups: &mut Groups,
        occupancy: &Occupancy,
        planes: &[Plane],
    ) {
        simd.run(
            #[inline(always)]
            || {
                let face = Face::ALL[FACE];
                let v_is_y = face.axis() == 2;
                for (row, group) in groups.iter() {
                    let here = slot(row);
                    let faces = simd.load(group);
                    let mut free_u = faces;
                    let mut free_v = faces;
                    if OCCLUSION {
                        let (along_u, along_v) = occlusion_changes(simd, face, occupancy, here);
                        free_u = faces & !along_u;
                        free_v = faces & !along_v;
                    }

                    let mut new_u = simd.splat(0);
                    let mut new_v = simd.splat(0);
                    for plane in planes {
                        let word = Plane::ROWS + row;
                        let rows = simd.at(&plane.0, word);
                        let before_u =
                            if face.axis() == 0 { simd.at(&plane.0, word - 64) } else { rows.up() };
                        let before_v = simd.at(&plane.0, word - if v_is_y { 64 } else { 1 });
                        new_u = new_u | (rows ^ before_u);
                        new_v = new_v | (rows ^ before_v);
                    }

                    let before_u = if face.axis() == 0 {
                        simd.at(&self.free_u, here - LAYER)
                    } else {
                        free_u.up()
                    };
                    let joins = free_u & before_u & !new_u;
                    // Stores what a later group will ask for, and fetches the same from one step back.
                    let (free_before, joins_before) = if v_is_y {
                        (simd.at(&self.free_v, here - LAYER), simd.at(&self.joins, here - LAYER))
                    } else {
                        (
                            free_v.preceded_by(simd.at(&self.free_v, here - 4)),
                            joins.preceded_by(simd.at(&self.joins, here - 4)),
                        )
                    };
                    free_v.store(&mut self.free_v, here);
                    joins.store(&mut self.joins, here);

                    let unlike = joins ^ joins_before;
                    let matches = free_v & free_before & !(new_v | unlike);
                    if face.axis() == 0 {
                        free_u.store(&mut self.free_u, here);
                        let so_far = matches & (simd.at(&self.merges, here - LAYER) | !joins);
                        so_far.store(&mut self.merges, here);
                    } else {
                        // Does every face of a run match? Add one at its start, and see whether the
                        // carry reaches its end. Low bits are on the left:
                        //
                        //   runs             a a a a b b b c
                        //   matches & body   1 1 1 . 1 0 . .
                        //   + starts         1 . . . 1 . . 1
                        //   = at the ends    . . . 1 . . 0 1
                        let body = joins.down();
                        let starts = faces & !joins;
                        let ends = faces & !body;
                        let merges = (matches & body).add(starts) & ends & matches & !unlike.down();
                        merges.store(&mut self.merges, here);
                        *group = (ends & !merges).to_array();
                    }
                }
            },
        );
    }

    /// Lists the anchors: those of quads of one face, which need no measuring, and the others.
    pub(super) fn find_quads<L: Lanes, const FACE: usize>(
        &self,
        simd: L,
        groups: &mut Groups,
        single: &mut Rows,
        merged: &mut Rows,
    ) {
        simd.run(
            #[inline(always)]
            || {
                let mut single = single.writer();
                let mut merged = merged.writer();
                for (row, group) in groups.iter() {
                    let here = slot(row);
                    let mut anchors = simd.load(group);
                    let next_merges = match Face::ALL[FACE].axis() {
                        0 => {
                            let ends = anchors & !simd.at(&self.joins, here + LAYER);
                            let ended_before = !simd.at(&self.joins, here + LAYER - 1);
                            anchors = ends & !(simd.at(&self.merges, here) & ended_before);
                            self.x_merges(simd, here + 1)
                        }
                        1 => simd.at(&self.merges, here + 1),
                        _ => simd.at(&self.merges, here + LAYER),
                    };
                    let larger = simd.at(&self.joins, here) | next_merges;
                    single.push(anchors & !larger, row);
                    merged.push(anchors & larger, row);
                }
            },
        );
    }

    /// The x faces in four rows that end a run which matched, all along, the run before it.
    #[inline(always)]
    fn x_merges<L: Lanes>(&self, simd: L, here: usize) -> L::Vector {
        simd.at(&self.merges, here) & !simd.at(&self.joins, here + LAYER)
    }

    /// Turns each anchor into its quad's lowest cell and size.
    pub(super) fn measure<L: Lanes, const FACE: usize>(&self, simd: L, anchors: &mut [u32]) {
        simd.run(
            #[inline(always)]
            || {
                let axis = Face::ALL[FACE].axis();
                for anchor in anchors {
                    let (row, x) = cells::row_and_bit(*anchor);
                    let here = slot(row);
                    let joined = match axis {
                        0 => chain_of_layers::<-1>(&self.joins, here, x),
                        _ => (self.joins[here] << (63 - x)).leading_ones(),
                    };
                    let merged = match axis {
                        0 => chain_of_rows(
                            here + 1,
                            x,
                            #[inline(always)]
                            |at| self.x_merges(simd, at),
                        ),
                        1 => chain_of_rows(
                            here + 1,
                            x,
                            #[inline(always)]
                            |at| simd.at(&self.merges, at),
                        ),
                        _ => chain_of_layers::<1>(&self.merges, here + LAYER, x),
                    };
                    let back = if axis == 0 { joined << 12 } else { joined };
                    *anchor = (*anchor - back) | joined << U_SHIFT | merged << V_SHIFT;
                }
            },
        );
    }

    /// Zeroes what [`Links::link`] wrote, which is far less than all of it.
    pub(super) fn clear<L: Lanes>(&mut self, simd: L, groups: &mut Groups) {
        simd.run(
            #[inline(always)]
            || {
                for (row, _) in groups.iter() {
                    for grid in
                        [&mut self.free_u, &mut self.free_v, &mut self.joins, &mut self.merges]
                    {
                        simd.splat(0).store(grid, slot(row));
                    }
                }
            },
        );
    }
}

/// How many rows in a row, from `first` on, have bit `x`. Eight are tried without a branch.
#[inline(always)]
fn chain_of_rows<V: Vector>(first: usize, x: u32, rows_at: impl Fn(usize) -> V) -> u32 {
    let mut length = 0;
    loop {
        let at = first + length as usize;
        let found = (rows_at(at).column(x) | rows_at(at + 4).column(x) << 4).trailing_ones();
        length += found;
        if found < 8 {
            return length;
        }
    }
}

/// How many layers in a row, from `first` up or down, have bit `x`.
#[inline(always)]
fn chain_of_layers<const DY: i32>(grid: &Grid, first: usize, x: u32) -> u32 {
    let mut length = 0;
    let mut at = first;
    loop {
        let one = grid[at] >> x & 1;
        let two = grid[step(at, DY, 0)] >> x & one;
        let three = grid[step(at, 2 * DY, 0)] >> x & two;
        length += (one + two + three) as u32;
        if three == 0 {
            return length;
        }
        at = step(at, 3 * DY, 0);
    }
}

/// The faces whose occlusion may change along u, and along v.
///
/// It cannot change along u if each of the three lines of blocks in front of the face that run
/// that way is all opaque or all not. Two such faces side by side have equal corners.
#[inline(always)]
fn occlusion_changes<L: Lanes>(
    simd: L,
    face: Face,
    occupancy: &Occupancy,
    here: usize,
) -> (L::Vector, L::Vector) {
    let mut neighbors = [[simd.splat(0); 3]; 3];
    for (u, line) in (-1..=1).zip(&mut neighbors) {
        for (v, blocks) in (-1..=1).zip(line) {
            let mut at = face.normal();
            let [u_axis, v_axis] = quad::tangents(face);
            (at[u_axis], at[v_axis]) = (u, v);
            *blocks =
                simd.at(&occupancy.masks.opaque[(at[0] + 1) as usize], step(here, at[1], at[2]));
        }
    }
    // The middle one is never opaque, or there would be no face.
    let [[a, b, c], [d, _, e], [f, g, h]] = neighbors;
    ((a ^ d) | (d ^ f) | b | g | (c ^ e) | (e ^ h), (a ^ b) | (b ^ c) | d | e | (f ^ g) | (g ^ h))
}
