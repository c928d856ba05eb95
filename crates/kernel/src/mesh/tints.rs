//! Tints that change from place to place. They lie beside a chunk's quads, so they stop no merge.

use cuesta_layout::tint as layout;

/// The things whose colour may change from place to place, as with biomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PlaceTint {
    /// Of turf and low plants.
    Grass,
    /// Of leaves.
    Foliage,
    /// Of water.
    Water,
}

const TINTS: [PlaceTint; layout::KINDS as usize] =
    [PlaceTint::Grass, PlaceTint::Foliage, PlaceTint::Water];
const STEP: usize = layout::STEP as usize;
const SIDE: usize = layout::SIDE as usize;

impl PlaceTint {
    /// Its sRGB colour wherever none is given.
    pub fn usual(self) -> [u8; 3] {
        let words = [layout::USUAL_GRASS, layout::USUAL_FOLIAGE, layout::USUAL_WATER];
        let [red, green, blue, _] = words[self as usize].to_le_bytes();
        [red, green, blue]
    }
}

/// The colour of each [`PlaceTint`] over one chunk, at every fourth block along x and z.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChunkTints(pub(crate) Box<[[u8; 4]]>);

impl ChunkTints {
    /// `color` gives an sRGB colour for an x and a z from 0 to 64.
    pub fn from_fn(mut color: impl FnMut(PlaceTint, u8, u8) -> [u8; 3]) -> Self {
        let sample = |index: usize| {
            let [x, z] = [index % SIDE, index / SIDE % SIDE].map(|steps| (steps * STEP) as u8);
            let [red, green, blue] = color(TINTS[index / (SIDE * SIDE)], x, z);
            [red, green, blue, u8::MAX]
        };
        Self((0..TINTS.len() * SIDE * SIDE).map(sample).collect())
    }

    /// The sRGB colour at a place in the chunk, blended between the four samples round it.
    pub fn at(&self, tint: PlaceTint, x: f32, z: f32) -> [u8; 3] {
        let [(column, right), (row, down)] = [x, z].map(|blocks| {
            let steps = blocks.clamp(0.0, 64.0) / STEP as f32;
            let first = (steps as usize).min(SIDE - 2);
            (first, steps - first as f32)
        });
        let samples = &self.0[(tint as usize * SIDE + row) * SIDE + column..];
        [0, 1, 2].map(|channel| {
            let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
            let [a, b, c, d] = [0, 1, SIDE, SIDE + 1].map(|at| f32::from(samples[at][channel]));
            mix(mix(a, b, right), mix(c, d, right), down).round() as u8
        })
    }
}
