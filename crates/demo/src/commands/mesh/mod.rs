//! `cuesta mesh`

mod input;
mod rounds;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, bail, ensure};
use clap::{ValueEnum, error::ErrorKind, value_parser};
use cuesta_formats::{
    ExportError, check_writable, export_glb, export_smooth_glb, export_vox, write_whole,
};
use cuesta_mesher::{ArrayShape, MeshOptions, Quad};
use cuesta_minecraft::export_schem;
use cuesta_terrain::load_region;
use cuesta_world::{BlockBox, BlockId, Chunk, World};
use indicatif::ProgressBar;
use serde_json::json;

use self::{input::Input, rounds::Rounds};
use crate::{
    cli::{self, Options},
    document::{self, Access},
    output,
    source::{self, Purpose, has_extension},
};

/// The widest map that is turned into chunks whole.
const MAX_SIDE: u64 = 4200;

/// With its border, a row of an array is then 64 ids, as in the fastest peers.
const DEFAULT_EDGE: u8 = 62;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cuesta mesh castle.vox -o castle.glb\n  cuesta mesh hills --region 0,-64,0,255,127,255 -o piece.vox\n  cuesta mesh blockland --input array --edge 32 --vertices --repeat 20"
)]
pub(crate) struct Args {
    /// Any finite source or saved world, or with --region any at all
    source: PathBuf,
    /// Export it; with --smooth, a .glb file gets the smooth surface
    #[arg(short, long, value_name = "OUT.glb|vox|schem")]
    output: Option<PathBuf>,
    /// Mesh the whole source this many times, and report the best round
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u32).range(1..))]
    repeat: u32,
    /// Treat every block as opaque
    #[arg(long)]
    opaque: bool,
    /// Cut out this box, corners included; up to 2048 blocks a side
    #[arg(long, value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true, value_parser = region)]
    region: Option<BlockBox>,
    /// What each round starts from
    #[arg(long, value_enum, default_value = "stored")]
    input: InputChoice,
    /// With --input array, the edge of each array's chunk without its border: 1 to 64 [default: 62]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=ArrayShape::MAX_SIDE as i64))]
    edge: Option<u8>,
    /// Each round also expands its quads to vertices and indices
    #[arg(long)]
    vertices: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum InputChoice {
    /// The world's own chunks
    Stored,
    /// Plain arrays of 16-bit ids with a border of one, made off the clock
    Array,
}

fn region(text: &str) -> Result<BlockBox, &'static str> {
    let [x0, y0, z0, x1, y1, z1] = cli::list(text, &[',']).ok_or("expected six whole numbers")?;
    Ok(BlockBox::new([x0, y0, z0], [x1, y1, z1]))
}

pub(crate) fn count_voxels(world: &World) -> u64 {
    world.chunks().map(|(_, chunk)| Chunk::VOLUME - chunk.count(BlockId::AIR)).sum()
}

pub(crate) fn run(args: &Args, options: &Options) -> anyhow::Result<()> {
    if args.edge.is_some() && args.input == InputChoice::Stored {
        let message = "--edge needs --input array; a stored chunk's edge is always 64\n";
        clap::Error::raw(ErrorKind::ArgumentConflict, message).exit();
    }
    let pool = options.world.pool()?;
    let name = args.source.display();
    if let Some(path) = &args.output {
        ensure!(
            ["glb", "vox", "schem"].iter().any(|extension| has_extension(path, extension)),
            "{}: name it *.glb or *.vox, or *.schem for Minecraft",
            path.display()
        );
        check_writable(path)?;
    }
    let mut document = document::open(&args.source, options, Access::Read, Purpose::Script)?;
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
    let input = match args.input {
        InputChoice::Stored => Input::stored(world),
        InputChoice::Array => Input::arrays(world, args.edge.unwrap_or(DEFAULT_EDGE), args.opaque)
            .with_context(|| name.to_string())?,
    };
    if let Some(path) = &args.output {
        let smooth = options
            .world
            .smooth
            .then(|| (&document.world, args.region.or(world.extent()).unwrap_or(region)));
        let bytes =
            export(path, world, args.region, smooth, meshing).with_context(|| name.to_string())?;
        write_whole(path, &bytes)?;
    }

    document.end_snapshot();
    let mut rounds = Rounds::new(world, &input, &pool, meshing, args.vertices);
    let mut best = Duration::MAX;
    let progress = ProgressBar::new(args.repeat.into());
    for _ in 0..args.repeat {
        best = best.min(rounds.time()?);
        progress.inc(1);
    }
    progress.finish_and_clear();

    let totals = rounds.count()?;
    let mut report = json!({
        "chunks": input.len(),
        "voxels": count_voxels(world),
        "faces": totals.faces,
        "quads": totals.quads,
        "bytes": totals.quads * size_of::<Quad>() as u64,
        "simd": options.world.simd()?.to_string(),
        "workers": pool.workers(),
        "seconds": best.as_secs_f64(),
    });
    if args.vertices {
        report["vertices"] = totals.vertices.into();
    }
    Ok(output::report(options.json, &report)?)
}

/// A smooth surface is of a box of the uncut world, so that its edges have their neighbours.
fn export(
    path: &Path,
    world: &World,
    region: Option<BlockBox>,
    smooth: Option<(&World, BlockBox)>,
    meshing: MeshOptions,
) -> anyhow::Result<Vec<u8>> {
    Ok(match smooth {
        _ if has_extension(path, "vox") => export_vox(world)?,
        _ if has_extension(path, "schem") => {
            ensure!(count_voxels(world) > 0, ExportError::Empty);
            export_schem(
                world,
                region.or_else(|| schematic_box(world)).context(ExportError::Empty)?,
            )?
        }
        Some((uncut, region)) => export_smooth_glb(uncut, region)?,
        None => export_glb(world, meshing)?,
    })
}

/// A source that starts at the origin, as a schematic does, keeps its box. Any other gets the box round its blocks.
fn schematic_box(world: &World) -> Option<BlockBox> {
    let at_origin = world.extent().filter(|extent| extent.min().to_array() == [0; 3]);
    at_origin.or_else(|| cuesta_benches::box_round_blocks(world))
}
