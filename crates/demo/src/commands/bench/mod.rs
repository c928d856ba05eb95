//! `cuesta bench`: Cuesta's own figures on this machine.

mod compare;
mod frame;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, ensure};
use clap::ValueEnum;
use cuesta_benches::{
    Scene, processor,
    suites::{self, Settings, kernels},
};
use cuesta_mesher::Pool;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use crate::{
    cli::{DISTANCE, Options},
    output,
};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cuesta bench mesh --json > old.json\n  cuesta bench mesh --compare old.json\n  cuesta bench mesh saves/World castle.litematic"
)]
pub(crate) struct Args {
    /// What to measure [default: all of them]
    suite: Option<Suite>,
    /// With the mesh suite: .vox files, or Minecraft worlds or schematics, in place of the built-in scenes
    files: Vec<PathBuf>,
    /// Show what has changed since an earlier run with --json
    #[arg(long, value_name = "OLD.json")]
    compare: Option<PathBuf>,
    /// How often each measurement has a turn
    #[arg(long, value_name = "N", default_value = "10", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The one case of the scatter suite that this process is for
    #[arg(long, hide = true)]
    case: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Suite {
    /// Packing chunks, meshing them and making vertices, on one thread, scene by scene
    Mesh,
    /// Meshing a town with block models, against the same town as cubes
    Models,
    /// Meshing on one worker up to one for each core
    Pool,
    /// Six-octave fBm, beside the noise crate
    Noise,
    /// A cold view to 32 km and to 1,048 km, and of the isles, on one thread
    Horizon,
    /// Far tiles from a folder of chunks 8,192 blocks a side, against reading it; about 2 minutes
    Stored,
    /// Streaming under a moving camera; about 25 seconds
    Flight,
    /// From changing a block or a lamp until its meshes and light are ready
    Edit,
    /// Culling, shadows, props and a flight, with the window's settings; needs Vulkan, and in software minutes
    Frame,
    /// Placing among few buildings and among many
    Ground,
    /// Opening and saving a world with few edits and with many
    Save,
    /// Writes with far terrain and without, and direct writes in bulk
    Write,
    /// 10,000 and 100,000 scattered edits, saved: time and memory
    Scatter,
    /// Ticks with their remeshing, colliders against meshing, and the bytes of changes on the wire
    Game,
}

fn settings(args: &Args, options: &Options) -> anyhow::Result<Settings> {
    let world = &options.world;
    Ok(Settings {
        rounds: args.rounds.into(),
        seed: world.seed,
        simd: world.simd()?,
        workers: world.workers.map_or_else(Pool::default_workers, usize::from),
        meshing: world.meshing()?,
        terrain: world.terrain()?,
        distance: world.distance.unwrap_or(DISTANCE),
    })
}

impl Suite {
    fn run(
        self,
        settings: &Settings,
        files: &[PathBuf],
        options: &Options,
    ) -> anyhow::Result<Value> {
        match self {
            Self::Mesh if files.is_empty() => Ok(kernels::mesh(settings)),
            Self::Mesh => {
                let scenes = files.iter().map(|path| Scene::open(path, &options.world.dimension));
                Ok(kernels::mesh_scenes(settings, scenes.collect::<anyhow::Result<Vec<_>>>()?))
            }
            Self::Models => suites::models::run(settings),
            Self::Pool => suites::pool::run(settings),
            Self::Noise => Ok(kernels::noise(settings)),
            Self::Horizon => Ok(kernels::horizon(settings)),
            Self::Stored => suites::stored::run(settings),
            Self::Flight => suites::flight::run(settings),
            Self::Edit => suites::edit::run(settings),
            Self::Frame => frame::run(settings, options),
            Self::Ground => suites::ground::run(settings.rounds),
            Self::Save => suites::save::run(settings),
            Self::Write => suites::write::run(settings),
            Self::Scatter => suites::scatter::run(settings),
            Self::Game => suites::game::run(settings),
        }
    }
}

pub(crate) fn run(args: &Args, options: &Options) -> anyhow::Result<()> {
    ensure!(
        args.files.is_empty() || args.suite == Some(Suite::Mesh),
        "only the mesh suite takes files"
    );
    let old = args.compare.as_deref().map(compare::read).transpose()?;
    let settings = settings(args, options)?;
    if let Some(case) = &args.case {
        return Ok(output::report(options.json, &suites::scatter::run_case(&settings, case)?)?);
    }
    let mut report = json!({
        "processor": processor(),
        "cores": suites::pool::cores(),
        "simd": settings.simd.to_string(),
    });

    let suites = args.suite.map_or(Suite::value_variants().to_vec(), |only| vec![only]);
    let progress = ProgressBar::new(suites.len() as u64);
    for suite in progress.wrap_iter(suites.into_iter()) {
        progress.tick();
        let name = suite.to_possible_value().context("every suite has a name")?;
        let figures = match suite.run(&settings, &args.files, options) {
            // A machine without Vulkan still gets the other figures.
            Err(error) if suite == Suite::Frame && args.suite.is_none() => {
                json!({ "error": format!("{error:#}") })
            }
            figures => figures?,
        };
        // Alone, the flight's fields are also at the top, where scripts look for them.
        if args.suite == Some(Suite::Frame) && options.json {
            report["flight"] = figures["flight"].clone();
        }
        if args.suite == Some(Suite::Flight) && options.json {
            figures
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(field, value)| report[field] = value.clone());
        }
        report[name.get_name()] = figures;
    }
    progress.finish_and_clear();

    let changes = old.map(|old| compare::changes(&old, &report));
    if options.json {
        report
            .as_object_mut()
            .into_iter()
            .for_each(|fields| fields.extend(changes.clone().map(|c| ("changes".into(), c))));
        return Ok(output::report(true, &report)?);
    }
    let mut out = io::stdout().lock();
    for (path, value) in compare::leaves(&report) {
        let change = changes.as_ref().map(|changes| &changes[&path]).and_then(|change| {
            Some(format!(
                "{:>+9.1}%  was {}",
                change["percent"].as_f64()?,
                output::plain(&change["old"])
            ))
        });
        writeln!(out, "{path:<44}{:>16}{}", output::plain(value), change.unwrap_or_default())?;
    }
    Ok(())
}
