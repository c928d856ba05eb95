//! The faces that can be seen.
//!
//! A face shows unless the block in front of it is opaque, or is the same see-through block. Most
//! rows of a real chunk have no such face, so the groups that have one are listed, and no later
//! stage touches the rest.

use super::{
    grid::{Grid, slot, step},
    groups::Groups,
    masks::{Masks, Same, set_bits},
};
use crate::{
    Face,
    simd::{Lanes, Rows},
};

/// Lists the groups with a block that is not wholly enclosed by opaque ones.
#[inline(always)]
pub(super) fn find_surface<L: Lanes>(simd: L, masks: &Masks, surface: &mut Groups) {
    let filled = masks.filled();
    let mut surface = surface.writer();
    let groups = masks.size[2].div_ceil(L::ROWS).min(64 / L::ROWS);
    for y in set_bits(masks.layers) {
        for z in (0..groups).map(|group| group * L::ROWS) {
            let here = slot(64 * y) + z;
            let mut enclosed = simd.splat_row(!0);
            for face in Face::ALL {
                enclosed = enclosed & masks.opaque_at(simd, here, face.normal());
            }
            surface.push_if((simd.rows(filled, here) & !enclosed).any(), 64 * y + z);
        }
    }
}

/// The faces of one direction.
#[derive(bytemuck::Zeroable)]
pub(super) struct Faces {
    /// Between chunks, all of it is zero.
    pub(super) grid: Grid,
    /// The groups that have any.
    pub(super) groups: Groups,
}

impl Faces {
    /// `CLEAR` says whether the chunk has see-through blocks.
    pub(super) fn find<L: Lanes, const FACE: usize, const CLEAR: bool>(
        &mut self,
        simd: L,
        surface: &Groups,
        masks: &Masks,
        same: &Same,
    ) {
        simd.run(
            #[inline(always)]
            || {
                let face = Face::ALL[FACE];
                let filled = masks.filled();
                let mut groups = self.groups.writer();
                for row in surface.iter(simd) {
                    let here = slot(row);
                    let mut hidden = masks.opaque_at(simd, here, face.normal());
                    if CLEAR {
                        let twins = twins_in_front(simd, face, row, masks, same);
                        hidden = hidden | twins & !masks.opaque_at(simd, here, [0; 3]);
                    }
                    let faces = simd.rows(filled, here) & !hidden;
                    faces.store(&mut self.grid, here);
                    groups.push_if(faces.any(), row);
                }
            },
        );
    }

    /// Drops the faces of the blocks at one coordinate along an axis.
    pub(super) fn remove_slice<L: Lanes>(&mut self, simd: L, axis: usize, at: u8) {
        let at = usize::from(at);
        for row in self.groups.iter(simd).flat_map(|first| first..first + L::ROWS) {
            match axis {
                0 => self.grid[slot(row)] &= !(1 << at),
                _ if at == [row >> 6, row & 63][axis - 1] => self.grid[slot(row)] = 0,
                _ => {}
            }
        }
    }

    /// Zeroes what [`Faces::find`] wrote.
    #[inline(always)]
    pub(super) fn clear(&mut self, simd: impl Lanes, surface: &Groups) {
        for row in surface.iter(simd) {
            simd.splat_row(0).store(&mut self.grid, slot(row));
        }
    }
}

/// Those of a group's see-through blocks that have their own kind in front of them. The answer
/// for other blocks means nothing.
#[inline(always)]
fn twins_in_front<L: Lanes>(
    simd: L,
    face: Face,
    row: usize,
    masks: &Masks,
    same: &Same,
) -> L::Rows {
    let same = &same[face.axis()];
    let here = slot(row);
    let across_side = simd.spread(masks.twins[face.index()][row >> 6] >> (row & 63));
    match face {
        Face::NegX => simd.rows(same, here) | across_side,
        Face::PosX => simd.rows(same, here).shr(1) | across_side.shl(masks.size[0] as u32 - 1),
        Face::NegY | Face::NegZ => simd.rows(same, here),
        Face::PosY => simd.rows(same, step(here, 1, 0)),
        Face::PosZ => simd.rows(same, step(here, 0, 1)),
    }
}
