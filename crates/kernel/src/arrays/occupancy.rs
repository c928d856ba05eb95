//! Which of an array's voxels hide faces, which have faces of their own, and which are alike.

use super::{
    OpacityTable,
    classifiers::{ByChanges, BySets, ByZero, Classes, Classifier, Known},
    opacity::Shortcuts,
    rows::Array,
};
use crate::{
    greedy::{
        Masks,
        grid::{Grid, slot, step},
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
        find_twins(array, masks);
    }
}

/// Compiles the reading for each length that a row and its border can have.
fn read<T: Id>(simd: impl Lanes, array: Array<T>, classifier: impl Classifier, masks: &mut Masks) {
    match array.size[0] {
        ..=30 => read_rows::<T, 1, 1, false>(simd, array, classifier, masks),
        31..=32 => read_rows::<T, 2, 1, false>(simd, array, classifier, masks),
        33..=62 => read_rows::<T, 2, 2, false>(simd, array, classifier, masks),
        63.. => read_rows::<T, 2, 2, true>(simd, array, classifier, masks),
    }
}

/// A row takes `PIECES` pieces of 32 ids with its border, and `INNER` without. With `HAS_REST`, at
/// widths 63 and 64, its last one or two ids are read separately.
///
/// Rows are compared as they are read, though few have faces: that fills the wait for memory.
fn read_rows<T: Id, const PIECES: usize, const INNER: usize, const HAS_REST: bool>(
    simd: impl Lanes,
    array: Array<T>,
    classifier: impl Classifier,
    masks: &mut Masks,
) {
    simd.run(
        #[inline(always)]
        move || {
            // Copies of its own, which the compiler can keep in registers.
            let (array, classifier) = (array, classifier);
            let [width, height, depth] = array.size;
            let inside = u64::MAX >> (64 - width);
            let with_border = inside << 2 | 3;
            let mut start = 0;
            let mut before: Option<Known<T, PIECES>> = None;
            for y in -1..height as i32 + 1 {
                let mut layer = LayerRows::of(masks, y, depth);
                let to_below = if y < 0 { 0 } else { array.strides[1] };
                for z in 0..depth + 2 {
                    for piece in 0..PIECES {
                        simd.prefetch(array.ids, start + piece * PIECE + PREFETCH / size_of::<T>());
                    }
                    let row = array.row::<PIECES>(start);
                    let classes = classifier.classify(simd, row, with_border, before);
                    let rest = match HAS_REST {
                        true => classifier.classify(simd, array.row::<1>(start + 64), 3, None),
                        false => Classes::default(),
                    };
                    layer.write_classes(z, classes, rest, inside);

                    if (classes.filled & with_border) | rest.filled != 0 {
                        let inner = row.shortened::<INNER>();
                        let row_before = before.map_or(row, |known| known.row).shortened();
                        layer.same[0][z] = inner.same_as_next(simd);
                        layer.same[1][z] = inner.same_as(simd, array.row(start - to_below), 1);
                        layer.same[2][z] = inner.same_as(simd, row_before, 1);
                    } else if classifier.can_see_through() {
                        layer.same[1][z] = 0;
                        layer.same[2][z] = 0;
                    }
                    before = Some(Known { row, classes });
                    start += array.strides[2];
                }
                // The border has no faces, nor has the rest of a group that ends past it.
                masks.filled[step(slot(0), y, depth as i32)..][..7].fill(0);
            }
            summarize_layers(simd, array.size, masks);
        },
    );
}

/// One layer of each of the masks, from the border at z = −1 to that at the far side.
struct LayerRows<'a> {
    opaque: [&'a mut [u64]; 3],
    filled: &'a mut [u64],
    same: [&'a mut [u64]; 3],
}

impl<'a> LayerRows<'a> {
    #[inline(always)]
    fn of(masks: &'a mut Masks, y: i32, depth: usize) -> Self {
        let first = step(slot(0), y, -1);
        let rows = |grid: &'a mut Grid| &mut grid[first..][..depth + 2];
        Self {
            opaque: masks.opaque.each_mut().map(rows),
            filled: rows(&mut masks.filled),
            same: masks.same.each_mut().map(rows),
        }
    }

    /// Bit 0 of `row` is the border, at x = −1, and `rest` goes on from x = 63.
    #[inline(always)]
    fn write_classes(&mut self, z: usize, row: Classes, rest: Classes, inside: u64) {
        self.opaque[0][z] = row.opaque;
        self.opaque[1][z] = row.opaque >> 1 | rest.opaque << 63;
        self.opaque[2][z] = row.opaque >> 2 | rest.opaque << 62;
        self.filled[z] = (row.filled >> 1 | rest.filled << 63) & inside;
    }
}

/// Notes which layers have any voxels, and which have see-through ones.
#[inline(always)]
fn summarize_layers<L: Lanes>(simd: L, size: [usize; 3], masks: &mut Masks) {
    let [_, height, depth] = size;
    masks.size = size;
    masks.filled_is_opaque = false;
    masks.layers = 0;
    masks.clear_layers = 0;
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

/// At widths 32 and 64, `same` has no bit for the last voxel and the east border. This compares those two.
fn find_twins<T: Id>(array: Array<T>, masks: &mut Masks) {
    let [width, _, depth] = array.size;
    masks.twins = [[0; 64]; 2];
    if width.is_multiple_of(PIECE) {
        for y in set_bits(masks.clear_layers) {
            for z in 0..depth {
                let beyond = array.row_start(y, z) + width;
                masks.twins[1][y] |= u64::from(array.ids[beyond] == array.ids[beyond - 1]) << z;
            }
        }
    }
}
