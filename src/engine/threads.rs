//! Several workers on one input.

use std::io::Write;
use std::sync::{Mutex, OnceLock};
use std::thread;

use super::commit::Committer;
use super::locate::Locator;
use super::pace::Pace;
use super::print::Printer;
use super::turnstile::Turnstile;
use super::worker::Worker;
use super::{Notice, Options, Pipeline, Tuning, decode};
use crate::error::Error;
use crate::input::{Decoded, Source, uninterrupted};
use crate::problem::{Problem, Solver, with_solver};
use crate::sync::lock;
use crate::tokenize::{Block, Cutter, Filled};

/// Where one input's answers and remarks go.
pub(crate) struct Outlet<'a> {
    pub writer: &'a mut (dyn Write + Send),
    pub notify: &'a mut (dyn FnMut(Notice) + Send),
}

/// Solves on several threads, with the same results as on one. `threads` is asked how many, the
/// calling one included, only if the input turns out to be large.
pub(crate) fn solve_shared(
    problem: Problem,
    source: &dyn Source,
    outlet: Outlet<'_>,
    options: &Options,
    tuning: &Tuning,
    threads: &dyn Fn() -> usize,
) -> Result<(), Error> {
    with_solver!(problem, S => solve::<S>(source, outlet, options, tuning, threads))
}

fn solve<S: Solver>(
    source: &dyn Source,
    outlet: Outlet<'_>,
    options: &Options,
    tuning: &Tuning,
    threads: &dyn Fn() -> usize,
) -> Result<(), Error> {
    let mut decoded = decode(source)?;
    let mut pipeline = Pipeline::<S>::new(options, tuning);
    let mut printer = Printer::new(options, tuning);
    let mut is_small = true;
    let threads = loop {
        if is_small && pipeline.bytes_read >= tuning.small_input {
            is_small = false;
            source.expect_more();
            let threads = threads();
            if threads > 1 && source.allow_interrupt() {
                break threads;
            }
        }
        let drain = &mut |printer: &mut Printer| printer.drain(outlet.writer);
        if pipeline.advance(&mut decoded, &mut printer, drain, outlet.notify)? {
            return Ok(());
        }
    };

    let Pipeline { cutter, locator, committer, worker, .. } = pipeline;
    let tuning = &tuning.for_threads(threads);
    let offset = source.offset().filter(|_| decoded.is_transparent());
    let pool = Pool {
        source,
        feed: Mutex::new(Feed { decoded, offset, next_ticket: 0, has_ended: false }),
        cutter: Turnstile::new(cutter),
        locator: Turnstile::new(locator),
        commit: Turnstile::new(Commit {
            committer,
            printer: Printer::new(options, tuning),
            outlet,
        }),
        outcome: OnceLock::new(),
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            let work = || pool.work(Worker::new(options, tuning), Printer::new(options, tuning));
            // If the system grants fewer threads, those do all the work.
            if thread::Builder::new().spawn_scoped(scope, work).is_err() {
                break;
            }
        }
        // A thread that is queued on this core gets to start.
        thread::yield_now();
        pool.work(worker, printer);
    });
    pool.outcome.into_inner().expect("workers stop only once the last block is committed")
}

struct Feed<'a> {
    decoded: Decoded<&'a dyn Source>,
    /// Of the next block, if blocks can be read by position and so at the same time.
    offset: Option<u64>,
    next_ticket: u64,
    has_ended: bool,
}

struct Commit<'a, S: Solver> {
    committer: Committer<S>,
    /// For the answer that comes before those that a worker has ready.
    printer: Printer,
    outlet: Outlet<'a>,
}

struct Pool<'a, 'b, S: Solver> {
    source: &'a dyn Source,
    feed: Mutex<Feed<'a>>,
    cutter: Turnstile<Cutter>,
    locator: Turnstile<Locator>,
    commit: Turnstile<Commit<'b, S>>,
    outcome: OnceLock<Result<(), Error>>,
}

impl<S: Solver> Pool<'_, '_, S> {
    fn work(&self, mut worker: Worker<S>, mut printer: Printer) {
        struct StopOnPanic<F: Fn()>(F);
        impl<F: Fn()> Drop for StopOnPanic<F> {
            fn drop(&mut self) {
                if thread::panicking() {
                    self.0();
                }
            }
        }
        let _guard = StopOnPanic(|| self.stop());
        let mut pace = Pace::new();
        while self.take_block(&mut worker, &mut printer, &mut pace).is_some() {}
    }

    /// Takes one block through every stage, or gives `None` if there is no more to do.
    fn take_block(
        &self,
        worker: &mut Worker<S>,
        printer: &mut Printer,
        pace: &mut Pace,
    ) -> Option<()> {
        let (ticket, filled) = self.fill(&mut worker.block, pace)?;
        let is_plain = worker.tokens.layout.classify_fresh(&worker.block, filled.len);
        self.cutter.pass(ticket, pace, |cutter| cutter.cut(&mut worker.block, filled, is_plain))?;
        worker.scan();
        let locate =
            |locator: &mut Locator| locator.locate::<S>(&mut worker.block, &mut worker.tokens);
        let plan = self.locator.pass(ticket, pace, locate)?;
        worker.summarise(plan);
        worker.solve_whole_cases(printer);
        self.commit.pass(ticket, pace, |commit| match commit.commit(worker, printer) {
            Ok(false) => Some(()),
            outcome => {
                self.outcome.get_or_init(|| outcome.map(drop));
                self.stop();
                None
            }
        })?
    }

    fn fill(&self, block: &mut Block, pace: &mut Pace) -> Option<(u64, Filled)> {
        let mut feed = lock(&self.feed);
        if feed.has_ended {
            return None;
        }
        let ticket = feed.next_ticket;
        feed.next_ticket += 1;
        let Some(offset) = feed.offset else {
            let filled = block.fill(&mut feed.decoded);
            feed.has_ended = filled.ending.is_some();
            return Some((ticket, filled));
        };
        let wanted = pace.next_len(block.room().len());
        let room = &mut block.room()[..wanted];
        feed.offset = Some(offset + room.len() as u64);
        drop(feed);
        // The next block starts where this one is full, so only the last may be short.
        let mut len = 0;
        while len < room.len() {
            match uninterrupted(|| self.source.read_at(&mut room[len..], offset + len as u64)) {
                Ok(read @ 1..) => len += read,
                result => return Some((ticket, Filled::ended(len, result.map(drop)))),
            }
        }
        Some((ticket, Filled { len, ending: None }))
    }

    /// Releases every worker, also one that is waiting for input.
    fn stop(&self) {
        self.commit.close();
        self.locator.close();
        self.cutter.close();
        self.source.interrupt();
    }
}

impl<S: Solver> Commit<'_, S> {
    fn commit(&mut self, worker: &mut Worker<S>, ready: &mut Printer) -> Result<bool, Error> {
        let Outlet { writer, notify } = &mut self.outlet;
        self.committer.begin(worker, &mut self.printer, notify)?;
        self.printer.drain(writer)?;
        self.committer.complete(worker, ready, &mut |ready| ready.drain(writer), notify)
    }
}
