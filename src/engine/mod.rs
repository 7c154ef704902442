//! Finds the cases among the numbers, solves them, and delivers the answers in order.
//!
//! ```text
//! read -> classify -> cut (in order) -> scan -> locate (in order) -> solve and format -> commit (in order)
//! ```
//!
//! A worker takes one block through all of that. More threads only add workers.

mod commit;
mod locate;
mod notice;
mod options;
#[cfg(feature = "cli")]
mod pace;
mod print;
#[cfg(feature = "cli")]
mod threads;
#[cfg(feature = "cli")]
mod turnstile;
mod worker;

use std::io::{Read, Write};

pub(crate) use commit::{Drain, Notify};
pub use notice::{Notice, NoticeKind};
pub(crate) use options::Tuning;
pub use options::{Format, Options};
pub(crate) use print::Listener;
#[cfg(feature = "cli")]
pub(crate) use threads::{Outlet, solve_shared};

use crate::error::{Error, Position};
use crate::input::{Decoded, read_failure};
use crate::problem::{Problem, Solver, with_solver};
use crate::tokenize::{Backend, Cutter};
use commit::Committer;
use locate::Locator;
use print::Printer;
use worker::Worker;

/// Answers every case of `problem` in `input`, a line each, on the calling thread.
///
/// The input may be saved in any form that `casemill solve` reads. Neither side needs a buffer, and
/// no finished answer waits for more input. Memory stays under 32 MiB: what a case needs beyond
/// that goes to an unnamed file in the temporary folder.
///
/// Returns the remarks that the command line would print. Look at them, or set
/// [`Options::strict_lines`]: one kind means that the answers are probably wrong.
///
/// # Errors
///
/// The first fault in the input, or a failure to read, write or spill. The answers to all earlier
/// cases have been written by then, and no others.
///
/// # Examples
///
/// ```
/// use casemill::{Options, Problem};
///
/// let input = "6 2\n3 2 1 6 5 4\n10 5\n1 3 5 7 9 9 4 1 8 5\n";
/// let mut answers = Vec::new();
/// let notices = casemill::solve(Problem::Dima, input.as_bytes(), &mut answers, &Options::new())?;
/// assert_eq!(answers, b"1\n3\n");
/// assert!(notices.is_empty());
/// # Ok::<(), casemill::Error>(())
/// ```
pub fn solve(
    problem: Problem,
    mut input: impl Read,
    mut output: impl Write,
    options: &Options,
) -> Result<Vec<Notice>, Error> {
    let mut notices = Vec::new();
    let tuning = Tuning::new(Backend::fastest());
    solve_alone(problem, &mut input, &mut output, options, &tuning, &mut |notice| {
        notices.push(notice)
    })?;
    Ok(notices)
}

pub(crate) fn solve_alone(
    problem: Problem,
    input: &mut dyn Read,
    output: &mut dyn Write,
    options: &Options,
    tuning: &Tuning,
    notify: Notify,
) -> Result<(), Error> {
    let mut printer = Printer::new(options, tuning);
    let drain: Drain<Printer> = &mut |printer| printer.drain(output);
    with_solver!(problem, S => listen::<S, _>(input, &mut printer, drain, options, tuning, notify))
}

/// Reads `input` to its end on the calling thread, and tells `listener` of every case. `drain` is
/// called after each block and whenever the listener is full; an error from it ends the run.
pub(crate) fn listen<S: Solver, K: Listener<S>>(
    input: &mut dyn Read,
    listener: &mut K,
    drain: Drain<K>,
    options: &Options,
    tuning: &Tuning,
    notify: Notify,
) -> Result<(), Error> {
    let mut source = decode(input)?;
    let mut pipeline = Pipeline::<S>::new(options, tuning);
    while !pipeline.advance(&mut source, listener, drain, notify)? {}
    Ok(())
}

fn decode<R: Read>(input: R) -> Result<Decoded<R>, Error> {
    Decoded::open(input).map_err(|error| Error::at(Position::START, None, read_failure(error)))
}

/// An input starts in blocks of this size. Setting up for full ones takes longer than solving a
/// small input, and harnesses start the program thousands of times.
const FIRST_BLOCK: usize = 4096;

/// The stages that see every block in order, and one worker.
struct Pipeline<'a, S: Solver> {
    cutter: Cutter,
    locator: Locator,
    committer: Committer<S>,
    worker: Worker<S>,
    bytes_read: usize,
    options: &'a Options,
    tuning: &'a Tuning,
}

impl<'a, S: Solver> Pipeline<'a, S> {
    fn new(options: &'a Options, tuning: &'a Tuning) -> Pipeline<'a, S> {
        Pipeline {
            cutter: Cutter::new(options.dialect, options.skip_lines),
            locator: Locator::new(options.counted),
            committer: Committer::new(options, tuning),
            worker: Worker::new(
                options,
                &Tuning { block: tuning.block.min(FIRST_BLOCK), ..*tuning },
            ),
            bytes_read: 0,
            options,
            tuning,
        }
    }

    /// Takes one block through every stage. Says whether the input has ended.
    fn advance<K: Listener<S>>(
        &mut self,
        source: &mut dyn Read,
        listener: &mut K,
        drain: Drain<K>,
        notify: Notify,
    ) -> Result<bool, Error> {
        if self.bytes_read >= FIRST_BLOCK && self.worker.block.room().len() < self.tuning.block {
            self.worker = Worker::new(self.options, self.tuning);
        }
        let worker = &mut self.worker;
        let filled = worker.block.fill(source);
        self.bytes_read = self.bytes_read.saturating_add(filled.len);
        let is_plain = worker.tokens.layout.classify_fresh(&worker.block, filled.len);
        self.cutter.cut(&mut worker.block, filled, is_plain);
        worker.scan();
        let plan = self.locator.locate::<S>(&mut worker.block, &mut worker.tokens);
        worker.summarise(plan);
        self.committer.begin(worker, listener, notify)?;
        self.committer.complete(worker, listener, drain, notify)
    }
}
