//! The [`World`], which ties the other folders together, one file for each thing that it does.
//!
//! ```text
//! columns        the loaded columns, and the reasons to keep each
//! loading        loading, unloading and pinning
//! writes         shapes of blocks; `direct` has the writes that are not undone
//! transactions   what every write passes through; undo and redo
//! notes          named bytes that are undone and saved with the blocks
//! block_data     the bytes that single blocks carry
//! feed           reading the change feed
//! saving         snapshots of what is unsaved; `attach` gives the world its store
//! damage         records that cannot be read; `audit` finds them, and `recover` puts back a lost save
//! far, light     the world from afar, and its light; `survey` is for one with no far columns of its own
//! ```

mod attach;
pub(crate) mod audit;
mod block_data;
mod columns;
mod damage;
mod direct;
mod far;
pub(crate) mod feed;
mod light;
mod loading;
mod models;
mod notes;
mod recover;
pub(crate) mod saving;
mod survey;
mod transactions;
pub(crate) mod writes;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::Range,
    sync::Arc,
};

use self::{columns::Columns, feed::BuiltInReaders, notes::Notes, transactions::Transactions};
use crate::{
    BlockBox, BlockId, BlockPos, CHUNK_SIZE, Chunk, ChunkPos, Column, ColumnPos, Damage, Face,
    Generator, Registry, Snapshot, Store, Tints,
    edit::{feed::Feed, history::History},
    lod::Summaries,
    persist::{patches::Patches, progress::Progress},
    source::tints,
};

/// What lies beyond the bounds of a finite world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edges {
    /// Air: the world has outer faces, and can be built on from outside.
    #[default]
    Open,
    /// Something solid and unseen: outer faces are not made, and edits stop at the bounds.
    Closed,
}

/// Blocks at any coordinate within [`BlockBox::WORLD`].
///
/// A world with a [`Generator`] knows only the columns that have been loaded, and its queries say
/// so: not loaded is not air. Unless it is [pinned](World::pin), a loaded column may be dropped at
/// any time; edits are kept.
pub struct World {
    registry: Registry,
    generator: Option<Arc<dyn Generator>>,
    tints: Option<Arc<dyn Tints>>,
    bounds: Option<BlockBox>,
    edges: Edges,
    columns: Columns,
    notes: Notes,
    block_data: block_data::DataTable,
    /// Goes up with every change to blocks or notes.
    revision: u64,

    // What a write reaches: the feed, and if it is recorded, the history.
    feed: Feed,
    transactions: Transactions,
    history: History,

    // What follows the feed.
    readers: BuiltInReaders,
    summaries: Summaries,
    patches: Patches,
    /// Edited columns that no generator may make. Those are never loaded, so opening must read them.
    ungenerated: BTreeSet<ColumnPos>,

    store: Option<Arc<dyn Store>>,
    progress: Arc<Progress>,
    damage: BTreeMap<ColumnPos, Vec<Damage>>,
}

static NOTHING: Column = Column::EMPTY;

impl World {
    /// A world of air, all of it loaded.
    pub fn new(registry: Registry) -> Self {
        let mut feed = Feed::default();
        Self {
            registry,
            generator: None,
            tints: None,
            bounds: None,
            edges: Edges::Open,
            columns: Columns::default(),
            notes: Notes::default(),
            block_data: block_data::DataTable::default(),
            revision: 0,
            readers: BuiltInReaders::new(&mut feed),
            feed,
            transactions: Transactions::new(),
            history: History::new(Self::UNDO_BYTES),
            summaries: Summaries::default(),
            patches: Patches::default(),
            ungenerated: BTreeSet::new(),
            store: None,
            progress: Arc::default(),
            damage: BTreeMap::new(),
        }
    }

    /// A world whose blocks come from a generator. Nothing is loaded yet.
    pub fn generated(registry: Registry, generator: impl Generator + 'static) -> Self {
        let (bounds, tints) = (generator.bounds(), generator.tints());
        Self { generator: Some(Arc::new(generator)), tints, bounds, ..Self::new(registry) }
    }

    /// A finite world of ready-made chunks, whose blocks all lie within `bounds`.
    pub fn from_chunks(
        registry: Registry,
        bounds: BlockBox,
        chunks: impl IntoIterator<Item = (ChunkPos, Chunk)>,
    ) -> Self {
        let mut world = Self { bounds: Some(bounds), ..Self::new(registry) };
        for (pos, chunk) in chunks {
            if chunk.as_uniform() != Some(BlockId::AIR) && BlockBox::WORLD.contains(pos.origin()) {
                let column = world.columns.get_or_add(pos.column());
                column.generated.set_chunk(pos.y, chunk.clone());
                column.blocks.set_chunk(pos.y, chunk);
            }
        }
        world
    }

    /// Chooses what lies beyond the bounds. An endless world has no edges.
    #[must_use]
    pub fn with_edges(mut self, edges: Edges) -> Self {
        self.edges = edges;
        self
    }

    /// Gives the blocks that are [tinted by place](crate::Tint::ByPlace) their colours, in place of the
    /// generator's. Chunks that are meshed already keep the old ones until they are meshed again.
    pub fn set_tints(&mut self, tints: impl Tints + 'static) {
        self.tints = Some(Arc::new(tints));
    }

    /// The kinds of block.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The kinds of block, to add more.
    pub fn registry_mut(&mut self) -> &mut Registry {
        &mut self.registry
    }

    /// The source of the blocks, if there is one.
    pub fn generator(&self) -> Option<&Arc<dyn Generator>> {
        self.generator.as_ref()
    }

    /// The box that a finite world was made in. With open edges, edits may lie outside it.
    pub fn bounds(&self) -> Option<BlockBox> {
        self.bounds
    }

    /// The bounds of a finite world, grown to hold every edit.
    pub fn extent(&self) -> Option<BlockBox> {
        self.bounds.map(|bounds| bounds.union(self.feed.edited_box.unwrap_or(bounds)))
    }

    /// Replaces the generator by one that makes the same blocks, such as one whose far colours are
    /// those of a new block pack. In a world that has no generator, nothing happens.
    pub fn renew_generator(&mut self, generator: Arc<dyn Generator>) {
        self.generator = self.generator.take().and(Some(generator));
    }

    /// The bounds, if nothing can exist outside them.
    pub(crate) fn walls(&self) -> Option<BlockBox> {
        self.bounds.filter(|_| self.edges == Edges::Closed)
    }

    /// The box that edits must lie in.
    pub(crate) fn limits(&self) -> BlockBox {
        self.walls().unwrap_or(BlockBox::WORLD)
    }

    fn is_generated(&self, pos: ColumnPos) -> bool {
        self.generator.is_some()
            && BlockBox::WORLD.reaches(pos)
            && self.bounds.is_none_or(|bounds| bounds.reaches(pos))
    }

    /// A column, or `None` if it is not loaded.
    #[inline]
    pub fn column(&self, pos: ColumnPos) -> Option<&Column> {
        let loaded = self.columns.get(pos).map(|column| &column.blocks);
        loaded.or_else(|| (!self.is_generated(pos)).then_some(&NOTHING))
    }

    /// A column as it was before any edit, or `None` if it is not loaded.
    pub(crate) fn generated_column(&self, pos: ColumnPos) -> Option<&Column> {
        self.columns.get(pos).map(|column| &column.generated).or_else(|| self.column(pos))
    }

    /// The columns that are held in memory, in no particular order.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = ColumnPos> {
        self.columns.positions()
    }

    /// The chunks that are held in memory, in no particular order.
    pub fn chunks(&self) -> impl Iterator<Item = (ChunkPos, &Chunk)> {
        self.columns.iter().flat_map(|(pos, column)| {
            column.blocks.stored().map(move |y| (pos.chunk(y), column.blocks.chunk(y)))
        })
    }

    /// A chunk, or `None` if it is not loaded.
    pub fn chunk(&self, pos: ChunkPos) -> Option<&Chunk> {
        Some(self.column(pos.column())?.chunk(pos.y))
    }

    /// A block, or `None` if it is not loaded. A [damaged](World::damage_in) chunk gives its
    /// generated blocks.
    pub fn get(&self, pos: impl Into<BlockPos>) -> Option<BlockId> {
        let pos = pos.into();
        Some(self.chunk(pos.chunk())?.get(pos.local()))
    }

    /// One above the highest block at `x`, `z` that is not air. The outer `None` means that the
    /// column is not loaded, and the inner one that there is only air.
    pub fn height(&self, x: i32, z: i32) -> Option<Option<i32>> {
        let column = self.column(BlockPos::new(x, 0, z).chunk().column())?;
        let stored = column.stored();
        let filled = |&y: &i32| {
            let pos = BlockPos::new(x, y, z);
            column.chunk(pos.chunk().y).get(pos.local()) != BlockId::AIR
        };
        let heights = stored.start * CHUNK_SIZE - 1..stored.end * CHUNK_SIZE;
        Some(heights.rev().find(filled).map(|y| y + 1))
    }

    fn columns_around(&self, pos: ColumnPos) -> Option<[&Column; 9]> {
        let mut columns = [&NOTHING; 9];
        for (column, pos) in columns.iter_mut().zip(pos.with_neighbors()) {
            *column = self.column(pos)?;
        }
        Some(columns)
    }

    /// The heights of a column's chunks that may have faces, or `None` unless the column and the
    /// eight around it are loaded.
    pub fn surface(&self, pos: ColumnPos) -> Option<Range<i32>> {
        let around = self.columns_around(pos)?;
        let own = around[4].stored();
        if around[4].below() == BlockId::AIR {
            return Some(own);
        }
        // What fills the column under its stored chunks shows beside a lower neighbour.
        let bottoms = around.iter().filter(|column| !column.is_empty()).map(|c| c.stored().start);
        Some(bottoms.fold(own.start, i32::min) - 1..own.end)
    }

    /// A chunk and its neighbours as they are now, or `None` unless all of them are loaded.
    pub fn snapshot(&self, pos: ChunkPos) -> Option<Snapshot> {
        let around = self.columns_around(pos.column())?;
        let mut snapshot = Snapshot::new(&self.registry, |[x, y, z]| {
            around[(3 * z + x + 4) as usize].chunk(pos.y.saturating_add(y)).clone()
        });
        if let Some(tints) = self.tints.clone() {
            snapshot = snapshot.with_tints(move || tints::sample(&*tints, pos.column()));
        }
        if let Some(walls) = self.walls() {
            snapshot.walls = Face::ALL.map(|face| {
                let axis = face.axis();
                let corner = [walls.min(), walls.max()][face.index() % 2];
                (corner.chunk().to_array()[axis] == pos.to_array()[axis])
                    .then(|| corner.local().to_array()[axis])
            });
        }
        Some(snapshot)
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("bounds", &self.bounds)
            .field("columns", &self.columns().len())
            .finish_non_exhaustive()
    }
}
