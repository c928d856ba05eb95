//! Keeps the meshes of a changing world up to date.

use std::{cmp::Reverse, collections::BTreeMap, ops::Range, time::Duration};

use cuesta_world::{ChunkPos, ColumnPos, World, glam::DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Batch, JobPanic, Jobs, Mesh, MeshData, MeshId, MeshOptions, Pool, Priority, Ticket,
    chunk_job::{Input, Lit, Made, Stale, eighths_within},
};

/// Loading uses about half of these, so an edit finds room.
const MAX_JOBS: usize = 256;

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
/// assert_eq!(batches[0].insert[0].1.as_blocks().unwrap().faces(), 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Remesher {
    pool: Pool,
    options: MeshOptions,
    inline_budget: Duration,
    /// Whether it takes every column that it can, or only those that it is asked to hold.
    takes_all: bool,
    started: bool,
    is_lit: bool,
    jobs: Jobs<ChunkPos, Made>,
    columns: FxHashMap<ColumnPos, Column>,
    /// Columns that have not had their first jobs yet.
    waiting: FxHashSet<ColumnPos>,
    /// Chunks edited since the wave began. However often, each is meshed once, in the next wave.
    dirty: FxHashMap<ChunkPos, Stale>,
    wave: Wave,
    ready: Vec<Batch>,
    bytes: usize,
}

#[derive(Debug, Default)]
struct Column {
    /// Every chunk that has had a job, with the size of its mesh once it has one.
    chunks: BTreeMap<i32, Option<usize>>,
    lights: BTreeMap<i32, Lit>,
    /// Until a held column is revealed, its meshes wait here.
    held: Option<BTreeMap<i32, Mesh>>,
}

/// Edited chunks, all as they were at one moment, on their way to becoming one batch.
#[derive(Debug, Default)]
struct Wave {
    unsent: Vec<(ChunkPos, (Input, Stale))>,
    running: FxHashMap<ChunkPos, Ticket>,
    done: Vec<(ChunkPos, Made)>,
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
            takes_all: true,
            started: false,
            jobs: Jobs::new(pool, MAX_JOBS),
            columns: FxHashMap::default(),
            waiting: FxHashSet::default(),
            dirty: FxHashMap::default(),
            is_lit: false,
            wave: Wave::default(),
            ready: Vec::new(),
            bytes: 0,
        }
    }

    /// A remesher of only the columns that it is told to [`hold`](Self::hold), for a caller that
    /// swaps them with other meshes.
    #[doc(hidden)]
    pub fn on_request(pool: &Pool, options: MeshOptions) -> Self {
        Self { takes_all: false, ..Self::new(pool, options) }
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
        self.columns.len()
    }

    /// The size of their meshes, held or handed out.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether every chunk of a column has been meshed at least once.
    pub fn is_meshed(&self, column: ColumnPos) -> bool {
        !self.waiting.contains(&column)
            && self
                .columns
                .get(&column)
                .is_some_and(|column| column.chunks.values().all(Option::is_some))
    }

    /// Starts meshing a column, and keeps its meshes back until it is revealed. It is forgotten if
    /// it or a neighbour is not loaded. A column that is being meshed already is left as it is.
    #[doc(hidden)]
    pub fn hold(&mut self, column: ColumnPos) {
        self.take_on(column, Some(BTreeMap::new()));
    }

    /// Adds a held column's meshes to a batch. Its later ones come from updates.
    #[doc(hidden)]
    pub fn reveal(&mut self, column: ColumnPos, batch: &mut Batch) {
        let Some(Column { held, lights, .. }) = self.columns.get_mut(&column) else { return };
        let Some(meshes) = held.take() else { return };
        meshes.into_iter().for_each(|(y, mesh)| {
            batch.set(MeshId::Chunk(column.chunk(y)), MeshData::Blocks(mesh))
        });
        lights.iter().filter(|(_, lit)| lit.light.bytes() > 0).for_each(
            |(&y, Lit { light, .. })| {
                batch.set(MeshId::Light(column.chunk(y)), MeshData::Light(light.clone()))
            },
        );
    }

    /// Stops meshing a column, and adds the removal of its meshes to a batch.
    #[doc(hidden)]
    pub fn release(&mut self, column: ColumnPos, batch: &mut Batch) {
        let Some(Column { chunks, lights, held }) = self.columns.remove(&column) else { return };
        for (y, Lit { light, .. }) in lights.into_iter().filter(|(_, lit)| lit.light.bytes() > 0) {
            self.bytes -= light.bytes();
            batch.remove.extend(held.is_none().then_some(MeshId::Light(column.chunk(y))));
        }
        for (pos, bytes) in chunks.into_iter().map(|(y, bytes)| (column.chunk(y), bytes)) {
            self.jobs.cancel(&pos);
            self.wave.running.remove(&pos);
            self.bytes -= bytes.unwrap_or(0);
            batch.remove.extend(held.is_none().then_some(MeshId::Chunk(pos)));
        }
        self.waiting.remove(&column);
        self.dirty.retain(|pos, _| pos.column() != column);
        self.wave.unsent.retain(|(pos, _)| pos.column() != column);
        self.wave.done.retain(|(pos, _)| pos.column() != column);
    }

    fn take_on(&mut self, column: ColumnPos, held: Option<BTreeMap<i32, Mesh>>) {
        self.columns.entry(column).or_insert_with(|| {
            self.waiting.insert(column);
            Column { held, ..Column::default() }
        });
    }

    /// Meshes a column again, since it or a neighbour has been replaced between two updates.
    fn renew(&mut self, column: ColumnPos, heights: Range<i32>) {
        if !self.waiting.contains(&column) {
            let meshed = self.columns[&column].chunks.keys().copied();
            self.dirty.extend(meshed.chain(heights).map(|y| (column.chunk(y), Stale::ALL)));
        }
    }

    fn forget(&mut self, column: ColumnPos) {
        let mut batch = Batch::default();
        self.release(column, &mut batch);
        self.ready.extend((!batch.is_empty()).then_some(batch));
    }

    fn follow(&mut self, world: &mut World) {
        let mut changes = world.take_changes();
        if !std::mem::replace(&mut self.started, true) {
            changes.columns.extend(world.columns());
        }
        for column in changes.columns.iter().flat_map(|column| column.with_neighbors()) {
            match world.surface(column) {
                Some(heights) if self.columns.contains_key(&column) => self.renew(column, heights),
                Some(heights) if self.takes_all && !heights.is_empty() => {
                    self.take_on(column, None)
                }
                Some(_) => {}
                None => self.forget(column),
            }
        }
        for chunk in
            changes.chunks.into_iter().filter(|chunk| world.surface(chunk.column()).is_some())
        {
            if self.takes_all {
                // A column that was not taken on above has only what edits put there.
                self.columns.entry(chunk.column()).or_default();
            }
            if self.columns.contains_key(&chunk.column()) {
                self.dirty.entry(chunk).or_default().mesh = true;
            }
        }
        for reach in
            changes.edits.into_values().filter(|_| self.is_lit).map(|edit| world.light_reach(edit))
        {
            let heights = reach.min().chunk().y..=reach.max().chunk().y;
            for (pos, column) in
                reach.columns().filter_map(|pos| Some((pos, self.columns.get(&pos)?)))
            {
                for chunk in column.chunks.range(heights.clone()).map(|(&y, _)| pos.chunk(y)) {
                    self.dirty.entry(chunk).or_default().light |= eighths_within(chunk, reach);
                }
            }
        }
    }

    fn submit(
        &mut self,
        pos: ChunkPos,
        priority: Priority,
        (input, mut stale): (Input, Stale),
    ) -> Option<Ticket> {
        let (column, options) = (self.columns.get_mut(&pos.column())?, self.options);
        // With no earlier result to build on, or one that this job may overtake, it does all.
        if column.chunks.entry(pos.y).or_default().is_none() || self.jobs.contains(&pos) {
            stale = Stale::ALL;
        }
        let old = column.lights.get(&pos.y).cloned().unwrap_or_default();
        self.jobs.submit(pos, priority, move |mesher| input.run(mesher, options, stale, &old)).ok()
    }

    fn submit_edits(&mut self, world: &World) {
        if self.wave.is_done() {
            for (pos, stale) in self.dirty.drain() {
                let Some((column, input)) =
                    self.columns.get_mut(&pos.column()).zip(Input::new(world, pos, self.is_lit))
                else {
                    continue;
                };
                column.chunks.entry(pos.y).or_default();
                self.wave.unsent.push((pos, (input, stale)));
            }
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
        if self.jobs.len() > MAX_JOBS / 4 {
            return;
        }
        let mut nearest_last: Vec<_> =
            self.waiting.iter().map(|&c| Reverse((c.distance_to(focus) as u64, c))).collect();
        nearest_last.sort_unstable();
        while self.jobs.len() < MAX_JOBS / 2
            && let Some(Reverse((distance, column))) = nearest_last.pop()
        {
            self.waiting.remove(&column);
            let Some(heights) = world.surface(column) else {
                self.forget(column);
                continue;
            };
            for pos in heights.map(|y| column.chunk(y)) {
                let priority = Priority::at_distance(distance as f64);
                // A column can be taller than the queue is long. The rest go with the edits.
                let input = Input::new(world, pos, self.is_lit);
                if input.and_then(|input| self.submit(pos, priority, (input, Stale::ALL))).is_none()
                {
                    self.dirty.insert(pos, Stale::ALL);
                }
            }
        }
    }

    fn collect(&mut self) -> Result<(), JobPanic> {
        while let Some(job) = self.jobs.poll() {
            let in_wave =
                self.wave.running.get(&job.key).is_some_and(|&ticket| job.ticket >= ticket);
            // A chunk whose job panicked is shown empty, so that nothing waits for it for ever.
            let (meshed, panic) = match job.result {
                Ok(mesh) => ((job.key, mesh), None),
                Err(panic) => {
                    ((job.key, Made { mesh: Some(Mesh::new()), light: None }), Some(panic))
                }
            };
            if in_wave {
                self.wave.running.remove(&job.key);
                self.wave.done.push(meshed);
            } else {
                self.publish([meshed]);
            }
            panic.map_or(Ok(()), Err)?;
        }
        if self.wave.is_done() {
            let done = std::mem::take(&mut self.wave.done);
            self.publish(done);
        }
        Ok(())
    }

    /// Makes one batch of these meshes, but for those of held columns.
    fn publish(&mut self, results: impl IntoIterator<Item = (ChunkPos, Made)>) {
        let mut batch = Batch::default();
        for (pos, Made { mesh, light }) in results {
            let Some(column) = self.columns.get_mut(&pos.column()) else { continue };
            if let Some(mesh) = mesh {
                self.bytes = self.bytes + mesh.bytes()
                    - column.chunks.insert(pos.y, Some(mesh.bytes())).flatten().unwrap_or(0);
                match &mut column.held {
                    Some(held) => drop(held.insert(pos.y, mesh)),
                    None => batch.set(MeshId::Chunk(pos), MeshData::Blocks(mesh)),
                }
            }
            if let Some(lit) = light {
                let (light, old) =
                    (lit.light.clone(), column.lights.insert(pos.y, lit).unwrap_or_default().light);
                self.bytes = self.bytes + light.bytes() - old.bytes();
                if column.held.is_none() && light != old {
                    batch.set(MeshId::Light(pos), MeshData::Light(light));
                }
            }
        }
        self.ready.extend((!batch.is_empty()).then_some(batch));
    }
}
