//! Meshing a loaded, finite world again and again, on the pool.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use cuesta_mesher::{ArrayError, Jobs, Mesh, MeshOptions, Mesher, Pool, Priority, Triangles};
use cuesta_world::{Registry, World};

use super::input::{Input, Share};

/// What one round made.
#[derive(Default)]
pub(super) struct Totals {
    /// With those of the blocks that are not cubes.
    pub(super) quads: u64,
    /// The unit faces that the cubes' quads cover.
    pub(super) faces: u64,
    pub(super) vertices: u64,
}

/// All that is kept from round to round.
#[derive(Default)]
struct Buffers {
    mesh: Mesh,
    triangles: Triangles,
}

pub(super) struct Rounds<'a> {
    world: &'a World,
    input: &'a Input,
    options: MeshOptions,
    makes_vertices: bool,
    workers: usize,
    jobs: Jobs<usize, Result<(Buffers, Totals), ArrayError>>,
    spare: Vec<Buffers>,
}

impl<'a> Rounds<'a> {
    pub(super) fn new(
        world: &'a World,
        input: &'a Input,
        pool: &Pool,
        options: MeshOptions,
        makes_vertices: bool,
    ) -> Self {
        let jobs = Jobs::new(pool, (4 * pool.workers()).max(1));
        let workers = pool.workers().max(1);
        Self { world, input, options, makes_vertices, workers, jobs, spare: Vec::new() }
    }

    /// The time from the input to finished quads or vertices. For stored chunks, that includes
    /// gathering their neighbours.
    pub(super) fn time(&mut self) -> anyhow::Result<Duration> {
        let start = Instant::now();
        self.round(|_| 0)?;
        Ok(start.elapsed())
    }

    /// A round that also counts faces, which takes too long to be on the clock.
    pub(super) fn count(&mut self) -> anyhow::Result<Totals> {
        self.round(Mesh::faces)
    }

    fn round(&mut self, count_faces: fn(&Mesh) -> u64) -> anyhow::Result<Totals> {
        let mut next = 0;
        let mut totals = Totals::default();
        loop {
            while !self.jobs.is_full() && next < self.input.len() {
                // A chunk takes about as long as waking a thread does, so a job is a run of them.
                // Runs shrink towards the end, so that the workers finish together.
                let length = (self.input.len() - next).div_ceil(3 * self.workers).min(128);
                let job = Job {
                    share: self.input.share(self.world, next..next + length)?,
                    options: self.options,
                    registry: self.makes_vertices.then(|| self.world.registry().clone()),
                    count_faces,
                    buffers: self.spare.pop().unwrap_or_default(),
                };
                self.jobs.submit(next, Priority::EDIT, |mesher| job.run(mesher))?;
                next += length;
            }
            let Some(finished) = self.jobs.wait() else { return Ok(totals) };
            let (buffers, made) = finished.result??;
            self.spare.push(buffers);
            totals.quads += made.quads;
            totals.faces += made.faces;
            totals.vertices += made.vertices;
        }
    }
}

struct Job {
    share: Share,
    options: MeshOptions,
    /// Only if vertices are to be made.
    registry: Option<Registry>,
    count_faces: fn(&Mesh) -> u64,
    buffers: Buffers,
}

impl Job {
    fn run(mut self, mesher: &mut Mesher) -> Result<(Buffers, Totals), ArrayError> {
        let Buffers { mesh, triangles } = &mut self.buffers;
        let mut totals = Totals::default();
        self.share.mesh(mesher, self.options, mesh, |mesh| {
            totals.quads += (mesh.quads().len() + mesh.facets().len()) as u64;
            totals.faces += (self.count_faces)(mesh);
            if let Some(registry) = &self.registry {
                triangles.clear();
                triangles.add_quads(mesh.quads(), registry);
                triangles.add_facets(mesh.facets(), registry);
                totals.vertices += black_box(&*triangles).vertices.len() as u64;
            }
        })?;
        Ok((self.buffers, totals))
    }
}
