//! An array's voxels, compared and looked up in place.

use cuesta_layout::quad::{BLOCK, LAYER};

use super::{OpacityTable, rows::Array};
use crate::{
    AxisOrder, Face,
    greedy::{Blocks, Groups, Same, grid::slot},
    simd::{Id, Lanes, Words},
};

pub(super) struct ArrayBlocks<'a, T> {
    pub(super) array: Array<'a, T>,
    /// The table, if any of the chunk's voxels is see-through.
    pub(super) clear_table: Option<&'a OpacityTable>,
}

impl<T: Id> Blocks for ArrayBlocks<'_, T> {
    fn order(&self) -> AxisOrder {
        self.array.order
    }

    fn wall(&self, _: Face) -> Option<u8> {
        None
    }

    #[inline(always)]
    fn compare<L: Lanes>(&self, simd: L, groups: &Groups, same: &mut Same) {
        let array = self.array;
        for first in groups.iter(simd) {
            let (y, first_z) = (first >> 6, first & 63);
            let mut start = array.row_start(y, first_z);
            for row in 0..L::ROWS.min(array.size[2] - first_z) {
                for axis in 0..3 {
                    same[axis][slot(first) + row] =
                        array.same_as_before(simd, start, array.strides[axis]);
                }
                start += array.strides[2];
            }
        }
    }

    #[inline(always)]
    fn materials<L: Lanes>(&self, simd: L, cells: L::Words) -> L::Words {
        let Array { ids, strides, .. } = self.array;
        let x = cells & simd.splat(63);
        let z = cells.shr(6) & simd.splat(63);
        let y = cells.shr(12) & simd.splat(63);
        let origin = self.array.row_start(0, 0);
        let index = x + y.times(strides[1] as u32) + z.times(strides[2] as u32);
        let blocks = index.gather(ids.len() - 1 - origin, ids, origin);
        match self.clear_table {
            None => blocks.shl(BLOCK.shift),
            Some(table) => {
                let layers =
                    blocks.gather(u16::MAX.into(), table.codes(), 0) & simd.splat(LAYER.max);
                blocks.shl(BLOCK.shift) | layers.shl(LAYER.shift)
            }
        }
    }
}
