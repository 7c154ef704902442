//! One run of the program, and its verdict.

use std::ffi::OsString;
use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use crate::error::Error;
use crate::process::{self, End, Guard, Limits, Written};

/// Output is a flood beyond this, plus [`OUTPUT_PER_INPUT_BYTE`] for each byte of input.
const OUTPUT_ALLOWANCE: usize = 1 << 20;

/// A case takes four bytes or more, so that leaves room for the longest token.
const OUTPUT_PER_INPUT_BYTE: usize = 65;

/// Says which outputs are right.
pub(crate) trait Oracle: Sync {
    /// How `output` is wrong and why, if it is.
    fn judge(&self, input: &[u8], output: &[u8])
    -> Result<Option<(FailureKind, String)>, RunError>;

    fn expected(&self, input: &[u8]) -> Result<Expected, RunError>;
}

/// The right answers to an input, a line each.
pub(crate) struct Expected {
    pub answers: String,
    /// Each with its reason.
    pub explained: String,
}

/// The program under test, its limits and its judge.
pub(crate) struct Subject<'a> {
    /// The program and its arguments.
    pub words: &'a [OsString],
    pub timeout: Duration,
    pub oracle: &'a dyn Oracle,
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

/// Shrinking keeps this the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FailureKind {
    WrongAnswer,
    WrongFormat,
    Crash(ExitStatus),
    TimeOut,
    Flood,
}

pub(super) struct Failure {
    pub kind: FailureKind,
    pub message: String,
    pub input: Vec<u8>,
    pub written: Written,
}

impl Subject<'_> {
    /// `None` if the program is right on `input`.
    pub(super) fn run(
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
        let (kind, message) = match end {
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
            End::Exited(_) => match self.oracle.judge(&input, &written.output)? {
                Some(wrong) => wrong,
                None => return Ok(None),
            },
        };
        Ok(Some(Failure { kind, message, input, written }))
    }
}
