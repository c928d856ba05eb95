//! How a chunk of several kinds of block is stored: a palette, and its indices as bit planes.
//!
//! Plane `p` holds bit `p` of every block's index. Each word is a row of 64 blocks along x:
//!
//! ```text
//! index    2 2 0 0 1 3 3 …
//! plane 1  1 1 0 0 0 1 1 …
//! plane 0  0 0 0 0 1 1 1 …
//! ```
//!
//! So "which of these blocks differ from those" is one XOR a plane for 64 blocks, whatever the
//! palette's size, and eight kinds of block cost three bits each.

use rustc_hash::FxHashSet;

use super::plane_vec::PlaneVec;
use crate::{BlockId, Face};

/// Rows in a chunk. The row at `(y, z)` is number `64 * y + z`.
pub(crate) const ROWS: usize = 64 * 64;

/// One bit of every block's palette index.
///
/// A neighbour needs only one side of the chunk. The top and bottom are runs of 64 words already,
/// but the other four are spread over the whole plane, so they are kept a second time as runs of
/// their own. Two lie before the rows and two after, so that every row has words on all sides.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Plane(pub [u64; ROWS + 4 * 64]);

impl Plane {
    /// Where the rows start.
    pub const ROWS: usize = 2 * 64;

    /// Where the 64 words of a side start. The top and bottom have a word for each z, and the
    /// others a word for each y. Bits run along z in the two x sides, and along x in the rest.
    #[inline]
    pub const fn side(face: Face) -> usize {
        match face {
            Face::NegX => 0,
            Face::PosX => 64,
            Face::NegY => Self::ROWS,
            Face::PosY => Self::ROWS + ROWS - 64,
            Face::NegZ => Self::ROWS + ROWS,
            Face::PosZ => Self::ROWS + ROWS + 64,
        }
    }

    pub(crate) fn rows(&self) -> &[u64] {
        &self.0[Self::ROWS..][..ROWS]
    }

    pub(crate) fn rows_mut(&mut self) -> &mut [u64] {
        &mut self.0[Self::ROWS..][..ROWS]
    }

    fn layer(&self, y: usize) -> &[u64] {
        &self.0[Self::ROWS + 64 * y..][..64]
    }

    /// Sets the bits of `mask` in a row to those of `bits`, which is all ones or all zeros.
    #[inline]
    fn write(&mut self, row: usize, mask: u64, bits: u64) {
        let mut blend = |word: usize, mask: u64| self.0[word] ^= (self.0[word] ^ bits) & mask;
        let y = row >> 6;
        let z = row & 63;
        blend(Self::ROWS + row, mask);
        if mask & (1 | 1 << 63) != 0 {
            blend(Self::side(Face::NegX) + y, (mask & 1) << z);
            blend(Self::side(Face::PosX) + y, (mask >> 63) << z);
        }
        match z {
            0 => blend(Self::side(Face::NegZ) + y, mask),
            63 => blend(Self::side(Face::PosZ) + y, mask),
            _ => {}
        }
    }

    fn copy_sides(&mut self) {
        for y in 0..64 {
            let layer = self.layer(y);
            let across = |x: u32| layer.iter().rfold(0, |side, row| side << 1 | row >> x & 1);
            let sides = [
                (Face::NegX, across(0)),
                (Face::PosX, across(63)),
                (Face::NegZ, layer[0]),
                (Face::PosZ, layer[63]),
            ];
            for (face, word) in sides {
                self.0[Self::side(face) + y] = word;
            }
        }
    }
}

/// A chunk as it is stored, for reading it a row at a time.
#[derive(Clone, Copy, Debug)]
pub struct Planes<'a> {
    /// Its kinds of block. Edits may leave entries that nothing uses.
    pub palette: &'a [BlockId],
    /// Plane `p` holds bit `p` of every block's index in that. A chunk of one kind has none.
    pub planes: &'a [Plane],
    /// For each y, the [`entry_bit`] of every index that the layer may hold.
    pub layers: &'a [u32; 64],
}

/// A chunk's palette and planes.
#[derive(Clone, Debug)]
pub(crate) struct Packed {
    /// No block is listed twice, but edits may leave entries that nothing uses.
    pub(crate) palette: Vec<BlockId>,
    pub(crate) planes: PlaneVec,
    /// For each y, the [`entry_bit`] of every index that the layer may hold. With it, a reader can
    /// tell that a layer is all sky or all underground without looking at a plane.
    pub(crate) layers: [u32; 64],
}

/// A palette index in a layer's summary. All from 31 on share the last bit.
#[inline]
pub const fn entry_bit(index: usize) -> u32 {
    1 << if index < 31 { index } else { 31 }
}

/// The index, if a layer's summary shows that it holds only one.
#[inline]
pub const fn only_entry(summary: u32) -> Option<usize> {
    if summary.is_power_of_two() && summary < 1 << 31 {
        Some(summary.ilog2() as usize)
    } else {
        None
    }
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
        Self { palette, planes: PlaneVec::new(&[], bits as usize), layers: [entry_bit(0); 64] }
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
    pub(crate) fn seal(&mut self) {
        self.planes.iter_mut().for_each(Plane::copy_sides);
        self.recheck_layers(u64::MAX);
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
        for y in (0..64).filter(|y| layers >> y & 1 == 1) {
            self.layers[y] = self.entries_in(y, &[u64::MAX; 64], self.planes.len(), 0);
        }
    }

    /// The entries among some blocks of a layer, whose indices are known to start with `prefix` and
    /// have `planes` bits more. Each plane splits the blocks in two, and empty halves end there.
    fn entries_in(&self, y: usize, blocks: &[u64; 64], planes: usize, prefix: usize) -> u32 {
        if planes == 0 || prefix << planes >= 31 {
            return entry_bit(prefix << planes);
        }
        let plane = self.planes[planes - 1].layer(y);
        let mut entries = 0;
        for bit in 0..2 {
            let half: [u64; 64] = std::array::from_fn(|z| blocks[z] & !(plane[z] ^ spread(bit, 0)));
            if half.iter().fold(0, |any, row| any | row) != 0 {
                entries |= self.entries_in(y, &half, planes - 1, 2 * prefix + bit);
            }
        }
        entries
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
}
