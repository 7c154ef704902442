//! One run of the program, and its verdict.

use std::ffi::OsString;
use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use super::input::Input;
use crate::engine::{Options, Tuning};
use crate::error::Error;
use crate::harness::judge::{Comparison, Judge, Objection};
use crate::harness::observer::check;
use crate::problem::kit::{Bounds, Kit};
use crate::process::{self, End, Guard, Limits, Written};

/// Output is a flood beyond this, plus [`OUTPUT_PER_INPUT_BYTE`] for each byte of input.
const OUTPUT_ALLOWANCE: usize = 1 << 20;

/// A case takes four bytes or more, so that leaves room for the longest token.
const OUTPUT_PER_INPUT_BYTE: usize = 65;

/// The program under test, and what it is held to.
pub(crate) struct Subject<'a> {
    /// The program and its arguments.
    pub words: &'a [OsString],
    pub timeout: Duration,
    pub comparison: Comparison,
    pub counted: bool,
    pub tuning: Tuning,
    pub guard: &'a Guard,
}

/// Why a run has no verdict.
#[derive(Debug)]
pub(crate) enum RunError {
    /// A signal came, or the verdict was no longer wanted.
    Stopped,
    Run(io::Error),
    Judge(Error),
}

/// Two failures are alike if this is equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FailureKind {
    WrongAnswer,
    WrongFormat,
    Crash(ExitStatus),
    TimeOut,
    Flood,
}

pub(super) struct Failure {
    pub kind: FailureKind,
    pub complaint: String,
    pub input: Vec<u8>,
    pub written: Written,
}

impl Subject<'_> {
    /// `None` if the program is right on `input`.
    pub(super) fn try_on<K: Kit>(
        &self,
        input: Vec<u8>,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Option<Failure>, RunError> {
        let is_unwanted = &|| self.guard.is_interrupted() || is_unwanted();
        if is_unwanted() {
            return Err(RunError::Stopped);
        }
        let output =
            input.len().saturating_mul(OUTPUT_PER_INPUT_BYTE).saturating_add(OUTPUT_ALLOWANCE);
        let limits = Limits { time: self.timeout, output, is_unwanted };
        let (end, written) =
            process::run(self.words, &input, &limits, self.guard).map_err(RunError::Run)?;
        let (kind, complaint) = match end {
            End::Abandoned => return Err(RunError::Stopped),
            End::TimedOut => {
                (FailureKind::TimeOut, format!("still running after {:?}", self.timeout))
            }
            End::Flooded => {
                (FailureKind::Flood, format!("more than {output} bytes on standard output"))
            }
            End::Exited(status) if !status.success() => {
                (FailureKind::Crash(status), process::describe(status))
            }
            End::Exited(_) => {
                match self.judge::<K>(&input, &written.output).map_err(RunError::Judge)? {
                    None => return Ok(None),
                    Some(Objection::WrongAnswer(complaint)) => {
                        (FailureKind::WrongAnswer, complaint)
                    }
                    Some(Objection::WrongFormat(complaint)) => {
                        (FailureKind::WrongFormat, complaint)
                    }
                    Some(Objection::Unreadable(error)) => return Err(RunError::Judge(error)),
                }
            }
        };
        Ok(Some(Failure { kind, complaint, input, written }))
    }

    fn judge<K: Kit>(
        &self,
        mut input: &[u8],
        mut output: &[u8],
    ) -> Result<Option<Objection>, Error> {
        let (mut judges, tuning) =
            ([Judge::<K>::new(&mut output, self.comparison)], self.tuning_for(input));
        check(
            &mut input,
            &mut judges,
            &Options::new().counted(self.counted),
            &tuning,
            &mut |_| {},
        )?;
        Ok(judges[0].objection.take())
    }

    /// Reads back an input that was generated.
    pub(super) fn parse<K: Kit>(&self, text: &[u8], bounds: Bounds) -> Result<Input, RunError> {
        Input::parse::<K>(text, bounds, &self.tuning_for(text), &mut |_| {})
            .map_err(RunError::Judge)
    }

    /// Setting up buffers for a large input would cost more than running a small program.
    fn tuning_for(&self, input: &[u8]) -> Tuning {
        let block = input.len().next_multiple_of(1 << 10).clamp(1 << 10, self.tuning.block);
        let case_memory = input.len().saturating_mul(64).clamp(16 << 10, self.tuning.case_memory);
        Tuning { block, case_memory, ..self.tuning }
    }
}
