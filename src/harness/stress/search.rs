//! Finds the first run that fails, on several threads. The result does not depend on their number.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{panic, thread};

use super::trial::{Failure, RunError, Subject};

/// The jobs wait for each other after so many runs each, to kill orphans and to show progress.
const RUNS_PER_JOB: u64 = 64;

/// The first run that fails, and its failure. `passed` is told how many runs are done.
pub(super) fn search(
    subject: &Subject<'_>,
    generate: &(dyn Fn(u64) -> Vec<u8> + Sync),
    Range { start: mut first, end: last }: Range<u64>,
    jobs: usize,
    passed: &dyn Fn(u64),
) -> Result<Option<(u64, Failure)>, RunError> {
    while first < last {
        let end = first.saturating_add(RUNS_PER_JOB * jobs as u64).min(last);
        let found = search_batch(subject, generate, first..end, jobs);
        subject.guard.sweep();
        if let Some((run, outcome)) = found {
            return outcome.map(|failure| Some((run, failure)));
        }
        passed(end);
        first = end;
    }
    Ok(None)
}

fn search_batch(
    subject: &Subject<'_>,
    generate: &(dyn Fn(u64) -> Vec<u8> + Sync),
    runs: Range<u64>,
    jobs: usize,
) -> Option<(u64, Result<Failure, RunError>)> {
    // Runs are handed out in order. A failure lowers `end`, which cuts short only later runs.
    let (next, end) = (AtomicU64::new(runs.start), AtomicU64::new(runs.end));
    let work = || loop {
        let run = next.fetch_add(1, Relaxed);
        let is_unwanted = || run >= end.load(Relaxed);
        if is_unwanted() {
            return None;
        }
        let outcome = subject.run(generate(run), &is_unwanted);
        if let Some(outcome) = outcome.transpose() {
            end.fetch_min(run, Relaxed);
            return Some((run, outcome));
        }
    };
    thread::scope(|scope| {
        // If the system has no more threads, those that it gave do all the work.
        let helpers: Vec<_> = (1..jobs)
            .map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
            .collect();
        let own = work();
        let others = helpers
            .into_iter()
            .filter_map(|helper| helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        others.chain(own).min_by_key(|(run, _)| *run)
    })
}
