//! The faces that can be seen.
//!
//! A face shows unless the block in front of it is opaque, or is the same see-through block. Most
//! rows of a real chunk have no such face, so the groups that have one are listed, and no later
//! stage touches the rest.

use std::ops::Range;

use super::{
    grid::{Grid, slot, step},
    groups::Groups,
    masks::{Masks, set_bits},
};
use crate::{
    Face,
    simd::{Lanes, Rows},
};

/// The groups with a block that is not wholly enclosed by opaque ones.
#[derive(bytemuck::Zeroable)]
pub(crate) struct Surface {
    pub(crate) groups: Groups,
    /// Where in the list each of [`Masks::layers`] starts and ends.
    layers: [[u16; 2]; 64],
}

impl Surface {
    pub(crate) fn find<L: Lanes>(&mut self, simd: L, masks: &Masks) {
        simd.run(
            #[inline(always)]
            move || {
                let filled = masks.filled();
                let mut groups = self.groups.writer();
                let per_layer = masks.size[2].div_ceil(L::ROWS).min(64 / L::ROWS);
                for y in set_bits(masks.layers) {
                    let start = groups.len();
                    for z in (0..per_layer).map(|group| group * L::ROWS) {
                        let here = slot(64 * y) + z;
                        let mut enclosed = simd.splat_row(!0);
                        for face in Face::ALL {
                            enclosed = enclosed & masks.opaque_at(simd, here, face.normal());
                        }
                        groups.push_if((simd.rows(filled, here) & !enclosed).any(), 64 * y + z);
                    }
                    self.layers[y] = [start as u16, groups.len() as u16];
                }
            },
        );
    }

    /// The parts of the list that hold these layers.
    #[inline(always)]
    fn runs(&self, layers: u64) -> impl Iterator<Item = Range<usize>> {
        let firsts = set_bits(layers & !(layers << 1));
        let lasts = set_bits(layers & !(layers >> 1));
        firsts
            .zip(lasts)
            .map(|(first, last)| self.layers[first][0].into()..self.layers[last][1].into())
    }
}

/// The faces of one direction.
#[derive(bytemuck::Zeroable)]
pub(super) struct Faces {
    /// Between directions, all of it is zero.
    pub(super) grid: Grid,
    /// The groups that have any.
    pub(super) groups: Groups,
}

impl Faces {
    /// `CLEAR` says whether the chunk has see-through blocks.
    pub(super) fn find<L: Lanes, const FACE: usize, const CLEAR: bool>(
        &mut self,
        simd: L,
        surface: &Surface,
        masks: &Masks,
    ) {
        simd.run(
            #[inline(always)]
            move || {
                let face = Face::ALL[FACE];
                let filled = masks.filled();
                let mut groups = self.groups.writer();
                for run in surface.runs(masks.layers_facing[FACE]) {
                    for row in surface.groups.range(simd, run) {
                        let here = slot(row);
                        let mut hidden = masks.opaque_at(simd, here, face.normal());
                        if CLEAR {
                            let twins = twins_in_front(simd, face, row, masks);
                            hidden = hidden | twins & !masks.opaque_at(simd, here, [0; 3]);
                        }
                        let faces = simd.rows(filled, here) & !hidden;
                        faces.store(&mut self.grid, here);
                        groups.push_if(faces.any(), row);
                    }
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
}

/// Those of a group's see-through blocks that have their own kind in front of them. The answer
/// for other blocks means nothing.
#[inline(always)]
fn twins_in_front<L: Lanes>(simd: L, face: Face, row: usize, masks: &Masks) -> L::Rows {
    let same = &masks.same[face.axis()];
    let here = slot(row);
    let across_side = simd.spread(masks.twins[face.index() % 2][row >> 6] >> (row & 63));
    match face {
        Face::NegX => simd.rows(same, here) | across_side,
        Face::PosX => simd.rows(same, here).shr(1) | across_side.shl(masks.size[0] as u32 - 1),
        Face::NegY | Face::NegZ => simd.rows(same, here),
        Face::PosY => simd.rows(same, step(here, 1, 0)),
        Face::PosZ => simd.rows(same, step(here, 0, 1)),
    }
}
