//! The loop of a whole program, on every core.
//!
//! The calling thread reads the cases, and hands them to the workers in groups. A group is sized to
//! take long enough that handing it over costs little, so slow cases go one by one.

use std::any::Any;
use std::cell::RefCell;
use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::cases::{Input, Output, name_case, run_cases};
use super::decode::decode;
use super::printer::Buffer;
use super::read::Scanner;
use super::writer::{Writer, write_failure};
use crate::base::error::Error;
use crate::base::ordered_map::{OrderedMap, Ticket};

const GROUP_TIME: Duration = Duration::from_millis(1);
const MAX_GROUP_LEN: usize = 256;

/// For each thread, the outputs of this many groups may wait for a slow one.
const LOOK_AHEAD: usize = 8;

/// Solutions recurse deeply. A thread's stack takes memory only as far as it is used.
const STACK_SIZE: usize = 64 << 20;

/// As [`each_case`](crate::each_case), but on every core: `read` takes one case from the input, and
/// `solve` answers what it returned. Returns the number of cases.
///
/// ```
/// let mut answers = Vec::new();
/// let cases = casemill::each_case_parallel(
///     "2\n1 2\n3\n10 20 30\n".as_bytes(),
///     &mut answers,
///     |input| {
///         let n = input.get()?;
///         input.get_vec::<i64>(n)
///     },
///     |values, output| output.line(values.iter().sum::<i64>()),
/// )?;
/// assert_eq!((cases, answers), (2, b"3\n60\n".to_vec()));
/// # Ok::<(), casemill::Error>(())
/// ```
///
/// The answers are written in the order of the cases, and none waits for more input. `read` runs on
/// the calling thread, and stays only a little ahead: by two cases for each core if they are slow,
/// and by some hundreds if they take microseconds. `solve` has a stack of 64 MiB, and what it writes
/// is held in memory until it is that case's turn.
///
/// This pays if solving a case takes longer than reading it. Otherwise `each_case` is faster.
///
/// # Errors
///
/// As for `each_case`: the error of the first case that has one is returned with that case's
/// number, after all earlier answers. A read that is waiting for input is finished first.
///
/// # Panics
///
/// If `read` or `solve` panics, the earlier answers are written, and then this panics with the same
/// message after `case N: `.
pub fn each_case_parallel<T: Send>(
    reader: impl Read,
    mut writer: impl Write + Send,
    mut read: impl FnMut(&mut Scanner<Input<'_>>) -> Result<T, Error>,
    solve: impl Fn(T, &mut Writer<Output<'_>>) -> Result<(), Error> + Sync,
) -> Result<u64, Error> {
    let (group_len, is_stopped) = (&AtomicUsize::new(1), &AtomicBool::new(false));
    let read_all = |sender| {
        let queue = &RefCell::new(Queue { sender, group: Group::from(1), is_stopped });
        let mut text = decode(SendingReader { reader, queue });
        let result = panic::catch_unwind(AssertUnwindSafe(|| {
            run_cases(&mut Scanner::new(Input(&mut text)), |input| {
                let (case, mut queue) = (read(input)?, queue.borrow_mut());
                queue.group.cases.push(case);
                if queue.group.cases.len() >= group_len.load(Relaxed) {
                    queue.send()?;
                }
                Ok(())
            })
        }));
        let mut queue = queue.borrow_mut();
        // This fails only if an earlier case has, and that failure is the one to report.
        _ = queue.send();
        result
            .map_err(|cause| CaseFailure::Panic(queue.group.first, cause))?
            .map_err(CaseFailure::Error)
    };
    let work = |group: Group<T>, ticket: &Ticket<'_>| {
        let (start, len) = (Instant::now(), group.cases.len());
        let answers = group.solve(&solve, ticket);
        let growth = GROUP_TIME.div_duration_f64(start.elapsed()).min(2.0);
        group_len.store(((len as f64 * growth) as usize).clamp(1, MAX_GROUP_LEN), Relaxed);
        answers
    };
    let deliver = |Answers { text, failure }| {
        // Lost answers matter more than whatever failed after them.
        let written = writer.write_all(&text).and_then(|()| writer.flush());
        let failure = written.err().map(write_failure).map(CaseFailure::Error).or(failure);
        is_stopped.store(failure.is_some(), Relaxed);
        failure.map_or(ControlFlow::Continue(()), ControlFlow::Break)
    };

    let threads = thread::available_parallelism().map_or(1, usize::from);
    let map = OrderedMap { threads, look_ahead: LOOK_AHEAD * threads };
    let new_thread = || thread::Builder::new().stack_size(STACK_SIZE);
    let (count, flow) = map.feed_on(new_thread, threads, read_all, work, deliver)?;
    flow.break_value().map_or(count, Err).map_err(|failure| match failure {
        CaseFailure::Error(error) => error,
        CaseFailure::Panic(case, cause) => {
            let message = cause.downcast_ref::<String>().map(String::as_str);
            panic!("case {case}: {}", message.or(cause.downcast_ref().copied()).unwrap_or("panic"))
        }
    })
}

enum CaseFailure {
    Error(Error),
    /// With the number of the case.
    Panic(u64, Box<dyn Any + Send>),
}

/// Cases that follow each other in the input.
struct Group<T> {
    first: u64,
    cases: Vec<T>,
}

/// What a group wrote, up to its first failure.
struct Answers {
    text: Vec<u8>,
    failure: Option<CaseFailure>,
}

impl<T> Group<T> {
    fn from(first: u64) -> Group<T> {
        Group { first, cases: Vec::new() }
    }

    fn solve(
        self,
        solve: &impl Fn(T, &mut Writer<Output<'_>>) -> Result<(), Error>,
        ticket: &Ticket<'_>,
    ) -> Answers {
        let (buffer, text) = (Box::new(RefCell::new(Buffer::new())), RefCell::new(Vec::new()));
        let mut output = Output::new(&buffer, &text).into_writer();
        let wanted = (self.first..).zip(self.cases).take_while(|_| !ticket.is_cancelled());
        let failure = { wanted }.find_map(|(number, case)| {
            match panic::catch_unwind(AssertUnwindSafe(|| solve(case, &mut output))) {
                Ok(result) => {
                    result.err().map(|error| CaseFailure::Error(name_case(error, number)))
                }
                Err(cause) => Some(CaseFailure::Panic(number, cause)),
            }
        });
        if failure.is_some() {
            ticket.cancel_later();
        }
        drop(output);
        Answers { text: text.into_inner(), failure }
    }
}

/// Collects the next group.
struct Queue<'a, T> {
    sender: SyncSender<Group<T>>,
    group: Group<T>,
    is_stopped: &'a AtomicBool,
}

impl<T> Queue<'_, T> {
    fn send(&mut self) -> io::Result<()> {
        let next = Group::from(self.group.first + self.group.cases.len() as u64);
        let group = mem::replace(&mut self.group, next);
        let is_sent = group.cases.is_empty() || self.sender.send(group).is_ok();
        match is_sent && !self.is_stopped.load(Relaxed) {
            true => Ok(()),
            false => Err(io::Error::other("an earlier case has failed")),
        }
    }
}

/// Hands over the cases that have been read before each read, since that may wait for long.
struct SendingReader<'a, R, T> {
    reader: R,
    queue: &'a RefCell<Queue<'a, T>>,
}

impl<R: Read, T> Read for SendingReader<'_, R, T> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.queue.borrow_mut().send()?;
        self.reader.read(out)
    }
}
