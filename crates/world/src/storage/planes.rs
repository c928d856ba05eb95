//! A chunk of several kinds of block: a palette, and its indices as bit [`Plane`]s.

use std::sync::OnceLock;

pub(crate) use cuesta_kernel::internal::{Plane, Planes, ROWS, entry_bit, only_entry, row_and_bit};
use cuesta_kernel::{
    Simd,
    internal::{copy_sides, summarize_layers},
};
use rustc_hash::FxHashSet;

use super::{air::AirBricks, plane_vec::PlaneVec};
use crate::BlockId;

/// A chunk's palette and planes.
#[derive(Clone, Debug)]
pub(crate) struct Packed {
    /// No block is listed twice, but edits may leave entries that nothing uses.
    pub(crate) palette: Vec<BlockId>,
    pub(crate) planes: PlaneVec,
    /// For each y, the [`entry_bit`] of every index that the layer may hold. With it, a reader can
    /// tell that a layer is all sky or all underground without looking at a plane.
    pub(crate) layers: [u32; 64],
    /// Found when it is first asked for, and forgotten at a write.
    pub(super) air_bricks: OnceLock<AirBricks>,
}

/// All ones if bit `plane` of `index` is set, otherwise all zeros.
#[inline]
fn spread(index: usize, plane: usize) -> u64 {
    ((index >> plane & 1) as u64).wrapping_neg()
}

impl Packed {
    /// A chunk full of the palette's first block. After writing rows directly, call `seal`.
    pub(crate) fn new(palette: Vec<BlockId>) -> Self {
        let bits = palette.len().next_power_of_two().trailing_zeros();
        let planes = PlaneVec::new(&[], bits as usize);
        Self { palette, planes, layers: [entry_bit(0); 64], air_bricks: OnceLock::new() }
    }

    /// Whether no block is in the palette twice, and every index is within it.
    pub(crate) fn is_well_formed(&self) -> bool {
        let length = self.palette.len();
        // Compares 64 indices with the length at once, from the lowest bit up.
        let at_least_length = |row: usize| {
            self.planes.iter().enumerate().fold(u64::MAX, |so_far, (p, plane)| {
                if length >> p & 1 == 1 {
                    so_far & plane.rows()[row]
                } else {
                    so_far | plane.rows()[row]
                }
            })
        };
        let is_in_range =
            length.is_power_of_two() || (0..ROWS).all(|row| at_least_length(row) == 0);
        is_in_range && self.palette.iter().collect::<FxHashSet<_>>().len() == length
    }

    /// Derives what is kept beside the rows.
    pub(crate) fn seal(&mut self, simd: Simd) {
        copy_sides(simd, &mut self.planes);
        summarize_layers(simd, &self.planes, u64::MAX, &mut self.layers);
    }

    /// An unsealed copy without the entries that no block has, if that saves a plane.
    pub(crate) fn compacted(&self) -> Option<Self> {
        let present = self.layers.iter().fold(0, |all, layer| all | layer);
        let kept: Vec<usize> =
            (0..self.palette.len()).filter(|&index| present & entry_bit(index) != 0).collect();
        if kept.len() > 1 << self.planes.len() >> 1 {
            return None;
        }
        let mut smaller = Self::new(kept.iter().map(|&index| self.palette[index]).collect());
        for (new, &old) in kept.iter().enumerate().skip(1) {
            for y in (0..64).filter(|&y| self.layers[y] & entry_bit(old) != 0) {
                let mut same = [u64::MAX; 64];
                for (p, plane) in self.planes.iter().enumerate() {
                    same.iter_mut()
                        .zip(plane.layer(y))
                        .for_each(|(same, row)| *same &= !(row ^ spread(old, p)));
                }
                for (_, plane) in
                    smaller.planes.iter_mut().enumerate().filter(|(p, _)| new >> p & 1 == 1)
                {
                    plane.rows_mut()[64 * y..]
                        .iter_mut()
                        .zip(same)
                        .for_each(|(row, same)| *row |= same);
                }
            }
        }
        Some(smaller)
    }

    /// Makes the summaries of the given layers exact.
    pub(crate) fn recheck_layers(&mut self, layers: u64) {
        summarize_layers(Simd::detect(), &self.planes, layers, &mut self.layers);
    }

    /// The only kind of block in the chunk, if the summaries show that there is just one.
    pub(crate) fn only_block(&self) -> Option<BlockId> {
        only_entry(self.layers.iter().fold(0, |all, layer| all | layer))
            .map(|index| self.palette[index])
    }

    #[inline]
    pub(crate) fn index(&self, row: usize, x: u32) -> usize {
        let bit = |plane: &Plane| (plane.0[Plane::ROWS + row] >> x & 1) as usize;
        self.planes.iter().rfold(0, |index, plane| index << 1 | bit(plane))
    }

    /// The blocks of a row that have this index.
    #[inline]
    pub(crate) fn matches(&self, row: usize, index: usize) -> u64 {
        let differs = |(p, plane): (usize, &Plane)| plane.0[Plane::ROWS + row] ^ spread(index, p);
        !self.planes.iter().enumerate().map(differs).fold(0, |any, bits| any | bits)
    }

    #[inline]
    pub(crate) fn find(&self, block: BlockId) -> Option<usize> {
        self.palette.iter().position(|&entry| entry == block)
    }

    /// A block's index, making room in the palette if it is new.
    pub(crate) fn find_or_add(&mut self, block: BlockId) -> usize {
        /// Beyond this many entries, looking for an unused one costs more than a plane does.
        const WORTH_SEARCHING: usize = 16;

        if let Some(index) = self.find(block) {
            return index;
        }
        let len = self.palette.len();
        if len == 1 << self.planes.len() {
            let unused = |&index: &usize| (0..ROWS).all(|row| self.matches(row, index) == 0);
            if let Some(index) = (0..len).take_while(|_| len <= WORTH_SEARCHING).find(unused) {
                self.palette[index] = block;
                return index;
            }
            self.planes = PlaneVec::new(&self.planes, 1);
        }
        self.palette.push(block);
        len
    }

    /// Gives the blocks of `mask` in a row this index.
    #[inline]
    pub(crate) fn write(&mut self, row: usize, mask: u64, index: usize) {
        for (p, plane) in self.planes.iter_mut().enumerate() {
            plane.write(row, mask, spread(index, p));
        }
        self.layers[row >> 6] |= entry_bit(index);
    }

    /// The same, but the planes' copies of their sides are left to [`copy_sides`].
    #[inline]
    pub(super) fn write_without_sides(&mut self, row: usize, mask: u64, index: usize) {
        for (p, plane) in self.planes.iter_mut().enumerate() {
            let bits = &mut plane.rows_mut()[row];
            *bits = *bits & !mask | spread(index, p) & mask;
        }
        self.layers[row >> 6] |= entry_bit(index);
    }
}
