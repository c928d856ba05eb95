//! Ambient occlusion: the 3×3 blocks in front of a face index a table of its corners.

use super::{
    grid::{self, LAYER, SLOTS, slot, step},
    masks::Masks,
};
use crate::{
    Face,
    mesh::{occlusion, quad::OCCLUSION_SHIFT},
    simd::{Lanes, Words},
};

/// The corners for three lines of three blocks that each run along u, or along v.
static LINES_ALONG_U: [u8; 512] = occlusion::table(1, 3);
static LINES_ALONG_V: [u8; 512] = occlusion::table(3, 1);

/// Adds the corners of each cell's face to its quad's high word. `is_transposed` says that u and v
/// change places in the quads.
pub(super) fn shade<L: Lanes, const FACE: usize>(
    simd: L,
    is_transposed: bool,
    masks: &Masks,
    cells: &[u32],
    highs: &mut [u32],
) {
    let table = if is_transposed { &LINES_ALONG_V } else { &LINES_ALONG_U };
    simd.run(
        #[inline(always)]
        move || {
            simd.update(
                cells,
                highs,
                #[inline(always)]
                |cells, high| {
                    let face = Face::ALL[FACE];
                    let in_front = match face.axis() {
                        0 => square_across_rows(simd, face, cells, masks),
                        _ => square_along_rows(simd, face, cells, masks),
                    };
                    high | in_front.gather(511, table, 0).shl(OCCLUSION_SHIFT)
                },
            );
        },
    );
}

/// In front of an x face, each block is in a row of its own.
#[inline(always)]
fn square_across_rows<L: Lanes>(simd: L, face: Face, cells: L::Words, masks: &Masks) -> L::Words {
    let halves: &[u32] = bytemuck::cast_slice(&masks.opaque[(face.normal()[0] + 1) as usize]);
    let index = grid::half_slot(simd, cells);
    let x = cells & simd.splat(31);
    let mut square = simd.splat(0);
    for bit in 0..9 {
        let (y, z) = (bit % 3 - 1, bit / 3 - 1);
        // The middle one is never opaque, or there would be no face.
        if (y, z) != (0, 0) {
            let rows = index.gather(2 * 64 * LAYER, halves, 2 * step(slot(0), y, z));
            square = square | (rows.shr_each(x) & simd.splat(1)).shl(bit as u32);
        }
    }
    square
}

/// In front of the others, a line along x is in one half row of one of the shifted grids:
///
/// ```text
/// x & 16 == 0    the grid of x − 1, from bit x
/// x & 16 != 0    the grid of x + 1, from bit x − 2
/// ```
#[inline(always)]
fn square_along_rows<L: Lanes>(simd: L, face: Face, cells: L::Words, masks: &Masks) -> L::Words {
    let halves: &[u32] = bytemuck::cast_slice(&masks.opaque);
    let is_east = cells.shr(4) & simd.splat(1);
    let index = grid::half_slot(simd, cells) + is_east.times(2 * 2 * SLOTS as u32);
    let x = (cells & simd.splat(31)) + is_east.times(2u32.wrapping_neg());
    let [_, front_y, front_z] = face.normal();
    let mut square = simd.splat(0);
    for line in 0..3 {
        let (y, z) = if face.axis() == 1 { (front_y, line - 1) } else { (line - 1, front_z) };
        let rows = index.gather(2 * (2 * SLOTS + 64 * LAYER), halves, 2 * step(slot(0), y, z));
        square = square | (rows.shr_each(x) & simd.splat(7)).shl(3 * line as u32);
    }
    square
}
