//! What has changed since the last save, and the snapshots that write it.

use std::{
    collections::BTreeSet,
    fmt,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use rustc_hash::FxHashMap;

use crate::{
    BlockBox, Chunk, ColumnPos, Damage, Registry, Store, StoreError, World,
    patch::Patch,
    record::{Reader, Writer, malformed},
    store::{self, Key},
    summary::Kept,
};

/// The names of 65,536 blocks, and a few million columns.
const HEADER_LIMIT: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct Saving {
    pub(crate) store: Option<Arc<dyn Store>>,
    /// Edited columns that no generator makes. They are never loaded, so opening must read them.
    pub(crate) ungenerated: BTreeSet<ColumnPos>,
    /// Goes up with every change.
    pub(crate) revision: u64,
    /// When each record last changed. Those that have been written since are dropped lazily.
    changed: FxHashMap<Key, u64>,
    written: Arc<Written>,
}

#[derive(Default)]
struct Written {
    revision: AtomicU64,
    /// Held through a write, so that an older save cannot overtake a newer one.
    turn: Mutex<()>,
}

impl Saving {
    pub(crate) fn touch(&mut self, key: Key) {
        self.revision += 1;
        self.changed.insert(key, self.revision);
    }
}

/// A record that the saving thread has yet to pack.
enum Pending {
    Bytes(Option<Arc<[u8]>>),
    Patch(Patch),
    Chunk { original: Chunk, edited: Chunk },
    Summary(Kept),
}

/// All that was unsaved in a world at one moment. Taking one copies no blocks, and it can be
/// written on any thread.
pub struct Save {
    store: Arc<dyn Store>,
    registry: Registry,
    records: Vec<(Key, Pending)>,
    revision: u64,
    written: Arc<Written>,
}

impl Save {
    /// Writes it as one transaction. If a later save of the world was written first, there is
    /// nothing left to do.
    ///
    /// # Errors
    /// If the store fails. Nothing is lost: the next save has all that this one had.
    pub fn write(self) -> Result<(), StoreError> {
        let _turn = self.written.turn.lock().unwrap_or_else(PoisonError::into_inner);
        if self.written.revision.load(Ordering::Acquire) >= self.revision {
            return Ok(());
        }
        let registry = &self.registry;
        let pack = |(key, pending): (Key, Pending)| {
            let record = match pending {
                Pending::Bytes(bytes) => bytes.map(|bytes| bytes.to_vec()),
                Pending::Patch(patch) => patch.to_record(registry),
                Pending::Chunk { original, edited } => {
                    Patch::between(&original, &edited, registry).to_record(registry)
                }
                Pending::Summary(summary) => summary.to_record(registry),
            };
            (key.to_string(), record)
        };
        let mut records: Vec<_> = self.records.into_iter().map(pack).collect();
        // In order, neighbouring records share the store's pages.
        records.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.store.write(&records)?;
        self.written.revision.store(self.revision, Ordering::Release);
        Ok(())
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Save").field("records", &self.records.len()).finish_non_exhaustive()
    }
}

/// What [`World::audit`] found in a store.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// The chunks that have edits, damaged or not.
    pub edited_chunks: u64,
    /// Those that cannot be read.
    pub damage: Vec<Damage>,
}

impl World {
    /// Gives the world a store. If the store holds a world, this one must be made from the same
    /// source and have no edits yet; they are then read as they are needed. If it is empty, the next
    /// save writes every edit so far.
    ///
    /// A stored block that the registry lacks is added as a magenta placeholder, under its own name.
    ///
    /// # Errors
    /// If the store cannot be read, the world has one already, or both have edits.
    pub fn attach(&mut self, store: Arc<dyn Store>) -> Result<(), StoreError> {
        if self.saving.store.is_some() {
            return Err(StoreError::new("the world has a store already"));
        }
        let Some(header) = store.read(&Key::Header.to_string())? else {
            self.saving.store = Some(store);
            self.saving.touch(Key::Header);
            return Ok(());
        };
        if self.saving.revision > 0 {
            return Err(StoreError::new("a world with edits cannot take on those of a store"));
        }
        self.read_header(&header)?;
        self.saving.store = Some(store);
        self.unload_all();
        for pos in self.saving.ungenerated.clone() {
            if !self.is_generated(pos) {
                self.load_stored_edits(pos);
            }
        }
        Ok(())
    }

    /// Whether there is anything for a save to write.
    pub fn has_unsaved(&self) -> bool {
        self.saving.revision > self.saving.written.revision.load(Ordering::Acquire)
    }

    /// A snapshot of all that is unsaved, or `None` if the world has no store or is in the middle of
    /// a [transaction](World::transaction). It costs what has changed, not what exists.
    pub fn save(&mut self) -> Option<Save> {
        let store = self.saving.store.clone().filter(|_| !self.journal.is_open())?;
        let written = self.saving.written.revision.load(Ordering::Acquire);
        self.saving.changed.retain(|_, revision| *revision > written);
        self.saving.changed.insert(Key::Header, self.saving.revision);
        Some(Save {
            store,
            registry: self.registry.clone(),
            records: self
                .saving
                .changed
                .keys()
                .map(|key| (key.clone(), self.pending(key)))
                .collect(),
            revision: self.saving.revision,
            written: self.saving.written.clone(),
        })
    }

    fn pending(&self, key: &Key) -> Pending {
        match key {
            Key::Header => Pending::Bytes(Some(self.header().into())),
            Key::Note(name) => Pending::Bytes(self.notes.in_memory(name).flatten()),
            Key::Summary(tile) => Pending::Summary(self.pyramid.kept(*tile).unwrap_or_default()),
            Key::Chunk(pos) => {
                let edited = &self.edited[&pos.column()][&pos.y];
                edited.patch.clone().map(Pending::Patch).unwrap_or_else(|| Pending::Chunk {
                    original: edited.original.clone().unwrap_or_default(),
                    edited: self.chunk(*pos).cloned().unwrap_or_default(),
                })
            }
        }
    }

    fn header(&self) -> Vec<u8> {
        let mut record = Writer::default();
        record.number(self.registry.blocks().len() as u64);
        self.registry.blocks().iter().for_each(|block| record.text(block.name()));
        record.number(self.edited_box.is_some());
        let corners = self.edited_box.into_iter().flat_map(|edited| [edited.min(), edited.max()]);
        corners.flat_map(|corner| corner.to_array()).for_each(|c| record.signed(c));
        self.saving
            .ungenerated
            .iter()
            .flat_map(|pos| [pos.x, pos.z])
            .for_each(|c| record.signed(c));
        record.finish(&self.registry)
    }

    fn read_header(&mut self, bytes: &[u8]) -> Result<(), StoreError> {
        let mut record = Reader::new(bytes, HEADER_LIMIT, &self.registry)?;
        for _ in 0..record.name_count()? {
            self.registry.find_or_stand_in(record.text()?).map_err(StoreError::new)?;
        }
        if record.number::<u8>()? > 0 {
            let mut corner = || Ok([record.signed()?, record.signed()?, record.signed()?]);
            let edited = BlockBox::new(corner()?, corner()?).intersection(BlockBox::WORLD);
            self.edited_box = Some(edited.ok_or_else(malformed)?);
        }
        while !record.is_at_end() {
            let pos = ColumnPos::new(record.signed()?, record.signed()?);
            self.saving.ungenerated.extend(BlockBox::WORLD.reaches(pos).then_some(pos));
        }
        Ok(())
    }

    /// Reads every stored chunk, to count them and find the damaged ones.
    ///
    /// # Errors
    /// If the store cannot even list them.
    pub fn audit(&self) -> Result<Audit, StoreError> {
        let mut audit = Audit::default();
        let Some(store) = &self.saving.store else { return Ok(audit) };
        for key in store.keys(store::CHUNKS)? {
            let Some(pos) = store::chunk_of(&key) else { continue };
            let chunk = store.read(&key).and_then(|record| {
                Patch::Strokes(record.unwrap_or_default().into())
                    .over(&Chunk::EMPTY, &self.registry)
            });
            audit.edited_chunks += 1;
            audit.damage.extend(chunk.err().map(|cause| Damage { region: pos.blocks(), cause }));
        }
        Ok(audit)
    }
}
