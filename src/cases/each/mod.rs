//! Runs a program on every piece, several at once, and writes the outputs in order.
//!
//! The calling thread cuts the pieces. Each job has a thread, which takes a piece and runs it.

mod check;
mod job;
mod outputs;
mod pieces;
mod renumber;
mod sizing;

use std::io::{self, Write};
use std::mem;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::SyncSender;

pub(crate) use job::Run;
pub(crate) use outputs::Checkpoint;

use super::block::CaseBlock;
use super::piece::{Origin, PieceSize, Sink, Wrapper, no_such_case};
use super::reader::{CaseError, CaseReader};
use crate::base::ordered_map::{OrderedMap, Ticket};
use crate::base::spool::Spool;
use crate::base::sync::lock;
use crate::process::{Limits, Program, Supervisor};
use job::FinishedRun;
use outputs::Outputs;
use pieces::{Divider, Piece};
use sizing::Sizer;

/// Other runs go on during a slow one, until this many outputs wait for it.
const MAX_WAITING_OUTPUTS: usize = 1 << 16;

/// With [`CasesPerRun::Auto`], a failed piece is run again in this many parts.
const RETRY_PARTS: u64 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CasesPerRun {
    Exactly(u64),
    /// Pieces are sized by the times of earlier runs. The output and the failures are the same as
    /// with one case in each run.
    Auto,
}

/// How to run the program.
pub(crate) struct Each<'a> {
    pub program: &'a Program,
    pub supervisor: &'a Supervisor,
    pub limits: Limits,
    pub cases: CasesPerRun,
    pub first_case: u64,
    /// Whether the problem's input has test cases, which a solution may number in its output.
    pub has_many_cases: bool,
    pub jobs: usize,
    pub keep_going: bool,
    /// Leaves each output as the program wrote it.
    pub is_raw: bool,
    pub save_folder: &'a Path,
    pub checkpoint: &'a Checkpoint,
}

/// Receives the progress and the result of each run.
pub(crate) trait Observer: Sync {
    /// This many cases of the input have been read.
    fn cases_found(&self, cases: u64);

    /// Called in the order of the input, after the run's output has been written. An error is a
    /// whole message, and ends the work.
    fn run_ended(&self, run: Run) -> io::Result<()>;

    /// A check of [`CasesPerRun::Auto`] has shown that the program cannot be given several cases.
    /// The work then ends.
    fn check_failed(&self, why: &str);
}

enum Task {
    Run(Piece),
    /// Two cases, on which to check that the program can answer several in a run.
    Check(Piece),
}

/// What a task leaves to be done when its turn comes.
enum Delivery {
    Nothing,
    Run(Box<FinishedRun>),
    FailedCheck(String),
    Stop(Result<(), CaseError>),
}

/// Breaks when the work must end.
type Flow = ControlFlow<Result<(), CaseError>>;

impl Each<'_> {
    /// Runs the program on every piece. `stop_reading` must make a read that waits for input fail.
    pub fn run(
        &self,
        reader: CaseReader<'_>,
        output: &mut (dyn Write + Send),
        observer: &dyn Observer,
        stop_reading: &(dyn Fn() + Sync),
    ) -> Result<(), CaseError> {
        let work = &Work {
            each: self,
            observer,
            outputs: Outputs::new(output, self.checkpoint),
            divider: Divider::like(&reader),
            sizer: Sizer::new(self.limits.time).into(),
            is_stopped: AtomicBool::new(false),
        };
        let cut = |sender| {
            let mut sink = Dispatcher { work, sender, text: self.new_spool(), is_check: false };
            reader.cut(self.first_case..=u64::MAX, PieceSize::Cases(1), &mut sink)
        };
        let deliver = |delivery| {
            let flow = work.deliver(delivery);
            if flow.is_break() {
                work.is_stopped.store(true, Ordering::Relaxed);
                stop_reading();
            }
            flow
        };
        let map = OrderedMap { threads: self.jobs, look_ahead: MAX_WAITING_OUTPUTS };
        let (found, flow) = map
            .feed(self.jobs.min(16), cut, |task, ticket| work.perform(task, ticket), deliver)
            .map_err(CaseError::Output)?;
        // A failed run is reported in place of the reader's error: its piece comes earlier in the
        // input, and stopping the reader may have caused that error.
        flow.break_value().unwrap_or_else(|| match found? {
            // A run that was interrupted after its last case is resumed with nothing left to do.
            found if found + 1 < self.first_case => Err(no_such_case(self.first_case, found)),
            _ => Ok(()),
        })
    }
}

/// What the threads share.
struct Work<'a> {
    each: &'a Each<'a>,
    observer: &'a dyn Observer,
    outputs: Outputs<'a>,
    divider: Divider<'a>,
    sizer: Mutex<Sizer>,
    is_stopped: AtomicBool,
}

impl Work<'_> {
    fn perform(&self, task: Task, ticket: &Ticket<'_>) -> Delivery {
        let delivery = match task {
            Task::Run(piece) => self.run(piece, ticket),
            Task::Check(pair) => self.check(&pair, ticket),
        };
        let delivery = delivery.unwrap_or_else(|error| Delivery::Stop(Err(error)));
        match &delivery {
            Delivery::Nothing => {}
            Delivery::Run(finished) if finished.output.is_some() || self.each.keep_going => {}
            _ => ticket.cancel_later(),
        }
        delivery
    }

    fn run(&self, piece: Piece, ticket: &Ticket<'_>) -> Result<Delivery, CaseError> {
        let finished = self.each.run_piece(&piece, &self.outputs, ticket)?;
        lock(&self.sizer).learn(&piece, &finished);
        if let Some(tail) = &finished.tail {
            let last = self.divider.last_case(&piece)?;
            if let Some(why) = self.each.check_last_case(&piece, tail, &last, ticket)? {
                return Ok(Delivery::FailedCheck(why));
            }
        }
        if !finished.run.is_retried {
            return Ok(Delivery::Run(finished.into()));
        }
        // Once this task has the turn, it can deliver its parts one by one.
        if ticket.await_turn() {
            self.observer.run_ended(finished.run).map_err(CaseError::Output)?;
            for part in self.divider.divide(&piece, RETRY_PARTS)? {
                if let ControlFlow::Break(end) = self.deliver(self.run(part, ticket)?) {
                    return Ok(Delivery::Stop(end));
                }
            }
        }
        Ok(Delivery::Nothing)
    }

    fn check(&self, pair: &Piece, ticket: &Ticket<'_>) -> Result<Delivery, CaseError> {
        let check = self.each.check(pair, &self.divider.divide(pair, 2)?, ticket)?;
        Ok(lock(&self.sizer)
            .end_check(check)
            .err()
            .map_or(Delivery::Nothing, Delivery::FailedCheck))
    }

    fn deliver(&self, delivery: Delivery) -> Flow {
        match delivery {
            Delivery::Nothing => ControlFlow::Continue(()),
            Delivery::Run(finished) => {
                let FinishedRun { run, output, .. } = *finished;
                let goes_on = output.is_some() || self.each.keep_going;
                let next_case = run.origin.cases.end() + 1;
                let written = self.each.checkpoint.advance(next_case, || {
                    output.map_or(Ok(()), |output| self.outputs.deliver(output))?;
                    self.observer.run_ended(run)
                });
                match written {
                    Ok(()) if goes_on => ControlFlow::Continue(()),
                    end => ControlFlow::Break(end.map_err(CaseError::Output)),
                }
            }
            Delivery::FailedCheck(why) => {
                self.observer.check_failed(&why);
                ControlFlow::Break(Ok(()))
            }
            Delivery::Stop(end) => ControlFlow::Break(end),
        }
    }
}

/// Collects each piece, and queues it.
struct Dispatcher<'a> {
    work: &'a Work<'a>,
    sender: SyncSender<Task>,
    text: Spool,
    is_check: bool,
}

fn stopped() -> io::Error {
    io::Error::other("no more pieces are wanted")
}

impl Write for Dispatcher<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.work.is_stopped.load(Ordering::Relaxed) {
            true => Err(stopped()),
            false => self.text.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for Dispatcher<'_> {
    fn observe(&mut self, block: &dyn CaseBlock) {
        self.work.observer.cases_found(block.ends().end.saturating_sub(1));
    }

    fn plan(&mut self, _: &mut Wrapper, _: PieceSize) -> PieceSize {
        if let CasesPerRun::Exactly(cases) = self.work.each.cases {
            return PieceSize::Cases(cases);
        }
        let mut sizer = lock(&self.work.sizer);
        self.is_check = sizer.start_check();
        if self.is_check { PieceSize::Cases(2) } else { sizer.next_size() }
    }

    fn takes_short_piece(&self) -> bool {
        self.work.each.cases == CasesPerRun::Auto
    }

    fn end(&mut self, origin: Origin) -> io::Result<()> {
        let piece = Piece::new(origin, mem::replace(&mut self.text, self.work.each.new_spool()));
        let send = |task| self.sender.send(task).map_err(|_| stopped());
        if !self.is_check || piece.origin.count() == 1 {
            return send(Task::Run(piece));
        }
        // The check prints nothing, so its two cases get ordinary runs after it.
        let cases = self.work.divider.divide(&piece, 2).map_err(|error| match error {
            CaseError::Output(error) => error,
            error => io::Error::other(format!("a piece does not read as its cases: {error:?}")),
        })?;
        send(Task::Check(piece))?;
        cases.into_iter().map(Task::Run).try_for_each(send)
    }
}
