//! Times several ways of doing one job, interleaved, so that a noisy moment hits them all alike.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

/// One way of doing the job. It returns a count of what it made.
pub type Runner<'a> = Box<dyn FnMut() -> u64 + 'a>;

/// The times of a runner, in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The fastest run. Noise only ever adds time, so this is the figure to compare.
    pub best: f64,
    /// The middle run, which shows the spread.
    pub median: f64,
    /// What the runner counted.
    pub count: u64,
}

/// In each round, every runner has a turn of at least two runs in a row, so that its data is as
/// warm as it can be. A slow race ends after fifteen seconds, with all runners level on rounds.
pub fn race(runners: &mut [Runner], rounds: usize) -> Vec<Timing> {
    const TURN: Duration = Duration::from_millis(5);

    let deadline = Instant::now() + Duration::from_secs(15);
    let mut times = vec![Vec::new(); runners.len()];
    let mut counts = vec![0; runners.len()];
    for _ in (0..rounds.max(1)).take_while(|_| Instant::now() < deadline) {
        for (index, runner) in runners.iter_mut().enumerate() {
            let turn = Instant::now();
            for _ in (0..).take_while(|&run| run < 2 || turn.elapsed() < TURN) {
                let start = Instant::now();
                counts[index] = black_box(runner());
                times[index].push(start.elapsed().as_secs_f64());
            }
        }
    }
    let timing = |(mut times, count): (Vec<f64>, u64)| Timing {
        best: percentile(&mut times, 0.0),
        median: percentile(&mut times, 50.0),
        count,
    };
    times.into_iter().zip(counts).map(timing).collect()
}

/// The value that `percent` of the samples do not exceed.
pub fn percentile(samples: &mut [f64], percent: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    let rank = (samples.len() as f64 * percent / 100.0).ceil() as usize;
    samples.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    #[test]
    fn percentiles_are_by_nearest_rank() {
        let mut samples: Vec<f64> = (1..=200).rev().map(f64::from).collect();
        let found =
            [0.0, 50.0, 99.0, 100.0].map(|percent| super::percentile(&mut samples, percent));
        assert_eq!(found, [1.0, 100.0, 198.0, 200.0]);
    }
}
