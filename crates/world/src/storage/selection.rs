//! Where a chunk has blocks of some kinds, as rows of bits.

use std::ops::Range;

use smallvec::SmallVec;

use super::{
    chunk::planes_of,
    planes::{Plane, Planes, entry_bit},
};
use crate::{BlockId, Chunk};

/// A bit for each block of one layer: a word for each z, and in that a bit for each x.
pub(crate) type LayerBits = [u64; 64];

/// Rows are compared this many at a time, which fit in registers.
const BAND: usize = 16;

/// Some of a chunk's kinds of block.
pub(crate) struct Selection<'a> {
    chunk: &'a Chunk,
    /// The palette entries that are chosen, and the rest.
    entries: [SmallVec<[usize; 16]>; 2],
    /// The [`entry_bit`]s of both.
    chosen: u32,
    others: u32,
}

impl<'a> Selection<'a> {
    pub(crate) fn new(chunk: &'a Chunk, is_chosen: impl Fn(BlockId) -> bool) -> Self {
        let mut choice = Self { chunk, entries: Default::default(), chosen: 0, others: 0 };
        for (index, &block) in planes_of(chunk).palette.iter().enumerate() {
            let is_other = !is_chosen(block);
            choice.entries[usize::from(is_other)].push(index);
            choice.chosen |= if is_other { 0 } else { entry_bit(index) };
            choice.others |= if is_other { entry_bit(index) } else { 0 };
        }
        choice
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries[0].is_empty()
    }

    /// Whether they are all of a layer or none of it, if that is known without reading it.
    #[inline]
    pub(crate) fn fills_layer(&self, y: usize) -> Option<bool> {
        let present = planes_of(self.chunk).layers[y];
        if present & self.others == 0 {
            Some(true)
        } else {
            (present & self.chosen == 0).then_some(false)
        }
    }

    /// If not, the layer has none of them.
    pub(crate) fn may_be_in(&self, y: usize) -> bool {
        self.fills_layer(y) != Some(false)
    }

    /// Where they are in one layer, by z.
    pub(crate) fn layer(&self, y: usize) -> LayerBits {
        self.layer_within(y, 0..64)
    }

    /// The same, but right only at these z, which must start and end at multiples of [`BAND`].
    pub(crate) fn layer_within(&self, y: usize, zs: Range<usize>) -> LayerBits {
        let Planes { planes, layers: summaries, .. } = planes_of(self.chunk);
        if summaries[y] & self.others == 0 {
            return [u64::MAX; 64];
        }
        // Whichever side has fewer kinds in this layer is looked for.
        let is_inverted = 2 * (summaries[y] & self.others).count_ones() < summaries[y].count_ones();
        let mut found = [0; 64];
        for &index in self.entries[usize::from(is_inverted)]
            .iter()
            .filter(|&&index| summaries[y] & entry_bit(index) != 0)
        {
            for z in zs.clone().step_by(BAND) {
                let mut same = [u64::MAX; BAND];
                for (p, plane) in planes.iter().enumerate() {
                    let rows = &plane.0[Plane::ROWS + 64 * y + z..][..BAND];
                    let flip = ((index >> p & 1) as u64).wrapping_sub(1);
                    same.iter_mut().zip(rows).for_each(|(same, row)| *same &= row ^ flip);
                }
                found[z..][..BAND].iter_mut().zip(same).for_each(|(found, same)| *found |= same);
            }
        }
        if is_inverted { found.map(|row| !row) } else { found }
    }
}
