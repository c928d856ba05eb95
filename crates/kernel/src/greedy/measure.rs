//! The size of each merged quad, found by following its links.

use super::{
    cells,
    grid::{Grid, LAYER, slot, step},
    merge::Links,
};
use crate::{
    Face,
    mesh::quad::{U_SHIFT, V_SHIFT},
    simd::{Lanes, Rows},
};

/// Turns each anchor into its quad's low word: its lowest cell and its size.
pub(super) fn measure<L: Lanes, const FACE: usize>(simd: L, links: &Links, anchors: &mut [u32]) {
    simd.run(
        #[inline(always)]
        || {
            let axis = Face::ALL[FACE].axis();
            for anchor in anchors {
                let (row, x) = cells::row_and_bit(*anchor);
                let here = slot(row);
                let joined = match axis {
                    0 => chain_of_layers::<-1>(&links.joins, here, x),
                    _ => (links.joins[here] << (63 - x)).leading_ones(),
                };
                let merged = match axis {
                    2 => chain_of_layers::<1>(&links.merges, here + LAYER, x),
                    _ => chain_of_rows(simd, &links.merges, here + 1, x),
                };
                let back = if axis == 0 { joined << 12 } else { joined };
                *anchor = (*anchor - back) | joined << U_SHIFT | merged << V_SHIFT;
            }
        },
    );
}

/// How many rows in a row, from `first` on, have bit `x`. Eight are tried without a branch.
#[inline(always)]
fn chain_of_rows<L: Lanes>(simd: L, grid: &Grid, first: usize, x: u32) -> u32 {
    let mut length = 0;
    loop {
        let mut column = 0;
        for row in (0..8).step_by(L::ROWS) {
            column |= simd.rows(grid, first + length as usize + row).column(x) << row;
        }
        let found = column.trailing_ones();
        length += found;
        if found < 8 {
            return length;
        }
    }
}

/// How many layers in a row, from `first` up or down, have bit `x`.
#[inline(always)]
fn chain_of_layers<const DY: i32>(grid: &Grid, first: usize, x: u32) -> u32 {
    let mut length = 0;
    let mut at = first;
    loop {
        let one = grid[at] >> x & 1;
        let two = grid[step(at, DY, 0)] >> x & one;
        let three = grid[step(at, 2 * DY, 0)] >> x & two;
        length += (one + two + three) as u32;
        if three == 0 {
            return length;
        }
        at = step(at, 3 * DY, 0);
    }
}
