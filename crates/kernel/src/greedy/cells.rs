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
pub(super) const BAND: usize = 896;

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

/// Entries of the queue, in the first `count` lanes.
#[derive(Clone, Copy)]
struct HalfRows<W> {
    bits: W,
    first_cells: W,
    count: usize,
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
                    let rest = back.queue.serve(front, back.queue.at(simd, front), !0);
                    back.append(rest);
                    front += L::WORDS;
                }
                // Less than a vector is left, so the queue can stay in registers.
                let mut rest = HalfRows { count: back.len - front, ..back.queue.at(simd, front) };
                while rest.count > 0 {
                    let count = rest.count;
                    rest = back.queue.serve(front, rest, (1 << count) - 1);
                    front += count;
                }
                back.len = front;
            },
        );
    }

    /// A whole vector of the queue.
    #[inline(always)]
    fn at<L: Lanes>(&self, simd: L, index: usize) -> HalfRows<L::Words> {
        let bits = simd.words(&self.bits, index % MOST);
        HalfRows { bits, first_cells: simd.words(&self.cells, index % MOST), count: L::WORDS }
    }

    /// Writes the cells of the half rows' lowest bits from `index` on. Returns those of `lanes` that
    /// have more bits.
    #[inline(always)]
    fn serve<W: Words>(&mut self, index: usize, halves: HalfRows<W>, lanes: u32) -> HalfRows<W> {
        let (x, rest) = halves.bits.pop_lowest();
        (halves.first_cells + x).store(&mut self.cells, index % MOST);
        let keep = rest.nonzero() & lanes;
        HalfRows {
            bits: rest.compress(keep),
            first_cells: halves.first_cells.compress(keep),
            count: keep.count_ones() as usize,
        }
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
        let bits = rows.halves();
        let keep = bits.nonzero();
        let first_cell = simd.splat(64 * first_row as u32);
        self.append(HalfRows {
            bits: bits.compress(keep),
            first_cells: first_cell + simd.kept_lanes(keep).shl(5),
            count: keep.count_ones() as usize,
        });
    }

    #[inline(always)]
    fn append<W: Words>(&mut self, halves: HalfRows<W>) {
        halves.bits.store(&mut self.queue.bits, self.len % MOST);
        halves.first_cells.store(&mut self.queue.cells, self.len % MOST);
        self.len += halves.count;
    }
}

impl Drop for QueueWriter<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.queue.len = self.len;
    }
}
