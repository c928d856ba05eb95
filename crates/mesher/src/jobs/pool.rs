//! The worker threads, and the one queue that they all take from.

use std::{
    collections::BTreeMap,
    fmt,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;

use crate::Mesher;

/// How soon a job should run. Lower goes first, and equals go in the order of submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Priority(u64);

impl Priority {
    /// Before everything else: someone is waiting to see an edit.
    pub const EDIT: Self = Self(0);

    /// After edits, nearest first. The distance is in blocks.
    pub fn at_distance(distance: f64) -> Self {
        Self((distance as u64).saturating_add(1))
    }
}

/// A job's number. A pool never gives the same one twice, and a later job has a higher one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(u64);

/// Why a pool could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PoolError {
    /// This is more than [`Pool::MAX_WORKERS`].
    #[error("{0} workers were asked for, but the limit is {max}", max = Pool::MAX_WORKERS)]
    TooManyWorkers(usize),
    /// The system refused a thread.
    #[error("a worker thread could not be started")]
    Spawn(#[source] std::io::Error),
}

pub(crate) type Task = Box<dyn FnOnce(&mut Mesher) + Send>;

/// Where a job is in the queue. The fields are in the order in which they count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) priority: Priority,
    pub(crate) ticket: Ticket,
}

type Queue = Mutex<BTreeMap<Place, Task>>;

/// Dedicated threads that run meshing and generation. Submit to it through [`Jobs`](crate::Jobs).
///
/// Clones are handles to the same pool. When the last is dropped, jobs that have not started are
/// dropped, running ones finish, and the threads are joined.
#[derive(Clone)]
pub struct Pool(Arc<Shared>);

struct Shared {
    queue: Arc<Queue>,
    tickets: AtomicU64,
    /// Wakes a worker, which then empties the queue. Closing it stops them all.
    wake: Option<Sender<()>>,
    threads: Vec<JoinHandle<()>>,
    /// Scratch for the threads that call [`Pool::run_jobs`].
    guest_scratch: Mutex<Vec<Mesher>>,
}

impl Pool {
    /// The most threads in a pool.
    pub const MAX_WORKERS: usize = 1024;

    /// Starts `workers` threads. With 0, jobs run only in [`Pool::run_jobs`], in a fixed order.
    ///
    /// # Errors
    /// If there are too many, or the system refuses a thread.
    pub fn new(workers: usize) -> Result<Self, PoolError> {
        if workers > Self::MAX_WORKERS {
            return Err(PoolError::TooManyWorkers(workers));
        }
        let (wake, woken) = crossbeam_channel::bounded(workers);
        let mut shared = Shared {
            queue: Arc::default(),
            tickets: AtomicU64::new(0),
            wake: Some(wake),
            threads: Vec::new(),
            guest_scratch: Mutex::default(),
        };
        for number in 0..workers {
            let queue = shared.queue.clone();
            let woken = woken.clone();
            let builder = thread::Builder::new().name(format!("cuesta-worker-{number}"));
            shared
                .threads
                .push(builder.spawn(move || work(&queue, &woken)).map_err(PoolError::Spawn)?);
        }
        Ok(Self(Arc::new(shared)))
    }

    /// One worker for each core, less one for the thread that draws, and at least one.
    pub fn default_workers() -> usize {
        thread::available_parallelism()
            .map_or(1, |cores| cores.get() - 1)
            .clamp(1, Self::MAX_WORKERS)
    }

    /// The number of threads.
    pub fn workers(&self) -> usize {
        self.0.threads.len()
    }

    /// The number of jobs that have not started.
    pub fn queued(&self) -> usize {
        self.0.queue.lock().len()
    }

    /// Runs queued jobs on this thread until none is left or `budget` is spent, and returns how
    /// many. One always runs if there is one. Any number of threads may call this at once, so a
    /// host's own job system can drive a pool of no workers.
    pub fn run_jobs(&self, budget: Duration) -> usize {
        let start = Instant::now();
        let mut done = 0;
        let mut scratch = None;
        while let Some(task) = next(&self.0.queue) {
            task(
                scratch
                    .get_or_insert_with(|| self.0.guest_scratch.lock().pop().unwrap_or_default()),
            );
            done += 1;
            if start.elapsed() >= budget {
                break;
            }
        }
        self.0.guest_scratch.lock().extend(scratch);
        done
    }

    /// Runs the queued jobs of [`Priority::EDIT`] on this thread. A long job calls it now and then, with
    /// the scratch memory that it was lent, so that nobody waits for it to see an edit.
    pub fn run_edits(&self, scratch: &mut Mesher) {
        let next_edit = || {
            let mut queue = self.0.queue.lock();
            let first =
                queue.first_entry().filter(|first| first.key().priority == Priority::EDIT)?;
            Some(first.remove())
        };
        while let Some(task) = next_edit() {
            task(scratch);
        }
    }

    pub(crate) fn ticket(&self) -> Ticket {
        Ticket(self.0.tickets.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn enqueue(&self, place: Place, task: Task) {
        self.0.queue.lock().insert(place, task);
        // A full channel already holds a call for every worker.
        let _ = self.0.wake.as_ref().map(|wake| wake.try_send(()));
    }

    /// Takes a job out of the queue. Returns false if it has started already.
    pub(crate) fn dequeue(&self, place: Place) -> bool {
        let task = self.0.queue.lock().remove(&place);
        task.is_some()
    }
}

/// The most urgent job. The lock is released before it runs.
fn next(queue: &Queue) -> Option<Task> {
    queue.lock().pop_first().map(|(_, task)| task)
}

fn work(queue: &Queue, woken: &Receiver<()>) {
    let mut scratch = Mesher::new();
    while woken.recv().is_ok() {
        while let Some(task) = next(queue) {
            task(&mut scratch);
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        let unstarted = std::mem::take(&mut *self.queue.lock());
        drop(unstarted);
        self.wake = None;
        // A job may hold the last handle, and a thread cannot wait for itself.
        for worker in self.threads.drain(..).filter(|w| w.thread().id() != thread::current().id()) {
            // Jobs catch their own panics, so there is nothing to report.
            let _ = worker.join();
        }
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").field("workers", &self.workers()).finish_non_exhaustive()
    }
}
