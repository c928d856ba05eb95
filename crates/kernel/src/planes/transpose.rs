//! Changes the axis order of a bit plane.
//!
//! A plane is a cube of bits. Its fastest axis runs along the bits of a word, its middle axis along
//! 64 consecutive words, and its slowest from one such run to the next. Storage is in the order
//! `Xzy`, and any other is at most two swaps of axes away: one that brings x to the bits, and one
//! between the middle and the slowest axis.

use super::{Plane, ROWS};
use crate::{AxisOrder, Simd, simd::vectorize};

type Rows = [u64; ROWS];

/// Writes rows that are in `order` to a plane. It leaves `rows` scrambled.
pub(super) fn to_storage_order(simd: Simd, order: AxisOrder, rows: &mut Rows, plane: &mut Plane) {
    vectorize(
        simd,
        #[inline(always)]
        || {
            swap_x_with_fastest_axis(order, rows);
            copy_words(order, rows, &mut plane.rows_mut().as_chunks_mut().0[0]);
        },
    );
}

/// The reverse of [`to_storage_order`].
pub(super) fn from_storage_order(simd: Simd, order: AxisOrder, plane: &Plane, rows: &mut Rows) {
    vectorize(
        simd,
        #[inline(always)]
        || {
            copy_words(order, &plane.rows().as_chunks().0[0], rows);
            swap_x_with_fastest_axis(order, rows);
        },
    );
}

#[inline(always)]
fn swap_x_with_fastest_axis(order: AxisOrder, rows: &mut Rows) {
    match order {
        AxisOrder::Xyz | AxisOrder::Xzy => {}
        AxisOrder::Yxz | AxisOrder::Zxy => {
            for matrix in rows.as_chunks_mut::<64>().0 {
                if !is_blank(matrix) {
                    transpose_bits::<1>(matrix);
                }
            }
        }
        AxisOrder::Yzx | AxisOrder::Zyx => transpose_bits::<64>(rows),
    }
}

/// Copies words whose bits run along x, swapping their other two axes if `order` needs it.
#[inline(always)]
fn copy_words(order: AxisOrder, from: &Rows, to: &mut Rows) {
    match order {
        AxisOrder::Xzy | AxisOrder::Zxy | AxisOrder::Yzx => to.copy_from_slice(from),
        AxisOrder::Xyz | AxisOrder::Yxz | AxisOrder::Zyx => transpose_words(from, to),
    }
}

/// Whether a matrix of bits is all zeros or all ones, and so is its own transpose.
#[inline(always)]
fn is_blank(matrix: &[u64; 64]) -> bool {
    let first_bit_everywhere = (matrix[0] & 1).wrapping_neg();
    matrix.iter().fold(0, |differences, row| differences | (row ^ first_bit_everywhere)) == 0
}

/// Transposes 64×64 words, in tiles of 8×8 so that each cache line is visited once.
#[inline(always)]
fn transpose_words(from: &Rows, to: &mut Rows) {
    for tile in 0..64 {
        let top = tile / 8 * 8;
        let left = tile % 8 * 8;
        for row in top..top + 8 {
            for column in left..left + 8 {
                to[64 * row + column] = from[64 * column + row];
            }
        }
    }
}

/// Transposes `STRIDE` interleaved matrices of 64×64 bits: the rows of each are `STRIDE` words apart.
#[inline(always)]
fn transpose_bits<const STRIDE: usize>(words: &mut [u64]) {
    swap_quadrants::<32, STRIDE>(words);
    swap_quadrants::<16, STRIDE>(words);
    swap_quadrants::<8, STRIDE>(words);
    swap_quadrants::<4, STRIDE>(words);
    swap_quadrants::<2, STRIDE>(words);
    swap_quadrants::<1, STRIDE>(words);
}

/// One round of a recursive transpose. In every square of four quadrants of `SIDE`×`SIDE` bits, the
/// two that are off the diagonal change places.
///
/// ```text
/// upper rows   A B   →   A C
/// lower rows   C D       B D
/// ```
#[inline(always)]
fn swap_quadrants<const SIDE: usize, const STRIDE: usize>(words: &mut [u64]) {
    // `SIDE` ones, `SIDE` zeros, and so on, from the lowest bit.
    let left_columns = u64::MAX / ((1 << SIDE) + 1);
    for squares in words.chunks_exact_mut(2 * SIDE * STRIDE) {
        let (upper_rows, lower_rows) = squares.split_at_mut(SIDE * STRIDE);
        for (upper, lower) in upper_rows.iter_mut().zip(lower_rows) {
            let b_xor_c = (*upper >> SIDE ^ *lower) & left_columns;
            *upper ^= b_xor_c << SIDE;
            *lower ^= b_xor_c;
        }
    }
}
