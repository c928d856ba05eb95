//! Changing data in step with the blocks.
//!
//! A write drops the data of the blocks that it replaces before it changes them. Steps are undone from
//! the last to the first, so a block is back by the time that its data is.

use std::sync::Arc;

use crate::{
    BlockBox, BlockId, BlockPos, Column, ColumnPos, EditError, StoreError, World,
    edit::history::{Contents, DataChange, Step},
    persist::store::or_damage,
};

impl World {
    /// A block, once its chunk is ready to be written.
    pub(in crate::world) fn block_to_edit(&mut self, pos: BlockPos) -> Result<BlockId, EditError> {
        Ok(self.chunk_to_edit(pos.chunk())?.get(pos.local()))
    }

    /// A block's data, which an edit needs so that it can be taken back.
    pub(super) fn data_to_edit(&self, pos: BlockPos) -> Result<Option<Arc<[u8]>>, EditError> {
        or_damage(self.block_data(pos))?.map_err(|cause| EditError::DamagedData { pos, cause })
    }

    /// Makes a change. Returns the one that takes it back, if the data that it replaces is in memory.
    pub(in crate::world) fn write_data(&mut self, change: DataChange) -> DataChange {
        self.revision += 1;
        let removal = DataChange { bytes: None, ..change };
        self.block_data.write(change, self.revision).unwrap_or(removal)
    }

    /// Makes a change to a block that has the data `old`, and returns the step that takes it back.
    pub(super) fn replace_data(&mut self, change: DataChange, old: Option<Arc<[u8]>>) -> Step {
        let undoing = DataChange { bytes: old, ..change };
        self.write_data(change);
        Step::Data(undoing)
    }

    /// Drops a block's data unread, and so for good.
    pub(in crate::world) fn discard_data(&mut self, pos: BlockPos) {
        self.write_data(DataChange { pos, owner: BlockId::AIR, bytes: None });
    }

    /// Drops the data of a block that is about to be replaced, and returns the step that brings it back.
    pub(in crate::world) fn drop_data(&mut self, pos: BlockPos) -> Result<Step, EditError> {
        let owner = self.block_to_edit(pos)?;
        let old = self.data_to_edit(pos)?;
        Ok(self.replace_data(DataChange { pos, owner, bytes: None }, old))
    }

    /// Makes a change from the undo history, and returns the step that takes it back. If a direct write
    /// has replaced the block that it was made to, it does nothing.
    pub(in crate::world) fn replay_data(
        &mut self,
        change: &DataChange,
    ) -> Result<Option<Step>, EditError> {
        let block = self.block_to_edit(change.pos)?;
        if !self.keeps_block_data(change.owner, block) {
            return Ok(None);
        }
        let old = self.data_to_edit(change.pos)?;
        Ok(Some(self.replace_data(change.clone(), old)))
    }

    /// The blocks with data in a box within one loaded column. The store is asked once for the column.
    fn listed_data(&mut self, region: BlockBox) -> Result<Vec<BlockPos>, StoreError> {
        let column = region.min().chunk().column();
        if !self.block_data.is_listed(column) {
            let blocks = self.blocks_with_data(column.blocks())?;
            self.block_data.list(column, blocks);
        }
        Ok(self.block_data.listed_in(region).collect())
    }

    /// The blocks that would lose their data to a write, whose chunk is ready for it.
    pub(in crate::world) fn data_lost_to(
        &mut self,
        region: BlockBox,
        contents: &Contents,
    ) -> Result<Vec<BlockPos>, StoreError> {
        if !self.block_data.is_in_use {
            return Ok(Vec::new());
        }
        let mut blocks = self.listed_data(region)?;
        if blocks.is_empty() {
            return Ok(blocks);
        }
        // The write is tried on a copy, which is one rule for every kind of contents.
        let chunk = region.min().chunk();
        let column = self.columns.get_or_add(chunk.column());
        let old = column.blocks.chunk(chunk.y).clone();
        let mut new = old.clone();
        contents.clone().apply(&mut new, column.generated.chunk(chunk.y), &self.registry);
        blocks.retain(|pos| !self.keeps_block_data(old.get(pos.local()), new.get(pos.local())));
        Ok(blocks)
    }

    /// Drops a block's data, within a transaction, unless it would stay with the block `new`.
    pub(in crate::world) fn drop_data_unless_kept(
        &mut self,
        pos: BlockPos,
        new: BlockId,
    ) -> Result<(), EditError> {
        let old = self.block_to_edit(pos)?;
        let has_data = !self.listed_data(BlockBox::new(pos, pos))?.is_empty();
        if has_data && !self.keeps_block_data(old, new) {
            let undoing = self.drop_data(pos)?;
            self.transactions.push(undoing);
        }
        Ok(())
    }

    /// The same for every block of a column that is about to become `new`.
    pub(in crate::world) fn drop_data_of_column(
        &mut self,
        column: ColumnPos,
        new: &Column,
    ) -> Result<(), EditError> {
        for pos in self.blocks_with_data(column.blocks())? {
            self.drop_data_unless_kept(pos, new.chunk(pos.chunk().y).get(pos.local()))?;
        }
        Ok(())
    }
}
