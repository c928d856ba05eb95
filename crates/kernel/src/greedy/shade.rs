//! Ambient occlusion, from the 3×3 blocks in front of each face.
//!
//! Those are read as three lines along u, at v − 1, v and v + 1. A line is the lowest three bits
//! of a word.

use super::{
    cells,
    grid::{self, LAYER, SLOTS, slot, step},
    masks::Masks,
};
use crate::{
    Face,
    mesh::{occlusion::LineTables, quad},
    simd::{Gather, Words},
};

/// The largest [`grid::half_slot`].
const LAST_HALF: usize = 2 * 64 * LAYER;

/// Adds the corners of each cell's face to its quad's high word. `is_transposed` says that u and v
/// change places in the quads.
pub(super) fn shade<G: Gather, const FACE: usize>(
    simd: G,
    is_transposed: bool,
    masks: &Masks,
    cells: &[u32],
    highs: &mut [u32],
) {
    let tables = LineTables::get(is_transposed);
    simd.run(
        #[inline(always)]
        move || {
            let face = Face::ALL[FACE];
            for (cells, highs) in cells.chunks_exact(G::WORDS).zip(highs.chunks_exact_mut(G::WORDS))
            {
                let vector = simd.words(cells, 0);
                let lines = match simd.consecutive(grid::half_slot(simd, vector)) {
                    Some(first) => lines_in_crowd(simd, face, vector, first, masks),
                    None if face.axis() == 0 => lines_across_rows(simd, face, cells, masks),
                    None => lines_along_rows(simd, face, vector, masks),
                };
                let corners = corners(simd, tables, lines);
                (simd.words(highs, 0) | corners.shl(quad::OCCLUSION_SHIFT)).store(highs, 0);
            }
        },
    );
}

/// The four corners, as [`LineTables`] describes.
#[inline(always)]
fn corners<G: Gather>(simd: G, tables: &LineTables, lines: [G::Words; 3]) -> G::Words {
    let sides = simd.look_up(&tables.middle, lines[1]);
    let outer = simd.look_up(&tables.before, lines[0]) | simd.look_up(&tables.after, lines[2]);
    (outer & simd.splat(255)) + sides + (sides & outer.shr(8))
}

/// The step from a block to one of the nine in front of its face.
#[inline(always)]
fn in_front(face: Face, u: i32, v: i32) -> [i32; 3] {
    let mut offset = face.normal();
    let [u_axis, v_axis] = quad::tangents(face);
    (offset[u_axis], offset[v_axis]) = (u, v);
    offset
}

/// Where faces are crowded, a vector's cells are in the half rows from `first` on, one in each,
/// and so each of their neighbours is a plain load.
#[inline(always)]
fn lines_in_crowd<G: Gather>(
    simd: G,
    face: Face,
    cells: G::Words,
    first: u32,
    masks: &Masks,
) -> [G::Words; 3] {
    let first = LAST_HALF.min(first as usize);
    let bit = simd.bit_of(cells);
    let mut lines = [simd.splat(0); 3];
    for (v, line) in (-1..).zip(&mut lines) {
        // The middle block is never opaque, or there would be no face.
        for u in [-1, 0, 1] {
            if (u, v) != (0, 0) {
                let [x, y, z] = in_front(face, u, v);
                let halves: &[u32] = bytemuck::cast_slice(&masks.opaque[(x + 1) as usize]);
                let rows = simd.words(halves, 2 * step(slot(0), y, z) + first);
                *line = *line | simd.has_bit(rows, bit) & simd.splat(1 << (u + 1));
            }
        }
    }
    lines
}

/// In front of an x face each block is in a row of its own, and three rows lie together along v.
#[inline(always)]
fn lines_across_rows<G: Gather>(
    simd: G,
    face: Face,
    cells: &[u32],
    masks: &Masks,
) -> [G::Words; 3] {
    let grid = &masks.opaque[(face.normal()[0] + 1) as usize];
    let mut squares = [0; 8];
    for (square, &cell) in squares.iter_mut().zip(cells) {
        let (row, x) = cells::row_and_bit(cell);
        for u in [1, 0, -1] {
            let rows = grid[step(slot(row), u, -1)..].first_chunk().expect("a grid has a margin");
            *square = *square << 4 | simd.column(rows, x);
        }
    }
    // Block (u, v) is bit 4u + v. The product moves bits 0, 4 and 8 to 6, 7 and 8.
    let squares = simd.words(&squares, 0);
    let mut lines = [squares; 3];
    for (v, line) in (0..).zip(&mut lines) {
        *line = simd.times(squares.shr(v) & simd.splat(0x111), 0b100_1001).shr(6);
    }
    lines
}

/// In front of the other faces, a line is in one half row of one of the shifted grids:
///
/// ```text
/// x & 16 == 0    the grid of x − 1, from bit x
/// x & 16 != 0    the grid of x + 1, from bit x − 2
/// ```
#[inline(always)]
fn lines_along_rows<G: Gather>(
    simd: G,
    face: Face,
    cells: G::Words,
    masks: &Masks,
) -> [G::Words; 3] {
    const TO_EAST: usize = 2 * 2 * SLOTS;
    let halves: &[u32] = bytemuck::cast_slice(&masks.opaque);
    let is_east = cells.shr(4) & simd.splat(1);
    let index = grid::half_slot(simd, cells) + simd.times(is_east, TO_EAST as u32);
    let bit = (cells & simd.splat(31)) + simd.times(is_east, 2u32.wrapping_neg());
    let mut lines = [index; 3];
    for (v, line) in (-1..).zip(&mut lines) {
        let [_, y, z] = in_front(face, 0, v);
        let rows = simd.read(halves, 2 * step(slot(0), y, z), index, TO_EAST + LAST_HALF);
        *line = simd.shr_each(rows, bit);
    }
    lines
}
