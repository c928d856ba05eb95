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

use crate::{BlockId, Face, LocalPos, Simd, simd::vectorize};

/// Rows in a chunk. The row at `(y, z)` is number `64 * y + z`.
pub const ROWS: usize = 64 * 64;

/// One bit of every block's palette index.
///
/// A neighbour needs only one side of the chunk. The top and bottom are runs of 64 words already,
/// but the other four are spread over the whole plane, so they are kept a second time as runs of
/// their own. Two lie before the rows and two after, so that every row has words on all sides.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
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

    /// All its rows.
    #[inline]
    pub fn rows(&self) -> &[u64] {
        &self.0[Self::ROWS..][..ROWS]
    }

    /// All its rows. After writing them, call [`copy_sides`].
    #[inline]
    pub fn rows_mut(&mut self) -> &mut [u64] {
        &mut self.0[Self::ROWS..][..ROWS]
    }

    /// The rows at one y.
    #[inline]
    pub fn layer(&self, y: usize) -> &[u64] {
        &self.0[Self::ROWS + 64 * y..][..64]
    }

    /// Sets the bits of `mask` in a row to those of `bits`, which is all ones or all zeros.
    #[inline]
    pub fn write(&mut self, row: usize, mask: u64, bits: u64) {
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

    #[inline(always)]
    fn copy_sides_of_layer(&mut self, y: usize) {
        let layer = self.layer(y);
        let mut neg_x = 0;
        let mut pos_x = 0;
        for (row, z_bit) in layer.iter().zip(&SINGLE_BITS) {
            neg_x |= (row & 1).wrapping_neg() & z_bit;
            pos_x |= (row >> 63).wrapping_neg() & z_bit;
        }
        let sides = [
            (Face::NegX, neg_x),
            (Face::PosX, pos_x),
            (Face::NegZ, layer[0]),
            (Face::PosZ, layer[63]),
        ];
        for (face, word) in sides {
            self.0[Self::side(face) + y] = word;
        }
    }
}

/// `1 << i` for each `i`. A loop that masks with these is vectorized, where one that shifts is not.
const SINGLE_BITS: [u64; 64] = {
    let mut bits = [0; 64];
    let mut i = 0;
    while i < 64 {
        bits[i] = 1 << i;
        i += 1;
    }
    bits
};

/// Makes each plane's copies of its sides from its rows.
pub fn copy_sides(simd: Simd, planes: &mut [Plane]) {
    vectorize(
        simd,
        #[inline(always)]
        || {
            for plane in planes {
                for y in 0..64 {
                    plane.copy_sides_of_layer(y);
                }
            }
        },
    );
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

/// The row that holds a block, and its bit in that row.
#[inline]
pub fn row_and_bit(pos: LocalPos) -> (usize, u32) {
    let [x, y, z] = pos.to_array();
    (usize::from(y) << 6 | usize::from(z), x.into())
}
