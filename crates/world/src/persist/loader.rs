//! Making a column on any thread: generating it, and reading its stored edits.

use std::{collections::BTreeMap, fmt, sync::Arc};

use crate::{
    Chunk, Column, ColumnPos, Damage, Generator, Registry, Store, StoreError,
    persist::patch::Patch,
    persist::store::{self, or_damage},
    world::saving::{Reading, Written},
};

/// An edited chunk. The chunk itself is in its column, while that is loaded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edited {
    /// As it was generated, while its column is loaded.
    pub(crate) original: Option<Chunk>,
    /// `None` if the chunk has changed since this was made. Its column is then loaded.
    pub(crate) patch: Option<Patch>,
}

/// Makes a world's columns on any thread: generates them, and reads their stored edits.
#[derive(Clone)]
pub struct Loader {
    pub(crate) generator: Option<Arc<dyn Generator>>,
    pub(crate) store: Option<Arc<dyn Store>>,
    pub(crate) registry: Registry,
    pub(crate) written: Arc<Written>,
}

/// A column from a [`Loader`], for [`World::try_insert`](crate::World::try_insert).
#[derive(Debug)]
pub struct LoadedColumn {
    pub(crate) pos: ColumnPos,
    pub(crate) generated: Column,
    pub(crate) stored: Stored,
}

/// What a loader has learnt of a column's stored edits.
#[derive(Debug)]
pub(crate) enum Stored {
    /// It had no store.
    NotRead,
    Read(StoredEdits, Reading),
    /// The store failed for now.
    Failed(StoreError),
    /// The column could not even be generated.
    Lost(StoreError),
}

#[derive(Debug, Default)]
pub(crate) struct StoredEdits {
    pub(crate) chunks: Vec<StoredChunk>,
    pub(crate) damage: Vec<Damage>,
}

#[derive(Debug)]
pub(crate) struct StoredChunk {
    pub(crate) y: i32,
    pub(crate) patch: Patch,
    /// The patch over the generated chunk. `None` if the loader could not lay it there, which may be
    /// only because its registry is older than the patch.
    pub(crate) chunk: Option<Chunk>,
}

impl LoadedColumn {
    /// An empty column that cannot be edited, in place of one whose generator failed.
    #[doc(hidden)]
    pub fn failed(pos: ColumnPos, cause: StoreError) -> Self {
        Self { pos, generated: Column::EMPTY, stored: Stored::Lost(cause) }
    }

    /// The memory that its chunks hold.
    pub fn bytes(&self) -> usize {
        let edited = match &self.stored {
            Stored::Read(edits, _) => edits.chunks.as_slice(),
            _ => &[],
        };
        let edited = edited.iter().filter_map(|stored| stored.chunk.as_ref());
        self.generated.bytes() + edited.map(Chunk::bytes).sum::<usize>()
    }
}

impl Loader {
    /// Makes one column. If the store fails, inserting the column reports that.
    pub fn load(&self, pos: ColumnPos) -> LoadedColumn {
        let generated = self.generate(pos);
        let mut stored = Stored::NotRead;
        if self.store.is_some() {
            let reading = self.written.begin_read();
            stored = match self.read_edits(pos, &generated) {
                Ok(edits) => Stored::Read(edits, reading),
                Err(error) => Stored::Failed(error),
            };
        }
        LoadedColumn { pos, generated, stored }
    }

    pub(crate) fn generate(&self, pos: ColumnPos) -> Column {
        self.generator.as_ref().map(|generator| generator.generate(pos)).unwrap_or_default()
    }

    /// Damage is a part of the answer. The error is a failure for now.
    pub(crate) fn read_edits(
        &self,
        pos: ColumnPos,
        generated: &Column,
    ) -> Result<StoredEdits, StoreError> {
        let mut edits = StoredEdits::default();
        let Some(store) = &self.store else { return Ok(edits) };
        let keys = or_damage(store.keys(&store::chunks_of(pos)))?.unwrap_or_else(|cause| {
            edits.damage.push(Damage { region: pos.blocks(), cause });
            Vec::new()
        });
        for (key, at) in keys.iter().filter_map(|key| Some((key, store::chunk_of(key)?))) {
            match or_damage(store.read(key))? {
                Ok(Some(record)) => {
                    let patch = Patch::Strokes(record.into());
                    let chunk = patch.over(generated.chunk(at.y), &self.registry).ok();
                    edits.chunks.push(StoredChunk { y: at.y, patch, chunk });
                }
                // A save has deleted it since it was listed.
                Ok(None) => {}
                Err(cause) => edits.damage.push(Damage { region: at.blocks(), cause }),
            }
        }
        Ok(edits)
    }
}

impl StoredEdits {
    /// Puts the edited chunks into their generated column. Returns what to remember of each, and the
    /// damage. Plain colours that the registry lacks are added to it.
    pub(crate) fn lay_over(
        self,
        pos: ColumnPos,
        column: &mut Column,
        registry: &mut Registry,
    ) -> (BTreeMap<i32, Edited>, Vec<Damage>) {
        let mut edited = BTreeMap::new();
        let mut damage = self.damage;
        for StoredChunk { y, patch, chunk } in self.chunks {
            let original = column.chunk(y).clone();
            match chunk.map_or_else(|| patch.over_adding_colors(&original, registry), Ok) {
                Ok(chunk) => {
                    column.set_chunk(y, chunk);
                    edited.insert(y, Edited { original: Some(original), patch: Some(patch) });
                }
                Err(cause) => damage.push(Damage { region: pos.chunk(y).blocks(), cause }),
            }
        }
        (edited, damage)
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").finish_non_exhaustive()
    }
}
