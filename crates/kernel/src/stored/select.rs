//! Masks of the blocks that belong to a set, read straight from a chunk's bit planes.

use crate::{
    BlockId,
    planes::{Plane, Planes, entry_bit},
};

/// The summary that rules no entry out.
pub(super) const ANY: u32 = u32::MAX;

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
        let palette = chunk.palette;
        self.inverted = 2 * palette.iter().filter(|&&block| test(block)).count() > palette.len();
        self.listed.clear();
        for (index, &block) in palette.iter().enumerate() {
            if test(block) != self.inverted {
                self.listed.push(index as u16);
            }
        }
        self
    }

    /// The selected blocks in the `N` words of the planes from `start` on. Those words hold no
    /// entry that is not in the summary `present`.
    #[inline(always)]
    pub(super) fn words<const N: usize>(
        &self,
        planes: &[Plane],
        start: usize,
        present: u32,
    ) -> [u64; N] {
        let mut unlisted = [u64::MAX; N];
        for &index in self.listed.iter().filter(|&&index| present & entry_bit(index.into()) != 0) {
            let differs = differs::<N>(planes_in_use(planes, present), start, index.into());
            for i in 0..N {
                unlisted[i] &= differs[i];
            }
        }
        let flip = if self.inverted { 0 } else { u64::MAX };
        for word in &mut unlisted {
            *word ^= flip;
        }
        unlisted
    }

    /// The same for a whole layer or side, in pieces that fit the registers.
    #[inline(always)]
    pub(super) fn sheet(&self, planes: &[Plane], start: usize, present: u32, out: &mut [u64]) {
        for (piece, out) in out[..64].chunks_exact_mut(16).enumerate() {
            out.copy_from_slice(&self.words::<16>(planes, start + 16 * piece, present));
        }
    }
}

/// The blocks whose palette index is not `index`, in the `N` words from `start` on.
#[inline(always)]
pub(super) fn differs<const N: usize>(planes: &[Plane], start: usize, index: usize) -> [u64; N] {
    let mut differs = [0; N];
    for (p, plane) in planes.iter().enumerate() {
        let wanted = ((index >> p & 1) as u64).wrapping_neg();
        let words = &plane.0[start..start + N];
        for i in 0..N {
            differs[i] |= words[i] ^ wanted;
        }
    }
    differs
}

/// The planes that can have a set bit where only the entries in the summary `present` are.
#[inline(always)]
pub(super) fn planes_in_use(planes: &[Plane], present: u32) -> &[Plane] {
    let last_entry = (present | 1).ilog2();
    let needed = if last_entry == 31 {
        usize::MAX
    } else {
        (u32::BITS - last_entry.leading_zeros()) as usize
    };
    &planes[..needed.min(planes.len())]
}
