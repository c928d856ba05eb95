//! The size of each merged quad, found by following its links.

use super::{
    cells,
    grid::{Grid, LAYER, slot, step},
    merge::Links,
};
use crate::{
    mesh::quad::{U_SHIFT, V_SHIFT},
    simd::Gather,
};

/// Writes the low word of each anchor's quad: its lowest cell and its size. `AXIS` is the faces'.
pub(super) fn measure<G: Gather, const AXIS: usize>(
    simd: G,
    links: &Links,
    anchors: &[u32],
    lows: &mut [u32],
) {
    simd.run(
        #[inline(always)]
        move || {
            let joins = links.joins(AXIS);
            let merges = &links.merges;
            for (&anchor, low) in anchors.iter().zip(lows) {
                let (row, x) = cells::row_and_bit(anchor);
                let here = slot(row);
                let joined = match AXIS {
                    0 => chain(
                        #[inline(always)]
                        |done| across_layers::<-1>(simd, joins, step(here, -done, 0), x),
                    ),
                    _ => (joins[here] << (63 - x)).leading_ones(),
                };
                let merged = match AXIS {
                    2 => chain(
                        #[inline(always)]
                        |done| across_layers::<1>(simd, merges, step(here, 1 + done, 0), x),
                    ),
                    _ => chain(
                        #[inline(always)]
                        |done| across_rows(simd, merges, step(here, 0, 1 + done), x),
                    ),
                };
                let back = if AXIS == 0 { joined << 12 } else { joined };
                *low = (anchor - back) | joined << U_SHIFT | merged << V_SHIFT;
            }
        },
    );
}

/// The length of a chain of links. `next_eight(done)` gives a bit for each of the eight after `done`.
#[inline(always)]
fn chain(next_eight: impl Fn(i32) -> u32) -> u32 {
    let mut links = next_eight(0);
    let mut done = 0;
    while links == 255 {
        std::hint::cold_path();
        done += 8;
        links = next_eight(done);
    }
    done as u32 + links.trailing_ones()
}

/// Bit `x` of eight rows, from `first` on.
#[inline(always)]
fn across_rows(simd: impl Gather, grid: &Grid, first: usize, x: u32) -> u32 {
    let fours = grid[first..first + 8].as_chunks().0;
    simd.column(&fours[0], x) | simd.column(&fours[1], x) << 4
}

/// Bit `x` of one row in eight layers, from `first` up or down.
#[inline(always)]
fn across_layers<const DY: i32>(simd: impl Gather, grid: &Grid, first: usize, x: u32) -> u32 {
    let lowest = step(first, (7 * DY).min(0), 0);
    let bytes: &[u8] = bytemuck::cast_slice(&grid[lowest..=lowest + 7 * LAYER]);
    let byte = (x as usize / 8) ^ if cfg!(target_endian = "big") { 7 } else { 0 };
    let at = |probe: usize| bytes[8 * LAYER * if DY < 0 { 7 - probe } else { probe } + byte];
    simd.column_of_bytes([at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)], x % 8)
}
