//! The worker pool. Jobs are held at gates, so that no test depends on timing.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use crossbeam_channel::{Sender, bounded};
use cuesta_mesher::{Jobs, MeshOptions, Pool, Priority};
use cuesta_world::{BlockBox, BlockId, ChunkPos, Registry, World};

/// Submits a job and waits until a worker is in it. It ends when the returned gate is dropped.
fn hold(jobs: &mut Jobs<u32, u32>, key: u32, value: u32) -> Sender<()> {
    let (started, has_started) = bounded(1);
    let (gate, closed) = bounded(0);
    let job = move |_: &mut _| {
        started.send(()).unwrap();
        closed.recv().unwrap_err();
        value
    };
    jobs.submit(key, Priority::EDIT, job).unwrap();
    has_started.recv().unwrap();
    gate
}

fn results(jobs: &mut Jobs<u32, u32>) -> Vec<u32> {
    std::iter::from_fn(|| jobs.wait()).map(|job| job.result.unwrap()).collect()
}

#[test]
fn edits_run_first_then_what_is_near_then_in_order_of_submission() {
    for workers in [0, 1] {
        let mut jobs = Jobs::new(&Pool::new(workers).unwrap(), 16);
        let gate = (workers == 1).then(|| hold(&mut jobs, 99, 99));
        let far = Priority::at_distance;
        for (key, priority) in [(4, far(900.0)), (2, far(0.0)), (3, far(0.0)), (1, Priority::EDIT)]
        {
            jobs.submit(key, priority, move |_| key).unwrap();
        }
        drop(gate);
        assert_eq!(results(&mut jobs)[workers..], [1, 2, 3, 4]);
    }
}

#[test]
fn of_two_jobs_that_finish_in_reverse_order_the_newer_stays() {
    let mut jobs = Jobs::new(&Pool::new(2).unwrap(), 16);
    let older = hold(&mut jobs, 0, 1);
    let newer = hold(&mut jobs, 0, 2);
    drop(newer);
    assert_eq!(jobs.wait().unwrap().result, Ok(2));
    drop(older);
    assert_eq!(results(&mut jobs), []);
}

#[test]
fn an_older_result_that_comes_first_is_kept() {
    let mut jobs = Jobs::new(&Pool::new(1).unwrap(), 16);
    let gate = hold(&mut jobs, 0, 1);
    jobs.submit(0, Priority::EDIT, |_| 2).unwrap();
    drop(gate);
    assert_eq!(results(&mut jobs), [1, 2]);
}

#[test]
fn duplicates_coalesce_and_the_queue_is_bounded() {
    let pool = Pool::new(0).unwrap();
    let mut jobs = Jobs::new(&pool, 2);
    let tickets: Vec<_> =
        (0..50).map(|n| jobs.submit(n % 2, Priority::EDIT, move |_| n).unwrap()).collect();
    assert!(tickets.is_sorted_by(|a, b| a < b));
    assert_eq!(pool.queued(), 2);
    assert!(jobs.submit(7, Priority::EDIT, |_| 7).is_err());
    assert_eq!(results(&mut jobs), [48, 49]);
    assert!(jobs.submit(7, Priority::EDIT, |_| 7).is_ok());
}

#[test]
fn a_cancelled_job_gives_nothing_whether_it_had_started_or_not() {
    let mut jobs = Jobs::new(&Pool::new(1).unwrap(), 16);
    let gate = hold(&mut jobs, 0, 10);
    let (ran, runs) = std::sync::mpsc::channel();
    jobs.submit(1, Priority::EDIT, move |_| ran.send(()).map_or(1, |()| 2)).unwrap();
    jobs.cancel(&0);
    jobs.cancel(&1);
    jobs.submit(0, Priority::EDIT, |_| 11).unwrap();
    drop(gate);
    assert_eq!(results(&mut jobs), [11]);
    assert!(runs.recv().is_err(), "a cancelled job ran");
}

#[test]
fn a_panic_is_reported_and_the_pool_goes_on() {
    for workers in [0, 1] {
        let mut jobs = Jobs::new(&Pool::new(workers).unwrap(), 16);
        jobs.submit(0, Priority::EDIT, |_| panic!("on purpose, number {}", 1)).unwrap();
        jobs.submit(1, Priority::EDIT, |_| 5).unwrap();
        assert_eq!(jobs.wait().unwrap().result.unwrap_err().message, "on purpose, number 1");
        assert_eq!(results(&mut jobs), [5]);
    }
}

#[test]
fn workers_are_named_and_a_budget_of_nothing_runs_one_job() {
    let mut named = Jobs::new(&Pool::new(1).unwrap(), 1);
    named.submit((), Priority::EDIT, |_| std::thread::current().name().map(str::to_owned)).unwrap();
    assert_eq!(named.wait().unwrap().result.unwrap().unwrap(), "cuesta-worker-0");

    let pool = Pool::new(0).unwrap();
    let mut jobs = Jobs::new(&pool, 8);
    assert!((0..3).all(|key| jobs.submit(key, Priority::EDIT, move |_| key).is_ok()));
    assert_eq!((pool.run_jobs(Duration::ZERO), pool.run_jobs(Duration::MAX)), (1, 2));
    assert!(Pool::new(Pool::MAX_WORKERS + 1).is_err());
}

#[test]
fn shutdown_finishes_the_running_job_and_drops_the_rest() {
    let pool = Pool::new(1).unwrap();
    let ran = Arc::new(Mutex::new(0));
    let mut jobs = Jobs::new(&pool, 16);
    let gate = hold(&mut jobs, 0, 0);
    for key in 1..10 {
        let ran = ran.clone();
        jobs.submit(key, Priority::EDIT, move |_| {
            std::mem::replace(&mut *ran.lock().unwrap(), key)
        })
        .unwrap();
    }
    drop(jobs);
    drop(gate);
    drop(pool);
    assert_eq!(Arc::into_inner(ran).expect("no job is left").into_inner().unwrap(), 0);
}

#[test]
fn a_dropped_mesh_lends_its_buffer_to_the_next() {
    let mut world = World::new(Registry::standard());
    world.fill(BlockBox::new([0; 3], [9; 3]), BlockId(1)).unwrap();
    let mut jobs = Jobs::new(&Pool::new(0).unwrap(), 1);
    let mut mesh = || {
        let snapshot = world.snapshot(ChunkPos::default()).unwrap();
        jobs.submit_mesh((), Priority::EDIT, snapshot, MeshOptions::new()).unwrap();
        jobs.wait().unwrap().result.unwrap()
    };
    let first = mesh().quads().as_ptr();
    // Had the buffer been freed, one of these would now have its address.
    let _decoys: Vec<Vec<u64>> = (1..16).map(|words| vec![1; words]).collect();
    assert_eq!(mesh().quads().as_ptr(), first);
}
