//! One race on one scene: every mesher is checked against a brute-force answer, and then timed.

use std::time::{Duration, Instant};

use anyhow::ensure;
use serde::Serialize;

use crate::coverage::Coverage;

/// A run this long gains nothing from a cache that the last one warmed.
const LONG_RUN: Duration = Duration::from_millis(30);
const SHORTEST_TURN: Duration = Duration::from_millis(5);

/// A mesher with its input and its buffers.
pub(crate) trait Contestant {
    /// How many chunks its input has.
    fn chunks(&self) -> usize;

    /// Meshes one of them, and returns the number of quads. Only this is on the clock.
    fn mesh(&mut self, chunk: usize) -> usize;

    /// Adds the faces of the chunk that was just meshed.
    fn cover(&self, chunk: usize, coverage: &mut Coverage);
}

/// What a row of the results stands for.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Greedy,
    GreedyWithOcclusion,
    Culled,
    /// Greedy on AVX2, where the processor also has AVX-512.
    Avx2,
    Portable,
    /// The same scene with its see-through blocks taken as opaque.
    AllOpaque,
    Floor,
    GreedyPeer,
    /// It keeps apart the faces whose occlusion differs.
    OcclusionPeer,
    CulledPeer,
}

impl Role {
    /// The role of the peers that this one is measured against.
    fn peers(self) -> Self {
        match self {
            Self::GreedyWithOcclusion | Self::OcclusionPeer => Self::OcclusionPeer,
            Self::Culled | Self::CulledPeer => Self::CulledPeer,
            _ => Self::GreedyPeer,
        }
    }

    fn is_checked(self) -> bool {
        !matches!(self, Self::AllOpaque | Self::Floor)
    }
}

pub(crate) struct Entry<'a> {
    name: String,
    role: Role,
    contestant: Box<dyn Contestant + 'a>,
}

impl<'a> Entry<'a> {
    pub(crate) fn new(
        name: impl Into<String>,
        role: Role,
        contestant: impl Contestant + 'a,
    ) -> Self {
        Self { name: name.into(), role, contestant: Box::new(contestant) }
    }

    /// The first run. The clock is stopped while each chunk's faces are added up.
    fn check(&mut self, expected: Coverage) -> anyhow::Result<Row> {
        let mut coverage = Coverage::default();
        let mut time = Duration::ZERO;
        let mut quads = 0;
        for chunk in 0..self.contestant.chunks() {
            let start = Instant::now();
            quads += self.contestant.mesh(chunk);
            time += start.elapsed();
            self.contestant.cover(chunk, &mut coverage);
        }
        ensure!(
            coverage == expected || !self.role.is_checked(),
            "{} covers {coverage:?}, not {expected:?}",
            self.name
        );
        let best_ms = time.as_secs_f64() * 1e3;
        Ok(Row { mesher: self.name.clone(), role: self.role, best_ms, rounds: 0, quads })
    }

    /// The best time of one turn, in milliseconds. Short runs are repeated, so that their data is as
    /// warm as it can be.
    fn take_turn(&mut self) -> f64 {
        let turn = Instant::now();
        let mut best = self.time_one_run();
        if best < LONG_RUN {
            best = best.min(self.time_one_run());
        }
        while turn.elapsed() < SHORTEST_TURN {
            best = best.min(self.time_one_run());
        }
        best.as_secs_f64() * 1e3
    }

    fn time_one_run(&mut self) -> Duration {
        let start = Instant::now();
        for chunk in 0..self.contestant.chunks() {
            self.contestant.mesh(chunk);
        }
        start.elapsed()
    }
}

#[derive(Serialize)]
pub(crate) struct Row {
    pub(crate) mesher: String,
    pub(crate) role: Role,
    pub(crate) best_ms: f64,
    /// How many it stayed in for, after the run that checked it.
    pub(crate) rounds: usize,
    pub(crate) quads: usize,
}

/// How long a race goes on after its first three rounds: until either runs out.
#[derive(Clone, Copy)]
pub(crate) struct Length {
    pub(crate) rounds: usize,
    pub(crate) time: Duration,
}

#[derive(Serialize)]
pub(crate) struct Outcome {
    pub(crate) faces: u64,
    pub(crate) rows: Vec<Row>,
}

impl Outcome {
    pub(crate) fn fastest(&self, role: Role) -> Option<&Row> {
        let rows = self.rows.iter().filter(|row| row.role == role);
        rows.min_by(|a, b| a.best_ms.total_cmp(&b.best_ms))
    }

    /// How many times as fast a row is as the fastest peer that does the same job.
    pub(crate) fn speed(&self, row: &Row) -> Option<f64> {
        Some(self.fastest(row.role.peers())?.best_ms / row.best_ms)
    }

    /// Whether a row is near enough to the fastest in its role to go on. The margin narrows as the
    /// times become surer. The first is wide, since the run that checks also fills the buffers.
    fn is_in_contention(&self, row: &Row) -> bool {
        let margin = match row.rounds {
            0 => 4.0,
            1 => 2.5,
            2..4 => 1.6,
            _ => 1.25,
        };
        // One interruption can make a short run several times as long.
        let is_unsure = row.rounds == 0 && row.best_ms < 50.0;
        is_unsure
            || self.fastest(row.role).is_none_or(|first| row.best_ms <= margin * first.best_ms)
    }
}

/// The meshers take turns, so that a noisy moment hits them all alike. Peers that fall behind drop out.
pub(crate) fn run(
    mut entries: Vec<Entry>,
    expected: Coverage,
    length: Length,
) -> anyhow::Result<Outcome> {
    let rows = entries.iter_mut().map(|entry| entry.check(expected)).collect::<Result<_, _>>()?;
    let mut outcome = Outcome { faces: expected.faces, rows };
    let start = Instant::now();
    for _ in (0..length.rounds).take_while(|&round| round < 3 || start.elapsed() < length.time) {
        for (index, entry) in entries.iter_mut().enumerate() {
            if outcome.is_in_contention(&outcome.rows[index]) {
                let row = &mut outcome.rows[index];
                row.best_ms = row.best_ms.min(entry.take_turn());
                row.rounds += 1;
            }
        }
    }
    Ok(outcome)
}
