//! Saving on another thread: every so often, on request, and again after a failure.

use std::{
    io,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use crate::document::{Document, DocumentError};

/// How soon a save that has failed is tried again.
const RETRY_INTERVAL: Duration = Duration::from_secs(3);

pub(super) struct Autosave {
    /// `None` saves only on request.
    pub(super) interval: Option<Duration>,
    pub(super) is_requested: bool,
    /// How the last save that is worth telling of ended.
    pub(super) result: Option<Result<(), DocumentError>>,
    running: Option<RunningSave>,
    last_started: Instant,
    has_failed: bool,
}

struct RunningSave {
    thread: JoinHandle<Result<(), DocumentError>>,
    was_requested: bool,
}

impl Autosave {
    pub(super) fn new(interval: Duration) -> Self {
        Self {
            interval: Some(interval),
            is_requested: false,
            result: None,
            running: None,
            last_started: Instant::now(),
            has_failed: false,
        }
    }

    /// Collects a save that has ended, or starts one that is due.
    pub(super) fn update(&mut self, document: &mut Document) {
        if let Some(save) = self.running.take_if(|save| save.thread.is_finished()) {
            let panicked = |_| Err(DocumentError::SaveThread(io::Error::other("saving panicked")));
            self.record(save.thread.join().unwrap_or_else(panicked), save.was_requested);
        } else if self.is_due(document) {
            self.start(document);
        }
    }

    /// Saves on this thread, in place of any background save.
    pub(super) fn save_now(&mut self, document: &mut Document) -> Result<(), DocumentError> {
        // Whatever that one fails to write, this one has too.
        self.wait();
        document.save()
    }

    fn wait(&mut self) {
        if let Some(save) = self.running.take() {
            let _ = save.thread.join();
        }
    }

    pub(super) fn is_due(&self, document: &Document) -> bool {
        if self.running.is_some() {
            return false;
        }
        let interval = if self.has_failed { Some(RETRY_INTERVAL) } else { self.interval };
        let is_time = interval.is_some_and(|interval| self.last_started.elapsed() >= interval);
        self.is_requested || (is_time && document.can_save() && document.world.has_unsaved())
    }

    fn start(&mut self, document: &mut Document) {
        let was_requested = std::mem::take(&mut self.is_requested);
        self.last_started = Instant::now();
        let started = document.save_job().and_then(|job| {
            let builder = thread::Builder::new().name("cuesta-save".into());
            builder.spawn(|| job.write()).map_err(DocumentError::SaveThread)
        });
        match started {
            Ok(thread) => self.running = Some(RunningSave { thread, was_requested }),
            Err(error) => self.record(Err(error), was_requested),
        }
    }

    fn record(&mut self, result: Result<(), DocumentError>, was_requested: bool) {
        let had_failed = std::mem::replace(&mut self.has_failed, result.is_err());
        if was_requested || had_failed || result.is_err() {
            self.result = Some(result);
        }
    }
}

impl Drop for Autosave {
    /// The thread holds the file, which could not be opened again until it ends.
    fn drop(&mut self) {
        self.wait();
    }
}
