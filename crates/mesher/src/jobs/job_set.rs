//! One caller's jobs on a pool: submitting them, cancelling them, and getting their results.

use std::{
    any::Any,
    fmt,
    hash::Hash,
    panic::{self, AssertUnwindSafe},
    time::Duration,
};

use crossbeam_channel::{Receiver, Sender};
use cuesta_world::Snapshot;
use rustc_hash::FxHashMap;

use super::pool::{Place, Pool, Priority, Ticket};
use crate::{Mesh, MeshOptions, Mesher};

/// A job panicked. The pool goes on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a job on the worker pool panicked: {message}")]
#[non_exhaustive]
pub struct JobPanic {
    /// What the panic said.
    pub message: String,
}

/// A job was refused, because its [`Jobs`] has as many as it may. Take some results first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the job queue is full")]
#[non_exhaustive]
pub struct QueueFull;

/// The end of a job.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished<K, T> {
    /// What the job was for.
    pub key: K,
    /// What [`Jobs::submit`] returned for it.
    pub ticket: Ticket,
    /// What it made.
    pub result: Result<T, JobPanic>,
}

/// A bounded set of jobs that each make a `T` for some key `K`, such as a mesh for a chunk.
///
/// For one key, a new job replaces one that has not started, and a result that arrives after a
/// newer one is dropped. An older result that arrives first is kept, so a key that is submitted
/// again and again still gets results. Dropping the set cancels its jobs.
///
/// ```
/// use cuesta_mesher::{Jobs, Pool, Priority};
///
/// let mut jobs = Jobs::new(&Pool::new(2)?, 16);
/// jobs.submit("answer", Priority::EDIT, |_mesher| 6 * 7)?;
/// assert_eq!(jobs.wait().unwrap().result, Ok(42));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Jobs<K, T> {
    pool: Pool,
    limit: usize,
    /// The newest job of every key that is waiting for a result.
    wanted: FxHashMap<K, Wanted>,
    /// Jobs whose results have not been taken, unwanted ones included.
    outstanding: usize,
    sender: Sender<Finished<K, T>>,
    results: Receiver<Finished<K, T>>,
}

struct Wanted {
    newest: Place,
    /// Results with a lower ticket are stale.
    oldest: Ticket,
}

impl<K: Clone + Eq + Hash + Send + 'static, T: Send + 'static> Jobs<K, T> {
    /// A set that holds at most `limit` jobs, from their submission until their result is taken.
    pub fn new(pool: &Pool, limit: usize) -> Self {
        let (sender, results) = crossbeam_channel::unbounded();
        let wanted = FxHashMap::default();
        Self { pool: pool.clone(), limit, wanted, outstanding: 0, sender, results }
    }

    /// Queues a job. It is lent the scratch memory of the thread that runs it.
    ///
    /// # Errors
    /// If the set is full, and the job replaces none.
    pub fn submit(
        &mut self,
        key: K,
        mut priority: Priority,
        job: impl FnOnce(&mut Mesher) -> T + Send + 'static,
    ) -> Result<Ticket, QueueFull> {
        match self.wanted.get(&key) {
            Some(older) if self.pool.dequeue(older.newest) => {
                priority = priority.min(older.newest.priority)
            }
            _ if self.is_full() => return Err(QueueFull),
            _ => self.outstanding += 1,
        }
        let ticket = self.pool.ticket();
        let newest = Place { priority, ticket };
        self.wanted.entry(key.clone()).or_insert(Wanted { newest, oldest: ticket }).newest = newest;

        let sender = self.sender.clone();
        let task = move |mesher: &mut Mesher| {
            let result = panic::catch_unwind(AssertUnwindSafe(|| job(mesher))).map_err(|payload| {
                // The job may have stopped halfway through using it.
                *mesher = Mesher::new();
                JobPanic { message: message(&*payload) }
            });
            // If the set was dropped, nobody wants this.
            let _ = sender.send(Finished { key, ticket, result });
        };
        self.pool.enqueue(newest, Box::new(task));
        Ok(ticket)
    }

    /// Makes sure that no job submitted so far gives a result for this key.
    pub fn cancel(&mut self, key: &K) {
        if self.wanted.remove(key).is_some_and(|wanted| self.pool.dequeue(wanted.newest)) {
            self.outstanding -= 1;
        }
    }

    /// Cancels the jobs of every key that fails a test.
    pub fn retain(&mut self, mut keep: impl FnMut(&K) -> bool) {
        let unwanted: Vec<K> = self.wanted.keys().filter(|key| !keep(key)).cloned().collect();
        unwanted.iter().for_each(|key| self.cancel(key));
    }

    /// A result, if one is ready. It never blocks.
    pub fn poll(&mut self) -> Option<Finished<K, T>> {
        loop {
            let finished = self.results.try_recv().ok()?;
            if self.accept(&finished) {
                return Some(finished);
            }
        }
    }

    /// The next result, or `None` if no job is left. In a pool of no workers, this runs the jobs.
    pub fn wait(&mut self) -> Option<Finished<K, T>> {
        while self.outstanding > 0 {
            self.wait_until_ready();
            if let Some(finished) = self.poll() {
                return Some(finished);
            }
        }
        None
    }

    /// Blocks until a job has ended, if there is any, and leaves its result to be polled.
    pub fn wait_until_ready(&self) {
        while self.pool.workers() == 0
            && self.results.is_empty()
            && self.pool.run_jobs(Duration::ZERO) > 0
        {}
        if self.outstanding > 0 {
            let mut select = crossbeam_channel::Select::new();
            select.recv(&self.results);
            select.ready();
        }
    }

    /// The one place where stale and cancelled results are dropped.
    fn accept(&mut self, finished: &Finished<K, T>) -> bool {
        self.outstanding -= 1;
        match self.wanted.get_mut(&finished.key) {
            Some(wanted) if finished.ticket == wanted.newest.ticket => {
                self.wanted.remove(&finished.key);
                true
            }
            Some(wanted) if finished.ticket >= wanted.oldest => {
                wanted.oldest = finished.ticket;
                true
            }
            _ => false,
        }
    }

    /// Whether a key is waiting for a result.
    pub fn contains(&self, key: &K) -> bool {
        self.wanted.contains_key(key)
    }

    /// The keys that are waiting for a result, in no particular order.
    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.wanted.keys()
    }

    /// The number of keys that are waiting for a result.
    pub fn len(&self) -> usize {
        self.wanted.len()
    }

    /// Whether no key is waiting for a result.
    pub fn is_empty(&self) -> bool {
        self.wanted.is_empty()
    }

    /// Whether a job for a new key would be refused.
    pub fn is_full(&self) -> bool {
        self.outstanding >= self.limit
    }
}

impl<K: Clone + Eq + Hash + Send + 'static> Jobs<K, Mesh> {
    /// Queues the meshing of a snapshot, into a recycled buffer.
    ///
    /// # Errors
    /// If the set is full, and the job replaces none.
    pub fn submit_mesh(
        &mut self,
        key: K,
        priority: Priority,
        snapshot: Snapshot,
        options: MeshOptions,
    ) -> Result<Ticket, QueueFull> {
        self.submit(key, priority, move |mesher| mesher.recycled(&snapshot, options))
    }
}

fn message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<&str>().copied();
    text.or(payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("no message").to_owned()
}

impl<K, T> Drop for Jobs<K, T> {
    fn drop(&mut self) {
        for wanted in self.wanted.values() {
            self.pool.dequeue(wanted.newest);
        }
    }
}

impl<K, T> fmt::Debug for Jobs<K, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Jobs").field("outstanding", &self.outstanding).finish_non_exhaustive()
    }
}
