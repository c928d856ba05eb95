//! Keeps the tiles on screen following the quadtree, with no hole and no overlap in any frame.
//!
//! ```text
//! quadtree   what is wanted         a pure function of the viewers
//! plan       the swaps from what is shown to that
//! builder    the tiles that those swaps need, made on the pool
//! scene      what is shown; a swap and its seams become one batch
//! budget     lowers the detail when all this outgrows its memory
//! ```

mod budget;
mod builder;
mod options;
mod plan;
mod scene;

use std::time::{Duration, Instant};

use cuesta_mesher::{Batch, Pool};
use cuesta_world::{
    BlockBox, ColumnPos, TilePos, World,
    glam::{DVec2, DVec3, Vec3Swizzles},
};
use rustc_hash::FxHashMap;

pub use self::options::TerrainOptions;
use self::{budget::Budget, builder::Builder, plan::Swap, scene::Scene};
use crate::{Quadtree, TerrainError, quadtree::Node};

/// An update that has taken this long, inline jobs aside, leaves the rest to the next.
const UPDATE_TIME: Duration = Duration::from_micros(250);
/// Building goes on for this many updates in a row, while swaps keep being ready.
const BUILD_TURNS: u8 = 8;
/// How far a viewer may move before the tree is walked again.
const STALE_AFTER: f64 = 4.0;

/// Streams a world round its viewers: real chunks near by, and ever wider columns to the horizon.
///
/// A finite world that has no [`FarGenerator`](cuesta_world::FarGenerator) is shown in full.
#[derive(Debug)]
pub struct Terrain {
    /// `None` for a world that is shown in full.
    tree: Option<Quadtree>,
    budget: Budget,
    builder: Builder,
    scene: Scene,
    /// Where the viewers were at the last walk, and the nodes that it found.
    viewers: Option<Vec<DVec2>>,
    wanted: FxHashMap<TilePos, Node>,
    swaps: Vec<Swap>,
    /// Whether `wanted` or the scene has changed since `swaps` was made.
    needs_plan: bool,
    next_chore: Chore,
    /// Whether the last update left work that needs no job to end first.
    has_more: bool,
}

/// The costly steps of following the viewers. An update does one, and builds only with time to spare.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Chore {
    Walk,
    Plan,
    Tidy,
    /// Start jobs and make swaps, for at most this many more updates before the next walk.
    Build(u8),
}

/// What a [`Terrain`] holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainStats {
    /// The tiles that are shown, near and far. Each is 64×64 columns.
    pub tiles: usize,
    /// The split factor, as the memory budget allows it.
    pub detail: f64,
    /// The loaded chunks, and the meshes that are waiting or were handed out and not removed.
    pub bytes: usize,
    /// The swaps and jobs that are left, for a progress bar.
    pub pending: usize,
    /// The tiles that have been shown since the start.
    pub tiles_built: u64,
}

impl Terrain {
    /// The most columns of chunks in a world that is shown in full, or in a region that is loaded at
    /// once: a square of 16,384 blocks.
    pub const MAX_COLUMNS: u64 = 1 << 16;

    /// Streaming for one world, on a pool.
    ///
    /// # Errors
    /// If an option is outside its range, or a world that must be shown in full is too wide.
    pub fn new(world: &World, pool: &Pool, options: TerrainOptions) -> Result<Self, TerrainError> {
        let tree = options.quadtree(world)?;
        Ok(Self {
            tree,
            budget: Budget::new(
                options.memory,
                options.detail,
                world.generator().is_some_and(|generator| generator.far().is_some()),
            ),
            builder: Builder::new(world, pool, &options, tree.is_none()),
            scene: Scene::default(),
            viewers: None,
            wanted: FxHashMap::default(),
            swaps: Vec::new(),
            needs_plan: false,
            next_chore: Chore::Walk,
            has_more: true,
        })
    }

    /// Follows the viewers and the world's edits, and returns the batches that are ready. It never
    /// waits for a worker. To freeze the tree, keep passing the same viewers.
    ///
    /// # Errors
    /// If a job panicked, whose tile is then left empty. Or if the world's store has failed for now:
    /// what is shown stays, and the rest is tried again twice a second. Either way nothing else is
    /// lost, and the next update goes on.
    pub fn update(
        &mut self,
        world: &mut World,
        viewers: &[impl Into<DVec3> + Copy],
    ) -> Result<Vec<Batch>, TerrainError> {
        let start = Instant::now();
        let focus = viewers.first().map_or(DVec3::ZERO, |&viewer| viewer.into());
        let viewers: Vec<DVec2> = viewers.iter().map(|&viewer| viewer.into().xz()).collect();
        // If a panic ends this update early, the next one has work to do.
        self.has_more = true;
        self.builder.collect(world)?;
        // An edit may have loaded columns that nobody needs, or gone past the edge of the land.
        self.needs_plan |= self.builder.refresh(world, &self.scene) && self.tree.is_some();
        if let Some((tree, extent)) = self.tree.as_mut().zip(world.extent())
            && std::mem::replace(&mut tree.bounds, extent) != extent
        {
            self.viewers = None;
        }
        let chore = self.next_chore;
        let builds = matches!(chore, Chore::Build(_));
        if let Some(tree) = self.tree {
            self.next_chore = match chore {
                Chore::Walk if self.walk(tree, &viewers) || self.needs_plan => Chore::Plan,
                Chore::Walk if !self.swaps.is_empty() => Chore::Build(BUILD_TURNS),
                Chore::Walk | Chore::Build(0) => Chore::Walk,
                Chore::Build(turns) => Chore::Build(turns - 1),
                Chore::Plan => {
                    self.swaps = plan::swaps(&tree, &viewers, &self.wanted, &self.scene);
                    self.needs_plan = false;
                    Chore::Tidy
                }
                Chore::Tidy => {
                    self.needs_plan |= self.builder.keep_only(world, &self.swaps, &self.scene);
                    Chore::Build(BUILD_TURNS)
                }
            };
            // The workers have several frames of jobs, so a slow chore may put the next ones off.
            if builds || start.elapsed() < UPDATE_TIME {
                let bytes = self.bytes();
                self.builder.start(world, &self.swaps, self.budget.room(bytes));
            }
        } else {
            self.builder.load_all(world);
        }

        let time_left = if builds { UPDATE_TIME + UPDATE_TIME / 2 } else { UPDATE_TIME }
            .saturating_sub(start.elapsed());

        // Edits to chunks come first, since a swap may take those chunks away.
        let meshed = self.builder.remesher.columns();
        let mut batches = self.builder.remesher.update(world, focus)?;
        if !batches.is_empty() {
            self.builder.count_chunks(world);
        }
        let renewed = self.scene.refresh(self.builder.refreshed.drain(..));
        batches.extend((!renewed.is_empty()).then_some(renewed));
        if self.tree.is_some() && self.builder.remesher.columns() < meshed {
            // The host has unloaded chunks that were shown. Their tiles go, to be built again.
            let is_lost = |tile: &TilePos| {
                tile.column().is_some_and(|column| world.surface(column).is_none())
            };
            let remove = self.scene.occupied(0).filter(is_lost).collect();
            batches.push(
                self.scene.swap(&Swap { remove, add: Vec::new(), urgency: 0.0 }, &mut self.builder),
            );
            self.swaps.clear();
            self.needs_plan = true;
        }
        let (start, planned) = (Instant::now(), self.swaps.len());
        // A turn to build makes at least one swap, however slow the machine.
        let mut out_of_time = time_left.is_zero() && !builds;
        self.swaps.retain(|swap| {
            if out_of_time || !swap.add.iter().all(|&tile| self.builder.is_built(tile)) {
                return true;
            }
            batches.push(self.scene.swap(swap, &mut self.builder));
            out_of_time = start.elapsed() > time_left;
            false
        });
        // A swap may open the way to another, or leave chunks that can now be dropped.
        self.needs_plan |= self.swaps.len() < planned;
        if builds && self.swaps.len() == planned {
            self.next_chore = Chore::Walk;
        }
        // Only a walk can find that all is done, and only a turn to build that jobs must end first.
        let can_rest = if self.swaps.is_empty() { chore == Chore::Walk } else { builds };
        self.has_more = self.needs_plan
            || (self.tree.is_some() && self.viewers.is_none())
            || self.budget.is_moving()
            || !can_rest;
        Ok(batches)
    }

    /// Walks the tree if the viewers or the detail have moved. Returns whether it has changed.
    fn walk(&mut self, mut tree: Quadtree, viewers: &[DVec2]) -> bool {
        let is_near = |old: &Vec<DVec2>| {
            old.len() == viewers.len()
                && old
                    .iter()
                    .zip(viewers)
                    .all(|(a, b)| a.distance(*b) < STALE_AFTER || !a.is_finite() && !b.is_finite())
        };
        let detail_changed =
            self.budget.steer(self.bytes(), &self.swaps, self.builder.is_starved());
        if !detail_changed && self.viewers.as_ref().is_some_and(is_near) {
            return false;
        }
        (tree.detail, tree.finest) = (self.budget.detail(), tree.finest.max(self.budget.finest()));
        let mut wanted = FxHashMap::with_capacity_and_hasher(self.wanted.len(), Default::default());
        tree.walk(viewers, &|tile| self.wanted.get(&tile).copied(), &mut |tile, node| {
            wanted.insert(tile, node);
        });
        let changed = wanted != self.wanted;
        (self.wanted, self.viewers) = (wanted, Some(viewers.to_vec()));
        self.needs_plan |= changed;
        changed
    }

    fn bytes(&self) -> usize {
        self.scene.bytes() + self.builder.bytes()
    }

    /// Whether the last update left nothing to do.
    pub fn is_settled(&self) -> bool {
        !self.has_more && self.stats().pending == 0
    }

    /// Whether a box is loaded as real chunks, and their meshes have been handed out: "can I spawn
    /// here yet?" Any part of it outside a finite world is ready.
    pub fn is_ready(&self, world: &World, region: BlockBox) -> bool {
        let bounds = world.bounds().unwrap_or(BlockBox::WORLD);
        let flat =
            |b: BlockBox| BlockBox::new([b.min().x, 0, b.min().z], [b.max().x, 0, b.max().z]);
        let is_shown = |column: ColumnPos| match self.tree {
            Some(_) => {
                self.scene.contains(column.into()) && self.builder.remesher.is_meshed(column)
            }
            None => world.surface(column).is_some_and(|heights| {
                heights.is_empty() || self.builder.remesher.is_meshed(column)
            }),
        };
        if world.generator().is_none() {
            // It may have no bounds, but there is only air outside the columns that it holds.
            let is_inside =
                |column: &ColumnPos| flat(region).intersection(column.blocks()).is_some();
            return world.columns().filter(is_inside).all(is_shown);
        }
        flat(region).intersection(flat(bounds)).is_none_or(|inside| inside.columns().all(is_shown))
    }

    /// Blocks until the next update has work to do, if any is on its way.
    pub fn wait(&self) {
        if !self.has_more {
            self.builder.wait();
        }
    }

    /// What it holds.
    pub fn stats(&self) -> TerrainStats {
        TerrainStats {
            tiles: if self.tree.is_some() {
                self.scene.len()
            } else {
                self.builder.remesher.columns()
            },
            detail: self.budget.detail(),
            bytes: self.bytes(),
            pending: self.swaps.len() + self.builder.pending(),
            tiles_built: self.scene.added,
        }
    }
}
