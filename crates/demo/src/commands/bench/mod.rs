//! `cuesta bench`: Cuesta's own figures on this machine.

mod compare;
mod edit;
mod flight;
mod frame;
mod ground;
mod pool;
mod save;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use clap::ValueEnum;
use cuesta_benches::{HorizonRace, Scene, processor, race, race_horizon, race_noise};
use cuesta_mesher::{MeshOptions, Mode};
use indicatif::ProgressBar;
use serde_json::{Map, Value, json};

use crate::{cli::Options, output};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cuesta bench mesh --json > old.json\n  cuesta bench mesh --compare old.json"
)]
pub(crate) struct Args {
    /// What to measure [default: all of them]
    suite: Option<Suite>,
    /// Show what has changed since an earlier run with --json
    #[arg(long, value_name = "OLD.json")]
    compare: Option<PathBuf>,
    /// How often each measurement has a turn
    #[arg(long, value_name = "N", default_value = "10", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Suite {
    /// The mesher on one thread, scene by scene
    Mesh,
    /// Meshing on one worker up to one for each core
    Pool,
    /// Six-octave fBm, beside the noise crate
    Noise,
    /// A cold view to 32 km and to 1,048 km, on one thread
    Horizon,
    /// Streaming under a moving camera; about 25 seconds
    Flight,
    /// From changing a block or a lamp until its meshes and light are ready
    Edit,
    /// Culling, shadows and the time of frames; needs Vulkan, and in software minutes
    Frame,
    /// Placing among few buildings and among many
    Ground,
    /// Opening and saving a world with few edits and with many
    Save,
}

pub(crate) fn run(args: &Args, options: &Options) -> anyhow::Result<()> {
    let old = args.compare.as_deref().map(compare::read).transpose()?;
    let simd = options.world.simd()?;
    let rounds = args.rounds.into();
    let mut report =
        json!({ "processor": processor(), "cores": pool::cores(), "simd": simd.to_string() });

    let suites: Vec<_> = Suite::value_variants()
        .iter()
        .filter(|&&s| args.suite.is_none_or(|only| only == s))
        .collect();
    let progress = ProgressBar::new(suites.len() as u64);
    for suite in progress.wrap_iter(suites.into_iter()) {
        progress.tick();
        let (name, figures) = match suite {
            Suite::Mesh => ("mesh", mesh(MeshOptions::new().simd(simd), rounds)),
            Suite::Pool => ("pool", pool::run(options, rounds)?),
            Suite::Noise => {
                let ns = race_noise(simd, 3 * rounds);
                let speed = ns.noise_crate / ns.cuesta;
                (
                    "noise",
                    json!({ "cuesta_ns": ns.cuesta, "portable_ns": ns.portable, "noise_crate_ns": ns.noise_crate, "speed": speed }),
                )
            }
            Suite::Horizon => ("horizon", horizon(race_horizon(options.world.seed, simd, rounds))),
            Suite::Flight => ("flight", flight::run(options)?),
            Suite::Edit => ("edit", edit::run(options, rounds)?),
            Suite::Frame => match frame::run(options, rounds) {
                // A machine without Vulkan still gets the other figures.
                Err(error) if args.suite.is_none() => {
                    ("frame", json!({ "error": format!("{error:#}") }))
                }
                figures => ("frame", figures?),
            },
            Suite::Ground => ("ground", ground::run(rounds)?),
            Suite::Save => ("save", save::run(options, rounds)?),
        };
        // Alone, the flight's fields are also at the top, where scripts look for them.
        if args.suite == Some(Suite::Flight) && options.json {
            figures
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(field, value)| report[field] = value.clone());
        }
        report[name] = figures;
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

fn horizon(HorizonRace { near, bare, far, noise_seconds }: HorizonRace) -> Value {
    let [km_32, km_1048] = [near, far].map(|view| json!({ "seconds": view.seconds, "tiles": view.stats.tiles, "bytes": view.stats.bytes }));
    json!({
        "km_32": km_32,
        "km_1048": km_1048,
        "noise_crate_seconds": noise_seconds,
        "time_over_noise_crate": near.seconds / noise_seconds,
        "bare_time_over_noise_crate": bare.seconds / noise_seconds,
        "far_over_near_time": far.seconds / near.seconds,
        "far_over_near_bytes": far.stats.bytes as f64 / near.stats.bytes as f64,
    })
}

fn mesh(with_occlusion: MeshOptions, rounds: usize) -> Value {
    let plain = with_occlusion.ambient_occlusion(false);
    let measure = |scene: Scene| {
        let timings = race(
            &mut [plain, with_occlusion, plain.mode(Mode::Culled)].map(|o| scene.mesher(o)),
            3 * rounds,
        );
        let figures = json!({
            "greedy_ms": timings[0].best * 1e3,
            "occlusion_ms": timings[1].best * 1e3,
            "culled_ms": timings[2].best * 1e3,
            "quads": timings[0].count,
            "faces": timings[2].count,
            "stored_bytes_per_voxel": scene.stored_bytes() as f64 / scene.volume() as f64,
        });
        (scene.name, figures)
    };
    Scene::NAMES.into_iter().filter_map(Scene::named).map(measure).collect::<Map<_, _>>().into()
}
