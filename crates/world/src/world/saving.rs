//! Snapshots of what is unsaved, which can be written on any thread.

use std::{fmt, sync::Arc};

use crate::{
    Chunk, ChunkPos, Records, Registry, Store, StoreError, SummaryJob, World,
    edit::history::DataChange,
    persist::{
        block_data::DataRecord, header::Header, patch::Patch, progress::Progress, store::Key,
    },
};

/// A chunk that the saving thread may have yet to pack.
enum UnsavedChunk {
    Packed(Patch),
    Loaded { generated: Chunk, edited: Chunk },
}

/// All that was unsaved in a world at one moment. Taking one copies no blocks, and it can be
/// written on any thread.
pub struct Save {
    store: Arc<dyn Store>,
    registry: Registry,
    chunks: Vec<(ChunkPos, UnsavedChunk)>,
    /// The header, the generator's name, the notes, and the mark that blocks have data.
    others: Vec<(Key, Option<Arc<[u8]>>)>,
    block_data: Vec<DataChange>,
    summaries: SummaryJob,
    revision: u64,
    progress: Arc<Progress>,
}

impl Save {
    /// Brings the far summaries up to date, and writes it all as one transaction. If a later save of
    /// the world was written first, there is nothing left to do.
    ///
    /// # Errors
    /// If the store fails. Nothing is lost: the next save has all that this one had.
    pub fn write(self) -> Result<(), StoreError> {
        self.progress.clone().advance_to(self.revision, || {
            let mut records = self.pack();
            drop(self.chunks);
            self.summaries.add_records(&mut records)?;
            records.sort();
            self.store.write_records(&records)
        })
    }

    /// Its blocks, their data and its notes, as [`Store::write`] takes them, for keeping elsewhere when the store is
    /// lost. [`World::recover`] puts them back. This reads nothing, so it has no far summaries.
    pub fn records(&self) -> Vec<(String, Option<Vec<u8>>)> {
        self.pack().to_vec()
    }

    fn pack(&self) -> Records {
        let mut records = Records::default();
        for (key, record) in &self.others {
            records.push(key, record.as_deref());
        }
        for DataChange { pos, owner, bytes } in &self.block_data {
            let record = bytes.as_ref().map(|it| DataRecord::write(*owner, it, &self.registry));
            records.push(Key::BlockData(*pos), record.as_deref());
        }
        for (pos, chunk) in &self.chunks {
            let patch = match chunk {
                UnsavedChunk::Packed(patch) => patch.clone(),
                UnsavedChunk::Loaded { generated, edited } => {
                    Patch::between(generated, edited, &self.registry)
                }
            };
            records.push(Key::Chunk(*pos), patch.to_record(&self.registry).as_deref());
        }
        records
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Save").field("chunks", &self.chunks.len()).finish_non_exhaustive()
    }
}

impl World {
    /// Whether there is anything for a save to write.
    pub fn has_unsaved(&self) -> bool {
        self.revision > self.progress.saved()
    }

    /// A snapshot of all that is unsaved, or `None` if the world has no store or is in the middle of
    /// a [transaction](World::transaction). It costs what has changed, not what exists.
    pub fn save(&mut self) -> Option<Save> {
        let store = self.store.clone().filter(|_| !self.transactions.is_open())?;
        self.catch_up();
        let saved = self.progress.saved();

        let header = Header::write(&self.registry, self.feed.edited_box, &self.ungenerated);
        let mut others = vec![(Key::Header, Some(header.into()))];
        if let Some(identity) = self.identity() {
            others.push((Key::Generator, Some(identity.to_record().into())));
        }
        if self.block_data.is_in_use {
            others.push((Key::HasBlockData, Some(Arc::from([0]))));
        }
        for name in self.notes_since(saved) {
            others.push((Key::Note(name.to_owned()), self.notes.in_memory(name).flatten()));
        }
        let chunks = self.patches.since(saved);
        let chunks = chunks.filter_map(|(pos, patch)| Some((pos, self.unsaved_chunk(pos, patch)?)));
        Some(Save {
            store,
            registry: self.registry.clone(),
            chunks: chunks.collect(),
            others,
            block_data: self.block_data.unsaved_since(saved),
            summaries: self.all_summary_work(),
            revision: self.revision,
            progress: self.progress.clone(),
        })
    }

    fn unsaved_chunk(&self, pos: ChunkPos, patch: Option<&Patch>) -> Option<UnsavedChunk> {
        if let Some(patch) = patch {
            return Some(UnsavedChunk::Packed(patch.clone()));
        }
        let column = self.columns.get(pos.column())?;
        let generated = column.generated.chunk(pos.y).clone();
        Some(UnsavedChunk::Loaded { generated, edited: column.blocks.chunk(pos.y).clone() })
    }
}
