//! Builds the tiles that swaps are waiting for, and keeps them until they are shown.

use std::collections::BTreeSet;

use cuesta_mesher::{Batch, MeshId, Priority};
use cuesta_world::{
    ChangeSet, ColumnPos, TilePos, World,
    internal::{ChunkView, Region, SheetView},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    columns::{Columns, Life},
    plan::Swap,
    scene::Scene,
    surveys::Surveys,
    workers::{BuiltTile, Task, TileSource, Workers},
};
use crate::quadtree::Node;

/// The nodes that the quadtree wants.
pub(super) type Wanted = FxHashMap<TilePos, Node>;

#[derive(Debug, Default)]
pub(super) struct TileBuilder {
    is_smooth: bool,
    /// If far tiles are made from chunks.
    pub(super) surveys: Option<Surveys>,
    built: FxHashMap<TilePos, BuiltTile>,
    built_bytes: usize,
    /// Tiles whose summaries have changed since their last job began.
    stale: BTreeSet<TilePos>,
    /// New meshes for tiles that are shown.
    pub(super) rebuilt: Vec<(TilePos, BuiltTile)>,
    /// Whether jobs are wanted, but there is no memory to start any.
    pub(super) is_starved: bool,
}

impl TileBuilder {
    pub(super) fn new(is_smooth: bool, surveys: Option<Surveys>) -> Self {
        Self { is_smooth, surveys, ..Self::default() }
    }

    /// The column of real chunks that shows a tile, if one does.
    pub(super) fn column_of(&self, tile: TilePos) -> Option<ColumnPos> {
        tile.column().filter(|_| !self.is_smooth)
    }

    pub(super) fn bytes(&self) -> usize {
        self.built_bytes
    }

    pub(super) fn pending(&self) -> usize {
        self.stale.len()
            + usize::from(self.surveys.as_ref().and_then(Surveys::next_refresh).is_some())
    }

    pub(super) fn take_result(&mut self, task: Task, built: BuiltTile) {
        match task {
            Task::Build(tile) => {
                self.built_bytes += built.bytes();
                self.built.insert(tile, built);
            }
            Task::Rebuild(tile) => self.rebuilt.push((tile, built)),
            _ => {}
        }
    }

    pub(super) fn mark_stale(&mut self, tile: TilePos) {
        self.stale.insert(tile);
    }

    /// Takes note of the tiles, shown or on their way, whose summaries or chunks have changed.
    pub(super) fn follow(
        &mut self,
        world: &World,
        changes: &ChangeSet,
        scene: &Scene,
        workers: &Workers,
    ) {
        self.stale.append(&mut changes.far_tiles());
        if let Some(surveys) = &mut self.surveys {
            for blocks in surveys.follow(world, changes, workers) {
                self.stale.extend(SheetView::tiles_showing(blocks));
                self.stale.extend(blocks.grown(1).columns().map(TilePos::from));
            }
        }
        if changes.is_far_reset {
            self.stale.extend(scene.tiles().chain(self.built.keys().copied()));
            self.stale.extend(workers.jobs.keys().filter_map(|task| match task {
                Task::Build(tile) => Some(*tile),
                _ => None,
            }));
        }
        self.stale.retain(|&tile| {
            scene.contains(tile)
                || self.built.contains_key(&tile)
                || workers.jobs.contains(&Task::Build(tile))
        });
    }

    /// Builds stale tiles again. One that is on its way is shown first, so that constant editing cannot
    /// hold it up.
    pub(super) fn rebuild_stale(
        &mut self,
        world: &mut World,
        scene: &Scene,
        wanted: &Wanted,
        workers: &mut Workers,
    ) {
        let mut stale = std::mem::take(&mut self.stale);
        stale.retain(|&tile| {
            let task = Task::Rebuild(tile);
            let is_busy = self.surveys.as_ref().is_some_and(|surveys| surveys.is_busy(workers));
            let can_start = scene.contains(tile) && workers.can_start(task) && !is_busy;
            !(can_start
                && self.try_to_build(world, task, wanted, Priority::at_distance(0.0), workers))
        });
        self.stale = stale;
    }

    /// Starts a tile's job, or else the reading of what it needs. Returns whether the job has started.
    fn try_to_build(
        &mut self,
        world: &mut World,
        task: Task,
        wanted: &Wanted,
        priority: Priority,
        workers: &mut Workers,
    ) -> bool {
        let (Task::Build(tile) | Task::Rebuild(tile)) = task else { return false };
        let source = match (&mut self.surveys, tile.column()) {
            (None, _) => Some(TileSource::Generator(world.far_view(tile).map(Box::new))),
            (Some(_), Some(pos)) => {
                ChunkView::new(world, pos).map(|it| TileSource::Chunks(Box::new(it)))
            }
            (Some(surveys), None) => {
                let finest = |region| finest_level_near(region, wanted);
                let sheets = surveys.gather(world, tile, &finest, priority, workers);
                sheets.map(|it| TileSource::Chunks(Box::new(it)))
            }
        };
        source.map(|source| workers.build(source, task, self.is_smooth, priority)).is_some()
    }

    /// Starts jobs for the most urgent swaps. One that needs more memory starts only within `room`.
    pub(super) fn start_jobs(
        &mut self,
        world: &mut World,
        swaps: &[Swap],
        wanted: &Wanted,
        room: usize,
        columns: &mut Columns,
        workers: &mut Workers,
    ) {
        let enough = workers.jobs.len() + workers.jobs_per_update();
        let mut lacks_memory = false;
        for (swap, tile) in
            swaps.iter().flat_map(|swap| swap.add.iter().map(move |&tile| (swap, tile)))
        {
            if !workers.has_room() || workers.jobs.len() >= enough {
                break;
            }
            // A tile that frees memory may run over the budget, but only a few at once.
            let room = if swap.frees_memory() { room.max(4 * workers.bytes_per_job) } else { room };
            let priority = Priority::at_distance(swap.urgency);
            let unmeshed =
                self.column_of(tile).filter(|&pos| columns.life(pos) < Some(Life::Meshing));
            let around = unmeshed.into_iter().flat_map(ColumnPos::with_neighbors);
            let build = Some(Task::Build(tile)).filter(|_| !self.built.contains_key(&tile));
            let mut is_waiting = false;
            for task in around.map(Task::Load).chain(build) {
                if matches!(task, Task::Load(pos) if world.column(pos).is_some())
                    || !workers.can_start(task)
                {
                    continue;
                }
                if (workers.jobs.len() + 1).saturating_mul(workers.bytes_per_job) > room {
                    lacks_memory = true;
                } else if let Task::Load(pos) = task {
                    columns.start_loading(world, pos, priority, workers);
                } else if self.try_to_build(world, task, wanted, priority, workers) {
                    self.stale.remove(&tile);
                } else {
                    is_waiting = true;
                }
            }
            if let Some(pos) = unmeshed {
                columns.start_meshing(world, pos);
            }
            if is_waiting && self.surveys.as_ref().is_some_and(|surveys| surveys.is_busy(workers)) {
                break;
            }
        }
        self.is_starved = lacks_memory && workers.jobs.is_empty();
        self.surveys.iter_mut().for_each(Surveys::end_round);
    }

    /// Cancels and drops the tiles that are not among those to come.
    pub(super) fn keep_only(&mut self, coming: &FxHashSet<TilePos>, workers: &mut Workers) {
        workers.jobs.retain(|task| !matches!(task, Task::Build(tile) if !coming.contains(tile)));
        for (_, built) in self.built.extract_if(|tile, _| !coming.contains(tile)) {
            self.built_bytes -= built.bytes();
        }
    }

    pub(super) fn is_ready(&self, tile: TilePos, columns: &Columns) -> bool {
        // An edit may have given a meshed column a new chunk to wait for.
        let is_meshed =
            |pos| columns.life(pos) == Some(Life::Meshed) && columns.remesher().is_meshed(pos);
        self.built.contains_key(&tile) && self.column_of(tile).is_none_or(is_meshed)
    }

    /// Makes a swap whose tiles are all ready. The batch has every mesh and seam that changes with it.
    pub(super) fn swap(
        &mut self,
        swap: &Swap,
        scene: &mut Scene,
        columns: &mut Columns,
        workers: &mut Workers,
    ) -> Batch {
        let mut batch = Batch::default();
        for &tile in &swap.remove {
            Self::hide(tile, scene, workers, &mut batch);
            if let Some(pos) = tile.column() {
                columns.release(pos, &mut batch);
            }
        }
        for &tile in &swap.add {
            let built = self.built.remove(&tile).unwrap_or_default();
            self.built_bytes -= built.bytes();
            scene.insert(tile, built, &mut batch);
            if let Some(pos) = self.column_of(tile) {
                columns.show(pos, &mut batch);
            }
        }
        scene.seal_around(&swap.add, &mut batch);
        batch
    }

    pub(super) fn hide(tile: TilePos, scene: &mut Scene, workers: &mut Workers, batch: &mut Batch) {
        if scene.remove(tile) {
            batch.remove.extend([MeshId::Tile(tile), MeshId::Seam(tile)]);
            workers.jobs.cancel(&Task::Rebuild(tile));
        }
    }
}

/// The finest level of the leaves in a region and round it. Reading it once for all of them saves reading it again.
fn finest_level_near(region: Region, wanted: &Wanted) -> u8 {
    let level_at = |index: i32| {
        let tile = TilePos::new(2, region.x + index % 3 - 1, region.z + index / 3 - 1);
        match wanted.get(&tile) {
            Some(Node::Split) => Some(1),
            Some(Node::Leaf) => Some(2),
            None => tile.ancestors().find(|it| wanted.contains_key(it)).map(TilePos::level),
        }
    };
    (0..9).filter_map(level_at).min().unwrap_or(TilePos::MAX_LEVEL)
}
