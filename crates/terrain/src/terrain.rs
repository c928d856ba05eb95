//! Loads the columns round a viewer on the worker pool, and drops the rest.

use cuesta_mesher::{Batch, JobPanic, Jobs, MeshOptions, Pool, Priority, Remesher};
use cuesta_world::{BlockBox, BlockPos, Column, ColumnPos, World, glam::DVec3};

use crate::{TerrainError, error::in_range};

/// Keeps a world loaded and meshed within a distance of a viewer.
#[derive(Debug)]
pub struct Terrain {
    distance: f64,
    remesher: Remesher,
    jobs: Jobs<ColumnPos, Column>,
    /// The viewer's column when `wanted` was made.
    center: Option<ColumnPos>,
    /// Columns in range that have no job yet, nearest last.
    wanted: Vec<ColumnPos>,
}

impl Terrain {
    /// The longest view distance, in blocks.
    pub const MAX_DISTANCE: f64 = 2048.0;

    /// Streaming for one world, out to `distance` blocks. A finite world is loaded whole.
    ///
    /// # Errors
    /// If the distance is under 1 or over [`Terrain::MAX_DISTANCE`].
    pub fn new(pool: &Pool, options: MeshOptions, distance: f64) -> Result<Self, TerrainError> {
        in_range("the view distance", distance, 1.0, Self::MAX_DISTANCE)?;
        let (remesher, jobs) = (Remesher::new(pool, options), Jobs::new(pool, 64));
        Ok(Self { distance, remesher, jobs, center: None, wanted: Vec::new() })
    }

    /// Follows the viewer and the world's edits, and returns the batches that are ready. It never
    /// waits for a worker.
    ///
    /// # Errors
    /// If a job panicked. Nothing else is lost: the next update goes on.
    pub fn update(
        &mut self,
        world: &mut World,
        viewer: impl Into<DVec3>,
    ) -> Result<Vec<Batch>, JobPanic> {
        let viewer = viewer.into();
        let center = BlockPos::containing(viewer).chunk().column();
        if self.center.replace(center) != Some(center) {
            self.plan(world, viewer);
        }
        while let Some(job) = self.jobs.poll() {
            world.insert(job.key, job.result?);
        }
        while !self.jobs.is_full()
            && let Some(pos) = self.wanted.pop()
            && let Some(generator) = world.generator().cloned()
        {
            let priority = Priority::at_distance(pos.distance_to(viewer));
            let _ = self.jobs.submit(pos, priority, move |_| generator.generate(pos));
        }
        self.remesher.update(world, viewer)
    }

    fn plan(&mut self, world: &mut World, viewer: DVec3) {
        // A column is meshed only once its neighbours are loaded, and dropped a little later than
        // it was loaded, so that pacing to and fro costs nothing.
        let finite = world.bounds();
        let (load, keep) = (self.distance + 200.0, self.distance + 330.0);
        let within = |pos: &ColumnPos, range| finite.is_some() || pos.distance_to(viewer) < range;
        let far: Vec<ColumnPos> = world.columns().filter(|pos| !within(pos, keep)).collect();
        far.into_iter().for_each(|pos| world.unload(pos));
        self.jobs.retain(|pos| within(pos, keep));

        let here = BlockPos::containing(viewer);
        let area = finite.unwrap_or(BlockBox::new(here, here).grown(load as u16));
        let missing = |pos: &ColumnPos| world.column(*pos).is_none() && !self.jobs.contains(pos);
        self.wanted = area.columns().filter(|pos| within(pos, load)).filter(missing).collect();
        self.wanted.sort_by(|a, b| b.distance_to(viewer).total_cmp(&a.distance_to(viewer)));
    }

    /// How much the last update left to be generated and meshed, for a progress bar.
    pub fn pending(&self) -> usize {
        self.wanted.len() + self.jobs.len() + self.remesher.pending()
    }

    /// Whether the last update left nothing to do.
    pub fn is_settled(&self) -> bool {
        self.center.is_some() && self.pending() == 0
    }

    /// How many columns of chunks are kept meshed.
    pub fn tiles(&self) -> usize {
        self.remesher.columns()
    }

    /// Blocks until a job has ended, if there is any, so that the next update has work to do.
    pub fn wait(&self) {
        if self.jobs.is_empty() { self.remesher.wait() } else { self.jobs.wait_until_ready() }
    }
}
