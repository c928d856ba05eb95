//! Streams a world round its viewers. [`Terrain::update`] lists the steps.
//!
//! ```text
//! columns       the life of each column of chunks, from wanted to shown
//! workers       the jobs on the pool
//! summaries     when edits are summarised for the far tiles
//! horizon       the usual mode, which follows a quadtree
//!   plan          the swaps from what is shown to what is wanted
//!   tiles         builds the tiles that those swaps need
//!   scene         what is shown, and its seams
//!   budget        lowers the detail when all this outgrows its memory
//!   surveys       the far columns of a world that has only chunks, with their `cache` on disk
//!   sight         how far away each tile seems through a `lens`
//! in_full       the mode that shows all of a small world as chunks
//! blocks_only   the mode that meshes nothing
//! ```

mod blocks_only;
mod budget;
mod cache;
mod columns;
mod horizon;
mod in_full;
mod lens;
mod options;
mod plan;
mod scene;
mod sight;
mod summaries;
mod surveys;
mod tiles;
mod viewers;
mod workers;

use std::time::Instant;

use cuesta_mesher::{Batch, Pool, Priority, Remesher};
use cuesta_world::{
    BlockBox, ChangeSet, ColumnPos, FeedDetail, FeedReader, LoadedColumn, StoreError, World,
    glam::{DVec2, DVec3, Vec3Swizzles},
};

use self::{
    blocks_only::BlocksOnly,
    columns::{Columns, Life},
    horizon::Horizon,
    in_full::InFull,
    options::Drawing,
    sight::Probe,
    summaries::SummarySchedule,
    surveys::Surveys,
    workers::{BuiltTile, Made, Task, Workers},
};
pub use self::{cache::FarCache, lens::Lens, options::TerrainOptions};
use crate::TerrainError;

/// Streams a world round its viewers: real chunks near by, and ever wider columns to the horizon.
///
/// A finite world that has no [`FarGenerator`](cuesta_world::FarGenerator) is shown in full if it fits
/// the budget, and otherwise gets far tiles that are made from its chunks. Columns that are
/// [pinned](World::pin) are loaded too, wherever they are.
#[derive(Debug)]
pub struct Terrain {
    mode: Mode,
    columns: Columns,
    workers: Workers,
    summaries: SummarySchedule,
    reader: Option<FeedReader>,
    /// Batches that have not been handed out. They outlast an update that fails.
    ready: Vec<Batch>,
    options: TerrainOptions,
    lens: Option<Lens>,
    cache: Option<FarCache>,
    /// Whether the last update left work that needs no job to end first.
    has_more: bool,
}

/// Which columns are wanted, and what is drawn.
#[derive(Debug)]
enum Mode {
    /// The leaves of a quadtree round the viewers.
    Horizon(Box<Horizon>),
    /// All of a finite world, as chunks.
    InFull(InFull),
    BlocksOnly(BlocksOnly),
}

/// What a [`Terrain`] holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainStats {
    /// The tiles that are shown, near and far. Each is 64×64 columns.
    pub tiles: usize,
    /// The split factor, as the memory budget allows it. A [lens](Terrain::set_lens) scales it.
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
    /// If an option is outside its range, or a finite world with no far columns has more ground than a
    /// square of 131,072 blocks, and no [radius](TerrainOptions::far_from_chunks) is given.
    pub fn new(world: &World, pool: &Pool, options: TerrainOptions) -> Result<Self, TerrainError> {
        let cache = FarCache::of_user();
        let mode = match options.block_radius()? {
            Some(radius) => Mode::BlocksOnly(BlocksOnly::new(radius)),
            None => match options.drawing(world)? {
                Drawing::Tree(tree) => Mode::Horizon(Box::new(Horizon::new(tree, world, &options))),
                Drawing::FromChunks => {
                    Mode::Horizon(Box::new(Horizon::from_chunks(world, &options, cache.clone())))
                }
                Drawing::InFull => Mode::InFull(InFull::default()),
            },
        };
        let remesher = match mode {
            Mode::InFull(_) => Remesher::new(pool, options.meshing),
            _ => Remesher::on_request(pool, options.meshing),
        };
        let remesher = remesher.with_light(options.light).with_inline_budget(options.inline_budget);
        Ok(Self {
            mode,
            columns: Columns::new(remesher),
            workers: Workers::new(pool, options.meshing),
            summaries: SummarySchedule::default(),
            reader: None,
            ready: Vec::new(),
            options,
            lens: None,
            cache,
            has_more: true,
        })
    }

    /// Chooses detail by size on screen, or with `None`, by level distance alone, as at first. Call it
    /// whenever the camera changes; every frame will do.
    ///
    /// The [detail](TerrainOptions::detail) is then that of a picture 720 pixels high through 60°, and goes
    /// with the picture's height. A viewer's height over the land counts as distance. A lens under 60° also
    /// sharpens what the first viewer looks at.
    pub fn set_lens(&mut self, lens: Option<Lens>) {
        self.lens = lens;
        if let Mode::Horizon(horizon) = &mut self.mode {
            horizon.set_lens(lens);
            self.has_more |= horizon.has_more();
        }
    }

    /// Says where far tiles that are made from chunks are kept between runs, or with `None`, that they are
    /// not. The default is `cuesta/far` in the user's cache folder, up to 1 GiB.
    pub fn set_cache(&mut self, cache: Option<FarCache>) {
        self.surveys().into_iter().for_each(|surveys| surveys.cache.clone_from(&cache));
        self.cache = cache;
    }

    fn surveys(&mut self) -> Option<&mut Surveys> {
        let Mode::Horizon(horizon) = &mut self.mode else { return None };
        horizon.builder.surveys.as_mut()
    }

    /// Follows the viewers and the world's edits, and returns the batches that are ready. It never
    /// waits for a worker. To freeze the tree, keep passing the same viewers.
    ///
    /// # Errors
    /// If a job panicked, whose tile is then left empty. Or if the world's store or its source has
    /// failed for now: what is shown stays, and what failed is tried again twice a second. Either way
    /// nothing else is lost, and the next update goes on. A source that is only late is no error.
    pub fn update(
        &mut self,
        world: &mut World,
        viewers: &[impl Into<DVec3> + Copy],
    ) -> Result<Vec<Batch>, TerrainError> {
        let start = Instant::now();
        // Chunks are meshed in the order of their distance from the first viewer.
        let focus = viewers.first().map_or(DVec3::ZERO, |&viewer| viewer.into());
        let viewers: Vec<DVec3> = viewers.iter().map(|&viewer| viewer.into()).collect();
        // If an error ends this update early, the next one has work to do.
        self.has_more = true;

        // Columns that have just been inserted are learnt of from the feed, so that is read in any case.
        let collected = self.collect_finished_jobs(world);
        self.follow_world(world, focus);
        collected?;

        self.workers.end_waits(start);
        self.switch_to_far_tiles_if_too_large(world);
        self.follow_viewers(world, &viewers, start);
        self.columns.load_wanted(world, &mut self.workers, |pos| match &self.mode {
            Mode::InFull(in_full) if !world.is_pinned(pos) => in_full.priority(pos, focus),
            _ => Priority::at_distance(0.0),
        });
        self.summaries.start_job_if_due(world, &mut self.workers);

        // Edits to chunks go out first, since a swap may take those chunks away.
        let remeshed = self.columns.update_meshes(world, focus)?;
        self.ready.extend(remeshed);
        self.switch_to_far_tiles_if_too_large(world);
        self.show_ready_tiles();
        Ok(std::mem::take(&mut self.ready))
    }

    /// What is on show stays until far tiles replace it.
    fn switch_to_far_tiles_if_too_large(&mut self, world: &mut World) {
        if let Mode::InFull(in_full) = &mut self.mode
            && in_full.is_too_large(world, &self.columns, self.options.memory)
        {
            let mut horizon = Horizon::from_chunks(world, &self.options, self.cache.clone());
            horizon.set_lens(self.lens);
            let mut batch = Batch::default();
            let shown = self.columns.switch_to_requests(world, &mut batch);
            horizon.adopt(shown, &mut self.columns, &mut batch);
            self.ready.push(batch);
            self.mode = Mode::Horizon(Box::new(horizon));
        }
    }

    fn collect_finished_jobs(&mut self, world: &mut World) -> Result<(), TerrainError> {
        while let Some(job) = self.workers.poll() {
            let made = job.result.inspect_err(|_| self.give_up(world, job.key))?;
            if let Err(error) = made.and_then(|made| self.take_result(world, job.key, made)) {
                self.try_again_later(job.key);
                if self.workers.back_off(job.key, &error) {
                    return Err(error.into());
                }
            }
        }
        Ok(())
    }

    fn take_result(&mut self, world: &mut World, task: Task, made: Made) -> Result<(), StoreError> {
        match (made, &mut self.mode) {
            (Made::Column(column), _) => world.try_insert(column)?,
            (Made::Tile(built), Mode::Horizon(horizon)) => horizon.builder.take_result(task, built),
            (Made::Probe(probe), Mode::Horizon(horizon)) => {
                if let Task::Probe(tile) = task {
                    horizon.take_probe(tile, probe);
                }
            }
            (Made::Sheets(mut surveyed), _) => {
                surveyed.report_damage(world);
                if let (Task::Survey(region), Some(surveys)) = (task, self.surveys()) {
                    surveys.insert(region, surveyed.sheets);
                }
            }
            (Made::Tile(_) | Made::Probe(_), _) => {}
            (Made::Summaries(summaries, took), _) => {
                world.insert_summaries(summaries);
                self.summaries.finished(took);
            }
        }
        Ok(())
    }

    /// What has panicked is left empty, so that it is not tried again in every frame.
    fn give_up(&mut self, world: &mut World, task: Task) {
        match (task, &mut self.mode) {
            (Task::Load(pos), _) => {
                world.insert(LoadedColumn::failed(pos, StoreError::new("loading them panicked")));
            }
            (Task::Build(_), Mode::Horizon(horizon)) => {
                horizon.builder.take_result(task, BuiltTile::default());
            }
            (Task::Probe(tile), Mode::Horizon(horizon)) => horizon.take_probe(tile, Probe::empty()),
            (Task::Survey(region), _) => {
                self.surveys().into_iter().for_each(|it| it.insert(region, Vec::new()))
            }
            (Task::Summarize, _) => self.summaries.panicked(world),
            _ => {}
        }
    }

    fn try_again_later(&mut self, task: Task) {
        match (task, &mut self.mode) {
            (Task::Load(pos), _) => self.columns.load_failed(pos),
            (Task::Rebuild(tile), Mode::Horizon(horizon)) => horizon.builder.mark_stale(tile),
            (Task::Survey(_), _) => self.surveys().into_iter().for_each(Surveys::failed),
            // Whatever asked for the others still does.
            _ => {}
        }
    }

    /// Reads the change feed, and passes on what it means for the columns and the tiles.
    fn follow_world(&mut self, world: &mut World, focus: DVec3) {
        let changes = self.read_changes(world, focus);
        let mut batch = Batch::default();
        let news = self.columns.follow(world, &changes, &mut batch);
        match &mut self.mode {
            Mode::Horizon(horizon) => {
                horizon.follow_world(world, &changes, &news, &mut self.workers, &mut batch);
            }
            Mode::InFull(_) => {
                changes.columns.iter().for_each(|&(pos, _)| self.columns.want(world, pos));
            }
            Mode::BlocksOnly(blocks) if news.needs_review => blocks.review(),
            Mode::BlocksOnly(_) => {}
        }
        if !batch.is_empty() {
            self.ready.push(batch);
        }
    }

    fn read_changes(&mut self, world: &mut World, focus: DVec3) -> ChangeSet {
        if let Some(changes) = self.reader.as_ref().and_then(|reader| world.read_changes(reader)) {
            return changes;
        }
        // This is the first update.
        if let Mode::InFull(in_full) = &mut self.mode {
            in_full.want_all(world, &mut self.columns, focus);
        }
        let reader = self.reader.insert(world.subscribe(FeedDetail::Regions));
        world.read_changes(reader).unwrap_or_default()
    }

    /// Works out what is wanted round the viewers, starts jobs for it, and drops the rest. With a
    /// horizon, each update does one phase of that, within a time that counts from `start`.
    fn follow_viewers(&mut self, world: &mut World, viewers: &[DVec3], start: Instant) {
        let Self { columns, workers, .. } = self;
        match &mut self.mode {
            Mode::Horizon(horizon) => {
                horizon.follow_viewers(world, viewers, columns, workers, start)
            }
            Mode::BlocksOnly(blocks) => {
                let viewers: Vec<DVec2> = viewers.iter().map(|viewer| viewer.xz()).collect();
                blocks.follow_viewers(world, &viewers, columns, workers);
            }
            Mode::InFull(_) => {}
        }
    }

    fn show_ready_tiles(&mut self) {
        self.has_more = match &mut self.mode {
            Mode::Horizon(horizon) => {
                horizon.show_ready_tiles(&mut self.columns, &mut self.workers, &mut self.ready);
                horizon.has_more()
            }
            Mode::BlocksOnly(blocks) => blocks.has_more(),
            Mode::InFull(_) => false,
        };
    }

    /// Whether the last update left nothing to do.
    pub fn is_settled(&self) -> bool {
        !self.has_more && self.stats().pending == 0
    }

    /// Whether a box is loaded as real chunks, and their meshes have been handed out: "can I spawn
    /// here yet?" Any part of it outside a finite world is ready. When only blocks are streamed, being
    /// loaded is enough.
    pub fn is_ready(&self, world: &World, region: BlockBox) -> bool {
        let bounds = world.bounds().unwrap_or(BlockBox::WORLD);
        let flat =
            |b: BlockBox| BlockBox::new([b.min().x, 0, b.min().z], [b.max().x, 0, b.max().z]);
        let is_meshed = |column| self.columns.remesher().is_meshed(column);
        let is_shown = |column: ColumnPos| match self.mode {
            Mode::Horizon(_) => self.columns.life(column) == Some(Life::Shown) && is_meshed(column),
            Mode::InFull(_) => {
                world.surface(column).is_some_and(|it| it.is_empty() || is_meshed(column))
            }
            Mode::BlocksOnly(_) => world.column(column).is_some(),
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
        if self.has_more {
            return;
        }
        let remesher = self.columns.remesher();
        // A player's edit overtakes the other jobs, so it must not wait for one of them to end.
        if !self.workers.jobs.is_empty() && !remesher.is_meshing_edits() {
            self.workers.jobs.wait_until_ready();
        } else if remesher.pending() > 0 {
            remesher.wait();
        } else if let Some(end) = self.next_timer() {
            std::thread::sleep(end.saturating_duration_since(Instant::now()));
        }
    }

    /// When something that is only waiting for its time is due.
    fn next_timer(&self) -> Option<Instant> {
        let refresh = match &self.mode {
            Mode::Horizon(horizon) => {
                horizon.builder.surveys.as_ref().and_then(Surveys::next_refresh)
            }
            _ => None,
        };
        self.workers.next_try().or(self.summaries.resting_until()).or(refresh)
    }

    /// What it holds.
    pub fn stats(&self) -> TerrainStats {
        let jobs = self.workers.jobs.len() + usize::from(self.summaries.is_due());
        let mut stats = TerrainStats {
            tiles: self.columns.remesher().columns(),
            detail: self.options.detail,
            bytes: self.columns.bytes(),
            pending: self.columns.pending() + jobs,
            tiles_built: 0,
        };
        if let Mode::Horizon(horizon) = &self.mode {
            stats.tiles = horizon.scene.len();
            stats.detail = horizon.budget.detail();
            stats.bytes +=
                horizon.bytes() + horizon.builder.surveys.as_ref().map_or(0, Surveys::bytes);
            stats.pending += horizon.pending();
            stats.tiles_built = horizon.scene.added;
        }
        stats
    }
}
