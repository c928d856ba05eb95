//! Keeps the meshes of a changing world up to date.

use std::time::Duration;

use cuesta_world::{ChunkPos, ColumnPos, Snapshot, World, glam::DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Batch, JobPanic, Jobs, Mesh, MeshOptions, Pool, Priority, Ticket};

/// Loading uses at most half of these, so an edit always finds room.
const MAX_JOBS: usize = 512;

/// Meshes every column of a world whose neighbours are loaded, and again after every edit.
///
/// All the chunks that an edit touches change in one [`Batch`], so no frame shows a gap between
/// them.
///
/// ```
/// use cuesta_mesher::{MeshOptions, Pool, Remesher};
/// use cuesta_world::{BlockId, Registry, World};
///
/// let mut world = World::new(Registry::standard());
/// let mut remesher = Remesher::new(&Pool::new(1)?, MeshOptions::new());
/// world.set([5, 5, 5], BlockId(1))?;
///
/// // A game calls `update` once a frame. This waits for the workers instead.
/// let batches = remesher.finish(&mut world)?;
/// assert_eq!(batches.last().unwrap().insert[0].1.faces(), 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Remesher {
    pool: Pool,
    options: MeshOptions,
    inline_budget: Duration,
    jobs: Jobs<ChunkPos, Mesh>,
    started: bool,
    /// The columns being kept meshed, with the heights of every chunk that was given a job.
    shown: FxHashMap<ColumnPos, FxHashSet<i32>>,
    /// Shown columns that have not had their first jobs yet.
    waiting: Vec<ColumnPos>,
    /// Chunks edited since the wave began. However often, each is meshed once, in the next wave.
    dirty: FxHashSet<ChunkPos>,
    wave: Wave,
    ready: Vec<Batch>,
}

/// Edited chunks, all as they were at one moment, on their way to becoming one batch.
#[derive(Debug, Default)]
struct Wave {
    unsent: Vec<(ChunkPos, Snapshot)>,
    running: FxHashMap<ChunkPos, Ticket>,
    batch: Batch,
}

impl Wave {
    fn is_done(&self) -> bool {
        self.unsent.is_empty() && self.running.is_empty()
    }
}

impl Remesher {
    /// A remesher for one world, which it meets at its first update.
    pub fn new(pool: &Pool, options: MeshOptions) -> Self {
        Self {
            pool: pool.clone(),
            options,
            inline_budget: Duration::from_millis(4),
            jobs: Jobs::new(pool, MAX_JOBS),
            started: false,
            shown: FxHashMap::default(),
            waiting: Vec::new(),
            dirty: FxHashSet::default(),
            wave: Wave::default(),
            ready: Vec::new(),
        }
    }

    /// How long an update may spend running jobs itself when the pool has no workers. The default
    /// is 4 ms.
    #[must_use]
    pub fn with_inline_budget(mut self, budget: Duration) -> Self {
        self.inline_budget = budget;
        self
    }

    /// Starts jobs for what has changed, edits first and then what is nearest to `focus`, and
    /// returns the batches that are ready. It never waits for a worker.
    ///
    /// # Errors
    /// If a job panicked. Nothing else is lost: the next update goes on.
    pub fn update(
        &mut self,
        world: &mut World,
        focus: impl Into<DVec3>,
    ) -> Result<Vec<Batch>, JobPanic> {
        self.follow(world);
        self.collect()?;
        self.submit_edits(world);
        self.submit_loads(world, focus.into());
        if self.pool.workers() == 0 {
            self.pool.run_jobs(self.inline_budget);
            self.collect()?;
        }
        Ok(std::mem::take(&mut self.ready))
    }

    /// Updates until nothing is left to do, and returns every batch.
    ///
    /// # Errors
    /// If a job panicked. The batches so far come with the next update.
    pub fn finish(&mut self, world: &mut World) -> Result<Vec<Batch>, JobPanic> {
        loop {
            self.ready = self.update(world, DVec3::ZERO)?;
            if self.pending() == 0 {
                return Ok(std::mem::take(&mut self.ready));
            }
            self.wait();
        }
    }

    /// Blocks until a job has ended, if there is any, so that the next update has work to do.
    pub fn wait(&self) {
        self.jobs.wait_until_ready();
    }

    /// How many chunks and columns the last update left to be meshed.
    pub fn pending(&self) -> usize {
        self.waiting.len() + self.dirty.len() + self.wave.unsent.len() + self.jobs.len()
    }

    /// How many columns are kept meshed.
    pub fn columns(&self) -> usize {
        self.shown.len()
    }

    fn follow(&mut self, world: &mut World) {
        let mut changes = world.take_changes();
        if !std::mem::replace(&mut self.started, true) {
            changes.columns.extend(world.columns());
        }
        for column in changes.columns.iter().flat_map(|column| column.with_neighbors()) {
            match world.surface(column) {
                Some(heights) if heights.is_empty() => {}
                Some(_) if self.shown.contains_key(&column) => {}
                Some(_) => self.show(column),
                None => self.hide(column),
            }
        }
        for chunk in changes.chunks {
            if world.surface(chunk.column()).is_some() {
                // Whatever else a column has that was not shown, it is only what edits put there.
                self.shown.entry(chunk.column()).or_default();
                self.dirty.insert(chunk);
            }
        }
    }

    fn show(&mut self, column: ColumnPos) {
        self.shown.insert(column, FxHashSet::default());
        self.waiting.push(column);
    }

    fn hide(&mut self, column: ColumnPos) {
        let Some(heights) = self.shown.remove(&column) else { return };
        let mut batch = Batch::default();
        for pos in heights.into_iter().map(|y| column.chunk(y)) {
            self.jobs.cancel(&pos);
            self.wave.running.remove(&pos);
            batch.remove.push(pos);
        }
        self.waiting.retain(|&other| other != column);
        self.dirty.retain(|pos| pos.column() != column);
        self.wave.unsent.retain(|(pos, _)| pos.column() != column);
        self.wave.batch.insert.retain(|(pos, _)| pos.column() != column);
        self.wave.batch.remove.retain(|pos| pos.column() != column);
        self.ready.push(batch);
    }

    fn submit(&mut self, pos: ChunkPos, priority: Priority, snapshot: Snapshot) -> Option<Ticket> {
        self.shown.get_mut(&pos.column())?.insert(pos.y);
        self.jobs.submit_mesh(pos, priority, snapshot, self.options).ok()
    }

    fn submit_edits(&mut self, world: &World) {
        if self.wave.is_done() {
            let snapshot = |pos| Some((pos, world.snapshot(pos)?));
            self.wave.unsent.extend(self.dirty.drain().filter_map(snapshot));
        }
        while !self.jobs.is_full()
            && let Some((pos, snapshot)) = self.wave.unsent.pop()
        {
            if let Some(ticket) = self.submit(pos, Priority::EDIT, snapshot) {
                self.wave.running.insert(pos, ticket);
            }
        }
    }

    fn submit_loads(&mut self, world: &World, focus: DVec3) {
        if self.jobs.len() < MAX_JOBS / 4 {
            // Nearest last, where they are taken from.
            self.waiting
                .sort_by_cached_key(|c| std::cmp::Reverse((c.distance_to(focus) as u64, *c)));
            while self.jobs.len() < MAX_JOBS / 2
                && let Some(column) = self.waiting.pop()
            {
                let priority = Priority::at_distance(column.distance_to(focus));
                for pos in world.surface(column).into_iter().flatten().map(|y| column.chunk(y)) {
                    let ticket = world.snapshot(pos).and_then(|s| self.submit(pos, priority, s));
                    // A column can be taller than the queue is long. The rest go with the edits.
                    if ticket.is_none() {
                        self.dirty.insert(pos);
                    }
                }
            }
        }
    }

    fn collect(&mut self) -> Result<(), JobPanic> {
        while let Some(job) = self.jobs.poll() {
            let in_wave =
                self.wave.running.get(&job.key).is_some_and(|&ticket| job.ticket >= ticket);
            if in_wave {
                self.wave.running.remove(&job.key);
                self.wave.batch.set(job.key, job.result?);
            } else {
                let mut batch = Batch::default();
                batch.set(job.key, job.result?);
                self.ready.push(batch);
            }
        }
        if self.wave.is_done() && !self.wave.batch.is_empty() {
            self.ready.push(std::mem::take(&mut self.wave.batch));
        }
        Ok(())
    }
}
