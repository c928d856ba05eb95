//! When to summarise edits for the far tiles.

use std::time::{Duration, Instant};

use cuesta_world::World;

use super::workers::{Task, Workers};

/// A job is followed by a rest this many times as long, so that constant editing takes at most a
/// quarter of one worker.
const REST: u32 = 3;

#[derive(Debug, Default)]
pub(super) struct SummarySchedule {
    /// Whether the world had edits that no summary shows, at the last update.
    is_due: bool,
    resting_until: Option<Instant>,
    /// The world's revision when a job last panicked. The next edit is worth another try.
    panicked_at: Option<u64>,
}

impl SummarySchedule {
    pub(super) fn start_job_if_due(&mut self, world: &World, workers: &mut Workers) {
        self.is_due = world.has_stale_summaries() && self.panicked_at != Some(world.revision());
        let is_free = workers.has_room() && !workers.jobs.contains(&Task::Summarize);
        if self.is_due
            && is_free
            && self.resting_until().is_none()
            && let Some(job) = world.summary_job()
        {
            workers.summarize(job);
        }
    }

    pub(super) fn finished(&mut self, took: Duration) {
        self.resting_until = Some(Instant::now() + REST * took);
    }

    pub(super) fn panicked(&mut self, world: &World) {
        self.panicked_at = Some(world.revision());
    }

    pub(super) fn is_due(&self) -> bool {
        self.is_due
    }

    /// When the job that is due can start, if it must wait.
    pub(super) fn resting_until(&self) -> Option<Instant> {
        self.resting_until.filter(|&end| self.is_due && Instant::now() < end)
    }
}
