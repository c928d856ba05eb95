//! How deep the liquid is under its surface, which is what colours it.

use std::sync::Arc;

use super::masks::Selection;
use crate::{Snapshot, space::bits::bits};

/// Anything deeper looks the same.
const DEEP: u8 = 15;

/// The depth under the highest surface at each x and z of a chunk, or `None` if it has no surface.
/// It is empty if all of it is deep.
pub(super) fn of(snapshot: &Snapshot) -> Option<Arc<[u8]>> {
    let is_liquid =
        |block| snapshot.registry().get(block).is_some_and(|it| it.liquid_height() > 0.0);
    let choices = [-1, 0, 1].map(|y| Selection::new(snapshot.chunk([0, y, 0]), is_liquid));
    if choices[1].is_empty() {
        return None;
    }
    let layer = |y: i32| choices[((y >> 6) + 1) as usize].layer((y & 63) as usize);
    let (mut depths, mut found, mut over) = (vec![0; 64 * 64], [0; 64], layer(64));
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
        over = here;
    }
    depths.truncate(if depths.iter().all(|&depth| depth == DEEP) { 0 } else { 64 * 64 });
    (found != [0; 64]).then(|| depths.into())
}
