//! Masks of the blocks that belong to a set, read straight from a chunk's bit planes.

use crate::{
    BlockId,
    planes::{Plane, Planes, entry_bit},
    simd::{Lanes, Rows},
};

/// The summary that rules no entry out.
pub(super) const ANY: u32 = u32::MAX;

/// How many vectors are worked on together, so that they stay in registers from plane to plane.
const VECTORS: usize = 4;

/// Some of a chunk's palette entries, listed as themselves or as the rest, whichever is shorter.
/// "Opaque" is usually "all but air", and so costs one match however many blocks are opaque.
#[derive(Default)]
pub(super) struct Selection {
    listed: Vec<u16>,
    inverted: bool,
}

impl Selection {
    /// Selects the entries of the chunk's palette that pass a test.
    #[inline(always)]
    pub(super) fn choose(&mut self, chunk: Planes, test: impl Fn(BlockId) -> bool) -> &Self {
        self.list(chunk, &test, false);
        self.inverted = 2 * self.listed.len() <= chunk.palette.len();
        if !self.inverted {
            self.list(chunk, &test, true);
        }
        self
    }

    /// Lists the entries for which the test gives this answer.
    #[inline(always)]
    fn list(&mut self, chunk: Planes, test: impl Fn(BlockId) -> bool, answer: bool) {
        self.listed.clear();
        for (index, &block) in chunk.palette.iter().enumerate() {
            if test(block) == answer {
                self.listed.push(index as u16);
            }
        }
    }

    /// The selected blocks in one word of the planes.
    pub(super) fn word(&self, planes: &[Plane], word: usize) -> u64 {
        let mut listed = 0;
        for &index in &self.listed {
            let bits = planes
                .iter()
                .enumerate()
                .map(|(p, plane)| plane.0[word] ^ index_bit(index.into(), p));
            listed |= !bits.fold(0, |differs, bits| differs | bits);
        }
        if self.inverted { !listed } else { listed }
    }

    /// The selected blocks in a layer or side: the 64 words from `start` on. Those hold no entry
    /// that is not in the summary `present`.
    #[inline(always)]
    pub(super) fn sheet<L: Lanes>(
        &self,
        simd: L,
        planes: &[Plane],
        start: usize,
        present: u32,
        out: &mut [u64],
    ) {
        let planes = planes_in_use(planes, present);
        let flip = simd.splat_row(if self.inverted { 0 } else { u64::MAX });
        for (start, out) in pieces::<L>(start).zip(out[..64].chunks_exact_mut(VECTORS * L::ROWS)) {
            let mut unlisted = [simd.splat_row(u64::MAX); VECTORS];
            for index in self.listed.iter().map(|&index| usize::from(index)) {
                if present & entry_bit(index) != 0 {
                    let differs = differs(simd, planes, start, index);
                    for i in 0..VECTORS {
                        unlisted[i] = unlisted[i] & differs[i];
                    }
                }
            }
            for (i, unlisted) in unlisted.into_iter().enumerate() {
                (unlisted ^ flip).store(out, i * L::ROWS);
            }
        }
    }
}

/// One palette entry on one side of a chunk.
#[derive(Clone, Copy)]
pub(super) struct EntryOnSide<'a> {
    pub(super) planes: &'a [Plane],
    /// A [`Plane::side`].
    pub(super) side: usize,
    pub(super) index: usize,
}

/// Adds to `out` the places where both entries are.
#[inline(always)]
pub(super) fn add_matches<L: Lanes>(simd: L, a: EntryOnSide, b: EntryOnSide, out: &mut [u64; 64]) {
    for start in pieces::<L>(0) {
        let not_a = differs(simd, a.planes, a.side + start, a.index);
        let not_b = differs(simd, b.planes, b.side + start, b.index);
        for i in 0..VECTORS {
            let at = start + i * L::ROWS;
            (simd.rows(out, at) | !(not_a[i] | not_b[i])).store(out, at);
        }
    }
}

/// The first word of each set of [`VECTORS`] in the 64 from `start` on.
#[inline(always)]
fn pieces<L: Lanes>(start: usize) -> impl Iterator<Item = usize> {
    (0..64 / (VECTORS * L::ROWS)).map(move |piece| start + piece * VECTORS * L::ROWS)
}

/// The blocks whose palette index is not `index`, in the words from `start` on.
#[inline(always)]
fn differs<L: Lanes>(simd: L, planes: &[Plane], start: usize, index: usize) -> [L::Rows; VECTORS] {
    let mut differs = [simd.splat_row(0); VECTORS];
    for (p, plane) in planes.iter().enumerate() {
        let wanted = simd.splat_row(index_bit(index, p));
        let words = &plane.0[start..start + VECTORS * L::ROWS];
        for (i, differs) in differs.iter_mut().enumerate() {
            *differs = *differs | simd.rows(words, i * L::ROWS) ^ wanted;
        }
    }
    differs
}

/// A row of plane `p`, if all its blocks had this index.
#[inline(always)]
fn index_bit(index: usize, p: usize) -> u64 {
    ((index >> p & 1) as u64).wrapping_neg()
}

/// The planes that can have a set bit where only the entries in the summary `present` are.
#[inline(always)]
pub(super) fn planes_in_use(planes: &[Plane], present: u32) -> &[Plane] {
    match (present | 1).ilog2() {
        31 => planes,
        last_entry => {
            &planes[..planes.len().min((u32::BITS - last_entry.leading_zeros()) as usize)]
        }
    }
}
