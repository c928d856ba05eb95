//! Cuesta beside the fastest meshers on crates.io, in one run on one thread.
//!
//! `docs/performance.md` describes the method.

mod binary_greedy;
mod block_mesher;
mod chart;
mod contest;
mod coverage;
mod inputs;
mod ours;
mod races;
mod regions;
mod report;
mod tables;
mod vertices;

use std::{fs, path::PathBuf, time::Duration};

use anyhow::Context;
use clap::{Parser, ValueEnum};
use cuesta_benches::{HorizonRace, NoiseRace, Scene, race_horizon, race_noise};
use cuesta_mesher::Simd;
use cuesta_minecraft::Dimension;

use crate::{
    contest::Length,
    races::{EDGES, Race, Settings},
    report::{RaceResult, Report},
};

/// Pass these after `cargo bench --`. Relative paths start in the workspace's root.
#[derive(Parser)]
struct Args {
    /// .vox files, or Minecraft worlds or schematics, to add to the scenes; all their blocks count as opaque
    models: Vec<PathBuf>,
    /// Only these built-in scenes
    #[arg(long, value_delimiter = ',', default_values = Scene::NAMES, value_parser = Scene::NAMES)]
    scenes: Vec<String>,
    /// Only these jobs
    #[arg(long, value_delimiter = ',', default_value = "stored,arrays,vertices,terrain")]
    jobs: Vec<Job>,
    /// Only these edges, in the jobs that start from arrays
    #[arg(long, value_delimiter = ',', default_values_t = EDGES, value_parser = edge)]
    edges: Vec<u8>,
    /// The most turns that a mesher has in one race
    #[arg(long, default_value = "40")]
    rounds: usize,
    /// How long one race on one scene goes on, if three rounds take less; a model's is a quarter of this
    #[arg(long, default_value = "0.6", value_parser = seconds)]
    seconds: Duration,
    /// Also race the peers' slow calls, such as block-mesh's greedy_quads
    #[arg(long)]
    slow_peers: bool,
    /// Show every mesher's time in every race
    #[arg(long)]
    details: bool,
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Job {
    /// Stored chunks to quads
    Stored,
    /// Arrays of 16-bit ids to quads
    Arrays,
    /// The same arrays to vertices and indices
    Vertices,
    /// Noise and a cold horizon, beside the noise crate
    Terrain,
    /// Reading each .mca file that is given, beside fastanvil, and a world of 256 copies of it
    Regions,
}

fn edge(text: &str) -> Result<u8, String> {
    text.parse()
        .ok()
        .filter(|edge| EDGES.contains(edge))
        .ok_or(format!("expected one of {EDGES:?}"))
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

impl Args {
    fn races(&self) -> Vec<Race> {
        let edges = EDGES.into_iter().filter(|edge| self.edges.contains(edge));
        let mut races = Vec::new();
        if self.jobs.contains(&Job::Stored) {
            races.push(Race::Stored);
        }
        if self.jobs.contains(&Job::Arrays) {
            races.extend(edges.clone().map(|edge| Race::Arrays { edge }));
        }
        if self.jobs.contains(&Job::Vertices) {
            races.extend(edges.map(|edge| Race::Vertices { edge }));
        }
        races
    }
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let mut report = Report::new();
    println!("{}, {}, one thread", report.processor, report.simd);

    let races = args.races();
    if !races.is_empty() {
        for scene in args.scenes.iter().filter_map(|name| Scene::named(name)) {
            race_on(&scene, false, &args, &mut report)?;
        }
        for path in &args.models {
            race_on(&Scene::open(path, &Dimension::OVERWORLD)?, true, &args, &mut report)?;
        }
        races.iter().for_each(|&race| tables::print_race(&report, race));
        tables::print_summary(&report, &races);
    }
    if args.jobs.contains(&Job::Terrain) {
        race_terrain(args.rounds, &mut report);
    }
    if args.jobs.contains(&Job::Regions) {
        args.models.iter().try_for_each(|path| regions::run(path, args.rounds))?;
    }

    let outputs = [
        (args.json, serde_json::to_string_pretty(&report)?),
        (args.svg, chart::draw(&report, &races)),
    ];
    for (path, text) in outputs.into_iter().filter_map(|(path, text)| Some((path?, text))) {
        fs::write(&path, text + "\n").with_context(|| path.display().to_string())?;
    }
    Ok(())
}

fn race_on(scene: &Scene, is_model: bool, args: &Args, report: &mut Report) -> anyhow::Result<()> {
    eprintln!("Racing on {}", scene.name);
    let time = if is_model { args.seconds / 4 } else { args.seconds };
    let length = Length { rounds: args.rounds, time };
    let settings = Settings { length, slow_peers: args.slow_peers };
    let stored_bytes_per_voxel = scene.stored_bytes() as f64 / scene.volume() as f64;
    let record = |race, outcome| {
        let result = RaceResult {
            race,
            scene: scene.name.clone(),
            is_model,
            stored_bytes_per_voxel,
            outcome,
        };
        if args.details {
            tables::print_details(&result);
        }
        report.results.push(result);
    };
    races::run(scene, is_model, &args.races(), settings, record).with_context(|| scene.name.clone())
}

fn race_terrain(rounds: usize, report: &mut Report) {
    let NoiseRace { cuesta, portable, noise_crate } = race_noise(Simd::detect(), rounds);
    let speed = *report.noise_speed.insert(noise_crate / cuesta);
    println!(
        "\nSix-octave fBm, ns a column: cuesta {cuesta:.2}, portable {portable:.2}, noise {noise_crate:.2}"
    );
    println!("That is {speed:.1}× the noise crate.");

    let HorizonRace { near, noise_seconds, .. } =
        race_horizon(1, Simd::detect(), rounds.div_ceil(5));
    let time = *report.horizon_time.insert(near.seconds / noise_seconds);
    println!(
        "\nA cold 32 km horizon of {} tiles takes {:.0} ms to generate and mesh.",
        near.stats.tiles,
        near.seconds * 1e3
    );
    println!("That is {time:.2}× the time for the noise crate only to sample its columns.");
}
