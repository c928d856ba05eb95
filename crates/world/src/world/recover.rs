//! Putting back edits that could not be saved.

use crate::{
    BlockBox, BlockId, BlockPos, Chunk, EditError, GeneratorId, StoreError, World,
    edit::history::Contents,
    persist::{
        block_data::{DataRecord, base_name},
        header::Header,
        patch::Patch,
        store::{self, Key},
    },
};

impl World {
    /// Lays the [records of a save](crate::Save::records) that was never written over this world,
    /// which must be of the same source. Their chunks, block data and notes replace its own, as one step
    /// of the undo history. Returns the number of chunks.
    ///
    /// # Errors
    /// If they are damaged or from another generator, or one of their chunks cannot be edited.
    pub fn recover(&mut self, records: &[(String, Option<Vec<u8>>)]) -> Result<u64, EditError> {
        let record = |wanted: Key| {
            let wanted = wanted.to_string();
            records.iter().find(|(key, _)| *key == wanted)?.1.as_deref()
        };
        if let Some(identity) = self.identity() {
            identity.check(record(Key::Generator).map(GeneratorId::from_record).transpose()?)?;
        }
        if let Some(header) = record(Key::Header) {
            self.registry = Header::read(header, &self.registry)?.register(&self.registry)?;
        }
        self.transaction(|world| {
            let mut chunks = 0;
            for (key, record) in records {
                if let Some(name) = key.strip_prefix(store::NOTES) {
                    world.set_note(name, record.as_deref())?;
                } else if let Some(pos) = store::chunk_of(key) {
                    if !BlockBox::WORLD.contains(pos.origin()) {
                        return Err(StoreError::new(format!("{key} is outside the world")).into());
                    }
                    let patch =
                        record.as_deref().map_or(Patch::Untouched, |it| Patch::Strokes(it.into()));
                    patch.over(&Chunk::EMPTY, &world.registry)?;
                    world.prepare_to_write(pos)?;
                    world.write(pos.blocks(), Contents::Whole(patch))?;
                    chunks += 1;
                }
            }
            // Data comes last, since it needs its block.
            for (key, record) in records {
                if let Some(pos) = store::block_of(key) {
                    world.recover_data(pos, record.as_deref())?;
                }
            }
            Ok(chunks)
        })
    }

    /// An older copy of the world may lack the block that the data was set on. It is then left out.
    fn recover_data(&mut self, pos: BlockPos, record: Option<&[u8]>) -> Result<(), EditError> {
        let Some(record) = record else { return self.set_block_data(pos, None) };
        let data = DataRecord::read(record, &self.registry)?;
        let block = self.block_to_edit(pos)?;
        if block != BlockId::AIR && base_name(block, &self.registry) == Some(&data.owner) {
            self.set_block_data(pos, Some(&data.bytes))?;
        }
        Ok(())
    }
}
