//! The worker pool, and each caller's set of jobs on it.

mod job_set;
mod pool;

pub use self::{
    job_set::{Finished, JobPanic, Jobs, QueueFull},
    pool::{Pool, PoolError, Priority, Ticket},
};
