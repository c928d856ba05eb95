//! Greedy merging, with no search.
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

use super::{
    exposure::Faces,
    grid::{Grid, LAYER, slot},
    masks::Masks,
};
use crate::{
    Face,
    mesh::quad,
    simd::{Lanes, Rows},
};

/// What the faces of one direction are linked to.
#[derive(bytemuck::Zeroable)]
pub(super) struct Links {
    /// Faces whose occlusion lets them merge along u (kept for x faces only), and along v. A group
    /// with no faces keeps its old bits.
    free_u: Grid,
    free_v: Grid,
    /// Faces that continue the run of the face before them along u: the x faces, which are zero
    /// between directions, and the others, which are read only where there are faces.
    joins: [Grid; 2],
    /// The ends of the runs that merge with the run before them along v. Zero between directions.
    ///
    /// For x faces, until [`Links::anchors`], the faces whose run has matched that run so far.
    pub(super) merges: Grid,
}

/// Where quads are found in a group.
pub(super) struct Anchors<R> {
    pub(super) single: R,
    pub(super) merged: R,
}

impl Links {
    /// The joins of the faces that are square to this axis.
    #[inline(always)]
    pub(super) fn joins(&self, axis: usize) -> &Grid {
        &self.joins[axis.min(1)]
    }

    /// Fills the grids in.
    pub(super) fn link<L: Lanes, const FACE: usize, const OCCLUSION: bool>(
        &mut self,
        simd: L,
        faces: &Faces,
        masks: &Masks,
    ) {
        simd.run(
            #[inline(always)]
            move || {
                let face = Face::ALL[FACE];
                let [u_axis, v_axis] = quad::tangents(face);
                for here in faces.groups.iter(simd).map(slot) {
                    let own = simd.rows(&faces.grid, here);
                    let mut pairs_u = own & simd.rows(&masks.same[u_axis], here);
                    let mut pairs_v = own & simd.rows(&masks.same[v_axis], here);
                    pairs_u = pairs_u & one_back(simd, u_axis, &faces.grid, here);
                    pairs_v = pairs_v & one_back(simd, v_axis, &faces.grid, here);
                    if OCCLUSION {
                        let (changes_u, changes_v) = occlusion_changes(simd, face, masks, here);
                        let before_u = exchange(simd, u_axis, !changes_u, &mut self.free_u, here);
                        let before_v = exchange(simd, v_axis, !changes_v, &mut self.free_v, here);
                        pairs_u = pairs_u & !changes_u & before_u;
                        pairs_v = pairs_v & !changes_v & before_v;
                    }

                    let joins = pairs_u;
                    let unlike = joins
                        ^ exchange(simd, v_axis, joins, &mut self.joins[face.axis().min(1)], here);
                    let matches = pairs_v & !unlike;
                    let merges = match face.axis() {
                        0 => matches & (simd.rows(&self.merges, here - LAYER) | !joins),
                        _ => whole_runs(own, joins, matches) & !unlike.shr(1),
                    };
                    merges.store(&mut self.merges, here);
                }
            },
        );
    }

    /// Links nothing, so that every face is a quad of its own.
    pub(super) fn unlink<L: Lanes, const FACE: usize>(&mut self, simd: L, faces: &Faces) {
        let joins = &mut self.joins[Face::ALL[FACE].axis().min(1)];
        for here in faces.groups.iter(simd).map(slot) {
            joins[here..here + L::ROWS].fill(0);
        }
    }

    /// A group's anchors: those of quads of one face, which need no measuring, and the others.
    /// Groups must be asked for in order, once each.
    #[inline(always)]
    pub(super) fn anchors<L: Lanes>(
        &mut self,
        simd: L,
        face: Face,
        own: L::Rows,
        here: usize,
    ) -> Anchors<L::Rows> {
        let joins = simd.rows(self.joins(face.axis()), here);
        let merges = simd.rows(&self.merges, here);
        let (anchors, next_merges) = match face.axis() {
            0 => {
                let continued = simd.rows(self.joins(0), here + LAYER);
                let continued_before = simd.rows(self.joins(0), here + LAYER - 1);
                let continued_next = simd.rows(self.joins(0), here + LAYER + 1);
                let next_matches = simd.rows(&self.merges, here + 1);
                // A run that matched to its end merges if the one before it ends there too.
                let merges = merges & !continued & !continued_before;
                merges.store(&mut self.merges, here);
                (own & !continued & !merges, next_matches & !continued_next)
            }
            1 => (own & !joins.shr(1) & !merges, simd.rows(&self.merges, here + 1)),
            _ => (own & !joins.shr(1) & !merges, simd.rows(&self.merges, here + LAYER)),
        };
        let larger = joins | next_merges;
        Anchors { single: anchors & !larger, merged: anchors & larger }
    }

    /// Zeroes what this direction wrote, which is far less than the whole grids.
    pub(super) fn clear<L: Lanes, const FACE: usize>(&mut self, simd: L, faces: &Faces) {
        simd.run(
            #[inline(always)]
            move || {
                for here in faces.groups.iter(simd).map(slot) {
                    simd.splat_row(0).store(&mut self.merges, here);
                    if Face::ALL[FACE].axis() == 0 {
                        simd.splat_row(0).store(&mut self.joins[0], here);
                    }
                }
            },
        );
    }
}

/// For each block of a group, the bit of the block one step back along an axis.
#[inline(always)]
fn one_back<L: Lanes>(simd: L, axis: usize, grid: &Grid, here: usize) -> L::Rows {
    match axis {
        0 => simd.rows(grid, here).shl(1),
        1 => simd.rows(grid, here - LAYER),
        _ => simd.rows(grid, here - 1),
    }
}

/// [`one_back`] in a grid that is being written: leaves `own` there for the groups to come.
#[inline(always)]
fn exchange<L: Lanes>(simd: L, axis: usize, own: L::Rows, grid: &mut Grid, here: usize) -> L::Rows {
    if axis == 0 {
        return own.shl(1);
    }
    own.store(grid, here);
    match axis {
        1 => simd.rows(grid, here - LAYER),
        // A load across two fresh stores would stall.
        _ => own.preceded_by(simd.rows(grid, here - L::ROWS)),
    }
}

/// The ends of the runs along x in which every face matches.
///
/// Add one at each run's start, and see whether the carry reaches its end. Low bits are on the left:
///
/// ```text
/// runs             a a a a b b b c
/// matches & body   1 1 1 . 1 0 . .
/// + starts         1 . . . 1 . . 1
/// = at the ends    . . . 1 . . 0 1
/// ```
#[inline(always)]
fn whole_runs<R: Rows>(faces: R, joins: R, matches: R) -> R {
    let body = joins.shr(1);
    let starts = faces & !joins;
    (matches & body).add(starts) & !body & matches
}

/// The faces whose occlusion may change along u, and along v.
///
/// It cannot change along u if each of the three lines of blocks in front of the face that run
/// that way is all opaque or all not. Two such faces side by side have equal corners.
#[inline(always)]
fn occlusion_changes<L: Lanes>(
    simd: L,
    face: Face,
    masks: &Masks,
    here: usize,
) -> (L::Rows, L::Rows) {
    let mut neighbors = [[simd.splat_row(0); 3]; 3];
    for (u, line) in (-1..=1).zip(&mut neighbors) {
        for (v, blocks) in (-1..=1).zip(line) {
            let mut at = face.normal();
            let [u_axis, v_axis] = quad::tangents(face);
            (at[u_axis], at[v_axis]) = (u, v);
            *blocks = masks.opaque_at(simd, here, at);
        }
    }
    // The middle one is never opaque, or there would be no face.
    let [[a, b, c], [d, _, e], [f, g, h]] = neighbors;
    ((a ^ d) | (d ^ f) | b | g | (c ^ e) | (e ^ h), (a ^ b) | (b ^ c) | d | e | (f ^ g) | (g ^ h))
}
