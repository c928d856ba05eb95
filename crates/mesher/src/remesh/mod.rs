//! Keeps the meshes of a changing world up to date, as a reader of its change feed.
//!
//! ```text
//! changes     what the feed makes stale
//! wave        edited chunks, meshed together so that they change in one batch
//! chunk_job   the work on one chunk
//! column      what has been made so far, and which result is the newest
//! shade       when soft shade must be looked at again
//! ```

mod changes;
mod chunk_job;
mod column;
mod shade;
mod wave;

use std::{cmp::Reverse, time::Duration};

use cuesta_world::{ChunkPos, ColumnPos, FeedReader, World, glam::DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use self::{
    chunk_job::{ChunkJob, Input, Made, NewMesh, Stale},
    column::MeshedColumn,
    shade::ShadeWatch,
    wave::Waves,
};
use crate::{Batch, JobPanic, Jobs, MeshOptions, Pool, Priority};

const MAX_JOBS: usize = 384;
/// First meshes and direct writes each get only some of those, so a player's edit finds room.
const MAX_FIRST_JOBS: usize = 128;
const MAX_DIRECT_JOBS: usize = 96;

/// Why a chunk is being meshed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Reason {
    /// Its column has just been taken on.
    First,
    /// A recorded edit, which a player is waiting to see.
    Recorded,
    /// A direct write, or a column that was replaced.
    Direct,
}

/// Meshes every column of a world whose neighbours are loaded, and again after every edit.
///
/// All the chunks that an edit touches change in one [`Batch`], so no frame shows a gap between
/// them. Recorded edits go ahead of [direct](World::set_direct) writes, and never wait for those.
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
/// assert_eq!(batches[0].insert[0].1.as_blocks().unwrap().faces(), 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Remesher {
    pool: Pool,
    options: MeshOptions,
    inline_budget: Duration,
    is_lit: bool,
    /// Whether it takes every column that it can, or only those that it is asked to hold.
    takes_all: bool,
    reader: Option<FeedReader>,
    jobs: Jobs<(ChunkPos, Reason), Made>,
    /// That of the last snapshot.
    version: u64,
    columns: FxHashMap<ColumnPos, MeshedColumn>,
    /// Columns that have not had their first jobs yet.
    waiting: FxHashSet<ColumnPos>,
    recorded: Waves,
    direct: Waves,
    shade: ShadeWatch,
    /// Held columns that are not fully meshed yet.
    unfinished: FxHashSet<ColumnPos>,
    ready: Vec<Batch>,
    bytes: usize,
}

impl Remesher {
    /// A remesher for one world, which it meets at its first update.
    pub fn new(pool: &Pool, options: MeshOptions) -> Self {
        Self {
            pool: pool.clone(),
            options,
            inline_budget: Duration::from_millis(4),
            is_lit: false,
            takes_all: true,
            reader: None,
            jobs: Jobs::new(pool, MAX_JOBS),
            version: 0,
            columns: FxHashMap::default(),
            waiting: FxHashSet::default(),
            recorded: Waves::default(),
            direct: Waves::default(),
            shade: ShadeWatch::default(),
            unfinished: FxHashSet::default(),
            ready: Vec::new(),
            bytes: 0,
        }
    }

    /// A remesher of only the columns that it is told to [`hold`](Self::hold), for a streamer that
    /// swaps them with other meshes.
    pub fn on_request(pool: &Pool, options: MeshOptions) -> Self {
        Self { takes_all: false, ..Self::new(pool, options) }
    }

    /// From now on it is one that works [on request](Self::on_request). Returns the columns that are
    /// fully meshed and handed out, which it goes on with, and adds the removal of the rest to a batch.
    pub fn switch_to_requests(&mut self, batch: &mut Batch) -> Vec<ColumnPos> {
        self.takes_all = false;
        let is_shown = |&pos: &ColumnPos| self.is_meshed(pos) && !self.columns[&pos].is_held();
        let (shown, rest): (Vec<_>, Vec<_>) = self.columns.keys().copied().partition(is_shown);
        rest.into_iter().for_each(|pos| self.release(pos, batch));
        shown
    }

    /// Whether chunks are lit too. By default they are not, and all is as bright as under the sky.
    #[must_use]
    pub fn with_light(mut self, is_lit: bool) -> Self {
        self.is_lit = is_lit;
        self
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
        let focus = focus.into();
        let is_first = self.reader.is_none();
        let changes = self.read_changes(world);
        self.follow_columns(world, &changes);
        if is_first && self.takes_all && world.generator().is_none() {
            self.mesh_waiting_as_one_edit(world);
        }
        self.follow_writes(world, &changes, Reason::Recorded);
        let collected = self.collect();
        // The workers can start on a player's edit while the rest is being worked out.
        self.advance_wave(world, Reason::Recorded, focus);
        self.follow_writes(world, &changes, Reason::Direct);
        self.shade.end_update();
        collected?;
        for pos in self.shade.take_due(world, &self.columns) {
            self.direct.next.entry(pos).or_default();
        }
        self.advance_wave(world, Reason::Direct, focus);
        self.start_columns(world, focus);
        self.shade.end_update();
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

    /// Whether a recorded edit has jobs on the pool. They are the first that a worker will take.
    pub fn is_meshing_edits(&self) -> bool {
        !self.recorded.running.is_empty()
    }

    /// Blocks until a job has ended, if there is any, so that the next update has work to do.
    pub fn wait(&self) {
        self.jobs.wait_until_ready();
    }

    /// How many chunks and columns the last update left to be meshed.
    pub fn pending(&self) -> usize {
        let edited = self.recorded.waiting() + self.direct.waiting();
        self.waiting.len() + edited + self.jobs.len() + usize::from(self.shade.has_news())
    }

    /// How many columns are kept meshed.
    pub fn columns(&self) -> usize {
        self.columns.len()
    }

    /// The size of their meshes, held or handed out.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether every chunk of a column has been meshed at least once.
    pub fn is_meshed(&self, column: ColumnPos) -> bool {
        !self.waiting.contains(&column)
            && self.columns.get(&column).is_some_and(MeshedColumn::is_meshed)
    }

    /// Starts meshing a column, and keeps its meshes back until it is [revealed](Self::reveal). It is
    /// forgotten if it or a neighbour is not loaded. A column that is being meshed already is left as it is.
    pub fn hold(&mut self, column: ColumnPos) {
        if !self.columns.contains_key(&column) {
            self.take_on(column, MeshedColumn::held());
            self.unfinished.insert(column);
        }
    }

    /// The held columns that have been fully meshed since the last call.
    pub fn take_meshed(&mut self) -> Vec<ColumnPos> {
        let meshed: Vec<_> =
            self.unfinished.iter().copied().filter(|&pos| self.is_meshed(pos)).collect();
        for pos in &meshed {
            self.unfinished.remove(pos);
        }
        meshed
    }

    /// Adds a held column's meshes to a batch. Its later ones come from updates.
    pub fn reveal(&mut self, column: ColumnPos, batch: &mut Batch) {
        if let Some(meshed) = self.columns.get_mut(&column) {
            meshed.reveal(column, batch);
        }
    }

    /// Stops meshing a column, and adds the removal of its meshes to a batch.
    pub fn release(&mut self, column: ColumnPos, batch: &mut Batch) {
        let Some(meshed) = self.columns.remove(&column) else { return };
        meshed.remove(column, batch);
        self.bytes -= meshed.bytes();
        for y in meshed.heights() {
            for reason in [Reason::First, Reason::Recorded, Reason::Direct] {
                self.jobs.cancel(&(column.chunk(y), reason));
            }
        }
        self.waiting.remove(&column);
        self.unfinished.remove(&column);
        self.recorded.forget(column);
        self.direct.forget(column);
        self.shade.forget(column);
    }

    fn take_on(&mut self, pos: ColumnPos, column: MeshedColumn) {
        self.columns.insert(pos, column);
        self.waiting.insert(pos);
    }

    fn forget(&mut self, column: ColumnPos) {
        let mut batch = Batch::default();
        self.release(column, &mut batch);
        self.hand_out(batch);
    }

    fn hand_out(&mut self, batch: Batch) {
        if !batch.is_empty() {
            self.ready.push(batch);
        }
    }

    /// The waves for a kind of edit. First meshes come in none.
    fn waves(&mut self, reason: Reason) -> &mut Waves {
        if reason == Reason::Recorded { &mut self.recorded } else { &mut self.direct }
    }

    /// Takes a snapshot of a chunk.
    fn new_job(
        &mut self,
        world: &World,
        pos: ChunkPos,
        stale: Stale,
        reason: Reason,
    ) -> Option<ChunkJob> {
        let column = self.columns.get_mut(&pos.column())?;
        let input = Input::take(world, pos, self.is_lit.then_some(&mut self.shade))?;
        if let Input::Lit(snapshot) = &input
            && column.will_light(pos.y, snapshot)
            && reason != Reason::First
        {
            self.shade.air_has_changed(pos.column());
        }
        self.version += 1;
        Some(column.job(pos.y, input, stale, self.version))
    }

    /// The set of jobs must not be full.
    fn submit(&mut self, pos: ChunkPos, job: ChunkJob, reason: Reason, focus: DVec3) {
        let priority = match reason {
            Reason::Recorded => Priority::EDIT,
            Reason::First | Reason::Direct => {
                Priority::at_distance(pos.column().distance_to(focus))
            }
        };
        let options = self.options;
        let submitted =
            self.jobs.submit((pos, reason), priority, move |mesher| job.run(mesher, options));
        debug_assert!(submitted.is_ok());
    }

    /// Begins the next wave if the last is complete, and submits as many of its jobs as there is room for.
    fn advance_wave(&mut self, world: &World, reason: Reason, focus: DVec3) {
        if self.waves(reason).is_complete() {
            for (pos, stale) in std::mem::take(&mut self.waves(reason).next) {
                if let Some(job) = self.new_job(world, pos, stale, reason) {
                    self.waves(reason).unsent.push((pos, job));
                }
            }
        }
        let most = if reason == Reason::Direct { MAX_DIRECT_JOBS } else { MAX_JOBS };
        while !self.jobs.is_full()
            && self.waves(reason).running.len() < most
            && let Some((pos, job)) = self.waves(reason).unsent.pop()
        {
            self.waves(reason).running.insert(pos);
            self.submit(pos, job, reason, focus);
        }
    }

    /// Gives the nearest waiting columns their first jobs.
    fn start_columns(&mut self, world: &World, focus: DVec3) {
        let first_jobs =
            |it: &Self| it.jobs.len() - it.recorded.running.len() - it.direct.running.len();
        if first_jobs(self) > MAX_FIRST_JOBS / 2 {
            return;
        }
        let mut nearest_last: Vec<ColumnPos> = self.waiting.iter().copied().collect();
        nearest_last.sort_by_cached_key(|pos| Reverse((pos.distance_to(focus) as u64, *pos)));
        while first_jobs(self) < MAX_FIRST_JOBS
            && !self.jobs.is_full()
            && let Some(pos) = nearest_last.pop()
        {
            self.waiting.remove(&pos);
            match world.surface(pos) {
                Some(heights) => heights.for_each(|y| self.start_chunk(world, pos.chunk(y), focus)),
                None => self.forget(pos),
            }
        }
    }

    fn start_chunk(&mut self, world: &World, pos: ChunkPos, focus: DVec3) {
        if self.jobs.len() + MAX_DIRECT_JOBS >= MAX_JOBS || self.jobs.is_full() {
            // A column can be taller than the queue is long. The rest go with the direct writes.
            self.columns.entry(pos.column()).and_modify(|column| column.expect(pos.y));
            self.direct.next.insert(pos, Stale::ALL);
        } else if let Some(job) = self.new_job(world, pos, Stale::ALL, Reason::First) {
            self.submit(pos, job, Reason::First, focus);
        }
    }

    /// Takes in what the workers have finished, and makes a batch of each wave that is complete.
    fn collect(&mut self) -> Result<(), JobPanic> {
        let mut outcome = Ok(());
        while outcome.is_ok()
            && let Some(job) = self.jobs.poll()
        {
            let (pos, reason) = job.key;
            let made = job.result.unwrap_or_else(|panic| {
                outcome = Err(panic);
                // The chunk is shown empty, so that nothing waits for it for ever.
                self.version += 1;
                Made { version: self.version, mesh: Some(NewMesh::default()), light: None }
            });
            if reason == Reason::First {
                self.publish(vec![(pos, made)]);
            } else {
                self.waves(reason).running.remove(&pos);
                self.waves(reason).done.push((pos, made));
            }
        }
        for reason in [Reason::Recorded, Reason::Direct] {
            if self.waves(reason).is_complete() {
                let done = std::mem::take(&mut self.waves(reason).done);
                self.publish(done);
            }
        }
        outcome
    }

    /// Makes one batch of these results, but for those of held columns.
    fn publish(&mut self, results: Vec<(ChunkPos, Made)>) {
        let mut batch = Batch::default();
        for (pos, mut made) in results {
            let Some(column) = self.columns.get_mut(&pos.column()) else { continue };
            if let Some(light) = &mut made.light {
                self.shade.wait_for(pos, std::mem::take(&mut light.missing));
            }
            self.bytes -= column.chunk_bytes(pos.y);
            let unlit = column.take_result(pos, made, &mut batch);
            self.bytes += column.chunk_bytes(pos.y);
            if !unlit.is_empty() {
                self.direct.next.entry(pos).or_default().light |= unlit;
            }
        }
        self.hand_out(batch);
    }
}
