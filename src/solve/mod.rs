//! Finds the cases among the numbers, solves them, and delivers the answers in order.
//!
//! ```text
//! read -> classify -> cut (in order) -> tokenize -> frame (in order) -> solve -> commit (in order)
//! ```
//!
//! A worker takes one block through all the stages. More threads only add workers.

#[cfg(feature = "cli")]
mod block_reader;
mod commit;
mod frame;
mod listener;
mod notice;
mod options;
mod ordered;
mod pipeline;
mod print;
#[cfg(feature = "cli")]
mod threads;
mod tuning;
mod worker;

use std::io::{Read, Write};

#[cfg(feature = "cli")]
pub(crate) use block_reader::BlockReader;
#[cfg(feature = "cli")]
pub(crate) use frame::{CaseFormat, FramedBlock};
pub(crate) use listener::Listener;
pub use notice::{Notice, NoticeKind};
pub use options::{Format, Options};
#[cfg(feature = "cli")]
pub(crate) use ordered::Ordered;
#[cfg(feature = "cli")]
pub(crate) use threads::{Outputs, Workers, share_blocks, solve_shared};
pub(crate) use tuning::Tuning;

use crate::base::error::Error;
use crate::input::{Decoded, open_failure};
use crate::problems::{Problem, Solver, with_solver};
use crate::simd::Backend;
use commit::Committer;
use pipeline::{Pipeline, SoloState};
use print::Printer;

/// Empties a listener.
pub(crate) type Drain<'a, K> = &'a mut dyn FnMut(&mut K) -> Result<(), Error>;

pub(crate) type Notify<'a> = &'a mut dyn FnMut(Notice);

/// Answers every case of `problem` in `input`, a line each, on the calling thread.
///
/// The input may be saved in any form that `casemill solve` reads. Neither side needs a buffer, and
/// no finished answer waits for more input. Memory stays under 32 MiB: what a case needs beyond
/// that goes to an unnamed file in the temporary folder.
///
/// Returns the notes that the command line would print.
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
    let committer =
        Committer { open: S::new_case_state(tuning.case_memory), listener, drain, notify };
    let (pipeline, state) =
        (Pipeline::new::<S>(committer, options), &mut SoloState::new(options, tuning));
    pipeline.run_alone(&mut decode(input)?, usize::MAX, state, (options, tuning)).map(drop)
}

fn decode<R: Read>(input: R) -> Result<Decoded<R>, Error> {
    Decoded::open(input).map_err(open_failure)
}
