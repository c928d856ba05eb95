//! How deep the liquid is under its surface, which is what colours it.
//!
//! A gentle shore is a flight of wide steps, and each would show as a band of colour. So a depth is the
//! mean of those round it, as far as that stays within half a block of its own.

use std::sync::Arc;

use cuesta_layout::light::DEPTH_STEPS;

use crate::storage::selection::Selection;
use crate::{Snapshot, space::bits::bits};

/// Anything deeper looks the same.
const DEEP: u8 = 15;
/// How far the mean reaches. It is less than light does, so an edit renews every map that it changes.
const REACH: usize = 10;
/// The width of a chunk with that much on every side.
const PADDED: usize = 64 + 2 * REACH;

/// The depth under the highest surface at each x and z of a chunk, in [`DEPTH_STEPS`] to the block, or `None` if
/// it has no surface. It is empty if all of it is deep.
pub(super) fn of(snapshot: &Snapshot) -> Option<Arc<[u8]>> {
    let own = whole_depths(snapshot, [0, 0])?;
    if own.iter().all(|&depth| depth == DEEP) {
        return Some([].into());
    }
    let around = padded(snapshot, &own);
    let totals = box_sums(|index| around[index].into());
    let counts = box_sums(|index| (around[index] > 0).into());
    let smoothed = |(index, &depth): (usize, &u8)| {
        let steps = u32::from(depth) * DEPTH_STEPS;
        let mean = totals[index] * DEPTH_STEPS / counts[index].max(1);
        if depth == 0 {
            0
        } else {
            mean.clamp(steps - DEPTH_STEPS / 2, steps + DEPTH_STEPS / 2) as u8
        }
    };
    Some(own.iter().enumerate().map(smoothed).collect())
}

/// In blocks, for one of the snapshot's nine chunks on the level. A dry place has 0.
fn whole_depths(snapshot: &Snapshot, [east, south]: [i32; 2]) -> Option<Vec<u8>> {
    let is_liquid =
        |block| snapshot.registry().get(block).is_some_and(|it| it.liquid_height() > 0.0);
    let choices = [-1, 0, 1].map(|y| Selection::new(snapshot.chunk([east, y, south]), is_liquid));
    if choices[1].is_empty() {
        return None;
    }
    let layer = |y: i32| choices[((y >> 6) + 1) as usize].layer((y & 63) as usize);
    let mut depths = vec![0; 64 * 64];
    let mut found = [0; 64];
    let mut over = layer(64);
    for y in (0..64).rev() {
        let here = layer(y);
        let mut going: [u64; 64] = std::array::from_fn(|z| here[z] & !over[z] & !found[z]);
        found.iter_mut().zip(going).for_each(|(found, new)| *found |= new);
        for depth in 1..=DEEP {
            if going == [0; 64] {
                break;
            }
            let under = if depth < DEEP { layer(y - i32::from(depth)) } else { [0; 64] };
            for z in 0..64 {
                bits(going[z] & !under[z]).for_each(|x| depths[64 * z + x] = depth);
                going[z] &= under[z];
            }
        }
        if found == [u64::MAX; 64] {
            break;
        }
        over = here;
    }
    (found != [0; 64]).then_some(depths)
}

/// A chunk's depths with its neighbours' round them, row by row.
fn padded(snapshot: &Snapshot, own: &[u8]) -> Vec<u8> {
    let maps: [_; 9] =
        std::array::from_fn(|index| match [index as i32 % 3 - 1, index as i32 / 3 - 1] {
            [0, 0] => Some(own.to_vec()),
            offset => whole_depths(snapshot, offset),
        });
    let depth = |index: usize| {
        let [x, z] = [index % PADDED, index / PADDED].map(|place| place + 64 - REACH);
        maps[3 * (z / 64) + x / 64].as_ref().map_or(0, |map| map[64 * (z % 64) + x % 64])
    };
    (0..PADDED * PADDED).map(depth).collect()
}

/// For each place in a chunk, the sum of a padded map's values within [`REACH`].
fn box_sums(value: impl Fn(usize) -> u32) -> Vec<u32> {
    // Each entry is the sum of all that is north and west of it.
    const WIDTH: usize = PADDED + 1;
    let mut table = vec![0; WIDTH * WIDTH];
    for z in 0..PADDED {
        let mut in_row = 0;
        for x in 0..PADDED {
            in_row += value(PADDED * z + x);
            table[WIDTH * (z + 1) + x + 1] = table[WIDTH * z + x + 1] + in_row;
        }
    }
    let side = 2 * REACH + 1;
    let sum = |index: usize| {
        let north_west = WIDTH * (index / 64) + index % 64;
        let south_west = north_west + WIDTH * side;
        (table[south_west + side] - table[south_west])
            - (table[north_west + side] - table[north_west])
    };
    (0..64 * 64).map(sum).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BlockId, Chunk, Registry};

    #[test]
    fn a_shore_of_wide_steps_deepens_evenly_right_up_to_the_chunks_sides() {
        let registry = Registry::standard();
        let water = registry.find("water").unwrap();
        let true_depth = |x: i32| 6.5 + (x as f32 + 0.5) / 16.0;
        let snapshot = Snapshot::new(&registry, |[east, up, _]| {
            Chunk::from_fn(|pos| {
                let [x, y, _] = pos.to_array().map(i32::from);
                let depth = true_depth(64 * east + x).round() as i32;
                if up == 0 && (40 - depth..40).contains(&y) { water } else { BlockId::AIR }
            })
        });
        for (index, &steps) in of(&snapshot).unwrap().iter().enumerate() {
            let found = f32::from(steps) / DEPTH_STEPS as f32;
            assert!((found - true_depth(index as i32 % 64)).abs() < 0.16, "{index}: {found}");
        }
    }
}
