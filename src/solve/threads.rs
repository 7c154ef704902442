//! Several workers on one input.

use std::io::{Read, Write};
use std::marker::PhantomData;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::commit::{Commit, Committer};
use super::pipeline::{Pipeline, SoloState};
use super::print::Printer;
use super::worker::Worker;
use super::{Notice, Options, Tuning};
use crate::base::error::Error;
use crate::base::sync::lock;
use crate::input::{SharedInput, Source, open_failure, uninterrupted};
use crate::problems::{Problem, Solver, with_solver};
use crate::tokenize::{Block, Filled};

/// How long a worker goes on before it offers its core. An offer after every block would cost 3%, and
/// this is still well within the time slice after which the system takes the core by force.
const OFFER_INTERVAL: Duration = Duration::from_micros(400);

/// Where one input's answers and notices go.
pub(crate) struct Outputs<'a> {
    pub writer: &'a mut (dyn Write + Send),
    pub notify: &'a mut (dyn FnMut(Notice) + Send),
}

/// Solves on several threads, with the same results as on one. `threads` is asked how many, the
/// calling one included, only if the input turns out to be large.
pub(crate) fn solve_shared(
    problem: Problem,
    source: &dyn Source,
    outputs: Outputs<'_>,
    options: &Options,
    tuning: &Tuning,
    threads: &dyn Fn() -> usize,
) -> Result<(), Error> {
    with_solver!(problem, S => solve::<S>(source, outputs, options, tuning, threads))
}

fn solve<S: Solver>(
    source: &dyn Source,
    outputs: Outputs<'_>,
    options: &Options,
    tuning: &Tuning,
    threads: &dyn Fn() -> usize,
) -> Result<(), Error> {
    let mut input = SharedInput::open(source).map_err(open_failure)?;
    let Outputs { writer, notify } = outputs;
    let committer = Committer {
        open: S::new_case_state(tuning.case_memory),
        listener: &mut Printer::new(options, tuning),
        drain: |printer: &mut Printer| printer.drain(writer),
        notify,
    };
    let pipeline = Pipeline::new::<S>(committer, options);
    let mut state = SoloState::<S>::new(options, tuning);
    if pipeline.run_alone(&mut input, tuning.small_input, &mut state, (options, tuning))? {
        return Ok(());
    }
    source.expect_more();
    let threads = threads();
    if threads <= 1 || !source.allow_interrupt() {
        return pipeline.run_alone(&mut input, usize::MAX, &mut state, (options, tuning)).map(drop);
    }

    let tuning = &tuning.for_threads(threads);
    if state.worker.framed.block.room().len() > tuning.block {
        state.worker = Worker::new(options, tuning);
    }
    let workers = Solving { pipeline, options, tuning, solver: PhantomData };
    let first = (state.worker, Printer::new(options, tuning));
    share_blocks(&workers, source, input, threads, state.next_ticket, first)
}

struct Solving<'a, S, C> {
    pipeline: Pipeline<C>,
    options: &'a Options,
    tuning: &'a Tuning,
    solver: PhantomData<fn() -> S>,
}

impl<S: Solver, C: Commit<S, Printer> + Send> Workers for Solving<'_, S, C> {
    type Worker = (Worker<S>, Printer);

    fn new_worker(&self) -> Self::Worker {
        (Worker::new(self.options, self.tuning), Printer::new(self.options, self.tuning))
    }

    fn block<'w>(&self, (worker, _): &'w mut Self::Worker) -> &'w mut Block {
        &mut worker.framed.block
    }

    fn process(
        &self,
        ticket: u64,
        filled: Filled,
        (worker, printer): &mut Self::Worker,
    ) -> Option<Result<bool, Error>> {
        self.pipeline.process(ticket, filled, worker, Some(printer))
    }

    fn close(&self) {
        self.pipeline.close();
    }
}

/// Stages that several threads take blocks through.
pub(crate) trait Workers: Sync {
    /// What one thread has to itself.
    type Worker;

    fn new_worker(&self) -> Self::Worker;

    /// Where the worker's next bytes go.
    fn block<'w>(&self, worker: &'w mut Self::Worker) -> &'w mut Block;

    /// Takes the bytes just read through every stage, and says whether the input has ended. After
    /// the last block or a fault the stages close, and later blocks give `None`.
    fn process(
        &self,
        ticket: u64,
        filled: Filled,
        worker: &mut Self::Worker,
    ) -> Option<Result<bool, Error>>;

    /// Releases every thread that waits for its turn.
    fn close(&self);
}

/// Takes the rest of `input` through the stages, on up to `threads`. The calling one has the worker
/// `first`. [`Source::allow_interrupt`] must have succeeded.
pub(crate) fn share_blocks<W: Workers>(
    workers: &W,
    source: &dyn Source,
    input: SharedInput<'_>,
    threads: usize,
    next_ticket: u64,
    first: W::Worker,
) -> Result<(), Error> {
    let (offset, outcome) = (input.offset(), OnceLock::new());
    let running = Running::default();
    let work = |feed: &Mutex<Feed<'_>>, mut worker: W::Worker| {
        running.join();
        let mut offered = Instant::now();
        // However this worker ends, no other may go on waiting for it.
        let _guard = OnDrop(|| {
            if thread::panicking() {
                workers.close();
                source.interrupt();
            }
        });
        while let Some((ticket, filled)) = fill(feed, source, workers.block(&mut worker))
            && let Some(result) = workers.process(ticket, filled, &mut worker)
        {
            if !matches!(result, Ok(false)) {
                outcome.get_or_init(|| result.map(drop));
                return source.interrupt();
            }
            if offered.elapsed() >= OFFER_INTERVAL {
                running.offer_core();
                offered = Instant::now();
            }
        }
    };
    input.share(threads, |input, threads| {
        let feed = &Mutex::new(Feed { input, offset, next_ticket, has_ended: false });
        thread::scope(|scope| {
            for _ in 1..threads {
                let work = || work(feed, workers.new_worker());
                // If the system grants fewer threads, those do all the work.
                if thread::Builder::new().spawn_scoped(scope, work).is_err() {
                    break;
                }
            }
            // Lets a thread that is queued on this core start.
            thread::yield_now();
            work(feed, first);
        });
    });
    outcome.into_inner().expect("workers stop only once the last block is committed")
}

/// Counts the workers that have not offered their core to another process.
#[derive(Default)]
struct Running(AtomicUsize);

impl Running {
    fn join(&self) {
        self.0.fetch_add(1, Relaxed);
    }

    /// Is called between blocks. A worker that shares its core then loses it here, where it holds no
    /// ticket, and not in the middle of a block, where all the others would wait for it.
    ///
    /// The last running worker keeps its core, so that a busy machine still gives the run its share.
    fn offer_core(&self) {
        if self.0.fetch_sub(1, Relaxed) > 1 {
            thread::yield_now();
        }
        self.join();
    }
}

struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// Hands out the input, a block and a ticket at a time.
struct Feed<'a> {
    input: &'a mut (dyn Read + Send),
    /// Of the next block, if blocks can be read by position and so at the same time.
    offset: Option<u64>,
    next_ticket: u64,
    has_ended: bool,
}

fn fill(feed: &Mutex<Feed<'_>>, source: &dyn Source, block: &mut Block) -> Option<(u64, Filled)> {
    let mut feed = lock(feed);
    if feed.has_ended {
        return None;
    }
    let ticket = feed.next_ticket;
    feed.next_ticket += 1;
    let Some(offset) = feed.offset else {
        let filled = block.fill(&mut feed.input);
        feed.has_ended = filled.ending.is_some();
        return Some((ticket, filled));
    };
    let room = block.room();
    feed.offset = Some(offset + room.len() as u64);
    drop(feed);
    // The next block starts where this one is full, so only the last may be short.
    let mut len = 0;
    while len < room.len() {
        match uninterrupted(|| source.read_at(&mut room[len..], offset + len as u64)) {
            Ok(read @ 1..) => len += read,
            result => return Some((ticket, Filled::ended(len, result.map(drop)))),
        }
    }
    Some((ticket, Filled { len, ending: None }))
}
