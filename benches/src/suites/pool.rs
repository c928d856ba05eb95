//! How meshing scales with workers, and how near that is to what the machine can do at all.

use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::Settings;

/// The land round the default camera, where a round takes some tens of milliseconds on one core.
const SOURCE: [&str; 3] = ["hills", "--region", "7680,-64,2304,8319,1983,2943"];

/// The cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `processes` copies of `cuesta mesh` at once, and adds their best rates up.
fn rate(
    settings: &Settings,
    processes: usize,
    workers: usize,
    repeat: usize,
) -> anyhow::Result<f64> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("mesh").args(SOURCE).arg("--json").arg(format!("--simd={}", settings.simd));
    command.args([format!("--workers={workers}"), format!("--repeat={repeat}")]);
    command.stdout(Stdio::piped()).stderr(Stdio::null());
    let children = (0..processes).map(|_| command.spawn()).collect::<Result<Vec<_>, _>>()?;
    let mut total = 0.0;
    for child in children {
        let output = child.wait_with_output()?;
        ensure!(output.status.success(), "a `cuesta mesh` that the benchmark started has failed");
        let report: Value = serde_json::from_slice(&output.stdout)?;
        let (chunks, seconds) = report["chunks"]
            .as_f64()
            .zip(report["seconds"].as_f64())
            .context("its report is incomplete")?;
        // Bare sea or sky would time only the waking of threads.
        ensure!(
            report["quads"].as_f64() > Some(1000.0 * chunks),
            "the benchmark's region has no land"
        );
        total += chunks / seconds;
    }
    Ok(total)
}

/// Runs the suite. The program must be `cuesta`, which it starts again for each round.
pub fn run(settings: &Settings) -> anyhow::Result<Value> {
    let mut counts: Vec<usize> =
        (0..).map(|power| 1 << power).take_while(|&count| count < cores()).collect();
    counts.push(cores());

    // Separate one-thread processes share nothing, so they show what the cores can do together.
    let (mut pooled, mut separate) = (vec![0.0; counts.len()], 0.0);
    for _ in 0..settings.rounds {
        for (best, &workers) in pooled.iter_mut().zip(&counts) {
            *best = rate(settings, 1, workers, 10)?.max(*best);
        }
        separate = rate(settings, 2, 0, 10)?.max(separate);
    }

    let mut report = json!({});
    for (rate, workers) in pooled.iter().zip(counts) {
        report[format!("workers_{workers}")] =
            json!({ "chunks_per_second": rate, "speedup": rate / pooled[0] });
    }
    report["two_processes"] = json!({ "chunks_per_second": separate });
    if let Some(two) = pooled.get(1) {
        report["two_workers_over_two_processes"] = json!(two / separate);
    }
    Ok(report)
}
