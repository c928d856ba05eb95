//! Cuesta beside the fastest meshers on crates.io, in one run on one thread.
//!
//! `docs/performance.md` describes the method.

mod binary_greedy;
mod block_mesher;
mod chart;
mod contest;
mod dense;
mod report;

use std::{fs, path::PathBuf};

use anyhow::Context;
use clap::Parser;
use cuesta_benches::{Scene, race_horizon, race_noise};
use cuesta_formats::VoxScene;
use cuesta_mesher::Simd;
use cuesta_world::Registry;

use crate::report::Report;

/// Pass these after `cargo bench --`. Relative paths start in the workspace's root.
#[derive(Parser)]
struct Args {
    /// MagicaVoxel files to add to the scenes; all their voxels count as opaque
    models: Vec<PathBuf>,
    /// Only these built-in scenes
    #[arg(long, value_delimiter = ',', default_values = Scene::NAMES, value_parser = Scene::NAMES)]
    scenes: Vec<String>,
    /// How often each mesher has a turn
    #[arg(long, default_value = "40")]
    rounds: usize,
    /// Also write the figures here
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also draw a chart here
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let mut report = Report::new();
    println!("{}, {}, one thread", report.processor, report.simd);

    for scene in args.scenes.iter().filter_map(|name| Scene::named(name)) {
        report.add(contest::run(&scene, false, args.rounds)?);
    }
    for path in &args.models {
        let world = VoxScene::open(path)?.to_world(Registry::new())?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        report.add(contest::run(&Scene { name, world }, true, args.rounds)?);
    }
    report.finish(
        race_noise(Simd::detect(), args.rounds),
        race_horizon(1, Simd::detect(), args.rounds.div_ceil(5)),
    );

    let outputs =
        [(args.json, serde_json::to_string_pretty(&report)?), (args.svg, chart::draw(&report))];
    for (path, text) in outputs.into_iter().filter_map(|(path, text)| Some((path?, text))) {
        fs::write(&path, text + "\n").with_context(|| path.display().to_string())?;
    }
    Ok(())
}
