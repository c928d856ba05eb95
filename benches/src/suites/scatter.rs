//! Ten times as many scattered edits, saved to a file: their time, and the memory that they take.
//!
//! Each case runs in a process of its own, so that the peak of memory is its own.

use std::process::Command;

use anyhow::{Context, ensure};
use cuesta_formats::Source;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{Settings, save, time};

/// The edits lie within `spread` blocks of the origin, along x and z.
struct Case {
    name: &'static str,
    source: fn(u64) -> Source,
    spread: i32,
}

/// Wide spreads are on a board. On hills, they would time little but the generator.
const CASES: [Case; 3] = [
    Case { name: "hills_400", source: hills, spread: 400 },
    Case { name: "board_2000", source: board, spread: 2000 },
    Case { name: "board_20000", source: board, spread: 20_000 },
];

fn hills(seed: u64) -> Source {
    Source::Hills(seed, Default::default())
}

fn board(_: u64) -> Source {
    Source::Board([10_000; 2])
}

/// The most memory that this process has held, where the system says so.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(1024 * line.trim().strip_suffix(" kB")?.parse::<u64>().ok()?)
}

/// Runs one case, given as `NAME:EDITS`, in this process.
pub fn run_case(settings: &Settings, request: &str) -> anyhow::Result<Value> {
    let (name, edits) = request.split_once(':').context("a case is NAME:EDITS")?;
    let case = CASES.iter().find(|case| case.name == name).context("there is no such case")?;
    let edits: u32 = edits.parse()?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("scattered.cuesta");
    let mut world = save::create(&path, (case.source)(settings.seed), settings)?;
    let lava = world.registry_mut().resolve("lava")?;
    let mut rng = Rng::with_seed(1);
    let seconds = time(|| {
        for _ in 0..edits {
            let [x, z] = [(); 2].map(|()| rng.i32(-case.spread..case.spread));
            world.set([x, rng.i32(0..64), z], lava)?;
        }
        save::save(&mut world)
    })?;
    Ok(json!({ "seconds": seconds, "peak_bytes": peak_bytes() }))
}

fn run_in_process(settings: &Settings, case: &Case, edits: u32) -> anyhow::Result<Value> {
    let output = Command::new(std::env::current_exe()?)
        .args(["bench", "scatter", "--json"])
        .arg(format!("--case={}:{edits}", case.name))
        .args([format!("--seed={}", settings.seed), format!("--simd={}", settings.simd)])
        .output()?;
    let error = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "the case {} has failed: {error}", case.name);
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// Runs the suite. The program must be `cuesta`, which it starts again for each case.
pub fn run(settings: &Settings) -> anyhow::Result<Value> {
    let mut report = json!({});
    for case in &CASES {
        let mut best = [f64::MAX; 2];
        let mut peak = None;
        for _ in 0..settings.rounds.min(3) {
            for (best, edits) in best.iter_mut().zip([10_000, 100_000]) {
                let figures = run_in_process(settings, case, edits)?;
                *best = best.min(figures["seconds"].as_f64().context("it gave no time")?);
                peak = peak.max(figures["peak_bytes"].as_u64());
            }
        }
        let [few, many] = best;
        report[case.name] = json!({
            "edits_10000_seconds": few,
            "edits_100000_seconds": many,
            "ratio": many / few,
            "peak_bytes": peak,
        });
    }
    Ok(report)
}
