//! Which of an array's voxels hide faces, and which have faces of their own.

use super::{
    OpacityTable,
    opacity::Shortcuts,
    rows::Array,
    sorters::{ByChanges, BySets, ByZero, Known, Sorter},
};
use crate::{
    Face,
    greedy::{
        Masks,
        grid::{slot, step},
        set_bits,
    },
    simd::{ByteSet, Id, Lanes, PIECE, Rows},
};

/// How many bytes ahead memory is asked for. The processor's own prefetch stops at each page's end.
const PREFETCH: usize = 4096;

/// Asks for the start of an array, which the prefetch for each row comes too late for.
pub(super) fn prefetch_start<T>(simd: impl Lanes, ids: &[T]) {
    for byte in (0..PREFETCH.min(size_of_val(ids))).step_by(64) {
        simd.prefetch(ids, byte / size_of::<T>());
    }
}

/// Fills the masks in.
pub(super) fn build<T: Id, L: Lanes>(
    simd: L,
    array: Array<T>,
    table: &OpacityTable,
    all_opaque: bool,
    masks: &mut Masks,
) {
    let Shortcuts { opaque, filled, large_not_opaque } = *table.shortcuts();
    let small = BySets { opaque: if all_opaque { filled } else { opaque }, filled };
    let mut not_zero = ByteSet::FULL;
    not_zero.set(0, false);

    if large_not_opaque == 0 && small.opaque == not_zero && small.filled == not_zero {
        read(simd, array, ByZero, masks);
    } else if L::HAS_FAST_MEMBERS && large_not_opaque == 0 {
        read(simd, array, small, masks);
    } else {
        read(simd, array, ByChanges::new(table, all_opaque), masks);
    }
    if masks.clear_layers != 0 {
        simd.run(
            #[inline(always)]
            || find_twins(simd, array, masks),
        );
    }
}

/// Compiles the reading for each length that a row and its border can have.
fn read<T: Id>(simd: impl Lanes, array: Array<T>, sorter: impl Sorter, masks: &mut Masks) {
    match (array.size[0] + 2).div_ceil(PIECE) {
        1 => read_rows::<T, 1, false>(simd, array, sorter, masks),
        2 => read_rows::<T, 2, false>(simd, array, sorter, masks),
        _ => read_rows::<T, 2, true>(simd, array, sorter, masks),
    }
}

/// With `HAS_REST`, one or two voxels of each row come after its pieces.
fn read_rows<T: Id, const PIECES: usize, const HAS_REST: bool>(
    simd: impl Lanes,
    array: Array<T>,
    sorter: impl Sorter,
    masks: &mut Masks,
) {
    simd.run(
        #[inline(always)]
        move || {
            // Copies of its own, which the compiler can keep in registers.
            let (array, sorter) = (array, sorter);
            let [width, height, depth] = array.size;
            let inside = u64::MAX >> (64 - width);
            let with_border = inside << 2 | 3;
            let mut start = 0;
            let mut before = None;
            for y in -1..height as i32 + 1 {
                let first = step(slot(0), y, -1);
                let [west, middle, east] =
                    masks.opaque.each_mut().map(|grid| &mut grid[first..][..depth + 2]);
                let filled = &mut masks.filled[first..][..depth + 2];
                for z in 0..depth + 2 {
                    for piece in 0..PIECES {
                        simd.prefetch(array.ids, start + piece * PIECE + PREFETCH / size_of::<T>());
                    }
                    let row = array.row::<PIECES>(start);
                    let sorted = sorter.sort(simd, row, with_border, before);
                    before = Some(Known { row, sorted });
                    let rest = match HAS_REST {
                        true => sorter.sort(simd, array.row::<1>(start + 64), 3, None),
                        false => Default::default(),
                    };
                    // Bit 0 is the border, at x = −1.
                    west[z] = sorted.opaque;
                    middle[z] = sorted.opaque >> 1 | rest.opaque << 63;
                    east[z] = sorted.opaque >> 2 | rest.opaque << 62;
                    filled[z] = (sorted.filled >> 1 | rest.filled << 63) & inside;
                    start += array.strides[2];
                }
                // The border has no faces, nor has the rest of a group that ends past it.
                masks.filled[first + 1 + depth..][..7].fill(0);
            }
            summarize_layers(simd, array.size, masks);
        },
    );
}

/// Notes which layers have any voxels, and which have see-through ones.
#[inline(always)]
fn summarize_layers<L: Lanes>(simd: L, size: [usize; 3], masks: &mut Masks) {
    let [_, height, depth] = size;
    masks.size = size;
    masks.filled_is_opaque = false;
    [masks.layers, masks.clear_layers, masks.repeated_layers] = [0; 3];
    for y in 0..height {
        let mut any_filled = simd.splat_row(0);
        let mut any_clear = simd.splat_row(0);
        for row in (64 * y..64 * y + depth).step_by(L::ROWS) {
            let filled = simd.rows(&masks.filled, slot(row));
            any_filled = any_filled | filled;
            any_clear = any_clear | filled & !simd.rows(&masks.opaque[1], slot(row));
        }
        masks.layers |= u64::from(any_filled.any()) << y;
        masks.clear_layers |= u64::from(any_clear.any()) << y;
    }
    masks.layers_facing = [masks.layers; 6];
}

/// Compares each side of the chunk with the border beyond it.
#[inline(always)]
fn find_twins<T: Id>(simd: impl Lanes, array: Array<T>, masks: &mut Masks) {
    let [width, height, depth] = array.size;
    let [_, y_stride, z_stride] = array.strides;
    let [west, east, bottom, top, north, south] = &mut masks.twins;
    const _: () = assert!(Face::NegX.index() == 0 && Face::PosZ.index() == 5);
    for z in 0..depth {
        bottom[z] = same_as_before(simd, array, array.row_start(0, z), y_stride);
        top[z] = same_as_before(simd, array, array.row_start(height, z), y_stride);
    }
    // Comparing a row finds its twin at x = −1, and at its far end if its pieces reach that.
    west.fill(0);
    east.fill(0);
    for y in set_bits(masks.clear_layers) {
        north[y] = same_as_before(simd, array, array.row_start(y, 0), z_stride);
        south[y] = same_as_before(simd, array, array.row_start(y, depth), z_stride);
        if width % PIECE == 0 {
            for z in 0..depth {
                let beyond = array.row_start(y, z) + width;
                east[y] |= u64::from(array.ids[beyond] == array.ids[beyond - 1]) << z;
            }
        }
    }
}

/// Which voxels of the row from `start` on are the same as those `step` before them.
#[inline(always)]
fn same_as_before<T: Id>(simd: impl Lanes, array: Array<T>, start: usize, step: usize) -> u64 {
    array.row::<2>(start).same_as(simd, array.row(start - step), 0)
}
