//! Streaming's jobs on the pool: columns to load, land to survey, tiles to build, and edits to summarise.

use std::time::{Duration, Instant};

use cuesta_mesher::{
    Finished, Jobs, MeshData, MeshOptions, Mesher, Pool, Priority, Rim, internal::add_submeshes,
};
use cuesta_world::{
    ColumnPos, FarGenerator, FarView, LoadedColumn, NewSummaries, StoreError, SummaryJob, TilePos,
    World,
    internal::{Region, SheetCache, SurveyJob, Surveyed},
};
use rustc_hash::FxHashMap;

use super::{FarCache, cache::OnDisk, sight::Probe};

/// How long no job is started after the store has failed, or none for a column after its source has.
const RETRY_AFTER: Duration = Duration::from_millis(500);
/// How long a source that is late with a column is not asked for it.
const ASK_AGAIN_AFTER: Duration = Duration::from_millis(50);

/// What a job is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Task {
    Load(ColumnPos),
    Build(TilePos),
    /// A shown tile again, after an edit.
    Rebuild(TilePos),
    Summarize,
    /// Reads a region's chunks for far tiles.
    Survey(Region),
    /// Finds how high a tile's land is.
    Probe(TilePos),
}

/// What a tile is built from.
pub(super) enum TileSource {
    /// `None` if the world has no far columns.
    Generator(Option<Box<FarView>>),
    Chunks(Box<dyn FarGenerator>),
}

pub(super) enum Made {
    Column(LoadedColumn),
    Tile(BuiltTile),
    /// With the time that they took.
    Summaries(NewSummaries, Duration),
    Sheets(Surveyed),
    Probe(Probe),
}

/// A tile's mesh and rim. A tile of chunks has only the rim here; the remesher has its meshes.
#[derive(Debug, Default)]
pub(super) struct BuiltTile {
    pub(super) mesh: Option<MeshData>,
    pub(super) rim: Option<Rim>,
}

impl BuiltTile {
    fn new(mesher: &mut Mesher, far: &dyn FarGenerator, tile: TilePos, is_smooth: bool) -> Self {
        if is_smooth {
            let (mesh, rim) = mesher.smooth_tile(tile, far);
            Self { mesh: Some(MeshData::Smooth(mesh)), rim: Some(rim) }
        } else if tile.level() == 0 {
            Self { mesh: None, rim: Some(mesher.chunk_rim(tile, far)) }
        } else {
            let (mesh, rim) = mesher.far_tile(tile, far);
            Self { mesh: Some(MeshData::Far(mesh)), rim: Some(rim) }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.mesh.as_ref().map_or(0, MeshData::bytes) + self.rim.as_ref().map_or(0, Rim::bytes)
    }
}

#[derive(Debug)]
pub(super) struct Workers {
    pool: Pool,
    meshing: MeshOptions,
    pub(super) jobs: Jobs<Task, Result<Made, StoreError>>,
    /// The most that a recent job has made, which is what each running one is assumed to make.
    pub(super) bytes_per_job: usize,
    paused_until: Option<Instant>,
    /// The jobs whose source could not give a column, and when it may be asked again.
    put_off: FxHashMap<Task, Instant>,
    /// When a source's failure was last reported.
    reported: Option<Instant>,
}

impl Workers {
    pub(super) fn new(pool: &Pool, meshing: MeshOptions) -> Self {
        // Enough to keep every worker busy for a few frames.
        let jobs = Jobs::new(pool, 96 * pool.workers().max(1));
        Self {
            pool: pool.clone(),
            meshing,
            jobs,
            bytes_per_job: 1 << 20,
            paused_until: None,
            put_off: FxHashMap::default(),
            reported: None,
        }
    }

    /// The most jobs to start in one update.
    pub(super) fn jobs_per_update(&self) -> usize {
        48 * self.pool.workers().max(1)
    }

    /// When the pause after a failure of the store ends, if there is one.
    fn paused_until(&self) -> Option<Instant> {
        self.paused_until.filter(|&end| Instant::now() < end)
    }

    /// Waits before trying again: for one column if its source has failed, and else for all jobs.
    /// Returns whether to tell the host, who hears of each of the two at most once in such a wait.
    pub(super) fn back_off(&mut self, task: Task, error: &StoreError) -> bool {
        let now = Instant::now();
        let is_news = if let (Task::Load(_) | Task::Survey(_), Some(_)) = (task, error.column()) {
            let wait = if error.is_late() { ASK_AGAIN_AFTER } else { RETRY_AFTER };
            self.put_off.insert(task, now + wait);
            let is_news =
                !error.is_late() && self.reported.is_none_or(|at| now >= at + RETRY_AFTER);
            self.reported = if is_news { Some(now) } else { self.reported };
            is_news
        } else {
            let was_running = self.paused_until().is_none();
            self.paused_until = self.paused_until().or(Some(now + RETRY_AFTER));
            was_running
        };
        is_news && !error.is_late()
    }

    /// Lets the columns that have waited long enough be asked for.
    pub(super) fn end_waits(&mut self, now: Instant) {
        self.put_off.retain(|_, end| now < *end);
    }

    pub(super) fn is_put_off(&self, pos: ColumnPos) -> bool {
        self.put_off.contains_key(&Task::Load(pos))
    }

    /// Whether there is room for a job, and it is neither running nor put off.
    pub(super) fn can_start(&self, task: Task) -> bool {
        self.has_room() && !self.jobs.contains(&task) && !self.put_off.contains_key(&task)
    }

    /// When something that has failed may next be tried.
    pub(super) fn next_try(&self) -> Option<Instant> {
        self.paused_until().or_else(|| self.put_off.values().min().copied())
    }

    /// Whether a job can be started. Ask this before each.
    pub(super) fn has_room(&self) -> bool {
        !self.jobs.is_full() && self.paused_until().is_none()
    }

    fn submit(
        &mut self,
        task: Task,
        priority: Priority,
        job: impl FnOnce(&mut Mesher) -> Result<Made, StoreError> + Send + 'static,
    ) {
        let submitted = self.jobs.submit(task, priority, job);
        debug_assert!(submitted.is_ok());
    }

    pub(super) fn load(&mut self, world: &World, pos: ColumnPos, priority: Priority) {
        let loader = world.loader();
        self.submit(Task::Load(pos), priority, move |_| Ok(Made::Column(loader.load(pos))));
    }

    pub(super) fn build(
        &mut self,
        source: TileSource,
        task: Task,
        is_smooth: bool,
        priority: Priority,
    ) {
        let (Task::Build(tile) | Task::Rebuild(tile)) = task else { return };
        let meshing = self.meshing;
        self.submit(task, priority, move |mesher| {
            let mut built = match source {
                TileSource::Generator(None) => BuiltTile::default(),
                TileSource::Generator(Some(view)) => {
                    BuiltTile::new(mesher, &view.read()?, tile, is_smooth)
                }
                TileSource::Chunks(far) => BuiltTile::new(mesher, &*far, tile, false),
            };
            if let Some(MeshData::Far(mesh)) = &mut built.mesh {
                add_submeshes(mesh, tile, meshing);
            }
            Ok(Made::Tile(built))
        });
    }

    pub(super) fn survey(
        &mut self,
        job: SurveyJob,
        level: u8,
        cache: Option<FarCache>,
        priority: Priority,
    ) {
        let pool = self.pool.clone();
        self.submit(Task::Survey(job.region), priority, move |mesher| {
            let cache = cache.map(OnDisk);
            let cache = cache.as_ref().map(|cache| cache as &dyn SheetCache);
            job.run(level, cache, || pool.run_edits(mesher)).map(Made::Sheets)
        });
    }

    pub(super) fn probe(&mut self, world: &World, tile: TilePos, priority: Priority) {
        let generator = world.generator().cloned();
        self.submit(Task::Probe(tile), priority, move |_| {
            let far = generator.as_ref().and_then(|generator| generator.far());
            Ok(Made::Probe(far.map_or_else(Probe::empty, |far| Probe::new(far, tile))))
        });
    }

    pub(super) fn summarize(&mut self, job: SummaryJob) {
        let pool = self.pool.clone();
        self.submit(Task::Summarize, Priority::at_distance(0.0), move |mesher| {
            let start = Instant::now();
            let summaries = job.run_with_breaks(|| pool.run_edits(mesher))?;
            Ok(Made::Summaries(summaries, start.elapsed()))
        });
    }

    /// A job that has ended, if there is one.
    pub(super) fn poll(&mut self) -> Option<Finished<Task, Result<Made, StoreError>>> {
        let finished = self.jobs.poll()?;
        let bytes = match &finished.result {
            Ok(Ok(Made::Column(column))) => column.bytes(),
            Ok(Ok(Made::Tile(built))) => built.bytes(),
            _ => 0,
        };
        self.bytes_per_job = bytes.max(self.bytes_per_job - self.bytes_per_job / 64);
        Some(finished)
    }
}
