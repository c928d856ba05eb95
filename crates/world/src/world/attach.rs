//! Giving a world a store.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    ColumnPos, GeneratorId, Loader, Store, StoreError, World,
    persist::{
        header::Header,
        store::{Key, or_damage},
    },
};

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
    /// If the store cannot be read or names [another generator](crate::WrongGenerator), the world has one
    /// already, or both have edits. The world is then as it was.
    pub fn attach(&mut self, store: Arc<dyn Store>) -> Result<(), StoreError> {
        if self.store.is_some() {
            return Err(StoreError::new("the world has a store already"));
        }
        if let Some(identity) = self.identity() {
            identity.check(GeneratorId::read(&*store)?)?;
        }
        let Some(header) = store.read(&Key::Header.to_string())? else {
            self.store = Some(store);
            // The header at least is unsaved.
            self.revision += 1;
            return Ok(());
        };
        if self.revision > 0 {
            return Err(StoreError::new("a world with edits cannot take on those of a store"));
        }
        let mut header = Header::read(&header, &self.registry)?;
        header.drop_unused_colors(&*store)?;
        let registry = header.register(&self.registry)?;
        // Only its being there counts, so a damaged record says as much as a sound one.
        let has_block_data = or_damage(store.read(&Key::HasBlockData.to_string()))? != Ok(None);
        self.take_on_edits(Loader { store: Some(store), registry, ..self.loader() }, header)?;
        self.block_data.is_in_use = has_block_data;
        Ok(())
    }

    /// All that can fail comes before the first change.
    fn take_on_edits(&mut self, loader: Loader, header: Header) -> Result<(), StoreError> {
        // Columns that cannot be dropped and loaded again get their edits now.
        let ungenerated = header.ungenerated.iter().copied().filter(|&pos| !self.is_generated(pos));
        let pinned = self.columns.pinned().filter(|&pos| self.columns.get(pos).is_some());
        let mut staying = Vec::new();
        for pos in ungenerated.chain(pinned).collect::<BTreeSet<ColumnPos>>() {
            let generated = self.column(pos).cloned().unwrap_or_default();
            let edits = loader.read_edits(pos, &generated)?;
            staying.push((pos, generated, edits));
        }

        self.unload_all();
        self.registry = loader.registry;
        self.store = loader.store;
        self.ungenerated = header.ungenerated;
        self.feed.edited_box = header.edited_box;
        for (pos, generated, edits) in staying {
            self.adopt(pos, generated, edits);
        }
        self.feed.far_reset();
        Ok(())
    }

    pub(crate) fn identity(&self) -> Option<GeneratorId> {
        self.generator()?.identity()
    }
}
