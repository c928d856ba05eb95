//! Which of an array's voxels hide faces, and which have faces of their own.

use super::{
    Opacity, OpacityTable,
    opacity::{BY_CODE, Shortcuts},
    rows::{Array, equal_rows},
};
use crate::{
    Face,
    greedy::{
        Masks,
        grid::{slot, step},
        set_bits,
    },
    simd::{ByteSet, Id, Lanes, PIECE},
};

/// How many bytes ahead memory is asked for. The processor's own prefetch stops at each page's end.
const PREFETCH: usize = 4096;

/// A bit for each voxel of a piece.
#[derive(Clone, Copy, Default)]
struct Sorted {
    opaque: u32,
    /// Those that are not empty.
    filled: u32,
}

/// A part of a row, and where it is.
#[derive(Clone, Copy)]
struct Piece<'a, T> {
    ids: &'a [T; PIECE],
    array: &'a Array<'a, T>,
    /// Its index in the array.
    start: usize,
    /// Its number in the row.
    place: usize,
}

/// A way to sort ids. The simpler the table, the faster the way that suits it.
trait Sorter {
    /// Pieces come in the order of memory.
    fn sort<T: Id>(&mut self, simd: impl Lanes, piece: Piece<T>) -> Sorted;
}

/// Only id 0 is empty, and the rest are opaque.
struct ByZero;

impl Sorter for ByZero {
    #[inline(always)]
    fn sort<T: Id>(&mut self, simd: impl Lanes, piece: Piece<T>) -> Sorted {
        let filled = !simd.equal(piece.ids, &[T::zeroed(); PIECE]);
        Sorted { opaque: filled, filled }
    }
}

/// All large ids are opaque, so two small sets say everything.
struct BySets {
    opaque: ByteSet,
    filled: ByteSet,
}

impl Sorter for BySets {
    #[inline(always)]
    fn sort<T: Id>(&mut self, simd: impl Lanes, piece: Piece<T>) -> Sorted {
        let ids = piece.ids;
        Sorted { opaque: simd.members(ids, &self.opaque), filled: simd.members(ids, &self.filled) }
    }
}

/// Any table. An id is looked up only where it differs from the voxels before it along x and z.
struct ByChanges<'a> {
    codes: &'a [u8; 1 << 16],
    /// For each code, [`Sorted`] for one voxel.
    by_code: [u64; 4],
    /// The pieces of the row before.
    before: [u64; 3],
}

impl<'a> ByChanges<'a> {
    fn new(table: &'a OpacityTable, all_opaque: bool) -> Self {
        let by_code = BY_CODE.map(|opacity| {
            let is_filled = opacity != Opacity::Empty;
            let is_opaque = opacity == Opacity::Opaque || all_opaque && is_filled;
            u64::from(is_opaque) | u64::from(is_filled) << 32
        });
        Self { codes: table.codes(), by_code, before: [0; 3] }
    }
}

/// It works on both masks of a [`Sorted`] at once, as the halves of a `u64`.
impl Sorter for ByChanges<'_> {
    #[inline(always)]
    fn sort<T: Id>(&mut self, simd: impl Lanes, piece: Piece<T>) -> Sorted {
        let Piece { ids, array, start, place } = piece;
        let inherited = match start.checked_sub(array.strides[2]) {
            Some(before) => simd.equal(ids, &array.pieces::<1>(before)[0]),
            None => 0,
        };
        let repeats = simd.equal(ids, &array.pieces::<1>(start + 1)[0]) << 1 & !inherited;
        let in_row = u32::MAX >> (PIECE * (place + 1)).saturating_sub(array.strides[2]);
        let mut unknown = in_row & !inherited & !repeats;

        let both = |bits: u32| u64::from(bits) | u64::from(bits) << 32;
        let mut known = self.before[place] & both(inherited);
        // With none unknown, this looks up a voxel again, which costs less than a branch to skip it.
        loop {
            for _ in 0..2 {
                let x = unknown.trailing_zeros() as usize % PIECE;
                let code = self.codes[usize::from(Into::<u16>::into(ids[x]))];
                known |= self.by_code[usize::from(code) % 4] << x;
                unknown &= unknown.wrapping_sub(1);
            }
            if unknown == 0 {
                break;
            }
        }
        let sorted = extend(known, both(repeats));
        self.before[place] = sorted;
        Sorted { opaque: sorted as u32, filled: (sorted >> 32) as u32 }
    }
}

/// Extends each bit of `starts` over the `repeats` that follow it, by a carry. Low bits are on the left:
///
/// ```text
/// starts    1 . . . . . 1
/// repeats   . 1 1 . 1 . .
/// result    1 1 1 . . . 1
/// ```
#[inline(always)]
fn extend(starts: u64, repeats: u64) -> u64 {
    starts | repeats & !repeats.wrapping_add(starts << 1 & repeats)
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

/// Compiles the reading for each number of pieces that a row and its border can have.
fn read<T: Id>(simd: impl Lanes, array: Array<T>, sorter: impl Sorter, masks: &mut Masks) {
    match (array.size[0] + 2).div_ceil(PIECE) {
        1 => read_rows::<T, 1>(simd, array, sorter, masks),
        2 => read_rows::<T, 2>(simd, array, sorter, masks),
        _ => read_rows::<T, 3>(simd, array, sorter, masks),
    }
}

fn read_rows<T: Id, const PIECES: usize>(
    simd: impl Lanes,
    array: Array<T>,
    sorter: impl Sorter,
    masks: &mut Masks,
) {
    let [width, height, depth] = array.size;
    let inside = u64::MAX >> (64 - width);
    masks.size = array.size;
    masks.filled_is_opaque = false;
    [masks.layers, masks.clear_layers, masks.repeated_layers] = [0; 3];
    simd.run(
        #[inline(always)]
        move || {
            // Copies of its own, which the compiler can keep in registers.
            let (array, mut sorter) = (array, sorter);
            let mut start = 0;
            for y in -1..height as i32 + 1 {
                let first = step(slot(0), y, -1);
                let [west, middle, east] =
                    masks.opaque.each_mut().map(|grid| &mut grid[first..][..depth + 2]);
                let filled_rows = &mut masks.filled[first..][..depth + 2];
                for z in 0..depth + 2 {
                    // Bit 0 is the border, at x = −1.
                    let mut opaque = 0;
                    let mut filled = 0;
                    let pieces = array.pieces::<PIECES>(start);
                    for place in 0..PIECES {
                        simd.prefetch(&pieces[place], PREFETCH / size_of::<T>());
                        let piece = Piece {
                            ids: &pieces[place],
                            array: &array,
                            start: start + PIECE * place,
                            place,
                        };
                        let sorted = sorter.sort(simd, piece);
                        opaque |= u128::from(sorted.opaque) << (PIECE * place);
                        filled |= u128::from(sorted.filled) << (PIECE * place);
                    }
                    west[z] = opaque as u64;
                    middle[z] = (opaque >> 1) as u64;
                    east[z] = (opaque >> 2) as u64;
                    filled_rows[z] = (filled >> 1) as u64 & inside;
                    start += array.strides[2];
                }
                // The border has no faces, nor has the rest of a group that ends past it.
                masks.filled[first + 1 + depth..][..7].fill(0);
            }
            summarize_layers(simd, masks);
        },
    );
}

/// Notes which layers have any voxels, and which have see-through ones.
#[inline(always)]
fn summarize_layers<L: Lanes>(simd: L, masks: &mut Masks) {
    use crate::simd::Rows;

    let [_, height, depth] = masks.size;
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
    equal_rows::<T, 2>(simd, array.pieces(start), array.pieces(start - step))
}
