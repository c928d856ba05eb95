//! The two records that say what a store holds: `world` and `generator`.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{
    record::{self, Reader, Writer, malformed},
    store::{self, Key, or_damage},
};
use crate::{
    BlockBox, ColumnPos, GeneratorId, Registry, Store, StoreError, blocks::registry::is_plain,
};

/// The names of 65,536 blocks, and a few million columns.
const LIMIT: usize = 64 << 20;
/// Past this many names, opening reads the whole store to find the colours that are still in use.
const CROWDED: usize = 1 << 15;

/// The `world` record.
pub(crate) struct Header {
    names: Vec<String>,
    /// The box round every edit that there has been.
    pub(crate) edited_box: Option<BlockBox>,
    /// Edited columns that no generator may make. Those are never loaded, so opening must read them.
    pub(crate) ungenerated: BTreeSet<ColumnPos>,
}

impl Header {
    pub(crate) fn write(
        registry: &Registry,
        edited_box: Option<BlockBox>,
        ungenerated: &BTreeSet<ColumnPos>,
    ) -> Vec<u8> {
        let mut record = Writer::default();
        record.number(registry.blocks().len() as u64);
        for block in registry.blocks() {
            record.text(block.name());
        }
        record.number(edited_box.is_some());
        for corner in edited_box.into_iter().flat_map(|edited| [edited.min(), edited.max()]) {
            corner.to_array().into_iter().for_each(|coordinate| record.signed(coordinate));
        }
        for pos in ungenerated {
            record.signed(pos.x);
            record.signed(pos.z);
        }
        record.finish(registry)
    }

    pub(crate) fn read(bytes: &[u8], registry: &Registry) -> Result<Self, StoreError> {
        let mut record = Reader::new(bytes, LIMIT, registry)?;
        let names = record.names()?;
        let mut edited_box = None;
        if record.number::<u8>()? > 0 {
            let mut corner = || Ok([record.signed()?, record.signed()?, record.signed()?]);
            let edited = BlockBox::new(corner()?, corner()?).intersection(BlockBox::WORLD);
            edited_box = Some(edited.ok_or_else(malformed)?);
        }
        let mut ungenerated = BTreeSet::new();
        while !record.is_at_end() {
            let pos = ColumnPos::new(record.signed()?, record.signed()?);
            if BlockBox::WORLD.reaches(pos) {
                ungenerated.insert(pos);
            }
        }
        Ok(Self { names, edited_box, ungenerated })
    }

    /// If it is crowded, drops the plain colours that no chunk, summary or model refers to.
    pub(crate) fn drop_unused_colors(&mut self, store: &dyn Store) -> Result<(), StoreError> {
        if self.names.len() <= CROWDED {
            return Ok(());
        }
        let mut used = FxHashSet::default();
        for prefix in [store::CHUNKS, store::SUMMARIES, store::NOTES] {
            for key in store.keys(prefix)? {
                match or_damage(store.read(&key))? {
                    // A note that has no list of names is not a model.
                    Ok(Some(record)) => used.extend(record::names_in(&record).unwrap_or_default()),
                    // Should it come back, a model could not add its colours again. A chunk does.
                    Err(_) if prefix == store::NOTES => return Ok(()),
                    Ok(None) | Err(_) => {}
                }
            }
        }
        self.names.retain(|name| !is_plain(name) || used.contains(name));
        Ok(())
    }

    /// A registry that has every name too.
    pub(crate) fn register(&self, registry: &Registry) -> Result<Registry, StoreError> {
        let mut registry = registry.clone();
        for name in &self.names {
            registry.find_or_stand_in(name).map_err(StoreError::new)?;
        }
        Ok(registry)
    }
}

/// A store's edits were made over another generator's blocks. It is the
/// [cause](StoreError::cause) of an error from [`World::attach`](crate::World::attach).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it was saved over the generator {saved}, and cannot be opened over {given}")]
#[non_exhaustive]
pub struct WrongGenerator {
    /// The one that the store names.
    pub saved: GeneratorId,
    /// The world's.
    pub given: GeneratorId,
}

impl GeneratorId {
    /// The generator that a store's edits were made over, if it named itself.
    ///
    /// # Errors
    /// If the store fails, or its record of the generator is damaged.
    pub fn read(store: &dyn Store) -> Result<Option<Self>, StoreError> {
        store.read(&Key::Generator.to_string())?.as_deref().map(Self::from_record).transpose()
    }

    pub(crate) fn from_record(record: &[u8]) -> Result<Self, StoreError> {
        let text = str::from_utf8(record).map_err(|_| malformed())?;
        let (version, name) = text.split_once(' ').ok_or_else(malformed)?;
        Ok(Self::new(name, version.parse().map_err(|_| malformed())?))
    }

    pub(crate) fn to_record(&self) -> Vec<u8> {
        format!("{} {}", self.version, self.name).into_bytes()
    }

    /// Checks that edits which were saved over some generator may be opened over this one.
    pub(crate) fn check(self, saved: Option<Self>) -> Result<(), StoreError> {
        match saved {
            Some(saved) if saved != self => {
                Err(StoreError::new(WrongGenerator { saved, given: self }))
            }
            _ => Ok(()),
        }
    }
}
