//! Makes the tiles that swaps are waiting for, and keeps them until they are shown.

use std::{
    collections::BTreeSet,
    fmt,
    time::{Duration, Instant},
};

use cuesta_mesher::{Batch, Jobs, MeshData, MeshId, Mesher, Pool, Priority, Remesher, Rim};
use cuesta_world::{
    ColumnPos, FarTile, FarView, LoadedColumn, NewSummaries, StoreError, TilePos, World,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{TerrainOptions, plan::Swap, scene::Scene};
use crate::TerrainError;

/// How long no job is started after the store has failed.
const RETRY_AFTER: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Key {
    Column(ColumnPos),
    Tile(TilePos),
    /// A shown tile again, after an edit.
    Refresh(TilePos),
    /// The far summaries of recent edits.
    Summaries,
}

enum Made {
    Column(LoadedColumn),
    Tile(Built),
    Summaries(NewSummaries),
}

/// A tile's mesh and rim. A tile of chunks has only the rim here; the remesher has its meshes.
#[derive(Default)]
pub(super) struct Built {
    pub(super) data: Option<MeshData>,
    pub(super) rim: Option<Rim>,
}

impl Built {
    pub(super) fn bytes(&self) -> usize {
        self.data.as_ref().map_or(0, MeshData::bytes) + self.rim.as_ref().map_or(0, Rim::bytes)
    }
}

pub(super) struct Builder {
    pub(super) remesher: Remesher,
    smooth: bool,
    jobs: Jobs<Key, Result<Made, StoreError>>,
    jobs_per_update: usize,
    built: FxHashMap<TilePos, Built>,
    /// Tiles that have been edited since their last job began, and shown ones that are built again.
    stale: BTreeSet<TilePos>,
    pub(super) refreshed: Vec<(TilePos, Built)>,
    /// Tiles of chunks that the remesher was asked to hold.
    held: FxHashSet<ColumnPos>,
    /// For a world that is shown in full, the columns that have no job yet.
    unloaded: Vec<ColumnPos>,
    built_bytes: usize,
    chunk_bytes: usize,
    /// The most that a recent job has made, which is what each running one is assumed to make.
    job_bytes: usize,
    starved: bool,
    is_in_full: bool,
    paused_until: Option<Instant>,
    wants_summaries: bool,
    /// The world's revision when summarising last panicked. It is tried again after the next edit.
    summaries_panicked_at: Option<u64>,
}

impl Builder {
    pub(super) fn new(world: &World, pool: &Pool, options: &TerrainOptions, in_full: bool) -> Self {
        let remesher =
            if in_full { Remesher::new } else { Remesher::on_request }(pool, options.meshing);
        let generator = world.generator();
        let whole = world.bounds().filter(|_| in_full && generator.is_some());
        Self {
            remesher: remesher.with_light(options.light).with_inline_budget(options.inline_budget),
            smooth: options.smooth && generator.is_some_and(|generator| generator.far().is_some()),
            stale: BTreeSet::new(),
            refreshed: Vec::new(),
            // Enough to keep every worker busy for a few frames.
            jobs: Jobs::new(pool, 96 * pool.workers().max(1)),
            jobs_per_update: 48 * pool.workers().max(1),
            built: FxHashMap::default(),
            held: FxHashSet::default(),
            unloaded: whole.into_iter().flat_map(|bounds| bounds.columns()).collect(),
            built_bytes: 0,
            chunk_bytes: 0,
            job_bytes: 1 << 20,
            starved: false,
            is_in_full: in_full,
            paused_until: None,
            wants_summaries: false,
            summaries_panicked_at: None,
        }
    }

    fn chunks_of(&self, tile: TilePos) -> Option<ColumnPos> {
        tile.column().filter(|_| !self.smooth)
    }

    /// Takes in what the workers have finished.
    pub(super) fn collect(&mut self, world: &mut World) -> Result<(), TerrainError> {
        while let Some(job) = self.jobs.poll() {
            match job.result {
                Ok(made) => {
                    if let Err(error) = made.and_then(|made| self.take_in(world, job.key, made)) {
                        self.try_again_later(job.key, error)?;
                    }
                }
                Err(panic) => {
                    self.give_up(world, job.key);
                    return Err(panic.into());
                }
            }
        }
        Ok(())
    }

    fn take_in(&mut self, world: &mut World, key: Key, made: Made) -> Result<(), StoreError> {
        let mut bytes = 0;
        match (key, made) {
            // An edit may have loaded it meanwhile.
            (Key::Column(pos), Made::Column(column)) if world.column(pos).is_none() => {
                bytes = column.bytes();
                world.try_insert(column)?;
                self.chunk_bytes += bytes;
            }
            (Key::Tile(tile), Made::Tile(built)) => {
                bytes = built.bytes();
                self.built_bytes += bytes;
                self.built.insert(tile, built);
            }
            (Key::Refresh(tile), Made::Tile(built)) => self.refreshed.push((tile, built)),
            (_, Made::Summaries(summaries)) => world.insert_summaries(summaries),
            _ => {}
        }
        self.job_bytes = bytes.max(self.job_bytes - self.job_bytes / 64);
        Ok(())
    }

    /// What panicked is left empty, so that it is not tried again in every frame.
    fn give_up(&mut self, world: &mut World, key: Key) {
        match key {
            Key::Column(pos) => {
                world.insert(LoadedColumn::failed(pos, StoreError::new("loading them panicked")))
            }
            Key::Tile(tile) => drop(self.built.insert(tile, Built::default())),
            Key::Refresh(_) => {}
            Key::Summaries => self.summaries_panicked_at = Some(world.revision()),
        }
    }

    /// Pauses new jobs while the store is failing. Only the first failure of a pause is reported.
    fn try_again_later(&mut self, key: Key, error: StoreError) -> Result<(), StoreError> {
        match key {
            Key::Column(pos) if self.is_in_full => self.unloaded.push(pos),
            Key::Refresh(tile) => drop(self.stale.insert(tile)),
            // Whatever asked for these still does.
            _ => {}
        }
        if self.is_paused() {
            return Ok(());
        }
        self.paused_until = Some(Instant::now() + RETRY_AFTER);
        Err(error)
    }

    fn is_paused(&self) -> bool {
        self.paused_until.is_some_and(|end| Instant::now() < end)
    }

    /// If the queue is full, a later update asks again.
    fn submit(&mut self, world: &World, key: Key, priority: Priority) {
        if self.jobs.is_full() || self.jobs.contains(&key) {
            return;
        }
        let _ = match key {
            Key::Column(pos) => {
                let loader = world.loader();
                self.jobs.submit(key, priority, move |_| Ok(Made::Column(loader.load(pos))))
            }
            Key::Tile(tile) | Key::Refresh(tile) => {
                let (far, smooth) = (world.far_view(tile), self.smooth);
                self.stale.remove(&tile);
                self.jobs.submit(key, priority, move |mesher| {
                    let far = far.map(FarView::read).transpose()?;
                    Ok(Made::Tile(build(mesher, far, tile, smooth)))
                })
            }
            Key::Summaries => {
                let Some(job) = world.summary_job() else { return };
                self.jobs.submit(key, priority, move |_| job.run().map(Made::Summaries))
            }
        };
    }

    /// Summarises new edits, and builds shown tiles again once their summaries have changed. One that
    /// is on its way is shown first, so that constant editing cannot hold it up. Returns whether any
    /// summary has changed.
    pub(super) fn refresh(&mut self, world: &mut World, scene: &Scene) -> bool {
        let redraw = world.take_redraw();
        let mut changed = redraw.tiles();
        if redraw.is_total {
            let on_their_way = self.jobs.keys().filter_map(|key| match key {
                Key::Tile(tile) => Some(*tile),
                _ => None,
            });
            changed.extend(scene.tiles().chain(self.built.keys().copied()).chain(on_their_way));
        }
        let is_edited = !changed.is_empty();
        self.stale.append(&mut changed);
        self.stale.retain(|&tile| {
            scene.contains(tile)
                || self.built.contains_key(&tile)
                || self.jobs.contains(&Key::Tile(tile))
        });
        self.wants_summaries =
            world.has_stale_summaries() && self.summaries_panicked_at != Some(world.revision());
        if self.is_paused() {
            return is_edited;
        }
        if self.wants_summaries {
            self.submit(world, Key::Summaries, Priority::at_distance(0.0));
        }
        let shown: Vec<TilePos> =
            self.stale.iter().copied().filter(|&tile| scene.contains(tile)).collect();
        for tile in shown {
            self.submit(world, Key::Refresh(tile), Priority::at_distance(0.0));
        }
        is_edited
    }

    /// Forgets a tile that is no longer shown.
    pub(super) fn release(&mut self, tile: TilePos, batch: &mut Batch) {
        self.jobs.cancel(&Key::Refresh(tile));
        if let Some(column) = tile.column() {
            self.remesher.release(column, batch);
        }
    }

    /// Loads the next columns of a world that is shown in full.
    pub(super) fn load_all(&mut self, world: &World) {
        while !self.jobs.is_full()
            && !self.is_paused()
            && let Some(pos) = self.unloaded.pop()
        {
            if world.column(pos).is_none() {
                self.submit(world, Key::Column(pos), Priority::at_distance(0.0));
            }
        }
    }

    /// Starts jobs for the most urgent swaps. One that needs more memory starts only within `room`.
    pub(super) fn start(&mut self, world: &World, swaps: &[Swap], room: usize) {
        self.starved = false;
        if self.is_paused() {
            return;
        }
        let mut new_jobs = 0;
        for (swap, &tile) in
            swaps.iter().flat_map(|swap| swap.add.iter().map(move |tile| (swap, tile)))
        {
            if self.jobs.is_full() || new_jobs >= self.jobs_per_update {
                break;
            }
            let chunks = self
                .chunks_of(tile)
                .filter(|&column| !self.held.contains(&column) || world.surface(column).is_none());
            let columns = chunks
                .iter()
                .flat_map(|column| column.with_neighbors())
                .filter(|&pos| world.column(pos).is_none());
            for key in columns
                .map(Key::Column)
                .chain((!self.built.contains_key(&tile)).then_some(Key::Tile(tile)))
            {
                // A tile that frees memory may run over the budget, but only a few at once.
                let allowance =
                    if swap.frees_memory() { room.max(4 * self.job_bytes) } else { room };
                if self.jobs.is_full() || self.jobs.contains(&key) {
                    continue;
                } else if (self.jobs.len() + 1).saturating_mul(self.job_bytes) > allowance {
                    self.starved = self.jobs.is_empty();
                } else {
                    self.submit(world, key, Priority::at_distance(swap.urgency));
                    new_jobs += 1;
                }
            }
            match chunks {
                Some(column) if world.surface(column).is_some() => {
                    self.remesher.hold(column);
                    self.held.insert(column);
                }
                // The remesher forgets a column whose neighbour the host has unloaded.
                Some(column) => drop(self.held.remove(&column)),
                None => {}
            }
        }
        self.starved &= self.jobs.is_empty();
    }

    /// Whether jobs are wanted, but there is no memory to start any.
    pub(super) fn is_starved(&self) -> bool {
        self.starved
    }

    /// Cancels and drops what no swap and no shown tile needs. Giving memory back to the system is
    /// slow, so only a few columns go at once. Returns whether more are left.
    pub(super) fn keep_only(&mut self, world: &mut World, swaps: &[Swap], scene: &Scene) -> bool {
        const AT_ONCE: usize = 24;

        let tiles: FxHashSet<TilePos> = swaps.iter().flat_map(|swap| &swap.add).copied().collect();
        let is_near = |pos: ColumnPos| {
            !self.smooth && (scene.contains(pos.into()) || tiles.contains(&pos.into()))
        };
        // A column is needed by its neighbours too. Most that are needed are near themselves.
        let is_needed =
            |pos: ColumnPos| is_near(pos) || pos.with_neighbors().into_iter().any(is_near);
        let unwanted: Vec<ColumnPos> = world.columns().filter(|&pos| !is_needed(pos)).collect();

        self.jobs.retain(|key| match key {
            Key::Column(pos) => is_needed(*pos),
            Key::Tile(tile) => tiles.contains(tile),
            Key::Refresh(_) | Key::Summaries => true,
        });
        for (_, built) in self.built.extract_if(|tile, _| !tiles.contains(tile)) {
            self.built_bytes -= built.bytes();
        }
        for column in self.held.extract_if(|&column| !tiles.contains(&column.into())) {
            self.remesher.release(column, &mut Batch::default());
        }
        let dropped = unwanted.into_iter().filter(|&pos| world.unload(pos)).take(AT_ONCE).count();
        self.count_chunks(world);
        dropped == AT_ONCE
    }

    pub(super) fn count_chunks(&mut self, world: &World) {
        self.chunk_bytes = world.chunks().map(|(_, chunk)| chunk.bytes()).sum();
    }

    pub(super) fn is_built(&self, tile: TilePos) -> bool {
        self.built.contains_key(&tile)
            && self.chunks_of(tile).is_none_or(|column| self.remesher.is_meshed(column))
    }

    /// Adds a built tile's meshes to a batch. Returns its rim, and the memory that both take.
    pub(super) fn hand_over(&mut self, tile: TilePos, batch: &mut Batch) -> (Option<Rim>, usize) {
        let built = self.built.remove(&tile).unwrap_or_default();
        let bytes = built.bytes();
        self.built_bytes -= bytes;
        built.data.into_iter().for_each(|data| batch.set(MeshId::Tile(tile), data));
        if let Some(column) = self.chunks_of(tile) {
            self.held.remove(&column);
            self.remesher.reveal(column, batch);
        }
        (built.rim, bytes)
    }

    pub(super) fn bytes(&self) -> usize {
        self.built_bytes + self.chunk_bytes + self.remesher.bytes()
    }

    pub(super) fn pending(&self) -> usize {
        let waiting = self.unloaded.len() + self.stale.len() + usize::from(self.wants_summaries);
        waiting + self.jobs.len() + self.remesher.pending()
    }

    pub(super) fn wait(&self) {
        if !self.jobs.is_empty() {
            self.jobs.wait_until_ready();
        } else if self.remesher.pending() > 0 {
            self.remesher.wait();
        } else if let Some(end) = self.paused_until {
            std::thread::sleep(end.saturating_duration_since(Instant::now()));
        }
    }
}

fn build(mesher: &mut Mesher, far: Option<FarTile>, tile: TilePos, smooth: bool) -> Built {
    let Some(far) = &far else { return Built::default() };
    let (data, rim) = if smooth {
        let (mesh, rim) = mesher.smooth_tile(tile, far);
        (Some(MeshData::Smooth(mesh)), rim)
    } else if tile.level() == 0 {
        (None, mesher.chunk_rim(tile, far))
    } else {
        let (mesh, rim) = mesher.far_tile(tile, far);
        (Some(MeshData::Far(mesh)), rim)
    };
    Built { data, rim: Some(rim) }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("jobs", &self.jobs).finish_non_exhaustive()
    }
}
