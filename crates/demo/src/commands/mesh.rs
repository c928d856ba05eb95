//! `cuesta mesh`

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, bail, ensure};
use cuesta_formats::{check_writable, export_glb, export_smooth_glb, export_vox, write_whole};
use cuesta_mesher::{Jobs, Mesh, MeshOptions, Pool, Priority, Quad};
use cuesta_terrain::load_region;
use cuesta_world::{BlockBox, BlockId, Chunk, ChunkPos, World};
use indicatif::ProgressBar;
use serde_json::json;

use crate::{
    cli::{self, Options},
    document::{self, Access},
    output,
    source::{self, has_extension},
};

/// The widest map that is turned into chunks whole.
const MAX_SIDE: u64 = 4200;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cuesta mesh castle.vox -o castle.glb\n  cuesta mesh hills --region 0,-64,0,255,127,255 -o piece.vox"
)]
pub(crate) struct Args {
    /// Any finite source or saved world, or with --region any at all
    source: PathBuf,
    /// Export it; with --smooth, a .glb file gets the smooth surface
    #[arg(short, long, value_name = "OUT.glb|vox")]
    output: Option<PathBuf>,
    /// Mesh the whole source this many times, and report the best round
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// Treat every block as opaque
    #[arg(long)]
    opaque: bool,
    /// Cut out this box, corners included; up to 2048 blocks a side
    #[arg(long, value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true, value_parser = region)]
    region: Option<BlockBox>,
}

fn region(text: &str) -> Result<BlockBox, &'static str> {
    let [x0, y0, z0, x1, y1, z1] = cli::list(text, &[',']).ok_or("expected six whole numbers")?;
    Ok(BlockBox::new([x0, y0, z0], [x1, y1, z1]))
}

pub(crate) fn count_voxels(world: &World) -> u64 {
    world.chunks().map(|(_, chunk)| Chunk::VOLUME - chunk.count(BlockId::AIR)).sum()
}

pub(crate) fn run(args: &Args, options: &Options) -> anyhow::Result<()> {
    let pool = options.world.pool()?;
    let name = args.source.display();
    if let Some(path) = &args.output {
        ensure!(
            has_extension(path, "glb") || has_extension(path, "vox"),
            "{}: name it *.glb or *.vox",
            path.display()
        );
        check_writable(path)?;
    }
    let mut document = document::open(&args.source, options, Access::Read)?;
    let region = match (args.region, document.world.bounds()) {
        (Some(region), _) => World::check_region(region).context("--region").map(|()| region)?,
        (_, bounds) => bounds
            .with_context(|| format!("{name}: it has no end; choose a piece with --region"))?,
    };
    if document.world.generator().is_some() {
        let [across, _, down] = region.size();
        ensure!(
            across.max(down) <= MAX_SIDE,
            "{name}: it is over {MAX_SIDE} blocks across; choose a piece with --region"
        );
        load_region(&mut document.world, &pool, region)?;
    }
    if let Some(damage) = document.world.damage_in(args.region.unwrap_or(BlockBox::WORLD)) {
        bail!("{name}: {damage}");
    }
    let cut = args.region.map(|region| document.world.cut(region)).transpose()?;
    let cut = cut.map(|world| world.with_edges(source::edges(options)));
    let world = cut.as_ref().unwrap_or(&document.world);
    let meshing = options.world.meshing()?.all_opaque(args.opaque);
    if let Some(path) = &args.output {
        let bytes = match () {
            () if has_extension(path, "vox") => export_vox(world),
            () if options.world.smooth => {
                export_smooth_glb(&document.world, args.region.or(world.extent()).unwrap_or(region))
            }
            () => export_glb(world, meshing),
        };
        write_whole(path, &bytes.with_context(|| name.to_string())?)?;
    }

    document.end_snapshot();
    let mut rounds = Rounds::new(world, &pool, meshing);
    let mut best = Duration::MAX;
    let progress = ProgressBar::new(args.repeat.into());
    for _ in 0..args.repeat {
        best = best.min(rounds.time()?);
        progress.inc(1);
    }
    progress.finish_and_clear();

    let (quads, faces) = rounds.count()?;
    let report = json!({
        "chunks": rounds.chunks.len(),
        "voxels": count_voxels(world),
        "faces": faces,
        "quads": quads,
        "bytes": quads * size_of::<Quad>() as u64,
        "simd": options.world.simd()?.to_string(),
        "workers": pool.workers(),
        "seconds": best.as_secs_f64(),
    });
    Ok(output::report(options.json, &report)?)
}

/// Meshes a loaded, finite world again and again. Only buffers are kept from round to round.
struct Rounds<'a> {
    world: &'a World,
    options: MeshOptions,
    /// Every chunk that is not all air.
    chunks: Vec<ChunkPos>,
    workers: usize,
    jobs: Jobs<usize, (Mesh, u64, u64)>,
    buffers: Vec<Mesh>,
}

impl<'a> Rounds<'a> {
    fn new(world: &'a World, pool: &Pool, options: MeshOptions) -> Self {
        let filled = world.chunks().filter(|(_, chunk)| chunk.as_uniform() != Some(BlockId::AIR));
        let mut chunks: Vec<ChunkPos> = filled.map(|(pos, _)| pos).collect();
        chunks.sort();
        let jobs = Jobs::new(pool, (4 * pool.workers()).max(1));
        Self { world, options, chunks, workers: pool.workers().max(1), jobs, buffers: Vec::new() }
    }

    /// The time from stored chunks to finished quads, gathering neighbours included.
    fn time(&mut self) -> anyhow::Result<Duration> {
        let start = Instant::now();
        self.round(|_| 0)?;
        Ok(start.elapsed())
    }

    /// The quads, and the unit faces that they cover.
    fn count(&mut self) -> anyhow::Result<(u64, u64)> {
        self.round(Mesh::faces)
    }

    fn round(&mut self, measure: fn(&Mesh) -> u64) -> anyhow::Result<(u64, u64)> {
        let mut left = self.chunks.as_slice();
        let mut totals = (0, 0);
        loop {
            while !self.jobs.is_full() && !left.is_empty() {
                // A chunk takes about as long as waking a thread does, so a job is a run of them.
                // Runs shrink towards the end, so that the workers finish together.
                let (key, run);
                key = left.len();
                (run, left) = left.split_at(left.len().div_ceil(3 * self.workers).min(128));
                let snapshots: Option<Vec<_>> =
                    run.iter().map(|&pos| self.world.snapshot(pos)).collect();
                let snapshots = snapshots.context("the world is not fully loaded")?;
                let mut mesh = self.buffers.pop().unwrap_or_default();
                let options = self.options;
                self.jobs.submit(key, Priority::EDIT, move |mesher| {
                    let mut quads = 0;
                    let mut measured = 0;
                    for snapshot in snapshots {
                        mesher.mesh(&snapshot, options, &mut mesh);
                        quads += (mesh.quads().len() + mesh.facets().len()) as u64;
                        measured += measure(&mesh);
                    }
                    (mesh, quads, measured)
                })?;
            }
            let Some(job) = self.jobs.wait() else { return Ok(totals) };
            let (mesh, quads, measured) = job.result?;
            self.buffers.push(mesh);
            totals = (totals.0 + quads, totals.1 + measured);
        }
    }
}
