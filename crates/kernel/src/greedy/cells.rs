//! Stage four: from rows of bits to a flat list of cells, so that what follows is straight loops.
//!
//! A cell is `x | z << 6 | y << 12`, which is also the start of a quad's low word.

use super::exposure::Groups;
use crate::simd::{Lanes, Vector};

// The kernel's number for a block, `4096 * y + 64 * z + x`, is used as it is for a quad's position.
const _: () = {
    use cuesta_layout::quad::{X, Y, Z};
    assert!(X.shift == 0 && Z.shift == 6 && Y.shift == 12);
};

/// Rows that each have at least one bit set.
#[derive(bytemuck::Zeroable)]
pub(super) struct Rows {
    bits: [u64; 4096 + 4],
    numbers: [u16; 4096 + 4],
    len: usize,
}

/// Refills a [`Rows`], keeping the count in a register until it is dropped.
pub(super) struct RowWriter<'a> {
    rows: &'a mut Rows,
    len: usize,
}

impl Rows {
    #[inline(always)]
    pub(super) fn writer(&mut self) -> RowWriter<'_> {
        RowWriter { rows: self, len: 0 }
    }

    /// Takes every face of the groups.
    pub(super) fn collect<L: Lanes>(&mut self, simd: L, groups: &mut Groups) {
        simd.run(
            #[inline(always)]
            || {
                let mut writer = self.writer();
                for (row, faces) in groups.iter() {
                    writer.push(simd.load(faces), row);
                }
            },
        );
    }
}

impl RowWriter<'_> {
    /// Adds those of four rows, numbered from `first`, that are not empty.
    #[inline(always)]
    pub(super) fn push(&mut self, rows: impl Vector, first: usize) {
        let at = self.len & 4095;
        let bits = self.rows.bits[at..].first_chunk_mut().expect("there are four spare");
        let numbers = self.rows.numbers[at..].first_chunk_mut().expect("there are four spare");
        self.len += rows.compress(first as u16, bits, numbers);
    }
}

impl Drop for RowWriter<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.rows.len = self.len;
    }
}

/// Room for a face on every block, which alternating kinds of glass would have.
#[derive(bytemuck::Zeroable)]
pub(super) struct Cells {
    cells: [u32; 64 * 64 * 64 + 64],
    len: usize,
}

#[inline(always)]
pub(super) fn row_and_bit(cell: u32) -> (usize, u32) {
    ((cell >> 6) as usize & 4095, cell & 63)
}

impl Cells {
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    pub(super) fn as_mut_slice(&mut self) -> &mut [u32] {
        &mut self.cells[..self.len]
    }

    /// Adds a cell for every bit of the rows, and uses the rows up.
    ///
    /// A loop over each row's bits would mispredict its end nearly every row, as most have only a
    /// few. So this takes one bit from every row and keeps the rows that have more, round after
    /// round, until the rows that are left prove to be crowded.
    pub(super) fn append(&mut self, simd: impl Lanes, rows: &mut Rows) {
        simd.run(
            #[inline(always)]
            || {
                let mut left = rows.len.min(4096);
                let mut len = self.len;
                while left > 0 {
                    let mut kept = 0;
                    for (i, cell) in self.cells[len..len + left].iter_mut().enumerate() {
                        let bits = rows.bits[i & 4095];
                        let number = rows.numbers[i & 4095];
                        *cell = u32::from(number) << 6 | bits.trailing_zeros();
                        let rest = bits & bits.wrapping_sub(1);
                        (rows.bits[kept & 4095], rows.numbers[kept & 4095]) = (rest, number);
                        kept += usize::from(rest != 0);
                    }
                    let crowded = kept * 8 > left * 7;
                    len += left;
                    left = kept;
                    if crowded {
                        break;
                    }
                }

                // Eight at a time, writing rubbish past the row's end for the next row to overwrite.
                for (&bits, &number) in rows.bits[..left].iter().zip(&rows.numbers) {
                    let mut rest = bits;
                    let first = u32::from(number) << 6;
                    for cells in self.cells[len..len + 64].chunks_exact_mut(8) {
                        for cell in cells {
                            *cell = first + rest.trailing_zeros();
                            rest &= rest.wrapping_sub(1);
                        }
                        if rest == 0 {
                            break;
                        }
                    }
                    len += bits.count_ones() as usize;
                }
                self.len = len;
            },
        );
    }
}
