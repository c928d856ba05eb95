//! Columns whose ids are those of their source's own registry.

use crate::{BlockId, Column, Registry, StoreError};

impl Registry {
    /// Gives a column of another registry the ids of this one, if it has them all. Returns whether it has.
    pub(crate) fn translate(&self, column: &mut Column, other: &Self) -> bool {
        let has_all = kinds_in(column).all(|block| self.id_for(other, block).is_some());
        if has_all {
            for chunk in column.chunks_mut() {
                chunk.renumber(|block| self.id_for(other, block).unwrap_or_default());
            }
        }
        has_all
    }

    /// The same, after adding the blocks that it lacks. After an error both are as they were.
    pub(crate) fn take_in(&mut self, column: &mut Column, other: &Self) -> Result<(), StoreError> {
        let mut grown = self.clone();
        for id in kinds_in(column) {
            if other.get(id).is_none() {
                return Err(StoreError::new(format!("its source has no name for block {}", id.0)));
            }
            grown.copy_block(other, id).map_err(StoreError::new)?;
        }
        grown.translate(column, other);
        *self = grown;
        Ok(())
    }
}

fn kinds_in(column: &Column) -> impl Iterator<Item = BlockId> {
    column.stored().flat_map(|y| column.chunk(y).kinds()).chain([column.below()])
}
