//! Columns come and go; the edits over them stay.

use std::{collections::BTreeMap, fmt, sync::Arc};

use crate::{
    BlockBox, Chunk, ChunkPos, Column, ColumnPos, Generator, Registry, Store, StoreError, World,
    patch::Patch,
    store::{self, Key},
};

/// An edited chunk. The chunk itself is in its column, while that is loaded.
#[derive(Debug, Default)]
pub(crate) struct Edited {
    /// As it was generated, while its column is loaded.
    pub(crate) original: Option<Chunk>,
    /// `None` if the chunk has changed since this was made. Its column is then loaded.
    pub(crate) patch: Option<Patch>,
    /// Whether it was edited since the world was opened. If not, the store has it.
    pub(crate) is_new: bool,
}

/// Stored edits that could not be read. The generated blocks show in their place, and they cannot
/// be edited, so that what is stored is never overwritten by accident.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub struct Damage {
    /// One chunk, or a whole column.
    pub region: BlockBox,
    /// What went wrong.
    pub cause: StoreError,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the saved blocks from {} are damaged: {}", self.region, self.cause)
    }
}

/// Makes a world's columns on any thread: generates them, and reads their stored edits.
#[derive(Clone)]
pub struct Loader {
    generator: Option<Arc<dyn Generator>>,
    store: Option<Arc<dyn Store>>,
    registry: Registry,
}

/// A column from a [`Loader`], for [`World::insert`].
#[derive(Debug)]
pub struct LoadedColumn {
    pos: ColumnPos,
    column: Column,
    edited: BTreeMap<i32, Edited>,
    damage: Vec<Damage>,
}

impl LoadedColumn {
    /// An empty column that cannot be edited, in place of one whose loading failed.
    #[doc(hidden)]
    pub fn failed(pos: ColumnPos, cause: StoreError) -> Self {
        let damage = vec![Damage { region: pos.blocks(), cause }];
        Self { pos, column: Column::EMPTY, edited: BTreeMap::new(), damage }
    }

    /// The memory that its chunks hold.
    pub fn bytes(&self) -> usize {
        self.column.bytes()
    }
}

impl Loader {
    /// Makes one column.
    pub fn load(&self, pos: ColumnPos) -> LoadedColumn {
        let generated = self.generator.as_ref().map(|generator| generator.generate(pos));
        self.with_stored_edits(pos, generated.unwrap_or_default())
    }

    fn with_stored_edits(&self, pos: ColumnPos, column: Column) -> LoadedColumn {
        let mut loaded = LoadedColumn { pos, column, edited: BTreeMap::new(), damage: Vec::new() };
        let Some(store) = &self.store else { return loaded };
        let keys = store.keys(&store::chunks_of(pos)).unwrap_or_else(|cause| {
            loaded.damage.push(Damage { region: pos.blocks(), cause });
            Vec::new()
        });
        for (key, at) in keys.iter().filter_map(|key| Some((key, store::chunk_of(key)?))) {
            let original = loaded.column.chunk(at.y).clone();
            let read = store.read(key).and_then(|record| {
                let patch = record.map_or(Patch::Untouched, |bytes| Patch::Strokes(bytes.into()));
                Ok((patch.over(&original, &self.registry)?, patch))
            });
            match read {
                Ok((chunk, patch)) => {
                    loaded.column.set_chunk(at.y, chunk);
                    let edited =
                        Edited { original: Some(original), patch: Some(patch), is_new: false };
                    loaded.edited.insert(at.y, edited);
                }
                Err(cause) => loaded.damage.push(Damage { region: at.blocks(), cause }),
            }
        }
        loaded
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").finish_non_exhaustive()
    }
}

impl World {
    /// A handle for making this world's columns on other threads.
    pub fn loader(&self) -> Loader {
        let (generator, store) = (self.generator().cloned(), self.saving.store.clone());
        Loader { generator, store, registry: self.registry().clone() }
    }

    /// Generates a column on this thread, unless it is loaded.
    pub fn load(&mut self, pos: ColumnPos) {
        if self.column(pos).is_none() {
            self.insert(self.loader().load(pos));
        }
    }

    /// Takes a column that was made elsewhere. If it is loaded already, nothing happens.
    pub fn insert(&mut self, loaded: LoadedColumn) {
        if self.column(loaded.pos).is_none() {
            self.adopt(loaded);
        }
    }

    /// Lays the stored edits over a column that no generator makes, and so is always loaded.
    pub(crate) fn load_stored_edits(&mut self, pos: ColumnPos) {
        let column = self.columns.remove(&pos).unwrap_or_default();
        self.adopt(self.loader().with_stored_edits(pos, column));
    }

    fn adopt(&mut self, loaded: LoadedColumn) {
        let LoadedColumn { pos, mut column, mut edited, mut damage } = loaded;
        // What is in memory is never older than what is in the store.
        for (y, mut newer) in self.edited.remove(&pos).unwrap_or_default() {
            let stored = edited.remove(&y).and_then(|stored| stored.original);
            let original = newer.original.insert(stored.unwrap_or_else(|| column.chunk(y).clone()));
            let region = pos.chunk(y).blocks();
            damage.retain(|damage| damage.region != region);
            match newer.patch.as_ref().unwrap_or(&Patch::Untouched).over(original, &self.registry) {
                Ok(chunk) => column.set_chunk(y, chunk),
                Err(cause) => damage.push(Damage { region, cause }),
            }
            edited.insert(y, newer);
        }
        self.edited.extend((!edited.is_empty()).then_some((pos, edited)));
        self.damage.remove(&pos);
        self.damage.extend((!damage.is_empty()).then_some((pos, damage)));
        self.columns.insert(pos, column);
        self.changes.columns.insert(pos);
    }

    /// Drops a column's generated blocks and packs its edits. A column that no generator could
    /// make again stays. Returns whether it went.
    pub fn unload(&mut self, pos: ColumnPos) -> bool {
        if !self.is_generated(pos) || !self.columns.contains_key(&pos) {
            return false;
        }
        self.summarize(pos);
        let column = self.columns.remove(&pos).unwrap_or_default();
        let mut edited = self.edited.remove(&pos).unwrap_or_default();
        edited.retain(|&y, edited| {
            if let (Some(original), None) = (edited.original.take(), &edited.patch) {
                edited.patch = Some(Patch::between(&original, column.chunk(y), &self.registry));
            }
            edited.is_new
        });
        self.edited.extend((!edited.is_empty()).then_some((pos, edited)));
        self.changes.columns.insert(pos);
        true
    }

    /// Unloads every column that can be.
    pub fn unload_all(&mut self) {
        for pos in self.columns().collect::<Vec<_>>() {
            self.unload(pos);
        }
    }

    /// A chunk of a loaded column that is about to change within `touched`, and its bookkeeping.
    pub(crate) fn begin_edit(&mut self, touched: BlockBox) -> (&mut Chunk, &mut Edited, &Registry) {
        let pos = touched.min().chunk();
        self.saving.touch(Key::Chunk(pos));
        self.pyramid.touch(touched);
        self.edited_box = Some(self.edited_box.map_or(touched, |so_far| so_far.union(touched)));
        if !self.is_generated(pos.column()) {
            self.saving.ungenerated.insert(pos.column());
        }
        // A block hides faces and casts occlusion one step away, diagonals included.
        self.changes.chunks.extend(touched.grown(1).chunks());
        self.changes
            .edits
            .entry(pos)
            .and_modify(|so_far| *so_far = so_far.union(touched))
            .or_insert(touched);

        let chunk = self.columns.entry(pos.column()).or_default().chunk_mut(pos.y);
        let edited =
            self.edited.entry(pos.column()).or_default().entry(pos.y).or_insert_with(|| Edited {
                original: Some(chunk.clone()),
                patch: Some(Patch::Untouched),
                is_new: true,
            });
        edited.is_new = true;
        (chunk, edited, &self.registry)
    }

    /// The damage that has been met while loading.
    pub fn damage(&self) -> impl Iterator<Item = &Damage> {
        self.damage.values().flatten()
    }

    /// The damage that covers a chunk whose column has been loaded.
    pub fn damage_at(&self, pos: ChunkPos) -> Option<&Damage> {
        self.damage.get(&pos.column())?.iter().find(|damage| damage.region.contains(pos.origin()))
    }

    /// Gives up a damaged chunk's edits, so that it can be edited again. The next save deletes them.
    /// Returns whether the chunk was damaged by itself, and not with its whole column.
    pub fn discard_damage(&mut self, pos: ChunkPos) -> bool {
        self.load(pos.column());
        let Some(damage) = self.damage.get_mut(&pos.column()) else { return false };
        let found = damage.extract_if(.., |damage| damage.region == pos.blocks()).count() > 0;
        if found {
            self.begin_edit(pos.blocks());
            self.summarize(pos.column());
        }
        found
    }
}
