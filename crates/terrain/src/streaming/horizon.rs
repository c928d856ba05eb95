//! Keeps the tiles on screen following the quadtree, with no hole and no overlap in any frame.

use std::time::{Duration, Instant};

use cuesta_mesher::Batch;
use cuesta_world::{
    BlockBox, ChangeSet, ColumnPos, TilePos, World,
    glam::{DVec2, DVec3, Vec3Swizzles},
    internal::edited_box,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    FarCache, Lens, TerrainOptions,
    budget::Budget,
    columns::{Columns, News},
    plan::{self, Swap},
    scene::Scene,
    sight::{Probe, Sight, has_far},
    surveys::Surveys,
    tiles::{TileBuilder, Wanted},
    viewers::Viewers,
    workers::{BuiltTile, Workers},
};
use crate::{Quadtree, quadtree::Node};

/// An update that has taken this long, inline jobs aside, leaves the rest to the next.
const UPDATE_TIME: Duration = Duration::from_micros(250);
/// Building goes on for this many updates in a row, while swaps keep being ready.
const BUILD_TURNS: u8 = 8;

/// The costly steps of following the viewers. An update does one, so that none is long.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    /// Find the tiles that are wanted.
    Walk,
    /// Find the swaps from what is shown to that.
    Plan,
    /// Drop what no swap and no shown tile needs.
    Tidy,
    /// Start jobs and make swaps. Other phases do so only with time to spare.
    Build { turns_left: u8 },
}

#[derive(Debug)]
pub(super) struct Horizon {
    tree: Quadtree,
    pub(super) budget: Budget,
    pub(super) scene: Scene,
    pub(super) builder: TileBuilder,
    /// Where the viewers were at the last walk, and the nodes that it found.
    viewers: Viewers,
    wanted: Wanted,
    /// If detail goes by size on screen.
    sight: Option<Sight>,
    swaps: Vec<Swap>,
    /// Whether `wanted` or the scene has changed since `swaps` was made.
    needs_plan: bool,
    /// Whether no column that is not needed was left to be dropped later.
    is_tidy: bool,
    /// The phase of the update that is under way, and of the next.
    phase: Phase,
    next_phase: Phase,
    /// What is left of this update's time for making swaps.
    time_for_swaps: Duration,
}

impl Horizon {
    pub(super) fn new(tree: Quadtree, world: &World, options: &TerrainOptions) -> Self {
        let budget = Budget::new(options.memory, options.detail, has_far(world));
        Self::with_parts(tree, budget, TileBuilder::new(options.smooth && has_far(world), None))
    }

    /// One whose far tiles are made from chunks. A quarter of the budget is for their sheets.
    pub(super) fn from_chunks(
        world: &World,
        options: &TerrainOptions,
        cache: Option<FarCache>,
    ) -> Self {
        let surveys = Surveys::new(options.memory / 4, cache);
        let budget = Budget::new(options.memory - options.memory / 4, options.detail, true);
        Self::with_parts(
            options.tree_from_chunks(extent(world)),
            budget,
            TileBuilder::new(false, Some(surveys)),
        )
    }

    fn with_parts(tree: Quadtree, budget: Budget, builder: TileBuilder) -> Self {
        Self {
            tree,
            budget,
            scene: Scene::default(),
            builder,
            sight: None,
            viewers: Viewers::default(),
            wanted: FxHashMap::default(),
            swaps: Vec::new(),
            needs_plan: false,
            is_tidy: true,
            phase: Phase::Walk,
            next_phase: Phase::Walk,
            time_for_swaps: Duration::ZERO,
        }
    }

    /// Takes over columns of chunks that are on show already. They get their rims as soon as can be.
    pub(super) fn adopt(
        &mut self,
        shown: Vec<ColumnPos>,
        columns: &mut Columns,
        batch: &mut Batch,
    ) {
        (self.needs_plan, self.is_tidy) = (true, false);
        for pos in shown {
            // A tree has no root over what is outside its bounds, but chunks that are there are empty.
            if self.tree.bounds.intersection(pos.blocks()).is_none() {
                columns.release(pos, batch);
            } else {
                self.scene.insert(pos.into(), BuiltTile::default(), batch);
                self.builder.mark_stale(pos.into());
            }
        }
    }

    pub(super) fn set_lens(&mut self, lens: Option<Lens>) {
        match (&mut self.sight, lens) {
            (None, None) => return,
            (Some(sight), Some(lens)) if sight.lens.is_like(&lens) => return,
            (Some(sight), Some(lens)) => sight.lens = lens,
            _ => self.sight = lens.map(Sight::new),
        }
        let detail = self.tree.detail;
        self.budget.set_full_detail(lens.map_or(detail, |lens| lens.detail(detail)));
        self.viewers.forget();
    }

    pub(super) fn take_probe(&mut self, tile: TilePos, probe: Probe) {
        if let Some(sight) = &mut self.sight {
            sight.insert(tile, probe);
            if !sight.is_waiting() {
                self.viewers.forget();
            }
        }
    }

    /// The memory of the tiles, shown or waiting.
    pub(super) fn bytes(&self) -> usize {
        self.scene.bytes() + self.builder.bytes()
    }

    pub(super) fn pending(&self) -> usize {
        self.swaps.len()
            + self.builder.pending()
            + usize::from(self.sight.as_ref().is_some_and(Sight::is_waiting))
    }

    /// Reacts to what has happened to the world.
    pub(super) fn follow_world(
        &mut self,
        world: &mut World,
        changes: &ChangeSet,
        news: &News,
        workers: &mut Workers,
        batch: &mut Batch,
    ) {
        self.needs_plan |= news.needs_review;
        // Tiles whose chunks the host has unloaded go, to be built again.
        for &column in &news.lost {
            TileBuilder::hide(column.into(), &mut self.scene, workers, batch);
            self.swaps.clear();
        }
        // An edit may have gone past the edge of the land.
        if let Some(extent) = extent(world).filter(|&extent| extent != self.tree.bounds) {
            self.tree.bounds = extent;
            self.viewers.forget();
        }
        self.builder.follow(world, changes, &self.scene, workers);
        self.builder.rebuild_stale(world, &self.scene, &self.wanted, workers);
    }

    /// Does the next phase, and starts jobs. `start` is when the update began.
    pub(super) fn follow_viewers(
        &mut self,
        world: &mut World,
        eyes: &[DVec3],
        columns: &mut Columns,
        workers: &mut Workers,
        start: Instant,
    ) {
        let viewers: Vec<DVec2> = eyes.iter().map(|eye| eye.xz()).collect();
        self.phase = self.next_phase;
        self.next_phase = match self.phase {
            Phase::Walk => self.walk(world, eyes, &viewers, columns),
            Phase::Plan => self.plan(&viewers),
            Phase::Tidy => self.tidy(world, columns, workers),
            Phase::Build { turns_left: 0 } => Phase::Walk,
            Phase::Build { turns_left } => Phase::Build { turns_left: turns_left - 1 },
        };
        self.sight.iter().for_each(|sight| sight.start_probes(world, workers));
        // The workers have several frames of jobs, so a slow phase may put the next ones off.
        if self.is_building() || start.elapsed() < UPDATE_TIME {
            let used = self.bytes() + columns.bytes();
            if let Some(surveys) = &mut self.builder.surveys {
                // A world that has just outgrown the budget leaves less than their share.
                let share = self.budget.limit() / 3;
                surveys.limit = share.saturating_sub(used.saturating_sub(self.budget.limit()));
            }
            let room = self.budget.room(used);
            self.builder.start_jobs(world, &self.swaps, &self.wanted, room, columns, workers);
        }
        let time = if self.is_building() { UPDATE_TIME * 3 / 2 } else { UPDATE_TIME };
        self.time_for_swaps = time.saturating_sub(start.elapsed());
    }

    fn is_building(&self) -> bool {
        matches!(self.phase, Phase::Build { .. })
    }

    /// Walks the tree if the viewers or the detail have moved. Returns the next phase.
    fn walk(
        &mut self,
        world: &World,
        eyes: &[DVec3],
        viewers: &[DVec2],
        columns: &Columns,
    ) -> Phase {
        let used = self.bytes() + columns.bytes();
        // Memory that is about to be freed is no reason to lower the detail.
        let detail_has_changed =
            self.is_tidy && self.budget.steer(used, &self.swaps, self.builder.is_starved);
        if detail_has_changed || self.sight.as_ref().is_some_and(|it| it.has_risen_or_fallen(eyes))
        {
            self.viewers.forget();
        }
        if self.viewers.move_to(viewers) {
            self.sight.iter_mut().for_each(|sight| sight.begin_walk(eyes));
            let wanted = self.find_wanted(world, viewers);
            // With nothing on show yet, it is quicker to wait than to build the coarse tiles too.
            if self.scene.len() > 0 || !self.sight.as_ref().is_some_and(Sight::is_waiting) {
                self.needs_plan |= wanted != self.wanted;
                self.wanted = wanted;
            }
        }
        if self.needs_plan {
            Phase::Plan
        } else if self.swaps.is_empty() {
            Phase::Walk
        } else {
            Phase::Build { turns_left: BUILD_TURNS }
        }
    }

    fn find_wanted(&mut self, world: &World, viewers: &[DVec2]) -> Wanted {
        let mut tree = self.tree;
        tree.detail = self.budget.detail();
        tree.finest = tree.finest.max(self.budget.finest());
        let before = |tile| self.wanted.get(&tile).copied();
        // A node stays as it was until its heights are known.
        let as_before = |tile| if before(tile) == Some(Node::Split) { 0.0 } else { f64::INFINITY };
        let mut seems = |tile| {
            Some(self.sight.as_mut()?.distance(world, tile).unwrap_or_else(|| as_before(tile)))
        };
        let mut wanted = FxHashMap::with_capacity_and_hasher(self.wanted.len(), Default::default());
        tree.walk(viewers, &before, &mut seems, &mut |tile, node| _ = wanted.insert(tile, node));
        wanted
    }

    fn plan(&mut self, viewers: &[DVec2]) -> Phase {
        self.swaps = plan::swaps(
            &self.tree,
            viewers,
            &self.wanted,
            &self.scene,
            self.builder.surveys.is_some(),
        );
        self.needs_plan = false;
        Phase::Tidy
    }

    fn tidy(&mut self, world: &mut World, columns: &mut Columns, workers: &mut Workers) -> Phase {
        let coming: FxHashSet<TilePos> =
            self.swaps.iter().flat_map(|swap| &swap.add).copied().collect();
        self.builder.keep_only(&coming, workers);
        columns.release_unless(|pos| coming.contains(&pos.into()));

        let is_near = |pos: ColumnPos| {
            let tile = TilePos::from(pos);
            self.builder.column_of(tile).is_some()
                && (self.scene.contains(tile) || coming.contains(&tile))
        };
        // A column is needed by its neighbours too. Most that are needed are near themselves.
        let is_needed =
            |pos: ColumnPos| is_near(pos) || pos.with_neighbors().into_iter().any(is_near);
        let more_are_left = columns.drop_unless(world, workers, is_needed);
        self.needs_plan |= more_are_left;
        self.is_tidy = !more_are_left;
        Phase::Build { turns_left: BUILD_TURNS }
    }

    /// Shows the tiles that were built again, and makes the swaps that are ready while there is time.
    pub(super) fn show_ready_tiles(
        &mut self,
        columns: &mut Columns,
        workers: &mut Workers,
        batches: &mut Vec<Batch>,
    ) {
        let rebuilt = self.scene.refresh(self.builder.rebuilt.drain(..));
        if !rebuilt.is_empty() {
            batches.push(rebuilt);
        }

        let start = Instant::now();
        let planned = self.swaps.len();
        // A turn to build makes at least one swap, however slow the machine.
        let mut has_time = self.is_building() || !self.time_for_swaps.is_zero();
        self.swaps.retain(|swap| {
            let is_ready =
                has_time && swap.add.iter().all(|&tile| self.builder.is_ready(tile, columns));
            if is_ready {
                batches.push(self.builder.swap(swap, &mut self.scene, columns, workers));
                has_time = start.elapsed() <= self.time_for_swaps;
            }
            !is_ready
        });

        if self.swaps.len() < planned {
            // A swap may open the way to another, or leave chunks that can now be dropped.
            self.needs_plan = true;
        } else if self.is_building() {
            self.next_phase = Phase::Walk;
        }
    }

    /// Whether the next update has work to do even if no job has ended.
    pub(super) fn has_more(&self) -> bool {
        // Only a walk can find that all is done, and only a turn to build that jobs must end first.
        let can_rest =
            if self.swaps.is_empty() { self.phase == Phase::Walk } else { self.is_building() };
        self.needs_plan || !self.viewers.are_known() || self.budget.is_moving() || !can_rest
    }
}

/// The box round all that a finite world has.
fn extent(world: &World) -> Option<BlockBox> {
    let of_edits = || edited_box(world).unwrap_or(BlockBox::new([0; 3], [0; 3]));
    world.extent().or_else(|| world.generator().is_none().then(of_edits))
}
