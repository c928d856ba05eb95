//! Bytes that a single block carries, such as a chest's contents or a sign's text.
//!
//! Each block's data is a record of its own, which is read when it is asked for.
//!
//! ```text
//! table      what is in memory: unsaved changes, and which blocks have data
//! changes    changing data in step with the blocks, so that it is undone with them
//! ```

mod changes;
mod table;

use std::{collections::BTreeSet, sync::Arc};

pub(super) use self::table::DataTable;
use super::writes::check_region;
use crate::{
    BlockBox, BlockId, BlockPos, EditError, StoreError, World,
    edit::history::DataChange,
    persist::{
        block_data::{DataRecord, MAX_BYTES, base_name},
        store::{self, Key, or_damage},
    },
};

/// For a box that reaches more columns, one list of all keys is asked for, and not one for each.
const MAX_COLUMNS_LISTED_SINGLY: usize = 4096;

impl World {
    /// The most bytes of [data](World::set_block_data) that one block carries.
    pub const MAX_BLOCK_DATA: usize = MAX_BYTES;

    /// The bytes that a block carries. Its column need not be loaded.
    ///
    /// # Errors
    /// If the store fails for now, or the block's saved data is damaged.
    pub fn block_data(&self, pos: impl Into<BlockPos>) -> Result<Option<Arc<[u8]>>, StoreError> {
        let pos = pos.into();
        if let Some(change) = self.block_data.unsaved(pos) {
            return Ok(change.bytes.clone());
        }
        let Some(store) = &self.store else { return Ok(None) };
        if self.block_data.rules_out(pos) {
            return Ok(None);
        }
        let Some(record) = store.read(&Key::BlockData(pos).to_string())? else { return Ok(None) };
        Ok(Some(DataRecord::read(&record, &self.registry)?.bytes))
    }

    /// Gives a block some bytes to carry, or with `None` takes them away. Like any edit, this is saved
    /// and can be undone, unless it is in a [direct transaction](World::direct_transaction).
    ///
    /// Whatever [replaces](World::keeps_block_data) the block drops its data, in the same transaction.
    ///
    /// ```
    /// use cuesta_world::{BlockId, Registry, World};
    ///
    /// let mut world = World::new(Registry::standard());
    /// let rock = world.registry().find("rock").unwrap();
    /// world.set([1, 2, 3], rock)?;
    /// world.set_block_data([1, 2, 3], Some(b"Here lies Ann"))?;
    ///
    /// world.set([1, 2, 3], BlockId::AIR)?;
    /// assert_eq!(world.block_data([1, 2, 3])?, None);
    /// world.undo();
    /// assert_eq!(*world.block_data([1, 2, 3])?.unwrap(), *b"Here lies Ann");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there are over [`World::MAX_BLOCK_DATA`] bytes, they are for air, or the data that they would
    /// replace cannot be read. Otherwise as [`World::set`].
    pub fn set_block_data(
        &mut self,
        pos: impl Into<BlockPos>,
        bytes: Option<&[u8]>,
    ) -> Result<(), EditError> {
        let pos = pos.into();
        check_region(BlockBox::new(pos, pos), self.limits())?;
        if let Some(bytes) = bytes.filter(|bytes| bytes.len() > Self::MAX_BLOCK_DATA) {
            return Err(EditError::DataTooLarge(bytes.len()));
        }
        self.transaction(|world| {
            let owner = world.block_to_edit(pos)?;
            if owner == BlockId::AIR && bytes.is_some() {
                return Err(EditError::DataOnAir(pos));
            }
            let old = world.data_to_edit(pos)?;
            if old.as_deref() != bytes {
                let change = DataChange { pos, owner, bytes: bytes.map(Arc::from) };
                let undoing = world.replace_data(change, old);
                world.transactions.push(undoing);
            }
            Ok(())
        })
    }

    /// Whether a block keeps its data when it is changed from `old` to `new`. It does if their names
    /// differ at most in a state in brackets, as `chest` and `chest[open=true]` do.
    pub fn keeps_block_data(&self, old: BlockId, new: BlockId) -> bool {
        old != BlockId::AIR
            && new != BlockId::AIR
            && (old == new || base_name(old, &self.registry) == base_name(new, &self.registry))
    }

    /// The blocks in a box of any size that have data. This reads no data, and loads no column.
    ///
    /// # Errors
    /// If the store cannot list them.
    pub fn blocks_with_data(&self, region: BlockBox) -> Result<BTreeSet<BlockPos>, StoreError> {
        let mut blocks = self.stored_blocks_with_data(region)?;
        for change in self.block_data.unsaved_in(region) {
            if change.bytes.is_some() {
                blocks.insert(change.pos);
            } else {
                blocks.remove(&change.pos);
            }
        }
        Ok(blocks)
    }

    fn stored_blocks_with_data(&self, region: BlockBox) -> Result<BTreeSet<BlockPos>, StoreError> {
        let mut blocks = BTreeSet::new();
        let Some(store) = self.store.as_ref().filter(|_| self.block_data.is_in_use) else {
            return Ok(blocks);
        };
        let prefixes = if region.columns().nth(MAX_COLUMNS_LISTED_SINGLY).is_none() {
            region.columns().map(store::block_data_of).collect()
        } else {
            vec![store::BLOCK_DATA.to_owned()]
        };
        for prefix in prefixes {
            let keys = store.keys(&prefix)?;
            let found = keys.iter().filter_map(|key| store::block_of(key));
            blocks.extend(found.filter(|&pos| region.contains(pos)));
        }
        Ok(blocks)
    }

    /// The blocks whose data has been set, dropped or brought back since a
    /// [revision](World::revision), each once. The change feed does not tell of data; this does.
    pub fn block_data_since(&self, revision: u64) -> impl Iterator<Item = BlockPos> {
        self.block_data.changed_since(revision)
    }

    /// Gives up a block's data if it is [damaged](EditError::DamagedData), so that the block can be
    /// edited again. This cannot be undone. Returns whether it was damaged.
    ///
    /// # Errors
    /// If the store fails for now.
    pub fn discard_damaged_data(&mut self, pos: impl Into<BlockPos>) -> Result<bool, StoreError> {
        let pos = pos.into();
        let is_damaged = or_damage(self.block_data(pos))?.is_err();
        if is_damaged {
            self.discard_data(pos);
        }
        Ok(is_damaged)
    }
}
