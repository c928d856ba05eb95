//! A source that is a copy of any finite world: its chunks by name, its blocks' looks, and its tints.
//!
//! ```text
//! import/X/Z   one column, which `stored` packs and reads
//! source/N     a count, the x and z of each of those columns, and the definitions of their blocks
//! ```

mod stored;

use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use cuesta_world::{
    BlockBox, BlockId, BlockPos, Column, ColumnPos, Damage, Generated, Generator, PlaceTint,
    Registry, Store, StoreError, Tints, World,
};

pub(super) use self::stored::{ReadRecord, key};
use self::stored::{StoredColumns, column_at, malformed, pack_column, pack_tints};

/// A copy is written in transactions of about this size, so that it need not fit in memory.
const BATCH_BYTES: usize = 16 << 20;

/// Blocks from anywhere, such as another game's files. A saved world keeps a copy of them with their looks, so
/// it opens with no other file, and with none of the code that first read them.
///
/// ```
/// use cuesta_formats::{Import, Recipe, Source};
/// use cuesta_terrain::Blockland;
/// use cuesta_world::{ColumnPos, Registry};
///
/// let registry = Registry::standard();
/// let generator = Blockland::new(1, &registry)?;
/// let import = Import::new(generator, registry, [ColumnPos::new(0, 0), ColumnPos::new(1, 0)]);
/// let recipe = Recipe::new(Source::Import(import)); // `Recipe::write` makes the copy
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Import {
    generator: Arc<dyn Generator>,
    registry: Registry,
    /// Sorted.
    columns: Arc<[ColumnPos]>,
    pub(super) bounds: BlockBox,
    pub(super) start: Option<BlockPos>,
}

/// What [`Import::copy_to`] leaves for the recipe to store.
pub(super) struct Copied {
    pub(super) index: Vec<u8>,
    /// Of all the records.
    pub(super) checksum: u64,
}

impl Import {
    /// Those columns of a generator, with air everywhere else. `registry` has the blocks of the columns that do
    /// not [name](Generated::Named) their own. Nothing is read until it is drawn or saved.
    pub fn new(
        generator: impl Generator + 'static,
        registry: Registry,
        columns: impl IntoIterator<Item = ColumnPos>,
    ) -> Self {
        let mut columns: Vec<ColumnPos> = columns.into_iter().collect();
        let [low, high] = [BlockBox::WORLD.min(), BlockBox::WORLD.max()].map(BlockPos::chunk);
        columns
            .retain(|pos| (low.x..=high.x).contains(&pos.x) && (low.z..=high.z).contains(&pos.z));
        columns.sort_unstable();
        columns.dedup();
        let of_columns = || columns.iter().map(|pos| pos.blocks()).reduce(BlockBox::union);
        let bounds =
            generator.bounds().or_else(of_columns).unwrap_or(BlockBox::new([0; 3], [0; 3]));
        Self {
            generator: Arc::new(generator),
            registry,
            columns: columns.into(),
            bounds,
            start: None,
        }
    }

    /// Says where a visit to it should start.
    #[must_use]
    pub fn starting_at(self, start: BlockPos) -> Self {
        Self { start: Some(start), ..self }
    }

    /// Where a visit should start, if that has been said.
    pub fn start(&self) -> Option<BlockPos> {
        self.start
    }

    /// The columns that may have blocks.
    pub fn columns(&self) -> &[ColumnPos] {
        &self.columns
    }

    /// Reads every column, to find those that are damaged.
    ///
    /// # Errors
    /// If one cannot be read just now.
    pub fn audit(&self) -> Result<Vec<Damage>, StoreError> {
        let mut damage = Vec::new();
        self.visit_columns(|world, pos| {
            damage.extend(world.damage_in(pos.blocks()).cloned());
            Ok(())
        })?;
        Ok(damage)
    }

    /// The blocks that are known before any column is read.
    pub(super) fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Loads each column in turn. Returns a registry that has the blocks of them all.
    fn visit_columns(
        &self,
        mut visit: impl FnMut(&World, ColumnPos) -> Result<(), StoreError>,
    ) -> Result<Registry, StoreError> {
        let mut world = World::generated(self.registry.clone(), self.clone());
        for &pos in self.columns.iter() {
            world.try_load(pos)?;
            visit(&world, pos)?;
            world.unload(pos);
        }
        Ok(world.registry().clone())
    }

    /// Writes the record of every column that has blocks.
    pub(super) fn copy_to(&self, store: &dyn Store) -> Result<Copied, StoreError> {
        let tints = self.tints();
        let mut hasher = DefaultHasher::new();
        let mut written = Vec::new();
        let mut batch = Vec::new();
        let mut batch_bytes = 0;
        let registry = self.visit_columns(|world, pos| {
            if let Some(damage) = world.damage_in(pos.blocks()) {
                return Err(StoreError::new(damage.clone()));
            }
            let Some(column) = world.column(pos).filter(|it| has_blocks(it)) else { return Ok(()) };
            let record = pack_column(column, world.registry(), &pack_tints(tints.as_deref(), pos));
            record.hash(&mut hasher);
            written.push(pos);
            batch_bytes += record.len();
            batch.push((key(pos), Some(record)));
            if batch_bytes > BATCH_BYTES {
                batch_bytes = 0;
                store.write(&std::mem::take(&mut batch))?;
            }
            Ok(())
        })?;
        store.write(&batch)?;

        let mut index = Vec::from((written.len() as u32).to_le_bytes());
        index.extend(written.iter().flat_map(|pos| [pos.x, pos.z]).flat_map(i32::to_le_bytes));
        index.extend(registry.to_bytes());
        index.hash(&mut hasher);
        Ok(Copied { index, checksum: hasher.finish() })
    }

    /// The reverse of [`Import::copy_to`]. `records` reads those of the columns.
    pub(super) fn from_copy(
        copied: &Copied,
        bounds: BlockBox,
        records: impl FnOnce(&[ColumnPos]) -> Result<ReadRecord, StoreError>,
    ) -> Result<Self, StoreError> {
        let (count, rest) = copied.index.split_first_chunk().ok_or_else(malformed)?;
        let length = (u32::from_le_bytes(*count) as usize).saturating_mul(8);
        let (positions, definitions) = rest.split_at_checked(length).ok_or_else(malformed)?;
        let numbers = positions.as_chunks().0.as_chunks().0.iter();
        let columns: Vec<ColumnPos> = numbers
            .map(|&[x, z]| ColumnPos::new(i32::from_le_bytes(x), i32::from_le_bytes(z)))
            .collect();
        let registry = Registry::from_bytes(definitions)?;
        let stored = StoredColumns::new(records(&columns)?, registry.clone(), copied.checksum);
        Ok(Self { bounds, ..Self::new(stored, registry, columns) })
    }
}

impl Generator for Import {
    /// Never called by a world, which takes the column and its blocks' names from `try_generate`.
    fn generate(&self, _: ColumnPos) -> Column {
        Column::EMPTY
    }

    fn try_generate(&self, column: ColumnPos) -> Generated {
        if self.columns.binary_search(&column).is_err() {
            return Generated::Ready(Column::EMPTY);
        }
        match self.generator.try_generate(column) {
            Generated::Ready(column) => Generated::Named(column, self.registry.clone()),
            answer => answer,
        }
    }

    fn bounds(&self) -> Option<BlockBox> {
        Some(self.bounds)
    }

    fn stamp(&self, column: ColumnPos) -> Option<u64> {
        self.columns.binary_search(&column).map_or(Some(0), |_| self.generator.stamp(column))
    }

    fn tints(&self) -> Option<Arc<dyn Tints>> {
        let (tints, columns) = (self.generator.tints()?, self.columns.clone());
        Some(Arc::new(move |tint: PlaceTint, x: i64, z: i64| {
            let is_listed = columns.binary_search(&column_at(x, z)).is_ok();
            if is_listed { tints.color(tint, x, z) } else { tint.usual() }
        }))
    }
}

impl fmt::Debug for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Import").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}

fn has_blocks(column: &Column) -> bool {
    !column.stored().is_empty() || column.below() != BlockId::AIR
}
