//! An array's voxels, looked up in place.

use std::cell::OnceCell;

use cuesta_layout::quad::{BLOCK, LAYER};

use super::{OpacityTable, rows::Array};
use crate::{
    AxisOrder, Face,
    greedy::{Blocks, Masks, grid::slot, set_bits},
    simd::{Gather, Id, Lanes, Words},
};

/// With this many quads in a band, looking for [`only_id`] costs less than reading their ids.
const CROWD: usize = 1024;

pub(super) struct ArrayBlocks<'a, T> {
    array: Array<'a, T>,
    table: &'a OpacityTable,
    masks: &'a Masks,
    only_id: OnceCell<Option<T>>,
}

impl<'a, T> ArrayBlocks<'a, T> {
    pub(super) fn new(array: Array<'a, T>, table: &'a OpacityTable, masks: &'a Masks) -> Self {
        Self { array, table, masks, only_id: OnceCell::new() }
    }
}

impl<T: Id, L: Lanes> Blocks<L> for ArrayBlocks<'_, T> {
    fn order(&self) -> AxisOrder {
        self.array.order
    }

    fn wall(&self, _: Face) -> Option<u8> {
        None
    }

    fn materials(&self, simd: L, cells: &[u32], materials: &mut [u32]) {
        let only_id = || self.only_id.get_or_init(|| only_id(simd, self.array, self.masks));
        match (cells.len() >= CROWD).then(only_id) {
            Some(&Some(id)) => materials[..cells.len()].fill(BLOCK.put(id.into())),
            _ => read_ids(simd.gather(), self.array, cells, materials),
        }
        if self.masks.clear_layers != 0 {
            add_layers(simd.gather(), self.table, cells, materials);
        }
    }
}

fn read_ids<T: Id>(simd: impl Gather, array: Array<T>, cells: &[u32], materials: &mut [u32]) {
    let ids = &array.ids[array.row_start(0, 0)..];
    let [_, y_stride, z_stride] = array.strides.map(|stride| stride as u32);
    simd.run(
        #[inline(always)]
        move || {
            simd.update(
                cells,
                materials,
                #[inline(always)]
                move |cells, _| {
                    let x = cells & simd.splat(63);
                    let z = cells.shr(6) & simd.splat(63);
                    let y = cells.shr(12) & simd.splat(63);
                    let index = x + simd.times(y, y_stride) + simd.times(z, z_stride);
                    simd.read(ids, 0, index, ids.len() - 1).shl(BLOCK.shift)
                },
            );
        },
    );
}

fn add_layers(simd: impl Gather, table: &OpacityTable, cells: &[u32], materials: &mut [u32]) {
    let codes = table.codes();
    simd.run(
        #[inline(always)]
        move || {
            simd.update(
                cells,
                materials,
                #[inline(always)]
                move |_, material| {
                    material
                        | simd
                            .read(codes, 0, material.shr(BLOCK.shift), u16::MAX.into())
                            .shl(LAYER.shift)
                },
            );
        },
    );
}

/// The id of every voxel that is not empty, if they all have the same.
fn only_id<T: Id>(simd: impl Lanes, array: Array<T>, masks: &Masks) -> Option<T> {
    let filled = |y: usize, z: usize| masks.filled[slot(64 * y + z)];
    let y = set_bits(masks.layers).next()?;
    let z = (0..array.size[2]).find(|&z| filled(y, z) != 0)?;
    let id = array.ids[array.row_start(y, z) + filled(y, z).trailing_zeros() as usize];
    simd.run(
        #[inline(always)]
        move || {
            for y in set_bits(masks.layers) {
                for z in 0..array.size[2] {
                    let same = array.row::<2>(array.row_start(y, z)).equal_to(simd, id);
                    if filled(y, z) & !same != 0 {
                        return None;
                    }
                }
            }
            Some(id)
        },
    )
}
