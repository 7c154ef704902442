//! Runs the program on one piece.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use tempfile::TempPath;

use super::outputs::{MAX_WAITING_BYTES, Outputs, WaitingOutput};
use super::pieces::Piece;
use super::renumber::Renumbering;
use super::{CasesPerRun, Each};
use crate::base::ordered_map::Ticket;
use crate::base::spool::Spool;
use crate::cases::piece::Origin;
use crate::cases::reader::CaseError;
use crate::process::{Ending, Limits, Program, Usage};

/// An output is held until its run has succeeded, up to this size. Beyond that it is passed on as
/// soon as its turn comes, so that an endless one meets a closed pipe and not a full disk.
pub(super) const HELD_BACK: u64 = 16 << 20;

/// So much of the end of a piece's output is compared with that of its last case alone.
pub(super) const TAIL: u64 = 4 << 10;

/// What all pieces and outputs under way may keep in memory together.
const MEMORY: usize = 12 << 20;

/// One finished run of the program.
pub(crate) struct Run {
    pub origin: Origin,
    pub ending: Ending,
    pub usage: Usage,
    /// How long it kept its job busy. Unlike the time in `usage`, this includes starting the program.
    pub duration: Duration,
    /// Whether it failed on several cases, which are now run again in smaller pieces.
    pub is_retried: bool,
    /// The piece of a failed run. It is deleted unless the failure is reported.
    copy: Option<io::Result<TempPath>>,
}

impl Run {
    /// Keeps the piece of a run that has failed for good, and gives its path.
    pub fn save_piece(&mut self) -> Option<io::Result<PathBuf>> {
        self.copy.take().map(|copy| copy?.keep().map_err(|failure| failure.error))
    }
}

pub(super) struct FinishedRun {
    pub run: Run,
    /// `None` if the run failed.
    pub output: Option<WaitingOutput>,
    /// The last [`TAIL`] bytes of the output, if [`CasesPerRun::Auto`] gave the run several cases.
    pub tail: Option<Vec<u8>>,
}

impl Each<'_> {
    /// Each job's share of the memory is divided by four: for its piece, for that piece as a file in
    /// memory, for its output, and for a piece that waits.
    pub(super) fn new_spool(&self) -> Spool {
        Spool::new((MEMORY / (4 * self.jobs)).min(1 << 20))
    }

    pub(super) fn program_for(&self, piece: &Piece) -> Program {
        self.program.with_variable("CASEMILL_CASE", piece.origin.cases.start().to_string())
    }

    /// Lets `run` write the output for `piece`, and makes it fit between the others: its labels are
    /// renumbered, and it gets the last newline that many solutions leave out.
    pub(super) fn tidy_output<T>(
        &self,
        piece: &Piece,
        output: &mut dyn Write,
        run: impl FnOnce(&mut dyn Write) -> T,
    ) -> io::Result<T> {
        let mut output = Tracked { output, last_byte: b'\n', error: None };
        let has_labels = self.has_many_cases && !self.is_raw;
        let mut labelled = Renumbering::new(&mut output, piece.origin.cases.clone(), has_labels);
        let result = run(&mut labelled);
        let finished = labelled.finish();
        output.error.map_or(finished, Err)?;
        if output.last_byte != b'\n' && !self.is_raw {
            output.output.write_all(b"\n")?;
        }
        Ok(result)
    }

    pub(super) fn run_piece(
        &self,
        piece: &Piece,
        outputs: &Outputs<'_>,
        ticket: &Ticket<'_>,
    ) -> Result<FinishedRun, CaseError> {
        // No output may be passed on from a run that could still be made again.
        let can_retry = self.cases == CasesPerRun::Auto && piece.origin.count() > 1;
        let limits =
            if can_retry { Limits { output: HELD_BACK, ..self.limits } } else { self.limits };
        let mut output = HeldOutput {
            outputs,
            ticket,
            held: self.new_spool(),
            max_held: HELD_BACK.max(MAX_WAITING_BYTES / self.jobs as u64),
            may_pass_on: !can_retry,
            len: 0,
        };
        let (program, is_cancelled) = (self.program_for(piece), &|| ticket.is_cancelled());
        let start = self.supervisor.now();
        let execution = self.tidy_output(piece, &mut output, |output| {
            self.supervisor.stream(&program, piece.stdin(), limits, is_cancelled, output)
        });
        let execution = execution.map_err(CaseError::Output)?.map_err(CaseError::Program)?;

        let has_failed = !execution.ending.is_success() && execution.ending != Ending::Cancelled;
        let run = Run {
            origin: piece.origin.clone(),
            ending: execution.ending,
            usage: execution.usage,
            duration: self.supervisor.now().saturating_sub(start),
            is_retried: has_failed && can_retry,
            copy: (has_failed && !can_retry).then(|| self.copy_piece(piece)),
        };
        let mut tail = (can_retry && run.ending.is_success()).then(Vec::new);
        if let Some(tail) = &mut tail {
            let len = output.held.len();
            output.held.copy(len.saturating_sub(TAIL)..len, tail).map_err(CaseError::Output)?;
        }
        let output = (!has_failed).then(|| outputs.keep(output.held, ticket));
        Ok(FinishedRun { run, tail, output: output.transpose().map_err(CaseError::Output)? })
    }

    fn copy_piece(&self, piece: &Piece) -> io::Result<TempPath> {
        std::fs::create_dir_all(self.save_folder)?;
        let prefix = format!("case-{}-", piece.origin.cases.start());
        let builder = tempfile::Builder::new().prefix(&prefix).suffix(".in").clone();
        let mut copy = builder.tempfile_in(self.save_folder)?;
        io::copy(&mut piece.reader()?, &mut copy)?;
        Ok(copy.into_temp_path())
    }
}

/// Remembers the last byte that was written, and keeps an error from being taken for the program's.
struct Tracked<'a> {
    output: &'a mut dyn Write,
    last_byte: u8,
    error: Option<io::Error>,
}

impl Write for Tracked<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.last_byte = bytes.last().copied().unwrap_or(self.last_byte);
        if self.error.is_none() {
            self.error = self.output.write_all(bytes).err();
        }
        if self.error.is_some() { Err(io::ErrorKind::Other.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Takes a run's output.
struct HeldOutput<'a, 'b> {
    outputs: &'a Outputs<'b>,
    ticket: &'a Ticket<'a>,
    held: Spool,
    /// With more output than this, the program waits for its turn.
    max_held: u64,
    may_pass_on: bool,
    len: u64,
}

impl Write for HeldOutput<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.len += bytes.len() as u64;
        if self.len > self.max_held && !self.ticket.await_turn() {
            return Ok(bytes.len());
        }
        if self.may_pass_on && self.len > HELD_BACK && self.ticket.has_turn() {
            self.held.drain(&mut self.outputs)?;
            return self.outputs.write(bytes);
        }
        self.held.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
