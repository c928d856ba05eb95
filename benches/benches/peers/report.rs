//! The figures, as tables and as JSON.

use cuesta_benches::{HorizonRace, NoiseRace};
use cuesta_mesher::Simd;
use serde::Serialize;

use crate::contest::{Outcome, Role};

#[derive(Serialize)]
pub(crate) struct Report {
    pub(crate) processor: String,
    pub(crate) simd: String,
    scenes: Vec<Outcome>,
    /// A line for each built-in scene, one for all the models, and one for the typical scenes.
    pub(crate) summary: Vec<Line>,
    noise_speed: f64,
    /// The time for a cold horizon, over the `noise` crate's for sampling its columns.
    horizon_time: f64,
}

/// Speeds are multiples of the fastest peer's. Several scenes are combined by geometric mean.
#[derive(Clone, Serialize)]
pub(crate) struct Line {
    pub(crate) scene: String,
    pub(crate) greedy: f64,
    pub(crate) with_occlusion: f64,
    portable: f64,
    culled: f64,
    /// Cuesta's quads over the fastest greedy peer's.
    quads: f64,
}

impl Line {
    fn of(outcome: &Outcome) -> Self {
        let quads = |role| outcome.fastest(role).map_or(f64::NAN, |row| row.quads as f64);
        Self {
            scene: outcome.scene.clone(),
            greedy: outcome.speed_of(Role::Greedy),
            with_occlusion: outcome.speed_of(Role::GreedyWithOcclusion),
            portable: outcome.speed_of(Role::Portable),
            culled: outcome.speed_of(Role::Culled),
            quads: quads(Role::Greedy) / quads(Role::GreedyPeer),
        }
    }

    fn mean(scene: String, lines: &[Self]) -> Option<Self> {
        let mean = |of: fn(&Self) -> f64| {
            (lines.iter().map(|line| of(line).ln()).sum::<f64>() / lines.len() as f64).exp()
        };
        (!lines.is_empty()).then(|| Self {
            scene,
            greedy: mean(|line| line.greedy),
            with_occlusion: mean(|line| line.with_occlusion),
            portable: mean(|line| line.portable),
            culled: mean(|line| line.culled),
            quads: mean(|line| line.quads),
        })
    }

    fn print(&self) {
        let Self { scene, greedy, with_occlusion, portable, culled, quads } = self;
        println!(
            "{scene:<32}{greedy:>8.2}×{with_occlusion:>10.2}×{portable:>9.2}×{culled:>8.2}×{:>+8.1}%",
            (quads - 1.0) * 100.0
        );
    }
}

impl Report {
    pub(crate) fn new() -> Self {
        let processor = cuesta_benches::processor();
        let simd = Simd::detect().to_string();
        Self {
            processor,
            simd,
            scenes: Vec::new(),
            summary: Vec::new(),
            noise_speed: 0.0,
            horizon_time: 0.0,
        }
    }

    pub(crate) fn add(&mut self, outcome: Outcome) {
        println!(
            "\n{}: {} faces, stored in {:.3} bytes a voxel",
            outcome.scene, outcome.faces, outcome.stored_bytes_per_voxel
        );
        println!(
            "  {:<46}{:>10}{:>9}{:>9}{:>10}{:>11}",
            "", "best ms", "median", "speed", "quads", "bytes"
        );
        for row in &outcome.rows {
            let spread = (row.median_ms / row.best_ms - 1.0) * 100.0;
            let speed = outcome.speed(row);
            println!(
                "  {:<46}{:>10.3}{spread:>+8.1}%{speed:>8.2}×{:>10}{:>11}",
                row.mesher, row.best_ms, row.quads, row.bytes
            );
        }
        if let Some((clear, opaque)) =
            outcome.fastest(Role::Greedy).zip(outcome.fastest(Role::AllOpaque))
        {
            println!(
                "  See-through blocks take {:.2}× the time of opaque ones.",
                clear.best_ms / opaque.best_ms
            );
        }
        self.scenes.push(outcome);
    }

    pub(crate) fn finish(&mut self, noise: NoiseRace, horizon: HorizonRace) {
        let lines = |models: bool| {
            self.scenes.iter().filter(move |outcome| outcome.is_model == models).map(Line::of)
        };
        let (models, mut summary): (Vec<Line>, Vec<Line>) =
            (lines(true).collect(), lines(false).collect());
        let all_models = Line::mean(format!("{} models", models.len()), &models);
        let is_typical = |line: &&Line| ["hills", "caves", "sphere"].contains(&line.scene.as_str());
        let typical: Vec<Line> =
            summary.iter().filter(is_typical).chain(&all_models).cloned().collect();
        summary.extend(all_models);
        summary.extend(Line::mean("typical".to_owned(), &typical));

        println!(
            "\n{:<32}{:>9}{:>11}{:>10}{:>9}{:>9}",
            "Against the fastest peer", "greedy", "occlusion", "portable", "culled", "quads"
        );
        models.iter().chain(&summary).for_each(Line::print);
        println!("\"typical\" is the geometric mean of hills, caves, sphere and the models' line.");

        let NoiseRace { cuesta, portable, noise_crate } = noise;
        self.summary = summary;
        self.noise_speed = noise_crate / cuesta;
        println!(
            "\nSix-octave fBm, ns a column: cuesta {cuesta:.2}, portable {portable:.2}, noise {noise_crate:.2}"
        );
        println!("That is {:.1}× the noise crate.", self.noise_speed);

        let HorizonRace { near, noise_seconds, .. } = horizon;
        self.horizon_time = near.seconds / noise_seconds;
        println!(
            "\nA cold 32 km horizon of {} tiles takes {:.0} ms to generate and mesh.",
            near.stats.tiles,
            near.seconds * 1e3
        );
        println!(
            "That is {:.2}× the time for the noise crate only to sample its columns.",
            self.horizon_time
        );
    }
}
