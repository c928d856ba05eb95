//! Direct writes, for a simulation or a network: saved and meshed, but never undone.

use super::writes::check_region;
use crate::{
    BlockBox, BlockId, BlockPos, Chunk, ChunkPos, Column, ColumnChange, ColumnPos, EditError,
    World,
    edit::{
        history::{Contents, Step},
        messages::MessageReader,
    },
    persist::patch::Patch,
    storage::chunk::Stroke,
};

impl World {
    /// Changes one block, outside the undo history. Returns 1, or 0 if it was that block already.
    ///
    /// A direct write is saved and reaches the change feed like any edit, and leaves what can be undone
    /// and redone as it is. Its meshes wait for those of recorded edits, which a player is waiting to see.
    /// For other shapes, use [`World::direct_transaction`].
    ///
    /// # Errors
    /// As [`World::set`].
    pub fn set_direct(
        &mut self,
        pos: impl Into<BlockPos>,
        block: BlockId,
    ) -> Result<u64, EditError> {
        self.set_many_direct([(pos.into(), block)])
    }

    /// Changes many blocks [directly](World::set_direct), all or none. They may lie anywhere, and are
    /// written in order. Returns how many of the writes changed a block.
    ///
    /// # Errors
    /// As [`World::set`].
    pub fn set_many_direct(
        &mut self,
        blocks: impl IntoIterator<Item = (impl Into<BlockPos>, BlockId)>,
    ) -> Result<u64, EditError> {
        let limits = self.limits();
        let mut writes: Vec<_> =
            blocks.into_iter().map(|(pos, block)| (pos.into(), block)).collect();
        for &(pos, block) in &writes {
            self.registry.get(block).ok_or(EditError::UnknownBlock(block))?;
            if !limits.contains(pos) || !BlockBox::WORLD.contains(pos) {
                check_region(BlockBox::new(pos, pos), limits)?;
            }
        }
        writes.sort_by_key(|(pos, _)| chunk_order(pos.chunk()));
        self.direct_transaction(|world| {
            let by_chunk = writes.chunk_by(|(a, _), (b, _)| a.chunk() == b.chunk());
            by_chunk.map(|writes| world.set_in_chunk(writes)).sum()
        })
    }

    /// Writes single blocks that are all in one chunk.
    fn set_in_chunk(&mut self, writes: &[(BlockPos, BlockId)]) -> Result<u64, EditError> {
        let pos = writes[0].0.chunk();
        self.prepare_to_write(pos)?;
        if self.block_data.is_in_use {
            for &(at, block) in writes {
                self.drop_data_unless_kept(at, block)?;
            }
        }
        let Some(chunk) = self.chunk(pos) else { return Err(EditError::NotLoaded(pos.blocks())) };
        let Some(first) = writes.iter().position(|&(at, block)| chunk.get(at.local()) != block)
        else {
            return Ok(0);
        };
        let writes = &writes[first..];
        let single = |at: BlockPos| BlockBox::new(at, at);
        let region = writes.iter().fold(single(writes[0].0), |all, &(at, _)| all.union(single(at)));

        let chunk = self.columns.get_or_add(pos.column()).blocks.chunk_mut(pos.y);
        self.revision += 1;
        self.feed.will_write(chunk, region, self.transactions.writing);
        let mut undoing = Vec::with_capacity(writes.len());
        for &(at, block) in writes {
            let old = chunk.get(at.local());
            if old != block {
                chunk.set(at.local(), block);
                undoing.push(Stroke::single(at.local(), old));
            }
        }
        undoing.reverse();
        let changed = undoing.len() as u64;
        self.transactions.push(Step::Blocks { region, contents: Contents::Strokes(undoing) });
        Ok(changed)
    }

    /// Gives a column other blocks, [directly](World::set_direct), as a client does with what its server
    /// sends. Readers of the feed are told that it is [replaced](ColumnChange::Replaced).
    ///
    /// # Errors
    /// If it is outside the world or reaches past closed edges, has a block that is not registered, or
    /// cannot be edited. Another [`Column::below`] could be neither saved nor taken back, so it is
    /// accepted only outside a transaction, by a world with no generator, store or closed edges.
    pub fn replace_column(&mut self, pos: ColumnPos, column: Column) -> Result<(), EditError> {
        check_region(pos.chunk(0).blocks(), BlockBox::WORLD)?;
        let chunks = column.stored().map(|y| column.chunk(y));
        let is_unknown = |&block: &BlockId| self.registry.get(block).is_none();
        if let Some(block) = chunks.flat_map(Chunk::kinds).chain([column.below()]).find(is_unknown)
        {
            return Err(EditError::UnknownBlock(block));
        }
        self.load_temporarily(pos)?;
        let old = self.column(pos).cloned().unwrap_or_default();
        let is_bare = self.generator.is_none() && self.store.is_none() && self.walls().is_none();
        if old.below() != column.below() && (!is_bare || self.transactions.is_open()) {
            return Err(EditError::OtherFloor(pos));
        }
        self.direct_transaction(|world| {
            if old.below() != column.below() {
                // What is under the stored chunks changes too, with no write.
                world.drop_data_of_column(pos, &column)?;
            }
            for y in column.heights_that_may_differ(&old) {
                world.replace_chunk(pos.chunk(y), column.chunk(y), old.chunk(y))?;
            }
            Ok::<(), EditError>(())
        })?;
        if old.below() != column.below() {
            self.columns.get_or_add(pos).blocks = column;
        }
        self.feed.column_changed(pos, ColumnChange::Replaced);
        Ok(())
    }

    fn replace_chunk(&mut self, pos: ChunkPos, new: &Chunk, old: &Chunk) -> Result<(), EditError> {
        self.prepare_to_write(pos)?;
        if self.walls().is_some() {
            return self.write_strokes(pos, new.differences(old, 0..64, 0..64)).map(drop);
        }
        let generated = self.columns.get_or_add(pos.column()).generated.chunk(pos.y);
        let patch = Patch::between(generated, new, &self.registry);
        self.write(pos.blocks(), Contents::Whole(patch))
    }

    /// Writes the blocks of one of [`ChangeSet::to_messages`](crate::ChangeSet::to_messages)
    /// [directly](World::set_direct), all or none. Returns how many changed. The bytes need not be
    /// trusted. Plain colours that the registry lacks are added to it.
    ///
    /// # Errors
    /// [`EditError::Message`] if the bytes are not a message, have been changed, or have a block that the
    /// registry lacks. Otherwise as [`World::set`].
    pub fn apply_message(&mut self, bytes: &[u8]) -> Result<u64, EditError> {
        self.apply_checked_message(bytes, |_, _| Ok(()))
    }

    /// The same, with a check before and after each chunk is written. If that fails, all is taken back.
    pub(crate) fn apply_checked_message<E: From<EditError>>(
        &mut self,
        bytes: &[u8],
        mut check: impl FnMut(&Self, ChunkPos) -> Result<(), E>,
    ) -> Result<u64, E> {
        let mut registry = self.registry.clone();
        let mut message = MessageReader::new(bytes, &mut registry).map_err(EditError::Message)?;
        self.registry = registry;
        self.direct_transaction(|world| {
            let mut changed = 0;
            while let Some((pos, strokes)) = message.next_chunk().map_err(EditError::Message)? {
                check(world, pos)?;
                changed += world.write_strokes(pos, strokes)?;
                check(world, pos)?;
            }
            Ok(changed)
        })
    }

    /// Writes strokes that have not been checked against the world's limits or its present blocks.
    fn write_strokes(&mut self, pos: ChunkPos, mut strokes: Vec<Stroke>) -> Result<u64, EditError> {
        let Some(region) = Stroke::bounds(pos, &strokes) else { return Ok(0) };
        check_region(region, self.limits())?;
        let chunk = self.chunk_to_edit(pos)?;
        strokes.retain_mut(|stroke| {
            stroke.mask &= !chunk.row_of(stroke.row, stroke.block);
            stroke.mask != 0
        });
        self.write_new_strokes(region, strokes)
    }
}

/// A number that orders the chunks within the world column by column.
fn chunk_order(pos: ChunkPos) -> i64 {
    (i64::from(pos.x) << 38) + (i64::from(pos.z) << 13) + i64::from(pos.y)
}
