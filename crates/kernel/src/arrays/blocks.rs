//! An array's voxels, compared and looked up in place.

use cuesta_layout::quad::{BLOCK, LAYER};

use super::{
    OpacityTable,
    rows::{Array, equal_rows},
};
use crate::{
    AxisOrder, Face,
    greedy::{Blocks, Groups, Same, grid::slot},
    simd::{Id, Lanes, PIECE, Words},
};

pub(super) struct ArrayBlocks<'a, T> {
    pub(super) array: Array<'a, T>,
    /// The table, if any of the chunk's voxels is see-through.
    pub(super) clear_table: Option<&'a OpacityTable>,
}

impl<T: Id, L: Lanes> Blocks<L> for ArrayBlocks<'_, T> {
    fn order(&self) -> AxisOrder {
        self.array.order
    }

    fn wall(&self, _: Face) -> Option<u8> {
        None
    }

    fn compare(&self, simd: L, groups: &Groups, same: &mut Same) {
        match self.array.size[0] > PIECE {
            true => compare::<T, L, 2>(simd, self.array, groups, same),
            false => compare::<T, L, 1>(simd, self.array, groups, same),
        }
    }

    fn materials(&self, simd: L, cells: &[u32], materials: &mut [u32]) {
        simd.run(
            #[inline(always)]
            move || {
                let ids = &self.array.ids[self.array.row_start(0, 0)..];
                let [_, y_stride, z_stride] = self.array.strides.map(|stride| stride as u32);
                simd.update(
                    cells,
                    materials,
                    #[inline(always)]
                    |cells, _| {
                        let x = cells & simd.splat(63);
                        let z = cells.shr(6) & simd.splat(63);
                        let y = cells.shr(12) & simd.splat(63);
                        let index = x + y.times(y_stride) + z.times(z_stride);
                        index.gather(ids.len() - 1, ids, 0).shl(BLOCK.shift)
                    },
                );
                let Some(codes) = self.clear_table.map(OpacityTable::codes) else { return };
                simd.update(
                    cells,
                    materials,
                    #[inline(always)]
                    |_, material| {
                        let codes = material.shr(BLOCK.shift).gather(u16::MAX.into(), codes, 0);
                        material | codes.shl(LAYER.shift)
                    },
                );
            },
        );
    }
}

/// [`Blocks::compare`] for rows of this many pieces.
fn compare<T: Id, L: Lanes, const PIECES: usize>(
    simd: L,
    array: Array<T>,
    groups: &Groups,
    same: &mut Same,
) {
    simd.run(
        #[inline(always)]
        move || {
            let array = array;
            for first in groups.iter(simd) {
                let (y, first_z) = (first >> 6, first & 63);
                let mut start = array.row_start(y, first_z);
                for row in 0..L::ROWS.min(array.size[2] - first_z) {
                    let own = array.pieces::<PIECES>(start);
                    for axis in 0..3 {
                        let before = array.pieces::<PIECES>(start - array.strides[axis]);
                        same[axis][slot(first) + row] = equal_rows(simd, own, before);
                    }
                    start += array.strides[2];
                }
            }
        },
    );
}
