//! All the figures, and their means.

use cuesta_mesher::Simd;
use serde::Serialize;

use crate::{
    contest::{Outcome, Role},
    races::Race,
};

/// The scenes that the headline and the chart come from. All are built in, so anyone can check them.
const TYPICAL: [&str; 4] = ["hills", "caves", "sphere", "varied"];

#[derive(Serialize)]
pub(crate) struct Report {
    pub(crate) processor: String,
    pub(crate) simd: String,
    pub(crate) results: Vec<RaceResult>,
    /// Cuesta's fBm, as a multiple of the `noise` crate's speed.
    pub(crate) noise_speed: Option<f64>,
    /// The time for a cold horizon, over the `noise` crate's for sampling its columns.
    pub(crate) horizon_time: Option<f64>,
}

/// One race on one scene.
#[derive(Serialize)]
pub(crate) struct RaceResult {
    #[serde(flatten)]
    pub(crate) race: Race,
    pub(crate) scene: String,
    pub(crate) is_model: bool,
    pub(crate) stored_bytes_per_voxel: f64,
    #[serde(flatten)]
    pub(crate) outcome: Outcome,
}

impl RaceResult {
    pub(crate) fn is_typical(&self) -> bool {
        !self.is_model && TYPICAL.contains(&self.scene.as_str())
    }

    /// Cuesta's speed in this role, as a multiple of the fastest peer's.
    pub(crate) fn speed(&self, role: Role) -> Option<f64> {
        self.outcome.speed(self.outcome.fastest(role)?)
    }

    /// Cuesta's quads over the fastest greedy peer's.
    pub(crate) fn quads(&self) -> Option<f64> {
        let quads = |role| Some(self.outcome.fastest(role)?.quads as f64);
        Some(quads(Role::Greedy)? / quads(Role::GreedyPeer)?)
    }
}

/// Scenes whose ratios are combined by geometric mean. Each part weighs the same, however many
/// scenes it has.
pub(crate) struct Mean<'a> {
    pub(crate) parts: Vec<Vec<&'a RaceResult>>,
}

impl Mean<'_> {
    pub(crate) fn of(&self, ratio: impl Fn(&RaceResult) -> Option<f64>) -> Option<f64> {
        geometric_mean(
            self.parts.iter().map(|part| geometric_mean(part.iter().map(|result| ratio(result)))),
        )
    }

    pub(crate) fn speed(&self, role: Role) -> Option<f64> {
        self.of(|result| result.speed(role))
    }
}

/// `None` if there is no ratio, or one is missing.
fn geometric_mean(ratios: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    let logs: Vec<f64> = ratios.map(|ratio| Some(ratio?.ln())).collect::<Option<_>>()?;
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}

impl Report {
    pub(crate) fn new() -> Self {
        Self {
            processor: cuesta_benches::processor(),
            simd: Simd::detect().to_string(),
            results: Vec::new(),
            noise_speed: None,
            horizon_time: None,
        }
    }

    pub(crate) fn results_of(&self, race: Race) -> impl Iterator<Item = &RaceResult> {
        self.results.iter().filter(move |result| result.race == race)
    }

    /// Those of the typical scenes that were run.
    pub(crate) fn typical(&self, race: Race) -> Mean<'_> {
        let typical = self.results_of(race).filter(|result| result.is_typical());
        Mean { parts: typical.map(|result| vec![result]).collect() }
    }

    /// Their names, as a list.
    pub(crate) fn typical_names(&self) -> String {
        let was_run = |name: &&str| {
            self.results.iter().any(|result| result.is_typical() && result.scene == *name)
        };
        TYPICAL.into_iter().filter(was_run).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn models(&self, race: Race) -> Vec<&RaceResult> {
        self.results_of(race).filter(|result| result.is_model).collect()
    }

    /// The typical scenes, and all the models as one more.
    pub(crate) fn typical_and_models(&self, race: Race) -> Mean<'_> {
        let mut mean = self.typical(race);
        mean.parts.push(self.models(race));
        mean
    }

    /// The scene or model on which Cuesta does worst, with its speed there.
    pub(crate) fn worst(&self, race: Race, role: Role) -> Option<(&str, f64)> {
        let speeds = self
            .results_of(race)
            .filter_map(|result| Some((result.scene.as_str(), result.speed(role)?)));
        speeds.min_by(|(_, a), (_, b)| a.total_cmp(b))
    }
}
