//! Making a column on any thread: generating it, and reading its stored edits.

use std::{fmt, sync::Arc};

use super::{
    patch::Patch,
    progress::{Progress, Reading},
    store::{self, or_damage},
};
use crate::{
    BlockBox, Chunk, Column, ColumnPos, Generated, Generator, Registry, Store, StoreError,
};

/// Stored edits that are damaged. The generated blocks are drawn in their place. They cannot be
/// edited, so that what is stored is never overwritten by accident, and rays, sweeps and exports
/// refuse them.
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
    pub(crate) generator: Option<Arc<dyn Generator>>,
    pub(crate) store: Option<Arc<dyn Store>>,
    pub(crate) registry: Registry,
    pub(crate) progress: Arc<Progress>,
}

/// A column from a [`Loader`], for [`World::try_insert`](crate::World::try_insert).
#[derive(Debug)]
pub struct LoadedColumn {
    pub(crate) pos: ColumnPos,
    pub(crate) generated: Column,
    /// The source's own registry, if the ids are still those of that, since it has blocks that are new.
    pub(crate) names: Option<Registry>,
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
    /// The source failed for now, or is late.
    Withheld(StoreError),
    /// The column could not even be generated, and asking again would not help.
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
    /// An empty column that cannot be edited, in place of one whose generator has panicked.
    pub fn failed(pos: ColumnPos, cause: StoreError) -> Self {
        Self::empty(pos, Stored::Lost(cause))
    }

    fn empty(pos: ColumnPos, stored: Stored) -> Self {
        Self { pos, generated: Column::EMPTY, names: None, stored }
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
    /// Makes one column. If the source or the store fails, inserting the column reports that.
    pub fn load(&self, pos: ColumnPos) -> LoadedColumn {
        let mut column = self.generate(pos);
        // Light asks for these on the host's thread.
        column.generated.stored().for_each(|y| _ = column.generated.chunk(y).air_bricks());
        if self.store.is_some()
            && column.names.is_none()
            && matches!(column.stored, Stored::NotRead)
        {
            let reading = self.progress.begin_read();
            column.stored = match self.read_edits(pos, &column.generated) {
                Ok(edits) => Stored::Read(edits, reading),
                Err(error) => Stored::Failed(error),
            };
        }
        column
    }

    /// The source's answer, with the stored edits still to be read.
    pub(crate) fn generate(&self, pos: ColumnPos) -> LoadedColumn {
        let withheld =
            |cause| LoadedColumn::empty(pos, Stored::Withheld(StoreError::of_source(pos, cause)));
        let answer = self.generator.as_ref().map(|generator| generator.try_generate(pos));
        let (mut generated, mut names) = match answer {
            None => (Column::EMPTY, None),
            Some(Generated::Ready(column)) => (column, None),
            Some(Generated::Named(column, names)) => (column, Some(names)),
            Some(Generated::NotYet) => return withheld(None),
            Some(Generated::Failed(cause)) => return withheld(Some(cause)),
            Some(Generated::Damaged(cause)) => {
                return LoadedColumn::failed(pos, StoreError::new(cause));
            }
        };
        names.take_if(|names| self.registry.translate(&mut generated, names));
        LoadedColumn { pos, generated, names, stored: Stored::NotRead }
    }

    /// The source's blocks. Those that it names are added to a registry that has grown from this loader's.
    pub(crate) fn generate_into(
        &self,
        pos: ColumnPos,
        registry: &mut Registry,
    ) -> Result<Column, StoreError> {
        let LoadedColumn { mut generated, names, stored, .. } = self.generate(pos);
        if let Stored::Withheld(error) | Stored::Lost(error) = stored {
            return Err(error);
        }
        names.map_or(Ok(()), |names| registry.take_in(&mut generated, &names))?;
        Ok(generated)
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
    /// Puts the edited chunks into their generated column. Returns each one's height and patch, and the
    /// damage. Plain colours that the registry lacks are added to it.
    pub(crate) fn lay_over(
        self,
        pos: ColumnPos,
        column: &mut Column,
        registry: &mut Registry,
    ) -> (Vec<(i32, Patch)>, Vec<Damage>) {
        let mut patches = Vec::new();
        let mut damage = self.damage;
        for StoredChunk { y, patch, chunk } in self.chunks {
            let original = column.chunk(y).clone();
            match chunk.map_or_else(|| patch.over_adding_colors(&original, registry), Ok) {
                Ok(chunk) => {
                    column.set_chunk(y, chunk);
                    patches.push((y, patch));
                }
                Err(cause) => damage.push(Damage { region: pos.chunk(y).blocks(), cause }),
            }
        }
        (patches, damage)
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").finish_non_exhaustive()
    }
}
