//! Giving a world a store, and the two records that say what a store holds.

use std::{collections::BTreeSet, sync::Arc};

use rustc_hash::FxHashSet;

use crate::{
    BlockBox, Column, ColumnPos, GeneratorId, Loader, Registry, Store, StoreError, World,
    blocks::registry::is_plain,
    persist::record::{self, Reader, Writer, malformed},
    persist::store::{self, Key, or_damage},
};

/// The names of 65,536 blocks, and a few million columns.
const HEADER_LIMIT: usize = 64 << 20;
/// Past this many names, opening reads the whole store to find the colours that are still in use.
const CROWDED: usize = 1 << 15;

/// A store's edits were made over another generator's blocks. It is the
/// [cause](StoreError::cause) of an error from [`World::attach`].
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
        store.read(&Key::Generator.to_string())?.as_deref().map(Self::parse).transpose()
    }

    fn parse(record: &[u8]) -> Result<Self, StoreError> {
        let text = str::from_utf8(record).map_err(|_| malformed())?;
        let (version, name) = text.split_once(' ').ok_or_else(malformed)?;
        Ok(Self::new(name, version.parse().map_err(|_| malformed())?))
    }
}

/// The `world` record.
pub(crate) struct Header {
    names: Vec<String>,
    edited_box: Option<BlockBox>,
    ungenerated: BTreeSet<ColumnPos>,
}

impl Header {
    pub(crate) fn read(bytes: &[u8], registry: &Registry) -> Result<Self, StoreError> {
        let mut record = Reader::new(bytes, HEADER_LIMIT, registry)?;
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

    /// A registry that has every name too.
    pub(crate) fn register(&self, registry: &Registry) -> Result<Registry, StoreError> {
        let mut registry = registry.clone();
        for name in &self.names {
            registry.find_or_stand_in(name).map_err(StoreError::new)?;
        }
        Ok(registry)
    }
}

/// Drops the plain colours that no chunk, summary or model in a store refers to.
fn drop_unused_colors(names: &mut Vec<String>, store: &dyn Store) -> Result<(), StoreError> {
    let mut used = FxHashSet::default();
    for prefix in [store::CHUNKS, store::SUMMARIES, store::NOTES] {
        for key in store.keys(prefix)? {
            match or_damage(store.read(&key))? {
                // A note that has no list of names is not a model.
                Ok(record) => {
                    used.extend(record.iter().flat_map(|it| record::names_in(it)).flatten())
                }
                // Should it come back, a model could not add its colours again. A chunk does.
                Err(_) if prefix == store::NOTES => return Ok(()),
                Err(_) => {}
            }
        }
    }
    names.retain(|name| !is_plain(name) || used.contains(name));
    Ok(())
}

impl World {
    /// Gives the world a store. If the store holds a world, this one must be made from the same
    /// source and have no edits yet; they are then read as they are needed. If it is empty, the next
    /// save writes every edit so far.
    ///
    /// A stored block that the registry lacks is added as a magenta placeholder, under its own name.
    /// Once a store names over 32,768 kinds of block, plain colours are added only if a chunk, or a
    /// note that is a [`Model`](crate::Model), still has them.
    ///
    /// # Errors
    /// If the store cannot be read or names [another generator](WrongGenerator), the world has one
    /// already, or both have edits. The world is then as it was.
    pub fn attach(&mut self, store: Arc<dyn Store>) -> Result<(), StoreError> {
        if self.saving.store.is_some() {
            return Err(StoreError::new("the world has a store already"));
        }
        if self.identity().is_some() {
            self.check_generator(store.read(&Key::Generator.to_string())?.as_deref())?;
        }
        let Some(header) = store.read(&Key::Header.to_string())? else {
            self.saving.store = Some(store);
            self.saving.touch(Key::Header);
            return Ok(());
        };
        if self.saving.revision > 0 {
            return Err(StoreError::new("a world with edits cannot take on those of a store"));
        }
        let mut header = Header::read(&header, &self.registry)?;
        if header.names.len() > CROWDED {
            drop_unused_colors(&mut header.names, &*store)?;
        }
        let registry = header.register(&self.registry)?;

        // Columns that no generator makes are always loaded, so their edits are read now.
        let loader = Loader { store: Some(store), registry, ..self.loader() };
        let mut always_loaded = Vec::new();
        for &pos in header.ungenerated.iter().filter(|&&pos| !self.is_generated(pos)) {
            let column = self.columns.get(&pos).cloned().unwrap_or(Column::EMPTY);
            let edits = loader.read_edits(pos, &column)?;
            always_loaded.push((pos, column, edits));
        }

        self.unload_all();
        self.registry = loader.registry;
        self.saving.store = loader.store;
        self.saving.ungenerated = header.ungenerated;
        self.edited_box = header.edited_box;
        for (pos, column, edits) in always_loaded {
            self.adopt(pos, column, edits);
        }
        self.summaries.redraw_all();
        Ok(())
    }

    fn identity(&self) -> Option<GeneratorId> {
        self.generator()?.identity()
    }

    /// Checks a stored record of a generator against the world's, where both name themselves.
    pub(crate) fn check_generator(&self, record: Option<&[u8]>) -> Result<(), StoreError> {
        let (Some(given), Some(record)) = (self.identity(), record) else { return Ok(()) };
        let saved = GeneratorId::parse(record)?;
        if saved == given { Ok(()) } else { Err(StoreError::new(WrongGenerator { saved, given })) }
    }

    pub(crate) fn generator_record(&self) -> Option<Vec<u8>> {
        self.identity().map(|id| format!("{} {}", id.version, id.name).into_bytes())
    }

    pub(crate) fn header(&self) -> Vec<u8> {
        let mut record = Writer::default();
        record.number(self.registry.blocks().len() as u64);
        self.registry.blocks().iter().for_each(|block| record.text(block.name()));
        record.number(self.edited_box.is_some());
        let corners = self.edited_box.into_iter().flat_map(|edited| [edited.min(), edited.max()]);
        corners.flat_map(|corner| corner.to_array()).for_each(|c| record.signed(c));
        for pos in &self.saving.ungenerated {
            record.signed(pos.x);
            record.signed(pos.z);
        }
        record.finish(&self.registry)
    }
}
