//! Step functions, chances and sampling, which the parts of the generator share.
//!
//! A *chance* is a probability in 256ths, from 0 to 256, so that one random byte decides it.

use cuesta_world::{ColumnPos, Samples};

use crate::{Fbm, HeightSource};

/// 0 at `from`, 1 at `to`, and linear between. `to` may be the lower of the two.
#[inline]
pub(super) fn linear_step(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) * (1.0 / (to - from))).clamp(0.0, 1.0)
}

/// 0 at `from`, 1 at `to`, and smooth between.
#[inline]
pub(super) fn smoothstep(value: f32, from: f32, to: f32) -> f32 {
    let t = linear_step(value, from, to);
    t * t * (3.0 - 2.0 * t)
}

/// Rounds a probability from 0 to 1 to a chance.
#[inline]
pub(super) fn to_chance(probability: f32) -> u16 {
    // Adding 2²³ leaves a small whole number in a float's low bits. Unlike a cast, that vectorises.
    (256.0 * probability + 8_388_608.0).to_bits() as u16 & 511
}

/// Whether something of this chance happens, given a random byte.
#[inline]
pub(super) fn happens(chance: u16, random: u8) -> bool {
    u16::from(random) < chance
}

/// Whether any value passes a test. It has no early exit, so that it vectorises.
#[inline(always)]
pub(super) fn any(values: &[f32], test: impl Fn(f32) -> bool) -> bool {
    values.iter().fold(false, |found, &value| found | test(value))
}

/// Rounds a number from 0 to 256 down. Unlike a cast, this vectorises.
#[inline]
pub(super) fn floor_to_u16(value: f32) -> u16 {
    let nearest = value + 8_388_608.0;
    let was_rounded_up = nearest - 8_388_608.0 > value;
    (nearest.to_bits() as u16).wrapping_sub(was_rounded_up.into())
}

/// One sample for each x and z of a column of chunks.
pub(super) fn samples_of(column: ColumnPos) -> Samples {
    let origin = [i64::from(column.x) * 64, i64::from(column.z) * 64];
    Samples { origin, spacing: 1, size: [64; 2] }
}

/// The noise at every sample, row by row.
pub(super) fn sample_noise(noise: &Fbm, samples: Samples) -> Vec<f32> {
    let mut values = vec![0.0; samples.count()];
    noise.fill(samples, &mut values);
    values
}

#[cfg(test)]
mod tests {
    #[test]
    fn flooring_without_a_cast_agrees_with_one_round_every_half() {
        for half in (1..=512).map(|halves| halves as f32 / 2.0) {
            for value in [half.next_down(), half, half.next_up()] {
                assert_eq!(super::floor_to_u16(value), value as u16);
            }
        }
    }
}
