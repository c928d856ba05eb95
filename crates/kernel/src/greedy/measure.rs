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

/// Writes the low word of each anchor's quad: its lowest cell and its size.
pub(super) fn measure<L: Lanes, const FACE: usize>(
    simd: L,
    links: &Links,
    anchors: &[u32],
    lows: &mut [u32],
) {
    simd.run(
        #[inline(always)]
        move || {
            let axis = Face::ALL[FACE].axis();
            for (anchor, low) in anchors.iter().zip(lows) {
                let (row, x) = cells::row_and_bit(*anchor);
                let here = slot(row);
                let joined = match axis {
                    0 => chain_of_layers(simd, &links.joins, here, -1, x),
                    _ => (links.joins[here] << (63 - x)).leading_ones(),
                };
                let merged = match axis {
                    2 => chain_of_layers(simd, &links.merges, here + LAYER, 1, x),
                    _ => chain_of_rows(simd, &links.merges, here + 1, x),
                };
                let back = if axis == 0 { joined << 12 } else { joined };
                *low = (*anchor - back) | joined << U_SHIFT | merged << V_SHIFT;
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

/// How many layers in a row, from `first` up or down, have bit `x`. Eight are tried without a branch.
#[inline(always)]
fn chain_of_layers(simd: impl Lanes, grid: &Grid, first: usize, dy: i32, x: u32) -> u32 {
    let bytes: &[u8] = bytemuck::cast_slice(grid);
    let byte = (x as usize / 8) ^ if cfg!(target_endian = "big") { 7 } else { 0 };
    let mut length = 0;
    loop {
        let lowest = step(first, length as i32 * dy + (7 * dy).min(0), 0);
        let column = &bytes[8 * lowest + byte..][..=8 * 7 * LAYER];
        let at = |probe: usize| column[8 * LAYER * if dy < 0 { 7 - probe } else { probe }];
        let eight = [at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)];
        let found = simd.column_of_bytes(eight, x % 8).trailing_ones();
        length += found;
        if found < 8 {
            return length;
        }
    }
}
