//! From rows of bits to a flat list of cells, so that what follows is straight loops.
//!
//! A cell is `x | z << 6 | y << 12`, which is also the start of a quad's low word.
//!
//! A loop over each row's bits would mispredict its end nearly every row, as most have only a few.
//! So halves of rows wait in a queue. Each that comes to the front gives up its lowest bit, and
//! goes to the back if it has more. That takes no branch, and serves a whole vector at once.

use crate::simd::{Lanes, Rows, Words};

// The kernel's number for a block, `4096 * y + 64 * z + x`, is used as it is for a quad's position.
const _: () = {
    use cuesta_layout::quad::{X, Y, Z};
    assert!(X.shift == 0 && Z.shift == 6 && Y.shift == 12);
};

/// A band of layers ends once this many half rows wait. Finishing each band before the next keeps a
/// crowded chunk's cells, and the blocks that they are looked up in, in the cache.
pub(super) const BAND: usize = 256;

/// A full band and one more layer, with a face on every block. A power of two, to serve as a mask.
pub(super) const MOST: usize = (32 * (BAND + 128)).next_power_of_two();

/// Spare words after the last, so that whole vectors can be read and written.
pub(super) const SPARE: usize = 48;

/// First a queue of half rows, and after [`Cells::expand`] a list of cells.
#[derive(bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Cells {
    /// A half row's first cell, until that is replaced by the cell of its lowest bit.
    cells: [u32; MOST + SPARE],
    bits: [u32; MOST + SPARE],
    len: usize,
}

/// Refills the queue, keeping its length in a register until it is dropped.
pub(super) struct QueueWriter<'a> {
    queue: &'a mut Cells,
    len: usize,
}

#[inline(always)]
pub(super) fn row_and_bit(cell: u32) -> (usize, u32) {
    ((cell >> 6) as usize & 4095, cell & 63)
}

impl Cells {
    #[inline(always)]
    pub(super) fn writer(&mut self) -> QueueWriter<'_> {
        QueueWriter { queue: self, len: 0 }
    }

    pub(super) fn as_slice(&self) -> &[u32] {
        &self.cells[..self.len]
    }

    /// Makes the list longer, and returns the new part to be filled in.
    pub(super) fn grow(&mut self, count: usize) -> &mut [u32] {
        self.len += count;
        &mut self.cells[self.len - count..self.len]
    }

    /// The cells, and enough rubbish after them to fill the last vector.
    pub(super) fn padded<L: Lanes>(&self) -> &[u32] {
        &self.cells[..self.len.next_multiple_of(L::WORDS)]
    }

    /// Serves the queue until it is empty, which leaves a cell for every bit.
    pub(super) fn expand<L: Lanes>(&mut self, simd: L) {
        simd.run(
            #[inline(always)]
            || {
                let mut back = QueueWriter { len: self.len, queue: self };
                let mut front = 0;
                while front + L::WORDS <= back.len {
                    back.serve(simd, front, !0);
                    front += L::WORDS;
                }
                while front < back.len {
                    let waiting = back.len - front;
                    back.serve(simd, front, (1 << waiting) - 1);
                    front += waiting;
                }
            },
        );
    }
}

impl QueueWriter<'_> {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Adds a group's bits.
    #[inline(always)]
    pub(super) fn push<L: Lanes>(&mut self, simd: L, rows: L::Rows, first_row: usize) {
        for part in 0..2 * L::ROWS / L::WORDS {
            let bits = rows.halves(part);
            let keep = bits.nonzero();
            let first_cell = simd.splat((64 * first_row + 32 * L::WORDS * part) as u32);
            self.append(bits.compress(keep), first_cell + simd.kept_lanes(keep).shl(5), keep);
        }
    }

    /// Adds as many half rows as `keep` has bits.
    #[inline(always)]
    fn append<W: Words>(&mut self, bits: W, first_cells: W, keep: u32) {
        bits.store(&mut self.queue.bits, self.len % MOST);
        first_cells.store(&mut self.queue.cells, self.len % MOST);
        self.len += keep.count_ones() as usize;
    }

    /// Takes the lowest bit from the half rows in these lanes of the vector at `front`.
    #[inline(always)]
    fn serve<L: Lanes>(&mut self, simd: L, front: usize, lanes: u32) {
        let front = front % MOST;
        let first_cells = simd.words(&self.queue.cells, front);
        let (x, rest) = simd.words(&self.queue.bits, front).pop_lowest();
        (first_cells + x).store(&mut self.queue.cells, front);
        let keep = rest.nonzero() & lanes;
        self.append(rest.compress(keep), first_cells.compress(keep), keep);
    }
}

impl Drop for QueueWriter<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.queue.len = self.len;
    }
}
