//! Boxes for a physics engine.

mod merge;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use glam::{DVec3, IVec3, Vec3};

use self::merge::{LocalBox, Merger};
use crate::{
    BlockBox, ChangeSet, Chunk, ChunkPos, ColumnChange, ColumnPos, EditError, FeedDetail,
    FeedReader, World,
};

impl World {
    /// The [collision boxes](World::collision_boxes) of all the blocks in a region, merged into few. Each is its
    /// lowest and highest corner. Those of models may overlap, and reach into the block above. Closed edges are
    /// not among them. To keep boxes up to date, use [`Colliders`].
    ///
    /// # Errors
    /// If the region is too large or damaged, or not loaded. A fence at its edge needs the next column too.
    pub fn merged_boxes(&self, region: BlockBox) -> Result<Vec<[DVec3; 2]>, EditError> {
        Self::check_region(region)?;
        let mut merger = Merger::default();
        let mut boxes = Vec::new();
        for within in region.chunks().filter_map(|pos| region.intersection(pos.blocks())) {
            let origin = IVec3::from(within.min().chunk().origin()).as_dvec3();
            let local = boxes_within(self, within, &mut merger)?;
            boxes.extend(local.into_iter().map(|ends| ends.map(|end| origin + end.as_dvec3())));
        }
        Ok(boxes)
    }
}

/// Whether any of its blocks may depend on its neighbours, as a fence does.
fn has_joins(world: &World, chunk: &Chunk) -> bool {
    chunk.kinds().any(|block| world.registry().shape(block).joining_sides != 0)
}

/// `within` lies in one chunk.
fn boxes_within(
    world: &World,
    within: BlockBox,
    merger: &mut Merger,
) -> Result<Vec<LocalBox>, EditError> {
    let pos = within.min().chunk();
    let chunk = world.chunk(pos).ok_or(EditError::NotLoaded(within))?;
    if let Some(damage) = world.damage_at(pos) {
        return Err(EditError::Damaged(damage.clone()));
    }
    if has_joins(world, chunk) && within.grown(1).columns().any(|pos| world.column(pos).is_none()) {
        return Err(EditError::NotLoaded(within.grown(1)));
    }
    Ok(merger.boxes(world, chunk, within))
}

/// Keeps the [merged boxes](World::merged_boxes) of the chunks that a host's bodies are near, wherever the
/// camera is. It follows the change feed, and makes a chunk's boxes again only when they may have changed.
///
/// ```
/// use cuesta_world::{BlockBox, BlockId, Colliders, Registry, World};
///
/// let mut world = World::new(Registry::standard());
/// world.fill(BlockBox::new([0, 0, 0], [15, 3, 15]), BlockId(3))?;
///
/// let mut colliders = Colliders::new();
/// let near_the_ball = BlockBox::new([4, 0, 4], [12, 12, 12]);
/// for chunk in colliders.update(&mut world, &[near_the_ball])? {
///     // Replace the physics engine's collider for this chunk, at `chunk.origin()`.
///     assert_eq!(colliders.boxes(chunk).len(), 1);
/// }
/// # Ok::<(), cuesta_world::EditError>(())
/// ```
#[derive(Default)]
pub struct Colliders {
    reader: Option<FeedReader>,
    chunks: BTreeMap<ChunkPos, KeptChunk>,
    merger: Merger,
}

struct KeptChunk {
    boxes: Vec<LocalBox>,
    has_joins: bool,
    is_stale: bool,
}

impl Colliders {
    /// The most chunks that one update may want.
    pub const MAX_CHUNKS: usize = 1 << 16;

    /// It meets its world at the first update. After a registry has been given other shapes, make a new one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps the chunks that the regions reach, and drops all others. Returns each chunk whose
    /// [boxes](Colliders::boxes) have changed, in order. It [loads](World::load_temporarily) what it needs.
    ///
    /// # Errors
    /// If a region is not within the world, there are too many chunks, or one is damaged or cannot be loaded.
    /// The boxes are then as they were.
    pub fn update(
        &mut self,
        world: &mut World,
        regions: &[BlockBox],
    ) -> Result<Vec<ChunkPos>, EditError> {
        let wanted = chunks_of(regions)?;
        self.follow(world);
        let mut made = Vec::new();
        for &pos in wanted.iter().filter(|pos| self.chunks.get(pos).is_none_or(|it| it.is_stale)) {
            made.push((pos, KeptChunk::new(world, pos, &mut self.merger)?));
        }

        let dropped = self.chunks.extract_if(.., |pos, _| !wanted.contains(pos));
        let mut changed: Vec<ChunkPos> =
            dropped.filter(|(_, old)| !old.boxes.is_empty()).map(|(pos, _)| pos).collect();
        for (pos, new) in made {
            if self.boxes(pos) != new.boxes {
                changed.push(pos);
            }
            self.chunks.insert(pos, new);
        }
        changed.sort_unstable();
        Ok(changed)
    }

    /// A chunk's boxes, each as its lowest and highest corner from the chunk's [origin](ChunkPos::origin). One
    /// that is not kept has none.
    pub fn boxes(&self, chunk: ChunkPos) -> &[[Vec3; 2]] {
        self.chunks.get(&chunk).map_or(&[], |kept| &kept.boxes)
    }

    fn follow(&mut self, world: &mut World) {
        match self.reader.as_ref().and_then(|reader| world.read_changes(reader)) {
            // A store that has been attached may have edits anywhere.
            Some(changes) if !changes.is_far_reset => self.mark_stale(&changes),
            _ => {
                self.reader = Some(world.subscribe(FeedDetail::Regions));
                self.chunks.values_mut().for_each(|kept| kept.is_stale = true);
            }
        }
    }

    fn mark_stale(&mut self, changes: &ChangeSet) {
        for change in &changes.chunks {
            for pos in change.region.grown(1).chunks() {
                if let Some(kept) = self.chunks.get_mut(&pos) {
                    kept.is_stale |= pos == change.pos || kept.has_joins;
                }
            }
        }
        let replaced =
            changes.columns.iter().filter(|(_, change)| *change == ColumnChange::Replaced);
        let reached: BTreeSet<ColumnPos> =
            replaced.flat_map(|(pos, _)| pos.with_neighbors()).collect();
        if !reached.is_empty() {
            for (pos, kept) in &mut self.chunks {
                kept.is_stale |= reached.contains(&pos.column());
            }
        }
    }
}

fn chunks_of(regions: &[BlockBox]) -> Result<BTreeSet<ChunkPos>, EditError> {
    let mut chunks = BTreeSet::new();
    for &region in regions {
        World::check_region(region)?;
        chunks.extend(region.chunks());
        if chunks.len() > Colliders::MAX_CHUNKS {
            return Err(EditError::TooManyChunks(Colliders::MAX_CHUNKS));
        }
    }
    Ok(chunks)
}

impl KeptChunk {
    fn new(world: &mut World, pos: ChunkPos, merger: &mut Merger) -> Result<Self, EditError> {
        world.drop_surplus_columns();
        world.load_temporarily(pos.column())?;
        let has_joins = world.chunk(pos).is_some_and(|chunk| has_joins(world, chunk));
        if has_joins {
            pos.column()
                .with_neighbors()
                .into_iter()
                .try_for_each(|pos| world.load_temporarily(pos))?;
        }
        Ok(Self { boxes: boxes_within(world, pos.blocks(), merger)?, has_joins, is_stale: false })
    }
}

impl fmt::Debug for Colliders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Colliders").field("chunks", &self.chunks.len()).finish_non_exhaustive()
    }
}
