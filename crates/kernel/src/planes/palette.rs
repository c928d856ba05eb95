//! Builds a palette: the distinct ids, in order of first appearance.

use crate::BlockId;

/// In the table, an id that has not been seen. It is also the last index of a full palette.
const UNSEEN: u16 = u16::MAX;

#[derive(Debug, Default)]
pub(super) struct PaletteBuilder {
    entries: Vec<BlockId>,
    /// Each id's index. It is only as long as the ids so far need, since filling it takes time.
    table: Vec<u16>,
}

impl PaletteBuilder {
    #[inline]
    pub(super) fn entries(&self) -> &[BlockId] {
        &self.entries
    }

    /// An id's index. A new id is added at the end.
    #[inline]
    pub(super) fn index_of(&mut self, id: u16) -> u16 {
        match self.table.get(usize::from(id)) {
            Some(&index) if index != UNSEEN => index,
            _ => self.add(id),
        }
    }

    /// The indices of a row of ids. New ids are added at the end.
    #[inline]
    pub(super) fn indices_of<T: Copy + Into<u16>>(&mut self, ids: &[T; 64]) -> [u16; 64] {
        // New ids are rare, so the first try has no branch for them.
        let mut indices = [UNSEEN; 64];
        let largest = ids.iter().fold(0, |largest, &id| id.into().max(largest));
        if usize::from(largest) < self.table.len() {
            for (index, &id) in indices.iter_mut().zip(ids) {
                *index = self.table[usize::from(id.into())];
            }
        }
        if indices.iter().fold(false, |any, &index| any | (index == UNSEEN)) {
            for (index, &id) in indices.iter_mut().zip(ids) {
                *index = self.index_of(id.into());
            }
        }
        indices
    }

    #[cold]
    fn add(&mut self, id: u16) -> u16 {
        let Ok(index) = u16::try_from(self.entries.len()) else {
            // Every id is in the palette, so this is the one whose index only looks like `UNSEEN`.
            return UNSEEN;
        };
        let slot = usize::from(id);
        if slot >= self.table.len() {
            self.table.resize((slot + 1).next_power_of_two(), UNSEEN);
        }
        self.table[slot] = index;
        self.entries.push(BlockId(id));
        index
    }
}
